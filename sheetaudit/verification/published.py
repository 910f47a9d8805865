"""Anyone else's table: each printed rate, ratio and flag against its own counts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sheetaudit.errors import InputError, quoted
from sheetaudit.inputs.availability import applicant_columns, holds_availability
from sheetaudit.inputs.counts.rows import CountRows
from sheetaudit.inputs.counts.table import CountsTable, measures_of, read_table
from sheetaudit.inputs.counts.totals import CountRow
from sheetaudit.inputs.files.sources import is_spreadsheet, open_table
from sheetaudit.inputs.files.spreadsheet import Page, SheetTable, pages_with_tables, read_pages
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading.exploring import Reading, explore
from sheetaudit.inputs.reading.request import Remarks, Request
from sheetaudit.inputs.vocabulary.numbers import Notation
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Ask, asking
from sheetaudit.model.text import fold
from sheetaudit.verification.printed import printed_columns
from sheetaudit.verification.published_figures import Checker, Counted
from sheetaudit.verification.report import Verification
from sheetaudit.workbook.engine import Engine, Unloadable, calculated
from sheetaudit.workbook.references import Area

_MOST_CELLS_TO_CALCULATE = 200_000


def verify_published(path: Path, decisions: Decisions) -> Verification:
    report, refusals = Verification(), []
    for table in _tables(path, decisions):
        try:
            _verify_table(table, decisions, report)
        except _NothingToCheck as refusal:
            refusals.append(refusal)
            report.notes.append(f"The sheet {quoted(table.sheet)} has no table that could be checked.")
    if not report.formulas and not report.problems:
        raise refusals[0] if refusals else InputError(f"{path.name} prints no rate, ratio or flag to check.")
    return report


class _NothingToCheck(InputError):
    pass


def _tables(path: Path, decisions: Decisions) -> Iterator[Table]:
    if not is_spreadsheet(path):
        yield open_table(path, decisions)
        return
    pages = pages_with_tables(read_pages(path, decisions.sheet), decisions)
    if sum(len(row) for page in pages for row in page.grid) <= _MOST_CELLS_TO_CALCULATE:
        # Only xlsx loads, and anything else is checked by its stored values alone.
        with suppress(Unloadable):
            _show_as_printed(calculated(path), pages)
    yield from (SheetTable(path, page, decisions) for page in pages)


def _show_as_printed(engine: Engine, pages: Sequence[Page]) -> None:
    """Keep the zeros of 0.80, which say how exact it is."""
    filled = engine.filled()
    for name, grid, _ in pages:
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


def _read(source: Table, decisions: Decisions) -> CountsTable | None:
    """As `build` reads it. Tables that are checked one by one need not be added up, so that is not asked about."""
    found = []

    def attempt(request: Request) -> Reading:
        remarks = Remarks()
        found.append(read_table(source, request, remarks))
        return Reading(questions=[question for question in remarks.questions if question.about is Ask.TOTAL])

    if questions := explore(attempt, Request(replace(decisions, hispanic="none"))).questions:
        raise asking(*questions)
    return found[0]


def _verify_table(source: Table, decisions: Decisions, report: Verification) -> None:
    if holds_availability(source, decisions) and not applicant_columns(source, decisions):
        raise _NothingToCheck(
            f"{source.name} is a table of availability, whose printed figures are not checked. Run sheetaudit build "
            "on it, and compare the results."
        )
    found = _read(source, decisions)
    if found is None or found.layout.process.funnel or len(found.layout.process.stages) != 2:
        raise _NothingToCheck(
            f"{source.name} is not a sheetaudit workbook, nor a table with one column of applicants and one of "
            f"those selected. {source.columns_text()}"
        )
    table, layout, rows = found.table, found.layout, replace(found.rows, data=found.kept)
    columns = printed_columns(table, [*found.used, *found.columns.names, *found.columns.parts])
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

    tables = _separate_tables(rows)
    for part in tables:
        checker.check_table(list(counted(part)), with_headlines=len(tables) == 1)
    checker.check_rates(list(counted(rows.totals)))
    if not any(columns) and not report.formulas:
        raise _NothingToCheck(
            f"{table.name} has counts, but no rates, ratios or flags to check. Run sheetaudit build on it."
        )


def _separate_tables(rows: CountRows) -> list[list[CountRow]]:
    """By attribute and by job, and apart where a total closes one table and new names follow."""
    closing = [total.order for total in rows.totals if "sub" not in fold(total.name) and len(total.names) == 1]
    tables: dict[tuple[object, ...], list[CountRow]] = {}
    for row in rows.data:
        blanks = tuple(not label.strip() for label in row.names) if len(row.names) > 1 else ()
        part = sum(number < row.order for number in closing)
        tables.setdefault((fold(row.section), *map(fold, row.parts), part, blanks), []).append(row)
    return list(tables.values())
