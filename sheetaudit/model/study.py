"""Everything that one workbook is built from."""

from collections.abc import Mapping
from dataclasses import field
from enum import StrEnum
from typing import NamedTuple

from sheetaudit.model.counts import CROSS, Attribute, Counts
from sheetaudit.model.decisions import SETTINGS, Decisions
from sheetaudit.model.frozen import frozen
from sheetaudit.model.pasted import Pasted, Words
from sheetaudit.model.strata import strata_of

FORMAT_VERSION = 2


class Topic(StrEnum):
    """In the order that the Decisions sheet gives them."""

    READ_AS = "Read as"
    BASE = "Who is in the base"
    OUTCOME = "Favorable outcome"
    STAGES = "Stages"
    COHORT = "Cohort"
    CATEGORIES = "Categories"
    MERGES = "Merges"
    UNRECORDED = "Taken as not recorded"
    MEDIAN = "Median"
    SCORES = "Scores"
    TOGETHER = "Taken together"
    ALSO = "Also"


class Note(NamedTuple):
    """Something that was recognized or decided."""

    topic: Topic
    text: str


class SourceFile(NamedTuple):
    name: str
    sha256: str = ""


@frozen
class Source:
    """Where the counts came from, and what became of each row."""

    files: tuple[SourceFile, ...]
    rows_read: int = 0
    left_out: Mapping[str, int] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()

    @property
    def name(self) -> str:
        names = [file.name for file in self.files]
        return ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more files"

    @property
    def rows_counted(self) -> int:
        return self.rows_read - sum(self.left_out.values())


@frozen
class Study:
    counts: Counts
    decisions: Decisions
    source: Source
    references: Mapping[str, str] = field(default_factory=dict)  # attribute: the group it is compared with
    ll144: tuple[str, ...] = ()  # the attributes on the Local Law 144 page
    texts: Mapping[str, str] = field(default_factory=dict)  # what users typed in the cells for notes, by cell key
    format_version: int = FORMAT_VERSION  # of the workbook that it was read from
    blank: bool = False  # a workbook to type into, where rows and last stages may stay empty
    paste_words: Words | None = None  # in a blank workbook whose counts come from pasted rows
    pasted: Pasted | None = None  # what is pasted there now

    @property
    def has_applicants(self) -> bool:
        """Without them there are no rates to compare, and the study's one analysis has the first sheet."""
        return bool(self.counts.process.steps)

    @property
    def settings(self) -> tuple[str, ...]:
        """Those that bear on its results."""
        return SETTINGS if self.has_applicants else ("alpha",)

    @property
    def compared_attributes(self) -> list[Attribute]:
        """With jobs, an intersection that cannot be pooled over them is not compared."""
        counts = self.counts
        return [each for each in counts.attributes if not counts.has_jobs or strata_of(counts, each)]

    def benchmark_of(self, attribute: Attribute) -> str | None:
        """None where the largest group serves."""
        parts = [self.references.get(part, "") for part in attribute.parts]
        return self.references.get(attribute.name) or (CROSS.join(parts) if all(parts) else None)
