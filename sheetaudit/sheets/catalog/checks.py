"""Formulas that test typed counts, because pasting skips a cell's validation. Each gives "" or what is wrong."""

from collections.abc import Sequence

from sheetaudit.model.counts import CROSS, NOT_RECORDED, BlockKind
from sheetaudit.model.process import NOT_AN_OFFER, OFFER_WORD, Process, Step
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.wording import when

PROBLEM = "Problem"
FAILING = f'LEFT({{status_line}},{len(PROBLEM)})="{PROBLEM}"'
# Typed as a group's name, these would be compared like any group, where a build would not.
NOT_GROUPS = (
    *("Unknown", "N/A", "NA", "Not declared", "Not specified", "Not disclosed", "Undisclosed", "Unspecified"),
    *("Declined", "Decline to state", "Decline to answer", "Decline to self-identify", "Decline to self identify"),
    *("Prefer not to say", "Prefer not to answer", "I don't wish to answer", "I do not wish to answer", "Blank"),
    *("Total", "Totals", "Grand total", "Subtotal", "All", "All groups", "Overall"),
)
_CHECK = Field("", "", style="piece", width=14)


def base_of(step: Step, prefix: str = "", wrap: str = "{}") -> str:
    """A step's applicants, from the measures named with `prefix`."""
    base = "+".join(wrap.format(f"{{{prefix}{measure}}}") for measure in step.entered)
    return base + "".join("-" + wrap.format(f"{{{prefix}{measure}}}") for measure in step.withdrawn)


def passed_of(step: Step, prefix: str = "", wrap: str = "{}") -> str:
    return "+".join(wrap.format(f"{{{prefix}{measure}}}") for measure in step.passed)


def name_checks(labels: Sequence[str], last: str, not_groups: str) -> list[Field]:
    cells = [f"{{{label}}}" for label in labels]
    missing = ",".join(f'{cell}=""' for cell in cells)
    spaced = ",".join(f"LEN(TRIM({cell}))<LEN({cell})" for cell in cells)
    same = "*".join(f"({{{label}:upto}}={{{label}}})" for label in labels)
    reserved = "+".join(f"({{{not_groups}}}={cell})" for cell in cells)
    return [
        _CHECK.but(
            name="name_check",
            label="Name is there",
            formula=f'IF(OR({missing}),"A name is missing. ",IF(OR({spaced}),"A name has an extra space. ",""))',
            guard=f"COUNTA({{{labels[0]}..{last}}})>0",
        ),
        _CHECK.but(
            name="repeat_check",
            label="Name is not repeated",
            formula='"The name is repeated. "',
            guard=f'AND({cells[0]}<>"",SUMPRODUCT(1*{same})>1)',
        ),
        _CHECK.but(
            name="group_check",
            label="Name is a group",
            formula='"That is not a group. Leave totals out; people with no category go under Not recorded. "',
            guard=f"SUMPRODUCT(0+{reserved})>0",
        ),
    ]


def count_checks(first: str, kind: BlockKind, process: Process, open_stages: bool) -> list[Field]:
    """`first` is the column from which anything typed makes the row's counts due."""
    measures = kind.measures or process.measures
    span = f"{{{measures[0]}..{measures[-1]}}}"
    whole = [measure for measure in measures if measure not in kind.sums]
    whole_span = f"{{{whole[0]}..{whole[-1]}}}"
    missing, advice = f"COUNT({span})<{len(measures)}", ""
    if open_stages:
        advice = ". Each named stage needs one, so clear the names of those that you do not use"
        missing = f'OR(COUNT({span})<{{stages_used}},SUMPRODUCT(({{stage_names}}="")*({span}<>""))>0)'
    sound = f'AND(COUNT({span})>0,{{count_check}}="")'
    checks = [
        _CHECK.but(
            name="count_check",
            label="Counts are there",
            formula=f'IF({missing},"A count is missing or is text{advice}. ","")',
            meaning="A missing count is never taken as 0.",
            guard=f"COUNTA({{{first}..{measures[-1]}}})>0",
        ),
        _CHECK.but(
            name="whole_check",
            label="Counts are whole",
            formula=f"IF(OR(MIN({whole_span})<0,SUM({whole_span})<>{'+'.join(f'INT({{{name}}})' for name in whole)}),"
            '"A count is negative or not whole. ","")',
            guard=sound,
        ),
    ]
    for number, (condition, message) in enumerate(
        _parts_above_wholes(kind) if kind.measures else _contradictions(process)
    ):
        formula = f'IF({condition},"{message} ","")'
        checks.append(
            _CHECK.but(name=f"order_check{number}", label="Counts are possible", formula=formula, guard=sound)
        )
    return checks


def _parts_above_wholes(kind: BlockKind) -> list[tuple[str, str]]:
    titles = dict(kind.titles)
    return [(f"{{{part}}}>{{{whole}}}", f"{titles[part]} is above {titles[whole]}.") for part, whole in kind.parts]


