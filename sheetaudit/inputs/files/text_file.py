"""CSV and TSV files."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from sheetaudit.errors import InputError, plural, quoted
from sheetaudit.inputs.files.footer import TAIL_ROWS, body_length
from sheetaudit.inputs.files.header import HEADER_SEARCH_ROWS, find_header, header_at
from sheetaudit.inputs.files.on_disk import FileTable
from sheetaudit.inputs.files.table import Line, Relation
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.text import tidy

if TYPE_CHECKING:
    from sheetaudit.inputs.files.database import Database

_DELIMITERS = ",;\t|"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BLOCK = 1 << 18
_LONGEST_CELL = 2_000_000


class TextTable(FileTable):
    line_word = "line"

    def __init__(self, path: Path, decisions: Decisions):
        self.path, self.name = path, path.name
        block, self._may_have_quotes = _first_block_beyond_ascii(path)
        self.encoding = _named_encoding(decisions.encoding or _encoding_of(path, block))
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        top = list(islice(self._text(), HEADER_SEARCH_ROWS))
        if "".join(top).count("\0") > len(top):
            raise _not_a_table(path)
        declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', top[0], re.IGNORECASE) if top else None
        marks = declared[1] if declared else [mark for mark in _DELIMITERS if mark in "".join(top)] or ","
        readings = {mark: list(_parse(top, mark, strict=False)) for mark in marks}
        found = {mark: find_header(lines, decisions) for mark, lines in readings.items()}
        self.delimiter = max(found, key=lambda mark: found[mark][0])
        likeness, at = found[self.delimiter]
        if not likeness:
            raise _not_a_table(path)
        lines = readings[self.delimiter]
        self.european = self.delimiter == ";"
        self._lines_above = lines[at].number + sum(len(re.findall("\r\n?|\n", cell)) for cell in lines[at].cells)
        self._is_plain_above = self._lines_above == at + 1
        self.captions = [" ".join(line.filled) for line in lines[:at]]
        super().__init__(path, header_at(lines, at))

    @contextmanager
    def _open(self, newline: str | None) -> Iterator[TextIO]:
        try:
            with self.path.open(encoding=self.encoding, newline=newline) as file:
                yield file
        except UnicodeError:
            raise InputError(
                f"{self.name} is not all {self.encoding.removesuffix('-sig')} text. "
                'Name its encoding with --encoding, or save it again as "CSV UTF-8".'
            ) from None

    def _text(self) -> Iterator[str]:
        with self._open(newline="") as file:
            yield from file

    def lines(self) -> Iterator[Line]:
        number = self._lines_above
        try:
            for line in _parse(islice(self._text(), number, None), self.delimiter, number):
                number = line.number
                yield line
        except csv.Error as error:
            raise InputError(
                f"{self.name}, line {number + 1} or soon after: a quotation mark is not closed where it should be "
                f"({error}). Correct the line, or export the file again."
            ) from None

    @cached_property
    def _width(self) -> int:
        """Some programs end every row with a separator but not the header, or the other way round."""
        widths = [len(line.cells) for line in self.sample] or [len(self.header)]
        usual = max(set(widths), key=widths.count)
        is_padding = not any(self.header[usual:]) and not any(map(self.sampled, range(len(self.header), usual)))
        return usual if is_padding else len(self.header)

    def estimated_rows(self) -> int:
        sampled = sum(len("".join(line.cells)) + len(line.cells) for line in self.sample)
        return self.path.stat().st_size * len(self.sample) // max(1, sampled)

    def check_width(self, line: Line) -> None:
        if len(line.cells) != self._width and list(map(tidy, line.cells)) != self.header:
            cause = (
                "A separator inside a value needs quotation marks"
                if len(line.cells) > self._width
                else "It is cut short"
            )
            raise InputError(
                f"{self.place(line)} has {plural(len(line.cells), 'field')}, where the header has {self._width}. "
                f"{cause}. Correct the line, or export the file again."
            )

    def check_line(self, line: Line) -> None:
        if "\n" not in "".join(line.cells):
            return
        rows = [text.split(self.delimiter) for text in self.delimiter.join(line.cells).splitlines() if text.strip()]
        if len(rows) > 1 and all(len(row) == len(line.cells) for row in rows):
            at = next(at for at, cell in enumerate(line.cells) if "\n" in cell)
            found = next((other for other in self.lines() if other.cell(at).split() == line.cells[at].split()), line)
            raise InputError(
                f"{self.place(found)}: a stray quotation mark makes one cell of {len(rows):,} rows. "
                "Remove it and the next one, or export the file again."
            )

    def relations(self, database: "Database", columns: Sequence[int], numbered: bool) -> Iterator[Relation]:
        for relation in self._whole_file(database):
            if not numbered:
                yield relation._replace(may_swallow=self._may_have_quotes)
            elif self._has_a_row_a_line(database, relation):
                database.rows("SET preserve_insertion_order = true")
                line = f"ordinality + {self._lines_above} AS line"
                yield relation._replace(sql=f"(SELECT *, 0 AS part, {line} FROM {relation.sql} WITH ORDINALITY)")
        yield from super().relations(database, columns, numbered)

    def _has_a_row_a_line(self, database: "Database", relation: Relation) -> bool:
        """DuckDB numbers rows and not lines, which differ after an empty line or a cell of several."""
        lines = sum(1 for _ in self._text()) - self._lines_above - len(io.StringIO(self._footer()).readlines())
        try:
            return database.rows(f"SELECT count(c0) FROM {relation.sql}") == [(lines,)]
        except database.REFUSALS:
            return False

    def _whole_file(self, database: "Database") -> Iterator[Relation]:
        everything, footer = range(self._width), self._footer()
        if self.encoding.startswith("utf-8") and self._is_plain_above and not footer:
            yield database.read_csv(self.path, everything, self.delimiter, self._lines_above)
        yield database.read_csv(self._copy_body(database.new_file(), footer), everything, self.delimiter)

    def _footer(self) -> str:
        with self.path.open("rb") as file:
            mark = file.read(2)
            start = max(0, file.seek(0, io.SEEK_END) - _BLOCK) // 4 * 4
            file.seek(start)
            # UTF-16 needs the mark at its start to be read at all.
            opening = mark if start and "16" in self.encoding else b""
            end = (opening + file.read()).decode(self.encoding, "replace")
        texts = io.StringIO(end, newline=None).readlines()[1 if start else self._lines_above :][-TAIL_ROWS:]
        tail = [line for text in texts for line in _parse([text], self.delimiter, strict=False)]
        footer = texts[body_length(self, tail) :]
        # An odd quotation mark means that these lines end a cell of several lines.
        if sum(text.count('"') for text in footer) % 2:
            footer, self.footer = [], ()
        return "".join(footer)

    def _copy_body(self, copy: Path, footer: str) -> Path:
        """The rows alone, in UTF-8 with one kind of line end, as DuckDB wants them."""
        with self._open(newline=None) as source, copy.open("wb") as target:
            for _ in range(self._lines_above):
                source.readline()
            while block := source.read(_BLOCK):
                target.write(block.encode())
            target.truncate(target.tell() - len(footer.encode()))
        return copy


def _parse(texts: Iterable[str], delimiter: str, above: int = 0, strict: bool = True) -> Iterator[Line]:
    reader = csv.reader(texts, delimiter=delimiter, strict=strict, skipinitialspace=True)
    number = above + 1
    try:
        for cells in reader:
            yield Line(number, cells)
            number = above + reader.line_num + 1
    except csv.Error:
        if strict:
            raise


def _first_block_beyond_ascii(path: Path) -> tuple[bytes, bool]:
    """Plain ASCII tells nothing of an encoding. Also whether the file may hold a quotation mark."""
    found, has_quotes = b"", False
    with path.open("rb") as file:
        while not (found and has_quotes) and (block := file.read(_BLOCK)):
            has_quotes = has_quotes or b'"' in block
            found = found or (b"" if block.isascii() else block)
    return found, has_quotes


def _encoding_of(path: Path, block: bytes) -> str:
    if not block:
        return "utf-8"
    from charset_normalizer import from_bytes

    # Ending after an even number of bytes and an ASCII one cuts no character in two.
    end = len(block) if len(block) < _BLOCK else next((at for at in range(_BLOCK, 0, -2) if block[at - 1] < 0x80), 0)
    fitting = from_bytes(block[:end], cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False)
    # Almost any bytes are valid Windows-1252, so it comes last. The detector's own choice misreads a ✓ in UTF-8.
    best = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if best is None:
        raise _not_a_table(path)
    return best.encoding


def _named_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise InputError(f"--encoding is {quoted(name)}, which is not known. Try utf-8, utf-16 or cp1252.") from None
    encoding = codecs.lookup(name).name
    return "utf-8-sig" if encoding == "utf-8" else encoding


def _not_a_table(path: Path) -> InputError:
    return InputError(
        f"{path.name} does not read as a table: no header row with two or more columns was found. "
        "It must be CSV, TSV, xlsx, xls, ods or Parquet. For text in an unusual encoding, add --encoding."
    )
