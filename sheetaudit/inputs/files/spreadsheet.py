"""xlsx, xls and ods files, read for their values."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import python_calamine as calamine

from sheetaudit.errors import InputError, listed, plural, quoted
from sheetaudit.inputs.files.header import HEADER_SEARCH_ROWS, find_header, header_at
from sheetaudit.inputs.files.on_disk import FileTable
from sheetaudit.inputs.files.sheet_facts import sheet_facts
from sheetaudit.inputs.files.table import Line
from sheetaudit.inputs.vocabulary.headers import familiarity
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.record import TELLTALE_SHEETS
from sheetaudit.model.text import fold

Grid = list[list[Any]]


class Page(NamedTuple):
    name: str
    grid: Grid
    unread: Sequence[str] = ()  # the file's other sheets


class SheetTable(FileTable):
    def __init__(self, path: Path, page: Page, decisions: Decisions):
        facts = sheet_facts(path, page.name)
        if facts.uncalculated:
            _calculate(path, page, facts.uncalculated)
        self.sheet, self._grid = page.name, page.grid
        self.remarks = list(_remarks(path, page, facts.hidden_rows))
        top = _top(page.grid)
        likeness, self._header_at = find_header(top, decisions)
        if not likeness:
            raise InputError(f"{path.name} has no table: no header row with two or more columns was found.")
        self.captions = [" ".join(line.filled) for line in top[: self._header_at]]
        super().__init__(path, header_at(top, self._header_at))

    def lines(self) -> Iterator[Line]:
        for at in range(self._header_at + 1, len(self._grid)):
            yield _line(at, self._grid[at])


def _remarks(path: Path, page: Page, hidden_rows: int) -> Iterator[str]:
    if hidden_rows:
        yield f"{path.name} has {plural(hidden_rows, 'hidden row')}. Hidden rows are read like any other."
    if page.unread:
        yield f"Only the sheet {quoted(page.name)} of {path.name} was read, and not {listed(page.unread)}."


def _calculate(path: Path, page: Page, cells: Sequence[tuple[int, int]]) -> None:
    """Some libraries save a formula with no value, or with a 0 that was never calculated."""
    from sheetaudit.workbook.engine import Unloadable, calculated

    advice = "Open it in a spreadsheet program and save it, or save it as CSV"
    try:
        engine = calculated(path)
    except Unloadable:
        raise InputError(f"{path.name} has formulas that were never calculated. {advice}.") from None
    for row, column in cells:
        page.grid.extend([] for _ in range(row + 1 - len(page.grid)))
        page.grid[row].extend("" for _ in range(column + 1 - len(page.grid[row])))
        value = engine.value(page.name, row, column)
        page.grid[row][column] = "" if value is None else value


def read_pages(path: Path, wanted: str | None) -> list[Page]:
    """The sheet that was asked for, or else every visible one."""
    try:
        with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as workbook:
            sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
            names = _names_to_read(path, sheets, wanted)
            everything = [sheet.name for sheet in sheets]
            return [
                Page(name, _grid(workbook, name), [other for other in everything if other != name]) for name in names
            ]
    except calamine.PasswordError:
        raise encrypted(path) from None
    except (calamine.CalamineError, OSError) as error:
        if "EncryptedPackage".encode("utf-16-le") in path.read_bytes():
            raise encrypted(path) from None
        raise InputError(
            f"{path.name} is damaged, too large or not a spreadsheet ({error}). Save it again as CSV."
        ) from None


def _names_to_read(path: Path, sheets: Sequence[calamine.SheetMetadata], wanted: str | None) -> list[str]:
    if wanted is None:
        if TELLTALE_SHEETS.issubset(sheet.name for sheet in sheets):
            raise InputError(f"{path.name} is a sheetaudit workbook saved in another format. Save it as .xlsx.")
        return [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]
    if names := [sheet.name for sheet in sheets if fold(sheet.name) == fold(wanted)]:
        return names
    known = listed(sheet.name for sheet in sheets)
    raise InputError(f"--sheet names {quoted(wanted)}, but the sheets of {path.name} are {known}.")


def encrypted(path: Path) -> InputError:
    return InputError(f"{path.name} is encrypted with a password. Save a copy without one.")


def pages_with_tables(pages: Sequence[Page], decisions: Decisions) -> list[Page]:
    """The sheets with a familiar header; failing that, those with any."""
    familiar, others = [], []
    for page in pages:
        top = _top(page.grid)
        likeness, at = find_header(top, decisions)
        if likeness:
            others.append(page)
            if sum(familiarity(cell) > 0 for cell in top[at].filled) > 1:
                familiar.append(page)
    return familiar or others or list(pages[:1])


def choose(path: Path, decisions: Decisions) -> SheetTable:
    pages = pages_with_tables(read_pages(path, decisions.sheet), decisions)
    if len(pages) != 1:
        names = listed(page.name for page in pages)
        raise InputError(f"{path.name} has tables on {len(pages)} sheets ({names}). Choose one with --sheet.")
    return SheetTable(path, pages[0], decisions)


def _grid(workbook: calamine.CalamineWorkbook, name: str) -> Grid:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merges = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:
        sheet, merges = workbook.get_sheet_by_name(name, load_merged_cells=False), []
    grid: Grid = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    # A name merged down over several rows belongs to each. A merged count must not be counted twice.
    for (top, left), (bottom, right) in merges:
        if left == right and top < len(grid) and left < len(grid[top]) and isinstance(grid[top][left], str):
            for row in grid[top + 1 : bottom + 1]:
                row[left] = grid[top][left]
    return grid


def _top(grid: Grid) -> list[Line]:
    return [_line(at, row) for at, row in enumerate(grid[:HEADER_SEARCH_ROWS])]


def _line(at: int, row: Sequence[Any]) -> Line:
    return Line(at + 1, [cell if type(cell) is str else _text(cell) for cell in row])


def _text(cell: Any) -> str:
    if type(cell) is float:
        return f"{cell:.15g}"
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)
