"""Error rates and calibration."""

from sheetaudit.model.limits import FEW_PEOPLE
from sheetaudit.sheets.catalog.findings import NO_FINDING, Finding
from sheetaudit.sheets.catalog.impact import NAMED
from sheetaudit.sheets.catalog.phrases import CHECK_COUNTS, UNDEFINED, out_of, percent, yes_if
from sheetaudit.workbook.fields import Field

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
    Field(
        "thin",
        "Caution",
        'MID(IF({tp}+{fn}<{small},"; few qualified","")&IF({fp}+{tn}<{small},"; few unqualified","")'
        '&IF({set_aside}="yes","; set aside",""),3,99)',
        "small",
        "Marks a rate with fewer people behind it than the small-group setting.",
        guard=NAMED,
        width=34,
    ),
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
    *(
        Field(
            f"{rate}_text",
            f"{rate.upper()}, in words",
            f'{{group}}&" "&{percent(f"{{{rate}}}")}&" ("&{out_of(f"{{{part}}}", f"{{{part}}}+{{{rest}}}")}'
            f'&IF({{{part}}}+{{{rest}}}<{{small}},", too few to judge)",")")',
            "piece",
            guard=f"ISNUMBER({{{rate}}})",
            width=50,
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


def _range_of(rate: str, spread: str, who: str) -> str:
    rates = f"{{eligible_{rate}:all}}"
    low, high = (f"INDEX({{{rate}_text:all}},MATCH({end}({rates}),{rates},0))" for end in ("MIN", "MAX"))
    ends = f'IF({{{spread}}}=0,"the same share in every group","from "&{low}&" to "&{high})'
    return f'"{who} people selected: "&IF(ISNUMBER({{{spread}}}),{ends},"no two groups to compare")&"."'


UNEVEN_ERRORS = Finding(
    "Uneven error rates are 8 where no selection rate is flagged, otherwise 6, and 3 if they rest on few people.",
    f"{{uneven}}<>{UNDEFINED}",
    'IF({uneven}="no",0,IF({solid}="no",3,IF({groups_flagged}=0,8,6)))',
    "IF(ISNUMBER({lowest_tpr_ratio}),{lowest_tpr_ratio},1)",
    (
        f'IF({{uneven}}="no","{NO_FINDING}. Error rates by ",IF({{groups_flagged}}=0,'
        '"Selection rates look even, but error rates do not. ","Error rates are uneven too. "))&{attribute_name}&"."',
        _range_of("tpr", "equal_opportunity_difference", "Qualified"),
        _range_of("fpr", "fpr_difference", "Unqualified"),
    ),
)

_HAS_PEOPLE = "AND({problems}=0,N({people})>0)"
_NO_PEOPLE = f'IF({{problems}}>0,{CHECK_COUNTS},"nobody")'
CALIBRATION = (
    Field(
        "mean_score",
        "Mean score",
        "{score_total}/{people}",
        "ratio",
        f"The average score of the group's people in this band. None is given for fewer than {FEW_PEOPLE}.",
        guard=f"AND({{problems}}=0,N({{people}})>={FEW_PEOPLE})",
        otherwise=f'IF({_HAS_PEOPLE},"too few",{_NO_PEOPLE})',
    ),
    Field(
        "observed_rate",
        "Share qualified",
        "{qualified}/{people}",
        "percent",
        "The share of them who were qualified. A calibrated score gives every group about the same share in a band.",
        guard=_HAS_PEOPLE,
        otherwise=_NO_PEOPLE,
    ),
    Field("few", "Caution", '"few people"', "small", guard="AND(N({people})>0,{people}<{small})", width=16),
)
