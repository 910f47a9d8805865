"""People against the labor market: the formulas, checks and sentences."""

from sheetaudit.model import availability as model
from sheetaudit.model.availability import Standing
from sheetaudit.model.tellings import HEAVIEST
from sheetaudit.sheets.catalog.findings import Finding
from sheetaudit.sheets.catalog.phrases import CHECK_COUNTS, UNDEFINED, in_steps, yes_if
from sheetaudit.sheets.catalog.verdict import ALARM
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.wording import Wording, counted, if_yes, when

_NO_FIGURE = f'IF({{group}}="","",IF({{problems}}>0,{CHECK_COUNTS},{UNDEFINED}))'
_FIGURE = Field("", "", otherwise=_NO_FIGURE, width=8.5)
_HAS_PEOPLE, _IS_TESTED = "ISNUMBER({share})", "ISNUMBER({z})"


def _figure(name: str, label: str, formula: str, style: str, meaning: str, guard: str) -> Field:
    return _FIGURE.but(name=name, label=label, formula=formula, style=style, meaning=meaning, guard=guard)


RESULTS = (
    _figure(
        "share",
        "Share",
        "{selected}/{total_selected}",
        "percent2",
        "The group's people, out of those of all groups. People with no category are left out.",
        'AND({group}<>"",{problems}=0,{total_selected}>0)',
    ),
    _figure(
        "expected",
        "Expected",
        "{total_selected}*{availability}",
        "amount",
        "How many the group would have if its share were its availability.",
        _HAS_PEOPLE,
    ),
    _figure(
        "shortfall",
        "Shortfall",
        "{expected}-{selected}",
        "amount",
        "How many fewer than expected the group has; below 0 if it has more. It sizes a gap, and is not a target.",
        _HAS_PEOPLE,
    ),
    _figure(
        "ratio",
        "Ratio to expected",
        "{selected}/{expected}",
        "ratio",
        "The group's people, out of those expected. At 1, its share is its availability.",
        "SUM({expected})>0",
    ),
    _figure(
        "z",
        "z (above 0 is fewer)",
        "({expected}-{selected})/{deviation}",
        "decimal",
        "Those expected less those found, in standard deviations.",
        "SUM({deviation})>0",
    ),
    _figure(
        "p_value",
        "p value",
        "MIN(1,2*{at_most},2*{at_least})",
        "p",
        "Twice the smaller binomial tail: how often a random draw from the labor market would be this far out.",
        _IS_TESTED,
    ),
    Field(
        "reading",
        "Reading",
        f'IF({{evidence}}="","{Standing.CHANCE}",IF({{z}}>0,"Fewer: ","More: ")&{{evidence}}&" evidence")',
        "text indented",
        "Whether the group has fewer or more people than expected, and how strong the evidence is.",
        guard=_IS_TESTED,
        otherwise=_NO_FIGURE.replace(UNDEFINED, f'"{Standing.UNTESTED}"'),
        width=21,
    ),
)
WORKINGS = workings(
    Field(
        "deviation",
        "Standard deviation",
        "SQRT({expected}*(1-{availability}))",
        "decimal",
        "How far a random draw from the labor market typically falls from the expected number.",
        guard=_HAS_PEOPLE,
    ),
    Field(
        "skew",
        "Skew, if the normal curve is used",
        "(1-2*{availability})*(1-{z}^2)/6",
        "ratio",
        f"With a standard deviation above {model.WIDE} and z within {model.CLOSE} of 0, the normal curve gives the "
        "tails, since not every program's binomial is right there.",
        guard=f"AND(ROUND(SUM({{deviation}}),6)>{model.WIDE},ROUND(ABS(SUM({{z}})),6)<{model.CLOSE})",
    ),
    Field(
        "at_most",
        "Chance of so few",
        "IF(ISNUMBER({skew}),NORMSDIST((0.5+{skew})/{deviation}-{z}),"
        "BINOMDIST({selected},{total_selected},{availability},1))",
        "p",
        "The chance of this many or fewer, in a random draw from the labor market.",
        guard=_IS_TESTED,
    ),
    Field(
        "at_least",
        "Chance of so many",
        "IF(ISNUMBER({skew}),NORMSDIST((0.5-{skew})/{deviation}+{z}),"
        "BINOMDIST({total_selected}-{selected},{total_selected},1-{availability},1))",
        "p",
        "The chance of this many or more.",
        guard=_IS_TESTED,
    ),
    Field(
        "evidence",
        "Evidence",
        'IF(ROUND({p_value}*{tests},12)<{alpha},"strong",IF(ROUND({p_value},12)<{alpha},"some",""))',
        "word",
        "Strong if p times the number of tests is below alpha, and some if only p itself is.",
        guard=_IS_TESTED,
    ),
    Field(
        "clearness",
        "Sort key",
        in_steps(f"MIN({{z}},{HEAVIEST})", 10),
        "index",
        guard=f'{{reading}}="{Standing.FAR_FEWER}"',
    ),
    Field(
        "rounding",
        "Room for rounding",
        f"IF(ROUND({{availability}},2)=ROUND({{availability}},9),{model.COARSE},{model.FINE})",
        "percent2",
        guard="ISNUMBER({availability})",
    ),
)


def _with_reading(name: str, standing: Standing) -> Field:
    return Field(name, standing.value.capitalize(), f'COUNTIF({{reading:all}},"{standing}")', "count")


