"""The Error rates sheet."""

from sheetaudit.model.process import CONFUSION
from sheetaudit.sheets.catalog import error_rates as catalog
from sheetaudit.sheets.catalog.impact import GROUP
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import workings
from sheetaudit.workbook.references import Link, Scope


def place(plan: Plan) -> None:
    listed_as = "Whom the decision got wrong in each group: equal opportunity and equalized odds."
    sheet = plan.add_sheet("Error rates", "Error rates", catalog.ABOUT, listed_as)
    for attribute in plan.study.counts.attributes:
        name = attribute.name
        sheet.heading(name)
        grid = sheet.grid_like(plan.impact[name, plan.process.judged], ("errors", name, ""))
        grid.links["totals"] = Link(plan.totals[name])
        group = GROUP.but(label=name, formula="{totals.group}", length=plan.book.label_length)
        matrix = [plan.measure(measure).but(formula=f"{{totals.{measure}}}") for measure in CONFUSION]
        grid.add([group, *matrix, *catalog.RATES])
        sheet.printed_columns, sheet.text_columns = grid.width, grid.width - 1
        grid.add(workings(catalog.WORKINGS))
        sheet.row += 1
        sheet.panel([*catalog.DIFFERENCES, *catalog.SOLID], grid)
        plan.tell(catalog.uneven_errors(len(attribute.parts) == 1), Scope(grid), name)
    sheet.frozen = (0, 1)
