"""The impact table: one attribute at one step. Below, n and s are a group's counts, and m and t the top group's."""

from collections.abc import Sequence

from sheetaudit.sheets.catalog.phrases import CHECK_COUNTS, UNDEFINED, out_of, setting, whole, yes_if
from sheetaudit.workbook.fields import Field

NAMED = '{group}<>""'
COMPARED = '{role}="compared"'
HAS_TOP = "ISNUMBER({top_row})"
HAS_LOWEST = "ISNUMBER({lowest_row})"
NO_VALUE = f'IF({{problems}}>0,{CHECK_COUNTS},IF({{total_applicants}}>0,{UNDEFINED},""))'

GROUP = Field("group", "Group", width=42)
APPLICANTS = Field("applicants", "Applicants", style="count", total="SUM({applicants:all})")
SELECTED = Field("selected", "Selected", style="count", total="SUM({selected:all})")

RATE = Field(
    "rate",
    "Selection rate",
    "{selected}/{applicants}",
    "percent",
    "The share of the group that got the favorable outcome.",
    guard='{status}="counted"',
    otherwise="{status}",
    bare="{selected}/{applicants}",
    total='IF(AND({problems}=0,{total_applicants}>0),{total_selected}/{total_applicants},"")',
    width=12,
)
IMPACT_RATIO = Field(
    "impact_ratio",
    "Impact ratio",
    "{rate}/{top_rate}",
    "ratio",
    "The group's rate divided by the top group's rate.",
    guard="AND(ISNUMBER({rate}),N({top_rate})>0)",
    otherwise=f'IF({{rate}}="","",{UNDEFINED})',
    bare="{rate}/MAX({rate:all})",
)
FOUR_FIFTHS = Field(
    "four_fifths",
    "Four-fifths check",
    'IF({impact_ratio}<{threshold},"Flag","OK")',
    "word",
    "Flag when the ratio is strictly below the threshold. A ratio exactly at the threshold is OK.",
    guard="ISNUMBER({impact_ratio})",
    otherwise="{impact_ratio}",
    bare='IF({impact_ratio}<0.8,"Flag","OK")',
)
TOP_COUNTS = Field(
    "top_counts",
    "Top group's counts",
    out_of("{top_selected}", "{top_applicants}"),
    "word",
    "The other two of the four counts behind the ratio.",
    guard=COMPARED,
    width=14,
)
READING = Field(
    "reading",
    "Reading",
    'IF({role}="top",{top_title},IF({four_fifths}="Flag","Flagged; ","Passes; ")&{evidence})&{cautions}',
    "small",
    "The flag, the test and the size of the groups, in words.",
    guard='{role}<>""',
    otherwise=(
        f'IF({{status}}="counted",IF({HAS_TOP},"no ratio: the top rate is 0","no group to compare with"),{{status}})'
    ),
    width=48,
    length=110,
)
READING_BESIDE_COUNTS = READING.but(otherwise=f'IF({{row_check}}<>"",{{row_check}},{READING.otherwise})')
EXTRA_NEEDED = Field(
    "extra_needed",
    "Short of the line by",
    "MAX(0,ROUNDUP({threshold}*{top_rate}*{applicants},0)-{selected})",
    "count",
    "How many more selections would bring the group to the threshold. It sizes the gap, and is not a hiring target.",
    guard=COMPARED,
    width=9,
)
EXPECTED_SHORTFALL = Field(
    "expected_shortfall",
    "Expected shortfall",
    "{pooled_rate}*{applicants}-{selected}",
    "amount",
    "Selections expected if both groups had the pooled rate, less those made.",
    guard=COMPARED,
    width=9,
)
POOLED_RATE = Field(
    "pooled_rate",
    "Pooled rate",
    "({selected}+{top_selected})/({applicants}+{top_applicants})",
    "percent2",
    "The rate of this group and the top group taken together.",
    guard=COMPARED,
    width=9,
)

