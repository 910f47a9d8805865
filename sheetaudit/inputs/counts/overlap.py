"""Groups in the headers that share people, or leave some out, as in an affirmative-action sheet."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.files.table import Line, Table
from sheetaudit.inputs.reading.label_guards import EVERYONE_ELSE, attributes_named, is_about_minorities
from sheetaudit.inputs.vocabulary import groups, headers, reports
from sheetaudit.inputs.vocabulary.numbers import Notation
from sheetaudit.model.counts import CROSS
from sheetaudit.model.text import words

ByCount = Mapping[str, int]  # the column of each count
TITLES = {"sex": "Sex", "race": "Race/Ethnicity", "age": "Age", "veteran": "Veteran", "disability": "Disability"}
_MINORITY = "Minority status"


class Family(NamedTuple):
    """Groups of one attribute."""

    title: str
    columns: Mapping[str, ByCount]
    rest: str | None  # the name for those who are in the totals and in none of the groups


def total_columns(table: Table, numeric: Sequence[int], counts: Sequence[str]) -> ByCount:
    """For Hires, that is Total Hires, Hires (All) or plain Hires."""
    totals = {}
    for count in counts:
        rank = headers.stage_rank(count)
        named = [at for at in numeric if _without_total(table.header[at]) == _without_total(count)]
        alike = [at for at in numeric if rank is not None and headers.stage_rank(table.header[at]) == rank]
        alike = [at for at in alike if _without_total(table.header[at]) not in ("", *map(words, counts))]
        if found := named or [at for at in alike if "total" in words(table.header[at]).split()]:
            totals[count] = found[0]
    return totals


def _without_total(title: str) -> str:
    return re.sub(r"\b(?:grand|totals?|all|overall)\b", "", words(title)).strip()


def families(table: Table, columns: Mapping[str, ByCount], totals: ByCount) -> list[Family]:
    has_totals = all(count in totals for found in columns.values() for count in found)
    by_title = _by_attribute(list(columns), has_totals)
    found = []
    for title, names in by_title.items():
        members = {name: columns[name] for name in names}
        if len(names) == 1 < len(by_title) and not has_totals:
            raise InputError(
                f"{listed(columns)} may count some of the same people, so {quoted(names[0])} has nobody to be compared "
                "with. For each count, add a column of everyone, such as Total Applicants and Total Hires."
            )
        found.append(Family(title, members, _rest(table, members, totals, has_totals)))
    return found


def _by_attribute(names: Sequence[str], has_totals: bool) -> dict[str, list[str]]:
    """A name that says nothing of its attribute, such as Other, goes with the one before it."""
    races = [name for name in names if groups.kinds_named(name) == {"race"} and not is_about_minorities(name)]
    is_apart = not races or (has_totals and len(races) > 1)

    def title_of(name: str) -> str:
        if is_apart and is_about_minorities(name) and attributes_named(name) == {"race"}:
            return _MINORITY
        return CROSS.join(title for kind, title in TITLES.items() if kind in attributes_named(name))

    by_title: dict[str, list[str]] = {}
    title = next(filter(None, map(title_of, names)), "")
    for name in names:
        title = title_of(name) or title
        by_title.setdefault(title, []).append(name)
    return by_title


def _rest(table: Table, members: Mapping[str, ByCount], totals: ByCount, has_totals: bool) -> str | None:
    gaps = [
        (left, line, count)
        for line in table.lines()
        for count in totals
        if (left := _left_over(table, line, members, totals, count))
    ]
    if not gaps:
        return None
    left, line, count = min(gaps, key=lambda gap: gap[0])
    recorded = [name for name in members if not groups.is_not_recorded(name)]
    if left > 0 and has_totals and len(recorded) == 1:
        return EVERYONE_ELSE
    if left > 0 and has_totals and len(set(map(groups.sex_of, recorded)) - {None}) > 1:
        return "Unknown"
    said = f"{table.place(line)}: {listed(members, 8)} add up to {abs(left):,} {'fewer' if left > 0 else 'more'} than "
    if left > 0:
        advice = "Add columns for the other people, as a group of their own or as Unknown, or correct the counts."
    else:
        advice = (
            "Correct the counts. If the groups share people, give each attribute a file of its own, with the totals."
        )
    raise InputError(f"{said}{quoted(table.title(totals[count]))}. {advice}")


def _left_over(table: Table, line: Line, members: Mapping[str, ByCount], totals: ByCount, count: str) -> int | None:
    notation = Notation(commas=True, points=table.european)
    columns = [totals[count], *(found[count] for found in members.values() if count in found)]
    try:
        whole, *parts = (notation.count(line.cell(at)) for at in columns)
    except ValueError:
        return None
    return whole - sum(parts) if len(parts) == len(members) else None


def rows_of(table: Table, line: Line, family: Family, totals: ByCount, counts: Sequence[str]) -> Iterator[list[str]]:
    """Each group's name and counts."""
    for name, found in family.columns.items():
        yield [name, *(line.cell(found[count]) if count in found else "" for count in counts)]
    if family.rest and not (reports.is_total(line.filled[0]) and not line.cell(totals[counts[0]]).strip()):
        rest = (_left_over(table, line, family.columns, totals, count) for count in counts)
        yield [family.rest, *("" if left is None else str(left) for left in rest)]
