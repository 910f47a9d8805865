"""The cells of a written sheet. XlsxWriter makes the first of each kind; its copies and the formulas are added here.

XlsxWriter cannot share a formula among the cells of a column, as Excel does. A large workbook that shares them is
several times as quick to write and to open.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from html import escape
from itertools import count, repeat

from xlsxwriter.utility import xl_cell_to_rowcol, xl_range

from sheetaudit.workbook.geometry import ROW_POINTS
from sheetaudit.workbook.layout import Sheet, Value
from sheetaudit.workbook.manifest import Position
from sheetaudit.workbook.references import Run, letters

# For each cell of a run: any attribute that gives its type, and its <v> element.
Results = Callable[[Run], Iterable[tuple[str, str]]]

_ROW = re.compile(r'<row r="(\d+)"(?: spans="[^"]*")?([^>]*?)(?:/>|>(.*?)</row>)')
_CELL = re.compile(r'<c r="([A-Z]+)\d+"((?: s="\d+")?/>|.*?</c>)')
_DIMENSION = re.compile(r'(?<=<dimension ref=")[^"]*')


def originals(sheet: Sheet) -> dict[tuple[Value, str], Position]:
    """The first cell with each value and style. A formula takes its style from an empty cell."""
    found: dict[tuple[Value, str], Position] = {}
    for run in sheet.runs:
        assert (run.top, run.left) not in sheet.values, "a cell has a formula or a value"
        found.setdefault((None, sheet.styles[run.top, run.left]), (run.top, run.left))
    for at, value in sheet.values.items():
        if at not in sheet.links:
            found.setdefault((value, sheet.styles[at]), at)
    return found


class SheetXml:
    def __init__(self, xml: str, sheet: Sheet):
        self._before, data, self._after = re.split("</?sheetData>", xml)
        self._runs = _joined(sheet)
        usual = "" if sheet.fits_typing else f' ht="{ROW_POINTS}" customHeight="1"'
        self._looks: dict[int, str] = defaultdict(lambda: usual)
        self._rows: dict[int, dict[int, str]] = defaultdict(dict)  # each cell from its style on
        for number, look, cells in _ROW.findall(data):
            self._looks[int(number) - 1] = look
            self._rows[int(number) - 1] = {_column(name): rest for name, rest in _CELL.findall(cells)}
        kinds = {kind: self._rows[row][column] for kind, (row, column) in originals(sheet).items()}
        for at, value in sheet.values.items():
            if at not in sheet.links:
                self._rows[at[0]][at[1]] = kinds[value, sheet.styles[at]]
        self._styles = [kinds[None, sheet.styles[run.top, run.left]].removesuffix("/>") for run in self._runs]

    def text(self, results: Results, shares: bool) -> str:
        rows = defaultdict(dict, {row: cells.copy() for row, cells in self._rows.items()})
        numbers = count() if shares else None
        for run, style in zip(self._runs, self._styles, strict=True):
            column = run.left
            for row, (kind, result), formula in zip(count(run.top), results(run), _formulas(run, numbers)):
                rows[row][column] = f"{style}{kind}>{formula}{result}</c>"
        width = max(max(cells, default=0) for cells in rows.values()) + 1
        starts = [f'<c r="{letters(column)}' for column in range(width)]
        pieces = [_DIMENSION.sub(xl_range(0, 0, max(rows), width - 1), self._before), "<sheetData>"]
        for row in sorted(rows):
            cells, end = rows[row], f'{row + 1}"'
            pieces.append(f'<row r="{end}{self._looks[row]}>')
            pieces += [f"{starts[column]}{end}{cells[column]}" for column in sorted(cells)]
            pieces.append("</row>")
        return "".join([*pieces, "</sheetData>", self._after])


def _joined(sheet: Sheet) -> list[Run]:
    """Where tables stand one under another, a formula often carries on through them."""
    runs: list[Run] = []
    for run in sorted(sheet.runs, key=lambda run: (run.left, run.top)):
        if runs and run.continues(above := runs[-1]) and sheet.styles[run[:2]] == sheet.styles[above[:2]]:
            runs[-1] = above._replace(height=above.height + run.height)
        else:
            runs.append(run)
    return runs


@cache
def _column(name: str) -> int:
    return int(xl_cell_to_rowcol(f"{name}1")[1])


def _formulas(run: Run, numbers: Iterator[int] | None) -> Iterable[str]:
    """The <f> element of each cell. Given `numbers`, a formula that is filled down is shared."""
    pattern = escape(run.pattern.removeprefix("="), quote=False)
    if numbers is None or run.height == 1 or not run.is_filled_down:
        return run._replace(pattern=f"<f>{pattern}</f>").texts()
    name, number = letters(run.left), next(numbers)
    cells = f"{name}{run.top + 1}:{name}{run.top + run.height}"
    first = f'<f t="shared" ref="{cells}" si="{number}">{pattern.format(*run.slots)}</f>'
    return [first, *repeat(f'<f t="shared" si="{number}"/>', run.height - 1)]
