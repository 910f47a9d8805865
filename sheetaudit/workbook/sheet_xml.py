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
_ZERO = ("", "<v>0</v>")  # the engine prints a warning for a cell with no value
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
        self._usual_look = "" if sheet.fits_typing else f' ht="{ROW_POINTS}" customHeight="1"'
        self._looks: dict[int, str] = {}  # of the rows that XlsxWriter wrote
        cells: dict[Position, str] = {}  # each from its style on
        for number, look, row_text in _ROW.findall(data):
            row = int(number) - 1
            self._looks[row] = look
            cells |= {(row, _column(name)): rest for name, rest in _CELL.findall(row_text)}
        kinds = {kind: cells[at] for kind, at in originals(sheet).items()}
        cells |= {at: kinds[value, sheet.styles[at]] for at, value in sheet.values.items() if at not in sheet.links}
        self._fixed: dict[int, dict[int, str]] = defaultdict(dict)  # by column, then by row
        for (row, column), rest in cells.items():
            self._fixed[column][row] = f'<c r="{letters(column)}{row + 1}"{rest}'
        self._runs: dict[int, list[tuple[Run, str]]] = defaultdict(list)  # by column, each with its style
        for run in _joined(sheet):
            self._runs[run.left].append((run, kinds[None, sheet.styles[run.top, run.left]].removesuffix("/>")))

    def for_the_engine(self) -> str:
        """It reads shared formulas three times as fast, and would calculate twice for the sake of the highlights."""
        return self._up_to_the_last_cell(lambda run: repeat(_ZERO), shares=True) + "</worksheet>"

    def with_results(self, results: Results, shares: bool) -> str:
        return self._up_to_the_last_cell(results, shares) + self._after

    def _up_to_the_last_cell(self, results: Results, shares: bool) -> str:
        rows: dict[int, list[str]] = defaultdict(list, {row: [] for row in self._looks})
        columns, numbers = sorted({*self._fixed, *self._runs}), count() if shares else None
        for column in columns:
            for row, cell in self._cells(column, results, numbers).items():
                rows[row].append(cell)
        pieces = [_DIMENSION.sub(xl_range(0, 0, max(rows), columns[-1]), self._before), "<sheetData>"]
        for row in sorted(rows):
            pieces += (f'<row r="{row + 1}"{self._looks.get(row, self._usual_look)}>', *rows[row], "</row>")
        return "".join([*pieces, "</sheetData>"])

    def _cells(self, column: int, results: Results, numbers: Iterator[int] | None) -> dict[int, str]:
        cells, start = self._fixed[column].copy(), f'<c r="{letters(column)}'
        for run, style in self._runs[column]:
            for row, (kind, result), formula in zip(count(run.top), results(run), _formulas(run, numbers)):
                cells[row] = f'{start}{row + 1}"{style}{kind}>{formula}{result}</c>'
        return cells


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
