"""The blank workbooks in templates/, for people who have a spreadsheet program and no Python."""

import re
from dataclasses import replace
from itertools import product

from sheetaudit.inputs.vocabulary import groups as group_words
from sheetaudit.inputs.vocabulary.statuses import Verdict
from sheetaudit.model import availability
from sheetaudit.model.counts import CROSS, NOT_RECORDED, Block, Counts, Row
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.pasted import ANY_ENDING, Words
from sheetaudit.model.process import Process
from sheetaudit.model.study import Note, Source, SourceFile, Study, Topic

_ONE_DECISION = Process(("Applicants", "Selected"))
_FUNNEL = Process(("Applied", "Screened", "Interviewed", "Offered", "Hired", ""), funnel=True)
_SEXES = ("Female", "Male")
_EEO1_RACES = (
    "Hispanic or Latino",
    "White",
    "Black or African American",
    "Native Hawaiian or Pacific Islander",
    "Asian",
    "Native American or Alaska Native",
    "Two or More Races",
)


def _blank(process: Process, groups: dict[str, tuple[str, ...]], spare: int, ll144: bool = False) -> Study:
    names = tuple(groups)
    labels = product(*((*listed, NOT_RECORDED) for listed in groups.values()))
    rows = [Row(row, (0,) * len(process.measures)) for row in sorted(labels, key=lambda row: NOT_RECORDED in row)]
    return _to_type_into(Counts(process, names, (Block(names, tuple(rows)),)), spare, ll144)


def _to_type_into(counts: Counts, spare: int, ll144: bool = False) -> Study:
    return Study(
        counts,
        Decisions(spare=spare, ll144=ll144),
        Source(
            (SourceFile("None: this workbook is for typing into."),),
            notes=(Note(Topic.READ_AS, "Counts typed into this workbook."),),
        ),
        ll144=(*counts.names, CROSS.join(counts.names)) if ll144 else (),
        blank=True,
    )


def _spelled_out(pattern: str) -> set[str]:
    """All that a pattern of the vocabulary matches. Those use only groups, | and ?, and .* at the end."""
    found = re.search(r"\(\?:([^()]*)\)(\??)|(\w)(\?)", pattern)
    if not found:
        return {pattern.replace(" ", "").replace(".*", ANY_ENDING)}
    choices = (found[1] or found[3]).split("|")
    if found[2] or found[4]:
        choices.append("")
    return {word for each in choices for word in _spelled_out(pattern[: found.start()] + each + pattern[found.end() :])}


def _words(*patterns: str) -> list[str]:
    """Formulas have no patterns, so they get a list, without the words that a shorter one's ending covers."""
    alternatives = (each for pattern in patterns for each in _alternatives(pattern))
    words = set().union(*map(_spelled_out, alternatives))
    starts = [word for word in words if word.endswith(ANY_ENDING)]
    return sorted(word for word in words if not any(word != each and word.startswith(each[:-1]) for each in starts))


def _alternatives(pattern: str) -> list[str]:
    """Split at each | that is in no group."""
    parts: list[str] = []
    for piece in pattern.split("|"):
        is_in_group = parts and parts[-1].count("(") > parts[-1].count(")")
        parts.append(f"{parts.pop()}|{piece}" if is_in_group else piece)
    return parts


def _to_paste_into() -> Study:
    words = Words(
        _words(group_words.NOT_RECORDED_PATTERN),
        _words(Verdict.WITHDRAWN.value, Verdict.PENDING.value),
        group_words.FEMALE,
        group_words.MALE,
    )
    notes = (
        Note(Topic.READ_AS, "One row a person, pasted into this workbook."),
        Note(
            Topic.BASE, "Every row with a decision. People whose category is not recorded are in no group and no ratio."
        ),
        Note(Topic.OUTCOME, "As chosen on the Outcomes sheet."),
        *(Note(topic, "As listed on the Groups sheet.") for topic in (Topic.MERGES, Topic.UNRECORDED)),
    )
    source = Source((SourceFile("None: this workbook is for pasting into."),), notes=notes)
    return replace(_blank(_ONE_DECISION, {"Group": ()}, spare=20), source=source, paste_words=words)


BLANKS = {
    "blank_applicants.xlsx": _to_paste_into(),
    "blank_four_fifths.xlsx": _blank(_ONE_DECISION, {"Group": ()}, spare=20),
    "blank_funnel.xlsx": _blank(_FUNNEL, {"Group": ()}, spare=10),
    "blank_local_law_144.xlsx": _blank(
        _ONE_DECISION, {"Sex": _SEXES, "Race/Ethnicity": _EEO1_RACES}, spare=0, ll144=True
    ),
    "blank_availability.xlsx": _to_type_into(
        availability.counts_of("Group", "Hires or employees", [Row((NOT_RECORDED,), (0, 0))]), spare=14
    ),
}
