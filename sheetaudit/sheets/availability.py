"""The Availability sheet, which is its workbook's first and holds the cells to type in."""

from dataclasses import replace

from sheetaudit.model.availability import SOURCE, Standing, groups_in
from sheetaudit.model.counts import NOT_RECORDED, Block
from sheetaudit.model.record import bookmark
from sheetaudit.sheets import counts, findings
from sheetaudit.sheets.catalog import availability as catalog
from sheetaudit.sheets.group_chart import series
from sheetaudit.sheets.plan import Plan, TypedCounts
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.layout import Chart, Grid, Sheet
from sheetaudit.workbook.references import Scope

_ABOUT = (
    "Each group's people against its share of the labor market. It is a comparison, not a target. List everybody, "
    "each in one group, for one job group. Type over the yellow cells and everything follows."
)
_HOW_TO_READ = (
    "The result is only as good as the availability, which should describe the people who are qualified for these "
    'jobs, in the area that you recruit from. A gap means "look closer": it does not say why. Finding none proves '
    "nothing. A shortfall is not a hiring target. Check current federal, state and local law. Nothing here is legal "
    "advice."
)
_BEFORE_THE_CHART = 3  # findings
_MOST_LABELED = 8  # groups. Bars that lie flat have no axis, so each needs its label


def place(plan: Plan) -> None:
    (block,) = plan.study.counts.blocks
    name, sheet = block.keys[0], plan.book.add_sheet("Availability", portrait=True)
    head = Scope(plan.book.names, ("availability", name, ""))
    plan.book.title = "Availability review"
    plan.title(sheet, plan.book.title, _ABOUT)
    plan.status(sheet, is_first=True)
    findings.place_verdict(plan, sheet, words=catalog.VERDICT, scope=head)
    _place_source(plan, sheet)
    table = _place_table(plan, sheet, block, head)
    _place_unrecorded(plan, table, block, head)
    plan.workings.row += 1
    plan.workings.panel(catalog.HEAD, table)
    head.cells |= table.cells
    for finding in catalog.FINDINGS:
        plan.tell(finding, table, name)
    plan.tell(catalog.UNCOUNTED, head, name)
    findings.place(plan)
    _place_findings(plan, sheet, table)


def _place_source(plan: Plan, sheet: Sheet) -> None:
    row = sheet.row + 1
    sheet.row, sheet.spans[row, 1] = row + 2, 0
    sheet.put((row, 0), SOURCE, "text gray")
    plan.book.bookmarks[bookmark("text", SOURCE)] = sheet.put((row, 1), plan.text(SOURCE), "text typed input", 180)


def _typed_columns(plan: Plan, block: Block) -> list[Field]:
    longest, titles = plan.book.label_length, dict(block.kind.titles)
    return [
        Field("group", block.keys[0], style="text typed input", width=min(max(longest + 2, 24), 46), length=longest),
        Field("selected", titles["selected"], style="count input", total="SUM({selected:all})"),
        Field("availability", titles["availability"], style="percent2 input", total="SUM({availability:all})"),
    ]


def _place_table(plan: Plan, sheet: Sheet, block: Block, head: Scope) -> Grid:
    rows, typed = counts.with_spare_rows(plan, groups_in(block)), _typed_columns(plan, block)
    values = counts.columns_of(plan, rows, [item.name for item in typed])
    table = sheet.grid(len(rows), head, head.key)
    table.add_names(typed[0], values["group"]).add(typed[1:], values).add(catalog.RESULTS)
    table.add_total("All groups", [*typed, *catalog.RESULTS])
    sheet.printed_columns, sheet.one_page = table.width, len(rows) <= 20
    sheet.highlight(table.area("share", "reading"), f'${{reading}}="{Standing.FAR_FEWER}"', "alarm", table)
    table.width += 1
    table.add(catalog.WORKINGS)
    counts.add_checks(plan, table, block, ["group"], "not_groups_or_unknown", [catalog.SHARE_CHECK])
    for label, formula in catalog.TABLE_CHECKS.items():
        plan.check(label, formula, table)
    plan.typed.append(TypedCounts(table, typed, block))
    plan.book.bookmarks[bookmark("counts", 1)] = table.area("group", "availability")
    return table


def _place_unrecorded(plan: Plan, table: Grid, block: Block, head: Scope) -> None:
    """They have a count, and no availability."""
    sheet, (group, selected, _) = table.on, _typed_columns(plan, block)
    people = sum(row.counts[0] for row in block.rows if row.labels == (NOT_RECORDED,))
    sheet.row += 1
    rest, columns = sheet.grid(1, header=False), [group.but(style="text"), selected]
    rest.add(columns, {"group": [NOT_RECORDED], "selected": [None if plan.study.blank else people]})
    sheet.spans[rest.top, 3] = 0
    sheet.put((rest.top, 3), "People with no category are in no group and not in the total.", "note indented")
    head.cells["not_recorded"] = rest.area("selected")
    rest.width = table.columns["count_check"]
    counts.add_checks(plan, rest, replace(block, kind=replace(block.kind, titles=block.kind.titles[:1])), [], "")
    plan.typed.append(TypedCounts(rest, columns, block))
    plan.book.bookmarks[bookmark("counts", 1, "more")] = rest.area("group")._replace(width=3)


def _place_findings(plan: Plan, sheet: Sheet, table: Grid) -> None:
    sheet.heading("Findings")
    findings.place_list(plan, sheet, range(_BEFORE_THE_CHART))
    sheet.chart(
        Chart(
            "Each group's share, against its availability",
            "Two bars for each group: its share of the people counted, and its share of the labor market.",
            table.area("group"),
            [series(table, "share"), series(table, "availability")],
            "0.0%",
            horizontal=table.size <= _MOST_LABELED,
            highest=1 if plan.study.blank else None,
        )
    )
    sheet.line(_HOW_TO_READ)
    findings.place_the_rest(plan, sheet, _BEFORE_THE_CHART)
