"""The rows of a table of counts, told apart from its totals, headings and notes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from sheetaudit.errors import InputError, quoted
from sheetaudit.inputs import headers, numbers
from sheetaudit.inputs.count_totals import CountRow, WrongTotal, names_a_sum, split_totals, wrong_totals
from sheetaudit.inputs.table import Line, Table
from sheetaudit.inputs.values import is_report_note, is_total, kinds_named
from sheetaudit.model.counts import CROSS
from sheetaudit.model.text import fold, tidy, words

_SECTIONS = {"sex": "Sex", "race": "Race/Ethnicity"}
_STATISTIC = (
    r".*\b(?:threshold|rates?|ratio|flag(?:s|ged)?|difference|statistic|extra|needs?|shortfall|value|alpha|z)\b.*"
)


@dataclass
class CountRows:
    data: list[CountRow] = field(default_factory=list)
    totals: list[CountRow] = field(default_factory=list)
    notes: list[Line] = field(default_factory=list)
    wrong_totals: list[WrongTotal] = field(default_factory=list)
    unreadable: list[InputError] = field(default_factory=list)


def read_rows(
    table: Table, labels: Sequence[int], counts: Sequence[int], attribute: int | None, skips_unreadable: bool = False
) -> CountRows:
    lines = list(table.lines())
    notation = numbers.for_counts((line.cell(column) for line in lines for column in counts), table.european)
    full = (line.number for line in lines if all(numbers.looks_numeric(line.cell(at)) for at in counts))
    last_full = max(full, default=0)
    found, rows, section, is_after_table = CountRows(), list[CountRow](), "", False
    for line in lines:
        if not line.filled:
            is_after_table = True
            continue
        if attribute is not None and line.cell(attribute).strip():
            section = tidy(line.cell(attribute))
        if _repeats_header(table, line, counts) or _is_heading(line, line.number < last_full):
            if attribute is None and fold(line.filled[0]) != fold(table.header[labels[0]]):
                section = tidy(line.filled[0])
        elif _is_note(line, counts, is_after_table, line.number > last_full) or _is_average(
            line, counts, rows, notation
        ):
            found.notes.append(line)
            is_after_table = True
        else:
            try:
                rows.append(_read_row(table, line, section, labels, counts, notation))
            except InputError as error:
                if not skips_unreadable:
                    raise
                found.unreadable.append(error)
            is_after_table = is_total(line.filled[0])
    found.data, found.totals = split_totals(_with_sections(rows))
    _refuse_merged_names(table, found.data, labels)
    if not found.unreadable:
        found.wrong_totals = list(wrong_totals(table, found.data, found.totals, counts))
    return found


def _repeats_header(table: Table, line: Line, counts: Sequence[int]) -> bool:
    return all(fold(line.cell(column)) == fold(table.header[column]) for column in counts)


def _is_heading(line: Line, has_rows_below: bool) -> bool:
    if not has_rows_below or len(line.filled) != 1:
        return False
    return headers.attribute_kind(line.filled[0]) is not None or "intersection" in words(line.filled[0])


def _is_note(line: Line, counts: Sequence[int], after_table: bool, is_below_counts: bool) -> bool:
    """A row that could be a group with a count missing is never a note."""
    first = line.filled[0]
    figures = [line.cell(column) for column in counts if numbers.looks_numeric(line.cell(column))]
    if len(figures) == len(counts):
        return after_table and "%" in "".join(figures) and re.fullmatch(_STATISTIC, words(first)) is not None
    if is_report_note(first):
        return after_table or not figures
    if is_total(first) and not figures:
        return True
    if figures:
        return after_table and re.fullmatch(_STATISTIC, words(first)) is not None
    is_prose = len(first.split()) >= (3 if len(line.cells) == 1 else 8) or first.rstrip().endswith((".", ":"))
    return is_below_counts and (after_table or (is_prose and len(line.filled) == 1))


def _is_average(line: Line, counts: Sequence[int], above: Sequence[CountRow], notation: numbers.Notation) -> bool:
    """A rating called Average is a group. A row that really is the average of those above is not."""
    if words(line.filled[0]) not in ("average", "avg", "mean"):
        return False
    groups = [row.counts for row in above if not names_a_sum(row.name)]
    stated = (notation.parse(line.cell(column)) for column in counts)
    pairs = zip(stated, zip(*groups, strict=True), strict=False)
    return len(groups) > 1 and all(
        mean is None or abs(mean * len(each) - sum(each)) < len(each) for mean, each in pairs
    )


def _read_row(
    table: Table, line: Line, section: str, labels: Sequence[int], counts: Sequence[int], notation: numbers.Notation
) -> CountRow:
    row = CountRow(line, section, tuple(line.cell(column) for column in labels), ())
    if any(cell.strip() for cell in line.cells[len(table.header) :]):
        raise InputError(
            f"{table.place(line)} ({row.name}) has more fields than the header. "
            'A value with a separator in it, such as "1,720", needs quotation marks.'
        )
    for column in [*labels, *counts]:
        if any(line.cell(twin).strip() != line.cell(column).strip() for twin in table.twins(column)):
            raise table.twins_differ(column)
    read = []
    for column in counts:
        try:
            read.append(notation.count(line.cell(column)))
        except ValueError as problem:
            value = f"{quoted(line.cell(column))} " if line.cell(column).strip() else "the cell "
            where = f"{table.place(line)} ({row.name or 'no name'}), column {quoted(table.title(column))}"
            raise InputError(f"{where}: {value}{problem}.") from None
    return row._replace(counts=tuple(read))


def _with_sections(rows: list[CountRow]) -> list[CountRow]:
    """Male, Female, White and Black in one list are two tables of the same people, not four groups."""
    if any(row.section or len(row.labels) != 1 for row in rows):
        return rows
    kinds = [kinds_named(row.name) for row in rows]
    if any(
        len({fold(row.name) for row, kind in zip(rows, kinds, strict=True) if kind == {name}}) < 2 for name in _SECTIONS
    ):
        return rows
    sections = accumulate(kinds, lambda before, kind: kind or before, initial=next(filter(None, kinds)))
    titles = (CROSS.join(title for name, title in _SECTIONS.items() if name in kind) for kind in list(sections)[1:])
    return [row._replace(section=title) for row, title in zip(rows, titles, strict=True)]


def _refuse_merged_names(table: Table, rows: Sequence[CountRow], keys: Sequence[int]) -> None:
    """A name given only on the first of its rows, as in a pivot table, would put the others under not recorded."""
    for at, column in enumerate(keys if len(keys) > 1 else ()):
        named = [row.labels[at] for row in rows if row.labels[at].strip()]
        blanks = [index for index, row in enumerate(rows) if not row.labels[at].strip() and row.name]
        is_between = bool(blanks) and any(row.labels[at].strip() for row in rows[blanks[0] :])
        if is_between and len(set(named)) == len(named) <= len(blanks) and blanks[0]:
            advice = "may repeat the name above it, or mean not recorded. Fill in each name, or write Unknown"
            raise table.error(rows[blanks[0]].line, column, "", advice)
