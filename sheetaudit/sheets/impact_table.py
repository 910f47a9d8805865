"""The one impact table, which serves every attribute, step, intersection and score."""

from collections.abc import Mapping, Sequence

from sheetaudit.model.process import Step
from sheetaudit.sheets.catalog import checks, findings, headline
from sheetaudit.sheets.catalog import impact as catalog
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, Live
from sheetaudit.workbook.layout import Sheet, Table, Value

KEY_COLUMNS = 7  # through the top group's counts: what fits on a first screen
_PANEL_ROWS, _PANEL_COLUMNS = 8, 6


def count_columns(plan: Plan, attribute: str, step: Step) -> list[Field]:
    """Group, applicants and selected, named for the step. The caller says where they come from."""
    process = plan.process
    base, passed = "Applicants", process.favorable
    if step.key in ("above", "cutoff"):
        base, passed = process.title("scored"), process.title(step.key)
    elif process.funnel:
        base, passed = "Base", "Went on"
    group = catalog.GROUP.but(label=attribute, length=plan.book.label_length)
    return [group, catalog.APPLICANTS.but(label=base), catalog.SELECTED.but(label=passed)]


def worded(item: Field, step: Step) -> Field:
    """Above the median is a scoring rate, not a selection rate."""
    if step.key != "above":
        return item
    return item.but(
        label=item.label.replace("Selection rate", "Scoring rate").replace("selection rate", "scoring rate")
    )


def place(
    plan: Plan,
    table: Table,
    attribute: str,
    step: Step,
    counts: Sequence[Field],
    values: Mapping[str, Sequence[Value]] = {},
    threshold: Field = headline.THRESHOLD,
) -> None:
    """Fill `table`, which starts with `counts`, and put its headline figures under it."""
    sheet, has_reference = table.on, attribute in plan.study.references
    is_adverse = plan.process.adverse and step in plan.process.stage_steps
    printed = [*counts, *(worded(item, step) for item in catalog.RESULTS), *catalog.ADVERSE * is_adverse]
    if not counts[0].formula:
        label = catalog.READING.label + " (findings and a chart are under the table)" * (table.size > 12)
        printed[printed.index(catalog.READING)] = catalog.READING_BESIDE_COUNTS.but(label=label)
    table.add(printed, values)
    sheet.printed_columns, sheet.text_columns = max(sheet.printed_columns, table.width), KEY_COLUMNS
    table.add(catalog.MORE_RESULTS)
    workings = headline.against(has_reference, catalog.WORKINGS)
    if plan.study.blank:
        workings[workings.index(catalog.STATUS)] = catalog.STATUS_ONCE_TYPED
    table.add(workings, {"number": range(1, table.size + 1)}, "workhead")
    table.add_total("All groups", printed)
    sheet.row += 1
    top = sheet.row
    sheet.panel(
        [threshold, *(worded(item, step) for item in headline.HEADLINE)],
        table,
        {"threshold": float(plan.study.decisions.threshold)},
    )
    _place_workings(plan, table, step, has_reference, top)
    # The worked example keeps its first six columns clear.
    beside = 2 if counts[0].formula else KEY_COLUMNS - 1
    for name, formula in (headline.BESIDE_WITH_REFERENCE if has_reference else headline.BESIDE).items():
        at = (table.cells[name].top, beside)
        sheet.spans[at] = KEY_COLUMNS + 1 - beside
        names = min(table.size - 2, 8) if name == "groups_flagged" else 2 * (name == "disparate_impact_ratio")
        sheet.put(at, Live(formula), "note indented", table, names * plan.book.label_length + 50)
    _highlight(sheet, table, threshold.name)
    plan.impact[attribute, step.key] = table
    plan.book.results["impact", attribute, step.key] = plan.book.results["summary", attribute, step.key] = table
    plan.findings.append((findings.COMPARISON, table, table.size))
    if has_reference and step == plan.process.steps[0]:
        plan.check(f"{attribute}: the reference group", checks.REFERENCE, table)


def _place_workings(plan: Plan, table: Table, step: Step, has_reference: bool, top: int) -> None:
    named = '{attribute_name}&", "&{step_name}' if len(plan.process.steps) > 1 else "{attribute_name}"
    cells = headline.against(has_reference, headline.TABLE_WORKINGS)
    cells += [Field("step_name", "Step", style="piece"), Field("table_name", "Table", named, "piece")]
    for start in range(0, len(cells), _PANEL_ROWS):
        left = table.on.printed_columns + start // _PANEL_ROWS * _PANEL_COLUMNS
        table.on.panel(cells[start : start + _PANEL_ROWS], table, {"step_name": plan.step_name(step)}, (top, left))


def _highlight(sheet: Sheet, table: Table, threshold: str) -> None:
    highlight_flags(table, "four_fifths")
    # Otherwise a flagged 0.7996 would show as 0.800.
    nearly = f'AND({{four_fifths}}="Flag",ROUND(N({{impact_ratio}}),3)>={{{threshold}}})'
    sheet.highlight(table.area("impact_ratio"), nearly, "nearly", table)
    sheet.highlight(table.cells[threshold], f"ROUND({{{threshold}}},2)<>{{{threshold}}}", "fine", table)


def highlight_flags(table: Table, column: str) -> None:
    table.on.highlight(table.area(column), f'{{{column}}}="Flag"', "flag", table)
