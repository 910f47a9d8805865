"""IronCalc, the spreadsheet engine that calculates a real file."""

import tempfile
import zipfile
import zlib
from copy import copy
from pathlib import Path

import ironcalc

from sheetaudit.stopping import nothing_to_clean_up
from sheetaudit.workbook.plain_package import plain_package
from sheetaudit.workbook.references import Area

Calculated = str | float | bool | None
ERRORS = {
    "#DIV/0!",
    "#N/A",
    "#NAME?",
    "#NULL!",
    "#NUM!",
    "#REF!",
    "#VALUE!",
    "#ERROR!",
    "#CIRC!",
    "#N/IMPL!",
    "#SPILL!",
}


class Unloadable(Exception):
    pass


class Engine:
    """Rows and columns count from zero, as in the layout."""

    def __init__(self, package: bytes):
        with tempfile.TemporaryDirectory(prefix="sheetaudit-") as folder:
            path = Path(folder, "workbook.xlsx")
            path.write_bytes(package)
            try:
                self._model = ironcalc.load_from_xlsx(str(path))
            except (KeyboardInterrupt, SystemExit):
                raise
            except BaseException as error:  # a panic in the engine is not an Exception
                raise Unloadable(str(error)) from error
        self.sheets = {sheet["name"]: at for at, sheet in enumerate(self._model.get_worksheets_properties())}

    def under_names(self, names: dict[str, str]) -> "Engine":
        """The same workbook, whose sheets answer to the keys of `names`."""
        view = copy(self)
        view.sheets = {name: self.sheets[now] for name, now in names.items()}
        return view

    def calculate(self) -> None:
        with nothing_to_clean_up():
            self._model.evaluate()

    def value(self, sheet: str, row: int, column: int) -> Calculated:
        return self._model.get_cell_value(self.sheets[sheet], row + 1, column + 1)

    def at(self, cell: Area) -> Calculated:
        return self.value(cell.sheet, cell.top, cell.left)

    def column(self, area: Area) -> list[Calculated]:
        value, sheet, column = self._model.get_cell_value, self.sheets[area.sheet], area.left + 1
        return [value(sheet, row, column) for row in range(area.top + 1, area.top + area.height + 1)]

    def shown(self, cell: Area) -> str:
        return self._model.get_formatted_cell_value(self.sheets[cell.sheet], cell.top + 1, cell.left + 1)

    def is_error(self, sheet: str, row: int, column: int) -> bool:
        """A label may be spelled like an error, so the text alone does not tell."""
        if self.value(sheet, row, column) not in ERRORS:
            return False
        return self._model.get_cell_type(self.sheets[sheet], row + 1, column + 1) == ironcalc.CellType.ErrorValue

    def formula(self, sheet: str, row: int, column: int) -> str | None:
        """As the engine parsed it: shared formulas are spelled out, and quotes and prefixes take one form."""
        return self._model.get_cell_formula(self.sheets[sheet], row + 1, column + 1)

    def set(self, cell: Area, content: str | float | None, *, formula: bool = False) -> None:
        where = (self.sheets[cell.sheet], cell.top + 1, cell.left + 1)
        if content is None:
            self._model.clear_cell_contents(*where)
        elif not isinstance(content, str):
            self._model.update_cell_with_number(*where, content)
        elif formula:
            self._model.update_cell_with_formula(*where, content)
        else:
            self._model.update_cell_with_text(*where, content)

    def filled(self) -> dict[str, list[tuple[int, int]]]:
        """The cells that each sheet holds."""
        names = list(self.sheets)
        cells: dict[str, list[tuple[int, int]]] = {name: [] for name in names}
        for sheet, row, column in self._model.get_all_cells():
            cells[names[sheet]].append((row - 1, column - 1))
        return cells

    def left_edge(self, sheet: str) -> list[Calculated]:
        """The values of a sheet's first few columns, row by row."""
        first, last, *_ = self._model.get_sheet_dimensions(self.sheets[sheet])
        return [self.value(sheet, row, column) for row in range(first - 1, last) for column in range(3)]

    def bookmarks(self) -> dict[str, Area]:
        """The workbook's own defined names that still point at cells."""
        names = [name for name in self._model.get_defined_name_list() if name["scope"] is None]
        areas = {name["name"]: Area.parse(name["formula"]) for name in names}
        return {name: area for name, area in areas.items() if area and area.sheet in self.sheets}


def calculated(path: Path) -> Engine:
    """A file that any program may have saved."""
    try:
        engine = Engine(plain_package(path))
    except (zipfile.BadZipFile, zlib.error) as error:
        raise Unloadable(str(error)) from error
    engine.calculate()
    return engine


def as_label(value: Calculated) -> str:
    """A name as a cell shows it, where a number may have been typed for one."""
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else value if isinstance(value, str) else f"{value:.15g}"
