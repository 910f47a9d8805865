"""Opening whatever the user gave."""

import os
from pathlib import Path
from typing import Any

from sheetaudit.errors import InputError
from sheetaudit.inputs.files import open_archive, signature
from sheetaudit.inputs.table import Table
from sheetaudit.inputs.text_file import TextTable
from sheetaudit.model.decisions import Decisions

ZIP, OLE, PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"


def is_spreadsheet(path: Path) -> bool:
    start = signature(path)
    if start.startswith(ZIP):
        open_archive(path).close()
    return start.startswith((ZIP, OLE))


def open_table(source: Any, decisions: Decisions) -> Table:
    """Each reader is imported when it is needed, since loading them all takes longer than a small audit."""
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "iloc"):
            raise InputError(f"The input must be a path or a pandas DataFrame, not {type(source).__name__}.")
        from sheetaudit.inputs.typed_tables import FrameTable

        return FrameTable(source if source.ndim == 2 else source.to_frame())
    path = Path(source)
    if is_spreadsheet(path):
        from sheetaudit.inputs.spreadsheet import choose

        return choose(path, decisions)
    if signature(path).startswith(PARQUET):
        from sheetaudit.inputs.typed_tables import ParquetTable

        return ParquetTable(path)
    return TextTable(path, decisions)
