"""The totals among rows of counts: which rows they are, and whether they add up."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from sheetaudit.errors import InputError
from sheetaudit.inputs.files.table import Line, Table
from sheetaudit.inputs.vocabulary.groups import is_not_recorded
from sheetaudit.inputs.vocabulary.reports import is_total, names_a_sum, names_everyone, surely_totals_something, totaled
from sheetaudit.model.text import fold, tidy, words


@dataclass(frozen=True, eq=False)
class CountRow:
    line: Line
    order: int  # a line of a wide table gives several rows
    section: str  # the attribute, where separate tables stand one under another
    names: tuple[str, ...]  # under the columns of groups
    parts: tuple[str, ...]  # under the other columns that sort the rows, such as the job or the quarter
    counts: tuple[int, ...]

    @property
    def labels(self) -> tuple[str, ...]:
        return self.names + self.parts

    @property
    def name(self) -> str:
        return ", ".join(filter(None, map(tidy, self.labels)))


class WrongTotal(NamedTuple):
    row: CountRow
    column: int
    message: str


def split_totals(rows: Sequence[CountRow]) -> tuple[list[CountRow], list[CountRow]]:
    """The groups' rows, and the totals. "Male total" is one, and a department called "Total Rewards" is not."""
    names = {words(name) for row in rows for name in (row.section, *row.labels)}

    @cache
    def is_named_total(name: str) -> bool:
        return is_total(name) or surely_totals_something(name) or totaled(name) in names

    named = {row for row in rows if any(map(is_named_total, (row.section, *row.labels)))}
    totals = named | _unnamed_totals([row for row in rows if row not in named])
    return [row for row in rows if row not in totals], [row for row in rows if row in totals]


def _unnamed_totals(rows: Sequence[CountRow]) -> set[CountRow]:
    """Rows with a blank name, as from SQL's ROLLUP or a bare sum, if every one is the sum of two or more others."""
    partial = [row for row in rows if "" in _key(row)]
    covered = _rows_under_blanks(rows, partial)
    parts = [(row, covered[row.section, *_key(row)]) for row in partial]
    sums = {row for row, below in parts if len(below) > 1 and any(row.counts) and row.counts == sum_of(below)}
    if len(sums) == len(partial):
        return sums
    last = rows[-1]
    return {last} if len(rows) > 2 and not any(_key(last)) and last.counts == sum_of(rows[:-1]) else set()


def _key(row: CountRow) -> tuple[str, ...]:
    return tuple("" if names_everyone(label) else fold(label) for label in row.labels)


def _rows_under_blanks(rows: Sequence[CountRow], partial: Sequence[CountRow]) -> dict[tuple[str, ...], list[CountRow]]:
    """The fully named rows, by the section and key of each partly named row that could be their total."""
    covered: dict[tuple[str, ...], list[CountRow]] = defaultdict(list)
    named = [row for row in rows if "" not in _key(row)]
    for blanks in {tuple(not label for label in _key(row)) for row in partial}:
        for row in named:
            key = ("" if blank else label for blank, label in zip(blanks, _key(row), strict=True))
            covered[row.section, *key].append(row)
    return covered


def sum_of(rows: Sequence[CountRow]) -> tuple[int, ...]:
    return tuple(map(sum, zip(*(row.counts for row in rows), strict=True)))


def wrong_totals(
    table: Table, data: list[CountRow], totals: list[CountRow], columns: Sequence[int]
) -> Iterator[WrongTotal]:
    numbers = [row.order for row in data]
    cuts = [0, *(bisect(numbers, total.order) for total in totals), len(data)]
    for total, start, here, end in zip(totals, cuts, cuts[1:], cuts[2:], strict=False):
        if total.counts not in (sum_of(rows) for rows in _could_cover(total, data, start, here, end)):
            sums = [sum_of(rows) for rows in _could_cover(total, data, start, here, end)] or [(0,) * len(columns)]
            nearest = max(sums, key=lambda found: sum(a == b for a, b in zip(found, total.counts, strict=True)))
            for column, stated, found in zip(columns, total.counts, nearest, strict=True):
                if stated != found:
                    said = f"the total of {table.title(column)} is {stated:,}, but its rows add up to {found:,}"
                    yield WrongTotal(total, column, said)
                    break


def _could_cover(total: CountRow, data: list[CountRow], start: int, here: int, end: int) -> Iterator[list[CountRow]]:
    """The rows since the last total, all above, all, or those down to the next; with or without the unrecorded."""
    for first, last in ((start, here), (0, here), (0, len(data)), (here, end)):
        for rows in _tables_covered(total, _named_alike(total, data[first:last])):
            yield rows
            if recorded := [row for row in rows if not any(map(is_not_recorded, row.labels))]:
                yield recorded


def _named_alike(total: CountRow, rows: Sequence[CountRow]) -> list[CountRow]:
    """Those of the total's file that have the names it has."""
    fixed = {at: fold(label) for at, label in enumerate(total.labels) if label.strip() and not names_a_sum(label)}
    of_its_file = (row for row in rows if row.line.part == total.line.part)
    return [row for row in of_its_file if all(fold(row.labels[at]) == label for at, label in fixed.items())]


def _tables_covered(total: CountRow, rows: Sequence[CountRow]) -> list[list[CountRow]]:
    """The total's own table, or else each one."""
    sections = {row.section for row in rows}
    covered = [total.section] if total.section in sections else sorted(sections)
    return [[row for row in rows if row.section == section] for section in covered]


def refuse_stacked_tables(table: Table, data: list[CountRow], totals: list[CountRow]) -> None:
    """One table, its total, then another of the same people: read as one, everyone would be counted twice."""
    for total in totals:
        if not all(re.fullmatch(r"|(?:grand )?totals?|all.*|overall", words(label)) for label in total.labels):
            continue
        section = [row for row in data if (row.section, row.line.part) == (total.section, total.line.part)]
        below = [row for row in section if row.order > total.order]
        below = [row for row in below if not any(map(is_not_recorded, row.labels))]
        if below and sum_of(section) not in (other.counts for other in totals):
            raise InputError(
                f"{table.place(below[0].line)} ({below[0].name}): more counts follow the total. If they are another "
                "table of the same people, add a column headed Attribute that names each. If not, remove the total."
            )
