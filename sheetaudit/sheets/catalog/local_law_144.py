"""The columns and wording of the Local Law 144 page."""

from sheetaudit.sheets.catalog.phrases import UNDEFINED
from sheetaudit.workbook.fields import Field

SUBTITLE = "Automated employment decision tool. New York City Local Law 144 of 2021; 6 RCNY 5-301 and 5-303."
UNKNOWN = "Unknown category (not in the rates above)"
METHOD = (
    "A selection rate is the share of a category that was selected. An impact ratio is a category's rate divided by "
    "the highest rate. A category set aside does not set the highest rate. The rule lets an independent auditor "
    "exclude a category under 2% of the data, with a justification, and its count and rate must still be shown. A "
    "category marked small has too few people for its ratio to be steady."
)
SCORING = "A scoring rate is the share of a category that scored {side} the median of everyone scored."
NO_INTERSECTION = "The rule also requires the intersection of sex and race/ethnicity, which these counts do not give."
AUDITOR = (
    "A bias audit must be done by an independent auditor. This page is the arithmetic for one, and is not itself an "
    "audit or legal advice. If test data were used, say above why, and how they were made."
)
JUSTIFICATION = Field("justification", "Justification, if set aside", style="small typed input", width=34)


def columns(step: str, base: str, passed: str) -> list[Field]:
    def of(name: str) -> str:
        return f"{{{step}.{name}}}"

    return [
        Field(f"{step}_applicants", base, of("applicants"), "count", result="applicants", width=10),
        Field(f"{step}_selected", passed, of("selected"), "count", result="selected", width=9),
        Field(f"{step}_rate", "Selection rate", of("rate"), "percent", result="rate", width=10),
        Field(
            f"{step}_ratio",
            "Impact ratio",
            f"{of('rate')}/{of('highest_rate')}",
            "ratio",
            "On the Local Law 144 page a rate is always divided by the highest, whatever the reference group.",
            guard=f"AND(ISNUMBER({of('rate')}),N({of('highest_rate')})>0)",
            otherwise=f'IF({of("rate")}="","",{UNDEFINED})',
            result="impact_ratio",
            width=9,
        ),
        Field(
            f"{step}_mark",
            "Under 2%",
            f'IF({of("share")}<0.02,"yes","no")',
            "word",
            guard=f"ISNUMBER({of('share')})",
            result="is_under_two_percent",
        ),
    ]
