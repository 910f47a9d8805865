"""The results that a file stores beside its formulas, which previews and Protected View show."""

import math
import re
from pathlib import Path
from typing import Any

import python_calamine as calamine

from sheetaudit.workbook.engine import Calculated

# A sentence saved in another locale has other marks in its numbers.
_NUMBER_MARKS = re.compile(r"[.,'’\s]")


def stored_grids(path: Path) -> dict[str, list[list[Any]]]:
    with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as workbook:
        return {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
                False, preserve_errors=True, empty_as_none=True
            )
            for name in (
                sheet.name for sheet in workbook.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            )
        }


def stored_at(grid: list[list[Any]], row: int, column: int) -> Calculated:
    """None where nothing is stored."""
    value = grid[row][column] if row < len(grid) and column < len(grid[row]) else None
    return value.value if isinstance(value, calamine.CellError) else value


def are_alike(first: Calculated, second: Calculated) -> bool:
    if first == second:
        return True
    if isinstance(first, str) and isinstance(second, str):
        return _NUMBER_MARKS.sub("", first) == _NUMBER_MARKS.sub("", second) or first[:1] == second[:1] == "#"
    if isinstance(first, int | float) and isinstance(second, int | float):
        return math.isclose(first, second, rel_tol=1e-7, abs_tol=1e-9) if first % 1 or second % 1 else False
    return False
