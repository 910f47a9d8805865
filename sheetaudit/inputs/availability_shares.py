"""A column of availabilities, which may be written as shares of 1 or as percentages."""

import re
from collections.abc import Sequence
from decimal import Decimal

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.files.table import Line, Table
from sheetaudit.inputs.reading.request import Remarks
from sheetaudit.inputs.vocabulary import numbers
from sheetaudit.inputs.vocabulary.groups import is_not_recorded
from sheetaudit.model.availability import excess
from sheetaudit.model.study import Topic
from sheetaudit.model.text import tidy, words


def read_shares(table: Table, group: int, column: int, lines: Sequence[Line], remarks: Remarks) -> list[float]:
    title, written = table.title(column), [_written(table, group, column, line) for line in lines]
    signs = {"%" in line.cell(column) for line, number in zip(lines, written, strict=True) if number}
    scale = 100 if signs == {True} else None if True in signs else _scale(written, title)
    if scale is None and _are_shown_as_percentages(table, column, lines):
        scale = 1
    if scale is None:
        raise InputError(
            f"{table.name}: {quoted(title)} has {listed((line.cell(column) for line in lines), 4)}, which could "
            "be shares of 1 or percentages. Write each with a percent sign, as in 12.5%, and list every group."
        )
    remarks.note(Topic.READ_AS, f"{quoted(title)} holds {'percentages' if scale == 100 else 'shares of 1'}.")
    return [float(round(number / scale, 12)) for number in written]


def _written(table: Table, group: int, column: int, line: Line) -> Decimal:
    text = tidy(line.cell(column))
    if is_not_recorded(text) and is_not_recorded(line.cell(group)):
        return Decimal(0)
    number = numbers.Notation().parse(text.removesuffix("%"))
    if number is None or not 0 <= number <= 100:
        raise table.error(line, column, text, "is not a share from 0% to 100%. Write it as in 12.5%")
    return number


def _scale(written: Sequence[Decimal], title: str) -> int | None:
    """What stands for everybody, if only one reading has the groups make up most of the labor market."""
    total, small = sum(written), sum(number for number in written if number <= 1)
    if total == small:
        says_percent = "%" in title or re.search(r"percent|pct", words(title))
        is_short = excess(list(map(float, written))) < 0
        return 1 if not total or (2 * total > 1 and not (says_percent and is_short)) else None
    # In 79.1 and 0.209, the second may be a share of 1.
    may_be_mixed = small and excess([float(number / 100) for number in written]) < 0 and total + 99 * small <= 103
    return 100 if total > 50 and not may_be_mixed else None


def _are_shown_as_percentages(table: Table, column: int, lines: Sequence[Line]) -> bool:
    """A spreadsheet stores 12% as 0.12, and only the cell's format says so."""
    from sheetaudit.inputs.files.spreadsheet import SheetTable
    from sheetaudit.workbook.engine import Unloadable, calculated
    from sheetaudit.workbook.references import Area

    if not isinstance(table, SheetTable) or any("%" in line.cell(column) for line in lines):
        return False
    try:
        engine = calculated(table.path)
    except Unloadable:
        return False
    cells = (Area(table.sheet, *table.position(line, column)) for line in lines if line.cell(column).strip("0 "))
    return all(engine.shown(cell).endswith("%") for cell in cells)
