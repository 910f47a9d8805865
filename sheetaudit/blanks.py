"""The blank workbooks in templates/, for people who have a spreadsheet program and no Python."""

from itertools import product

from sheetaudit.model import availability
from sheetaudit.model.counts import CROSS, NOT_RECORDED, Block, Counts, Row
from sheetaudit.model.decisions import Decisions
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


BLANKS = {
    "blank_four_fifths.xlsx": _blank(_ONE_DECISION, {"Group": ()}, spare=20),
    "blank_funnel.xlsx": _blank(_FUNNEL, {"Group": ()}, spare=10),
    "blank_local_law_144.xlsx": _blank(
        _ONE_DECISION, {"Sex": _SEXES, "Race/Ethnicity": _EEO1_RACES}, spare=0, ll144=True
    ),
    "blank_availability.xlsx": _to_type_into(
        availability.counts_of("Group", "Hires or employees", [Row((NOT_RECORDED,), (0, 0))]), spare=14
    ),
}
