"""The columns and wording of the Local Law 144 page. A step's key stands before the names of its columns."""

from collections.abc import Sequence

from sheetaudit.model.local_law_144 import EEO1_SUFFIX
from sheetaudit.sheets.catalog.phrases import UNDEFINED, yes_if
from sheetaudit.workbook.fields import Field, say
from sheetaudit.workbook.wording import Wording, counted, if_yes, when

SUBTITLE = "Automated employment decision tool. New York City Local Law 144 of 2021; 6 RCNY 5-301 and 5-303."
UNKNOWN = "Unknown category (not in the rates above)"
RATE = "A {rate} is the share of a category that was {outcome}."
RATE_BESIDE_SCORES = 'The first rate is the share of a category that was {outcome}, going by "{column}".'
SCORING = "A scoring rate is the share of a category that scored {side} the median of everyone scored."
CUTOFF = "At the cutoff{cutoff}, those who scored at or {side} it count as selected."
RATIO = (
    "An impact ratio is a category's rate divided by the highest rate in its table (6 RCNY 5-300). It is undefined "
    "if the category has nobody in it, or if the highest rate is 0."
)
LEAVING_OUT = (
    "An independent auditor may leave out a category that is under 2% of the data, here the people in its table whose "
    "category is known, and must give a justification. A category left out keeps its count and rate, has no impact "
    "ratio, and does not set the highest rate."
)
EEO1 = 'The rule asks for the sex and race/ethnicity categories of the EEO-1 report. Any other is marked "Not EEO-1".'
NO_INTERSECTION = "The rule also requires the intersection of sex and race/ethnicity, which these counts do not give."
AUDITOR = (
    "A bias audit must be done by an independent auditor. This page is the arithmetic for one, and is not itself an "
    "audit or legal advice. If test data were used, say above why, and how they were made."
)

_NAMED = '{group}<>""'
JUSTIFICATION = Field("justification", "Justification for leaving out", style="small typed input", width=28)
COPIED_JUSTIFICATION = JUSTIFICATION.but(formula='{typed.justification}&""', guard=_NAMED, style="small")
SPELLING = Field("spelling", "Spelling", style="piece")
IS_JUSTIFIED = Field(
    "is_justified",
    "Has a justification",
    yes_if('TRIM(CLEAN(SUBSTITUTE({typed.justification},"\N{NO-BREAK SPACE}","")))<>""'),
    "word",
    "Whether anything but spaces and line breaks is typed beside the category on the Local Law 144 page.",
    guard=_NAMED,
)
IS_NOT_EEO1 = Field(
    "is_not_eeo1",
    "Not an EEO-1 category",
    yes_if(f'SUMPRODUCT(({{eeo1.spelling:all}}={{group}})+({{eeo1.spelling:all}}&"{EEO1_SUFFIX}"={{group}}))=0'),
    "word",
    "Whether the name is none of the usual spellings of an EEO-1 category.",
    guard=_NAMED,
)


def alarm(where_to_type: str) -> Field:
    owed = [
        "Not ready to publish: a justification is owed for ",
        counted("justifications_owed", "category that is", "categories that are"),
        f" left out. Type {where_to_type}, or set Minimum share to 0.",
    ]
    return say(when("problems", {0: when("justifications_owed", {0: ""}, owed)}, "{overall_check}"), "text", 150)


def note(has_spellings: bool, steps: int) -> Field:
    small = [
        "Under 2%",
        when("steps_over", {0: ""}, " for some rates"),
        if_yes("is_owed", ": justification owed. ", when("steps_left_out", {0: ". "}, ": left out. ")),
    ]
    large = if_yes("is_justified", when("steps_over", {0: ""}, "Not left out: 2% or more. "))
    words: list[Wording] = [when("steps_under", {0: large}, small)]
    if has_spellings:
        words.append(if_yes("is_not_eeo1", "Not EEO-1."))
    # Wide enough for the longest on one line, since a row does not grow with a formula's text.
    return Field("note", "Note", style="small", wording=words, width=31 if steps == 1 else 42)


def choosing(step: str) -> list[Field]:
    """Which categories are left out at one step."""
    rate, applicants, recorded = (f"{{{step}.{name}}}" for name in ("rate", "applicants", "recorded"))
    is_chosen = f'OR({{is_justified}}="yes",{applicants}/{recorded}<{{min_share}})'
    return [
        Field(
            f"{step}_under",
            "Under 2%",
            yes_if(f"50*{applicants}<{recorded}"),
            "word",
            "Whether a category is under 2% of the people in its table. Exactly 2% is not under.",
            guard=f"ISNUMBER({rate})",
        ),
        Field(
            f"{step}_left_out",
            "Left out",
            yes_if(is_chosen),
            "word",
            "Under 2%, and either justified or under the minimum share. Nothing else leaves a category out.",
            guard=f'{{{step}_under}}="yes"',
            otherwise=f"{{{step}_under}}",
        ),
        Field(
            f"{step}_kept_rate",
            "Rate, if not left out",
            rate,
            "percent",
            "The rates from which the Local Law 144 page takes the highest.",
            guard=f'{{{step}_left_out}}="no"',
        ),
    ]


def over_the_page(steps: Sequence[str]) -> list[Field]:
    """What a category's note is made from."""

    def count(column: str, word: str) -> str:
        return "+".join(f'IF({{{step}_{column}}}="{word}",1,0)' for step in steps)

    return [
        Field("steps_under", "Steps under 2%", count("under", "yes"), "count"),
        Field("steps_over", "Steps at 2% or more", count("under", "no"), "count"),
        Field("steps_left_out", "Steps left out", count("left_out", "yes"), "count"),
        Field("is_owed", "Justification owed", yes_if('AND({steps_left_out}>0,{is_justified}="no")'), "word"),
    ]


def justifications_owed(tables: Sequence[str]) -> Field:
    formula = "+".join(f'COUNTIF({{{table}.is_owed:all}},"yes")' for table in tables)
    return Field("justifications_owed", "Justifications owed", formula, "count", is_working=True)


def columns(step: str, base: str, passed: str) -> list[Field]:
    rate, highest = f"{{{step}.rate}}", f"MAX({{{step}_kept_rate:all}})"
    return [
        Field(f"{step}_applicants", base, f"{{{step}.applicants}}", "count", result="applicants", width=10),
        Field(f"{step}_selected", passed, f"{{{step}.selected}}", "count", result="selected", width=9),
        Field(f"{step}_rate", "Selection rate", rate, "percent", result="rate", width=10),
        Field(
            f"{step}_ratio",
            "Impact ratio",
            f"{rate}/{highest}",
            "ratio strong",
            "On the Local Law 144 page, a rate is divided by the highest of the categories that are not left out, "
            "whatever the reference group.",
            guard=f'AND({{{step}_left_out}}="no",{highest}>0)',
            otherwise=f'IF({{{step}_left_out}}="yes","left out",IF({rate}="","",{UNDEFINED}))',
            result="impact_ratio",
            width=9,
        ),
    ]
