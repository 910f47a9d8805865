"""The Formulas sheet: each column in words, with the formula that one of its cells really holds."""

from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.layout import Book, Sheet

_COLUMNS = (
    Field("label", "Column", style="text strong", width=25),
    Field("meaning", "In words", width=58),
    Field("formula", "Formula", style="small typed", width=66),
    Field("cell", "A cell that holds it", style="text link", width=24),
)


def place(book: Book, sheet: Sheet) -> None:
    sheet.line("Formulas", "title")
    sheet.line(
        "A column holds one formula, filled down. Sheets are protected without a password, and nothing is hidden."
    )
    order = {other.name: at for at, other in enumerate(book.sheets)}
    described = sorted(book.described.values(), key=lambda pair: order[pair[1].sheet])
    firsts = {(other.name, run.top, run.left): run for other in book.sheets for run in other.runs}
    table = sheet.grid(len(described)).add(
        _COLUMNS,
        {
            "label": [item.label for item, _ in described],
            "meaning": [item.meaning for item, _ in described],
            "formula": [firsts[cell.sheet, cell.top, cell.left].first for _, cell in described],
            "cell": [str(cell) for _, cell in described],
        },
    )
    for row in range(table.top, table.top + table.size):  # capitals and signs are wider than prose
        sheet.lengths[row, table.columns["formula"]] += sheet.lengths[row, table.columns["formula"]] // 3
    sheet.links |= {(row, table.columns["cell"]): cell for row, (_, cell) in enumerate(described, table.top)}
    sheet.frozen, sheet.repeated_row = (table.top, 0), table.top - 1
