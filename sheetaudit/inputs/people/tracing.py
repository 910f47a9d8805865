"""The trace of an export: each row, with how its person was counted."""

from collections.abc import Sequence
from functools import cache
from typing import Any, TextIO

from sheetaudit.inputs.people.applications import OF_STANDING
from sheetaudit.inputs.people.measuring import REPEATED, Measuring
from sheetaudit.inputs.people.slices import Kind
from sheetaudit.inputs.reading import cohort
from sheetaudit.inputs.trace import Trace

_BATCH = 50_000


def write_trace(file: TextIO, measuring: Measuring) -> None:
    names = [*measuring.names, *(each.key for each in measuring.of_everybody)]
    applications, trace = measuring.applications, Trace(file, names, measuring.process)
    keys = {name: name for name in (*OF_STANDING, "reason")} | measuring.keys
    files = [part.name for part in applications.coding.table.parts]

    @cache
    def cells(weight: int, belongs: bool, is_first_row: bool, *codes: Any) -> Sequence[str | float]:
        kind = dict(zip(keys, codes, strict=True))
        reason = measuring.reason(kind) if belongs else cohort.OUTSIDE_COHORT
        if belongs and is_first_row and measuring.is_only_waiting(kind):
            counts = [weight * each for each in measuring.counts(kind)]
            return trace.counted(measuring.labels(kind), counts, "", reason)
        if reason:
            return trace.left_out(reason)
        if measuring.has_repeats and not is_first_row:
            return trace.left_out(REPEATED)
        # An application's first row carries its counts.
        counts = [weight * each if is_first_row else 0 for each in measuring.counts(kind)]
        return trace.counted(measuring.labels(kind), counts, _counted_as(measuring, kind))

    cursor = applications.database.connection.execute(_query(measuring, keys))
    while batch := cursor.fetchmany(_BATCH):
        for part, line, *rest in batch:
            trace.write(files[part], line, cells(*rest))


def _query(measuring: Measuring, keys: dict[str, str]) -> str:
    applications, coding = measuring.applications, measuring.applications.coding
    kinds = ", ".join(f"{sql} AS key{number}" for number, sql in enumerate(keys.values()))
    if coding.roles.id is None:
        counted = f"SELECT part, line, people, true, true, {kinds} FROM people"
    else:
        key = ", ".join(applications.key)
        is_same = " AND ".join(f"events.{name} IS NOT DISTINCT FROM kinds.{name}" for name in applications.key)
        place = f"row_number() OVER (PARTITION BY {key} ORDER BY belongs DESC, part, line)"
        events = (
            f"(SELECT {key}, part, line, belongs, {place} = 1 AS is_first_row FROM ({applications.rows})) AS events"
        )
        counted = (
            f"SELECT part, line, 1, belongs, is_first_row, COLUMNS('^key') FROM {events} "
            f"JOIN (SELECT {key}, {kinds} FROM people) AS kinds ON {is_same}"
        )
    nothing = ", ".join(coding.dropped if name == "reason" else "NULL" for name in keys)
    dropped = f"SELECT part, line, 0, true, true, {nothing} FROM raw WHERE NOT ({coding.kept})"
    return f"{counted} UNION ALL {dropped} ORDER BY 1, 2"


def _counted_as(measuring: Measuring, kind: Kind) -> str:
    process, standing = measuring.process, measuring.applications.standing(kind)
    if not process.stages or (standing.is_waiting and not process.funnel):
        return "Scored"
    if not process.funnel:
        return (
            process.favorable
            if standing.reached
            else (process.loss or process.stages[1] if process.adverse else "Not selected")
        )
    return process.stages[standing.reached] + (", then withdrawn or waiting" if standing.is_waiting else "")
