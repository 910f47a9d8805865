"""The formulas of a written sheet. XlsxWriter makes only the two ends of each run, and the rest is filled in here.

It cannot share a formula among the cells of a column, as Excel does. A large workbook that shares them is several times
as quick to write and to open.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from html import escape
from itertools import count, repeat

from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name, xl_range

from sheetaudit.workbook.references import Run

# From a run and the <f> element of each of its cells, to all that follows the cell's address and style.
Endings = Callable[[Run, Iterator[str]], Iterable[str]]

_ROW = re.compile(r'<row r="(\d+)"(?: spans="[^"]*")?([^>]*?)(?:/>|>(.*?)</row>)')
_CELL = re.compile(r'(<c r="([A-Z]+)\d+"( s="\d+")?(?:/>|.*?</c>))')
_STAND_IN = ' t="b"><v>0</v></c>'


def with_formulas(xml: str, runs: Iterable[Run], endings: Endings, shares: bool) -> str:
    before, data, after = re.split("</?sheetData>", xml)
    looks: dict[int, str] = {}
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    styles: dict[tuple[int, int], str] = {}
    for number, look, cells in _ROW.findall(data):
        row = int(number) - 1
        looks[row], columns = look, rows[row]
        for cell, letters, style in _CELL.findall(cells):
            columns[_column(letters)] = cell
            if cell.endswith(_STAND_IN):
                styles[row, _column(letters)] = style
    shared = count()
    for run in runs:
        letters, style, column = xl_col_to_name(run.left), styles[run.top, run.left], run.left
        for row, ending in enumerate(endings(run, _tags(run, shared if shares else None)), run.top):
            rows[row][column] = f'<c r="{letters}{row + 1}"{style}{ending}</c>'
    lines = [_row(row, looks.get(row, ""), rows.pop(row)) for row in sorted(rows)]
    return "".join([before, "<sheetData>", *lines, "</sheetData>", after])


@cache
def _column(letters: str) -> int:
    return int(xl_cell_to_rowcol(f"{letters}1")[1])


def _row(row: int, look: str, cells: dict[int, str]) -> str:
    return f'<row r="{row + 1}"{look}>{"".join(map(cells.__getitem__, sorted(cells)))}</row>'


def _tags(run: Run, shared: Iterator[int] | None) -> Iterator[str]:
    run = run._replace(pattern=escape(run.pattern.removeprefix("="), quote=False))
    if shared is None or run.height == 1 or not run.is_filled_down:
        yield from (f"<f>{text}</f>" for text in run.texts())
        return
    cells, number = xl_range(run.top, run.left, run.top + run.height - 1, run.left), next(shared)
    yield f'<f t="shared" ref="{cells}" si="{number}">{run.first}</f>'
    yield from repeat(f'<f t="shared" si="{number}"/>', run.height - 1)
