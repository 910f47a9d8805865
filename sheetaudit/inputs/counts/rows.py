"""The rows of a table of counts, told apart from its totals, headings and notes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from sheetaudit.errors import InputError, quoted
from sheetaudit.inputs.counts.sections import with_sections
from sheetaudit.inputs.counts.totals import CountRow, WrongTotal, split_totals, wrong_totals
from sheetaudit.inputs.files.table import Line, Table
from sheetaudit.inputs.reading.profile import Profile
from sheetaudit.inputs.vocabulary import headers, numbers
from sheetaudit.inputs.vocabulary.reports import is_report_note, is_total, names_a_sum
from sheetaudit.model.text import fold, tidy, words

_STATISTIC = (
    r".*\b(?:threshold|rates?|ratio|flag(?:s|ged)?|difference|statistic|extra|needs?|shortfall|value|alpha|z)\b.*"
)


class Columns(NamedTuple):
    section: int | None  # says which of several separate tables a row belongs to
    names: Sequence[int]
    parts: Sequence[int]
    counts: Sequence[int]


@dataclass
class CountRows:
    data: list[CountRow] = field(default_factory=list)
    totals: list[CountRow] = field(default_factory=list)
    notes: list[Line] = field(default_factory=list)
    wrong_totals: list[WrongTotal] = field(default_factory=list)
    unreadable: list[InputError] = field(default_factory=list)


def read_rows(profile: Profile, columns: Columns) -> CountRows:
    table, counts = profile.table, columns.counts
    notation = numbers.for_counts((text for column in counts for text in profile.values(column)), table.european)
    found, rows = CountRows(), list[CountRow]()
    for part in range(len(table.parts)):
        lines = [line for line in profile.lines if line.part == part]
        rows += _read_file(table, lines, columns, notation, found)
    rows = [replace(row, order=order) for order, row in enumerate(rows)]
    found.data, found.totals = split_totals(with_sections(rows, list(map(table.title, columns.names))))
    for section in {row.section for row in found.data}:
        _refuse_names_given_once(table, [row for row in found.data if row.section == section], columns)
    if not found.unreadable:
        found.wrong_totals = list(wrong_totals(table, found.data, found.totals, counts))
    return found


def _read_file(
    table: Table, lines: Sequence[Line], columns: Columns, notation: numbers.Notation, found: CountRows
) -> list[CountRow]:
    counts = columns.counts
    full = (line.number for line in reversed(lines) if all(numbers.looks_numeric(line.cell(at)) for at in counts))
    last_full = next(full, 0)
    rows, section, is_after_table = list[CountRow](), "", False
    _refuse_titled_tables(table, lines, counts)
    for line in lines:
        if not line.filled:
            is_after_table = True
            continue
        if columns.section is not None and line.cell(columns.section).strip():
            section = tidy(line.cell(columns.section))
        is_below_counts = line.number > last_full
        if _repeats_header(table, line, counts) or _is_heading(line, line.number < last_full):
            if columns.section is None and fold(line.filled[0]) not in map(
                fold, map(table.title, [*columns.names[:1], *columns.parts])
            ):
                section = tidy(line.filled[0])
        elif _is_note(line, counts, is_after_table, is_below_counts) or _is_average(line, counts, rows, notation):
            found.notes.append(line)
            is_after_table = True
        else:
            try:
                rows.append(_read_row(table, line, section, columns, notation))
            except InputError as error:
                found.unreadable.append(error)
            is_after_table = is_total(line.filled[0])
    return rows


def _refuse_titled_tables(table: Table, lines: Sequence[Line], counts: Sequence[int]) -> None:
    """Under a title such as Terminations, the same columns count another decision."""
    for line, below in pairwise(lines):
        is_a_title = len(line.filled) == 1 and not _is_heading(line, True) and not is_report_note(line.filled[0])
        is_repeated = _repeats_header(table, below, counts)
        if (is_repeated and is_a_title) or (not is_repeated and _looks_like_a_header(table, below, counts)):
            first = line if is_a_title else below
            raise InputError(
                f"{table.place(first)}: {quoted(first.filled[0])} starts another table. Give each decision a file of "
                "its own. If the tables are jobs or periods, make them one, with a column that names each."
            )


def _looks_like_a_header(table: Table, line: Line, counts: Sequence[int]) -> bool:
    return fold(line.cell(0)) == fold(table.header[0]) and all(headers.familiarity(line.cell(at)) for at in counts)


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


def _read_row(table: Table, line: Line, section: str, columns: Columns, notation: numbers.Notation) -> CountRow:
    table.check_line(line)
    row = CountRow(line, 0, section, tuple(map(line.cell, columns.names)), tuple(map(line.cell, columns.parts)), ())
    if any(cell.strip() for cell in line.cells[len(table.header) :]):
        raise InputError(
            f"{table.place(line)} ({row.name}) has more fields than the header. "
            'A value with a separator in it, such as "1,720", needs quotation marks.'
        )
    for column in [*columns.names, *columns.parts, *columns.counts]:
        if any(line.cell(twin).strip() != line.cell(column).strip() for twin in table.twins(column)):
            raise table.twins_differ(column)
    read = []
    for column in columns.counts:
        try:
            read.append(notation.count(line.cell(column)))
        except ValueError as problem:
            value = f"{quoted(line.cell(column))} " if line.cell(column).strip() else "the cell "
            where = f"{table.place(line)} ({row.name or 'no name'}), column {quoted(table.title(column))}"
            advice = (
                " If the row is a heading, make that a column, filled on each row." if len(line.filled) == 1 else ""
            )
            raise InputError(f"{where}: {value}{problem}.{advice}") from None
    return replace(row, counts=tuple(read))


def _refuse_names_given_once(table: Table, rows: Sequence[CountRow], columns: Columns) -> None:
    """A name given only on the first of its rows, as in a pivot table, would put the others under not recorded."""
    keys = [*columns.names, *columns.parts]
    for at, column in enumerate(keys if len(keys) > 1 else ()):
        named = [row for row in rows if row.labels[at].strip()]
        blanks = [row for row in rows if not row.labels[at].strip() and row.name]
        if not blanks or not named or blanks[0] is rows[0] or len(named) > len(blanks):
            continue
        is_outer = column < max(keys) or len({row.labels[at] for row in named}) == len(named)
        if _never_repeats(named, at) and is_outer and (named[-1].order > blanks[0].order or at >= len(columns.names)):
            advice = "may repeat the name above it, or mean not recorded. Fill in each name, or write Unknown"
            raise table.error(blanks[0].line, column, "", advice)


def _never_repeats(named: Sequence[CountRow], at: int) -> bool:
    """An inner name recurs under each outer one, but never on two rows running."""
    return all(row.order + 1 != other.order or row.labels[at] != other.labels[at] for row, other in pairwise(named))
