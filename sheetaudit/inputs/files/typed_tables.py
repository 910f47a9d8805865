"""Sources whose columns have types: Parquet files and DataFrames."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import duckdb

from sheetaudit.errors import InputError
from sheetaudit.inputs.files.database import Database, file_literal
from sheetaudit.inputs.files.on_disk import FileTable
from sheetaudit.inputs.files.table import Line, Relation, Table

_BATCH = 1000
_NUMERIC = ("DOUBLE", "BIGINT", "INTEGER", "SMALLINT", "TINYINT")


class ParquetTable(FileTable):
    def __init__(self, path: Path):
        self._source = f"read_parquet({file_literal(path)}, hive_partitioning=false)"
        try:
            with Database() as database:
                described = database.rows(f"DESCRIBE SELECT * FROM {self._source}")
                self._rows: int = database.rows(f"SELECT count(*) FROM {self._source}")[0][0]
        except duckdb.Error:
            raise InputError(f"{path.name} is not a whole Parquet file. Save or download it again.") from None
        self._numeric = frozenset(at for at, column in enumerate(described) if column[1] in _NUMERIC)
        super().__init__(path, [column[0] for column in described])
        if any("TIME ZONE" in column[1] for column in described):
            self.remarks = ["Moments with a time zone were dated in UTC."]

    def estimated_rows(self) -> int:
        return self._rows

    def lines(self) -> Iterator[Line]:
        with Database() as database:
            cursor = database.connection.execute(f"SELECT coalesce(COLUMNS(*)::VARCHAR, '') FROM {self._source}")
            batches = iter(lambda: cursor.fetchmany(_BATCH), [])
            yield from (Line(number, row) for number, row in enumerate((row for batch in batches for row in batch), 1))

    def relations(self, database: Database, columns: Sequence[int], numbered: bool) -> Iterator[Relation]:
        everything = range(len(self.header))
        names = ", ".join(f"c{at}" for at in everything)
        source = f"{self._source.removesuffix(')')}, file_row_number=true) AS source({names}, place)"
        yield Relation(f"(SELECT {names}, 0 AS part, place + 1 AS line FROM {source})", everything, self._numeric)


class FrameTable(Table):
    def __init__(self, frame: Any):
        named_levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
        self._frame = frame.reset_index(named_levels) if named_levels else frame
        titles = (
            " ".join(map(str, title)) if isinstance(title, tuple) else str(title) for title in self._frame.columns
        )
        super().__init__("DataFrame", list(titles))

    def estimated_rows(self) -> int:
        return len(self._frame)

    def lines(self) -> Iterator[Line]:
        for start in range(0, len(self._frame), _BATCH):
            batch = self._frame.iloc[start : start + _BATCH]
            rows = zip(batch.to_numpy(dtype=object).tolist(), batch.isna().to_numpy().tolist(), strict=True)
            for number, (row, missing) in enumerate(rows, start + 1):
                yield Line(number, ["" if absent else str(cell) for cell, absent in zip(row, missing, strict=True)])

    def relations(self, database: Database, columns: Sequence[int], numbered: bool) -> Iterator[Relation]:
        import pandas

        readable = {at: _readable(self._frame.iloc[:, at]) for at in range(len(self.header))}
        numeric = frozenset(at for at, column in readable.items() if column.dtype in ("float64", "int64"))
        named = {f"c{at}": column.array for at, column in readable.items()}
        if numbered:
            named |= {"part": 0, "line": range(1, len(self._frame) + 1)}
        name = f"frame{id(self)}"
        database.connection.register(name, pandas.DataFrame(named, copy=False))
        yield Relation(name, list(readable), numeric)


def _readable(column: Any) -> Any:
    if str(column.dtype) == "category":
        return column.cat.rename_categories(str)
    if getattr(column.dtype, "tz", None):
        return column.dt.tz_localize(None)  # the day is the local one
    is_plain = column.dtype.kind in "biufM" or str(column.dtype) in ("str", "string", "object")
    return column if is_plain else column.astype("string")
