"""A quicker way through XlsxWriter for old, plain formulas, which are most of a workbook's cells.

`write_formula` searches each formula for newer functions and builds each cell's XML in several steps, which together
take three times as long. This leans on XlsxWriter's internals, so pyproject.toml bounds its minor version.
"""

from collections.abc import Callable, Mapping
from typing import Any

from xlsxwriter.worksheet import CellFormulaTuple, Worksheet

from sheetaudit.workbook.layout import Position
from sheetaudit.workbook.references import letters


class PlainFormulaWorksheet(Worksheet):  # type: ignore[misc]
    def write_plain_formulas(self, formulas: Mapping[Position, str], format_at: Callable[[Position], Any]) -> None:
        for corner in (min, max) if formulas else ():
            if self._check_dimensions(*map(corner, zip(*formulas, strict=True))):
                raise RuntimeError(f"{self.name} has more cells than a sheet can hold.")
        for at, formula in formulas.items():
            self.table[at[0]][at[1]] = CellFormulaTuple(formula[1:], format_at(at), 0)

    def _write_cell(self, row: int, column: int, cell: Any) -> None:
        if type(cell) is not CellFormulaTuple:
            super()._write_cell(row, column, cell)
            return
        formula = cell.formula.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        style = cell.format._get_xf_index()
        self.fh.write(f'<c r="{letters(column)}{row + 1}" s="{style}"><f>{formula}</f><v>0</v></c>')