_ONE_PERSON = Field(
    "ratio_one_more",
    "Ratio with one more",
    "MIN({selected}+1,{applicants})/{applicants}/{top_rate}",
    "ratio",
    "The ratio if one more person in this group were selected, with the top rate held.",
    guard=COMPARED,
    width=10,
)
_Z = Field(
    "z",
    "z",
    "({top_rate}-{rate})/SQRT({pooled_rate}*(1-{pooled_rate})*(1/{applicants}+1/{top_applicants}))",
    "decimal",
    "The gap between the two rates, in standard deviations. Empty if both groups were selected in full.",
    guard="N({smallest_expected})>0",
    width=8,
)
_INTERVAL = Field("", "", style="ratio", guard="ISNUMBER({log_margin})")

# Printed, after the group's name and counts.
RESULTS = (
    RATE,
    IMPACT_RATIO,
    FOUR_FIFTHS,
    TOP_COUNTS,
    READING,
    EXTRA_NEEDED,
    _ONE_PERSON,
    _ONE_PERSON.but(
        name="ratio_one_fewer",
        label="Ratio with one fewer",
        formula="MAX({selected}-1,0)/{applicants}/{top_rate}",
        meaning="The ratio if one fewer were selected, with the top rate held.",
    ),
    _Z,
    Field(
        "p_value",
        "p value",
        'IF({test}="exact",{exact.exact_p},2*NORMSDIST(-ABS({z})))',
        "p",
        "The chance of a gap this large, in either direction, if selection did not depend on the group.",
        guard=COMPARED,
        width=9,
    ),
    Field(
        "p_adjusted",
        "Adjusted p",
        "MIN(1,{p_value}*{comparisons})",
        "p",
        "The p value times the number of pairs that could have been compared. The top group is picked after "
        "looking, which makes a single p value look stronger than it is.",
        guard=COMPARED,
        width=9,
    ),
)

TOO_SMALL = Field(
    "too_small",
    "Small group",
    yes_if("N({applicants})<{small}"),
    "word",
    "Fewer people than the small-group setting.",
    guard=NAMED,
)
SET_ASIDE = Field(
    "set_aside",
    "Set aside",
    yes_if('AND({tiny}="yes",{groups_left}>=2)'),
    "word",
    "A group set aside keeps every figure and its flag, but cannot be the top group or the headline's lowest. "
    "None is set aside if fewer than two groups would remain.",
    guard=NAMED,
)
MORE_RESULTS = (
    Field(
        "test",
        "Test used",
        'IF({smallest_expected}<10,"exact","z")',
        "word",
        "Fisher's exact test where the smallest expected count is under 10, and otherwise the z test.",
        guard=COMPARED,
    ),
    POOLED_RATE,
    EXPECTED_SHORTFALL,
    Field(
        "chi_square",
        "Chi-square",
        "{z}^2",
        "decimal",
        "Chi-square without continuity correction, which is z squared.",
        guard="ISNUMBER({z})",
    ),
    _INTERVAL.but(
        name="ratio_low",
        label="Ratio, low end",
        formula="{impact_ratio}*EXP(-{log_margin})",
        meaning="The low end of the ratio's confidence interval (95% when alpha is 5%).",
    ),
    _INTERVAL.but(
        name="ratio_high",
        label="Ratio, high end",
        formula="{impact_ratio}*EXP({log_margin})",
        meaning="The high end of that interval.",
    ),
    Field(
        "one_person_flips",
        "One person flips it",
        yes_if("AND({ratio_at_worst}<{threshold},{ratio_at_best}>={threshold})"),
        "word",
        "Whether one selection more or fewer, in this group or the top group, changes Flag or OK.",
        guard=COMPARED,
    ),
    TOO_SMALL,
    SET_ASIDE,
)

