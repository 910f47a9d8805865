"""One sheet per attribute or intersection, with an impact table for each step."""

from sheetaudit.model.counts import Attribute
from sheetaudit.model.process import END_TO_END, Step
from sheetaudit.sheets import impact_table
from sheetaudit.sheets.catalog import checks
from sheetaudit.sheets.catalog.headline import BASE_TEXT
from sheetaudit.sheets.catalog.impact import NAMED
from sheetaudit.sheets.plan import HOW_TO_READ, Plan
from sheetaudit.workbook.fields import Field, Live
from sheetaudit.workbook.layout import Sheet
from sheetaudit.workbook.references import Link


def place(plan: Plan, sheet: Sheet, attribute: Attribute) -> None:
    plan.title(sheet, attribute.name, "More results and the workings stand to the right of each table.", status=True)
    plan.contents[sheet.name] = f"Rates, ratios and tests for each group by {attribute.name}."
    for step in plan.process.steps:
        _place_step(plan, sheet, attribute, step)
    sheet.row += 1
    sheet.line(HOW_TO_READ)
    sheet.frozen = (0, 1)


def _place_step(plan: Plan, sheet: Sheet, attribute: Attribute, step: Step) -> None:
    totals = plan.totals[attribute.name]
    group, applicants, selected = impact_table.count_columns(plan, attribute.name, step)
    passed = checks.passed_of(step, "totals.")
    group = group.but(formula="{totals.group}", guard='{step_name}<>""' if plan.open_stages else "")
    if plan.open_stages and step.key == END_TO_END:
        passed = f"INDEX({{totals.reached0..{plan.process.reached[-1]}}},1,MAX(1,{{stages_used}}))"
    columns = [
        group,
        applicants.but(formula=checks.base_of(step, "totals."), guard=NAMED),
        selected.but(formula=passed, guard=NAMED),
    ]
    sheet.section()
    heading_row = sheet.row
    sheet.row += 2
    table = sheet.table(totals.size, plan.scope_of(attribute.name))
    table.links["totals"] = Link(totals)
    impact_table.place(plan, table, attribute.name, step, columns)
    unknown = Field("not_recorded", "Not recorded", checks.base_of(step, "totals.unknown_"), "count")
    sheet.panel([unknown], table)
    for row, (text, style) in enumerate([("{step_name}", "heading"), (BASE_TEXT, "note")], heading_row):
        sheet.spans[row, 0] = 0
        sheet.put((row, 0), Live(text), style, table, length=40)
