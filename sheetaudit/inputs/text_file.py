"""CSV and TSV files."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from sheetaudit.errors import InputError, plural, quoted
from sheetaudit.inputs.files import FileTable
from sheetaudit.inputs.footer import TAIL_ROWS, body_length, is_subtotal
from sheetaudit.inputs.table import HEADER_SEARCH_ROWS, Line, Relation, find_header, header_at
from sheetaudit.model.decisions import Decisions

if TYPE_CHECKING:
    from sheetaudit.inputs.database import Database

_DELIMITERS = ",;\t|"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BLOCK = 1 << 18
_LONGEST_CELL = 2_000_000


class TextTable(FileTable):
    line_word = "line"

    def __init__(self, path: Path, decisions: Decisions):
        self.path, self.name = path, path.name
        self.encoding = _named_encoding(decisions.encoding) if decisions.encoding else _encoding_of(path)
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

    def check_width(self, line: Line) -> None:
        if len(line.cells) != self._width and list(map(str.strip, line.cells)) != self.header:
            cause = (
                "A separator inside a value needs quotation marks"
                if len(line.cells) > self._width
                else "It is cut short"
            )
            raise InputError(
                f"{self.place(line)} has {plural(len(line.cells), 'field')}, where the header has {self._width}. "
                f"{cause}. Correct the line, or export the file again."
            )

    def relations(self, database: "Database", columns: Sequence[int]) -> Iterator[Relation]:
        everything = range(self._width)
        footer = self._footer()
        # Subtotals among the people can only be taken out row by row.
        if not any(is_subtotal(self, line) for line in self.sample):
            if self.encoding.startswith("utf-8") and self._is_plain_above and not footer:
                yield database.read_csv(self.path, everything, self.delimiter, self._lines_above)
            yield database.read_csv(self._copy_body(database.folder / "body.csv", footer), everything, self.delimiter)
        yield from super().relations(database, columns)

    def _footer(self) -> str:
        with self.path.open("rb") as file:
            mark = file.read(2)
            start = max(0, file.seek(0, io.SEEK_END) - _BLOCK) // 4 * 4
            file.seek(start)
            # UTF-16 needs the mark at its start to be read at all.
            end = (mark * bool(start and "16" in self.encoding) + file.read()).decode(self.encoding, "replace")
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
    with suppress(*([] if strict else [csv.Error])):
        for cells in reader:
            yield Line(number, cells)
            number = above + reader.line_num + 1


def _encoding_of(path: Path) -> str:
    """Plain ASCII tells nothing, so the detector gets the first stretch that is anything else."""
    with path.open("rb") as file:
        block = file.read(_BLOCK)
        while block.isascii():
            if not (block := file.read(_BLOCK)):
                return "utf-8"
        is_whole = len(block) < _BLOCK
    from charset_normalizer import from_bytes

    # Ending after an even number of bytes and an ASCII one cuts no character in two.
    end = len(block) if is_whole else next((at for at in range(len(block), 0, -2) if block[at - 1] < 0x80), 0)
    fitting = from_bytes(block[:end], cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False)
    # Almost any bytes are valid Windows-1252, so it comes last.
    best = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if best is None:
        raise _not_a_table(path)
    return _named_encoding(best.encoding)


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
