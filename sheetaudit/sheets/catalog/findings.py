"""Findings as live sentences. Each has a level, from 9 (most serious) down to 0 (no finding)."""

from typing import NamedTuple

from sheetaudit.sheets.catalog.impact import CAUTIONS, COMPARED, EVIDENCE
from sheetaudit.sheets.catalog.phrases import counts_of
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.wording import Wording, counted, if_number, when


class Finding(NamedTuple):
    """One kind of sentence. It is written for each row of a table where `when` holds."""

    when: str
    level: str
    ratio: str  # the lower it is, the earlier the sentence stands within its level
    words: Wording

    def fields(self) -> list[Field]:
        key = f"{{level}}*10^10+10^9-INT(1000*MIN(1,{self.ratio})+0.31416)*10^6-ROW()"
        return [
            Field("level", "Level", self.level, "index", guard=self.when, width=7),
            Field("sentence", "Sentence", style="piece", wording=if_number("level", self.words), width=130),
            *workings(Field("key", "Sort key", key, "index", guard=self.when, width=14)),
        ]


COMPARISON = Finding(
    COMPARED,
    'IF({four_fifths}="Flag",IF({evidence}="none",4-({one_person_flips}="yes"),7+({evidence}="strong")),'
    '2*({evidence}<>"none")+3*({evidence}="strong"))',
    "{impact_ratio}",
    [
        when("four_fifths", {"Flag": "Flag"}, when("level", {0: "No finding"}, "Significant gap")),
        ". {attribute_name}, {step_name}: ",
        counts_of(),
        " at {rate:percent} against ",
        counts_of("top_"),
        " at {top_rate:percent} is a ratio of {impact_ratio:ratio}. The gap: ",
        EVIDENCE,
        " (p {p_value:p})",
        CAUTIONS,
        ".",
    ],
)


def ranked(rank: int) -> str:
    keys = "{register.key:all}"
    return f'IF({rank}>COUNT({keys}),"",INDEX({{register.sentence:all}},MATCH(LARGE({keys},{rank}),{keys},0)))'


TALLIES = (
    Field("flags", "Flags", "SUM({tables.flagged:all})", "count"),
    Field("compared", "Comparisons", "SUM({tables.pairs:all})", "count"),
    Field("significant", "Significant gaps", "SUM({tables.significant_gaps:all})", "count"),
)
TABLE_TALLIES = (
    Field("pairs", "Comparisons", "COUNT({p_value:all})", "count", width=12),
    Field("flagged", "Flags", "N({groups_flagged})", "count"),
    Field(
        "significant_gaps", "Significant", 'COUNTIF({evidence:all},"some")+COUNTIF({evidence:all},"strong")', "count"
    ),
)
_TALLIED = [
    *(counted("flags", "flag", "flags"), " and ", counted("significant", "significant gap", "significant gaps")),
    *(" in ", counted("compared", "comparison", "comparisons"), "."),
]
HEADLINE = Field(
    "headline",
    "Headline",
    style="text strong",
    wording=when("problems", {0: when("compared", {0: "Nothing to compare."}, _TALLIED)}, "Fix the problem above."),
    length=140,
)
