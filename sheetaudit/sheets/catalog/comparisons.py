"""The columns of the Comparisons sheet. A row starts from two sides, and puts the one that fared worse first."""

from collections.abc import Sequence
from typing import NamedTuple

from sheetaudit.model.tellings import ALL_OTHERS, MOST_GAPS
from sheetaudit.sheets.catalog import impact
from sheetaudit.sheets.catalog.phrases import sort_key
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.wording import Wording, if_number, when

COMPARED = "ISNUMBER({lead})"
_TESTED = "ISNUMBER({p_value})"
_TOO_FEW = f'IF({COMPARED},"too few","")'


class Side(NamedTuple):
    """Three parts of formulas."""

    name: str
    applicants: str
    selected: str


def _working(name: str, label: str, style: str = "ratio", meaning: str = "") -> Field:
    return Field(name, label, style=style, meaning=meaning, guard=COMPARED, is_working=True)


def _shown(name: str, label: str, style: str, meaning: str = "", width: float = 9) -> Field:
    return Field(name, label, style=style, meaning=meaning, guard=COMPARED, width=width)


# Every row has these columns, in this order. Each kind of row fills those that it needs.
SHOWN = (
    Field("stratum", "Job", width=16),
    Field("attribute", "Attribute", style="small", width=18),
    Field("stage", "Step", style="small", result="step_name", width=14),
    _shown("group", "Group", "text", width=30),
    _shown("applicants", "People", "count", width=8),
    _shown("selected", "Went on", "count", width=8),
    _shown("other", "Compared with", "text indented", width=30),
    _shown("top_applicants", "People", "count", width=8).but(result="other_applicants"),
    _shown("top_selected", "Went on", "count", width=8).but(result="other_selected"),
    _shown(
        "ratio", "Ratio", "ratio strong", "The lower rate divided by the higher. Across jobs, Mantel-Haenszel's.", 7
    ),
    _shown("ratio_low", "Low end", "decimal", "The ratio's interval (95% when alpha is 5%) starts here.", 6),
    _shown("ratio_high", "High end", "decimal", width=6),
    _shown(
        "shortfall", "Shortfall", "amount", "How many more would have gone on if both groups had their combined rate."
    ),
    _shown(
        "p_value",
        "p value",
        "p",
        "The z test, or Fisher's where few are expected. With jobs, the Mantel-Haenszel test, or a more cautious one.",
    ),
    _shown("p_overall", "Overall p", "p", "The p value times the pairs of groups in all the tables tested."),
    _shown("evidence", "Evidence", "word", "Strong if the overall p is below alpha, some if only p is, else none."),
)
_KEYS = tuple(
    _working(f"key{place}", f"Sort key for gap {place}", "index", meaning)
    for place, meaning in zip(
        range(1, MOST_GAPS + 1),
        ("The smaller p is, the larger the key.", "The key before, unless the row echoes the gap before.", "", "", ""),
        strict=True,
    )
)
TO_THE_RIGHT = (
    Field("standing", "Against the benchmark", style="word", is_working=True, width=12),
    _working("relative", "Rate ÷ benchmark's"),
    _working("loss_ratio", "Unfavorable, times as often"),
    _working("lead", "Shortfall of the first side", "amount"),
    _working("rarer_outcome", "People with the rarer outcome", "count"),
    _working("smallest_expected", "Smallest expected count", "amount"),
    _working("test", "Plain test", "word"),
    _working("plain_chi", "Plain chi-square"),
    _working("plain_p", "Plain p", "p"),
    _working("chi_square", "Chi-square", meaning="Across jobs and within one, with a continuity correction."),
    *(_working(name, f"Effective {name}", "amount") for name in "nsmt"),
    _working("p", "Lower rate", "percent"),
    _working(
        "p_high",
        "Lower rate, high end",
        "percent",
        "Of Wilson's interval. The ratio's is built from those of the two rates.",
    ),
    _working("p_low", "Lower rate, low end", "percent"),
    _working("q", "Higher rate", "percent"),
    _working("q_high", "Higher rate, high end", "percent"),
    _working("q_low", "Higher rate, low end", "percent"),
    _working("doubt", "Sort key for doubt", "index"),
    _working("who", "Who, as a code", "piece"),
    _working("step_code", "Step number", "index"),
    _working("job_code", "Job number", "index"),
    *_KEYS,
)
COLUMNS = {item.name: item for item in (*SHOWN, *TO_THE_RIGHT)}


def _column(name: str, formula: str, **changes: str) -> Field:
    return COLUMNS[name].but(formula=formula, **changes)


def both_sides(first: Side, second: Side, lead: str, when_compared: str) -> list[Field]:
    """`lead` is the first side's shortfall, so below 0 the sides change places."""
    worse = zip(("group", "applicants", "selected"), first, second, strict=True)
    better = zip(("other", "top_applicants", "top_selected"), second, first, strict=True)
    return [
        _column("lead", lead, guard=when_compared),
        *(
            _column(name, f"IF({{lead}}>=0,{one.strip('()')},{other.strip('()')})")
            for name, one, other in (*worse, *better)
        ),
        _column("shortfall", "ABS({lead})"),
    ]


