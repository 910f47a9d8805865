"""The rates, ratios and flags of a format 1 workbook against its counts. Its tables are found by their headers."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from sheetaudit.comparison import Mismatch
from sheetaudit.errors import plural
from sheetaudit.evaluator.records import quotient
from sheetaudit.model.process import END_TO_END
from sheetaudit.verification.entries import Entries
from sheetaudit.verification.report import Problem
from sheetaudit.workbook.engine import Calculated, Engine, as_label
from sheetaudit.workbook.references import Area

_RATIO = "Impact ratio"
_RATES = ("Selection rate", "Scoring rate")
_UP_TO_THE_RATIO = {"applicants": -3, "selected": -2, "rate": -1, "impact_ratio": 0}
_WITH_FLAGS = {"group": -4, **_UP_TO_THE_RATIO, "four_fifths": 1}
_OF_THE_LOWEST = {"impact_ratio": 0, "four_fifths": 1, "groups_flagged": 2}


class _Kind(NamedTuple):
    """Tables that are told by the headers on either side of "Impact ratio"."""

    name: str
    before: Sequence[str]
    after: str
    columns: Mapping[str, int]  # the evaluator's fields, by their distance from the ratio
    records: Callable[[Entries], list[Any]]  # for the rows of all such tables, in order


def _rows_of(table: str, entries: Entries) -> list[Any]:
    return [row for key, result in entries.results.items() if key[0] == table for row in result.rows]


class _Lowest(NamedTuple):
    impact_ratio: Fraction | None
    four_fifths: str | None
    groups_flagged: int


def _summaries(entries: Entries) -> list[Any]:
    found = []
    for rows, head in (result for key, result in entries.results.items() if key[0] == "impact"):
        lowest = next((row for row in rows if row.group == head.lowest_group), None)
        ratio, flag = (lowest.impact_ratio, lowest.four_fifths) if lowest else (None, None)
        found.append(_Lowest(ratio, flag, head.groups_flagged))
    return found


def _categories(entries: Entries) -> list[Any]:
    """A funnel has a page for each step, and other steps stand side by side."""
    process, names = entries.study.counts.process, entries.study.ll144
    steps = [step.key for step in process.steps if step.key != END_TO_END]
    tables = [(name, step) for name in names for step in steps]
    if process.funnel:
        tables.sort(key=lambda table: steps.index(table[1]))
    found = (entries.results["impact", *table] for table in tables)
    # These pages divide by the highest rate of the groups that are not set aside, whatever the reference.
    return [replace(row, impact_ratio=quotient(row.rate, head.highest_rate)) for rows, head in found for row in rows]


_SUMMARY = _Kind("lowest ratios", ["Compared with"], "Check", _OF_THE_LOWEST, _summaries)
_KINDS = (
    _Kind("groups", _RATES, "Four-fifths check", _WITH_FLAGS, partial(_rows_of, "impact")),
    _Kind("strata", ["Rate"], "Four-fifths check", _WITH_FLAGS, partial(_rows_of, "strata")),
    _Kind("Local Law 144 categories", _RATES, "Note", _UP_TO_THE_RATIO, _categories),
    _SUMMARY,
)


def wrong_figures(engine: Engine, fixed: Sequence[Area], entries: Entries) -> Iterator[Problem]:
    headers = [cell for cell in fixed if cell.left >= 4 and engine.at(cell) == _RATIO]
    for kind in _KINDS if entries.results else ():
        own = [cell for cell in headers if _is_of_kind(engine, cell, kind)]
        if own or kind is not _SUMMARY:  # a workbook with one table has no summary
            yield from _wrong_in_tables(engine, own, kind, kind.records(entries))


def _wrong_in_tables(engine: Engine, headers: Sequence[Area], kind: _Kind, records: list[Any]) -> Iterator[Problem]:
    rows = [row for header in headers for row in _named_rows(engine, header)]
    if len(rows) != len(records):
        message = (
            f"The tables of {kind.name} have {plural(len(rows), 'row')}, where the counts give {len(records):,}. "
            "A header, a row or a sheet was changed. Run sheetaudit build on this file."
        )
        yield Problem(str(headers[0] if headers else Area(next(iter(engine.sheets)), 0, 0)), "structure", message)
        return
    for row, record in zip(rows, records, strict=True):
        yield from _wrong_in_row(engine, row, kind, record)


def _is_of_kind(engine: Engine, header: Area, kind: _Kind) -> bool:
    return engine.at(header.cell(0, -1)) in kind.before and engine.at(header.cell(0, 1)) == kind.after


def _named_rows(engine: Engine, header: Area) -> Iterator[Area]:
    """The ratio's cell in each row that is in use. A total or a note has no ratio, and nothing after it."""
    row = header.cell(1)
    while engine.at(row) != _RATIO and (engine.at(row), engine.at(row.cell(0, 1))) != (None, None):
        if as_label(engine.at(row._replace(left=0))):
            yield row
        row = row.cell(1)


def _wrong_in_row(engine: Engine, ratio: Area, kind: _Kind, record: Any) -> Iterator[Problem]:
    for field, distance in kind.columns.items():
        cell, expected = ratio.cell(0, distance), getattr(record, field)
        if not _agrees(engine.at(cell), expected):
            yield Problem(str(cell), "wrong_result", f"{Mismatch(cell, field, engine.at(cell), expected)}.")


def _agrees(found: Calculated, expected: Any) -> bool:
    if expected is None:
        return not isinstance(found, float) and found not in ("Flag", "OK")
    if isinstance(expected, str):
        return as_label(found) == expected
    if isinstance(expected, int):
        return (0 if found is None else found) == expected  # a blank workbook may leave a row empty
    return isinstance(found, float) and math.isclose(found, expected, rel_tol=1e-7, abs_tol=1e-9)
