"""The Checks sheet: every test of the typed counts and settings."""

from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.model.text import fold
from sheetaudit.sheets.catalog import checks as catalog
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.layout import Grid, Sheet, stacked
from sheetaudit.workbook.references import Link

_LABEL = Field("check", "Check", width=56)


def place(plan: Plan, sheet: Sheet) -> None:
    names = plan.book.names
    plan.title(sheet, "Checks", "A check is empty while all is well. If any fails, no rate or finding is given.")
    sheet.printed_rows, sheet.printed_columns = sheet.row, 3
    plan.check("Settings", catalog.SETTINGS if plan.study.has_applicants else catalog.ALPHA)
    if plan.process.funnel:
        plan.check("Stage names", catalog.stage_names(2 if plan.open_stages else len(plan.process.stages)))
    if plan.process.funnel and not plan.open_stages:
        plan.check("The offer's stage", catalog.offer_is_still(plan.process.offer))
    has_open_names = (plan.study.blank or not plan.study.has_applicants) and len(plan.study.counts.names) == 1
    if has_open_names:
        plan.check("The groups are of one attribute", catalog.ONE_ATTRIBUTE)
    rows: list[Grid] = []
    for label, formula, scope in plan.checks:
        row = sheet.grid(1, scope, header=not rows)
        rows.append(row.add(workings(_LABEL, catalog.FAILS, catalog.MESSAGE.but(formula=formula)), {"check": [label]}))
    names.links["checks"] = Link(stacked(rows))
    sheet.row += 1
    sheet.panel(workings(catalog.PROBLEMS, catalog.FIRST_PROBLEM), names)
    if plan.study.blank:
        counted = "{rows_in_groups}" if plan.study.paste_words else "COUNT({typed0})"
        sheet.panel(workings(Field("anyone", "Counts typed so far", counted, "count")), names)
    if plan.process.funnel:
        _place_stage_names(plan, sheet)
    _place_reserved_names(plan, sheet)
    if has_open_names:
        _place_usual_names(plan, sheet)


def _place_usual_names(plan: Plan, sheet: Sheet) -> None:
    for typed, columns, _ in plan.typed[:1]:  # pasted rows bring their own names
        plan.book.names.cells["typed_groups"] = typed.area(columns[0].name)
    kinds = {name: number for number, names in enumerate(catalog.USUAL_NAMES, 1) for name in names}
    sheet.row += 1
    table = sheet.grid(len(kinds)).add(
        workings(catalog.USUAL_NAME_COLUMNS), {"usual_name": list(kinds), "kind": list(kinds.values())}
    )
    plan.book.names.links["usual"] = Link(table)


def _place_stage_names(plan: Plan, sheet: Sheet) -> None:
    sheet.panel(workings(Field("stages_used", "Stages with a name", "COUNTA({stage_names})", "count")), plan.book.names)
    sheet.row += 1
    numbers = range(1, len(plan.process.stages) + 1)
    table = sheet.grid(len(numbers))
    stage = Field("stage", "Stage", 'TRIM(INDEX({stage_names},1,{stage_number})&"")')
    words = [word for word in catalog.UNFAVORABLE_WORDS if word not in " ".join(plan.process.stages).casefold()]
    columns = [
        stage,
        Field("stage_number", "Number", style="index"),
        catalog.MISPLACED,
        catalog.unfavorable(words),
        catalog.IF_AN_OFFER,
    ]
    table.add(workings(columns), {"stage_number": numbers})
    plan.book.names.links["stages"] = Link(table)
    sheet.panel(workings(catalog.OFFER_STEP), plan.book.names)


def _place_reserved_names(plan: Plan, sheet: Sheet) -> None:
    counts = plan.study.counts
    used = {fold(group) for attribute in counts.attributes for group in attribute.groups}
    reserved = [*(name for name in catalog.NOT_GROUPS if fold(name) not in used), NOT_RECORDED]
    sheet.row += 1
    table = sheet.grid(len(reserved)).add([Field("name", "Names that are not groups")], {"name": reserved})
    area = table.area("name")
    plan.book.names.cells |= {"not_groups_or_unknown": area, "not_groups": area._replace(height=area.height - 1)}
