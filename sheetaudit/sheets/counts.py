"""The Counts sheet: the cells to type in, and the checks beside them."""

from collections.abc import Sequence

from sheetaudit.model.counts import GROUPS, NOT_RECORDED, Attribute, Block, Row
from sheetaudit.model.record import bookmark
from sheetaudit.sheets import findings
from sheetaudit.sheets.catalog import checks
from sheetaudit.sheets.plan import Plan, TypedCounts
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.layout import Grid, Sheet, Value

_TOTALS = ("total_applicants", "total_selected")
_MOST_ROWS_CHECKED_IN_STEPS = 300  # past that, a column for each check would double the workbook


def place(plan: Plan, sheet: Sheet) -> None:
    study = plan.study
    about = "Type over the yellow cells and every sheet follows."
    if any(block.kind == GROUPS or NOT_RECORDED in block.labels(block.keys[-1]) for block in study.counts.blocks):
        about += f' People with no category go under "{NOT_RECORDED}".'
    if plan.open_stages:
        about += (
            " Rename the stages, and clear the names of any at the end that you do not need. Leave empty the rows "
            "you do not need."
        )
    elif len(study.counts.blocks) > 1 and not study.counts.separate:
        about += " The blocks describe the same people, so change them together."
    plan.title(sheet, "Counts", about)
    plan.status(sheet)
    if study.blank:
        findings.place_verdict(plan, sheet, is_first=False)
    plan.contents[sheet.name] = "The counts behind everything. Type new ones here."
    for number, block in enumerate(study.counts.blocks, 1):
        table = _place_block(plan, sheet, block)
        last = study.counts.measures(block)[-1]
        plan.book.bookmarks[bookmark("counts", number)] = table.area("label0", last)
        sheet.printed_columns = max(sheet.printed_columns, table.columns[last] + 1)
    first = plan.grid_of(study.counts.blocks[0])
    if plan.process.funnel:
        _make_stage_names_typeable(plan, first)
    sheet.portrait, sheet.fits_typing = sheet.printed_columns <= 6, True
    sheet.repeated_row = first.top - 1 if len(study.counts.blocks) == 1 else None
    sheet.frozen = (first.top if len(study.counts.blocks) == 1 else 3, 0)


def _place_block(plan: Plan, sheet: Sheet, block: Block) -> Grid:
    counts = plan.study.counts
    rows = list(block.rows)
    if block.kind == GROUPS:
        if not any(NOT_RECORDED in row.labels for row in rows):
            rows.append(Row((NOT_RECORDED,) * len(block.keys), (0,) * len(counts.measures(block))))
        rows = with_spare_rows(plan, rows)
    # A grid's rows line up with other blocks by position, so with one in the workbook no name may change.
    label_style = "text" if counts.has_grids else "text typed input"
    longest = [max(len(label) for label in block.labels(key) or [""]) for key in block.keys]
    least = 14 if counts.has_grids else 28  # room to type a longer name
    labels = [
        Field(f"label{at}", key, style=label_style, width=min(max(longest[at] + 2, least), 46))
        for at, key in enumerate(block.keys)
    ]
    numbers = [plan.measure(measure, block.kind) for measure in counts.measures(block)]
    is_first = block is counts.blocks[0]
    numbers = [
        item.but(
            style=f"{item.style} input",
            live_label="" if is_first and item.name in plan.process.reached else item.live_label,
        )
        for item in numbers
    ]
    sheet.heading(f"By {' and '.join(block.keys)}")
    table = plan.blocks[id(block)] = sheet.grid(len(rows))
    table.add([*labels, *numbers], columns_of(plan, rows, [item.name for item in (*labels, *numbers)]))
    plan.typed.append(TypedCounts(table, [*labels, *numbers], block))
    # Workings start in one column for all blocks, clear of the widest.
    table.width = max(len(other.keys) + len(counts.measures(other)) for other in counts.blocks) + 1
    add_checks(plan, table, block, [] if counts.has_grids else [item.name for item in labels], "not_groups")
    _add_names(plan, table, block, rows)
    return table