STATUS = Field(
    "status",
    "Status",
    f'IF({{problems}}>0,{CHECK_COUNTS},IF({{applicants}}>0,"counted","no applicants"))',
    "word",
    "Whether the row has a rate. No rate is given while any check fails.",
    guard=NAMED,
)
STATUS_ONCE_TYPED = STATUS.but(guard=f"AND({NAMED},{{anyone}}+{{problems}}>0)")
SIZE_IF_TOP = Field(
    "size_if_top",
    "Size, if it has the top rate",
    "{applicants}",
    "count",
    "Among groups tied for the highest rate, the largest is the top group.",
    guard="AND(ISNUMBER({eligible_rate}),{eligible_rate}={highest_rate})",
)
SIZE_IF_REFERENCE = SIZE_IF_TOP.but(
    label="Size, if it is the reference",
    guard="AND(ISNUMBER({rate}),{group}={reference})",
    meaning="The chosen reference group stands in for the top group.",
)
# What it takes to find the top group. Strata use these too.
CHOOSING_TOP = (
    STATUS,
    Field(
        "share",
        "Share of the table",
        "N({applicants})/{recorded}",
        "percent",
        "The group's share of the people with this attribute recorded.",
        guard=f"AND({NAMED},{{recorded}}>0)",
    ),
    Field(
        "tiny",
        "Too few to set the top rate",
        yes_if('OR(AND({too_small}="yes",OR(N({applicants})<5,{share}<0.02)),{share}<{min_share})'),
        "word",
        "A small group that is also under 5 people or under 2% of the table, or any group under the minimum share.",
        guard="ISNUMBER({share})",
    ),
    Field(
        "eligible_rate",
        "Rate, if not set aside",
        "{rate}",
        "percent",
        "The rates from which the highest and lowest are taken.",
        guard='AND({status}="counted",{set_aside}="no")',
    ),
    SIZE_IF_TOP,
)

_PIECE = Field("", "", style="piece", width=44)
NUMBER = Field("number", "Row", style="index", width=6)
WORKINGS = (
    NUMBER,
    *CHOOSING_TOP,
    Field(
        "role",
        "Role",
        'IF({number}={top_row},"top","compared")',
        "word",
        "Every group with a ratio is compared with the top group, but for the top group itself.",
        guard="AND({problems}=0,ISNUMBER({impact_ratio}))",
    ),
    Field(
        "rate_if_lowest",
        "Rate, if it can be lowest",
        "{eligible_rate}",
        "percent",
        "The rates from which the lowest group is picked.",
        guard=COMPARED,
    ),
    Field(
        "smallest_expected",
        "Smallest expected count",
        "MIN({applicants},{top_applicants})*{rarer_outcome}/({applicants}+{top_applicants})",
        "amount",
        "The smallest of the four counts that the two groups would have at the pooled rate.",
        guard=COMPARED,
    ),
    Field(
        "rarer_outcome",
        "People with the rarer outcome",
        "MIN({selected}+{top_selected},{applicants}+{top_applicants}-{selected}-{top_selected})",
        "count",
        "In both groups together, the selected or the not selected, whichever are fewer.",
        guard=COMPARED,
    ),
    Field(
        "log_margin",
        "Margin of the log ratio",
        "NORMSINV(1-{alpha}/2)*SQRT(1/{selected}-1/{applicants}+1/{top_selected}-1/{top_applicants})",
        "ratio",
        "Half the width of the interval, on a logarithmic scale. Only where the z test applies and someone was "
        "selected.",
        guard='AND({test}="z",{selected}>0)',
    ),
    Field(
        "ratio_at_worst",
        "Ratio, one person worse",
        "MIN({ratio_one_fewer},{rate}/(MIN({top_selected}+1,{top_applicants})/{top_applicants}))",
        "ratio",
        "The lower ratio from one fewer selected here, or one more in the top group.",
        guard=COMPARED,
    ),
    Field(
        "ratio_at_best",
        "Ratio, one person better",
        "MAX({ratio_one_more},IF({top_selected}>1,{rate}/(({top_selected}-1)/{top_applicants}),1))",
        "ratio",
        "The higher ratio from one more selected here, or one fewer in the top group. "
        "If the top group loses its only selection, no gap is left, which counts as 1.",
        guard=COMPARED,
    ),
    _PIECE.but(
        name="counts_text",
        label="Counts, in words",
        formula=f'{{group}}&" ("&{out_of("{selected}", "{applicants}")}&")"',
        guard='{status}="counted"',
    ),
    _PIECE.but(
        name="evidence",
        label="Test, in words",
        formula='IF({p_value}>={alpha},"could be chance",IF({comparisons}=1,"significant",IF({p_adjusted}<{alpha},'
        '"significant, even allowing for ","significant alone, but not after allowing for ")&{groups}&" groups"))',
        meaning="Significant means that p is below alpha.",
        guard=COMPARED,
    ),
    _PIECE.but(
        name="cautions",
        label="Cautions, in words",
        formula='IF({one_person_flips}="yes","; one person flips it","")&IF({set_aside}="yes","; set aside",'
        'IF({too_small}="yes","; small group",IF({top_applicants}<{small},"; small top group","")))',
        guard='{role}<>""',
    ),
    _PIECE.but(
        name="flagged_aside",
        label="Flagged and set aside, from here down",
        formula='IF(AND({role}="compared",{set_aside}="yes"),IF({four_fifths}="Flag","; "&{group},""),"")'
        "&LEFT({flagged_aside:next},2000)",
    ),
)

