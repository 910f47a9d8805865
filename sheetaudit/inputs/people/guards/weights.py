"""Rows that may each stand for many people, as from a pivot table or a GROUP BY."""

import math
from collections.abc import Collection, Sequence
from itertools import groupby, pairwise

from sheetaudit.errors import quoted
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.people.roles import Roles
from sheetaudit.inputs.people.scan import Scan
from sheetaudit.inputs.reading.profile import Profile
from sheetaudit.inputs.reading.request import ignored
from sheetaudit.inputs.reading.sums import totals_in_disguise
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.dates import looks_like_date
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.numbers import Notation, looks_numeric
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question, asking
from sheetaudit.model.text import tidy

_NOT_COUNTS = (Header.MEASUREMENT, Header.SCORE, Header.PERIOD, Header.STRATUM, Header.DATE)
_DENSE, _MOST_COLUMNS = 0.25, 40


def ask_about_counts(profile: Profile, decisions: Decisions, used: Collection[int]) -> None:
    if (
        decisions.count is None
        and not decisions.id
        and (question := count_column(profile, {*used, *ignored(profile.table, decisions)}))
    ):
        raise asking(question)


def count_column(profile: Profile, settled: Collection[int]) -> Question | None:
    table = profile.table
    numeric = [at for at in table.where(bool) if _holds_numbers(table, at)]
    free = [at for at in numeric if at not in settled and not headers.attribute_kind(table.header[at])]
    named = [at for at in free if _is_named_a_count(table, at)] or _unfamiliar_counts(table, free)
    if not named:
        return None
    counts = [at for at in named if _holds_whole_numbers(table, at)]
    title = table.title((counts or named)[0])
    answers = [Answer(f"Each row stands for {table.title(at)} people", {"count": table.title(at)}) for at in counts[:3]]
    answers.append(Answer("Each row is one person", {"count": "none"}))
    text = (
        "may say how many people each row stands for"
        if counts
        else "may hold shares, which cannot be audited. Export the counts behind them"
    )
    evidence = {"rows": sum(profile.values((counts or named)[0]).values())}
    return Question(Ask.COUNT, title, f"The column {quoted(title)} {text}.", answers, evidence)


def _is_named_a_count(table: Table, column: int) -> bool:
    """Applicant # may count people, unless it runs 1, 2, 3 down many rows."""
    is_serial = len(table.sample) > _MOST_COLUMNS and _is_a_run(table.sampled(column))
    return headers.is_kind(table.header[column], Header.COUNT) and not is_serial


def _unfamiliar_counts(table: Table, numeric: Sequence[int]) -> list[int]:
    """Ids are among them, since a pivot table heads its counts with the column that it counted."""
    if len(table.header) > _MOST_COLUMNS:
        return []
    figures = [at for at in numeric if not headers.is_kind(table.header[at], *_NOT_COUNTS)]
    figures = [at for at in figures if not _is_an_answer(table, at) and not _numbers_the_rows(table, at)]
    return figures if figures and _is_grouped(table, figures) else []


def _numbers_the_rows(table: Table, column: int) -> bool:
    return headers.is_kind(table.header[column], Header.ID) and _is_a_run(table.sampled(column))


def _is_a_run(sampled: Sequence[str]) -> bool:
    if not all(map(str.isdecimal, sampled)):
        return False
    numbers = sorted(int(number) for number, _ in groupby(sampled))  # a log repeats an id on neighboring rows
    return numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _holds_numbers(table: Table, column: int) -> bool:
    first = table.sampled(column)[:20]
    return 2 * sum(map(looks_numeric, first)) > len(first) and set(table.sampled(column)) != {"1"}


def _is_an_answer(table: Table, column: int) -> bool:
    sampled, title = set(table.sampled(column)), table.header[column]
    if headers.is_favorable(title) or headers.is_adverse(title) or headers.is_kind(title, Header.OUTCOME):
        return True
    return all(statuses.verdict(value) and not (value.isdigit() and looks_like_date(value)) for value in sampled)


def _holds_whole_numbers(table: Table, column: int) -> bool:
    numbers = (
        Notation(commas=True, points=table.european).parse(text)
        for text in table.sampled(column)
        if looks_numeric(text)
    )
    return all(number is not None and not number % 1 for number in numbers)


def _is_grouped(table: Table, figures: Sequence[int]) -> bool:
    """No two rows are alike but for their figures, though there are so few kinds of row that people's would be."""
    keys = [
        at
        for at in table.where(bool)
        if at not in figures and not headers.is_kind(table.header[at], Header.MEASUREMENT)
    ]
    rows = [(line.part, *map(line.cell, keys)) for line in table.sample]
    kinds = [len(set(values)) for values in zip(*rows, strict=True)]
    return len(set(rows)) == len(rows) > max(kinds) and len(rows) >= _DENSE * math.prod(kinds)


def refuse_names_given_once(scan: Scan, roles: Roles, groups: Sequence[int]) -> None:
    """A name given only on the first of its rows, as in a pivot table, would leave the others without one."""
    if roles.id is not None:
        return
    sorting = [
        *roles.by,
        *(each.column for each in roles.filters if headers.is_kind(each.title, Header.STRATUM)),
    ]
    for at in [*sorting, *groups]:
        filled, blank = scan.filled(at), scan.values(at)[""]
        is_once = roles.count is not None or _heads_blocks(scan.table, at)
        is_once = is_once or (at in sorting and set(filled.values()) == {1})
        if is_once and blank >= filled.total() and len(filled) > 1:
            raise scan.refuse(
                at, "", "may repeat the name above it, or mean not recorded. Fill in each name, or write Unknown"
            )


def _heads_blocks(table: Table, column: int) -> bool:
    """The first row has a name, few others do, and each differs from the one before."""
    names = table.sampled(column)
    is_sparse = bool(table.sample[0].cell(column).strip()) and 4 * len(names) <= len(table.sample)
    return is_sparse and all(name != following for name, following in pairwise(names))


def ask_about_totals(
    scan: Scan, roles: Roles, groups: Sequence[int], decisions: Decisions, kept: str, weight: str, state: str
) -> None:
    skipped = {*roles.decided, roles.stage, roles.count, roles.truth, *ignored(scan.table, decisions)}
    for at in (
        at for at in scan.plan.texts if at not in skipped and (at in groups or not _is_an_answer(scan.table, at))
    ):
        rows = scan.database.rows(
            f"SELECT v{at}, {state}, sum({weight}) FROM kinds WHERE {kept} GROUP BY ALL ORDER BY ALL"
        )
        states = sorted({row[1] for row in rows})
        sums: dict[str, list[int]] = {}
        for value, reached, number in rows:
            sums.setdefault(tidy(value), [0] * len(states))[states.index(reached)] += number
        totals = {label: (sum(counts), *counts) for label, counts in sums.items()}
        for question in totals_in_disguise(scan.table.title(at), totals, decisions, at in groups):
            raise asking(question)
