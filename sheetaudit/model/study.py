"""Everything that one workbook is built from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sheetaudit.model.counts import Counts
from sheetaudit.model.decisions import Decisions

FORMAT_VERSION = 1

# The topics of a source's notes, in the order that the Decisions sheet gives them.
READ_AS, BASE, OUTCOME, STAGES, COHORT = "Read as", "Who is in the base", "Favorable outcome", "Stages", "Cohort"
CATEGORIES, MERGES, UNRECORDED, SCORES, ALSO = "Categories", "Merges", "Taken as not recorded", "Scores", "Also"
TOPICS = (READ_AS, BASE, OUTCOME, STAGES, COHORT, CATEGORIES, MERGES, UNRECORDED, SCORES, ALSO)
Note = tuple[str, str]


def gives_median(topic: str, text: str) -> bool:
    return topic == SCORES and "median" in text


@dataclass(frozen=True)
class Source:
    """Where the counts came from, and what became of each row."""

    name: str
    sha256: str = ""
    rows_read: int = 0
    left_out: Mapping[str, int] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()  # (topic, what was recognized or assumed)

    @property
    def rows_counted(self) -> int:
        return self.rows_read - sum(self.left_out.values())


@dataclass(frozen=True)
class Study:
    counts: Counts
    decisions: Decisions
    source: Source
    references: Mapping[str, str] = field(default_factory=dict)  # attribute: the group it is compared with
    ll144: tuple[str, ...] = ()  # the attributes on the Local Law 144 page
    texts: Mapping[str, str] = field(default_factory=dict)  # what users typed in the cells for notes, by cell key
    blank: bool = False  # a workbook to type into, where rows and last stages may stay empty
