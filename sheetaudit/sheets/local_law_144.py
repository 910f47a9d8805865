"""The page to publish under NYC Local Law 144 (6 RCNY 5-301 and 5-303). The law has no 0.80 line and no test."""

from collections.abc import Mapping, Sequence

from sheetaudit.model.counts import Attribute
from sheetaudit.model.local_law_144 import CATEGORIES, CATEGORY_NOTES, EEO1_SPELLINGS, PAGE, pages
from sheetaudit.model.process import Step
from sheetaudit.model.record import LL144_TEXTS, bookmark, justification_key
from sheetaudit.model.study import Topic
from sheetaudit.sheets import impact_table
from sheetaudit.sheets.catalog import local_law_144 as catalog
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, say, workings
from sheetaudit.workbook.layout import Grid, Sheet
from sheetaudit.workbook.references import Link, Scope


def place(plan: Plan) -> None:
    study, all_pages = plan.study, pages(plan.process)
    attributes = {attribute.name: attribute for attribute in study.counts.attributes}
    spellings = {
        name: _place_spellings(plan, name, listed) for name, listed in zip(study.ll144, EEO1_SPELLINGS, strict=False)
    }
    typed: dict[str, Grid] = {}  # the first page's tables, which hold the justifications for every page
    for steps in all_pages:
        is_first = steps is all_pages[0]
        sheet = _add_page(plan, steps, is_alone=len(all_pages) == 1)
        page = Scope(plan.book.names, (PAGE, "", steps[0].key))
        _place_details(plan, sheet, page, is_first)
        for number, name in enumerate(study.ll144, 1):
            choices = _place_choices(plan, name, steps, spellings.get(name))
            table = _place_table(plan, sheet, attributes[name], steps, choices, is_first)
            choices.links["typed"] = Link(typed.setdefault(name, table))
            page.links[f"table{number}"] = Link(choices)
            if is_first:
                plan.book.bookmarks[bookmark("categories", number)] = table.area("group")
                plan.book.bookmarks[bookmark("justifications", number)] = table.area("justification")
        plan.workings.row += 1
        plan.workings.panel([catalog.justifications_owed(list(page.links))], page)
        _place_method(plan, sheet, steps)


def _add_page(plan: Plan, steps: Sequence[Step], is_alone: bool) -> Sheet:
    name = "Local Law 144" if is_alone else f"Local Law 144 ({steps[0].name})"
    sheet = plan.book.add_sheet(name, portrait=len(steps) == 1)
    sheet.one_page, sheet.fits_typing, sheet.numbered = True, True, False
    plan.title(sheet, "Summary of bias audit results", catalog.SUBTITLE)
    return sheet


def _place_details(plan: Plan, sheet: Sheet, page: Scope, is_first: bool) -> None:
    """They are typed on the first page, and the others show them."""
    where = "in its yellow cells" if is_first else "on the first Local Law 144 page"
    plan.contents[sheet.name] = f"The summary to publish. Type its details {where}."
    alarm = sheet.line(catalog.alarm("it beside the category" if is_first else f"it {where}"), scope=page)
    sheet.highlight(alarm, f'{alarm.absolute}<>""', "problem", page)
    for number, label in enumerate(LL144_TEXTS):
        at, name, text = (sheet.row, 1), f"ll144_text{number}", plan.text(label)
        sheet.put((sheet.row, 0), label, "text strong row")
        sheet.spans[at] = 0
        room = max(len(text or ""), 480 if "Explanation" in label else 200 if "data" in label else 0)
        if is_first:
            cell = plan.book.names.cells[name] = sheet.put(at, text, "text typed input", length=room)
            plan.book.bookmarks[bookmark("text", label)] = cell
        else:
            sheet.place(at, say(f"{{{name}}}", "text row", room), page)
        sheet.row += 1


def _place_spellings(plan: Plan, attribute: str, spellings: Sequence[str]) -> Grid:
    plan.workings.heading(f"Local Law 144: names in {attribute} that are taken for EEO-1 categories")
    return plan.workings.grid(len(spellings)).add(workings(catalog.SPELLING), {"spelling": spellings})


