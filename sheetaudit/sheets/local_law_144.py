"""The page to publish under NYC Local Law 144 (6 RCNY 5-301 and 5-303). The law has no 0.80 line and no test."""

from collections.abc import Sequence

from sheetaudit.model.counts import Attribute
from sheetaudit.model.process import END_TO_END, Step
from sheetaudit.model.record import LL144_TEXTS, bookmark, justification_key
from sheetaudit.model.study import Topic
from sheetaudit.sheets import impact_table
from sheetaudit.sheets.catalog import local_law_144 as catalog
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, say
from sheetaudit.workbook.layout import Grid, Sheet
from sheetaudit.workbook.references import Link
from sheetaudit.workbook.wording import when


def place(plan: Plan) -> None:
    """A tool acts at one step, so a funnel gets a page for each, and the employer publishes the right one."""
    steps = [step for step in plan.process.steps if step.key != END_TO_END]
    pages = [[step] for step in steps] if plan.process.funnel else [steps]
    for number, page in enumerate(pages):
        sheet = plan.book.add_sheet(
            f"Local Law 144 ({page[0].name})" if len(pages) > 1 else "Local Law 144", portrait=len(page) == 1
        )
        sheet.one_page, sheet.fits_typing, sheet.numbered = True, True, False
        plan.contents[sheet.name] = "The summary to publish. Fill in its yellow cells."
        _place_page(plan, sheet, page, is_first=not number)


def _place_page(plan: Plan, sheet: Sheet, steps: Sequence[Step], is_first: bool) -> None:
    plan.title(sheet, "Summary of bias audit results", catalog.SUBTITLE)
    alarm = sheet.line(say(when("problems", {0: ""}, "{overall_check}"), "text"))
    sheet.highlight(alarm, f'{alarm.absolute}<>""', "problem", plan.book.names)
    for number, label in enumerate(LL144_TEXTS):
        at, name = (sheet.row, 1), f"ll144_text{number}"
        sheet.put((sheet.row, 0), label, "text strong row")
        sheet.spans[at] = 0
        room = 640 if "Explanation" in label else 240 if "data" in label else 0
        if is_first:
            cell = plan.book.names.cells[name] = sheet.put(at, plan.text(label), "text typed input", length=room)
            plan.book.bookmarks[bookmark("text", label)] = cell
        else:
            sheet.put(at, "See the first Local Law 144 page.", "text row")
        sheet.row += 1
    attributes = {attribute.name: attribute for attribute in plan.study.counts.attributes}
    for number, name in enumerate(plan.study.ll144, 1):
        table = _place_table(plan, sheet, attributes[name], steps, is_first)
        if is_first:
            plan.book.bookmarks[bookmark("categories", number)] = table.area("group")
            plan.book.bookmarks[bookmark("justifications", number)] = table.area("justification")
    sheet.row += 1
    if len(plan.study.ll144) < 3:
        sheet.line(catalog.NO_INTERSECTION, "text strong")
    scores = [text for topic, text in plan.study.source.notes if topic is Topic.MEDIAN]
    scoring = (
        [catalog.SCORING.format(side="below" if plan.process.low_is_better else "above"), *scores]
        if any(step.key == "above" for step in steps)
        else []
    )
    sheet.line(" ".join([catalog.METHOD, *scoring]))
    sheet.line(catalog.AUDITOR)


def _place_table(plan: Plan, sheet: Sheet, attribute: Attribute, steps: Sequence[Step], is_first: bool) -> Grid:
    name = attribute.name
    impacts = {step.key: plan.impact[name, step.key] for step in steps}
    first = impacts[steps[0].key]
    sheet.heading(say("{attribute_name}, {step_name}") if plan.process.funnel else name, first)
    table = sheet.grid_like(first)
    table.links = {key: Link(impact) for key, impact in impacts.items()}
    longest = max(map(len, attribute.groups))
    table.add([Field("group", "Category", f"{{{steps[0].key}.group}}", width=50, length=longest)])
    for step in steps:
        _, base, passed = impact_table.count_columns(plan, name, step)
        table.row_keys = [("ll144", name, step.key), ("impact", name, step.key)]
        table.add(impact_table.worded(plan, item, step) for item in catalog.columns(step.key, base.label, passed.label))
    if is_first:
        texts = [plan.text(justification_key(name, group)) for group in attribute.groups]
        texts += [None] * (table.size - len(texts))
        table.add([catalog.JUSTIFICATION], {"justification": texts})
    sheet.put((sheet.row, 0), catalog.UNKNOWN, "text total")
    for column in range(1, table.width):
        sheet.put((sheet.row, column), None, "total")
    for step in steps:
        at = (sheet.row, table.columns[f"{step.key}_applicants"])
        sheet.place(at, Field("", "", "{not_recorded}", "count total", result="not_recorded"), impacts[step.key])
    sheet.row += 1
    return table
