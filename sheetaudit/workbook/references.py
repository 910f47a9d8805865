"""The one place where names become addresses.

    {rate}           this row's cell, or a single named cell
    {rate:all}       the whole column          {rate:table}     the rows of this row's own table, where several stack
    {rate:upto}      from the first row to this one             {rate:above}     from the header to the row before
    {rate:previous}  {rate:next}  {rate:first}  {rate:head}     one cell of the column
    {tp..tn}         adjacent columns, with any of the above    {exact.p_value}  a name in a linked scope

A name is looked up in its own scope and then in each parent. Rows of different tables line up by position,
unless a link says otherwise.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

_NAME = re.compile(r"\{(?:(\w+)\.(?!\.))?(\w+)(?:\.\.(\w+))?(?::(\w+))?\}")
_PLAIN_SHEET_NAME = re.compile(r"[A-Za-z]{4,}")


@cache
def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


@cache
def sheet_prefix(name: str) -> str:
    plain = _PLAIN_SHEET_NAME.fullmatch(name) and name.upper() not in ("TRUE", "FALSE")
    return f"{name}!" if plain else "'" + name.replace("'", "''") + "'!"


class Area(NamedTuple):
    """A rectangle of cells, counted from zero."""

    sheet: str
    top: int
    left: int
    height: int = 1
    width: int = 1

    @property
    def corners(self) -> tuple[int, int, int, int]:
        return self.top, self.left, self.top + self.height - 1, self.left + self.width - 1

    @property
    def absolute(self) -> str:
        top, left, bottom, right = self.corners
        first = f"${letters(left)}${top + 1}"
        return first if self.height == self.width == 1 else f"{first}:${letters(right)}${bottom + 1}"

    def __str__(self) -> str:
        return f"{self.sheet}!{self.absolute.replace('$', '')}"

    def cell(self, row: int, column: int = 0) -> "Area":
        return Area(self.sheet, self.top + row, self.left + column)

    @classmethod
    def parse(cls, reference: str) -> "Area | None":
        found = re.fullmatch(r"=?(?:'(.+)'|([^'!#]+))!\$?([A-Z]+)\$?(\d+)(?::\$?([A-Z]+)\$?(\d+))?", reference)
        if not found:
            return None
        quoted, plain, left, top, right, bottom = found.groups()
        first, last = (sum((ord(c) - 64) * 26**at for at, c in enumerate(name[::-1])) for name in (left, right or left))
        sheet = plain or quoted.replace("''", "'")
        return cls(sheet, int(top) - 1, first - 1, int(bottom or top) - int(top) + 1, last - first + 1)


class Link(NamedTuple):
    scope: "Scope"
    rows: Sequence[int] | None = None  # for each row here, the row there


class Scope:
    """Named cells and, for a table, named columns."""

    def __init__(self, parent: "Scope | None" = None, sheet: str = "", top: int = 0, size: int = 1, run: int = 0):
        self.parent, self.sheet, self.top, self.size = parent, sheet, top, size
        self.run = run or size  # rows per table, where several tables stack under one header
        self.cells: dict[str, Area] = {}
        self.columns: dict[str, int] = {}
        self.links: dict[str, Link] = {}

    def chain(self) -> Iterable["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def owner(self, name: str) -> "Scope":
        for scope in self.chain():
            if name in scope.columns or name in scope.cells:
                return scope
        raise KeyError(name)

    def area(self, name: str, last: str | None = None) -> Area:
        owner = self.owner(name)
        if name not in owner.columns:
            return owner.cells[name]
        left = owner.columns[name]
        return Area(owner.sheet, owner.top, left, owner.size, owner.columns[last or name] - left + 1)


def resolve(template: str, scope: Scope, sheet: str, size: int = 1) -> list[str]:
    """The formula for each of `size` rows on `sheet`."""
    slots: list[Sequence[int]] = []

    def slot(numbers: Sequence[int]) -> str:
        slots.append(numbers)
        return "{}"

    def address(found: re.Match[str]) -> str:
        alias, name, last, form = found.groups()
        link = next(outer.links[alias] for outer in scope.chain() if alias in outer.links) if alias else Link(scope)
        owner = link.scope.owner(name)
        area = owner.area(name, last)
        prefix = "" if area.sheet == sheet else sheet_prefix(area.sheet).replace("{", "{{").replace("}", "}}")
        if name not in owner.columns:
            # MATCH wants a range, even of one cell.
            return prefix + area.absolute + f":{area.absolute}" * (form == "all" and area.height == area.width == 1)
        left, right, first = letters(area.left), letters(area.left + area.width - 1), area.top + 1
        if form == "all" or (form == "table" and owner.run == owner.size):
            return f"{prefix}${left}${first}:${right}${area.top + area.height}"
        if form in ("first", "head"):
            return prefix + area._replace(top=area.top - (form == "head"), height=1).absolute

        def rows(shift: int = 0) -> str:
            start = first + shift
            return slot(range(start, start + size) if link.rows is None else [start + row for row in link.rows])

        if form == "table":
            starts = [first + row - row % owner.run for row in link.rows or range(size)]
            return f"{prefix}${left}${slot(starts)}:${right}${slot([start + owner.run - 1 for start in starts])}"
        if form in ("upto", "above"):
            shift = -1 if form == "above" else 0
            return f"{prefix}{left}${first + shift}:{right}{rows(shift)}"
        shift = {None: 0, "previous": -1, "next": 1}[form]
        return f"{prefix}{left}{rows(shift)}" + (f":{right}{rows(shift)}" if right != left else "")

    pattern = "=" + _NAME.sub(address, template)
    return list(map(pattern.format, *slots)) if slots else [pattern.format()] * size