def _add_names(plan: Plan, table: Grid, block: Block, rows: Sequence[Row]) -> None:
    """What the totals find each group by. Locked names need no formulas."""
    counts = plan.study.counts
    if len(block.attributes) == 2 and counts.has_grids:
        crossed = list(map(Attribute(block.attributes, block).group_of, rows))
        table.add(workings(checks.CROSSED.but(formula="")), {"crossed": crossed})
    elif len(block.attributes) == 2:
        table.add(workings(checks.CROSSED))
    for attribute in counts.attributes:
        if attribute.block is block and not counts.has_grids:
            label = label_column(block, attribute.parts)
            table.add(workings(checks.numbering(f"number_{label}", label, f"Number: {attribute.name}")))


def label_column(block: Block, parts: Sequence[str]) -> str:
    return checks.CROSSED.name if len(parts) == 2 else f"label{block.keys.index(parts[0])}"


def with_spare_rows(plan: Plan, rows: list[Row]) -> list[Row]:
    """Spare rows go after the last group, above the people with no category."""
    at = max((index + 1 for index, row in enumerate(rows) if NOT_RECORDED not in row.labels), default=0)
    return [*rows[:at], *(Row((), ()) for _ in range(plan.study.decisions.spare)), *rows[at:]]


def columns_of(plan: Plan, rows: Sequence[Row], names: Sequence[str]) -> dict[str, list[Value]]:
    cells: list[list[Value]] = [[*row.labels, *(() if plan.study.blank else row.counts)] for row in rows]
    return {name: [row[at] if at < len(row) else None for row in cells] for at, name in enumerate(names)}


def add_checks(
    plan: Plan, table: Grid, block: Block, labels: Sequence[str], not_groups: str, more: Sequence[Field] = ()
) -> None:
    """`labels` are the columns of names that can be typed."""
    measures = plan.study.counts.measures(block)
    first = measures[0] if plan.study.blank else next(iter(table.columns))
    tests = checks.name_checks(labels, measures[-1], not_groups) if labels else []
    tests += checks.count_checks(first, block.kind, plan.process, plan.open_stages)
    tests += [*more, checks.move_check([next(iter(table.columns)), measures[0], measures[-1]])]
    columns = (
        [checks.all_in_one(tests)]
        if not labels and table.size > _MOST_ROWS_CHECKED_IN_STEPS
        else [*tests, checks.row_check(tests)]
    )
    table.add(workings(columns, checks.FAILING_ROW))
    typed = table.area(next(iter(table.columns)), measures[-1])
    table.on.highlight(typed, '${row_check}<>""', "problem", table)
    if table.header:
        numbers, has_total = table.area(measures[0], measures[-1]), not table.cells.keys().isdisjoint(_TOTALS)
        table.cells["frame"] = typed._replace(top=typed.top - 1, height=table.size + 2, width=1)
        table.cells["below"] = numbers._replace(top=numbers.top + table.size + has_total, height=1)
        plan.check(f"The table by {' and '.join(block.keys)} is whole", checks.intact(table.size + 2), table)
    about = f"Counts by {' and '.join(block.keys)}"
    plan.check(about if table.header else f"{about}, not recorded", checks.first_failing_row(table.sheet), table)


def _make_stage_names_typeable(plan: Plan, table: Grid) -> None:
    reached = plan.process.reached
    names = table.area(reached[0], reached[-1])._replace(top=table.top - 1, height=1)
    plan.book.names.cells["stage_names"] = plan.book.bookmarks[bookmark("stages")] = names
    for index in range(len(reached)):
        plan.book.names.cells[f"stage{index}"] = cell = names.cell(0, index)
        table.on.styles[cell.top, cell.left] = "head typed input"
