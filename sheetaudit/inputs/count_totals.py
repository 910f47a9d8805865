"""The totals among rows of counts: which rows they are, and whether they add up."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sheetaudit.errors import InputError
from sheetaudit.inputs.table import Line, Table
from sheetaudit.inputs.values import is_not_recorded, is_total, totaled
from sheetaudit.model.text import fold, tidy, words

_EVERYONE = r"(?:entire |whole )?(?:company|organi[sz]ation|workforce|firm|pool)(?: ?wide)?"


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


def split_totals(rows: Sequence[CountRow]) -> tuple[list[CountRow], list[CountRow]]:
    """The groups' rows, and the totals. "Male total" is one, and a department called "Total Rewards" is not."""
    names = {words(name) for row in rows for name in (row.section, *row.labels)}
    named = {
        row.line.number
        for row in rows
        if any(is_total(name) or totaled(name) in names for name in (row.section, *row.labels))
    }
    numbers = named | _unnamed_totals([row for row in rows if row.line.number not in named])
    return [row for row in rows if row.line.number not in numbers], [row for row in rows if row.line.number in numbers]


def _unnamed_totals(rows: Sequence[CountRow]) -> set[int]:
    """Rows with a blank name, as from SQL's ROLLUP or a bare sum, if every one is the sum of two or more others."""

    def key(row: CountRow) -> tuple[str, ...]:
        return tuple("" if re.fullmatch(_EVERYONE + "|null", words(label)) else fold(label) for label in row.labels)

    partial = [row for row in rows if "" in key(row)]
    covered: dict[tuple[str, ...], list[CountRow]] = defaultdict(list)
    for blanks in {tuple(not label for label in key(row)) for row in partial}:
        for row in rows:
            if "" not in key(row):
                covered[
                    row.section, *("" if blank else label for blank, label in zip(blanks, key(row), strict=True))
                ].append(row)
    parts = [(row, covered[row.section, *key(row)]) for row in partial]
    sums = {row.line.number for row, below in parts if len(below) > 1 and any(row.counts) and row.counts == _sum(below)}
    if len(sums) == len(partial):
        return sums
    last = rows[-1]
    return {last.line.number} if len(rows) > 2 and not any(key(last)) and last.counts == _sum(rows[:-1]) else set()


def _sum(rows: Sequence[CountRow]) -> tuple[int, ...]:
    return tuple(map(sum, zip(*(row.counts for row in rows), strict=True)))


def wrong_totals(
    table: Table, data: list[CountRow], totals: list[CountRow], columns: Sequence[int]
) -> Iterator[WrongTotal]:
    numbers = [row.line.number for row in data]
    cuts = [0, *(bisect(numbers, total.line.number) for total in totals), len(data)]
    for total, start, here, end in zip(totals, cuts, cuts[1:], cuts[2:], strict=False):
        if total.counts not in (_sum(rows) for rows in _could_cover(total, data, start, here, end)):
            sums = [_sum(rows) for rows in _could_cover(total, data, start, here, end)] or [(0,) * len(columns)]
            nearest = max(sums, key=lambda found: sum(a == b for a, b in zip(found, total.counts, strict=True)))
            for column, stated, found in zip(columns, total.counts, nearest, strict=True):
                if stated != found:
                    said = f"the total of {table.title(column)} is {stated:,}, but its rows add up to {found:,}"
                    yield WrongTotal(total, column, said)
                    break


def _could_cover(total: CountRow, data: list[CountRow], start: int, here: int, end: int) -> Iterator[list[CountRow]]:
    """The rows since the last total, all above, all, or those down to the next; with or without the unrecorded."""
    fixed = {at: fold(label) for at, label in enumerate(total.labels) if label.strip() and not names_a_sum(label)}
    for first, last in ((start, here), (0, here), (0, len(data)), (here, end)):
        alike = [row for row in data[first:last] if all(fold(row.labels[at]) == label for at, label in fixed.items())]
        sections = {total.section} & {row.section for row in alike} or {row.section for row in alike}
        for rows in ([row for row in alike if row.section == section] for section in sorted(sections)):
            yield rows
            if recorded := [row for row in rows if not any(map(is_not_recorded, row.labels))]:
                yield recorded


def names_a_sum(label: str) -> bool:
    return is_total(label) or totaled(label) is not None or bool(re.fullmatch(_EVERYONE + "|null", words(label)))


def refuse_stacked_tables(table: Table, data: list[CountRow], totals: list[CountRow]) -> None:
    """One table, its total, then another of the same people: read as one, everyone would be counted twice."""
    for total in totals:
        if not all(re.fullmatch(r"|(?:grand )?totals?|all.*|overall", words(label)) for label in total.labels):
            continue
        section = [row for row in data if row.section == total.section]
        below = [row for row in section if row.line.number > total.line.number]
        below = [row for row in below if not any(map(is_not_recorded, row.labels))]
        if below and _sum(section) not in (other.counts for other in totals):
            raise InputError(
                f"{table.place(below[0].line)} ({below[0].name}): more counts follow the total. If they are another "
                "table of the same people, add a column headed Attribute that names each. If not, remove the total."
            )
