"""The check within each stratum, and each group pooled against the whole table's top group."""

from sheetaudit.sheets.catalog.phrases import UNDEFINED
from sheetaudit.sheets.catalog.pooling import basic_sums, ranges, span, total
from sheetaudit.workbook.fields import Field, workings

ABOUT = (
    "Each ratio is against the stratum's own top group, and a flagged one is bold. Small strata raise many flags by "
    "chance: Comparisons tests the gaps up to the offer, against each job's largest group."
)


def ratio(at: int, group: str) -> Field:
    n, s = f"{{n{at}}}", f"{{s{at}}}"
    guard = f"AND({n}>0,N({{top_rate}})>0)"
    return Field(
        f"ratio{at}",
        f"{group}: ratio",
        f"ROUND({s}/{n}/{{top_rate}},14)",
        "ratio",
        guard=guard,
        result="impact_ratio",
        width=9,
    )


def flags(size: int) -> Field:
    formula = f"SUMPRODUCT(--({span('ratio', size)}<{{threshold}}))"
    return Field("flags", "Groups flagged", formula, "count", guard="{problems}=0", width=9)


def against_reference(at: int) -> list[Field]:
    guard = f"AND({{problems}}=0,{{n{at}}}>0)"
    return [Field("top_rate", "Reference group's rate", f"{{s{at}}}/{{n{at}}}", "percent", guard=guard)]


def against_top(size: int) -> list[Field]:
    people = span("n", size)
    return [
        Field(
            "enough",
            "People needed to set the top rate",
            f"MAX(1,MIN({{small}},MAX(5,SUM({people})/50)),ROUND({{min_share}}*SUM({people}),9))",
            "amount",
            "A group with fewer is set aside within the stratum, unless fewer than two groups would remain.",
            guard="{problems}=0",
        ),
        Field("least", "Or, if under two remain", f"IF(SUMPRODUCT(--({people}>={{enough}}))>1,{{enough}},1)", "amount"),
        *(
            Field(f"rate{at}", f"Rate {at + 1}", f"{{s{at}}}/{{n{at}}}", "percent", guard=f"{{n{at}}}>={{least}}")
            for at in range(size)
        ),
        Field("top_rate", "Top rate", f"MAX({span('rate', size)})", "percent", guard="{problems}=0"),
    ]


_IS_POOLED = "N({strata_used})>0"


def _quotient(name: str, label: str, top: str, bottom: str, style: str = "ratio") -> Field:
    return Field(name, label, f"{top}/{bottom}", style, guard=f"AND({_IS_POOLED},{bottom}>10^(-12))")


def pooled(at: int) -> list[Field]:
    n, s, m, t = ranges(f"n{at}", f"s{at}", "m", "t")
    both = f"({n}+{m}+({m}=0))"
    return [
        total("strata_used", "Strata used", f"--({n}*{m}>0)").but(
            style="count", guard=f"AND(ISNUMBER({{top_row}}),{{top_row}}<>{at + 1})"
        ),
        _quotient("ratio", "Pooled ratio", "{own}", "{other}"),
        _quotient("odds_ratio", "Odds ratio", "{odds_for}", "{odds_against}"),
        Field("expected_shortfall", "Expected shortfall", "{other}-{own}", "amount", guard=_IS_POOLED),
        _quotient("chi_square", "Chi-square", "{expected_shortfall}^2", "{variance}", "decimal"),
        Field("p_value", "p value", "2*NORMSDIST(-SQRT({chi_square}))", "p", guard="ISNUMBER({chi_square})"),
        *workings(
            basic_sums(n, s, m, t),
            total("odds_for", "Σ s (m − t) ÷ N", f"{s}*({m}-{t})/{both}"),
            total("odds_against", "Σ t (n − s) ÷ N", f"{t}*({n}-{s})/{both}"),
        ),
    ]


def homogeneity(at: int) -> list[Field]:
    """Breslow-Day with Tarone's correction. It raises false alarms on small strata, and so is not always given."""
    n, s, m, t, gaps, precisions = ranges(f"n{at}", f"s{at}", "m", "t", f"gap{at}", f"precision{at}")
    chosen, others = f"({s}+{t})", f"({n}+{m}-{s}-{t})"
    informative = f"({n}*{m}*{chosen}*{others}>0)"
    large = "+".join(f"({row}*{column}>=5*({n}+{m}))" for row in (n, m) for column in (chosen, others))
    is_testable = '{testable}="yes"'
    return [
        Field(
            "homogeneity_p",
            "Strata alike, p value",
            "CHIDIST(MAX(0,{misfit}-{gaps}^2/{variances}),{informative}-1)",
            "p",
            guard=is_testable,
            otherwise=UNDEFINED,
        ),
        *workings(
            total("informative", "Strata in the test", f"--{informative}"),
            total("large_cells", "Expected counts of 5 or more", f"{informative}*({large})"),
            Field(
                "testable",
                "Can be tested",
                'IF(AND({informative}>1,N({odds_ratio})>0,5*{large_cells}>=16*{informative}),"yes","no")',
                "word",
            ),
            total("misfit", "Σ gap² × precision", f"{gaps}^2*{precisions}").but(guard=is_testable),
            Field("gaps", "Σ gap", f"SUM({gaps})", "ratio"),
            total("variances", "Σ 1 ÷ precision", f"({precisions}>0)/({precisions}+({precisions}=0))"),
        ),
    ]


def fitted(at: int) -> list[Field]:
    """How far each stratum is from the pooled odds ratio: the root of a quadratic."""
    n, s, odds = f"{{n{at}}}", f"{{s{at}}}", f"{{pooled{at}.odds_ratio:first}}"
    linear, constant, gap = (f"{{{name}{at}}}" for name in ("linear", "constant", "gap"))
    is_used = f'AND({{pooled{at}.testable:first}}="yes",{n}*{{m}}*({s}+{{t}})*({n}+{{m}}-{s}-{{t}})>0)'
    used = Field("", "", style="ratio", guard=f"ISNUMBER({linear})", otherwise="0")
    precision = f"1/({s}-{gap})+1/({n}-{s}+{gap})+1/({{t}}+{gap})+1/({{m}}-{{t}}-{gap})"
    return [
        Field(f"linear{at}", f"b {at + 1}", f"{s}+{{m}}-{{t}}+{odds}*({n}-{s}+{{t}})", "ratio", guard=is_used),
        used.but(name=f"constant{at}", label=f"c {at + 1}", formula=f"{s}*({{m}}-{{t}})-{odds}*({n}-{s})*{{t}}"),
        used.but(
            name=f"gap{at}",
            label=f"Gap {at + 1}",
            formula=f"2*{constant}/({linear}+SQRT({linear}^2-4*(1-{odds})*{constant}))",
        ),
        used.but(name=f"precision{at}", label=f"Precision {at + 1}", formula=precision),
    ]
