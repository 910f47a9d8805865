"""An embedded DuckDB with a private folder for whatever it must put on disk."""

import glob
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import Event, Thread
from typing import Any, Self

import duckdb

from sheetaudit.inputs.files import progress
from sheetaudit.inputs.files.table import Relation

# Past this DuckDB spills to disk, so that the whole process stays under 2 GB.
_MEMORY = "1300MB"
_FEW_VALUES = 12
_NEVER = "chr(1) || 'null' || chr(1)"


class Database:
    REFUSALS = (duckdb.InvalidInputException, duckdb.ConversionException)

    def __enter__(self) -> Self:
        self._temporary = tempfile.TemporaryDirectory(prefix="sheetaudit-")
        self.folder = Path(self._temporary.name)
        settings: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
        settings |= {"temp_directory": str(self.folder / "spill"), "memory_limit": _MEMORY}
        self.connection = duckdb.connect(config=settings | {"preserve_insertion_order": False})
        self._files = count()
        # A moment with a time zone falls on the same day on every machine.
        self.connection.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        if progress.wanted.get() or progress.listener.get():
            self.connection.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.connection.close()
        finally:
            self._temporary.cleanup()

    def new_file(self) -> Path:
        return self.folder / f"rows{next(self._files)}.csv"

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        """In a thread of its own: left to handle Ctrl-C itself, DuckDB may first wait for the query to finish."""
        found: list[tuple[Any, ...]] = []
        errors: list[BaseException] = []
        done = Event()

        def run() -> None:
            try:
                found.extend(self.connection.execute(query).fetchall())
            except BaseException as error:
                errors.append(error)
            done.set()

        Thread(target=run, daemon=True).start()
        try:
            progress.wait(done, self.connection.query_progress)
        finally:
            while not done.is_set():
                # The connection cannot be closed under a running query, however often Ctrl-C is pressed.
                with suppress(KeyboardInterrupt):
                    self.connection.interrupt()
                    done.wait(0.05)
        if errors:
            raise errors[0]
        return found

    def read_csv(self, path: Path, columns: Sequence[int], delimiter: str = ",", skip: int = 0) -> Relation:
        """As text and in the dialect given, since the sniffer misreads short untidy files.

        While an empty field is null, DuckDB lets a row have spare empty fields, which would hide a shifted row.
        """
        types = ", ".join(f"'c{at}': 'VARCHAR'" for at in columns)
        dialect = f"delim={literal(delimiter)}, quote='\"', escape='\"', nullstr={_NEVER}, skip={skip}"
        plain = "header=false, auto_detect=false, compression='none', hive_partitioning=false, buffer_size=8000000"
        return Relation(
            f"read_csv({file_literal(path)}, columns={{{types}}}, {dialect}, {plain})", columns, is_typed=False
        )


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
