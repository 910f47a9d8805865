"""Rows read again, for a guard that needs what the scan does not keep. Which rows does not depend on their order."""

from collections.abc import Callable, Collection

from sheetaudit.inputs.files.table import Line, Relation, Table
from sheetaudit.inputs.people.reducing import trimmed
from sheetaudit.inputs.people.scan import SECOND_LOOK_ROWS, Scan
from sheetaudit.inputs.vocabulary.dates import looks_like_date
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import Verdict, verdict

_ROOM_FOR_ERROR = 5
Condition = Callable[[Relation], str]


def with_dated_decisions(scan: Scan) -> list[Line]:
    """With the columns that the scan reads, and the day of applying."""
    if scan.dated_lines is None:
        applied = scan.table.of_kind(Header.APPLIED_ON)
        dated = [at for at in scan.plan.texts if Verdict.DATE in map(verdict, scan.values(at))]
        later = [at for at in dated if "" in scan.values(at)] or dated
        columns = {*applied, *scan.plan.texts, *scan.plan.searched}
        scan.dated_lines = _lines(scan, columns, lambda rows: _any_filled(rows, later))
    return scan.dated_lines


def dates_of(table: Table) -> list[int]:
    return [at for at in table.where(bool) if any(map(looks_like_date, table.sampled(at)[:20]))]


def of_whole_applications(scan: Scan, id_: int, columns: Collection[int]) -> list[Line]:
    # Sorting is slow, so most ids are dropped first. Those with the lowest hashes stay, and they sort first anyway.
    share = min(1, _ROOM_FOR_ERROR * SECOND_LOOK_ROWS / max(1, scan.table.estimated_rows_in_all()))
    highest = min(int(share * 2**64), 2**64 - 1)

    def is_drawn(rows: Relation) -> str:
        return f"hash({rows.text(id_)}) <= {highest}::UBIGINT AND {rows.text(id_)} <> ''"

    return _lines(scan, {id_, *columns}, is_drawn, together=id_)


def filled_only_at_the_start(scan: Scan) -> list[Line]:
    """Most exports have none, which the scan already shows."""
    own = range(len(scan.table.unjoined.header))
    others = [at for at in scan.plan.texts if at and at in own]
    if not scan.first("1", " AND ".join(["true", *(f"trim(v{at}) = ''" for at in others)])):
        return []
    return _lines(scan, own, lambda rows: f"{_any_filled(rows, [0])} AND NOT {_any_filled(rows, own[1:])}")


def _any_filled(relation: Relation, columns: Collection[int]) -> str:
    tests = (f"{trimmed(relation.text(at))} <> ''" for at in columns if at in relation.columns)
    return f"({' OR '.join(['false', *tests])})"


def _lines(scan: Scan, columns: Collection[int], condition: Condition, together: int | None = None) -> list[Line]:
    """All of a short table. Of a long one, a hashed sample of the rows that meet the condition, without numbers."""
    if len(scan.first_lines) <= SECOND_LOOK_ROWS:
        return scan.first_lines
    table = scan.table.unjoined
    every = range(len(table.header))

    def sample(relation: Relation) -> list[Line]:
        cells = [relation.text(at) if at in columns and at in relation.columns else "''" for at in every]
        row = ", ".join(cells)
        order = f"hash({row})" if together is None else f"hash({cells[together]}), hash({row})"
        query = f"SELECT {row} FROM {relation.sql} WHERE {condition(relation)} ORDER BY {order}"
        return [Line(0, row) for row in scan.database.rows(f"{query} LIMIT {SECOND_LOOK_ROWS}")]

    return table.query(scan.database, [at for at in every if at in columns], sample)
