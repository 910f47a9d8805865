"""Fisher's exact test, one row per comparison."""

from sheetaudit.sheets.catalog import exact_test as catalog
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import workings
from sheetaudit.workbook.references import Link


def place(plan: Plan) -> None:
    sheet = plan.add_workings("Exact test", catalog.ABOUT)
    for number, impact in enumerate(plan.impact.values()):
        grid = sheet.grid(impact.size, impact, header=not number)
        impact.links["exact"] = Link(grid.add(workings(catalog.COLUMNS, catalog.WEIGHTS)))
    sheet.frozen = (3, 1)
