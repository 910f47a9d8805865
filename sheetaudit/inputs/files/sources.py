"""Opening whatever the user gave."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sheetaudit.errors import InputError
from sheetaudit.inputs.files.on_disk import open_archive, signature
from sheetaudit.inputs.files.stacked import StackedTable
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.files.text_file import TextTable
from sheetaudit.model.decisions import Decisions

ZIP, OLE, PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"


def is_spreadsheet(path: Path) -> bool:
    start = signature(path)
    if start.startswith(ZIP):
        open_archive(path).close()
    return start.startswith((ZIP, OLE))


def open_tables(sources: Sequence[Any], decisions: Decisions) -> Table:
    tables = [open_table(source, decisions) for source in sources]
    return tables[0] if len(tables) == 1 else StackedTable(tables)


def open_table(source: Any, decisions: Decisions) -> Table:
    """Each reader is imported when it is needed, since loading them all takes longer than a small audit."""
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "iloc"):
            raise InputError(f"The input must be a path or a pandas DataFrame, not {type(source).__name__}.")
        from sheetaudit.inputs.files.typed_tables import FrameTable

        return FrameTable(source if source.ndim == 2 else source.to_frame())
    path = Path(source)
    if is_spreadsheet(path):
        from sheetaudit.inputs.files.spreadsheet import choose

        return choose(path, decisions)
    if signature(path).startswith(PARQUET):
        from sheetaudit.inputs.files.typed_tables import ParquetTable

        return ParquetTable(path)
    return TextTable(path, decisions)