def _contradictions(process: Process) -> list[tuple[str, str]]:
    found = []
    reached, withdrawn = process.reached, process.withdrawn
    if reached:
        left = f"+{{{withdrawn[0]}..{withdrawn[-1]}}}" if withdrawn else ""
        rising = f"{{{reached[1]}..{reached[-1]}}}{left}>{{{reached[0]}..{reached[-2]}}}"
        message = "The funnel rises: a stage has more people than could reach it."
        if not process.funnel:
            message = f"{process.favorable} is above Applicants."
        found.append((f"SUMPRODUCT(--({rising}))>0" if len(reached) > 2 else rising, message))
    if process.scored:
        passed = "MAX({above..cutoff})" if process.cutoff else "{above}"
        found.append((f"{passed}>{{scored}}", "More passed than were scored."))
    if process.judged and process.judged != "confusion":
        step = process.step(process.judged)
        chosen = passed_of(step)
        too_many = f"OR({{tp}}+{{fp}}>{chosen},{{fn}}+{{tn}}>{base_of(step)}-{chosen})"
        found.append((too_many, "TP, FP, FN and TN hold more people than the decision did."))
    return found


def move_check(columns: Sequence[str]) -> Field:
    """Formulas follow a cell that is cut and pasted, and would then read another row."""
    same = ",".join(f"ROW({{{name}}})=ROW()" for name in dict.fromkeys(columns))
    formula = f'IF(AND({same}),"","Cells were cut and pasted. Undo that, and copy or retype them. ")'
    return _CHECK.but(name="move_check", label="Cells are in place", formula=formula)


def intact(rows: int) -> str:
    """`frame` reaches from the row above a table to the one below, and grows with any row inserted in between."""
    return (
        f'IF(ROWS({{frame}})<>{rows},"A row was inserted or deleted among the counts, and has no formulas. Undo that, '
        'or run sheetaudit build on this file.",IF(COUNT({below})>1,"Counts were typed under the table, where no '
        'formula reads them.",""))'
    )


def row_check(checks: Sequence[Field]) -> Field:
    formula = f"TRIM({'&'.join(f'{{{check.name}}}' for check in checks)})"
    return Field(
        "row_check", "Problem in this row", formula, "piece", "What is wrong with the row, if anything.", width=44
    )


def all_in_one(checks: Sequence[Field]) -> Field:
    """The first thing that is wrong with a row of locked names. Each check is inside the one before."""
    formula = '""'
    for check in reversed(checks):
        formula = check.formula.replace(' "', '"').replace('""', formula)
    return row_check(checks).but(formula=formula)


FAILING_ROW = Field("failing_row", "Its row", "ROW()", "index", guard='{row_check}<>""', width=7)


def first_failing_row(sheet: str) -> str:
    return (
        f'IF(MAX({{failing_row:all}})=0,"","{sheet}, row "&MIN({{failing_row:all}})&": "'
        "&INDEX({row_check:all},MATCH(MIN({failing_row:all}),{failing_row:all},0)))"
    )


SETTINGS = (
    'IF(COUNT({threshold},{alpha},{small},{min_share})<4,"A setting is missing or is text.",'
    "IF(OR({threshold}<=0,{threshold}>1,{alpha}<=0,{alpha}>=1,{small}<0,{small}<>INT({small}),{min_share}<0,"
    '{min_share}>=1),"A setting is out of its range.",""))'
)
ALPHA = 'IF(AND(SUM({alpha})>0,SUM({alpha})<1),"","Alpha is missing, is text or is out of its range.")'
_REBUILD = "Save this file and run sheetaudit build on it, or type the counts into the blank workbook."
BARE_SETTINGS = (
    'IF(AND({threshold}=0.8,{alpha}=0.05,{small}=30,{min_share}=0),"",'
    f'"The short formulas on this sheet hold only for the default settings. {_REBUILD}")'
)
BARE_COUNTS = (
    "IF(OR(COUNT({applicants:all})<ROWS({applicants:all}),MIN({applicants:all})=0,SUM({selected:all})=0,"
    'COUNTIF({set_aside:all},"yes")>0),"A group is now empty or small enough to be set aside, or nobody is selected. '
    f'The short formulas on this sheet do not cover that. {_REBUILD}","")'
)
USUAL_NAMES = (
    ("Male", "Female", "Men", "Women", "Males", "Females", "Man", "Woman"),
    (
        *("White", "Black", "Black or African American", "African American", "Asian", "Hispanic"),
        *("Hispanic or Latino", "Minority", "Minorities"),
    ),
    ("Under 40", "<40", "40 and over", "40 or over", "40 and older", "40 or older", "Over 40", "40+"),
    ("Veteran", "Protected veteran", "Non-veteran"),
    ("Disabled", "Not disabled", "Disability", "No disability"),
)
USUAL_NAME_COLUMNS = (
    Field("usual_name", "Usual names of groups"),
    Field("kind", "Attribute", style="index"),
    Field(
        "typed_kind",
        "Its attribute, if typed",
        "{kind}",
        "index",
        guard="SUMPRODUCT(--({typed_groups}={usual_name}))>0",
    ),
)
ONE_ATTRIBUTE = (
    'IF(MAX({usual.typed_kind:all})>MIN({usual.typed_kind:all}),"Groups of two attributes, such as sex and race, '
    'stand in one list and would count the same people twice. Give each attribute a workbook of its own.","")'
)
ROOM = (
    'IF(MAX({numbers})>ROWS({group:all}),"There are more groups than rows for them. '
    'Check the spelling, or build again with --spare.","")'
)
REFERENCE = 'IF(SUMPRODUCT(--({group:all}={reference}))=0,"The reference group is no longer in the table.","")'


