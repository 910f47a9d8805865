"""The rows of a table of counts, told apart from its totals, headings and notes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sheetaudit.errors import InputError, quoted
from sheetaudit.inputs import headers, numbers
from sheetaudit.inputs.table import Line, Table
from sheetaudit.inputs.values import is_not_recorded, is_report_note, is_total
from sheetaudit.model.text import fold, tidy, words

_STATISTIC = (
    r".*\b(?:threshold|rates?|ratio|flag(?:s|ged)?|difference|statistic|extra|needs?|shortfall|value|alpha|z)\b.*"
)


class CountRow(NamedTuple):
    line: Line
    section: str  # the attribute, where separate tables stand one under another
    labels: tuple[str, ...]
    counts: tuple[int, ...]

    @property
    def name(self) -> str:
        return ", ".join(filter(None, map(tidy, self.labels)))


class WrongTotal(NamedTuple):
    row: CountRow
    column: int
    message: str


@dataclass
class CountRows:
    data: list[CountRow] = field(default_factory=list)
    totals: list[CountRow] = field(default_factory=list)
    notes: list[Line] = field(default_factory=list)
    wrong_totals: list[WrongTotal] = field(default_factory=list)


def read_rows(table: Table, labels: Sequence[int], counts: Sequence[int], attribute: int | None) -> CountRows:
    lines = list(table.lines())
    notation = numbers.for_counts((line.cell(column) for line in lines for column in counts), table.european)
    last_full = max(
        (line.number for line in lines if all(numbers.looks_numeric(line.cell(at)) for at in counts)), default=0
    )
    rows, section, is_set_apart = CountRows(), "", False
    for line in lines:
        if not line.filled:
            is_set_apart = True
            continue
        if attribute is not None and line.cell(attribute).strip():
            section = tidy(line.cell(attribute))
        if _repeats_header(table, line, counts) or _is_heading(line, line.number < last_full):
            if attribute is None and fold(line.filled[0]) != fold(table.header[labels[0]]):
                section = tidy(line.filled[0])
            continue
        after_table = is_set_apart or bool(rows.notes) or (bool(rows.totals) and _is_last(rows.totals[-1], rows))
        if _is_note(line, counts, after_table, line.number > last_full):
            rows.notes.append(line)
            continue
        row = _read_row(table, line, section, labels, counts, notation)
        is_a_total = any(map(is_total, [*row.labels, *([] if attribute is None else [line.cell(attribute)])]))
        (rows.totals if is_a_total else rows.data).append(row)
        is_set_apart = False
    _take_unlabeled_total(rows)
    rows.wrong_totals = list(_wrong_totals(table, rows, counts))
    return rows


def _is_last(total: CountRow, rows: CountRows) -> bool:
    return not rows.data or total.line.number > rows.data[-1].line.number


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
        return True
    if figures:
        return after_table and re.fullmatch(_STATISTIC, words(first)) is not None
    is_prose = len(first.split()) >= (3 if len(line.cells) == 1 else 8) or first.rstrip().endswith((".", ":"))
    return is_below_counts and (after_table or (is_prose and len(line.filled) == 1))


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


def _sum(rows: Sequence[CountRow], width: int) -> tuple[int, ...]:
    return tuple(sum(row.counts[at] for row in rows) for at in range(width))


def _take_unlabeled_total(rows: CountRows) -> None:
    """A last row with no name that is the sum of those above is their total, not people with no category."""
    if (
        len(rows.data) > 2
        and not (last := rows.data[-1]).name
        and last.counts == _sum(rows.data[:-1], len(last.counts))
    ):
        rows.totals.append(rows.data.pop())


def _wrong_totals(table: Table, rows: CountRows, counts: Sequence[int]) -> Iterator[WrongTotal]:
    previous = 0
    for total in rows.totals:
        here = total.line.number
        fixed = {at: fold(label) for at, label in enumerate(total.labels) if label.strip() and not is_total(label)}
        alike = [row for row in rows.data if all(fold(row.labels[at]) == label for at, label in fixed.items())]
        within = [row for row in alike if row.section == total.section]
        above = [row for row in within if row.line.number < here]
        following = min((other.line.number for other in rows.totals if other.line.number > here), default=None)
        below = [row for row in within if here < row.line.number < (following or row.line.number + 1)]
        scopes = [above, [row for row in above if row.line.number > previous], within, below]
        scopes += [[row for row in alike if row.section == name] for name in {row.section for row in alike}]
        scopes += [[row for row in scope if not any(map(is_not_recorded, row.labels))] for scope in scopes]
        sums = [_sum(scope, len(counts)) for scope in scopes if scope] or [(0,) * len(counts)]
        previous = here
        if total.counts not in sums:
            nearest = max(sums, key=lambda found: sum(a == b for a, b in zip(found, total.counts, strict=True)))
            at = next(at for at, number in enumerate(nearest) if number != total.counts[at])
            said = (
                f"the total of {table.title(counts[at])} is {total.counts[at]:,}, but its rows add up to "
                f"{nearest[at]:,}"
            )
            yield WrongTotal(total, counts[at], said)


def refuse_stacked_tables(table: Table, rows: CountRows) -> None:
    """Men and women, a total, then races: read as one table, everyone would be counted twice."""
    for total in rows.totals:
        if not all(re.fullmatch(r"|(?:grand )?totals?|all.*|overall", words(label)) for label in total.labels):
            continue
        section = [row for row in rows.data if row.section == total.section]
        below = [
            row for row in section if row.line.number > total.line.number and not any(map(is_not_recorded, row.labels))
        ]
        covers_all = any(other.counts == _sum(section, len(other.counts)) for other in rows.totals)
        if below and not covers_all:
            raise InputError(
                f"{table.place(below[0].line)} ({below[0].name}): more counts follow the total. "
                "If they are another table "
                "of the same people, add a column headed Attribute that names each table. If not, remove the total."
            )
