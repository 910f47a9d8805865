"""An impact table's single figures: its top and lowest groups, and the lines under it."""

from collections.abc import Sequence

from sheetaudit.sheets.catalog.impact import HAS_TOP, SIZE_IF_REFERENCE, SIZE_IF_TOP
from sheetaudit.sheets.catalog.phrases import CHECK_COUNTS, UNDEFINED, out_of, yes_if
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.wording import Wording, if_any, if_number, when

HAS_LOWEST = "ISNUMBER({lowest_row})"
NO_VALUE = f'IF({{problems}}>0,{CHECK_COUNTS},IF({{total_applicants}}>0,{UNDEFINED},""))'

RECORDED = Field("recorded", "People in the table", "SUM({applicants:table})", "count")
GROUPS_LEFT = Field(
    "groups_left",
    "Groups that are not too few",
    'SUMPRODUCT(({tiny:table}="no")*({applicants:table}>0))',
    "count",
    "How many groups with applicants would remain after setting the tiny ones aside.",
)
HIGHEST_RATE = Field(
    "highest_rate",
    "Highest selection rate",
    "MAX({eligible_rate:table})",
    "percent",
    "The highest rate among groups that are not set aside.",
    guard="COUNT({eligible_rate:table})>0",
    otherwise=NO_VALUE,
    bare="MAX({rate:all})",
)
TOP_GROUP = (
    Field(
        "top_row",
        "Top group's row",
        "MATCH(MAX({size_if_top:table}),{size_if_top:table},0)",
        "index",
        "The top group has the highest rate; on a tie it is the larger, and then the first listed.",
        guard="COUNT({size_if_top:table})>0",
    ),
    Field("top_applicants", "Top group's applicants", "INDEX({applicants:table},{top_row})", "count", guard=HAS_TOP),
    Field("top_selected", "Top group's selected", "INDEX({selected:table},{top_row})", "count", guard=HAS_TOP),
    Field("top_rate", "Top group's rate", "{top_selected}/{top_applicants}", "percent", guard=HAS_TOP),
)

COMPARISONS = Field(
    "comparisons",
    "Pairs that could be compared",
    "{groups}*({groups}-1)/2",
    "count",
    "Any pair of groups could have turned out to be the top and the lowest.",
)
COMPARISONS_WITH_REFERENCE = COMPARISONS.but(
    formula="MAX(0,{groups}-1)", meaning="Each group is compared with a reference that was fixed beforehand."
)
_HAS_RATES = "COUNT({eligible_rate:all})>0"


def _group_with(extreme: str) -> str:
    return f'INDEX({{group:all}},MATCH({extreme}({{eligible_rate:all}}),{{eligible_rate:all}},0))&""'


TABLE_WORKINGS = (
    RECORDED,
    GROUPS_LEFT,
    Field("groups", "Groups with applicants", 'COUNTIF({status:all},"counted")', "count"),
    COMPARISONS,
    *TOP_GROUP,
    Field("top_group", "Top group", 'INDEX({group:all},{top_row})&""', "piece", guard=HAS_TOP),
    Field(
        "lowest_row",
        "Lowest group's row",
        "MATCH(MIN({rate_if_lowest:all}),{rate_if_lowest:all},0)",
        "index",
        guard="COUNT({rate_if_lowest:all})>0",
    ),
    Field("lowest_group", "Lowest group", 'INDEX({group:all},{lowest_row})&""', "piece", guard=HAS_LOWEST),
    Field("least_group", "Group with the lowest rate", _group_with("MIN"), "piece", guard=_HAS_RATES),
    Field("most_group", "Group with the highest rate", _group_with("MAX"), "piece", guard=_HAS_RATES),
    Field("top_is_small", "Top group is small", yes_if("{top_applicants}<{small}"), "word", guard=HAS_TOP),
    Field("flagged_aside", "Flagged but set aside", "MID({aside_below:first},3,1900)", "piece"),
    Field("everyone", "With those not recorded", "SUM({recorded},{not_recorded})", "count"),
)


def against(reference: bool, fields: Sequence[Field]) -> list[Field]:
    """The fields as they are, or as they stand when a reference group replaces the top one."""
    changed = {SIZE_IF_TOP: SIZE_IF_REFERENCE, COMPARISONS: COMPARISONS_WITH_REFERENCE} if reference else {}
    return [changed.get(item, item) for item in fields]


def of_lowest(column: str) -> str:
    return f"INDEX({{{column}:all}},{{lowest_row}})"


def _about_lowest(name: str, label: str, live_label: str, style: str) -> Field:
    live = if_any("lowest_group", live_label, label)
    item = Field(f"lowest_{name}", label, of_lowest(name), style, guard=HAS_LOWEST, otherwise=NO_VALUE)
    return item.but(live_label=live, names_in_label=live_label.count("_group}"))


THRESHOLD = Field("threshold_shown", "Threshold (four-fifths)", "{threshold}", "share", result="threshold")
# Rows 9 to 15 of the worked example.
HEADLINE = (
    HIGHEST_RATE,
    Field(
        "disparate_impact_ratio",
        "Disparate impact ratio (lowest ÷ highest)",
        "MIN({eligible_rate:all})/{highest_rate}",
        "ratio",
        "The lowest rate divided by the highest, among groups that are not set aside.",
        guard="AND(COUNT({eligible_rate:all})>1,N({highest_rate})>0)",
        otherwise=NO_VALUE,
    ),
    Field(
        "groups_flagged",
        "Groups flagged",
        'COUNTIF({four_fifths:all},"Flag")',
        "count",
        "Every flag counts, those of groups set aside too.",
        guard="{problems}=0",
        otherwise=CHECK_COUNTS,
    ),
    _about_lowest(
        "extra_needed",
        "Extra selections the lowest group needs",
        "Extra selections group {lowest_group} needs for {threshold:setting}",
        "count",
    ),
    Field(
        "parity_difference",
        "Parity difference (highest − lowest rate)",
        "{highest_rate}-MIN({eligible_rate:all})",
        "percent",
        "The highest rate less the lowest, among groups that are not set aside.",
        guard="COUNT({eligible_rate:all})>1",
        otherwise=NO_VALUE,
    ),
    _about_lowest(
        "pooled_rate",
        "Pooled rate, top and lowest groups",
        "Pooled rate, groups {top_group} and {lowest_group}",
        "percent2",
    ),
    _about_lowest("z", "z statistic, top vs lowest", "z statistic, {top_group} vs {lowest_group}", "decimal"),
)

SPREAD = tuple(item for item in HEADLINE if not item.name.startswith("lowest_"))
# What stands beside a headline figure, by its name.
BESIDE: dict[str, Wording] = {
    "disparate_impact_ratio": if_number(
        "disparate_impact_ratio", when("disparate_impact_ratio", {1: ""}, "{least_group} against {most_group}")
    ),
    "groups_flagged": if_any("flagged_aside", "Flagged but set aside: {flagged_aside}"),
    "lowest_extra_needed": if_number(
        "lowest_extra_needed", when("lowest_extra_needed", {0: ""}, "This sizes the gap. It is not a hiring target.")
    ),
}
BASE = [
    out_of("recorded", "everyone"),
    " have {attribute_name} recorded.",
    when("not_recorded", {0: ""}, " The other {not_recorded:whole} are in no group and no ratio."),
]
