"""Error rates and calibration."""

from sheetaudit.model.tellings import UNEVEN_ERRORS
from sheetaudit.sheets.catalog.findings import Finding
from sheetaudit.sheets.catalog.impact import NAMED
from sheetaudit.sheets.catalog.phrases import UNDEFINED, out_of, yes_if
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.wording import Wording, if_number, if_yes, when

# No rule sets a line for error rates. This one only decides when a sentence is raised.
WIDE_SPREAD = 0.1
_PARTS = (("tpr", "tp", "fn"), ("fpr", "fp", "tn"))

ABOUT = (
    "Equal selection rates can hide unequal errors. A finding is raised when a true positive rate is below the "
    f"threshold as a ratio of the highest, or when either rate spreads by {100 * WIDE_SPREAD:.0f} points or more. No "
    "rule sets these lines. People whose true outcome is not known are left out here."
)


def _rate(name: str, label: str, part: str, rest: str, nobody: str, meaning: str) -> Field:
    base = f"{{{part}}}+{{{rest}}}"
    formula = f'IF({base}>0,{{{part}}}/({base}),"{nobody}")'
    guard = f"AND({NAMED},{{problems}}=0)"
    return Field(name, label, formula, "percent", meaning, guard=guard, otherwise="{status}", width=15)


def _eligible(rate: str) -> Field:
    guard = f'AND(ISNUMBER({{{rate}}}),{{set_aside}}="no")'
    return Field(f"eligible_{rate}", f"{rate.upper()}, if not set aside", f"{{{rate}}}", "percent", guard=guard)


def _spread(name: str, label: str, rate: str, meaning: str) -> Field:
    rates = f"{{eligible_{rate}:all}}"
    formula = f"ROUND(MAX({rates})-MIN({rates}),14)"
    return Field(name, label, formula, "percent", meaning, guard=f"COUNT({rates})>1", otherwise=UNDEFINED)


RATES = (
    _rate("tpr", "True positive rate", "tp", "fn", "nobody qualified", "The share of qualified people selected."),
    _rate("fpr", "False positive rate", "fp", "tn", "none unqualified", "The share of unqualified people selected."),
    _rate("precision", "Precision", "tp", "fp", "nobody selected", "The share of selected people who were qualified."),
    Field(
        "tpr_ratio",
        "True positive rate ÷ highest",
        "{tpr}/MAX({eligible_tpr:all})",
        "ratio",
        "The true positive rate divided by the highest among groups that are not set aside.",
        guard="AND(ISNUMBER({tpr}),MAX({eligible_tpr:all})>0)",
        otherwise=f'IF({NAMED},{UNDEFINED},"")',
        width=13,
    ),
    Field("few_qualified", "Few qualified", yes_if("{tp}+{fn}<{small}"), "word", guard=NAMED),
    Field("few_unqualified", "Few unqualified", yes_if("{fp}+{tn}<{small}"), "word", guard=NAMED),
    Field("left_aside", "Set aside", "{set_aside}", "word", result="set_aside"),
)
WORKINGS = (
    _eligible("tpr"),
    _eligible("fpr"),
    *(
        Field(
            f"solid_{rate}",
            f"{rate.upper()}, if enough people",
            f"{{eligible_{rate}}}",
            "percent",
            guard=f"N({{{part}}})+N({{{rest}}})>={{small}}",
        )
        for rate, part, rest in _PARTS
    ),
)
DIFFERENCES = (
    _spread(
        "equal_opportunity_difference",
        "Equal opportunity difference (spread of TPR)",
        "tpr",
        "The highest true positive rate less the lowest, among groups that are not set aside.",
    ),
    _spread("fpr_difference", "Spread of FPR", "fpr", "The same for false positive rates."),
    Field(
        "equalized_odds_difference",
        "Equalized odds difference (the larger spread)",
        "MAX({equal_opportunity_difference},{fpr_difference})",
        "percent",
        "The larger of the two spreads. Undefined if either is.",
        guard="COUNT({equal_opportunity_difference},{fpr_difference})=2",
        otherwise=UNDEFINED,
    ),
    Field(
        "lowest_tpr_ratio",
        "Lowest true positive rate ÷ highest",
        "MIN({eligible_tpr:all})/MAX({eligible_tpr:all})",
        "ratio",
        guard="AND(COUNT({eligible_tpr:all})>1,MAX({eligible_tpr:all})>0)",
        otherwise=UNDEFINED,
    ),
    Field(
        "uneven",
        "Error rates are uneven",
        f"IF(OR(MAX({{equal_opportunity_difference}},{{fpr_difference}})>={WIDE_SPREAD},"
        'IF(ISNUMBER({lowest_tpr_ratio}),{lowest_tpr_ratio},1)<{threshold}),"yes","no")',
        "word",
        guard="COUNT({equal_opportunity_difference},{fpr_difference})>0",
        otherwise=UNDEFINED,
    ),
)


