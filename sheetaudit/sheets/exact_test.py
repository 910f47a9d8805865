"""Fisher's exact test, one row per comparison."""

from sheetaudit.sheets.catalog import exact_test as catalog
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.layout import Sheet
from sheetaudit.workbook.references import Link


def place(plan: Plan, sheet: Sheet) -> None:
    plan.title(sheet, "Fisher's exact test", catalog.ABOUT)
    comparison, *columns = catalog.COLUMNS
    for number, impact in enumerate(plan.impact.values()):
        table = sheet.table(impact.size, impact, header=not number)
        table.add([comparison.but(length=plan.book.label_length + 30), *columns]).add(catalog.WEIGHTS, head="workhead")
        impact.links["exact"] = Link(table)
    sheet.printed_columns = len(catalog.COLUMNS)
    sheet.frozen = (3, 1)