def plain_lead(first: Side, second: Side) -> str:
    (_, n, s), (_, m, t) = first, second
    return f"({t}*{n}-{s}*{m})/({n}+{m})"


def _wilson(name: str, n: str, s: str) -> list[Field]:
    rate, widened = f"{{{name}}}", f"({n}+{{margin}}^2)"
    high = f"({s}+{{margin}}^2/2+{{margin}}*SQRT({s}*(1-{rate})+{{margin}}^2/4))/{widened}"
    low = f"{s}*{rate}/{widened}/{{{name}_high}}"
    return [_column(name, f"{s}/{n}"), _column(f"{name}_high", high), _column(f"{name}_low", low)]


def _interval(n: str, s: str, m: str, t: str) -> list[Field]:
    p_low, p_high, q_low, q_high = (
        f"{{{rate}_{end}}}*(2*{{{rate}}}-{{{rate}_{end}}})" for rate in "pq" for end in ("low", "high")
    )
    return [
        *_wilson("p", n, s),
        *_wilson("q", m, t),
        _column("ratio_low", f"IF({{p}}>0,{p_low}/({{p}}*{{q}}+SQRT(({{p}}*{{q}})^2-{p_low}*{q_high})),0)"),
        _column("ratio_high", f"({{p}}*{{q}}+SQRT(({{p}}*{{q}})^2-{p_high}*{q_low}))/({q_low})"),
    ]


PLAIN_RATIO = (
    _column("ratio", "{selected}/{applicants}/({top_selected}/{top_applicants})"),
    *_interval("{applicants}", "{selected}", "{top_applicants}", "{top_selected}"),
)
PLAIN_LOSS = _column(
    "loss_ratio",
    "(1-{selected}/{applicants})/(1-{top_selected}/{top_applicants})",
    guard="{top_selected}<{top_applicants}",
)
POOLED_LEAD = "ROUND({sums.other}-{sums.own},9)"
POOLED_RATIO = (
    _column("ratio", "MIN({sums.own..other})/MAX({sums.own..other})"),
    _column("n", "{sums.weight}^2/IF({lead}>=0,{sums.noise},{sums.weight}-{sums.noise})"),
    _column("s", "{n}*MIN({sums.own..other})/{sums.weight}"),
    _column("m", "{sums.weight}^2/IF({lead}>=0,{sums.weight}-{sums.noise},{sums.noise})"),
    _column("t", "{m}*MAX({sums.own..other})/{sums.weight}"),
    *_interval("{n}", "{s}", "{m}", "{t}"),
)
POOLED_LOSS = _column(
    "loss_ratio",
    "({sums.weight}-MIN({sums.own..other}))/({sums.weight}-MAX({sums.own..other}))",
    guard=f"AND({COMPARED},{{sums.weight}}-MAX({{sums.own..other}})>10^(-9))",
)

_BOTH = "({applicants}+{top_applicants})"
_RARER = _column("rarer_outcome", impact.RARER_OUTCOME.formula)
_MARGINS = "({applicants}*{top_applicants}*{rarer_outcome}*({applicants}+{top_applicants}-{rarer_outcome}))"
PLAIN_TEST = (
    _RARER,
    _column("smallest_expected", impact.SMALLEST_EXPECTED.formula),
    _column("test", impact.TEST.formula),
    _column(
        "plain_chi",
        f"{_BOTH}*({{selected}}*{{top_applicants}}-{{top_selected}}*{{applicants}})^2/{_MARGINS}",
        guard="N({rarer_outcome})>0",
    ),
    _column("plain_p", 'IF({test}="exact",{exact.exact_p},2*NORMSDIST(-SQRT({plain_chi})))'),
)
PLAIN_P = (_column("chi_square", "N({plain_chi})"), _column("p_value", "{plain_p}"))
TABLE_P = (_column("chi_square", "N({table.chi_square})"), _column("p_value", "{table.p_value}"))
_CORRECTED = "MAX(0,{shortfall}-0.5)^2"
_CORRECTED_P = _column(
    "p_value", "2*NORMSDIST(-SQRT({chi_square}))", guard="ISNUMBER({chi_square})", otherwise=_TOO_FEW
)
POOLED_P = (
    _column("chi_square", f"{_CORRECTED}/{{sums.variance}}", guard=f"AND({COMPARED},{{sums.variance}}>0)"),
    _CORRECTED_P.but(formula=f"MAX({_CORRECTED_P.formula},IF({{sums.room}}<5,{{plain_p}},0),{{sums.exact_bound}})"),
)
POOLED_JOB_P = (
    _column("chi_square", f"{_CORRECTED}/{{sums.variance}}", guard=f"AND({COMPARED},{{sums.room}}>=5)"),
    _CORRECTED_P,
)
ONE_JOB_P = (
    _RARER,
    _column("smallest_expected", impact.SMALLEST_EXPECTED.formula),
    _column(
        "chi_square",
        f"{_CORRECTED}*{_BOTH}^2*({{applicants}}+{{top_applicants}}-1)/{_MARGINS}",
        guard="N({smallest_expected})>=5",
    ),
    _CORRECTED_P,
)
EVIDENCE = (
    _column("p_overall", "MIN(1,{p_value}*{all_pairs})", guard=_TESTED),
    _column("evidence", f'IF({_TESTED},{impact.EVIDENCE.formula},"none")'),
)
DOUBT = _column("doubt", sort_key("(2*(MIN({applicants},{top_applicants})>={small})+1-{ratio_low})", 1000))


