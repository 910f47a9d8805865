"""The funnel of everyone, and how its steps multiply for each group."""

from sheetaudit.sheets.catalog.findings import Finding
from sheetaudit.sheets.catalog.phrases import CHECK_COUNTS, UNDEFINED, decimal, out_of, whole
from sheetaudit.workbook.fields import Field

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
WIDEST = Field(
    "widest",
    "Widest step",
    f'"The widest step is "&INDEX({{stage:all}},{_WIDEST})&": "'
    f'&{out_of("MAX({turned_away:all})", f"INDEX({{base:all}},{_WIDEST})")}&" were turned away there, against "'
    f'&{whole("SUM({turned_away:all})-MAX({turned_away:all})")}&" at all other steps together."',
    "text strong",
    "The step that turns away the most people.",
    guard="MAX({turned_away:all})>0",
    length=150,
)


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
        live_label=f"{{{key}.step_name}}",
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
        f"PRODUCT({span})" + "*{withdrawal_factor}" * withdrawals,
        "ratio strong",
        "The steps multiplied together, which gives the end-to-end ratio.",
        guard=complete,
        otherwise=undefined,
    )
    flags = "+".join(f'({{{key}.four_fifths}}="Flag")' for key in keys)
    return [
        *[factor] * withdrawals,
        product,
        Field("overall", "End-to-end check", "{four_fifths}", "word"),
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


BOTTOM_LINE = Finding(
    "A bottom line that hides a step, or steps that compound, is 6; for a small group it is 1.",
    '{pattern}<>""',
    'IF({too_small}="yes",1,6)',
    "{impact_ratio}",
    (
        'IF({overall}="Flag","Mild steps compound. ","The bottom line hides a step. ")&{attribute_name}&": "'
        '&{counts_text}&IF({overall}="Flag"," is flagged"," passes")&" end to end"',
        'IF({role}="top","as the top group","against "&INDEX({counts_text:all},{top_row})&" with a ratio of "'
        f'&{decimal("{impact_ratio}", 3)})&IF({{cautions}}="",","," ("&MID({{cautions}},3,99)&"),")',
        'IF({overall}="Flag","though at no single step","but is flagged at "&{flagged_at})&"."',
    ),
)
ASSUMPTIONS = (
    "The counts must be the same people at every stage: one cohort followed through, not a month's activity.",
    'Without withdrawal data, "turned away" includes people who left of their own accord or are still waiting.',
)
MULTIPLYING = (
    "Steps multiply only against one fixed group. Each step's own lowest ÷ highest ratio does not, because the lowest "
    "and highest groups change from step to step. The counts behind each ratio are on the attribute's sheet."
)
