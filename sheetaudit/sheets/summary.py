"""The first sheet of a richer workbook, to be read in a minute."""

from sheetaudit.sheets import findings, funnel, group_chart, impact_table
from sheetaudit.sheets.catalog import checks
from sheetaudit.sheets.catalog import summary as catalog
from sheetaudit.sheets.catalog.phrases import whole
from sheetaudit.sheets.plan import HOW_TO_READ, Plan
from sheetaudit.workbook.fields import Field, Live
from sheetaudit.workbook.layout import Chart, Sheet, Table, stacked
from sheetaudit.workbook.references import Area, Link, Scope


def place(plan: Plan, sheet: Sheet) -> None:
    plan.title(sheet, plan.book.title)
    _place_scope(plan, sheet)
    plan.status(sheet, checks.overall(plan.study.blank, "in the yellow cells of the Counts sheet"))
    sheet.heading("Findings")
    findings.place_most_serious(plan, sheet)
    if len(plan.process.steps) > 1:
        sheet.chart(_ratios_by_step(plan))
    else:
        sheet.chart(group_chart.chart(plan, [table for each, _, table in plan.tables() if len(each.parts) == 1]))
    if plan.process.funnel:
        sheet.chart(funnel.chart(plan))
    sheet.heading("The lowest ratio in each table")
    _place_overview(plan, sheet)
    sheet.one_page = len(plan.impact) <= 6
    sheet.line(HOW_TO_READ)
    _place_links(plan, sheet)


def _place_scope(plan: Plan, sheet: Sheet) -> None:
    study, process, scope = plan.study, plan.process, Scope(plan.book.names)
    scope.links["first"] = Link(plan.block_table(study.counts.blocks[0]))
    people = "+".join(f"SUM({{first.{measure}:all}})" for measure in process.steps[0].entered)
    what = "The favorable outcome is described on the Decisions sheet."
    if len(process.steps) == 1:
        what = f"The favorable outcome: {plan.step_name(process.steps[0])}."
    about = f"compared by {', '.join(attribute.name for attribute in study.counts.attributes)}."
    about += "" if process.funnel else f" {what}"
    about += "" if study.blank else f" Source: {study.source.name}."
    plan.workings.row += 1
    plan.workings.panel([Field("about", "Scope", style="piece")], scope, {"about": about})
    last = "INDEX({stage_names},1,MAX(1,{stages_used}))"
    followed = f'"followed from "&{{stage0}}&" to "&{last}&" and "&' if process.funnel else ""
    count = f'IF({people}>0,{whole(people)}&" people, ","People ")&'
    opening = '"Separate tables, "&' if study.counts.separate else count
    sheet.line(Live(f"{opening}{followed}{{about}}"), "text", scope, len(about) + 70)


def _place_overview(plan: Plan, sheet: Sheet) -> None:
    rows: list[Table] = []
    for attribute, step, table in plan.tables():
        longest = max([plan.book.label_length * bool(plan.study.decisions.spare), *map(len, attribute.groups)])
        lengths = {"table": len(attribute.name) + len(step.name) + 2, "lowest": longest + 17, "top": longest + 17}
        lengths["caution"] = 36 if table.size < 3 else 64 + min(catalog.ROOM_FOR_NAMES, longest * (table.size - 2))
        columns = [item.but(length=lengths.get(item.name, 0)) for item in catalog.OVERVIEW]
        rows.append(sheet.table(1, table, header=not rows).add(columns))
        impact_table.highlight_flags(rows[-1], "verdict")


def _ratios_by_step(plan: Plan) -> Chart:
    sheet, names = plan.workings, [attribute.name for attribute in plan.study.counts.attributes]
    sheet.row += 1
    rows: list[Table] = []
    for step in plan.process.steps:
        row = sheet.table(1, plan.impact[names[0], step.key], header=not rows)
        row.add([Field("category", "Chart: step", "{step_name}")])
        for number, name in enumerate(names):
            row.links[f"table{number}"] = Link(plan.impact[name, step.key])
            row.add([Field(f"ratio{number}", name, catalog.lowest_ratio(f"table{number}"), "ratio")])
        rows.append(row.add([group_chart.THRESHOLD_LINE]))
    data = stacked(rows)
    return Chart(
        "The lowest impact ratio at each step, against the threshold",
        "Columns for the lowest impact ratio of each attribute at each step, with a dashed line at the threshold.",
        data.area("category"),
        [
            *(group_chart.series(data, f"ratio{number}") for number in range(len(names))),
            group_chart.threshold_line(data),
        ],
        "0.000",
    )


def _place_links(plan: Plan, sheet: Sheet) -> None:
    sheet.heading("The detail")
    contents = {"Decisions": "Who was counted and how, the settings, and the source."} | plan.contents
    for name, about in (contents | {"Formulas": "Each formula in words, with a link to a cell that holds it."}).items():
        sheet.links[sheet.row, 0] = Area(name, 0, 0)
        sheet.put((sheet.row, 0), name, "text link")
        sheet.spans[sheet.row, 1] = 0
        sheet.put((sheet.row, 1), about, "text")
        sheet.row += 1