def standing(is_benchmark: str) -> list[Field]:
    """For the pictures, which keep each group in its own place."""
    return [
        _column(
            "standing", 'IF({lead}>=0,"lower","higher")', guard=COMPARED, otherwise=f'IF({is_benchmark},"benchmark","")'
        ),
        _column("relative", "IF({lead}>=0,{ratio},1/{ratio})", guard='OR({standing}="lower",N({ratio})>0)'),
    ]


def _echoes(gap: int) -> str:
    same = [
        f"OR({{{code}}}={{gap{gap}_{code}}},{{{code}}}*{{gap{gap}_{code}}}=0)" for code in ("step_code", "job_code")
    ]
    return f"AND({','.join(same)},COUNT(FIND({{who}},{{gap{gap}_who}}),FIND({{gap{gap}_who}},{{who}}))>0)"


def sort_keys(parts: Sequence[int]) -> list[Field]:
    """`parts` are the numbers of the row's attributes. An intersection's code holds those of its two groups."""
    group = f'SUBSTITUTE({{group}}," × ","|{parts[1]}:",1)' if len(parts) == 2 else "{group}"
    strength = "IF({p_value}>=10^(-9),-LN({p_value}),21+LN(1+{chi_square}))"
    may_lead = f'AND({_TESTED},OR({{group}}<>"{ALL_OTHERS}",{{strong_groups}}=0))'
    return [
        _column("who", f'"|{parts[0]}:"&{group}&"|"', guard=_TESTED),
        _column("key1", sort_key(strength, 1000), guard=may_lead),
        *(
            _column(f"key{gap + 1}", f'IF({_echoes(gap)},"",{{key{gap}}})', guard=f"ISNUMBER({{key{gap}}})")
            for gap in range(1, MOST_GAPS)
        ),
    ]


def benchmark_of_a_table(has_reference: bool, may_be_skipped: bool) -> tuple[Field, ...]:
    """One row for each table."""
    is_open = '{problems}=0,{is_compared}="yes"' if may_be_skipped else "{problems}=0"
    row = Field(
        "row",
        "Benchmark's row",
        "MATCH(MAX({applicants:all}),{applicants:all},0)",
        "index",
        "The benchmark is the largest group, unless a reference group was named.",
        guard=f"AND({is_open},MAX({{applicants:all}})>0)",
    )
    if has_reference:
        named = "--({group:all}={benchmark})"
        row = row.but(
            formula=f"SUMPRODUCT({named},{{number:all}})",
            guard=f"AND({is_open},SUMPRODUCT({named},{{applicants:all}})>0)",
        )
    found = "ISNUMBER({row})"
    return workings(
        Field("table", "Table", '{attribute_name}&", "&{step_name}'),
        row,
        Field("name", "Benchmark", 'INDEX({group:all},{row})&""', "piece", guard=found),
        Field("size", "Its people", "INDEX({applicants:all},{row})", "count", guard=found),
        Field("chosen", "Its selected", "INDEX({selected:all},{row})", "count", guard=found),
        Field(
            "pairs", "Pairs tested", "{comparisons}", "count", guard="COUNT({compared.p_value:all})>0", otherwise="0"
        ),
        Field("job_pairs", "Pairs tested in jobs", style="count"),
    )


IS_BEHIND = Field(
    "is_behind",
    "Benchmark is clearly behind",
    'IF(COUNTIFS({compared.standing:all},"higher",{compared.evidence:all},"strong")>0,"yes","no")',
    "word",
    is_working=True,
)


def at_a_glance(benchmark: Wording = "benchmark") -> Wording:
    """A cell of a picture."""
    marked = when("standing", {"lower": " ▼ {evidence}"}, " ▲ {evidence}")
    figure = if_number("relative", "{relative:hundredths}", "above zero")
    return when(
        "standing",
        {"": "", "benchmark": benchmark},
        [figure, when("evidence", {"none": if_number("p_value", "", " (few)")}, marked)],
    )


HOW_TO_READ_A_PICTURE = (
    "Each figure is the group's rate ÷ that of the benchmark, which is the largest group or the one named; 1.00 is "
    "equal. ▼ means worse and ▲ better; the evidence is strong, or some but unconfirmed. A figure with no mark "
    "could be chance, however low."
)
