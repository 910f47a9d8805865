"""Stored values that their formulas do not give."""

from collections.abc import Iterable, Iterator

from sheetaudit.stored.reopen import Reopened
from sheetaudit.verification.report import Problem, shown
from sheetaudit.workbook.manifest import Position
from sheetaudit.workbook.references import Area
from sheetaudit.workbook.stored_values import are_alike, stored_at


def stale_cells(workbook: Reopened, sheet: str, formulas: Iterable[Position]) -> Iterator[Area]:
    grid = workbook.stored[sheet]
    for at in formulas:
        stored = stored_at(grid, *at)
        if stored is not None and not are_alike(stored, workbook.engine.value(sheet, *at)):
            yield Area(sheet, *at)


def stale_problems(workbook: Reopened, cells: Iterable[Area]) -> Iterator[Problem]:
    """For those of `cells` that are stale as the workbook is calculated now."""
    effect = "Previews and Protected View show the stored value. Recalculate and save."
    for cell in cells:
        stored, right = stored_at(workbook.stored[cell.sheet], cell.top, cell.left), workbook.engine.at(cell)
        if not are_alike(stored, right):
            yield Problem(str(cell), "stale", f"Stores {shown(stored)}, but its formula gives {shown(right)}. {effect}")
