"""The first sheet of a richer workbook, to be read in a minute."""

from sheetaudit.sheets import findings, group_chart
from sheetaudit.sheets.plan import HOW_TO_READ, Plan
from sheetaudit.workbook.layout import Sheet
from sheetaudit.workbook.references import Area


def place(plan: Plan, sheet: Sheet) -> None:
    sheet.widths |= {0: 24, 1: 90}
    plan.title(sheet, plan.book.title)
    plan.status(sheet, is_first=True)
    sheet.heading("Findings")
    findings.place_most_serious(plan, sheet)
    last = plan.process.steps[-1]
    tables = [table for each, step, table in plan.tables() if len(each.parts) == 1 and step == last]
    sheet.chart(group_chart.chart(plan, tables))
    sheet.one_page = True
    sheet.line(HOW_TO_READ)
    _place_links(plan, sheet)


def _place_links(plan: Plan, sheet: Sheet) -> None:
    sheet.heading("The detail")
    contents = {"Decisions": "Who was counted and how, the settings, and the source."} | plan.contents
    for name, about in (contents | {"Formulas": "Each formula in words, with a link to a cell that holds it."}).items():
        sheet.links[sheet.row, 0] = Area(name, 0, 0)
        sheet.put((sheet.row, 0), name, "text link")
        sheet.spans[sheet.row, 1] = 0
        sheet.put((sheet.row, 1), about, "text")
        sheet.row += 1
