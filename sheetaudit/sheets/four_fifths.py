"""The first sheet of a workbook with one table, whose counts are typed straight into it."""

from collections.abc import Mapping, Sequence

from sheetaudit.model import pasted
from sheetaudit.model.counts import NOT_RECORDED, Row
from sheetaudit.model.decisions import SETTINGS, Decisions
from sheetaudit.model.record import bookmark
from sheetaudit.model.study import Study
from sheetaudit.sheets import counts, findings, group_chart, impact_table
from sheetaudit.sheets.catalog import checks
from sheetaudit.sheets.catalog import pasted as from_rows
from sheetaudit.sheets.catalog.headline import THRESHOLD
from sheetaudit.sheets.plan import HOW_TO_READ, Plan, TypedCounts
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.layout import Grid, Sheet, Value

_BEFORE_THE_CHART = 2  # findings


def suits(study: Study) -> bool:
    process = study.counts.process
    one_attribute = len(study.counts.blocks) == len(study.counts.blocks[0].keys) == 1
    return one_attribute and len(process.measures) == 2 and not process.funnel


def may_be_bare(study: Study) -> bool:
    """Whether the unguarded formulas are right for these counts. `checks.BARE_COUNTS` asks the same of typed ones."""
    decisions = study.decisions
    if (
        decisions.spare
        or study.references
        or any(getattr(decisions, name) != getattr(Decisions(), name) for name in SETTINGS)
    ):
        return False
    groups = [row.counts for row in study.counts.blocks[0].rows if row.labels != (NOT_RECORDED,)]
    sizes = [size for size, _ in groups]
    tiny = sum(size < decisions.small and (size < 5 or size * 50 < sum(sizes)) for size in sizes)
    return all(sizes) and any(selected for _, selected in groups) and (not tiny or len(sizes) - tiny < 2)


def place(plan: Plan, sheet: Sheet) -> None:
    book, block, step = plan.book, plan.study.counts.blocks[0], plan.process.steps[0]
    name = block.keys[0]
    rows = counts.with_spare_rows(plan, [row for row in block.rows if row.labels != (NOT_RECORDED,)])
    group, *numbers = impact_table.count_columns(plan, name, step)
    typed = [group.but(style="text typed input"), *(item.but(style="count input") for item in numbers)]
    names = [item.name for item in typed]
    table = _place_table(plan, sheet, len(rows), typed, counts.columns_of(plan, rows, names))
    unknown = next((row for row in block.rows if row.labels == (NOT_RECORDED,)), Row((NOT_RECORDED,), (0, 0)))
    rest = sheet.grid(1, header=False)
    rest.add([group, *typed[1:]], counts.columns_of(plan, [unknown], names))
    _note_unrecorded(table, rest)

    rest.width = table.width + 3  # under the same checks of the table above
    for part, columns, labels in ((table, typed, ["group"]), (rest, [group, *typed[1:]], [])):
        part.columns |= dict(zip(plan.process.measures, (1, 2), strict=True))
        counts.add_checks(plan, part, block, labels, "not_groups_or_unknown")
        plan.typed.append(TypedCounts(part, columns, block))
    impact_table.place_single_figures(plan, table, name, step)
    book.bookmarks[bookmark("counts", 1)] = table.area("group", "selected")
    book.bookmarks[bookmark("counts", 1, "more")] = rest.area("group", "selected")
    if book.bare:
        plan.check("The short formulas still apply: counts", checks.BARE_COUNTS, table)
        plan.check("The short formulas still apply: settings", checks.BARE_SETTINGS)


def _place_table(
    plan: Plan, sheet: Sheet, size: int, columns: Sequence[Field], values: Mapping[str, Sequence[Value]]
) -> Grid:
    book, name, step = plan.book, plan.study.counts.names[0], plan.process.steps[0]
    if plan.study.blank:  # its empty rows would push the verdict off the first screen
        plan.status(sheet, is_first=True)
        findings.place_verdict(plan, sheet)
    table = impact_table.new_grid(plan, sheet, size, name, step)
    threshold = THRESHOLD.but(name="threshold", formula="", style="share" if book.bare else "share input")
    impact_table.fill(plan, table, name, step, columns, values)
    # The worked example keeps its first six columns clear.
    impact_table.place_headline(plan, table, step, threshold, beside=impact_table.KEY_COLUMNS - 1)
    book.names.cells["threshold"] = table.cells["threshold"]
    table.defined["threshold"] = book.names.defined["threshold"]
    sheet.frozen, sheet.one_page = (table.top, 1), size <= 8
    sheet.printed_title = "Adverse-impact review: the four-fifths check"
    sheet.portrait = sheet.one_page or not plan.process.adverse
    if not plan.process.adverse:  # through the reading, or the type would be too small
        sheet.printed_columns = table.columns["reading"] + 1

    sheet.row += 1
    return table


def _note_unrecorded(table: Grid, rest: Grid) -> None:
    sheet = table.on
    sheet.spans[rest.top, 3] = impact_table.KEY_COLUMNS - 3
    sheet.put((rest.top, 3), "People with no category are in no group and no ratio.", "note indented")
    table.cells |= {"not_recorded": rest.area("applicants"), "unrecorded_selected": rest.area("selected")}


def place_from_rows(plan: Plan, sheet: Sheet) -> None:
    """The same table, whose counts come from pasted rows, and are withheld while any check fails."""
    name, step = plan.study.counts.names[0], plan.process.steps[0]
    group, applicants, selected = impact_table.count_columns(plan, name, step)
    sources = {group: "counted_as", applicants: "group_decided", selected: "group_favorable"}
    columns = [item.but(formula=from_rows.of_group(each), guard=from_rows.HAS_GROUP) for item, each in sources.items()]
    table = _place_table(plan, sheet, plan.study.decisions.spare, columns, {})
    rest = sheet.grid(1, key=pasted.UNRECORDED, header=False)
    unrecorded = {applicants: "{rows_unrecorded}", selected: from_rows.FAVORABLE_UNRECORDED}
    numbers = [item.but(formula=formula, guard="{problems}=0", otherwise="0") for item, formula in unrecorded.items()]
    rest.add([group, *numbers], {"group": [NOT_RECORDED]})
    _note_unrecorded(table, rest)
    impact_table.place_single_figures(plan, table, name, step)


def place_findings(plan: Plan, sheet: Sheet) -> None:
    (table,) = plan.impact.values()
    sheet.heading("Findings")
    status = plan.status(sheet, is_first=not plan.study.blank)
    if plan.book.bare:
        sheet.highlight(table.area("rate", "four_fifths"), checks.FAILING, "void", status)
        sheet.highlights.insert(0, sheet.highlights.pop())  # ahead of the red of a flag
    findings.place_verdict(plan, sheet, is_first=not plan.study.blank)
    findings.place_first(plan, sheet, _BEFORE_THE_CHART)
    sheet.chart(group_chart.chart(plan, [table]))
    sheet.line(HOW_TO_READ)
    typing = "Type over the yellow cells and everything follows. More results and the workings stand to the right."
    if plan.study.paste_words:
        typing = "The counts come from the Paste sheet, which holds people's rows. More results stand to the right."
    if plan.book.bare:
        typing += " The settings are locked, because the short formulas here rely on them."
    sheet.line(typing)
    findings.place_the_rest(plan, sheet, _BEFORE_THE_CHART)