def _place_choices(plan: Plan, attribute: str, steps: Sequence[Step], spellings: Grid | None) -> Grid:
    """Which categories are left out. This is among the workings, so that the page holds only what is published."""
    plan.workings.heading(f"Local Law 144: categories of {attribute} left out ({', '.join(s.name for s in steps)})")
    grid = plan.workings.grid_like(plan.impact[attribute, steps[0].key])
    grid.links = {step.key: Link(plan.impact[attribute, step.key]) for step in steps}
    fields = [Field("category", "Category", "{group}", length=plan.book.label_length), catalog.IS_JUSTIFIED]
    for step in steps:
        fields += catalog.choosing(step.key)
    fields += catalog.over_the_page([step.key for step in steps])
    if spellings:
        grid.links["eeo1"] = Link(spellings)
        fields.append(catalog.IS_NOT_EEO1)
    return grid.add(workings(fields))


def _place_table(
    plan: Plan, sheet: Sheet, attribute: Attribute, steps: Sequence[Step], choices: Grid, is_first: bool
) -> Grid:
    name = attribute.name
    sheet.heading(say("{attribute_name}, {step_name}") if plan.process.funnel else name, choices)
    table = sheet.grid_like(choices)
    longest = max(map(len, attribute.groups))
    table.add([Field("group", "Category", f"{{{steps[0].key}.group}}", width=42, length=longest)])
    for step in steps:
        columns = catalog.columns(step.key, *_count_labels(plan, name, step))
        table.add((impact_table.worded(plan, item, step) for item in columns), key=(CATEGORIES, name, step.key))
        sheet.highlight(table.area(f"{step.key}_ratio"), f"NOT(ISNUMBER({{{step.key}_ratio}}))", "quiet", table)
    notes = (CATEGORY_NOTES, name, steps[0].key)
    table.add([catalog.note(has_spellings="eeo1" in choices.links, steps=len(steps))], key=notes)
    sheet.highlight(table.area("note"), 'ISNUMBER(FIND("owed",{note}))', "alarm", table)
    sheet.highlight(table.area("note"), 'COUNT(FIND("Not left out",{note}),FIND("some rates",{note}))>0', "flag", table)
    texts = [plan.text(justification_key(name, group)) for group in attribute.groups]
    if is_first:
        table.add([catalog.JUSTIFICATION], {"justification": texts + [None] * (table.size - len(texts))})
    else:
        table.add([catalog.COPIED_JUSTIFICATION], key=notes)
        sheet.lengths |= {(row, table.width - 1): len(text) for row, text in enumerate(texts, table.top) if text}
    _place_unknown(sheet, table, {step.key: plan.impact[name, step.key] for step in steps})
    return table


def _count_labels(plan: Plan, attribute: str, step: Step) -> tuple[str, str]:
    if plan.process.funnel and step in plan.process.stage_steps:
        return "Applicants", "Moved forward"
    _, base, passed = impact_table.count_columns(plan, attribute, step)
    return base.label, passed.label


def _place_unknown(sheet: Sheet, table: Grid, impacts: Mapping[str, Grid]) -> None:
    sheet.put((sheet.row, 0), catalog.UNKNOWN, "text total")
    for column in range(1, table.width):
        sheet.put((sheet.row, column), None, "total")
    for step, impact in impacts.items():
        at = (sheet.row, table.columns[f"{step}_applicants"])
        sheet.place(at, Field("", "", "{not_recorded}", "count total", result="not_recorded"), impact)
    sheet.row += 1


def _place_method(plan: Plan, sheet: Sheet, steps: Sequence[Step]) -> None:
    sheet.row += 1
    if len(plan.study.ll144) < 3:
        sheet.line(catalog.NO_INTERSECTION, "text strong")
    sheet.line(" ".join([*dict.fromkeys(_rate_in_words(plan, step) for step in steps), catalog.RATIO]))
    sheet.line(f"{catalog.LEAVING_OUT} {catalog.EEO1}")
    sheet.line(catalog.AUDITOR)


def _rate_in_words(plan: Plan, step: Step) -> str:
    process = plan.process
    side = "below" if process.low_is_better else "above"
    if step.key == "above":
        medians = [text for topic, text in plan.study.source.notes if topic is Topic.MEDIAN]
        return " ".join([catalog.SCORING.format(side=side), *medians])
    rate = impact_table.worded(plan, Field("", "selection rate"), step).label
    if step.key == "cutoff":
        return catalog.CUTOFF.format(side=side, cutoff=_cutoff(plan))
    if process.scored:  # the page then has several rates, so it says which this is
        return catalog.RATE_BESIDE_SCORES.format(outcome=process.favorable.lower(), column=step.name)
    return catalog.RATE.format(rate=rate, outcome="moved forward" if process.funnel else process.favorable.lower())


def _cutoff(plan: Plan) -> str:
    cutoff = plan.study.decisions.cutoff
    return "" if cutoff is None else f" of {float(cutoff):.15g}"
