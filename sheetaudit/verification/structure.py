"""Whether a workbook's sheets, rows and columns are still where they were built."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sheetaudit.model.record import bookmark
from sheetaudit.stored.reopen import Reopened
from sheetaudit.workbook.engine import Engine, as_label
from sheetaudit.workbook.layout import Book, Position, Sheet
from sheetaudit.workbook.references import letters, sheet_prefix

_TEXT_OR_SHEET = re.compile(r"""("(?:[^"]|"")*")|'((?:[^']|'')+)'!|(\w+)!""")
_ADDRESS = re.compile(r"""(?:'(?:[^']|'')+'!|\w+!)?(?:\$?\b[A-Z]{1,3}\$?\d+\b|#REF!)|[@\s()]""")
_SHIFTS = (1, -1, 2, -2, 3, -3, 4, 5)


def sheet_names(book: Book, workbook: Reopened) -> dict[str, str]:
    """What each sheet is called now. One that is gone is left out."""
    present = list(workbook.engine.sheets)
    marks = {sheet.name: workbook.bookmarks.get(bookmark("sheet", at)) for at, sheet in enumerate(book.sheets, 1)}
    names = {name: mark.sheet if mark else name for name, mark in marks.items() if mark or name in present}
    # Some libraries rename a sheet and leave its bookmark behind.
    for sheet in (sheet for sheet in book.sheets if sheet.name not in names):
        for now in (now for now in present if now not in names.values()):
            if sheet.name not in names and workbook.engine.value(now, 0, 0) == sheet.values.get((0, 0), ""):
                names[sheet.name] = now
    return names


def with_sheet_names(formula: str, names: dict[str, str]) -> str:
    def rename(found: re.Match[str]) -> str:
        name = found[3] or (found[2] or "").replace("''", "'")
        return found[1] or sheet_prefix(names.get(name, name))

    return _TEXT_OR_SHEET.sub(rename, formula)


class Shift(NamedTuple):
    """Rows or columns that were inserted (by > 0) or deleted at one place."""

    axis: int
    start: int
    by: int

    def moved(self, at: Position) -> Position:
        if at[self.axis] < self.start:
            return at
        return (at[0] + self.by, at[1]) if self.axis == 0 else (at[0], at[1] + self.by)

    @property
    def cell(self) -> Position:
        return (self.start, 0) if self.axis == 0 else (0, self.start)

    def __str__(self) -> str:
        noun, place = ("row", str(self.start + 1)) if self.axis == 0 else ("column", letters(self.start))
        what = f"A {noun} was" if abs(self.by) == 1 else f"{abs(self.by)} {noun}s were"
        return f"{what} inserted at {noun} {place}" if self.by > 0 else f"{what} deleted at or before {noun} {place}"


class Outline:
    """A sheet's fixed cells without their addresses, which change when anything moves."""

    def __init__(self, sheet: Sheet, engine: Engine, name: str):
        self._engine, self._name = engine, name
        self._expected = {at: _ADDRESS.sub("", formula) for at, formula in sheet.formulas.items()}
        self._expected |= {at: fixed_text(value) for at, value in fixed_values(sheet)}
        self._found: dict[Position, str] = {}

    def _at(self, at: Position) -> str:
        if at not in self._found and min(at) >= 0:
            formula = self._engine.formula(self._name, *at)
            self._found[at] = _ADDRESS.sub("", formula) if formula else fixed_text(self._engine.value(self._name, *at))
        return self._found.get(at, "")

    def differing(self, shift: Shift) -> list[Position]:
        return [at for at, expected in self._expected.items() if self._at(shift.moved(at)) != expected]

    def shift(self) -> Shift | None:
        """The one insertion or deletion that best explains the differences, if any does."""
        unmoved = self.differing(Shift(0, 0, 0))
        found = [each for axis in (0, 1) for each in self._explanations(axis, Counter(at[axis] for at in unmoved))]
        left, shift = min(found, key=lambda each: each[0], default=(0, None))
        return shift if left < 0.6 * len(unmoved) else None

    def _explanations(self, axis: int, before: Counter[int]) -> Iterator[tuple[int, Shift]]:
        """Each shift that could have happened, with how many differences it would leave."""
        sizes = Counter(at[axis] for at in self._expected)
        last = max(sizes)
        wiped = [line for line in sorted(before) if before[line] > 0.7 * sizes[line]]
        for by in _SHIFTS if wiped else ():
            after = Counter(at[axis] for at in self.differing(Shift(axis, 0, by)))
            # An insertion leaves a line that is all wrong, and a deletion leaves the last one so. Both move the last.
            starts = wiped if by > 0 else [line for line in sorted(before) if last in wiped and line - by <= last]
            for start in starts[:50] if after[last] * 2 < sizes[last] else ():
                left = sum(n for line, n in before.items() if line < start)
                yield left + sum(n for line, n in after.items() if line >= start - min(by, 0)), Shift(axis, start, by)


def fixed_values(sheet: Sheet) -> Iterator[tuple[Position, str | float]]:
    return ((at, value) for at, value in sheet.values.items() if value not in (None, "") and not sheet.is_input(at))


def fixed_text(value: str | float | None) -> str:
    return " ".join(as_label(value).split())