def _of_the_first(name: str, style: str) -> Field:
    found = f"INDEX({{{name}:all}},MATCH(MAX({{clearness:all}}),{{clearness:all}},0))"
    return Field(f"first_{name}", f"The clearest shortfall: {name}", found, style, guard="{strong}>0")


HEAD = workings(
    Field("groups", "Groups", "COUNT({availability:all})", "count"),
    Field("unrecorded", "People with no category", "SUM({not_recorded})", "count"),
    Field("over", "Availability, less 100%", "ROUND({total_availability}-1,9)", "percent2"),
    Field(
        "room",
        "What rounding can explain",
        f"ROUND(MIN({model.MOST_ROUNDING},{{groups}}*MIN({{rounding:all}})),9)",
        "percent2",
        "Rounded shares may add up to this much more or less than 100%.",
    ),
    Field("is_short", "The shares leave some out", yes_if("{over}+{room}<0"), "word"),
    Field(
        "tests",
        "Tests",
        'MIN(COUNT({p_value:all}),IF(AND({groups}=2,{is_short}="no"),1,{groups}))',
        "count",
        "One for each group with a p value. Two groups that make up everybody are one test.",
    ),
    _with_reading("strong", Standing.FAR_FEWER),
    _with_reading("weaker", Standing.FEWER),
    _with_reading("surpluses", Standing.FAR_MORE),
    _with_reading("untested", Standing.UNTESTED),
    _of_the_first("group", "piece"),
    _of_the_first("selected", "count"),
    _of_the_first("expected", "amount"),
)

SHARE_CHECK = Field(
    "share_check",
    "Availability is a share",
    'IF(COUNT({selected..availability})=0,"Type the count and the availability. ",'
    'IF(OR(SUM({availability})<0,SUM({availability})>1),"Availability must be from 0% to 100%. ",""))',
    "piece",
    guard='{group}<>""',
    width=14,
)
TABLE_CHECKS = {
    "Availability adds up to everybody at most": 'IF({over}>{room},"Availability adds up to more than everybody. '
    'Each person must be in one group only, so leave out subtotals.","")',
    "There are two groups or more": 'IF({groups}=1,"There is only one group. Add a row for everyone else.","")',
    "The people are within the limit": f"IF({{total_selected}}>{model.MOST_PEOPLE},"
    f'"There are more than {model.MOST_PEOPLE:,} people, which is the limit.","")',
}

_STRONG: Wording = [
    f"{ALARM} of a shortfall",
    when("strong", {1: ". "}, " in {strong:whole} groups. The clearest is "),
    "{first_group}: {first_selected:whole} of {total_selected:whole} people, where the availability would suggest "
    "about {first_expected:tenths}.",
]
_CALM: Wording = [
    "No group has strong evidence of a shortfall against its availability",
    when("weaker", {0: ".", 1: "; 1 has weaker evidence."}, "; {weaker:whole} have weaker evidence."),
    when("surpluses", {0: ""}, [" ", counted("surpluses", "group has", "groups have"), " clearly more than expected."]),
    " That does not rule out a shortfall.",
]
_CAVEATS: Wording = [
    when("untested", {0: ""}, [" ", counted("untested", "group", "groups"), " could not be tested."]),
    if_yes(
        "is_short",
        " The availability adds up to only {total_availability:setting}: if the table leaves anyone out, every "
        "expected number is too low.",
    ),
]
_NOTHING = "There is nothing to compare yet: that takes people, and an availability above 0% and below 100%."
VERDICT = when(
    "problems",
    {0: when("tests", {0: _NOTHING}, [when("strong", {0: _CALM}, _STRONG), _CAVEATS])},
    "There is no verdict until the problem in the counts is fixed.",
)

_FOUND = "{group}: {selected:whole} of {total_selected:whole} people ({share:percent}), "
_AGAINST = f"{_FOUND}where an availability of {{availability:setting}} would suggest about {{expected:tenths}}."
_NOT_CHANCE = [
    " Chance is a poor explanation (p {p_value:p})",
    when("tests", {1: ""}, ", even allowing for all {tests:whole} groups tested"),
    ".",
]
FINDINGS = (
    Finding(model.STRONG_SHORTFALLS, f'{{reading}}="{Standing.FAR_FEWER}"', "{z}", [_AGAINST, _NOT_CHANCE]),
    Finding(
        model.WEAKER_SHORTFALLS,
        f'{{reading}}="{Standing.FEWER}"',
        "{z}",
        [_AGAINST, " Unconfirmed: unusual by itself (p {p_value:p}), but not among {tests:whole} groups."],
    ),
    Finding(
        model.CHANCE_SHORTFALLS,
        f'AND({{reading}}="{Standing.CHANCE}",ROUND(SUM({{shortfall}}),6)>=1)',
        "{z}",
        [_AGAINST, " Chance could explain it (p {p_value:p})."],
    ),
    Finding(model.SURPLUSES, f'{{reading}}="{Standing.FAR_MORE}"', "ABS({z})", [_AGAINST, _NOT_CHANCE]),
    Finding(
        model.UNTESTED,
        f'AND({{reading}}="{Standing.UNTESTED}",{_HAS_PEOPLE})',
        "{selected}",
        f"{_FOUND}but no test is possible at an availability of {{availability:setting}}. Check that figure.",
    ),
)
UNCOUNTED = Finding(
    model.UNCOUNTED,
    "AND({problems}=0,{unrecorded}>0)",
    "0",
    [
        counted("unrecorded", "person has", "people have"),
        " no category, besides the {total_selected:whole} compared. If one group more often gives none, its share "
        "here is too low.",
    ],
)
