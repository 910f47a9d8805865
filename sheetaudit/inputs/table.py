"""A table of text cells from any source, with its header found."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.headers import familiarity
from sheetaudit.inputs.numbers import looks_numeric
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.text import fold, tidy, words

if TYPE_CHECKING:
    from sheetaudit.inputs.database import Database

Result = TypeVar("Result")
HEADER_SEARCH_ROWS = 100
_SAMPLE_ROWS = 1000


class Line(NamedTuple):
    number: int
    cells: Sequence[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        """The cells that hold more than a ruled line."""
        return [cell for cell in self.cells if cell.strip(" \t\xa0-=_")]


class Relation(NamedTuple):
    """A table as SQL, whose column i is named c<i>."""

    sql: str
    columns: Sequence[int]
    numeric: frozenset[int] = frozenset()
    is_typed: bool = True

    def text(self, column: int) -> str:
        return f"coalesce(c{column}::VARCHAR, '')" if self.is_typed else f"c{column}"


class Table:
    """Subclasses supply the lines under the header, and the same rows as SQL."""

    line_word = "row"
    european = False  # semicolons between cells, so a comma is the decimal mark
    sheet = ""
    subtotals = 0  # rows among the people that were taken out
    footer: Sequence[Line] = ()  # the last lines that are not people

    def __init__(self, name: str, header: Sequence[str]):
        self.name = tidy(name)
        self.header = [tidy(title) for title in header]
        self._sampled: dict[int, list[str]] = {}

    def lines(self) -> Iterator[Line]:
        raise NotImplementedError

    def relations(self, database: "Database", columns: Sequence[int]) -> Iterator[Relation]:
        """Ways to read people's rows, the quickest first. A later one is tried if DuckDB refuses the one before."""
        raise NotImplementedError

    def query(self, database: "Database", columns: Sequence[int], run: Callable[[Relation], Result]) -> Result:
        for relation in self.relations(database, columns):
            try:
                return run(relation)
            except database.REFUSALS as error:
                refusal = str(error).splitlines()[0]
        raise InputError(f"{self.name} could not be read ({refusal}). Export it again.")

    @cached_property
    def sample(self) -> list[Line]:
        return [line for line in islice(self.lines(), _SAMPLE_ROWS) if line.filled]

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

    def find(self, name: str) -> int | None:
        for same in (fold, words):
            found = [at for at in range(len(self.header)) if same(self.title(at)) == same(name) != ""]
            if found and len({fold(self.header[at]) for at in found}) == 1:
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

    def twins(self, column: int) -> list[int]:
        """Later columns with the same header."""
        title = fold(self.header[column])
        return [at for at in range(column + 1, len(self.header)) if title and fold(self.header[at]) == title]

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


def find_header(lines: Sequence[Line], decisions: Decisions) -> tuple[int, int]:
    """How much the likeliest row looks like a header, and its position. Title rows may stand above it."""
    named = {fold(name) for name in _column_names(decisions)}

    def likeness(line: Line) -> int:
        if len(line.filled) < 2:
            return 0
        texts = {cell for cell in line.filled if not looks_numeric(cell)}
        if len(texts) * 2 < len(line.filled):
            return len(texts)
        return len(texts) + 2 * sum(3 if fold(text) in named else familiarity(text) for text in texts)

    best = (0, 0)
    for at, line in enumerate(lines):
        # Rows as wide as a familiar header are its data, whatever they hold.
        if best[0] > 6 and at > best[1] + 2 and len(line.filled) <= len(lines[best[1]].filled):
            continue
        if (score := likeness(line)) > best[0]:
            best = (score, at)
    return best


def header_at(lines: Sequence[Line], at: int) -> list[str]:
    """A heading merged over two rows leaves the lower cell blank."""
    header = lines[at]
    above = lines[at - 1] if at and len(lines[at - 1].filled) > 1 else header
    return [cell if cell.strip() else above.cell(column) for column, cell in enumerate(header.cells)]


def _column_names(decisions: Decisions) -> Iterable[str]:
    single = (decisions.outcome, decisions.id, decisions.by, decisions.score, decisions.furthest, decisions.event)
    return filter(None, [*decisions.group, *single])
