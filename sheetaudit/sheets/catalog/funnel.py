"""The funnel of everyone, and how its steps multiply for each group."""

from sheetaudit.model.tellings import HIDDEN_STEP
from sheetaudit.sheets.catalog.findings import Finding
from sheetaudit.sheets.catalog.phrases import CHECK_COUNTS, UNDEFINED, counts_of, out_of
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.wording import when

_IN_USE = 'AND({stage}<>"",{problems}=0)'
_HAS_BASE = "ISNUMBER({base})"

STAGE = Field("stage", "Stage", width=42)
REACHED = Field(
    "reached", "Reached", style="count", meaning="Everyone who reached the stage, recorded category or not."
)
WITHDRAWN = Field("withdrawn", "Withdrew before the decision", style="count", guard=_IN_USE, width=13)
YIELD = Field(
    "yield",
    "Yield (of the first stage)",
    f"IF({{everyone}}>0,{{reached}}/{{everyone}},{UNDEFINED})",
    "percent",
    "Those who reached the stage, as a share of the first stage.",
    guard=_IN_USE,
    result="yield_",
    width=13,
)
STEP = (
    Field(
        "base",
        "Base",
        "{reached:previous}-{withdrawn}",
        "count",
        "Those who reached the stage before, less those who withdrew there.",
        guard=_IN_USE,
    ),
    Field(
        "conversion",
        "Conversion (of the base)",
        f"IF({{base}}>0,{{reached}}/{{base}},{UNDEFINED})",
        "percent",
        "Those who reached the stage, as a share of its base.",
        guard=_HAS_BASE,
        width=13,
    ),
    YIELD,
    Field("turned_away", "Turned away", "{base}-{reached}", "count", "The base, less those who went on.", _HAS_BASE),
)

_WIDEST = "MATCH(MAX({turned_away:all}),{turned_away:all},0)"
WIDEST_WORKINGS = (
    Field("most_turned_away", "Most turned away at a step", "MAX({turned_away:all})", "count"),
    Field("widest_stage", "That step", f'INDEX({{stage:all}},{_WIDEST})&""', "piece", guard="{most_turned_away}>0"),
    Field("widest_base", "Its base", f"INDEX({{base:all}},{_WIDEST})", "count", guard="{most_turned_away}>0"),
    Field("turned_away_elsewhere", "Turned away elsewhere", "SUM({turned_away:all})-{most_turned_away}", "count"),
)
_AT_THE_WIDEST = [
    "The widest step is {widest_stage}: ",
    out_of("most_turned_away", "widest_base"),
    " were turned away there, against {turned_away_elsewhere:whole} at all other steps together.",
]
WIDEST = when("most_turned_away", {0: ""}, _AT_THE_WIDEST)


def step_ratio(key: str) -> Field:
    rate, fixed = f"{{{key}.rate}}", f"INDEX({{{key}.rate:all}},{{top_row}})"
    return Field(
        key,
        "Step",
        f"IF(N({fixed})>0,{rate}/{fixed},{UNDEFINED})",
        "ratio",
        "The group's rate at this step, divided by the rate of one fixed group: the top group from end to end."
        if key == "step1"
        else "",
        guard=f"COUNT({rate},{{top_row}})=2",
        otherwise=f'IF({rate}="","",{UNDEFINED})',
        result="step_ratio",
        live_label=f"{{stage{key.removeprefix('step')}}}",
        width=13,
    )


def products(keys: list[str], withdrawals: bool) -> list[Field]:
    span = f"{{{keys[0]}..{keys[-1]}}}"
    complete = f"AND(ISNUMBER({{impact_ratio}}),COUNTIF({span},{UNDEFINED})=0)"
    undefined = f'IF({{group}}="","",IF({{problems}}>0,{CHECK_COUNTS},{UNDEFINED}))'
    factor = Field(
        "withdrawal_factor",
        "Withdrawals",
        "{stayed}/INDEX({stayed:all},{top_row})",
        "ratio",
        "What withdrawals add to the end-to-end ratio: this group's share who stayed, over the fixed group's.",
        guard=complete,
        otherwise=undefined,
        width=13,
    )
    product = Field(
        "product",
        "Product",
        f"PRODUCT({span})*{{withdrawal_factor}}" if withdrawals else f"PRODUCT({span})",
        "ratio strong",
        "The steps multiplied together, which gives the end-to-end ratio.",
        guard=complete,
        otherwise=undefined,
    )
    flags = "+".join(f'({{{key}.four_fifths}}="Flag")' for key in keys)
    return [
        *([factor] if withdrawals else []),
        product,
        Field("overall", "End-to-end check", "{four_fifths}", "word", result="four_fifths"),
        Field("steps_flagged", "Steps flagged", flags, "count", guard="ISNUMBER({impact_ratio})"),
        Field(
            "pattern",
            "Bottom line",
            'IF({overall}="Flag",IF({steps_flagged}=0,"compounds",""),IF({steps_flagged}>0,"hides a step",""))',
            "word",
            "Hides a step: passes end to end but is flagged at a step. Compounds: flagged end to end, but at no step.",
            guard="ISNUMBER({steps_flagged})",
            width=13,
        ),
    ]


def stayed(keys: list[str]) -> Field:
    bases = ",".join(f"{{{key}.applicants}}" for key in keys)
    arrivals = ",".join(f"{{{key}.selected}}" for key in keys[:-1])
    return Field(
        "stayed",
        "Share who stayed",
        f"PRODUCT({bases})/PRODUCT({arrivals})/{{applicants}}",
        "ratio",
        "Each step's base over those who arrived at it, multiplied, and put on the end-to-end base.",
        guard=f"ISNUMBER({{{keys[-1]}.rate}})",
    )


def flagged_steps(keys: list[str]) -> Field:
    names = "&".join(f'IF({{{key}.four_fifths}}="Flag",", "&{{{key}.step_name}},"")' for key in keys)
    return Field("flagged_at", "Flagged at", f"MID({names},3,2000)", "piece", width=30)


def hidden_step(keys: list[str], may_be_skipped: bool) -> Finding:
    """`keys` are the steps up to the offer, or all where that is still to be typed."""
    flagged = [f'{{{key}.four_fifths}}="Flag"' for key in keys]
    if may_be_skipped:
        flagged = [f'AND({each},{{{key}.is_compared}}="yes")' for each, key in zip(flagged, keys, strict=True)]
    shortfalls = ",".join(f"IF({each},{{{key}.expected_shortfall}},0)" for each, key in zip(flagged, keys, strict=True))
    words = [
        *("The bottom line hides a step, by {attribute_name}: the group ", counts_of()),
        " passes the four-fifths check from end to end, but is flagged at {flagged_at}. A good total does not "
        "clear a step.",
    ]
    return Finding(
        HIDDEN_STEP,
        f'AND({{pattern}}="hides a step",{{too_small}}="no",OR({",".join(flagged)}))',
        f"MAX({shortfalls})",
        words,
    )


ASSUMPTIONS = (
    "The counts must be the same people at every stage: one cohort followed through, not a month's activity.",
    'Without withdrawal data, "turned away" includes people who left of their own accord or are still waiting.',
)
MULTIPLYING = (
    "Steps multiply only against one fixed group. Each step's own lowest ÷ highest ratio does not, because the lowest "
    "and highest groups change from step to step. The counts are on the attribute's sheet, and so are the flags, which "
    "are against each step's own top group."
)
