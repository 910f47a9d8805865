"""One pass over the source into a table of raw values, and what can be asked of that table."""

from collections.abc import Mapping
from typing import NamedTuple

import duckdb

from sheetaudit.errors import InputError, quoted
from sheetaudit.inputs import numbers
from sheetaudit.inputs.database import Database, literal
from sheetaudit.inputs.dates import LOOKS_LIKE_DATE, looks_like_date
from sheetaudit.inputs.people.roles import Roles
from sheetaudit.inputs.table import Relation, Table

A_DATE = "\x02a date"
_MOST_VALUES = 250_000
_RULED = " \t\xa0-=_"


class Seen(NamedTuple):
    rows: int  # that pass the filters
    deciding: int  # of those, the rows where the value matters


class Raw:
    """The table `raw` has `n`, the rows that each of its own stands for, and these where they apply:

    v<i>, a column's text; decided<i>, the same with any date as A_DATE; day, id, score and bad_score.
    """

    def __init__(self, database: Database, table: Table, roles: Roles):
        self.database, self.table, self._roles = database, table, roles
        self.sources: dict[str, int] = {}
        twins = [twin for column in roles.used for twin in table.twins(column)]
        refusal = ""
        for relation in table.relations(database, sorted({*roles.used, *twins})):
            try:
                self._load(relation)
                return
            except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
                refusal = str(error).splitlines()[0]
        raise InputError(f"{table.name} could not be read ({refusal}). Export it again.")

    def _load(self, relation: Relation) -> None:
        roles, table = self._roles, self.table
        selected = self._expressions(relation)
        has_rows_alone = roles.id is not None or roles.score is not None
        number, grouping = ("1::TINYINT", "") if has_rows_alone else ("count(*)", "GROUP BY ALL")
        pairs = [(column, twin) for column in roles.used for twin in table.twins(column)]
        differing = " ".join(f"WHEN {_text(column)} <> {_text(twin)} THEN {column}" for column, twin in pairs)
        columns = ", ".join(f"{sql} AS {name}" for name, sql in selected.items())
        columns += f", CASE {differing} END AS differing" if pairs else ""
        texts = [name for name in selected if name.startswith(("v", "decided", "id", "day"))]
        is_empty = " AND ".join(f"ltrim({name}, {literal(_RULED)}) = ''" for name in texts)
        is_empty += " AND score IS NULL" * (roles.score is not None)
        everything = f"concat({', '.join(f'c{at}' for at in relation.columns)})"
        # Whatever sorts from 0 to Z cannot be blank or a ruled line, which spares most rows the slower test.
        has_value = " OR ".join(
            f"({_text(at)} BETWEEN '0' AND '9~' OR {_text(at)} BETWEEN 'A' AND 'Z~')" for at in roles.used
        )
        careful = f"WHERE CASE WHEN {has_value} THEN true ELSE trim({everything}, {literal(_RULED)}) <> '' END"

        def load(where: str) -> None:
            self.database.rows(
                f"CREATE OR REPLACE TABLE raw AS SELECT {columns}, {number} AS n FROM {relation.sql} {where} {grouping}"
            )

        # Telling a blank row from a person with blanks takes every column, so it is done only where there are any.
        is_likely = any(not any(line.cell(at).strip() for at in roles.used) for line in table.sample)
        load(careful * is_likely)
        is_header = " AND ".join(
            f"{name} = {literal(table.header[self.sources[name]])}" for name in texts if name != "day"
        )
        found = f"bool_or({is_empty}), bool_or({is_header}), {'min(differing)' if pairs else 'NULL'}"
        has_empty, has_header, differs = self.database.rows(f"SELECT {found} FROM raw")[0]
        if differs is not None:
            raise table.twins_differ(differs)
        if has_empty and not is_likely:
            load(careful)
        if has_header:
            self.database.rows(f"DELETE FROM raw WHERE {is_header}")

    def _expressions(self, relation: Relation) -> dict[str, str]:
        roles, selected = self._roles, {}

        def add(name: str, column: int, sql: str) -> None:
            selected[name], self.sources[name] = sql, column

        chosen = [selector.column for selector in roles.filters + roles.withdrawn]
        for column in [*roles.groups.used, *chosen, roles.stage, roles.count, roles.by, roles.truth]:
            if column is not None:
                add(f"v{column}", column, _text(column))
        for column in roles.decided:
            sampled, text = self.table.sampled(column), _text(column)
            as_date = (
                f"CASE WHEN length({text}) > 4 AND regexp_matches({text}, {literal(LOOKS_LIKE_DATE)}) THEN "
                f"{literal(A_DATE)} ELSE {text} END"
            )
            add(f"decided{column}", column, as_date if not sampled or any(map(looks_like_date, sampled)) else text)
        if roles.id is not None:
            add("id", roles.id, f"trim({_text(roles.id)})")
        if roles.date is not None:
            add("day", roles.date, self._day(roles.date))
        if roles.score is not None:
            add("score", roles.score, self._score(roles.score, relation))
            add("bad_score", roles.score, f"CASE WHEN NOT isfinite(score) THEN {_text(roles.score)} ELSE '' END")
        return selected

    def _day(self, column: int) -> str:
        """Without minutes and seconds, a year has few distinct values."""
        text, sampled = _text(column), self.table.sampled(column)
        if any(":" in value for value in sampled):
            return f"CASE WHEN contains({text}, ':') THEN split_part({text}, ':', 1) || ':' ELSE {text} END"
        if sampled and all(map(numbers.looks_numeric, sampled)):
            return rf"regexp_replace({text}, '^(\d{{5}})[.,]\d+$', '\1')"
        return text

    def _score(self, column: int, relation: Relation) -> str:
        """Null for a blank, and not finite for what is not a number."""
        if column in relation.numeric:
            return f"nullif(c{column}::DOUBLE, 'nan'::DOUBLE)"
        text, sampled = _text(column), self.table.sampled(column)
        notation = numbers.for_measurements(sampled, self.table.european)
        bare = f"rtrim(trim({text}), '% ')"
        if notation.points:
            without_groups = (
                f"CASE WHEN regexp_full_match({bare}, {literal(numbers.grouped('.'))}) THEN replace({bare}, "
                "'.', '') END"
            )
            plain = (
                f"replace(coalesce({without_groups}, CASE WHEN NOT contains({bare}, '.') THEN {bare} END), ',', '.')"
            )
        elif notation.commas:
            plain = (
                f"CASE WHEN regexp_full_match({bare}, {literal(numbers.grouped(','))}) THEN replace({bare}, ',', "
                f"'') ELSE {bare} END"
            )
        else:
            plain = f"replace({bare}, ',', '.')"
        quick = "NULL" if notation.points else f"try_cast({text} AS DOUBLE)"
        return (
            f"coalesce({quick}, CASE WHEN trim({text}) <> '' THEN coalesce(try_cast({plain} AS DOUBLE), "
            "'nan'::DOUBLE) END)"
        )

    def values(self, name: str, kept: str = "true", deciding: str = "true") -> dict[str, Seen]:
        rows = self.database.rows(
            f"SELECT {name}, sum(CASE WHEN {kept} THEN n ELSE 0 END), sum(CASE WHEN ({kept}) AND ({deciding}) "
            "THEN n ELSE 0 END) "
            f"FROM raw GROUP BY 1 LIMIT {_MOST_VALUES + 1}"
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


def coded(name: str, codes: Mapping[str, int | None]) -> str:
    """SQL for each row's code. A value that is not listed gives null."""
    if not codes:
        return "NULL::BIGINT"
    numbers_text = ",".join("NULL" if code is None else str(code) for code in codes.values())
    position = f"enum_code(try_cast({name} AS ENUM({', '.join(map(literal, codes))})))"
    return f"('[{numbers_text}]'::BIGINT[])[{position}::INTEGER + 1]"


def _text(column: int) -> str:
    return f"coalesce(c{column}::VARCHAR, '')"
