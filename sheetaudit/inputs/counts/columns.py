"""What the numbers in a column could be counts of."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import astuple, dataclass, field
from functools import lru_cache
from itertools import pairwise

from sheetaudit.inputs.counts.reshaping import is_numeric
from sheetaudit.inputs.files.table import Line, Table
from sheetaudit.inputs.reading.request import ignored
from sheetaudit.inputs.vocabulary import headers, reports, statuses
from sheetaudit.inputs.vocabulary.dates import looks_like_date
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.numbers import Notation, looks_numeric
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.text import words

YES_OR_NO = {"0", "1", "0.0", "1.0"}
MOST_OFFERED = 3
_PERIOD = r"\b(?:(?:fy ?)?20\d\d|fy ?\d\d|q[1-4]|h[12])\b"
_OF_NO_STAGE = (Header.FIGURE, Header.MEASUREMENT, Header.PERIOD, Header.STRATUM, Header.DATE, Header.WAVE)


@dataclass
class Candidates:
    """The columns of numbers, by what their headers say."""

    bases: list[int] = field(default_factory=list)
    later: list[int] = field(default_factory=list)  # in their usual order
    adverse: list[int] = field(default_factory=list)
    unfamiliar: list[int] = field(default_factory=list)
    withdrawn: list[int] = field(default_factory=list)
    totals: list[int] = field(default_factory=list)  # a bare Total beside a base with a name
    ignored: list[int] = field(default_factory=list)

    @property
    def every(self) -> list[int]:
        return sorted(self.bases + self.later + self.adverse + self.unfamiliar + self.withdrawn + self.totals)

    @property
    def has_both_sides(self) -> bool:
        return len(self.later) == len(self.adverse) == 1

    def without(self, columns: Collection[int]) -> "Candidates":
        return Candidates(*([at for at in kind if at not in columns] for kind in astuple(self)))


def candidates(table: Table, decisions: Decisions) -> Candidates:
    skipped, found = ignored(table, decisions), Candidates()
    for at in table.where(lambda title: not headers.names_people(title) and not headers.attribute_kind(title)):
        if decisions.period and at == table.find(decisions.period):
            continue
        is_empty_stage = headers.stage_rank(table.header[at]) and not table.sampled(at)
        if (is_numeric(table, at) or is_empty_stage) and (kind := _kind_of(table.header[at], found)) is not None:
            (found.ignored if at in skipped else kind).append(at)
    found.later.sort(key=lambda at: headers.stage_rank(table.header[at]) or 0)
    if named := [at for at in found.bases if not is_bare_total(table, at)]:
        found.bases, found.totals = named, [at for at in found.bases if at not in named]
    return found


def _kind_of(title: str, found: Candidates) -> list[int] | None:
    if headers.stage_rank(title):
        return found.later
    if headers.stage_rank(title) == headers.APPLIED or reports.is_total(title):
        return found.bases
    if re.fullmatch(
        r"(?:distinct )?count of (?:candidate|applicant|application|employee|worker)s?(?: id| name| number)?",
        words(title),
    ):
        return found.bases
    if headers.is_adverse(title):
        return found.adverse
    if headers.is_kind(title, *_OF_NO_STAGE) and not headers.mentions_loss(title):
        return None
    return found.withdrawn if headers.is_kind(title, Header.WITHDRAWN) else found.unfamiliar


def is_bare_total(table: Table, column: int) -> bool:
    return words(table.header[column]) in ("total", "n", "count", "grand total", "all", "sum", "overall")


def period_in(title: str) -> tuple[str, ...]:
    return tuple(re.findall(_PERIOD, words(title)))


def without_period(title: str) -> str:
    return re.sub(_PERIOD, "", words(title)).strip()


def titles_of(table: Table, columns: Iterable[int]) -> tuple[str, ...]:
    return tuple(map(table.title, columns))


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
    return len(set(others)) < len(others) or is_bare_total(table, columns[0])


def _number(table: Table, line: Line, column: int) -> float | None:
    number = Notation(commas=True, points=table.european).parse(line.cell(column))
    return None if number is None else float(number)


@lru_cache(maxsize=2)
def _rows_of_groups(table: Table) -> list[Line]:
    named = [at for at in range(len(table.header)) if not is_numeric(table, at) and table.sampled(at)]

    def is_total(line: Line) -> bool:
        labels = [label for at in named if (label := line.cell(at).strip())]
        return any(reports.is_total(label) or reports.surely_totals_something(label) for label in labels)

    return [line for line in table.sample if not is_total(line)]


def counts_in(table: Table, column: int) -> list[float | None]:
    """Without the totals, which would count everyone twice."""
    return [_number(table, line, column) for line in _rows_of_groups(table)]


def sums_of(table: Table, columns: Sequence[int]) -> dict[str, int]:
    return {table.title(at): int(sum(number or 0 for number in counts_in(table, at))) for at in columns}


def is_nested(table: Table, order: Sequence[int]) -> bool:
    """Whether each column could count some of the people in the one before."""
    return all(is_within(table, part, whole) for whole, part in pairwise(order))


def is_within(table: Table, part: int, whole: int) -> bool:
    """Whether one column could count some of the people in another."""
    pairs = [
        (a, b)
        for a, b in zip(counts_in(table, part), counts_in(table, whole), strict=True)
        if a is not None and b is not None
    ]
    return bool(pairs) and all(0 <= a <= b and a.is_integer() and b.is_integer() for a, b in pairs)


def larger_than(table: Table, columns: Sequence[int], part: int) -> list[int]:
    return [at for at in columns[: MOST_OFFERED * 4] if at != part and is_within(table, part, at)][:MOST_OFFERED]


def has_one_row_a_group(table: Table) -> bool:
    """A list of people repeats its groups, or has a column of their names or outcomes."""
    named = [at for at in table.where(bool) if not is_numeric(table, at) or headers.attribute_kind(table.header[at])]
    named += table.of_kind(Header.PERIOD, Header.STRATUM)
    periods = table.of_kind(Header.PERIOD)
    is_of_people = table.where(headers.names_people) or any(
        all(statuses.verdict(value) in statuses.MARKS + statuses.WORDS for value in table.sampled(at))
        for at in named
        if table.sampled(at) and not headers.attribute_kind(table.header[at]) and at not in periods
    )
    rows = [(line.part, *map(line.cell, named)) for line in table.sample]
    return not is_of_people and len(set(rows)) == len(rows) and (len(rows) < 30 or len(named) > 1)
