"""The check within each stratum, and Mantel-Haenszel pooling over them.

In a stratum's row, `whole` is the attribute's own table and `pooled` the group's row of pooled results.
"""

from sheetaudit.sheets.catalog import headline, impact
from sheetaudit.sheets.catalog.findings import Finding
from sheetaudit.sheets.catalog.phrases import UNDEFINED, counts_of, out_of
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.wording import if_any, if_number, if_yes, when

_BOTH = "ISNUMBER({pair_size})"
_TESTED = "ISNUMBER({fitted})"

RESULTS = (
    impact.RATE,
    impact.IMPACT_RATIO,
    impact.FOUR_FIFTHS,
    headline.TOP_GROUP[2],
    headline.TOP_GROUP[1],
    Field(
        "shortfall",
        "Shortfall, if flagged",
        "({top_selected}*{applicants}-{selected}*{top_applicants})/({applicants}+{top_applicants})",
        "amount",
        "The expected shortfall against the stratum's own top group, which ranks the flagged strata.",
        guard='{four_fifths}="Flag"',
    ),
    impact.TOO_SMALL,
    impact.SET_ASIDE,
)
CHOOSING_TOP = (
    headline.RECORDED,
    headline.GROUPS_LEFT,
    *impact.CHOOSING_TOP,
    headline.HIGHEST_RATE.but(guard=""),
    headline.TOP_GROUP[0],
    headline.TOP_GROUP[3],
    Field("key", "Sort key", "INT(10*{shortfall}+0.31416)*10^6-ROW()", "index", guard="ISNUMBER({shortfall})"),
)


def _term(name: str, label: str, formula: str, meaning: str, guard: str = _BOTH) -> Field:
    return Field(name, label, formula, "ratio", meaning, guard=guard)


def _of_whole_top(name: str, label: str, column: str) -> Field:
    formula = f"INDEX({{{column}:table}},{{whole.top_row}})"
    return Field(name, label, formula, "count", guard="ISNUMBER({whole.top_row})", otherwise="0")


POOLING = (
    impact.NUMBER.but(label="Group number", width=8),
    _of_whole_top("m", "m: overall top group's applicants", "applicants"),
    _of_whole_top("t", "t: overall top group's selected", "selected"),
    Field(
        "pair_size",
        "N: both groups",
        "{applicants}+{m}",
        "count",
        "A stratum is pooled only if it holds both this group (s of n) and the whole table's top group (t of m).",
        guard="AND({m}>0,{applicants}>0,{number}<>{whole.top_row})",
    ),
    _term("own", "s × m ÷ N", "{selected}*{m}/{pair_size}", "The stratum's part of the pooled ratio's numerator."),
    _term("other", "t × n ÷ N", "{t}*{applicants}/{pair_size}", "Its part of the denominator."),
    _term("odds_for", "s(m − t) ÷ N", "{selected}*({m}-{t})/{pair_size}", "Its part of the odds ratio's numerator."),
    _term(
        "gap",
        "Expected less selected",
        "({t}*{applicants}-{selected}*{m})/{pair_size}",
        "Above 0 where the stratum favors the top group, below 0 where it favors this group.",
    ),
    _term("odds_against", "t(n − s) ÷ N", "{t}*({applicants}-{selected})/{pair_size}", "Its part of the denominator."),
    _term(
        "variance",
        "Variance",
        "{applicants}*{m}*({selected}+{t})*({pair_size}-{selected}-{t})/({pair_size}^2*({pair_size}-1))",
        "The variance of the gap. It is 0 where all or none were selected, so the tests skip those strata.",
    ),
    Field("chosen", "Selected, both groups", "{selected}+{t}", "count", guard="N({variance})>0"),
    Field(
        "least",
        "5 × N",
        "5*{pair_size}",
        "count",
        guard="ISNUMBER({chosen})",
    ),
    Field(
        "large_cells",
        "Expected cells of 5 or more",
        "({applicants}*{chosen}>={least})+({m}*{chosen}>={least})"
        "+({applicants}*({pair_size}-{chosen})>={least})+({m}*({pair_size}-{chosen})>={least})",
        "count",
        "How many of the stratum's four expected counts are at least 5.",
        guard="ISNUMBER({chosen})",
    ),
    _term(
        "linear",
        "b: for the fitted count",
        "{m}-{chosen}+{pooled.odds_ratio}*({applicants}+{chosen})",
        "The middle coefficient of the quadratic whose root is the fitted count.",
        'AND(ISNUMBER({chosen}),{pooled.testable}="yes")',
    ),
    _term(
        "constant",
        "c: for the fitted count",
        "{pooled.odds_ratio}*{applicants}*{chosen}",
        "The constant of that quadratic.",
        "ISNUMBER({linear})",
    ),
    _term(
        "fitted",
        "Fitted selected",
        "2*{constant}/({linear}+SQRT({linear}^2+4*(1-{pooled.odds_ratio})*{constant}))",
        "The group's selections if this stratum had the pooled odds ratio (Breslow-Day).",
        "ISNUMBER({linear})",
    ),
    _term(
        "fitted_variance",
        "Its variance",
        "1/(1/{fitted}+1/({applicants}-{fitted})+1/({chosen}-{fitted})+1/({m}-{chosen}+{fitted}))",
        "The variance of the fitted count.",
        _TESTED,
    ),
    _term("residual", "Selected less fitted", "{selected}-{fitted}", "", _TESTED),
    _term(
        "misfit", "Misfit", "{residual}^2/{fitted_variance}", "The stratum's part of Breslow-Day's statistic.", _TESTED
    ),
)

