"""Finding cells by bookmark or header, as "Sheet!A1", so that a test outlives a change of layout."""

import openpyxl
from openpyxl.utils import get_column_letter, range_boundaries

from sheetaudit.model.record import bookmark


def marked(path, *parts, row=0, column=0):
    """A cell counted from the corner of a bookmark."""
    ((sheet, cells),) = openpyxl.load_workbook(path, read_only=True).defined_names[bookmark(*parts)].destinations
    left, top, _, _ = range_boundaries(cells)
    return f"{sheet}!{get_column_letter(left + column)}{top + row}"


def count_cell(path, row, column):
    return marked(path, "counts", 1, row=row, column=column)


def counts_typed(path, rows, top=0, left=0):
    """The changes that type `rows` into the first block of counts."""
    corner = count_cell(path, top, left)
    return {moved(corner, r, c): value for r, row in enumerate(rows) for c, value in enumerate(row)}


def moved(where, rows=0, columns=0):
    sheet, _, address = where.rpartition("!")
    column, row, _, _ = range_boundaries(address)
    return f"{sheet}!{get_column_letter(column + columns)}{row + rows}"


def holding(path, sheet, value):
    """The first cell of a sheet that shows a value."""
    rows = openpyxl.load_workbook(path, data_only=True)[sheet].iter_rows()
    return next(f"{sheet}!{cell.coordinate}" for row in rows for cell in row if cell.value == value)


def figure(path, header, row=0, sheet=None):
    """A cell under a header, by default on the sheet with the counts."""
    return moved(holding(path, sheet or count_cell(path, 0, 0).rpartition("!")[0], header), row + 1)


def content(path, where):
    sheet, _, address = where.rpartition("!")
    return openpyxl.load_workbook(path)[sheet][address].value
