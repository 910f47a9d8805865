"""Fisher's exact test, one row per comparison."""

from sheetaudit.sheets.catalog import exact_test as catalog
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import workings
from sheetaudit.workbook.references import Link


def place(plan: Plan) -> None:
    sheet = plan.workings
    sheet.heading("Fisher's exact test")
    sheet.line(catalog.ABOUT)
    for number, tested in enumerate(plan.exact_tests):
        grid = sheet.grid(tested.size, tested, header=not number)
        tested.links["exact"] = Link(grid.add(workings(catalog.COLUMNS, catalog.WEIGHTS)))
