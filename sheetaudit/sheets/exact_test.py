"""Fisher's exact test, one row per comparison."""

from sheetaudit.sheets.catalog import exact_test as catalog
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.layout import Grid, stacked
from sheetaudit.workbook.references import Link


def place(plan: Plan) -> None:
    sheet = plan.workings
    sheet.heading("Fisher's exact test")
    sheet.line(catalog.ABOUT)
    grids: list[Grid] = []
    for tested in plan.exact_tests:
        grids.append(sheet.grid(tested.size, tested, header=not grids).add(catalog.COLUMNS))
        tested.links["exact"] = Link(grids[-1])
    stacked(grids).add(catalog.WEIGHTS)