ADVERSE = (
    Field(
        "unfavorable",
        "Unfavorable outcomes",
        "{applicants}-{selected}",
        "count",
        "The people who were rejected or terminated. Ratios always compare the favorable outcome.",
        guard='{status}="counted"',
    ),
    Field(
        "unfavorable_rate",
        "Their rate",
        "{unfavorable}/{applicants}",
        "percent",
        "The share of the group with the unfavorable outcome.",
        guard='{status}="counted"',
    ),
)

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
)


def against(reference: bool, fields: Sequence[Field]) -> list[Field]:
    """The fields as they are, or as they stand when a reference group replaces the top one."""
    changed = {SIZE_IF_TOP: SIZE_IF_REFERENCE, COMPARISONS: COMPARISONS_WITH_REFERENCE} if reference else {}
    return [changed.get(item, item) for item in fields]


def of_lowest(column: str) -> str:
    return f"INDEX({{{column}:all}},{{lowest_row}})"


def _about_lowest(name: str, label: str, live_label: str, style: str) -> Field:
    live = f'IF({HAS_LOWEST},{live_label},"{label}")'
    item = Field(f"lowest_{name}", label, of_lowest(name), style, guard=HAS_LOWEST, otherwise=NO_VALUE)
    return item.but(live_label=live, names_in_label=live_label.count("_group}"))


THRESHOLD = Field("threshold_shown", "Threshold (four-fifths)", "{threshold}", "share")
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
        f'"Extra selections group "&{{lowest_group}}&" needs for "&{setting("{threshold}")}',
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
        '"Pooled rate, groups "&{top_group}&" and "&{lowest_group}',
        "percent2",
    ),
    _about_lowest("z", "z statistic, top vs lowest", '"z statistic, "&{top_group}&" vs "&{lowest_group}', "decimal"),
)

_TOP_TEXT = "INDEX({counts_text:all},{top_row})"
# What stands beside a headline figure, by its name.
BESIDE = {
    "disparate_impact_ratio": f'IF({HAS_LOWEST},{of_lowest("counts_text")}&" against "&{_TOP_TEXT}'
    f'&{of_lowest("cautions")},"")',
    "groups_flagged": 'IF({flagged_aside:first}="","","Flagged but set aside: "&MID({flagged_aside:first},3,2000))',
    "lowest_extra_needed": 'IF(N({lowest_extra_needed})>0,"This sizes the gap. It is not a hiring target.","")',
}
BESIDE_WITH_REFERENCE = BESIDE | {
    "disparate_impact_ratio": "IF(ISNUMBER({disparate_impact_ratio}),"
    'INDEX({counts_text:all},MATCH(MIN({eligible_rate:all}),{eligible_rate:all},0))&" against "&'
    'INDEX({counts_text:all},MATCH({highest_rate},{eligible_rate:all},0)),"")'
}

RECORDED_TEXT = f'{out_of("{recorded}", "{recorded}+N({not_recorded})")}&" with "&{{attribute_name}}&" recorded"'
BASE_TEXT = f'{RECORDED_TEXT}&"; the other "&{whole("N({not_recorded})")}&" are in no group and no ratio."'
