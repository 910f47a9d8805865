"""The one impact table, which serves every attribute, step, intersection and score."""

from collections.abc import Mapping, Sequence

from sheetaudit.model.keys import table_key
from sheetaudit.model.process import END_TO_END, TO_OFFER, Step
from sheetaudit.sheets.catalog import checks, headline
from sheetaudit.sheets.catalog import impact as catalog
from sheetaudit.sheets.catalog.phrases import yes_if
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, say, workings
from sheetaudit.workbook.layout import Grid, Sheet, Value
from sheetaudit.workbook.wording import reworded

KEY_COLUMNS = 7  # through the top group's counts: what fits on a first screen
_PANEL_COLUMNS = 5
_OFFER_IS_LAST = "{offer_step}={stages_used}-1"


def count_columns(plan: Plan, attribute: str, step: Step) -> list[Field]:
    """Group, applicants and selected, named for the step. The caller says where they come from."""
    process = plan.process
    base, passed = process.people.capitalize(), process.favorable
    if step.key in ("above", "cutoff"):
        base, passed = process.title("scored"), process.title(step.key)
    elif process.funnel:
        base, passed = "Base", "Went on"
    group = catalog.GROUP.but(label=attribute, length=plan.book.label_length)
    return [group, catalog.APPLICANTS.but(label=base), catalog.SELECTED.but(label=passed)]


def worded(plan: Plan, item: Field, step: Step) -> Field:
    """Above the median is a scoring rate, and people who were kept were not selected."""
    if step.key == "above":
        changes = {"Selection rate": "Scoring rate", "selection rate": "scoring rate"}
    elif step in plan.process.stage_steps and plan.process.favorable != "Selected":
        kind = "retention" if plan.process.favorable == "Retained" else "favorable"
        changes = {
            "Selection rate": f"{kind.capitalize()} rate",
            "selection rate": f"{kind} rate",
            "selections": f"{kind} outcomes" if kind == "favorable" else "retentions",
        }
    else:
        return item
    return item.but(label=reworded(item.label, changes), live_label=reworded(item.live_label, changes))


def new_grid(plan: Plan, sheet: Sheet, size: int, attribute: str, step: Step) -> Grid:
    grid = sheet.grid(size, plan.scope_of(attribute), table_key(attribute, step))
    if step.key == TO_OFFER:
        plan.to_offer[attribute] = grid
    else:
        plan.impact[attribute, step.key] = grid
    plan.exact_tests.append(grid)
    return grid


def fill(
    plan: Plan,
    grid: Grid,
    attribute: str,
    step: Step,
    counts: Sequence[Field],
    values: Mapping[str, Sequence[Value]] = {},
) -> None:
    """`counts` are the first three columns, and `values` what is typed in them."""
    sheet, has_reference = grid.on, attribute in plan.study.references
    reading = catalog.reading(
        "Reference group" if has_reference else "Top group", _untested(plan, step), is_beside_counts=bool(values)
    )
    printed = [*counts, *(worded(plan, item, step) for item in catalog.RATIOS), reading, *catalog.TESTS]
    if plan.process.adverse and step in plan.process.stage_steps:
        printed += catalog.ADVERSE
    grid.add_names(printed[0], values.get("group", ())).add(printed[1:], values)
    if not sheet.workings:
        # With jobs, the overall p is empty here and stands on Comparisons.
        width = grid.width - (plan.study.counts.has_jobs and printed[-1].name == "p_overall")
        sheet.printed_columns, sheet.text_columns = max(sheet.printed_columns, width), KEY_COLUMNS
    steps = headline.against(has_reference, catalog.WORKINGS)
    if plan.study.blank:
        steps[steps.index(catalog.STATUS)] = catalog.STATUS_ONCE_TYPED
    grid.add([*catalog.MORE_RESULTS, *workings(steps)], {"number": range(1, grid.size + 1)})
    grid.add_total("All groups", printed)
    highlight_flags(grid, "four_fifths")
    # Otherwise a flagged 0.7996 would show as 0.800.
    nearly = 'AND({four_fifths}="Flag",ROUND(N({impact_ratio}),3)>={threshold})'
    sheet.highlight(grid.area("impact_ratio"), nearly, "nearly", grid)
    if has_reference and step == plan.process.steps[0]:
        plan.check(f"{attribute}: the reference group", checks.REFERENCE, grid)


def place_headline(plan: Plan, grid: Grid, step: Step, threshold: Field, beside: int) -> None:
    """The eight lines of the worked example, with remarks from the column `beside`."""
    sheet = grid.on
    sheet.row += 1
    lines = [threshold, *(worded(plan, item, step) for item in headline.HEADLINE)]
    sheet.panel(lines, grid, {"threshold": float(plan.study.decisions.threshold)})
    for name, remark in headline.BESIDE.items():
        at = (grid.cells[name].top, beside)
        sheet.spans[at] = KEY_COLUMNS + 1 - beside
        names = {"groups_flagged": min(grid.size - 2, 8), "disparate_impact_ratio": 2}.get(name, 0)
        sheet.place(at, say(remark, "note indented", names * plan.book.label_length + 50), grid)
    is_not_round = f"ROUND({{{threshold.name}}},2)<>{{{threshold.name}}}"
    sheet.highlight(grid.cells[threshold.name], is_not_round, "fine", grid)


def place_single_figures(plan: Plan, grid: Grid, attribute: str, step: Step, more: Sequence[Field] = ()) -> None:
    """To the right of the table's columns."""
    cells = [*more, *workings(headline.against(attribute in plan.study.references, headline.TABLE_WORKINGS))]
    cells += workings(_step_name(plan, step), _is_compared(plan, step))
    is_compared = plan.process.is_compared(step) and not plan.study.counts.has_jobs
    values = {"step_name": plan.process.heading(step), "is_compared": "yes" if is_compared else "no"}
    sheet, rows, row = grid.on, max(grid.size + 2, 4), grid.on.row
    for number, start in enumerate(range(0, len(cells), rows)):
        at = (grid.top, grid.width + 1 + number * _PANEL_COLUMNS)
        sheet.panel(cells[start : start + rows], grid, values, at)
    sheet.row = row


def _step_name(plan: Plan, step: Step) -> Field:
    formula = ""
    if plan.process.funnel and step in plan.process.stage_steps:
        formula = f'{{stage{plan.process.stage_steps.index(step) + 1}}}&""'
    elif plan.open_stages and step.key == END_TO_END:
        formula = f'IF({{stages_used}}>2,"{step.name}","")'
    elif step.key == TO_OFFER:
        up_to = '"Up to "&INDEX({stage_names},1,{offer_step}+1)'
        formula = f'IF({{stages_used}}>2,IF({_OFFER_IS_LAST},"End to end",{up_to}),"")'
    return Field("step_name", "Step", formula, "piece")


def _is_compared(plan: Plan, step: Step) -> Field:
    item = Field("is_compared", "Its tests count toward the verdict", style="word")
    if not plan.open_stages:
        return item
    whole = {END_TO_END: _OFFER_IS_LAST, TO_OFFER: "{offer_step}>1"}
    return item.but(formula=yes_if(whole.get(step.key) or f"{{offer_step}}>={plan.process.echo_code(step)}"))


def _untested(plan: Plan, step: Step) -> str:
    """Why a table's own test is not the evidence."""
    is_elsewhere = plan.study.counts.has_jobs and plan.process.is_compared(step)
    return "all jobs together: see Comparisons" if is_elsewhere else "includes choices after the offer"


def highlight_flags(grid: Grid, column: str) -> None:
    grid.on.highlight(grid.area(column), f'{{{column}}}="Flag"', "flag", grid)