_SOLID_SPREADS = ",".join(f"MAX({{solid_{rate}:all}})-MIN({{solid_{rate}:all}})" for rate, _, _ in _PARTS)
SOLID = (
    Field("solid_spread", "The larger spread, without small groups", f"ROUND(MAX({_SOLID_SPREADS}),14)", "percent"),
    Field(
        "solid",
        "Uneven without them too",
        yes_if(f"OR({{solid_spread}}>={WIDE_SPREAD},MIN({{solid_tpr:all}})<{{threshold}}*MAX({{solid_tpr:all}}))"),
        "word",
        guard='{uneven}="yes"',
    ),
)


def _end(end: str, extreme: str, rate: str, part: str, rest: str) -> list[Field]:
    """The group with the lowest or highest rate, and its counts."""
    rates, name = f"{{eligible_{rate}:all}}", f"{end}_{rate}"
    row = f"{{{name}_row}}"
    figures = {
        "group": f'INDEX({{group:all}},{row})&""',
        "part": f"INDEX({{{part}:all}},{row})",
        "base": f"{{{name}_part}}+INDEX({{{rest}:all}},{row})",
        "rate": f"{extreme}({rates})",
    }
    label = f"{end.capitalize()}est {rate.upper()}"
    return [
        Field(
            f"{name}_row", f"{label}: row", f"MATCH({extreme}({rates}),{rates},0)", "index", guard=f"COUNT({rates})>0"
        ),
        *(
            Field(f"{name}_{what}", f"{label}: {what}", each, "general", guard=f"ISNUMBER({row})")
            for what, each in figures.items()
        ),
    ]


ENDS = [item for parts in _PARTS for end in (("low", "MIN"), ("high", "MAX")) for item in _end(*end, *parts)]


def _range_of(rate: str, spread: str, who: str) -> Wording:
    low, high = (
        [f"{{{name}_group}} {{{name}_rate:percent}} (", out_of(f"{name}_part", f"{name}_base"), ")"]
        for name in (f"low_{rate}", f"high_{rate}")
    )
    ends = when(spread, {0: "the same share in every group"}, ["from ", low, " to ", high])
    return [f" {who} people selected: ", if_number(spread, ends, "no two groups to compare"), "."]


def uneven_errors(is_single: bool) -> Finding:
    """An intersection's small groups are nearly always uneven, so there it takes groups that are large enough."""
    words = [
        when("groups_flagged", {0: "Selection rates look even, but error rates do not"}, "Error rates are uneven"),
        ", by {attribute_name}.",
        _range_of("tpr", "equal_opportunity_difference", "Qualified"),
        _range_of("fpr", "fpr_difference", "Unqualified"),
        if_yes("solid", "", " This rests on too few people to judge."),
    ]
    is_told = '{uneven}="yes"' if is_single else '{solid}="yes"'
    return Finding(UNEVEN_ERRORS, is_told, '100*({solid_spread}+({solid}="yes"))', words, ENDS)
