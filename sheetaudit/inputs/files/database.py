"""An embedded DuckDB with a private folder for whatever it must put on disk."""

import glob
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, Self

import _duckdb as duckdb  # the engine alone: the package around it takes three times as long to load

from sheetaudit.background import Background
from sheetaudit.inputs.files import progress
from sheetaudit.inputs.files.table import Relation

# Past this DuckDB spills to disk, so that the whole process stays under 2 GB.
_MEMORY = "1300MB"
_FEW_VALUES = 12
_NEVER = "chr(1) || 'null' || chr(1)"


class Database:
    REFUSALS = (duckdb.InvalidInputException, duckdb.ConversionException)
    SHORTAGES = (duckdb.OutOfMemoryException, duckdb.IOException, OSError)

    def __enter__(self) -> Self:
        self._temporary = tempfile.TemporaryDirectory(prefix="sheetaudit-")
        self.folder = Path(self._temporary.name)
        self._files = count()
        self._starting = Background(partial(_connect, self.folder, progress.is_followed()))
        return self

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        return self._starting.result()

    def __exit__(self, *_: object) -> None:
        try:
            self.connection.close()
        finally:
            self._temporary.cleanup()

    def new_file(self) -> Path:
        return self.folder / f"rows{next(self._files)}.csv"

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        """In a thread of its own: left to handle Ctrl-C itself, DuckDB may first wait for the query to finish."""
        connection = self.connection
        running = Background(lambda: connection.execute(query).fetchall())
        try:
            progress.wait(running.done, connection.query_progress)
        finally:
            while not running.done.is_set():
                # The connection cannot be closed under a running query, however often Ctrl-C is pressed.
                with suppress(KeyboardInterrupt):
                    connection.interrupt()
                    running.done.wait(0.05)
        return running.result()

    def read_csv(self, path: Path, columns: Sequence[int], delimiter: str = ",", skip: int = 0) -> Relation:
        """As text and in the dialect given, since the sniffer misreads short untidy files.

        While an empty field is null, DuckDB lets a row have spare empty fields, which would hide a shifted row.
        """
        types = ", ".join(f"'c{at}': 'VARCHAR'" for at in columns)
        dialect = f"delim={literal(delimiter)}, quote='\"', escape='\"', nullstr={_NEVER}, skip={skip}"
        plain = "header=false, auto_detect=false, compression='none', hive_partitioning=false, buffer_size=3000000"
        return Relation(
            f"read_csv({file_literal(path)}, columns={{{types}}}, {dialect}, {plain})", columns, is_typed=False
        )


def _connect(folder: Path, tracks_progress: bool) -> duckdb.DuckDBPyConnection:
    settings: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    settings |= {"temp_directory": str(folder / "spill"), "memory_limit": _MEMORY, "preserve_insertion_order": False}
    connection = duckdb.connect(config=settings | {"async_threads": 0})  # reading ahead slows a local file
    # A moment with a time zone falls on the same day on every machine.
    connection.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
    if tracks_progress:
        connection.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
    return connection


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def coded(name: str, codes: Mapping[str, int | None], kind: str = "SMALLINT") -> str:
    """SQL for each row's code. A value that is not listed gives null."""
    known = {value: code for value, code in codes.items() if code is not None}
    if not known:
        return f"NULL::{kind}"
    if len(known) <= _FEW_VALUES:
        cases = " ".join(f"WHEN {literal(value)} THEN {code:d}::{kind}" for value, code in known.items())
        return f"CASE {name} {cases} END"
    position = f"enum_code(try_cast({name} AS ENUM({', '.join(map(literal, known))})))"
    return f"('{list(map(int, known.values()))}'::{kind}[])[{position}::INTEGER + 1]"


def file_literal(path: Path) -> str:
    """DuckDB takes [ and * in a path for a pattern."""
    return literal(glob.escape(str(path.resolve())))
