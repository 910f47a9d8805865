"""Opening a workbook that sheetaudit built, whatever program has saved it since."""

from pathlib import Path
from typing import Any, NamedTuple

from python_calamine import CalamineError

from sheetaudit.errors import InputError
from sheetaudit.model import record
from sheetaudit.model.frozen import frozen
from sheetaudit.model.study import Study
from sheetaudit.stored.sound_manifest import sound_manifest
from sheetaudit.workbook.engine import Calculated, Engine, Unloadable, calculated
from sheetaudit.workbook.manifest import Manifest
from sheetaudit.workbook.references import Area
from sheetaudit.workbook.stored_values import stored_grids

_COPY_THE_COUNTS = "copy the counts into a CSV file and build from that."


class Fault(NamedTuple):
    """Something typed that cannot be used."""

    cell: Area
    message: str


@frozen
class Reopened:
    path: Path
    engine: Engine  # calculated
    as_built: Study
    manifest: Manifest | None  # None in format 1, and where it is damaged: building again needs none
    bookmarks: dict[str, Area]
    stored: dict[str, list[list[Any]]]  # the values saved with each sheet

    def marked(self, *parts: str | int) -> Area:
        """The cells of a bookmark that must be there."""
        name = record.bookmark(*parts)
        if name not in self.bookmarks:
            raise record.DamagedRecord(
                f"{self.path.name} has lost the name {name}, which marks cells to read back. "
                f"Undo the deletion, or {_COPY_THE_COUNTS}"
            )
        return self.bookmarks[name]

    def refuse(self, faults: list[Fault]) -> None:
        if faults:
            raise InputError(f"{self.path.name}, cell {faults[0].cell}: {faults[0].message}")


def reopen(path: Path) -> Reopened:
    try:
        engine, stored = calculated(path), stored_grids(path)
    except (Unloadable, CalamineError) as error:
        raise InputError(
            f"{path.name} is damaged, or holds something that cannot be calculated here ({error})."
        ) from None
    bookmarks = engine.bookmarks()
    cells = _cells_with_the_record(engine, bookmarks.get(record.bookmark("record")))
    text = record.unfenced(record.RECORD, cells)
    as_built, manifest = _study(text), sound_manifest(record.unfenced(record.MANIFEST, cells))
    if manifest and manifest.record_digest != record.digest(text):
        raise _edited_record()
    return Reopened(path, engine, as_built, manifest, bookmarks, stored)


def _cells_with_the_record(engine: Engine, marked: Area | None) -> list[Calculated]:
    """By content and not by address, so that inserted rows and columns do not hide it."""
    for sheet in [marked.sheet] if marked else reversed(engine.sheets):
        cells = engine.left_edge(sheet)
        if record.unfenced(record.RECORD, cells):
            return cells
    return []


def _study(text: str) -> Study:
    try:
        return record.from_text(text)
    except InputError:
        raise
    except (ValueError, AttributeError, RecursionError):
        raise _edited_record() from None


def _edited_record() -> record.DamagedRecord:
    return record.DamagedRecord(
        f'The record at the foot of the sheet "{record.RECORD_SHEET}" was edited. Undo that, or {_COPY_THE_COUNTS}'
    )
