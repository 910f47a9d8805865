"""Several files with the same columns, as one table."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING

from sheetaudit.errors import InputError, listed
from sheetaudit.inputs.files.table import Line, Relation, Table

if TYPE_CHECKING:
    from sheetaudit.inputs.files.database import Database


class StackedTable(Table):
    def __init__(self, tables: Sequence[Table]):
        first = tables[0]
        titles = [first.header[at] for at in first.where(bool)]
        super().__init__(f"{first.name} and the files stacked with it", titles)
        self._tables, self._places = tables, [self._places_in(table, first) for table in tables]
        self.european = all(table.european for table in tables)

    def _places_in(self, table: Table, first: Table) -> list[int]:
        missing = [title for title in self.header if table.find(title) is None]
        extra = [title for title in table.header if title and first.find(title) is None]
        if missing or extra:
            has, lacks = (first, table) if missing else (table, first)
            raise InputError(
                f"{has.name} has {listed(missing or extra)} and {lacks.name} does not, so they cannot be stacked. "
                "Give them the same columns, or add demographics that are kept apart with --join."
            )
        if repeated := [at for at in table.where(bool) if table.twins(at)]:
            raise InputError(f"{table.name} has two columns headed {listed([table.title(repeated[0])])}. Rename one.")
        return [table.column(title, "") for title in self.header]

    @property
    def parts(self) -> Sequence[Table]:
        return self._tables

    def _reordered(self, part: int, line: Line) -> Line:
        spare = line.cells[len(self._tables[part].header) :]
        return Line(line.number, [*(line.cell(at) for at in self._places[part]), *spare], part)

    def lines(self) -> Iterator[Line]:
        for part, table in enumerate(self._tables):
            yield from (self._reordered(part, line) for line in table.lines())

    @cached_property
    def sample(self) -> list[Line]:
        return [self._reordered(part, line) for part, table in enumerate(self._tables) for line in table.sample]

    def place(self, line: Line) -> str:
        return self._tables[line.part].place(line)

    def check_line(self, line: Line) -> None:
        for table, places in zip(self._tables, self._places, strict=True):
            cells = dict(zip(places, line.cells, strict=False))
            table.check_line(line._replace(cells=[cells.get(at, "") for at in range(len(table.header))]))

    def relations(self, database: "Database", columns: Sequence[int], numbered: bool) -> Iterator[Relation]:
        """Each file's first way, then each one's next. A file with no next way keeps its last."""
        ways = (
            table.relations(database, sorted(places), numbered)
            for table, places in zip(self._tables, self._places, strict=True)
        )
        current: dict[int, Relation] = {}
        for relations in zip_longest(*ways):
            current |= {part: relation for part, relation in enumerate(relations) if relation}
            selects = " UNION ALL ".join(self._select(part, relation, numbered) for part, relation in current.items())
            may_swallow = any(relation.may_swallow for relation in current.values())
            yield Relation(f"({selects})", range(len(self.header)), is_typed=False, may_swallow=may_swallow)

    def _select(self, part: int, relation: Relation, numbered: bool) -> str:
        columns = [f"{relation.text(place)} AS c{at}" for at, place in enumerate(self._places[part])]
        columns.append(f"{part} AS part")
        if numbered:
            columns.append("line")
        return f"SELECT {', '.join(columns)} FROM {relation.sql}"
