"""Separate tables of the same people, standing in one list."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from operator import add

from sheetaudit.errors import listed, quoted
from sheetaudit.inputs.counts.overlap import TITLES
from sheetaudit.inputs.counts.totals import CountRow, sum_of
from sheetaudit.inputs.files.table import filled_forward
from sheetaudit.inputs.reading.label_guards import attributes_named
from sheetaudit.inputs.reading.selectors import assignment
from sheetaudit.inputs.vocabulary import groups, reports
from sheetaudit.model.counts import CROSS
from sheetaudit.model.questions import Answer, Ask, Question
from sheetaudit.model.text import fold, tidy, words

_ETHNICITY, _NOT_HISPANIC = "ethnicity", r"(?:not|non) hispanic(?: (?:or )?latin[oax])?"
_TITLES = TITLES | {_ETHNICITY: "Hispanic or not"}


def with_sections(rows: list[CountRow], titles: Sequence[str]) -> list[CountRow]:
    """Each row with the table that it belongs to, where there are several."""
    if not any(row.section for row in rows):
        if len(titles) == 1:
            return _by_kind_of_name(rows)
        rows = _by_column_filled(rows, titles)
    in_use = {
        section: columns_in_use([row for row in rows if row.section == section])
        for section in {row.section for row in rows}
    }
    return [
        replace(row, names=tuple(name if at in in_use[row.section] else "" for at, name in enumerate(row.names)))
        if row.section and in_use[row.section]
        else row
        for row in rows
    ]


def _is_idle(name: str) -> bool:
    return not name.strip(" -") or reports.is_total(name)


def columns_in_use(rows: Sequence[CountRow]) -> list[int]:
    """Which of the columns of names a table's rows have a group in."""
    return sorted({at for row in rows for at, name in enumerate(row.names) if not _is_idle(name)})


def _kinds_of(rows: Sequence[CountRow]) -> list[frozenset[str]]:
    """Hispanic and Not Hispanic are a table of their own, unless the other races are just the parts of the second."""
    kinds = [attributes_named(row.names[0]) for row in rows]
    races = [row for row, kind in zip(rows, kinds, strict=True) if kind == {"race"}]
    not_hispanic = [row for row in races if re.fullmatch(_NOT_HISPANIC, words(row.names[0]))]
    others = [row for row in races if groups.says_hispanic(row.names[0]) is None]
    if not not_hispanic or not others or sum_of(not_hispanic)[0] >= sum_of(others)[0]:
        return kinds
    ethnicity = set(races) - set(others)
    return [frozenset({_ETHNICITY}) if row in ethnicity else kind for row, kind in zip(rows, kinds, strict=True)]


def _attributes_among(rows: Sequence[CountRow], kinds: Sequence[frozenset[str]]) -> int:
    """How many have two groups or more."""
    names: dict[frozenset[str], set[str]] = {}
    for row, kind in zip(rows, kinds, strict=True):
        names.setdefault(kind, set()).add(fold(row.names[0]))
    return sum(len(kind) == 1 and len(found) > 1 for kind, found in names.items())


def _by_kind_of_name(rows: list[CountRow]) -> list[CountRow]:
    """Male, Female, White and Black in one list are two tables of the same people, not four groups."""
    kinds = _kinds_of(rows)
    if _attributes_among(rows, kinds) < 2:
        return rows
    carried = filled_forward([next(filter(None, kinds)), *kinds])
    titles = (CROSS.join(title for name, title in _TITLES.items() if name in kind) for kind in carried[1:])
    return [replace(row, section=title) for row, title in zip(rows, titles, strict=True)]


def _by_column_filled(rows: list[CountRow], titles: Sequence[str]) -> list[CountRow]:
    """Rows with only a sex and rows with only a race are tables of their own, if each covers its crossed rows."""
    filled = [tuple(columns_in_use([row])) for row in rows]
    singles = {columns[0] for columns in set(filled) if len(columns) == 1 and filled.count(columns) > 1}
    if len(singles) < 2:
        return rows
    crossed = [row for row, columns in zip(rows, filled, strict=True) if len(columns) > 1]
    surpluses = [
        surplus
        for at in singles
        for surplus in _surpluses([r for r, c in zip(rows, filled, strict=True) if c == (at,)], crossed, at)
    ]
    if crossed and (min(surpluses) < 0 or not any(surpluses)):  # people who gave one answer, or plain subtotals
        return rows
    carried = filled_forward([next(filter(None, filled)), *filled])
    sections = (CROSS.join(titles[at] for at in columns) for columns in carried[1:])
    return [replace(row, section=section) for row, section in zip(rows, sections, strict=True)]


def _surpluses(margins: Sequence[CountRow], crossed: Sequence[CountRow], at: int) -> Iterator[int]:
    for name in {fold(row.names[at]) for row in [*margins, *crossed] if not groups.is_not_recorded(row.names[at])}:
        own, below = (sum(row.counts[0] for row in rows if fold(row.names[at]) == name) for rows in (margins, crossed))
        yield own - below


def several_tables(title: str, rows: Sequence[CountRow]) -> Question | None:
    """Within one list of names: groups of different attributes, or two runs of rows with the same total."""
    by_name: dict[str, list[CountRow]] = {}
    for row in rows:
        by_name.setdefault(tidy(row.names[0]), []).append(row)
    sums = {name: sum_of(found) for name, found in by_name.items()}
    if not (runs := runs_of_the_same_people(sums)):
        return None
    answers = [
        Answer(
            f"Audit {listed(run, 4)} now, and the others apart",
            {"only": tuple(assignment(title, name) for name in run)},
        )
        for run in runs
        if len(run) > 1
    ]
    answers.append(Answer("Each person is in only one of these groups", {"group": (title,)}))
    text = (
        f"In {quoted(title)}, {listed(runs[1], 4)} may count the same people as {listed(runs[0], 4)}. "
        "To audit all at once, add a column headed Attribute that names each row's table."
    )
    return Question(Ask.TABLES, title, text, answers, {name: counts[0] for name, counts in sums.items()})


def runs_of_the_same_people(sums: Mapping[str, tuple[float, ...]]) -> list[list[str]]:
    return _runs_of_one_total(sums) or _runs_of_one_kind(list(sums))


def _runs_of_one_total(by_name: Mapping[str, tuple[float, ...]]) -> list[list[str]]:
    names = list(by_name)
    kinds = {groups.kinds_named(name) for name in names if not groups.is_not_recorded(name)}
    is_a_series = len({re.sub(r"\d+|\b\w$", "", name) for name in names}) == 1  # as Group A, Group B
    if len(names) < 4 or is_a_series or (len(kinds) == 1 and min(kinds)):
        return []
    sums = list(by_name.values())
    running = list(accumulate(sums, lambda first, second: tuple(map(add, first, second))))
    for at, first in enumerate(running[1:-2], 2):
        if any(first) and tuple(2 * each for each in first) in running[at + 1 :] and len(set(sums)) > 1:
            end = running.index(tuple(2 * each for each in first)) + 1
            return [run for run in (names[:at], names[at:end], names[end:]) if run]
    return []


def _runs_of_one_kind(names: Sequence[str]) -> list[list[str]]:
    runs: dict[frozenset[str], list[str]] = {}
    for name in names:
        if kinds := attributes_named(name):
            runs.setdefault(kinds, []).append(name)
    return list(runs.values()) if len(runs) > 1 and any(len(kinds) == 1 for kinds in runs) else []
