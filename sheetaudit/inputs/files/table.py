"""A table of text cells from any source, with its header found."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.vocabulary.headers import Header, is_kind
from sheetaudit.model.text import fold, tidy, words

if TYPE_CHECKING:
    from sheetaudit.inputs.files.database import Database

Result = TypeVar("Result")
SAMPLE_ROWS = 1000


class Line(NamedTuple):
    number: int
    cells: Sequence[str]
    part: int = 0  # which of several stacked files

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        """The cells that hold more than a ruled line."""
        return [cell for cell in self.cells if cell.strip(" \t\xa0-=_")]


class Relation(NamedTuple):
    """A table as SQL, whose column i is named c<i>. A numbered one also has `part` and `line`."""

    sql: str
    columns: Sequence[int]
    numeric: frozenset[int] = frozenset()
    is_typed: bool = True
    has_only_people: bool = False  # blank rows and subtotals are already out
    may_swallow: bool = False  # a stray quotation mark may have made one cell of several rows

    def text(self, column: int) -> str:
        return f"coalesce(c{column}::VARCHAR, '')" if self.is_typed else f"c{column}"


class Table:
    """Subclasses supply the lines under the header, and the same rows as SQL."""

    line_word = "row"
    european = False  # semicolons between cells, so a comma is the decimal mark
    sheet = ""
    captions: Sequence[str] = ()  # the rows above the header; they may name people, so they are never stored
    keys: Sequence[int] = ()  # the column on which another file was joined
    subtotals = 0  # rows among the people that were taken out
    footer: Sequence[Line] = ()  # the last lines that are not people
    remarks: Sequence[str] = ()  # what a reader should know of how the file was saved

    def __init__(self, name: str, header: Sequence[str]):
        self.name = tidy(name)
        self.header = [tidy(title) for title in header]
        self._sampled: dict[int, list[str]] = {}

    def lines(self) -> Iterator[Line]:
        raise NotImplementedError

    def estimated_rows(self) -> int:
        """Where they may be very many. A spreadsheet's never are."""
        return 0

    @property
    def parts(self) -> Sequence["Table"]:
        """The table of each file."""
        return [self]

    @property
    def unjoined(self) -> "Table":
        return self

    @property
    def titles(self) -> list[str]:
        """What each file is called, and what stands above its header."""
        return [text for part in self.parts for text in (part.name, part.sheet, *part.captions)]

    def estimated_rows_in_all(self) -> int:
        return sum(part.estimated_rows() for part in self.parts)

    def relations(self, database: "Database", columns: Sequence[int], numbered: bool) -> Iterator[Relation]:
        """Ways to read people's rows, the quickest first. A later one is tried if DuckDB refuses the one before."""
        raise NotImplementedError

    def query(
        self, database: "Database", columns: Sequence[int], run: Callable[[Relation], Result], numbered: bool = False
    ) -> Result:
        for relation in self.relations(database, columns, numbered):
            try:
                return run(relation)
            except database.REFUSALS as error:
                refusal = str(error).splitlines()[0]
        raise InputError(f"{self.name} could not be read ({refusal}). Export it again.")

    @cached_property
    def sample(self) -> list[Line]:
        return [line for line in islice(self.lines(), SAMPLE_ROWS) if line.filled]

    @cached_property
    def vocabulary(self) -> set[str]:
        return {words(cell) for cells in (self.header, *(line.cells for line in self.sample)) for cell in cells}

    def sampled(self, column: int) -> list[str]:
        """The values that a column's first rows hold."""
        if column not in self._sampled:
            self._sampled[column] = [cell for line in self.sample if (cell := line.cell(column).strip())]
        return self._sampled[column]

    def title(self, column: int) -> str:
        return self.header[column] or f"Column {column + 1}"

    @cached_property
    def _columns_by(self) -> dict[Callable[[str], str], dict[str, list[int]]]:
        index: dict[Callable[[str], str], dict[str, list[int]]] = {fold: {}, words: {}}
        for key, columns in index.items():
            for at in range(len(self.header)):
                columns.setdefault(key(self.title(at)), []).append(at)
        return index

    def find(self, name: str) -> int | None:
        for key, columns in self._columns_by.items():
            found = columns.get(key(name), []) if key(name) else []
            if len({fold(self.header[at]) for at in found}) == 1:
                return found[0]
        return None

    def column(self, name: str, option: str) -> int:
        found = self.find(name)
        if found is None:
            raise InputError(f"{option} names {quoted(name)}, which is not a column. {self.columns_text()}")
        return found

    def columns_text(self) -> str:
        return f"The columns are {listed(filter(None, self.header), 120)}."

    def where(self, test: Callable[[str], object]) -> list[int]:
        """The columns whose header passes the test, each header once."""
        return [at for at, title in enumerate(self.header) if title and test(title) and self.find(title) == at]

    def of_kind(self, *kinds: Header) -> list[int]:
        return self.where(lambda title: is_kind(title, *kinds))

    def twins(self, column: int) -> list[int]:
        """Later columns with the same header."""
        return [at for at in self._columns_by[fold].get(fold(self.header[column]), []) if at > column]

    def check_line(self, line: Line) -> None:
        """Refuse a row that swallowed others. Only text can have one."""

    def position(self, line: Line, column: int) -> tuple[int, int]:
        """The row and column in the file, from zero."""
        return line.number - 1, column

    def place(self, line: Line) -> str:
        return f"{self.name}, {self.line_word} {line.number}"

    def error(self, line: Line | None, column: int, value: str, advice: str) -> InputError:
        where = self.place(line) if line else self.name
        return InputError(f"{where}, column {quoted(self.title(column))}: {quoted(value)} {advice}.")

    def twins_differ(self, column: int) -> InputError:
        pairs = ((line, twin) for line in self.lines() for twin in self.twins(column))
        line = next((line for line, twin in pairs if line.cell(twin) != line.cell(column)), None)
        where = self.place(line) if line else self.name
        return InputError(f"{where}: two columns are headed {quoted(self.title(column))}, and they differ. Rename one.")


def filled_forward(items: Sequence[Result]) -> list[Result]:
    """Each empty item takes the last one before it that is not."""
    filled: list[Result] = []
    for item in items:
        filled.append(item if item or not filled else filled[-1])
    return filled
