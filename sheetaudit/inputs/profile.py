"""How often each value occurs, for the columns that have only a few."""

from collections import Counter
from collections.abc import Sequence

from sheetaudit.inputs import headers
from sheetaudit.inputs.database import Database
from sheetaudit.inputs.dates import looks_like_date
from sheetaudit.inputs.labels import spellings
from sheetaudit.inputs.selectors import names_people
from sheetaudit.inputs.table import Relation, Table

MOST_VALUES = 30


def has_few_values(table: Table, column: int) -> bool:
    """Values that seldom repeat may be about single people, and are never listed."""
    title, sampled = table.header[column], table.sampled(column)
    if names_people(title) or any(map(looks_like_date, sampled)):
        return False
    is_known = headers.familiarity(title) or headers.is_kind(title, "reason")
    return len(set(sampled)) <= (2 * MOST_VALUES if is_known else min(MOST_VALUES, len(sampled) // 3))


def profile(table: Table, columns: Sequence[int], is_counts: bool) -> dict[int, Counter[str]]:
    if is_counts:
        lines = [line for line in table.lines() if line.filled]
        raw = [Counter(line.cell(column) for line in lines) for column in columns]
    else:
        raw = _histograms(table, columns) if columns else []
    profiles: dict[int, Counter[str]] = {column: Counter() for column in columns}
    for column, seen in zip(columns, raw, strict=True):
        for value, name in spellings(seen).items():
            profiles[column][name] += seen[value]
    return profiles


def _histograms(table: Table, columns: Sequence[int]) -> list[Counter[str]]:
    def count(relation: Relation) -> list[Counter[str]]:
        histograms = ", ".join(f"histogram({relation.text(column)})" for column in columns)
        return [Counter(found or {}) for found in database.rows(f"SELECT {histograms} FROM {relation.sql}")[0]]

    with Database() as database:
        return table.query(database, columns, count)
