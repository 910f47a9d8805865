"""Opening a workbook that sheetaudit built, whatever program has saved it since."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from python_calamine import CalamineError

from sheetaudit.errors import InputError
from sheetaudit.model import record
from sheetaudit.model.study import Study
from sheetaudit.workbook.engine import Engine, Unloadable, calculated
from sheetaudit.workbook.references import Area
from sheetaudit.workbook.stored_values import stored_grids


@dataclass(frozen=True)
class Reopened:
    path: Path
    engine: Engine  # calculated
    as_built: Study
    bookmarks: dict[str, Area]
    stored: dict[str, list[list[Any]]]  # the values saved with each sheet


def reopen(path: Path) -> Reopened:
    try:
        engine, stored = calculated(path), stored_grids(path)
    except (Unloadable, CalamineError) as error:
        raise InputError(
            f"{path.name} is damaged, or holds something that cannot be calculated here ({error})."
        ) from None
    bookmarks = engine.bookmarks()
    marked = bookmarks.get(record.bookmark("record"))
    lines: list[str] = []
    for sheet in [marked.sheet] if marked else reversed(engine.sheets):
        # By content and not by address, so that inserted rows and columns do not hide it.
        lines = lines or [str(text) for text in engine.left_edge(sheet) if record.is_line(text)]
    return Reopened(path, engine, record.from_lines(lines), bookmarks, stored)
