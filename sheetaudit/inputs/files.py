"""What every source that is a file has in common."""

import csv
import hashlib
import threading
import zipfile
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from sheetaudit.errors import InputError
from sheetaudit.inputs.footer import TAIL_ROWS, body_length, is_subtotal
from sheetaudit.inputs.table import Line, Relation, Table
from sheetaudit.model import limits

if TYPE_CHECKING:
    from sheetaudit.inputs.database import Database

_HASH_BLOCK = 1 << 25


class Digest(threading.Thread):
    """A file's SHA-256, worked out beside the reading. As a daemon it does not hold up an error or Ctrl-C."""

    def __init__(self, path: Path):
        super().__init__(daemon=True)
        self._path, self._outcome = path, cast(str | OSError, "")
        self.start()

    def run(self) -> None:
        try:
            # Large blocks, because each one waits its turn for the interpreter.
            digest, buffer = hashlib.sha256(), memoryview(bytearray(min(_HASH_BLOCK, self._path.stat().st_size)))
            with self._path.open("rb", buffering=0) as file:
                while size := file.readinto(buffer):
                    digest.update(buffer[:size])
            self._outcome = digest.hexdigest()
        except OSError as error:
            self._outcome = error

    def result(self) -> str:
        self.join()
        if isinstance(self._outcome, OSError):
            raise self._outcome
        return self._outcome


class FileTable(Table):
    def __init__(self, path: Path, header: Sequence[str]):
        super().__init__(path.name, header)
        self.path = path

    def check_width(self, line: Line) -> None:
        """Refuse a damaged row. Only text can have one."""

    def relations(self, database: "Database", columns: Sequence[int]) -> Iterator[Relation]:
        """Row by row through Python, into a clean copy of the columns that are needed."""
        copy, self.subtotals = database.folder / "rows.csv", 0
        with copy.open("w", encoding="utf-8", errors="replace", newline="") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_ALL)
            for line in self._people():
                if is_subtotal(self, line):
                    self.subtotals += 1
                    continue
                self.check_width(line)
                # The last cell keeps a person with nothing in these columns from being taken for a blank row.
                writer.writerow([*(line.cells[column] for column in columns), 1])
        yield database.read_csv(copy, [*columns, len(self.header)])

    def _people(self) -> Iterator[Line]:
        tail: deque[Line] = deque()
        for line in self.lines():
            if (is_filled := _is_filled(line)) or (tail and _is_filled(tail[-1])):
                tail.append(line if is_filled else Line(line.number, ()))
            if len(tail) > TAIL_ROWS and (oldest := tail.popleft()).cells:
                yield oldest
        last = list(tail)
        yield from (line for line in last[: body_length(self, last)] if line.cells)


def _is_filled(line: Line) -> bool:
    return bool(line.cells) and (line.cells[0][:1].isalnum() or bool(line.filled))


def signature(path: Path) -> bytes:
    """The first bytes of a file, which tell its kind better than its name does."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file. Name a CSV, spreadsheet or Parquet file.")
        with path.open("rb") as file:
            start = file.read(8)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if not start:
        raise InputError(f"{path.name} is empty. It needs a header row and rows of counts or people.")
    return start


def open_archive(path: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise InputError(f"{path.name} is cut short or damaged. Save or download it again.") from None
    if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
        archive.close()
        raise InputError(f"{path.name} unpacks to more than 2 GB, which is the limit. Save the data as CSV.")
    return archive
