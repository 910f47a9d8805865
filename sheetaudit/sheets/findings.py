"""Every sentence in one register, and a list that draws on it with the most serious first."""

from sheetaudit.model.keys import FINDINGS
from sheetaudit.sheets.catalog import findings as catalog
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.layout import Grid, Sheet, stacked
from sheetaudit.workbook.references import Link

MOST_SERIOUS = 6


def place(plan: Plan) -> None:
    book, sheet = plan.book, plan.add_workings("Sentences", "Each finding, and the key that it is sorted by.")
    grids: list[Grid] = []
    for kind, scope in plan.findings:
        header = not grids
        grid = sheet.grid_like(scope, header=header) if isinstance(scope, Grid) else sheet.grid(1, scope, header=header)
        grids.append(grid.add(kind.fields()))
    book.names.links["register"] = Link(stacked(grids))
    sheet = plan.workings
    sheet.row += 1
    rows = [sheet.grid(1, table, header=not number) for number, table in enumerate(plan.impact.values())]
    book.names.links["tables"] = Link(stacked([row.add(workings(catalog.TABLE_TALLIES)) for row in rows]))
    sheet.row += 1
    sheet.panel(catalog.TALLIES, book.names)


def place_most_serious(plan: Plan, sheet: Sheet) -> None:
    sheet.line(catalog.HEADLINE)
    for rank in range(MOST_SERIOUS):
        line = sheet.grid(1, key=FINDINGS, header=False)
        line.first_record, sheet.spans[line.top, 0] = rank, 0
        length = 300 + 2 * plan.book.label_length
        line.add([Field("finding", "", catalog.ranked(rank + 1), "sentence", length=length)])
