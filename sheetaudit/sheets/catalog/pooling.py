"""Sums over strata. In a stratum, s of n were selected in a group, and t of m in the one that it is set against."""

from collections.abc import Sequence

from sheetaudit.workbook.fields import Field


def span(letter: str, size: int, prefix: str = "") -> str:
    return f"{{{prefix}{letter}0..{letter}{size - 1}}}"


def of_one_group(label: str, group: int, counts: str) -> str:
    return f"IF({{problems}}=0,SUMPRODUCT(({{stratum.{label}:table}}={{group{group}}})*({counts})),0)"


def counts_at(row: str, size: int, prefix: str = "") -> list[Field]:
    """Those of the group whose number is in the cell `row`."""
    return [
        Field(
            name,
            label,
            f"INDEX({span(letter, size, prefix)},1,{row})",
            "count",
            guard=f"ISNUMBER({row})",
            otherwise="0",
        )
        for name, label, letter in (("m", "m: its people", "n"), ("t", "t: its selected", "s"))
    ]


def the_rest(size: int) -> list[Field]:
    return [
        Field("rest_n", "People in other groups", f"SUM({span('n', size)})-{{m}}", "count"),
        Field("rest_s", "Their selected", f"SUM({span('s', size)})-{{t}}", "count"),
    ]


def ranges(*columns: str) -> list[str]:
    return [f"{{wide.{column}:table}}" for column in columns]


def total(name: str, label: str, terms: str, meaning: str = "") -> Field:
    return Field(name, label, f"SUMPRODUCT({terms})", "ratio", meaning)


def basic_sums(n: str, s: str, m: str, t: str) -> list[Field]:
    both = f"({n}+{m}+({m}=0))"  # never 0, and where it is not n + m, what it divides is 0
    return [
        total("own", "Σ s m ÷ N", f"{s}*{m}/{both}", "The numerator of the Mantel-Haenszel ratio, where N is n + m."),
        total("other", "Σ t n ÷ N", f"{t}*{n}/{both}"),
        total(
            "variance",
            "Variance",
            f"{n}*{m}*({s}+{t})*({n}+{m}-{s}-{t})/(({n}+{m})^2*({n}+{m}-1)+({n}*{m}=0))",
        ),
    ]


def sums(*columns: str) -> list[Field]:
    n, s, m, t = ranges(*columns)
    both = f"({n}+{m}+({m}=0))"
    return [
        *basic_sums(n, s, m, t),
        total("weight", "Σ n m ÷ N", f"{n}*{m}/{both}"),
        total("noise", "Σ n m² ÷ N²", f"{n}*({m}/{both})^2"),
        Field("expected", "Expected selected", f"SUM({s})+{{other}}-{{own}}", "amount"),
        total("least", "The least possible", f"({s}+{t}>{m})*({s}+{t}-{m})"),
        total("most", "The most possible", f"{n}+({s}+{t}<{n})*({s}+{t}-{n})"),
        Field(
            "room",
            "Room on either side",
            "ROUND(MIN({expected}-{least},{most}-{expected}),9)",
            "amount",
            "Under 5, too few are expected for Mantel-Haenszel's test alone (Mantel and Fleiss).",
        ),
    ]


# Unlike the plain test, it is not fooled by people in strata that lack the other group.
EXACT_BOUND = (
    Field(
        "toward",
        "Room on the side of the gap",
        "IF(ROUND({other}-{own},9)>=0,{expected}-{least},{most}-{expected})",
        "amount",
    ),
    Field(
        "exact_bound",
        "Bound on the exact p",
        "BINOMDIST(ROUND({toward}-ABS({other}-{own}),0),{most}-{least},{toward}/({most}-{least}),1)",
        "p",
        "With too few expected: a binomial tail, which the exact one-sided p over the strata does not exceed.",
        guard="AND({room}<5,{variance}>0)",
        otherwise="0",
    ),
)


def job_totals(size: int) -> list[Field]:
    return [
        Field(f"{letter}{at}", f"{letter}{at + 1}", f"SUM({{strata.{letter}{at}:table}})", "count")
        for letter in "ns"
        for at in range(size)
    ]


def counts_of_a_job(size: int) -> list[Field]:
    """Gathered here, so that the formulas that use them can be filled down."""
    names = [(letter, at) for letter in "ns" for at in range(size)]
    return [
        Field("stratum_number", "Its row on Strata", style="index"),
        *(
            Field(
                f"{letter}{at}", f"{letter}{at + 1}", f"INDEX({{strata.{letter}{at}:all}},{{stratum_number}})", "count"
            )
            for letter, at in names
        ),
    ]


def job_benchmark(size: int, has_reference: bool) -> list[Field]:
    people = span("n", size, "counts.")
    row = Field(
        "row",
        "Benchmark's number",
        f"MATCH(MAX({people}),{people},0)",
        "index",
        guard=f"AND({{problems}}=0,MAX({people})>0)",
    )
    pairs = "{present}*({present}-1)/2"
    if has_reference:
        named = "{bench.row:first}"
        row, pairs = (
            row.but(formula=f'IF(INDEX({people},1,{named})>0,{named},"")', guard=f"ISNUMBER({named})"),
            "{present}-1",
        )
    # A function takes at most 255 arguments.
    cells = [f"{{group{at}.p_value}}" for at in range(size)]
    tested = "+".join(f"COUNT({','.join(cells[at : at + 250])})" for at in range(0, size, 250))
    return [
        row,
        Field("name", "Benchmark", 'INDEX({group:all},{row})&""', "piece", guard="ISNUMBER({row})"),
        *counts_at("{row}", size, "counts."),
        Field("present", "Groups with people", f'COUNTIF({people},">0")', "count"),
        Field("pairs", "Pairs tested", pairs, "count", guard=f"{tested}>0", otherwise="0"),
    ]


def job_sizes(entered: Sequence[str]) -> list[Field]:
    people = "+".join(f"SUM({{job.{measure}:table}})" for measure in entered)
    return [
        Field("name", "Job"),
        Field("is_tested", "Tested", style="word"),
        Field("size", "People", people, "count"),
        Field("tested", "Sort key, if tested", "{size}-ROW()/10^6", "general", guard='{is_tested}="yes"'),
        Field("untested", "Sort key, if not", "{size}-ROW()/10^6", "general", guard='{is_tested}="no"'),
    ]


STILL_THE_LARGEST = (
    'IF(MAX({untested:all})>MIN({tested:all}),"A job that is not tested by itself is now among the largest. '
    'Save this file and run sheetaudit build on it.","")'
)
