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
from functools import cache, lru_cache
from itertools import repeat
from typing import NamedTuple

from xlsxwriter.utility import quote_sheetname, xl_cell_to_rowcol, xl_col_to_name, xl_range, xl_range_abs

Key = tuple[str, str, str]  # of the evaluator's results: the table, the attribute and the step
_NAME = re.compile(r"\{(?:(\w+)\.(?!\.))?(\w+)(?:\.\.(\w+))?(?::(\w+))?\}")
ALL_ROWS = 1_048_576
_SHIFTS = {"": 0, "previous": -1, "next": 1, "upto": 0, "above": -1}
Slots = list[int | Sequence[int]]


letters = cache(xl_col_to_name)


@cache
def sheet_prefix(name: str) -> str:
    # XlsxWriter leaves these bare, which engines then take for something else.
    is_doubtful = not name.isascii() or name.upper() in ("TRUE", "FALSE") or len(name) < 4
    return "'" + name.replace("'", "''") + "'!" if is_doubtful else f"{quote_sheetname(name)}!"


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
        return _absolute(self)

    def __str__(self) -> str:
        return f"{self.sheet}!{xl_range(*self.corners)}"

    def cell(self, row: int, column: int = 0) -> "Area":
        return Area(self.sheet, self.top + row, self.left + column)

    @classmethod
    def parse(cls, reference: str) -> "Area | None":
        reference = re.sub(r"!(\$?[A-Z]+):(\$?[A-Z]+)$", rf"!\1$1:\2${ALL_ROWS}", reference)  # whole columns
        found = re.fullmatch(r"=?(?:'(.+)'|([^'!#]+))!(\$?[A-Z]+\$?\d+)(?::(\$?[A-Z]+\$?\d+))?", reference)
        if not found:
            return None
        quoted, plain, first, last = found.groups()
        (top, left), (bottom, right) = xl_cell_to_rowcol(first), xl_cell_to_rowcol(last or first)
        return cls(plain or quoted.replace("''", "'"), top, left, bottom - top + 1, right - left + 1)


@lru_cache(maxsize=4096)
def _absolute(area: Area) -> str:
    cells = str(xl_range_abs(*area.corners))
    return re.sub(r"\$\d+", "", cells) if area.height == ALL_ROWS else cells


class Link(NamedTuple):
    scope: "Scope"
    rows: Sequence[int] | None = None  # for each row here, the row there
    lengths: Sequence[int] | None = None  # and how many rows from there on `:table` covers