_IS_POOLED = "N({strata_used})>0"
_NOT_POOLED = 'IF({strata_used}="","",' + UNDEFINED + ")"


def _summed(term: str, label: str) -> Field:
    formula = f"SUMIF({{strata.number:all}},{{number}},{{strata.{term}:all}})"
    return Field(f"sum_{term}", f"Sum of {label}", formula, "ratio", guard=_IS_POOLED)


def _strata_where(term: str, condition: str) -> str:
    return f'COUNTIFS({{strata.number:all}},{{number}},{{strata.{term}:all}},"{condition}")'


def _quotient(name: str, label: str, top: str, bottom: str, style: str, meaning: str) -> Field:
    guard = f"N({{{bottom}}})>0"
    return Field(name, label, f"{top}/{{{bottom}}}", style, meaning, guard=guard, otherwise=_NOT_POOLED)


POOLED = (
    Field(
        "plain_counts", "Counts", style="word", wording=if_number("rate", out_of("selected", "applicants")), width=15
    ),
    Field("plain_ratio", "Plain ratio", "{impact_ratio}", "ratio", result="impact_ratio"),
    _quotient(
        "ratio",
        "Pooled ratio",
        "{sum_own}",
        "sum_other",
        "ratio strong",
        "The Mantel-Haenszel ratio of selection rates.",
    ),
    Field(
        "strata_used",
        "Strata used",
        _strata_where("pair_size", ">0"),
        "count",
        "The strata that hold both this group and the top group.",
        guard="AND(ISNUMBER({top_row}),{number}<>{top_row})",
        width=8,
    ),
    Field("favor_top", "Favor the top group", _strata_where("gap", ">0"), "count", guard=_IS_POOLED, width=9),
    Field("favor_group", "Favor this group", _strata_where("gap", "<0"), "count", guard=_IS_POOLED, width=9),
    _summed("gap", "").but(
        name="expected_shortfall",
        label="Expected shortfall",
        style="amount",
        meaning="Expected less actual selections, summed over the strata.",
        otherwise=_NOT_POOLED,
    ),
    _quotient("odds_ratio", "Odds ratio", "{sum_odds_for}", "sum_odds_against", "ratio", "The pooled odds ratio."),
    _quotient(
        "chi_square",
        "Chi-square",
        "{expected_shortfall}^2",
        "sum_variance",
        "decimal",
        "The Mantel-Haenszel statistic, without continuity correction.",
    ),
    Field(
        "p_value",
        "p value",
        "2*NORMSDIST(-SQRT({chi_square}))",
        "p",
        "The chance of a pooled gap this large if selection did not depend on the group within strata.",
        guard="ISNUMBER({chi_square})",
        otherwise=_NOT_POOLED,
    ),
    Field(
        "homogeneity_p",
        "Strata alike, p value",
        "CHIDIST(MAX(0,{sum_misfit}-{sum_residual}^2/{sum_fitted_variance}),{informative}-1)",
        "p",
        "Breslow-Day with Tarone's correction. Below alpha, the strata differ too much for one pooled figure.",
        guard='{testable}="yes"',
        otherwise='IF({strata_used}="","","not tested")',
    ),
    Field(
        "verdict",
        "Reading",
        style="small",
        wording=[if_any("reversal", "pooling {reversal}"), if_yes("differ", " (strata differ)")],
        width=34,
    ),
)
POOLED_WORKINGS = (
    _summed("own", "s × m ÷ N"),
    _summed("other", "t × n ÷ N"),
    _summed("odds_for", "s(m − t) ÷ N"),
    _summed("odds_against", "t(n − s) ÷ N"),
    _summed("variance", "variances"),
    Field("informative", "Strata in the tests", _strata_where("variance", ">0"), "count", guard=_IS_POOLED),
    _summed("large_cells", "cells of 5 or more").but(style="count"),
    Field(
        "testable",
        "Strata can be compared",
        'IF(AND({informative}>1,N({odds_ratio})>0,{sum_large_cells}>=0.8*4*{informative}),"yes","no")',
        "word",
        "Breslow-Day raises false alarms on small strata, so it needs 80% of the expected counts to be at least 5.",
        guard=_IS_POOLED,
    ),
    _summed("misfit", "misfits"),
    _summed("residual", "selected less fitted"),
    _summed("fitted_variance", "fitted variances"),
    Field("differ", "Strata differ", 'IF({homogeneity_p}<{alpha},"yes","no")', "word", guard='{testable}="yes"'),
    Field(
        "reversal",
        "Reversal",
        'IF(IF({ratio}<{threshold},"Flag","OK")<>{four_fifths},IF({ratio}<{threshold},"raises a flag",'
        '"reverses the flag"),IF(OR(AND({ratio}>1,{impact_ratio}<1),AND({ratio}<1,{impact_ratio}>1)),'
        '"reverses the direction",""))',
        "piece",
        guard="COUNT({ratio},{impact_ratio})=2",
        width=28,
    ),
)

