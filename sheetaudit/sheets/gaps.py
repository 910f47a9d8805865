"""The comparisons that lead, looked up from the Comparisons sheet, and the figures of the verdict."""

from sheetaudit.model.keys import GAPS
from sheetaudit.model.tellings import MOST_GAPS
from sheetaudit.sheets.catalog import verdict
from sheetaudit.sheets.catalog.comparisons import COLUMNS, SHOWN
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.layout import Grid
from sheetaudit.workbook.references import Link

# What a sentence calls each column of the Comparisons sheet.
_RENAMED = {"stage": "step_name", "top_applicants": "other_applicants", "top_selected": "other_selected"}


def place(plan: Plan) -> None:
    sheet, names = plan.workings, plan.book.names
    sheet.heading("The gaps that lead")
    gaps = _looked_up(plan, sheet.grid(MOST_GAPS, key=GAPS), [f"key{place}" for place in range(1, MOST_GAPS + 1)])
    names.links["gaps"] = Link(gaps)
    sheet.heading("The lowest ratio that the data cannot rule out")
    doubt = _looked_up(plan, sheet.grid(1), ["doubt"])
    for prefix, grid, row in [
        ("first", gaps, 0),
        ("doubt", doubt, 0),
        *((f"gap{row + 1}", gaps, row) for row in range(MOST_GAPS)),
    ]:
        names.cells |= {f"{prefix}_{name}": grid.area(name).cell(row) for name in grid.columns}
    sheet.row += 1
    counted = sheet.grid(len(plan.impact))
    counted.add(
        workings(Field("table", "Table")),
        {"table": [f"{name}, {plan.process.step(step).name}" for name, step in plan.impact]},
    )
    area = counted.add_header(Field("flags", "Flags", is_working=True))
    for row, table in enumerate(plan.impact.values()):
        sheet.place((area.top + row, area.left), Field("", "", "{groups_flagged}", "count", is_working=True), table)
    names.links["counted"] = Link(counted)
    sheet.panel(verdict.TALLIES, names)
    for finding in verdict.gaps_in_words(plan.study):
        plan.tell(finding, gaps)


def _looked_up(plan: Plan, grid: Grid, keys: list[str]) -> Grid:
    """Each row is the comparison with the largest of one column of keys."""
    positions = grid.add_header(Field("position", "Row among the comparisons", is_working=True))
    for row, key in enumerate(keys):
        formula = f"MATCH(MAX({{all.{key}:all}}),{{all.{key}:all}},0)"
        position = Field("", "", formula, "index row", guard=f"COUNT({{all.{key}:all}})>0", is_working=True)
        grid.on.place((positions.top + row, positions.left), position)
    for item in [*SHOWN, *(COLUMNS[name] for name in ("loss_ratio", "who", "step_code", "job_code"))]:
        formula, guard = f"INDEX({{all.{item.name}:all}},{{position}})", "ISNUMBER({position})"
        if item.name == "stratum":
            formula, guard = formula if plan.study.counts.has_jobs else '""', "N({job_code})>0"
        elif item.name == "loss_ratio" and not plan.process.adverse:
            continue
        name, style = (
            _RENAMED.get(item.name, item.name),
            "piece" if item.style.startswith(("text", "small")) else item.style,
        )
        grid.add([Field(name, item.label, formula, style, guard=guard, is_working=item.is_working or not grid.key)])
    return grid
