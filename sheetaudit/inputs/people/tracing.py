"""The trace of an export: each row, with how its person was counted."""

from collections.abc import Sequence
from typing import Any, TextIO

from sheetaudit.inputs.people.applications import OF_STANDING
from sheetaudit.inputs.people.measuring import REPEATED, Measuring
from sheetaudit.inputs.people.slices import Kind
from sheetaudit.inputs.reading import cohort
from sheetaudit.inputs.trace import Trace, as_csv, as_text

_BATCH = 50_000


def write_trace(file: TextIO, measuring: Measuring) -> None:
    names = [*measuring.names, *(each.key for each in measuring.of_everybody)]
    applications, trace = measuring.applications, Trace(file, names, measuring.process)
    keys = {name: name for name in (*OF_STANDING, "reason")} | measuring.keys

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

    # Rows of one kind end alike, so each ending is worded once.
    database, columns = applications.database, ["weight", "belongs", "is_first_row", *keys]
    listed = ", ".join(columns)
    database.rows(
        f"CREATE OR REPLACE TABLE traced AS SELECT *, dense_rank() OVER (ORDER BY {listed}) AS kind "
        f"FROM ({_query(measuring, keys)}) AS counted(part, line, {listed})"
    )
    kinds = database.rows(f"SELECT DISTINCT kind, {listed} FROM traced")
    endings = {kind: as_csv(cells(*rest)) for kind, *rest in kinds}
    files = [as_csv([as_text(part.name)]).rstrip() for part in applications.coding.table.parts]
    cursor = database.connection.execute("SELECT part, line, kind FROM traced ORDER BY part, line")
    while batch := cursor.fetchmany(_BATCH):
        file.write("".join([f"{files[part]},{line},{endings[kind]}" for part, line, kind in batch]))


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
    return f"{counted} UNION ALL {dropped}"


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