POOLING_RESULT = Finding(
    "COUNT({ratio},{impact_ratio})=2",
    'MAX(IF(RIGHT({reversal},4)="flag",IF({too_small}="yes",4,9),({reversal}<>"")*1),'
    '5*OR({differ}="yes",{p_value}<{alpha}))',
    "{ratio}",
    [
        when("reversal", {"": "Pooled. "}, "Pooling {reversal}. "),
        counts_of(),
        " against ",
        counts_of("top_"),
        " is {impact_ratio:ratio} plain, and {ratio:ratio} pooled by {strata_name}.",
    ],
)


def _of_ranked(column: str) -> str:
    return f"INDEX({{strata.{column}:all}},{{position}})"


_LISTED = "ISNUMBER({position})"
POSITION = Field(
    "position",
    "Row in the strata",
    "MATCH(LARGE({strata.key:all},{rank}),{strata.key:all},0)",
    "index",
    guard="{rank}<=COUNT({strata.key:all})",
)
LARGEST = tuple(
    Field(name, label, _of_ranked(name), style, guard=_LISTED)
    for name, label, style in (
        ("stratum", "Stratum", "text"),
        ("group", "Group", "small"),
        ("applicants", "Applicants", "count"),
        ("selected", "Selected", "count"),
        ("impact_ratio", "Impact ratio", "ratio"),
        ("shortfall", "Shortfall", "amount"),
    )
)