class Scope:
    """Named cells and, for a table, named columns. `key` says where the evaluator has their values."""

    def __init__(
        self, parent: "Scope | None" = None, key: Key | None = None, sheet: str = "", top: int = 0, size: int = 1
    ):
        self.parent, self.key, self.sheet, self.top, self.size = parent, key, sheet, top, size
        self.run = size  # rows per table, where several tables stack under one header
        self.cells: dict[str, Area] = {}
        self.columns: dict[str, int] = {}
        self.links: dict[str, Link] = {}
        self.defined: dict[str, str] = {}  # cells that formulas call by a name of the workbook's

    def chain(self) -> Iterable["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def owner(self, name: str) -> "Scope":
        if name in self.columns or name in self.cells:
            return self
        if self.parent is None:
            raise KeyError(f"No column or cell is called {name}.")
        return self.parent.owner(name)

    def area(self, name: str, last: str | None = None) -> Area:
        owner = self.owner(name)
        if name not in owner.columns:
            return owner.cells[name]
        left = owner.columns[name]
        return Area(owner.sheet, owner.top, left, owner.size, owner.columns[last or name] - left + 1)


class Run(NamedTuple):
    """One formula, filled down a column. Each {} of its pattern takes a row number from the slot of that place."""

    top: int
    left: int
    height: int
    pattern: str
    slots: Sequence[int | Sequence[int]]  # a first row that goes up by one, or every row

    @property
    def first(self) -> str:
        return self.pattern.format(*(slot if isinstance(slot, int) else slot[0] for slot in self.slots))

    @property
    def is_filled_down(self) -> bool:
        """Whether copying the first cell down gives all the others."""
        return all(isinstance(slot, int) for slot in self.slots)

    def continues(self, above: "Run") -> bool:
        """Whether filling `above` further down gives this."""
        if (self.top, self.left, self.pattern) != (above.top + above.height, above.left, above.pattern):
            return False
        return all(isinstance(a, int) and a + above.height == b for a, b in zip(above.slots, self.slots, strict=True))

    def texts(self) -> Iterable[str]:
        rows = [range(slot, slot + self.height) if isinstance(slot, int) else slot for slot in self.slots]
        return map(self.pattern.format, *rows) if rows else repeat(self.first, self.height)

    def formulas(self) -> dict[tuple[int, int], str]:
        return {(row, self.left): text for row, text in enumerate(self.texts(), self.top)}


_Name = tuple[str, str, str, str]  # the alias, the name, the last name of a span, and the form


@lru_cache(maxsize=4096)
def _parsed(template: str) -> tuple[list[str], list[_Name]]:
    """The text around the names, and the names."""
    return _NAME.split(template)[:: _NAME.groups + 1], _NAME.findall(template)


def resolve(template: str, scope: Scope, area: Area) -> Run:
    texts, names = _parsed(template)
    found = {name: _address(name, scope, area) for name in set(names)}
    pieces, slots = ["=", texts[0]], Slots()
    for name, text in zip(names, texts[1:], strict=True):
        address, rows = found[name]
        pieces += (address, text)
        slots += rows
    return Run(area.top, area.left, area.height, "".join(pieces), slots)


def _address(wanted: _Name, scope: Scope, home: Area) -> tuple[str, Slots]:
    alias, name, last, form = wanted
    link = next(outer.links[alias] for outer in scope.chain() if alias in outer.links) if alias else Link(scope)
    owner = link.scope.owner(name)
    if name in owner.defined:
        return owner.defined[name], []
    area = owner.area(name, last)
    prefix = "" if area.sheet == home.sheet else _prefix_in_a_pattern(area.sheet)
    if name in owner.columns and form in ("first", "head"):
        return prefix + area._replace(top=area.top - (form == "head"), height=1).absolute, []
    is_whole = form == "all" or (form == "table" and owner.run == owner.size and link.lengths is None)
    if name in owner.columns and not is_whole:
        cells, slots = _by_row(area, form, link, owner.run, home.height)
        if last and ":" not in cells:  # a span of one column, which MATCH and INDEX still want as a range
            return f"{prefix}{cells}:{cells}", slots + slots
        return prefix + cells, slots
    # MATCH wants a range, even of one cell.
    cells = area.absolute
    return prefix + (f"{cells}:{cells}" if is_whole and ":" not in cells else cells), []


@cache
def _prefix_in_a_pattern(sheet: str) -> str:
    return sheet_prefix(sheet).replace("{", "{{").replace("}", "}}")


def _by_row(area: Area, form: str, link: Link, run: int, height: int) -> tuple[str, Slots]:
    left, right, first = letters(area.left), letters(area.left + area.width - 1), area.top + 1
    if form == "table":
        starts = [first + row - (0 if link.lengths else row % run) for row in link.rows or range(height)]
        lengths = link.lengths or [run] * len(starts)
        ends = [start + length - 1 for start, length in zip(starts, lengths, strict=True)]
        return f"${left}${{}}:${right}${{}}", [starts, ends]
    first += _SHIFTS[form]
    rows = first if link.rows in (None, range(height)) else [first + row for row in link.rows]
    if form in ("upto", "above"):
        return f"{left}${first}:{right}{{}}", [rows]
    return (f"{left}{{}}", [rows]) if right == left else (f"{left}{{}}:{right}{{}}", [rows, rows])
