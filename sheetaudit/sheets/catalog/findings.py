"""Findings as live sentences. Each has a level, from 9 (most serious) down to 0 (no finding)."""

from typing import NamedTuple

from sheetaudit.sheets.catalog.headline import RECORDED_TEXT
from sheetaudit.sheets.catalog.impact import COMPARED
from sheetaudit.sheets.catalog.phrases import counted, decimal, p_value, percent, setting, whole
from sheetaudit.workbook.fields import Field

NO_FINDING = "No finding"


class Finding(NamedTuple):
    """One kind of sentence. It is written for each row of a table where `when` holds."""

    about: str
    when: str
    level: str
    ratio: str  # the lower it is, the earlier the sentence stands within its level
    pieces: tuple[str, ...]
    compares: bool = False  # with the top group, which so has no sentence of its own

    def fields(self, length: int) -> list[Field]:
        names = [f"piece{number}" for number in range(1, len(self.pieces) + 1)]
        return [
            Field("level", "Level", self.level, "index", self.about, guard=self.when, width=7),
            Field("sentence", "Sentence", '&" "&'.join(f"{{{name}}}" for name in names), "small", guard=self.when).but(
                width=130, length=length
            ),
            Field(
                "key",
                "Sort key",
                f"{{level}}*10^10+10^9-ROUND(1000*MIN(1,{self.ratio}),0)*10^6-ROW()",
                "index",
                "Findings are sorted by level, then by the lower ratio, then as listed.",
                guard=self.when,
                width=14,
            ),
            *(
                Field(name, f"Part {name[-1]}", piece, "piece", guard=self.when, width=90)
                for name, piece in zip(names, self.pieces, strict=True)
            ),
        ]


# A flagged 0.7996 must not be printed as 0.800.
_RATIO = (
    'IF(AND({four_fifths}="Flag",ROUND({impact_ratio},3)>={threshold}),FIXED(ROUNDDOWN({impact_ratio},6),6),'
    f"{decimal('{impact_ratio}', 3)})"
)
_DEVIATIONS = 'IF(ABS({z})>3,"past three",IF(ABS({z})>2,"past two","within two"))&" standard deviations"'

COMPARISON = Finding(
    "A flag is 8 if significant allowing for all groups, 7 if significant alone, 4 if neither, and 3 if one person "
    "also flips it. A passing ratio is 5 or 2 if its gap is significant in those two ways.",
    COMPARED,
    'IF({four_fifths}="Flag",IF({p_value}<{alpha},7+({p_adjusted}<{alpha}),4-({one_person_flips}="yes")),'
    "2*({p_value}<{alpha})+3*({p_adjusted}<{alpha}))",
    "{impact_ratio}",
    (
        f'IF({{four_fifths}}="Flag","Flag",IF({{level}}>0,"Significant gap","{NO_FINDING}"))&". "&{{table_name}}&": "'
        f'&{{counts_text}}&" at "&{percent("{rate}")}',
        f'"against "&INDEX({{counts_text:all}},{{top_row}})&" at "&{percent("{top_rate}")}&" is a ratio of"',
        f'{_RATIO}&IF({{four_fifths}}="Flag",", below",", not below")&" the "&{setting("{threshold}")}&" line."',
        f'"The gap "&IF({{p_value}}<{{alpha}},"is ","")&{{evidence}}&" ("&IF({{test}}="exact","exact ","")'
        f'&{p_value("{p_value}")}&IF({{z}}="",")",";")',
        f'TRIM(IF({{z}}="","","z = "&{decimal("ABS({z})", 2)}&", "&{_DEVIATIONS}&")")&{{cautions}})&"."',
        f'"Base: "&{RECORDED_TEXT}&"."',
    ),
    compares=True,
)


def ranked(rank: str) -> str:
    keys = "{register.key:all}"
    return f'IF({rank}>COUNT({keys}),"",INDEX({{register.sentence:all}},MATCH(LARGE({keys},{rank}),{keys},0)))'


TALLIES = (
    Field("findings", "Findings", 'COUNTIF({register.level:all},">0")', "count"),
    Field("flags", "Flags", "SUM({tables.flagged:all})", "count"),
    Field("compared", "Comparisons", "SUM({tables.pairs:all})", "count"),
    Field("significant", "Significant gaps", "SUM({tables.significant_gaps:all})", "count"),
    Field("tables_tested", "Tables tested", 'COUNTIF({tables.pairs:all},">0")', "count"),
)
TABLE_TALLIES = (
    Field("table", "Table", "{table_name}", width=46),
    Field("pairs", "Comparisons", "COUNT({p_value:all})", "count", width=12),
    Field("flagged", "Flags", "N({groups_flagged})", "count"),
    Field("significant_gaps", "Significant gaps", "SUMPRODUCT(--({p_value:all}<N({alpha})))", "count"),
)

HEADLINE = Field(
    "headline",
    "Headline",
    'IF({problems}>0,"No findings can be given until the problem above is fixed.",'
    'IF({compared}=0,"Nothing to compare: that takes two groups with applicants, and a selection in one that is not '
    'set aside.",'
    f'{counted("{flags}", "flag", "flags")}&" and "&{counted("{significant}", "significant gap", "significant gaps")}'
    f'&" in "&{counted("{compared}", "comparison", "comparisons")}&"; "'
    f'&{counted("{tables_tested}", "table was", "tables were")}&" tested."'
    '&IF({tables_tested}>1," The more tables, the more flags arise by chance alone.","")))',
    "text strong",
    length=140,
)


def more_than(shown: int) -> str:
    rest = f"{{findings}}-{shown}"
    return f'IF({rest}>0,"And "&{whole(rest)}&" more: see ","Every comparison is on ")&"the Findings sheet."'
