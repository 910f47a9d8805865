"""What the numbers in a column could be counts of."""

from collections.abc import Sequence
from dataclasses import dataclass

from sheetaudit.inputs.counts.reshaping import is_numeric
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading.request import ignored
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.dates import looks_like_date
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.numbers import Notation, looks_numeric
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.text import words

YES_OR_NO = {"0", "1", "0.0", "1.0"}
MOST_OFFERED = 3


@dataclass
class Candidates:
    """The columns of numbers, by what their headers say."""

    bases: list[int]
    later: list[int]  # in their usual order
    adverse: list[int]
    unfamiliar: list[int]


def candidates(table: Table, decisions: Decisions) -> Candidates:
    skipped, found = ignored(table, decisions), Candidates([], [], [], [])
    of_no_stage = (Header.FIGURE, Header.WITHDRAWN, Header.MEASUREMENT, Header.PERIOD, Header.STRATUM, Header.DATE)
    for at in table.where(lambda title: not headers.names_people(title) and not headers.attribute_kind(title)):
        title, rank = table.header[at], headers.stage_rank(table.header[at])
        if at in skipped or not (is_numeric(table, at) or (rank and not table.sampled(at))):
            continue
        if rank is not None:
            (found.later if rank else found.bases).append(at)
        elif headers.is_adverse(title):
            found.adverse.append(at)
        elif headers.mentions_loss(title) or not headers.is_kind(title, *of_no_stage):
            found.unfamiliar.append(at)
    found.later.sort(key=lambda at: headers.stage_rank(table.header[at]) or 0)
    found.bases = [at for at in found.bases if not _is_bare_total(table, at)] or found.bases
    return found


def _is_bare_total(table: Table, column: int) -> bool:
    return words(table.header[column]) in ("total", "n", "count")


def are_counts(table: Table, columns: Sequence[int]) -> bool:
    """Columns of 0 and 1, or of dates as serial numbers, are people's."""
    if not is_numeric(table, columns[0]):
        return False
    rows = [[line.cell(at).strip() for at in columns] for line in table.sample if len(line.filled) > 1]
    found = {cell for row in rows for cell in row if looks_numeric(cell)}
    if found <= YES_OR_NO:
        return words(table.header[columns[0]]).endswith("s")
    is_funnel = all("" not in row and row == sorted(row, reverse=True) for row in rows)
    return is_funnel or not all(map(looks_like_date, found))


def is_weight(table: Table, columns: list[int]) -> bool:
    """Hired 1 or 0 beside a count, with each group on several rows, is a GROUP BY and not applicants and selected."""
    if not all(set(table.sampled(at)) <= YES_OR_NO for at in columns[1:]):
        return False
    others = [tuple(cell for at, cell in enumerate(line.cells) if at not in columns) for line in table.sample]
    return len(set(others)) < len(others) or _is_bare_total(table, columns[0])


def _numbers(table: Table, column: int) -> list[float | None]:
    parsed = (Notation(commas=True, points=table.european).parse(line.cell(column)) for line in table.sample)
    return [None if number is None else float(number) for number in parsed]


def sums_of(table: Table, columns: Sequence[int]) -> dict[str, int]:
    notation = Notation(commas=True, points=table.european)
    return {table.title(at): int(sum(notation.parse(text) or 0 for text in table.sampled(at))) for at in columns}


def is_within(table: Table, part: int, whole: int) -> bool:
    """Whether one column could count some of the people in another."""
    pairs = [
        (a, b)
        for a, b in zip(_numbers(table, part), _numbers(table, whole), strict=True)
        if a is not None and b is not None
    ]
    return bool(pairs) and all(0 <= a <= b and a.is_integer() and b.is_integer() for a, b in pairs)


def larger_than(table: Table, columns: Sequence[int], part: int) -> list[int]:
    return [at for at in columns[: MOST_OFFERED * 4] if at != part and is_within(table, part, at)][:MOST_OFFERED]


def has_one_row_a_group(table: Table) -> bool:
    """A list of people repeats its groups, or has a column of their names or outcomes."""
    named = [at for at in table.where(bool) if not is_numeric(table, at) or headers.attribute_kind(table.header[at])]
    named += table.of_kind(Header.PERIOD, Header.STRATUM)
    is_of_people = table.where(headers.names_people) or any(
        all(statuses.verdict(value) in statuses.MARKS + statuses.WORDS for value in table.sampled(at))
        for at in named
        if table.sampled(at) and not headers.attribute_kind(table.header[at])
    )
    rows = [(line.part, *map(line.cell, named)) for line in table.sample]
    return not is_of_people and len(set(rows)) == len(rows) and (len(rows) < 30 or len(named) > 1)
