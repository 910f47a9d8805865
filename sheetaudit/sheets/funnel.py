"""The funnel of everyone, and how the steps multiply."""

from sheetaudit.model.counts import Attribute
from sheetaudit.model.process import END_TO_END
from sheetaudit.sheets import impact_table
from sheetaudit.sheets.catalog import funnel as catalog
from sheetaudit.sheets.catalog.impact import GROUP
from sheetaudit.sheets.group_chart import series
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, Live
from sheetaudit.workbook.layout import Chart, Sheet, Value, stacked
from sheetaudit.workbook.references import Link, Scope


def place(plan: Plan, sheet: Sheet, multiplies: bool) -> None:
    process = plan.process
    assumed = " ".join(catalog.ASSUMPTIONS[: 1 if process.withdrawals else 2])
    if plan.study.counts.separate:
        assumed += " These totals are those of the first table."
    plan.title(sheet, "Funnel", assumed, status=True)
    plan.contents[sheet.name] = "How many reached each stage, and how the steps multiply."
    sheet.row += 1
    funnel = plan.book.results["funnel", "", ""] = _place_stages(plan, sheet)
    sheet.line(catalog.WIDEST, scope=funnel)
    sheet.printed_columns = sheet.text_columns = len(funnel.columns)
    if multiplies:
        sheet.heading("How the steps multiply")
        sheet.line(catalog.MULTIPLYING)
        for attribute in plan.study.counts.attributes:
            _place_products(plan, sheet, attribute)


def chart(plan: Plan) -> Chart:
    funnel = plan.book.results["funnel", "", ""]
    about = "A bar for each stage of the funnel, as long as the number of people who reached it."
    return Chart(
        "People at each stage", about, funnel.area("stage"), [series(funnel, "reached")], "#,##0", horizontal=True
    )


def _place_stages(plan: Plan, sheet: Sheet) -> Scope:
    process, scope = plan.process, Scope(plan.book.names)
    scope.links["block"] = Link(plan.block_table(plan.study.counts.blocks[0]))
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
        rows.append(sheet.table(1, scope, header=not index).add(columns, empty))
    scope.cells["everyone"] = rows[0].area("reached")
    return stacked(rows)


def _place_products(plan: Plan, sheet: Sheet, attribute: Attribute) -> None:
    keys, withdrawals = [step.key for step in plan.process.stage_steps], plan.process.withdrawals
    overall = plan.impact[attribute.name, END_TO_END]
    if attribute is not plan.study.counts.attributes[0]:
        sheet.section()
    against = '{attribute_name}&IF({top_group}="","",": each rate ÷ that of "&{top_group})'
    sheet.line(Live(against), "text strong", overall, plan.book.label_length + len(attribute.name) + 25)
    table = sheet.table(overall.size, overall)
    table.links = {key: Link(plan.impact[attribute.name, key]) for key in keys} | {"end": Link(overall)}
    group: Field = GROUP.but(label=attribute.name, formula="{end.group}", length=plan.book.label_length)
    table.add([group, *map(catalog.step_ratio, keys), *catalog.products(keys, withdrawals)])
    sheet.printed_columns = max(sheet.printed_columns, table.width)
    table.width = sheet.printed_columns
    table.add([*[catalog.stayed(keys)] * withdrawals, catalog.flagged_steps(keys)], head="workhead")
    impact_table.highlight_flags(table, "overall")
    plan.book.results["multiplied", attribute.name, ""] = table
    plan.findings.append((catalog.BOTTOM_LINE, table, table.size))
