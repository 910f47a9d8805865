"""How often each value occurs in a column, over all rows."""

from collections import Counter
from functools import cached_property

from sheetaudit.inputs.files.table import Line, Table


class Profile:
    """From a table's lines. An export is too long for that, and has a subclass that asks DuckDB."""

    def __init__(self, table: Table):
        self.table = table
        self._values: dict[int, Counter[str]] = {}

    @cached_property
    def lines(self) -> list[Line]:
        return list(self.table.lines())

    def values(self, column: int) -> Counter[str]:
        """Blank ones too."""
        if column not in self._values:
            self._values[column] = Counter()
            for (value,), rows in self.together(column).items():
                self._values[column][value.strip()] += rows
        return self._values[column]

    def filled(self, column: int) -> Counter[str]:
        return Counter({value: rows for value, rows in self.values(column).items() if value})

    def together(self, *columns: int) -> Counter[tuple[str, ...]]:
        """How often each combination of values occurs."""
        return Counter(tuple(map(line.cell, columns)) for line in self.lines if line.filled)
