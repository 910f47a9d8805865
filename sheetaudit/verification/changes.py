"""Formulas and fixed cells that differ from the manifest's."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sheetaudit.verification.described import DescribedWorkbook
from sheetaudit.verification.report import shown
from sheetaudit.verification.spelling import (
    fixed_text,
    unquoted,
    with_sheet_names,
    without_intersections,
    without_sheet_names,
)
from sheetaudit.workbook.engine import Calculated, Engine
from sheetaudit.workbook.references import Area


class Change(NamedTuple):
    cell: Area  # by the name that its sheet was built with
    kind: str
    holds: str
    should_hold: str
    value: Calculated  # before it was put back


def suspects(book: DescribedWorkbook) -> Iterator[Area]:
    """Cells that differ to the letter. Some may only be spelled another way."""
    for name, sheet in book.sheets.items():
        for at, built in sheet.formulas.items():
            found, expected = book.engine.formula(name, *at) or "", _expected(book, built)
            if found != expected and unquoted(found) != unquoted(expected):
                yield Area(name, *at)
        for at, value in sheet.fixed.items():
            if not _reads_the_same(book, book.engine.value(name, *at), value):
                yield Area(name, *at)


def _expected(book: DescribedWorkbook, formula: str) -> str:
    return with_sheet_names(formula, book.renamed) if book.renamed and "!" in formula else formula


def _reads_the_same(book: DescribedWorkbook, held: Calculated, built: Calculated) -> bool:
    if held == built or fixed_text(held) == fixed_text(built):
        return True
    # Whoever renames a sheet may also rename it where a formula is quoted as text.
    return bool(book.renamed) and without_sheet_names(fixed_text(held)) == without_sheet_names(fixed_text(built))


def restore(book: DescribedWorkbook, cells: Sequence[Area]) -> list[Change]:
    """Put back what was built, in memory alone, and say what differed once the engine has parsed both."""
    values = {cell: book.engine.at(cell) for cell in cells}
    changes = [change for cell, value in values.items() if (change := _restore_cell(book, cell, value))]
    if cells:
        book.engine.calculate()
    return changes


def _restore_cell(book: DescribedWorkbook, cell: Area, value: Calculated) -> Change | None:
    sheet, at = book.sheets[cell.sheet], (cell.top, cell.left)
    kind, holds = holding(book.engine, cell, wants_formula=at in sheet.formulas)
    if at not in sheet.formulas:
        book.engine.set(cell, sheet.fixed[at])
        return Change(cell, kind, holds, shown(sheet.fixed[at]), value)
    expected = _expected(book, sheet.formulas[at])
    book.engine.set(cell, expected, formula=True)
    if without_intersections(book.engine.formula(cell.sheet, *at) or "") == holds:
        return None
    return Change(cell, kind, holds, expected, value)


def holding(engine: Engine, cell: Area, *, wants_formula: bool) -> tuple[str, str]:
    """The kind of problem that a changed cell is, and what it holds."""
    formula, value = without_intersections(engine.formula(cell.sheet, cell.top, cell.left) or ""), engine.at(cell)
    if not wants_formula:
        return "fixed_cell_changed", formula or shown(value)
    if formula:
        return "formula_changed", formula
    if value is None:
        return "formula_cleared", "nothing"
    return "formula_pasted_over", f"the typed value {shown(value)}"
