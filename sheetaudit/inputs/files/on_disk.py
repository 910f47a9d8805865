"""What every source that is a file has in common."""

import csv
import hashlib
import zipfile
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sheetaudit.errors import InputError
from sheetaudit.inputs.files.footer import TAIL_ROWS, body_length, is_subtotal
from sheetaudit.inputs.files.table import Line, Relation, Table
from sheetaudit.model import limits

if TYPE_CHECKING:
    from sheetaudit.inputs.files.database import Database


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class FileTable(Table):
    def __init__(self, path: Path, header: Sequence[str]):
        super().__init__(path.name, header)
        self.path = path

    def check_width(self, line: Line) -> None:
        """Refuse a damaged row. Only text can have one."""

    def relations(self, database: "Database", columns: Sequence[int], numbered: bool) -> Iterator[Relation]:
        """Row by row through Python, into a clean copy of the columns that are needed."""
        copy, self.subtotals = database.new_file(), 0
        with copy.open("w", encoding="utf-8", errors="replace", newline="") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_ALL)
            for line in self._people():
                if is_subtotal(self, line):
                    self.subtotals += 1
                    continue
                self.check_width(line)
                self.check_line(line)
                writer.writerow([*(line.cell(column) for column in columns), line.number])
        last = len(self.header)
        copied = database.read_csv(copy, [*columns, last])
        sql = f"(SELECT * EXCLUDE (c{last}), 0 AS part, c{last}::BIGINT AS line FROM {copied.sql})"
        yield copied._replace(sql=sql, columns=columns, has_only_people=True)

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
