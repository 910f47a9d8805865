"""Anyone else's table: each printed rate, ratio and flag against its own counts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from sheetaudit.errors import InputError, quoted
from sheetaudit.inputs import attributes, headers
from sheetaudit.inputs.count_rows import CountRows, read_rows
from sheetaudit.inputs.count_totals import CountRow
from sheetaudit.inputs.counts_layout import as_counts
from sheetaudit.inputs.counts_shape import attribute_column, measures_of
from sheetaudit.inputs.numbers import Notation
from sheetaudit.inputs.sources import is_spreadsheet, open_table
from sheetaudit.inputs.spreadsheet import Page, SheetTable, pages_with_tables, read_pages
from sheetaudit.inputs.table import Table
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.text import fold
from sheetaudit.verification.printed import printed_columns
from sheetaudit.verification.published_figures import Checker, Counted
from sheetaudit.verification.report import Verification
from sheetaudit.workbook.engine import Engine, Unloadable
from sheetaudit.workbook.references import Area
from sheetaudit.workbook.stored_values import clear_false_zeros

_MOST_CELLS_TO_CALCULATE = 200_000


def verify_published(path: Path) -> Verification:
    report, refusals = Verification(), []
    for table in _tables(path):
        try:
            _verify_table(table, report)
        except _NothingToCheck as refusal:
            refusals.append(refusal)
            report.notes.append(f"The sheet {quoted(table.sheet)} has no table that could be checked.")
    if not report.formulas and not report.problems:
        raise refusals[0] if refusals else InputError(f"{path.name} prints no rate, ratio or flag to check.")
    return report


class _NothingToCheck(InputError):
    pass


def _tables(path: Path) -> Iterator[Table]:
    if not is_spreadsheet(path):
        yield open_table(path, Decisions())
        return
    pages = pages_with_tables(read_pages(path, None), Decisions())
    if sum(len(row) for page in pages for row in page.grid) <= _MOST_CELLS_TO_CALCULATE:
        # Only xlsx loads, and anything else is checked by its stored values alone.
        with suppress(Unloadable):
            _show_as_printed(Engine(path), pages)
    yield from (SheetTable(path, page, Decisions()) for page in pages)


def _show_as_printed(engine: Engine, pages: Sequence[Page]) -> None:
    """Work out formulas that have no stored value, and keep the zeros of 0.80, which say how exact it is."""
    clear_false_zeros(engine, dict(pages))
    engine.calculate()
    filled = engine.filled()
    for name, grid in pages:
        for row, column in filled.get(name, []):
            if (value := engine.value(name, row, column)) is None:
                continue
            grid += [[] for _ in range(row + 1 - len(grid))]
            grid[row] += [""] * (column + 1 - len(grid[row]))
            if grid[row][column] == "":
                grid[row][column] = value
            shown = engine.shown(Area(name, row, column))
            number = Notation().parse(shown.removesuffix("%"))
            if (
                number is not None
                and "," not in shown
                and float(number / (100 if "%" in shown else 1)) == grid[row][column]
            ):
                grid[row][column] = shown


def _verify_table(source: Table, report: Verification) -> None:
    found = as_counts(source, Decisions())
    if found is None or found[1].process.funnel or len(found[1].process.stages) != 2:
        raise _NothingToCheck(
            f"{source.name} is not a sheetaudit workbook, nor a table with one column of applicants and one of "
            f"those selected. {source.columns_text()}"
        )
    table, layout = found
    section = attribute_column(table, Decisions())
    taken = [*layout.columns, *([] if section is None else [section])]
    groups = attributes.choose(table, Decisions(hispanic="none"), taken, is_counts=True).columns
    strata = [at for at in table.where(lambda title: headers.is_kind(title, "stratum")) if at not in groups]
    columns = printed_columns(table, [*taken, *groups, *strata])
    strata += _splitting(table, [*strata, *groups], [*taken, *(at for kind in columns for at in kind)], section)
    rows = read_rows(table, [*strata, *groups], layout.columns, section, skips_unreadable=True)
    if rows.unreadable and len(rows.data) < 2:
        raise rows.unreadable[0]
    report.notes += [f"A row was not checked, and nor were totals. {error}" for error in rows.unreadable]
    checker = Checker(table, columns, rows.notes, report)
    for total, column, message in rows.wrong_totals:
        checker.problem(total.line, column, "mismatch", f"{total.name}: {message}.")

    def counted(part: Sequence[CountRow]) -> Iterator[Counted]:
        for row in part:
            try:
                yield Counted(row, *measures_of(layout, row)[:2])
            except ValueError as problem:
                checker.problem(row.line, layout.stages[-1], "impossible_count", f"{row.name}: {problem}.")

    tables = _separate_tables(rows, len(strata))
    for part in tables:
        checker.check_table(list(counted(part)), len(strata), with_headlines=len(tables) == 1)
    checker.check_rates(list(counted(rows.totals)))
    if not any(columns) and not report.formulas:
        raise _NothingToCheck(
            f"{table.name} has counts, but no rates, ratios or flags to check. Run sheetaudit build on it."
        )


def _splitting(table: Table, keys: list[int], taken: list[int], section: int | None) -> list[int]:
    """Where groups repeat, the column that tells their tables apart, such as the year or the tool."""

    def repeats(columns: list[int]) -> bool:
        rows = [tuple(fold(line.cell(at)) for at in columns) for line in table.sample if line.cell(keys[-1]).strip()]
        return len(set(rows)) < len(rows)

    known = keys + ([] if section is None else [section])
    others = [
        at
        for at in table.where(bool)
        if at not in known + taken and len(set(table.sampled(at))) * 2 <= len(table.sample)
    ]
    return [at for at in others if repeats(known) and not repeats([*known, at])][:1]


def _separate_tables(rows: CountRows, strata: int) -> list[list[CountRow]]:
    """By attribute and by job, and apart where a total closes one table and new names follow."""
    closing = [
        total.line.number for total in rows.totals if "sub" not in fold(total.name) and len(total.labels) - strata == 1
    ]
    tables: dict[tuple[object, ...], list[CountRow]] = {}
    for row in rows.data:
        blanks = tuple(not label.strip() for label in row.labels[strata:]) if len(row.labels) - strata > 1 else ()
        part = sum(number < row.line.number for number in closing)
        tables.setdefault((fold(row.section), *map(fold, row.labels[:strata]), part, blanks), []).append(row)
    return list(tables.values())
