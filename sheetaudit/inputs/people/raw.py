"""One pass over the source into a table of raw values, and what can be asked of that table."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sheetaudit.errors import InputError, quoted
from sheetaudit.inputs.database import Database, literal
from sheetaudit.inputs.people import reducing
from sheetaudit.inputs.people.roles import Roles
from sheetaudit.inputs.table import Relation, Table

_MOST_VALUES = 250_000
_FEW_VALUES = 12


class Seen(NamedTuple):
    rows: int  # that pass the filters
    deciding: int  # of those, the rows where the value matters


class Raw:
    """The table `raw` has `n`, the rows that each of its own stands for, and the columns of `reducing`."""

    def __init__(self, database: Database, table: Table, roles: Roles):
        self.database, self.table, self._roles = database, table, roles
        self._twins = [(column, twin) for column in roles.used for twin in table.twins(column)]
        self.sources: dict[str, int] = {}
        columns = sorted({*roles.used, *(twin for _, twin in self._twins)})
        table.query(database, columns, self._load)

    def _load(self, relation: Relation) -> None:
        table, reduced = self.table, reducing.columns(self.table, self._roles, relation)
        self.sources = {name: column for name, (column, _) in reduced.items()}
        selected = {name: sql for name, (_, sql) in reduced.items()}
        if self._twins:
            tests = (
                f"WHEN {relation.text(first)} <> {relation.text(twin)} THEN {first}" for first, twin in self._twins
            )
            selected["differing"] = f"CASE {' '.join(tests)} END"
        # Telling a blank row from a person with blanks takes every column, so it is done only where there are any.
        expects_blanks = any(not any(line.cell(at).strip() for at in self._roles.used) for line in table.sample)
        self._create(selected, relation, expects_blanks)
        texts = [name for name in reduced if name != "score"]
        is_blank = " AND ".join([*(f"{name} < '0'" for name in texts), *["score IS NULL"] * ("score" in reduced)])
        is_header = " AND ".join(f"{name} = {literal(table.header[self.sources[name]])}" for name in texts)
        if not expects_blanks and self.first("1", is_blank):
            self._create(selected, relation, drops_blanks=True)
        if self._twins and (differing := self.first("differing", "differing IS NOT NULL")):
            raise table.twins_differ(differing[0])
        if self.first("1", is_header):
            self.database.rows(f"DELETE FROM raw WHERE {is_header}")

    def _create(self, selected: Mapping[str, str], relation: Relation, drops_blanks: bool) -> None:
        roles = self._roles
        rows = f"SELECT {', '.join(f'{sql} AS {name}' for name, sql in selected.items())}"
        if roles.score is not None:
            rows += f", c{roles.score} AS written"
        rows += f" FROM {relation.sql}"
        if drops_blanks:
            # Spaces and dashes sort before 0, which spares most rows the slower test.
            has_value = " OR ".join(f"{relation.text(at)} >= '0'" for at in roles.used)
            everything = f"concat({', '.join(f'c{at}' for at in relation.columns)})"
            rows += rf" WHERE CASE WHEN {has_value} THEN true ELSE regexp_matches({everything}, '[^\s-]') END"
        if roles.score is not None:
            bad = "CASE WHEN NOT isfinite(score) THEN written::VARCHAR END AS bad_score"
            query = f"SELECT * EXCLUDE (written), {bad}, 1::TINYINT AS n FROM ({rows})"
        elif roles.id is not None:
            query = f"SELECT *, 1::TINYINT AS n FROM ({rows})"
        else:
            query = f"SELECT *, count(*) AS n FROM ({rows}) GROUP BY ALL"
        self.database.rows(f"CREATE OR REPLACE TABLE raw AS {query}")

    def first(self, column: str, condition: str) -> tuple[Any, ...] | None:
        return next(iter(self.database.rows(f"SELECT {column} FROM raw WHERE {condition} LIMIT 1")), None)

    def values(self, name: str, kept: str = "true", deciding: str = "true") -> dict[str, Seen]:
        rows = self.database.rows(
            f"SELECT {name}, sum(CASE WHEN {kept} THEN n ELSE 0 END), sum(CASE WHEN ({kept}) AND ({deciding}) THEN n "
            f"ELSE 0 END) FROM raw GROUP BY 1 LIMIT {_MOST_VALUES + 1}"
        )
        if len(rows) > _MOST_VALUES:
            title = quoted(self.table.title(self.sources[name]))
            raise InputError(
                f"{title} has more than {_MOST_VALUES:,} different values, which is the limit for its option."
            )
        return {value: Seen(number, decided) for value, number, decided in sorted(rows)}

    def refuse(self, name: str, value: str, advice: str) -> InputError:
        column = self.sources[name]
        # A date may have lost its minutes.
        length = len(value.strip()) if name == "day" else None
        holding = (line for line in self.table.lines() if line.cell(column).strip()[:length] == value.strip())
        line = next((line for line in holding if line.filled), None)
        return self.table.error(line, column, line.cell(column) if line else value, advice)


def coded(name: str, codes: Mapping[str, int | None], kind: str = "SMALLINT") -> str:
    """SQL for each row's code. A value that is not listed gives null."""
    known = {value: code for value, code in codes.items() if code is not None}
    if not known:
        return f"NULL::{kind}"
    if len(known) <= _FEW_VALUES:
        return (
            f"CASE {name} {' '.join(f'WHEN {literal(value)} THEN {code}::{kind}' for value, code in known.items())} END"
        )
    position = f"enum_code(try_cast({name} AS ENUM({', '.join(map(literal, known))})))"
    return f"('{list(known.values())}'::{kind}[])[{position}::INTEGER + 1]"
