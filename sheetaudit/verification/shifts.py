"""Finding the inserted or deleted rows or columns that explain why a sheet differs from its manifest."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from xlsxwriter.utility import xl_col_to_name

from sheetaudit.verification.spelling import fixed_text
from sheetaudit.workbook.engine import Engine
from sheetaudit.workbook.manifest import Position, SheetManifest

_ADDRESS = re.compile(r"""(?:'(?:[^']|'')+'!|\w+!)?(?:\$?\b[A-Z]{1,3}\$?\d+\b|#REF!)|[@\s()]""")
_SHIFTS = (1, -1, 2, -2, 3, -3, 4, 5)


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
        noun, place = ("row", str(self.start + 1)) if self.axis == 0 else ("column", xl_col_to_name(self.start))
        what = f"A {noun} was" if abs(self.by) == 1 else f"{abs(self.by)} {noun}s were"
        return f"{what} inserted at {noun} {place}" if self.by > 0 else f"{what} deleted at or before {noun} {place}"


UNMOVED = Shift(0, 0, 0)


class Outline:
    """A sheet's formulas and fixed cells without their addresses, which change when anything moves."""

    def __init__(self, sheet: SheetManifest, engine: Engine):
        self._engine, self._name = engine, sheet.name
        self._expected = {at: _ADDRESS.sub("", formula) for at, formula in sheet.formulas.items()}
        self._expected |= {at: fixed_text(value) for at, value in sheet.fixed.items()}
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
        unmoved = self.differing(UNMOVED)
        found = [each for axis in (0, 1) for each in self._explanations(axis, Counter(at[axis] for at in unmoved))]
        left, shift = min(found, key=lambda each: each[0], default=(0, None))
        return shift if left < 0.6 * len(unmoved) else None

    def _explanations(self, axis: int, before: Counter[int]) -> Iterator[tuple[int, Shift]]:
        """Each shift that could have happened, with how many differences it would leave."""
        sizes = Counter(at[axis] for at in self._expected)
        last = max(sizes)
        wiped = [line for line in sorted(before) if before[line] > 0.7 * sizes[line]]
        if not wiped:
            return
        for by in _SHIFTS:
            after = Counter(at[axis] for at in self.differing(Shift(axis, 0, by)))
            if after[last] * 2 >= sizes[last]:  # any insertion or deletion moves the last line
                continue
            for start in _starts(by, sorted(before), wiped, last)[:50]:
                shift = Shift(axis, start, by)
                yield _left_by(shift, before, after), shift


def _starts(by: int, differing: list[int], wiped: list[int], last: int) -> list[int]:
    """An insertion leaves a line that is all wrong, and a deletion leaves the last one so."""
    if by > 0:
        return wiped
    return [line for line in differing if last in wiped and line - by <= last]


def _left_by(shift: Shift, before: Counter[int], after: Counter[int]) -> int:
    first_moved = shift.start - min(shift.by, 0)
    above = sum(count for line, count in before.items() if line < shift.start)
    return above + sum(count for line, count in after.items() if line >= first_moved)