def stage_names(least: int) -> str:
    return (
        f"IF(OR({{stages_used}}<{least},SUM({{stages.misplaced:all}})>0),"
        '"Each stage needs a name of its own, with no gap between them.",IF(SUM({stages.unfavorable:all})>0,'
        '"A stage counts those who went on, not those who were rejected, let go or withdrew.",""))'
    )


MISPLACED = Field(
    "misplaced",
    "Repeated or after a gap",
    '1*OR({stage_number}>{stages_used},SUMPRODUCT(--({stage:all}={stage}))>1,{stage}="End to end")',
    "index",
    guard='{stage}<>""',
    otherwise="0",
)

UNFAVORABLE_WORDS = (
    "reject",
    "terminat",
    "withdr",
    "laid off",
    "denied",
    "fail",
    "not ",
)


def unfavorable(words: Sequence[str]) -> Field:
    searches = ",".join(f'SEARCH("{word}",{{stage}})' for word in words)
    return Field("unfavorable", "Names those turned away", f"COUNT({searches})", "index")


_NOT_AN_OFFER = ",".join(f'SEARCH("{word}",{{stage}})' for word in NOT_AN_OFFER)
IF_AN_OFFER = Field(
    "offer",
    "Its step, if it is an offer",
    f'IF(COUNT({_NOT_AN_OFFER})=0,{{stage_number}}-1,"")',
    "index",
    guard=f'ISNUMBER(SEARCH("{OFFER_WORD}",{{stage}}))',
)
OFFER_STEP = Field(
    "offer_step",
    "The last step that the employer decides",
    "IF(MAX({stages.offer:all})>0,MAX({stages.offer:all}),MAX(0,{stages_used}-1))",
    "index",
    "The step to the offer, or the last one. What follows an offer may be the candidate's own choice.",
)


def offer_is_still(step: int) -> str:
    return (
        f'IF({{offer_step}}={step},"","The new stage names move the offer, which decides the steps that are compared. '
        'Save this file and run sheetaudit build on it.")'
    )


FAILS = Field("fails", "Fails", 'IF(ISERROR({result}),1,IF({result}="",0,1))', "index")
MESSAGE = Field("result", "What is wrong", style="small", width=100, length=200)
PROBLEMS = Field(
    "problems", "Checks that fail", "SUM({checks.fails:all})", "count", "No rate is given until this is 0."
)
_FIRST_MESSAGE = "INDEX({checks.result:all},MATCH(1,{checks.fails:all},0))"
FIRST_PROBLEM = Field(
    "first_problem",
    "The first of them",
    f'IF(ISERROR({_FIRST_MESSAGE}),"A cell holds an error value.",{_FIRST_MESSAGE})',
    "piece",
    guard="{problems}>0",
)


def overall(blank: bool, takes_rows: bool) -> Field:
    """It speaks of the inputs alone, and must not read like a finding."""
    possible = "Input check: the counts hold no contradiction"
    unedited = (
        "Nothing is typed yet. Names and counts go in the yellow cells of the table of counts."
        if blank
        else f"{possible}, and are as read from the source."
    )
    edited = f"{possible}." if blank else f"{possible}, but were edited after they were read from the source."
    if takes_rows:
        unedited = "Nothing is pasted yet. Follow the steps on the Start sheet."
        edited = "Input check: every pasted row is accounted for."
    problem = [
        f"{PROBLEM}. {{first_problem}}",
        when("problems", {1: ""}, " ({problems:whole} checks fail: see Checks.)"),
    ]
    return Field(
        "overall_check",
        "Input check",
        style="status",
        meaning="Says whether the counts and settings are possible, and whether the counts were edited.",
        wording=when("problems", {0: when("edits", {0: unedited}, edited)}, problem),
        length=270,
    )


def numbering(name: str, label: str, heading: str) -> Field:
    return Field(
        name,
        heading,
        f'IF(SUMPRODUCT(--({{{label}:upto}}={{{label}}}))=1,MAX({{{name}:above}})+1,"")',
        "index",
        "Numbers each group where it first appears, so that the tables list whatever names are typed.",
        guard=f'AND({{{label}}}<>"",{{{label}}}<>"{NOT_RECORDED}")',
    )


CROSSED = Field(
    "crossed",
    "Both names",
    f'IF(OR({{label0}}="{NOT_RECORDED}",{{label1}}="{NOT_RECORDED}"),"{NOT_RECORDED}",{{label0}}&"{CROSS}"&{{label1}})',
    "piece",
    guard='{label0}<>""',
    width=44,
)
