"""An impact table's columns. Below, n and s are a group's counts, and m and t the top group's."""

from sheetaudit.sheets.catalog.phrases import CHECK_COUNTS, UNDEFINED, counts_of, out_of, yes_if
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.wording import if_any, if_yes, when

NAMED = '{group}<>""'
COMPARED = '{role}="compared"'
HAS_TOP = "ISNUMBER({top_row})"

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
    style="word",
    meaning="The other two of the four counts behind the ratio.",
    wording=when("role", {"compared": out_of("top_selected", "top_applicants")}),
    width=14,
)
COUNTS_IN_WORDS = when("status", {"counted": counts_of()})
CAUTIONS = [
    if_yes("one_person_flips", "; one person flips it"),
    if_yes(
        "set_aside", "; set aside", if_yes("too_small", "; small group", if_yes("top_is_small", "; small top group"))
    ),
]


def reading(top: str, untested: str, is_beside_counts: bool) -> Field:
    evidence = when("evidence", {"": untested, "none": "could be chance"}, "{evidence} evidence")
    compared = [when("four_fifths", {"Flag": "Flagged; "}, "Passes; "), evidence]
    who = "the groups not set aside" if top == "Top group" else "the reference group"
    no_ratio = if_any("top_group", f"no ratio: {who} had no selection", "no group to compare with")
    words = when(
        "role",
        {"": when("status", {"counted": no_ratio}, "{status}")},
        [when("role", {"top": top}, compared), CAUTIONS],
    )
    about = "The flag, the evidence and the size of the groups, in words."
    item = Field("reading", "Reading", style="small", meaning=about, wording=words, width=38, length=80)
    return item.but(guard='{row_check}=""', otherwise="{row_check}") if is_beside_counts else item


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

# Printed, before and after the reading.
RATIOS = (RATE, IMPACT_RATIO, FOUR_FIFTHS, TOP_COUNTS)
TESTS = (
    EXTRA_NEEDED,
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
        "p_overall",
        "Overall p",
        "MIN(1,{p_value}*{all_pairs})",
        "p",
        guard=f'AND({COMPARED},{{is_compared}}="yes")',
        width=9,
    ),
)
_ADJUSTED_P = Field(
    "p_adjusted",
    "Adjusted p",
    "MIN(1,{p_value}*{comparisons})",
    "p",
    "The p value times the pairs of groups in this table alone. The top group is picked after looking, which makes a "
    "single p value look stronger than it is.",
    guard=COMPARED,
)
EVIDENCE = Field(
    "evidence",
    "Evidence",
    'IF(ROUND({p_overall},12)<{alpha},"strong",IF(ROUND({p_value},12)<{alpha},"some","none"))',
    "word",
    guard="ISNUMBER({p_overall})",
)
TEST = Field(
    "test",
    "Test used",
    'IF({smallest_expected}<10,"exact","z")',
    "word",
    "Fisher's exact test where the smallest expected count is under 10, and otherwise the z test.",
    guard=COMPARED,
)
SMALLEST_EXPECTED = Field(
    "smallest_expected",
    "Smallest expected count",
    "MIN({applicants},{top_applicants})*{rarer_outcome}/({applicants}+{top_applicants})",
    "amount",
    "The smallest of the four counts that the two groups would have at the pooled rate.",
    guard=COMPARED,
)
RARER_OUTCOME = Field(
    "rarer_outcome",
    "People with the rarer outcome",
    "MIN({selected}+{top_selected},{applicants}+{top_applicants}-{selected}-{top_selected})",
    "count",
    guard=COMPARED,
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
    EVIDENCE,
    _ADJUSTED_P,
    TEST,
    _ONE_PERSON,
    _ONE_PERSON.but(
        name="ratio_one_fewer",
        label="Ratio with one fewer",
        formula="MAX({selected}-1,0)/{applicants}/{top_rate}",
        meaning="The ratio if one fewer were selected, with the top rate held.",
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
    SMALLEST_EXPECTED,
    RARER_OUTCOME,
    Field(
        "log_margin",
        "Margin of the log ratio",
        "{margin}*SQRT(1/{selected}-1/{applicants}+1/{top_selected}-1/{top_applicants})",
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
        name="aside_below",
        label="Flagged and set aside, from here down",
        formula='IF(AND({role}="compared",{set_aside}="yes"),IF({four_fifths}="Flag","; "&{group},""),"")'
        "&LEFT({aside_below:next},2000)",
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
