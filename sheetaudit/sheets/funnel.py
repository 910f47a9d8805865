"""The funnel of everyone, and how the steps multiply."""

from sheetaudit.model.counts import Attribute
from sheetaudit.model.process import END_TO_END
from sheetaudit.sheets import impact_table
from sheetaudit.sheets.catalog import funnel as catalog
from sheetaudit.sheets.catalog.impact import GROUP
from sheetaudit.sheets.group_chart import series
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import say, workings
from sheetaudit.workbook.layout import Chart, Sheet, Value, stacked
from sheetaudit.workbook.references import Link, Scope
from sheetaudit.workbook.wording import if_any

_FUNNEL = ("funnel", "", "")


def place(plan: Plan) -> None:
    process = plan.process
    assumed = " ".join(catalog.ASSUMPTIONS[: 1 if process.withdrawals else 2])
    if not process.offer_is_last and not plan.open_stages:
        assumed += " After the offer, those turned away may have declined it."
    if plan.study.counts.separate:
        assumed += " These totals are those of the first table."
    sheet = plan.add_sheet("Funnel", "Funnel", assumed, "How many reached each stage, and how the steps multiply.")
    sheet.row += 1
    funnel = _place_stages(plan, sheet)
    plan.workings.row += 1
    plan.workings.panel(workings(catalog.WIDEST_WORKINGS), funnel)
    sheet.line(say(catalog.WIDEST, "text strong", 150), scope=funnel)
    sheet.printed_columns = sheet.text_columns = len(funnel.columns)
    about = "A bar for each stage of the funnel, as long as the number of people who reached it."
    bars = [series(funnel, "reached")]
    sheet.chart(Chart("People at each stage", about, funnel.area("stage"), bars, "#,##0", horizontal=True))
    if len(process.stages) > 2:
        sheet.heading("How the steps multiply")
        sheet.line(catalog.MULTIPLYING)
        for attribute in plan.study.counts.attributes:
            _place_products(plan, sheet, attribute)


def _place_stages(plan: Plan, sheet: Sheet) -> Scope:
    process, scope = plan.process, Scope(plan.book.names)
    scope.links["block"] = Link(plan.grid_of(plan.study.counts.blocks[0]))
    rows = []
    for index, measure in enumerate(process.reached):
        left = f"SUM({{block.{process.withdrawn[index - 1]}:all}})" if process.withdrawals else "0"
        steps = [catalog.WITHDRAWN.but(formula=left), *catalog.STEP]
        if plan.study.blank:
            steps = [item.but(guard=f"AND({item.guard},{{anyone}}>0)") for item in steps]
        if not index:
            steps = [item if item.name == catalog.YIELD.name else item.but(formula="") for item in steps]
        columns = [
            catalog.STAGE.but(formula=f'{{stage{index}}}&""'),
            catalog.REACHED.but(formula=f"SUM({{block.{measure}:all}})", guard='{stage}<>""'),
            *steps,
        ]
        empty: dict[str, list[Value]] = {item.name: [None] for item in columns}
        row = sheet.grid(1, scope, _FUNNEL, header=not index)
        row.first_record = index
        rows.append(row.add(columns, empty))
    scope.cells["everyone"] = rows[0].area("reached")
    funnel = stacked(rows)
    funnel.key = _FUNNEL
    return funnel


def _place_products(plan: Plan, sheet: Sheet, attribute: Attribute) -> None:
    keys, withdrawals = [step.key for step in plan.process.stage_steps], plan.process.withdrawals
    overall = plan.impact[attribute.name, END_TO_END]
    if attribute is not plan.study.counts.attributes[0]:
        sheet.section()
    against = ["{attribute_name}", if_any("top_group", ": each rate ÷ that of {top_group}")]
    sheet.line(say(against, "text strong", plan.book.label_length + len(attribute.name) + 25), scope=overall)
    grid = sheet.grid_like(overall, ("multiplied", attribute.name, ""))
    grid.links = {key: Link(plan.impact[attribute.name, key]) for key in keys} | {"end": Link(overall)}
    grid.add([GROUP.but(label=attribute.name, formula="{end.group}", length=plan.book.label_length)])
    for key in keys:
        grid.add([catalog.step_ratio(key)], key=("step_ratios", attribute.name, key))
    grid.add(catalog.products(keys, withdrawals))
    grid.width = sheet.printed_columns = max(sheet.printed_columns, grid.width)
    grid.add([catalog.flagged_steps(keys), *(workings(catalog.stayed(keys)) if withdrawals else ())])
    impact_table.highlight_flags(grid, "overall")
    if len(attribute.parts) == 1:
        decided = keys if plan.open_stages else keys[: plan.process.offer]
        plan.tell(catalog.hidden_step(decided, plan.open_stages), grid, attribute.name)
