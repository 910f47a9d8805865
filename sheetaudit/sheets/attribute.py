"""One sheet per attribute or intersection, with an impact table for each step."""

from sheetaudit.model.counts import Attribute
from sheetaudit.model.process import END_TO_END, TO_OFFER, Step
from sheetaudit.model.record import RECORD_SHEET
from sheetaudit.sheets import impact_table
from sheetaudit.sheets.catalog import checks, headline
from sheetaudit.sheets.catalog.impact import NAMED
from sheetaudit.sheets.plan import HOW_TO_READ, Plan
from sheetaudit.workbook.fields import Field, say, workings
from sheetaudit.workbook.layout import Sheet
from sheetaudit.workbook.references import Link

# These sheets keep their names, whatever an attribute is called.
_TAKEN = {
    name.casefold()
    for name in ("Summary", "Decisions", "Counts", "Comparisons", "Jobs", "Funnel", "Formulas", "Checks", RECORD_SHEET)
}


def place(plan: Plan, attribute: Attribute) -> None:
    name = attribute.name
    about = "More results and the workings stand to the right of each table."
    tab = f"By {name}" if name.casefold() in _TAKEN else name
    sheet = plan.add_sheet(tab, name, about, f"Rates, ratios and tests for each group by {name}.")
    for step in plan.process.steps:
        _place_step(plan, sheet, attribute, step)
    sheet.row += 1
    sheet.line(HOW_TO_READ)
    sheet.frozen = (0, 1)
    for step in plan.compared_steps:
        if plan.same_table_as(step).key == TO_OFFER and attribute in plan.study.compared_attributes:
            _place_step(plan, plan.workings, attribute, step)


def _place_step(plan: Plan, sheet: Sheet, attribute: Attribute, step: Step) -> None:
    totals = plan.totals[attribute.name]
    sheet.section()
    heading_row = sheet.row
    sheet.row += 2
    grid = impact_table.new_grid(plan, sheet, totals.size, attribute.name, step)
    grid.links["totals"] = Link(totals)
    impact_table.fill(plan, grid, attribute.name, step, _counts(plan, attribute, step))
    more = [Field("not_recorded", "Not recorded", checks.base_of(step, "totals.unknown_"), "count")]
    more += workings(
        Field("unrecorded_selected", "Not recorded, selected", _passed(plan, step, "totals.unknown_"), "count")
    )
    if len(plan.process.steps) == 1:
        impact_table.place_headline(plan, grid, step, headline.THRESHOLD, beside=2)
    else:
        more += headline.SPREAD
    impact_table.place_single_figures(plan, grid, attribute.name, step, more)
    base = say(headline.BASE, "note", 40).but(guard='{step_name}<>""')
    for row, line in enumerate([say("{step_name}", "heading", 40), base], heading_row):
        sheet.spans[row, 0] = 0
        sheet.place((row, 0), line, grid)


def _counts(plan: Plan, attribute: Attribute, step: Step) -> list[Field]:
    group, applicants, selected = impact_table.count_columns(plan, attribute.name, step)
    if len(plan.process.steps) > 1:  # with no lines under the table, whose labels need room
        longest = max(map(len, [attribute.name, *attribute.groups]))
        group = group.but(width=min(max(24, 0.5 * longest + 4), group.width))
    return [
        group.but(formula="{totals.group}", guard='{step_name}<>""' if plan.open_stages else ""),
        applicants.but(formula=checks.base_of(step, "totals."), guard=NAMED),
        selected.but(formula=_passed(plan, step, "totals."), guard=NAMED),
    ]


def _passed(plan: Plan, step: Step, prefix: str) -> str:
    if not (plan.open_stages and step.key in (END_TO_END, TO_OFFER)):
        return checks.passed_of(step, prefix)
    stage = "{stages_used}" if step.key == END_TO_END else "{offer_step}+1"
    return f"CHOOSE(MAX(1,{stage}),{','.join(f'{{{prefix}{measure}}}' for measure in plan.process.reached)})"
