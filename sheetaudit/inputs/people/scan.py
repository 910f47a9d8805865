"""One pass over the source into the table `raw`, and what can be asked of that table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from sheetaudit.errors import InputError, quoted
from sheetaudit.inputs.files.database import Database, literal
from sheetaudit.inputs.files.table import Line, Relation, Table
from sheetaudit.inputs.people import reducing, stray_rows
from sheetaudit.inputs.people.plan import Plan
from sheetaudit.inputs.reading.profile import Profile
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.model.text import fold

_MOST_VALUES, _MOST_PROFILED, _MOST_COMPARED, _FEW_IDS = 250_000, 2_000, 40, 100_000
# Past the first number of rows, repeats are looked for among about the second number of ids.
_EVERY_ID_UP_TO, _IDS_SAMPLED = 1_500_000, 300_000
SECOND_LOOK_ROWS = 10_000
NAMES = "names"  # in place of a column, the hash of a person's whole name


class Repeats(NamedTuple):
    """Among the rows that have an id, or a hashed sample of them."""

    rows: int
    repeated: int = 0  # ids on more than one row of a requisition
    mixed: int = 0  # those of them whose rows differ in their group
    spanning: bool = False  # some id is in more than one requisition


class Scan(Profile):
    """`raw` has the columns of `reducing`, and `n`, the number of rows that each of its own stands for.

    `kinds` is the same without ids and scores, and so is short.
    """

    def __init__(self, database: Database, table: Table, plan: Plan):
        super().__init__(table)
        self.database, self.plan, self.subtotals = database, plan, 0
        self._estimated_rows = table.estimated_rows_in_all()
        self._together: dict[tuple[int, ...], Counter[tuple[str, ...]]] = {}
        self._repeats: dict[tuple[object, ...], Repeats] = {}
        self.dated_lines: list[Line] | None = None  # kept here for the guards that share them
        self._twins = [(column, twin) for column in plan.texts for twin in table.twins(column)]
        singles = (at for at in (plan.id, plan.day, plan.score) if at is not None)
        needed = {*plan.texts, *plan.searched, *plan.ids, *plan.names, *singles, *(twin for _, twin in self._twins)}
        needed.update(table.of_kind(Header.WHOLE_NAME))
        self._whole_row: list[int] = []
        if plan.name in plan.ids:
            self._whole_row = sorted({*table.where(bool)[:_MOST_COMPARED], *plan.ids})
        needed.update(self._whole_row)
        table.query(database, sorted(needed), self._load, plan.numbered)

    @cached_property
    def first_lines(self) -> list[Line]:
        """One more than a second look takes, which shows whether they are all."""
        return list(islice(self.table.lines(), SECOND_LOOK_ROWS + 1))

    def _load(self, relation: Relation) -> None:
        """Quickly at first, and again if that shows anything to look into."""
        self._create(relation, is_thorough=False)
        has_status = bool(self.plan.searched and self.first("1", "has_status"))
        if has_status:
            searched = sorted(self.plan.searched)
            tests = ", ".join(f"bool_or({reducing.has_status(relation.text(at))})" for at in searched)
            (found,) = self.database.rows(f"SELECT {tests} FROM {relation.sql}")
            with_status = {at for at, has in zip(searched, found, strict=True) if has}
            self.plan = replace(self.plan, undated=self.plan.undated | with_status, searched=frozenset())
        totals = (f"contains(lower(v{at}), 'otal')" for at in stray_rows.naming_columns(self.table, self.plan.texts))
        if has_status or (
            not relation.has_only_people and self.first("1", " OR ".join(["suspect IS NOT NULL", *totals]))
        ):
            self._create(relation, is_thorough=True)
            self._drop_stray_rows()
        if self._twins and (differing := self.first("differing", "differing IS NOT NULL")):
            raise self.table.twins_differ(differing[0])
        self._drop_repeated_headers()

    def _create(self, relation: Relation, is_thorough: bool) -> None:
        plan, keys = self.plan, reducing.columns(self.table, self.plan, relation)
        keys["suspect"] = stray_rows.suspicion(self.table, relation, plan.texts, is_thorough)
        if self._twins:
            tests = (f"WHEN {relation.text(one)} <> {relation.text(twin)} THEN {one}" for one, twin in self._twins)
            keys["differing"] = f"CASE {' '.join(tests)} END"
        if len(self.table.parts) > 1:
            keys["file"] = "part"
        if plan.numbered:
            keys |= {"part": "part", "line": "line"}
        others = {f"h{at}": self._hashed(self._identity(relation, at)) for at in plan.ids}
        if plan.names:
            others[f"h{NAMES}"] = self._hashed(f"trim(concat_ws(' ', {', '.join(map(relation.text, plan.names))}))")
        hashes = list(others)
        if plan.score is not None:
            others["written"] = f"c{plan.score}"
        rows = f"SELECT {', '.join(f'{sql} AS {name}' for name, sql in (keys | others).items())} FROM {relation.sql}"
        if plan.keeps_rows:
            selected = [*keys, "1::TINYINT AS n", *hashes]
            if plan.score is not None:
                selected.append("CASE WHEN NOT isfinite(score) THEN written::VARCHAR END AS bad_score")
            query = f"SELECT {', '.join(selected)} FROM ({rows})"
        else:
            lists = (f"list({name}) FILTER ({name} IS NOT NULL) AS {name}" for name in others)
            query = f"SELECT {', '.join([*keys, 'count(*) AS n', *lists])} FROM ({rows}) GROUP BY ALL"
        self.database.rows(f"CREATE OR REPLACE TABLE raw AS {query}")
        shared = [name for name in keys if name not in ("id", "score", "part", "line")]
        if plan.score is not None:
            shared.append("bad_score")
        self.database.rows(
            f"CREATE OR REPLACE TABLE kinds AS SELECT {', '.join(shared)}, sum(n)::BIGINT AS n FROM raw GROUP BY ALL"
        )

    def _identity(self, relation: Relation, column: int) -> str:
        text = relation.text(column)
        if column != self.plan.name:
            return text
        row = ", ".join(map(relation.text, self._whole_row))
        return f"(CASE WHEN {text} <> '' THEN hash({row})::VARCHAR ELSE '' END)"

    def _hashed(self, text: str) -> str:
        hashed = f"hash({reducing.trimmed(text)})"
        if (rows := self._estimated_rows) <= _EVERY_ID_UP_TO:
            return f"CASE WHEN {text} <> '' THEN {hashed} END"
        mask = 2 ** (rows // _IDS_SAMPLED).bit_length() - 1
        return f"CASE WHEN hash({text}) & {mask} = 0 AND {text} <> '' THEN {hashed} END"

    def _drop_stray_rows(self) -> None:
        suspects = dict(self.database.rows("SELECT suspect, sum(n) FROM kinds WHERE suspect IS NOT NULL GROUP BY 1"))
        if strays := [row for row in suspects if stray_rows.is_stray(self.table, row)]:
            self.subtotals = sum(suspects[row] for row in strays if row)
            self._delete(f"suspect IN ({', '.join(map(literal, strays))})")

    def copy_values(self, source: int, target: int, values: Sequence[str]) -> None:
        for name in ("raw", "kinds") if values else ():
            listed = ", ".join(map(literal, values))
            self.database.rows(f"UPDATE {name} SET v{target} = v{source} WHERE v{source} IN ({listed})")
        self._together.clear()

    def _delete(self, condition: str) -> None:
        self.database.rows(f"DELETE FROM raw WHERE {condition}; DELETE FROM kinds WHERE {condition}")
        self._together.clear()

    def _drop_repeated_headers(self) -> None:
        """Exports that were pasted together keep their headers, and perhaps their byte-order marks."""
        tests = []
        for at in self.plan.texts[:3]:
            spelled = [value for (value,) in self.together(at) if fold(value).strip('"') == fold(self.table.header[at])]
            if spelled:
                tests.append(f"v{at} IN ({', '.join(map(literal, spelled))})")
        if tests and len(tests) >= min(2, len(self.plan.texts)):
            self._delete(" AND ".join(tests))

    def first(self, column: str, condition: str) -> tuple[Any, ...] | None:
        return next(iter(self.database.rows(f"SELECT {column} FROM kinds WHERE {condition} LIMIT 1")), None)

    def together(self, *columns: int) -> Counter[tuple[str, ...]]:
        """Of free text, the statuses and the commonest. Of a column that bears on nothing, the first rows."""
        if not set(columns) <= set(self.plan.texts):
            return Counter(tuple(map(line.cell, columns)) for line in self.table.sample)
        if columns not in self._together:
            names = ", ".join(f"v{at}" for at in columns)
            order = f"{reducing.has_status(f'v{columns[0]}')} DESC, rows DESC, {names}"
            query = f"SELECT {names}, sum(n) AS rows FROM kinds GROUP BY ALL"
            found = self.database.rows(f"{query} LIMIT {_MOST_PROFILED + 1}")
            if len(found) > _MOST_PROFILED:
                found = self.database.rows(f"FROM ({query}) ORDER BY {order} LIMIT {_MOST_PROFILED}")
            self._together[columns] = Counter({row[:-1]: row[-1] for row in sorted(found)})
        return self._together[columns]

    def seen(self, column: int, where: str = "true", weight: str = "n", name: str = "") -> dict[str, int]:
        """Every value of a column among some rows, with how many have it."""
        query = f"SELECT {name or f'v{column}'}, sum({weight}) FROM kinds WHERE {where} GROUP BY 1"
        rows = self.database.rows(f"{query} LIMIT {_MOST_VALUES + 1}")
        if len(rows) > _MOST_VALUES:
            title = quoted(self.table.title(column))
            raise InputError(
                f"{title} has more than {_MOST_VALUES:,} different values, which is the limit for its option."
            )
        return dict(sorted(rows))

    def has_more_values(self, column: int, limit: int, where: str) -> bool:
        return bool(self.database.rows(f"SELECT count(DISTINCT v{column}) > {limit} FROM kinds WHERE {where}")[0][0])

    def repeats(
        self, column: int | str, within: Sequence[int] = (), group: int | None = None, where: str = "true"
    ) -> Repeats:
        key = (column, *within, group, where)
        if key not in self._repeats:
            hashes = f"h{column}" if self.plan.keeps_rows else f"unnest(h{column})"
            parts = f"hash({', '.join(f'v{at}' for at in within)})" if within else "0"
            label = "''" if group is None else f"nullif(lower(trim(v{group})), '')"
            rows = f"SELECT {hashes} AS id, {parts} AS part, {label} AS label FROM raw WHERE {where}"
            self._repeats[key] = self._count_repeats(f"(SELECT * FROM ({rows}) WHERE id IS NOT NULL)")
        return self._repeats[key]

    def _count_repeats(self, source: str) -> Repeats:
        # In quarters, which run side by side and need less memory.
        parts = 4 if self._estimated_rows > _FEW_IDS else 1
        counts = (
            f"SELECT count(*), count(DISTINCT id) FROM {source} WHERE id >> 62 & {parts - 1} = {at}"
            for at in range(parts)
        )
        rows, ids = map(sum, zip(*self.database.rows(" UNION ALL ".join(counts)), strict=True))
        if rows == ids:
            return Repeats(rows)
        ((repeated, mixed, pairs),) = self.database.rows(
            "SELECT count(*) FILTER (rows > 1), count(*) FILTER (is_mixed), count(*) FROM "
            f"(SELECT count(*) AS rows, min(label) <> max(label) AS is_mixed FROM {source} GROUP BY id, part)"
        )
        return Repeats(rows, repeated, mixed, pairs > ids)

    def refuse(self, column: int, value: str, advice: str) -> InputError:
        # A date may have lost its minutes.
        length = len(value.strip()) if column == self.plan.day else None
        holding = (line for line in self.table.lines() if line.cell(column).strip()[:length] == value.strip())
        line = next((line for line in holding if line.filled), None)
        return self.table.error(line, column, line.cell(column) if line else value, advice)
