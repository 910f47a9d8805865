"""--trace: a line for each source row, which says how it was counted."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO

from sheetaudit.model.process import Process


class Trace:
    """The sum of each count over the lines of a group is that group's cell on the Counts sheet."""

    def __init__(self, file: TextIO, names: Sequence[str], process: Process):
        self._file, self._names, self._process = file, names, process
        titles = ["File", "Line", *names, "Counted as", "Left out because", *map(process.title, process.measures)]
        file.write(as_csv(map(as_text, titles)))

    def counted(
        self, labels: Mapping[str, str], counts: Sequence[float], counted_as: str, reason: str = ""
    ) -> list[str | float]:
        """With a `reason`, the row is on the Counts sheet but in no rate."""
        return [*(as_text(labels.get(name, "")) for name in self._names), as_text(counted_as), reason, *counts]

    def left_out(self, reason: str) -> list[str | float]:
        return [*("" for _ in self._names), "", as_text(reason), *(0 for _ in self._process.measures)]

    def write(self, file: str, line: int, cells: Sequence[str | float]) -> None:
        self._file.write(as_csv([as_text(file), line, *cells]))


def as_csv(cells: Iterable[str | float]) -> str:
    """One line, with its ending."""
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()


def as_text(text: str) -> str:
    """A spreadsheet would take these for the start of a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
