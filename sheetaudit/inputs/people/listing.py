"""The values of some columns over all rows, for a person to read."""

from collections import Counter
from collections.abc import Sequence

from sheetaudit.inputs.files.database import Database
from sheetaudit.inputs.files.table import Relation, Table


def values_of(table: Table, columns: Sequence[int]) -> dict[int, Counter[str]]:
    def count(relation: Relation) -> dict[int, Counter[str]]:
        histograms = ", ".join(f"histogram({relation.text(column)})" for column in columns)
        (found,) = database.rows(f"SELECT {histograms} FROM {relation.sql}")
        return {column: Counter(values or {}) for column, values in zip(columns, found, strict=True)}

    with Database() as database:
        return table.query(database, columns, count) if columns else {}
