"""Placing fields on sheets. Formulas get their addresses last, so a sheet may refer to one not yet laid out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sheetaudit.errors import InputError
from sheetaudit.model import limits
from sheetaudit.model.frozen import frozen
from sheetaudit.workbook.fields import Field, say
from sheetaudit.workbook.manifest import Claim, Position
from sheetaudit.workbook.references import Area, Key, Run, Scope, resolve

Value = str | float | None
CHART_ROWS = 16
OFF_CHART = -1  # below the axis, so that no marker is drawn
_HEADER_SIDES = {"text": ["left"], "piece": ["left"], "small": ["left", "indented"]}


class Series(NamedTuple):
    """In a line chart `values` are markers, and a line runs only along `path`.

    Excel draws words as zero, and leaves a gap only for an error value, which no cell may hold. So an undefined point
    is OFF_CHART among the values, and the path has a number at every point, such as the last one that was defined.
    Values that are always defined can be their own path.
    """

    name: Area
    values: Area
    role: Literal["plain", "flagged", "line"] = "plain"  # a line is the dashed threshold
    path: Area | None = None


@frozen
class Chart:
    title: str
    description: str
    categories: Area
    series: Sequence[Series]
    number_format: str
    horizontal: bool = False
    overlapping: bool = False
    highest: float | None = None  # of the axis, where one tiny group could flatten the rest
    lines: bool = False  # instead of bars


class Pending(NamedTuple):
    template: str
    scope: Scope
    area: Area


@dataclass(eq=False, repr=False)
class Sheet:
    book: "Book"
    name: str
    workings: bool = False
    portrait: bool = False
    one_page: bool = False
    fits_typing: bool = False  # rows have no set height, so that they grow with what is typed
    numbered: bool = True
    printed_title: str = ""  # in the margin, for a sheet whose first row is its table's
    is_for_pasting: bool = False  # empty and unprotected, since pasted cells bring their own locks
    row: int = 0  # the first free row
    printed_columns: int = 0  # 0 for all
    printed_rows: int = 0
    text_columns: int = 0  # how far lines and charts reach; 0 for the printed width
    frozen: Position = (0, 0)
    repeated_row: int | None = None  # a header for every printed page
    filtered: Area | None = None
    values: dict[Position, Value] = field(default_factory=dict)
    runs: list[Run] = field(default_factory=list)
    styles: dict[Position, str] = field(default_factory=dict)
    lengths: dict[Position, int] = field(default_factory=dict)
    run_lengths: list[tuple[Area, int]] = field(default_factory=list)
    spans: dict[Position, int] = field(default_factory=dict)
    widths: dict[int, float] = field(default_factory=dict)
    links: dict[Position, Area] = field(default_factory=dict)
    choices: dict[Position, Area] = field(default_factory=dict)  # an input's list, on the same sheet
    charts: dict[int, Chart] = field(default_factory=dict)
    sections: list[int] = field(default_factory=list)
    highlights: list[tuple[Pending, str]] = field(default_factory=list)
    pending: list[Pending] = field(default_factory=list)

    def put(self, at: Position, value: Value, style: str, length: int = 0) -> Area:
        """A fixed or typed value."""
        self.styles[at], self.values[at] = style, value
        if length := max(length, len(value) if isinstance(value, str) else 0):
            self.lengths[at] = length
        return Area(self.name, *at)

    def fill(self, area: Area, item: Field, scope: Scope, style: str) -> None:
        """One formula down a column."""
        self.styles[area.top, area.left] = style  # for the whole run
        self.values.pop((area.top, area.left), None)
        if item.length:
            self.run_lengths.append((area, item.length))
        self.pending.append(Pending(item.template(self.book.bare), scope, area))
        self.book.add_formulas(item, area)

    def place(self, at: Position, item: Field, scope: Scope | None = None, value: Value = None) -> Area:
        """One cell, which formulas can refer to if the field has a name."""
        area, scope = Area(self.name, *at), scope or self.book.names
        if item.is_live:
            self.fill(area, item, scope, item.style)
            self.book.claim(item, area, scope)
        else:
            self.put(at, value, item.style, item.length)
        if item.name:
            scope.cells[item.name] = area
        return area

    def line(self, content: str | Field, style: str = "note", scope: Scope | None = None) -> Area:
        """Text across the printed width."""
        at = (self.row, 0)
        self.row += 1
        self.spans[at] = 0
        return self.place(at, content, scope) if isinstance(content, Field) else self.put(at, content, style)

    def section(self) -> None:
        """A blank row, after which a page may start."""
        self.row += 1
        self.sections.append(self.row)

    def heading(self, content: str | Field, scope: Scope | None = None) -> None:
        self.section()
        self.line(content.but(style="heading") if isinstance(content, Field) else content, "heading", scope)

    def label(self, at: Position, item: Field, style: str, scope: Scope) -> None:
        length = len(item.label) + max(0, item.names_in_label * (self.book.label_length - 10))
        if item.live_label:
            self.place(at, say(item.live_label, style, length).but(is_working=item.is_working), scope)
        else:
            self.put(at, item.label, style, length)

    def panel(
        self, fields: Iterable[Field], scope: Scope, values: Mapping[str, Value] = {}, at: Position | None = None
    ) -> None:
        """Labeled cells, one under another. Given `at`, they stand beside other rows, with three columns a label."""
        top, left = at or (self.row, 0)
        for row, item in enumerate(fields, top):
            self.label((row, left), item, "aside" if at else "text", scope)
            self.place((row, left + (3 if at else 1)), item, scope, values.get(item.name))
            self.row = max(self.row, row + 1)

    def grid(self, size: int, parent: Scope | None = None, key: Key | None = None, *, header: bool = True) -> "Grid":
        """A table whose rows are the records under `key`."""
        grid = Grid(self, size, parent or self.book.names, key, header)
        self.row += header + size
        return grid

    def grid_like(self, other: "Grid", key: Key | None = None, *, header: bool = True) -> "Grid":
        """A table with the same rows as another, whose columns it can use."""
        grid = self.grid(other.size, other, key, header=header)
        grid.row_keys += other.row_keys
        grid.named_by = other.named_by
        return grid

    def chart(self, chart: Chart) -> None:
        self.section()
        self.charts[self.room_for_chart()] = chart

    def room_for_chart(self) -> int:
        self.row += CHART_ROWS
        return self.row - CHART_ROWS

    def highlight(self, area: Area, condition: str, style: str, scope: Scope) -> None:
        self.highlights.append((Pending(condition, scope, area), style))

    def run_at(self, at: Position) -> Run | None:
        return next((run for run in self.runs if run.left == at[1] and 0 <= at[0] - run.top < run.height), None)

    def style_at(self, at: Position) -> str:
        run = None if at in self.styles else self.run_at(at)
        return self.styles.get((run.top, run.left) if run else at, "")

    def is_input(self, at: Position) -> bool:
        return "input" in self.styles[at]

    @property
    def last_column(self) -> int:
        return (self.printed_columns or max(self.widths, default=0) + 1) - 1

    @property
    def printed(self) -> Area:
        return Area(self.name, 0, 0, self.printed_rows or self.row, self.last_column + 1)

    def right_edge(self, at: Position) -> int:
        """The last column that a cell covers."""
        span = self.spans.get(at, 1)
        return at[1] + span - 1 if span else self.last_text_column

    @property
    def last_text_column(self) -> int:
        return self.text_columns - 1 if self.text_columns else self.last_column


class Grid(Scope):
    """A table on a sheet."""

    def __init__(self, sheet: Sheet, size: int, parent: Scope, key: Key | None, header: bool):
        super().__init__(parent, key, sheet.name, sheet.row + header, size)
        self.on, self.header, self.width = sheet, header, 0
        self.row_keys = [key] if key else []
        self.named_by: Area | None = None  # where rows may be empty, the column that tells
        self.first_record = 0
        self.lines = "row"  # the style that all its cells share

    def add(
        self, fields: Iterable[Field], values: Mapping[str, Sequence[Value]] = {}, key: Key | None = None
    ) -> "Grid":
        """More columns, to the right. `values` fills those that have no formula, and `key` comes before the table's."""
        for item in fields:
            area = self.add_header(item)
            if item.is_live:
                self.on.fill(area, item, self, f"{item.style} {self.lines}")
                self.on.book.claim(item, area, self, [key, *self.row_keys] if key else self.row_keys)
            else:
                for row, value in zip(range(self.top, self.top + self.size), values[item.name], strict=True):
                    self.on.put((row, area.left), value, f"{item.style} {self.lines}", item.length)
        return self

    def add_names(self, item: Field, values: Sequence[Value] = ()) -> "Grid":
        """The column that is empty in a row with no group."""
        self.named_by = Area(self.sheet, self.top, self.width, self.size)
        return self.add([item], {item.name: values})

    def add_header(self, item: Field) -> Area:
        """A column with nothing in it yet."""
        column = self.columns[item.name] = self.width
        self.width += 1
        # A heading of the workings should not make the whole header tall.
        width = max(item.width, len(item.label) * 0.62 if item.is_working else 0)
        self.on.widths[column] = max(width + 1, self.on.widths.get(column, 0))  # 1 for a gap
        if self.header:
            style = ("workhead" if item.is_working else "head") + (_header_side(item.style))
            self.on.label((self.top - 1, column), item, style, self)
        return Area(self.sheet, self.top, column, self.size)

    def add_total(self, label: str, fields: Sequence[Field]) -> None:
        """A row under the table. Its cells are named `total_<column>`."""
        row = self.on.row
        self.on.row += 1
        for item in fields:
            total = Field(
                f"total_{item.name}", "", item.total, f"{item.style.split()[0]} total", is_working=item.is_working
            )
            self.on.place((row, self.columns[item.name]), total, self, label if item is fields[0] else None)


def stacked(grids: Sequence[Grid]) -> Grid:
    """Tables that stand one under another with the same columns, as one. A column added to it is added to each."""
    first, last = grids[0], grids[-1]
    whole = Grid(first.on, last.top + last.size - first.top, first.on.book.names, None, first.header)
    whole.top, whole.width = first.top, first.width
    for grid in (whole, *grids):
        grid.columns = first.columns
    return whole


class Book:
    def __init__(self, title: str, bare: bool, label_length: int, key: Key):
        self.title, self.bare, self.label_length = title, bare, label_length
        self.sheets: list[Sheet] = []
        self.names = Scope(None, key)
        self.bookmarks: dict[str, Area] = {}  # defined names, for reading back
        self.claims: list[Claim] = []
        self.described: dict[tuple[str, str], tuple[Field, Area]] = {}
        self.formula_count = 0

    def add_sheet(self, wanted: str, *, workings: bool = False, portrait: bool = False) -> Sheet:
        """A sheet with the nearest name that Excel allows."""
        base = "".join("-" if character in "[]:*?/\\!\"'" else character for character in wanted)
        taken = {sheet.name.casefold() for sheet in self.sheets} | {"history", ""}
        endings = ("", *(f" {number}" for number in range(2, len(taken) + 2)))
        names = (_cut(base, 31 - len(ending)).strip() + ending for ending in endings)
        name = next(name for name in names if name.casefold() not in taken)
        self.sheets.append(Sheet(self, name, workings, portrait))
        return self.sheets[-1]

    def add_formulas(self, item: Field, area: Area) -> None:
        self.formula_count += area.height
        if self.formula_count > limits.FORMULAS:
            raise InputError(
                f"The workbook would need more than {limits.FORMULAS:,} formulas, which is the limit. "
                "Use fewer strata, groups or stages, or audit one part at a time with --only."
            )
        if item.meaning:
            self.described.setdefault((item.label, item.meaning), (item, area.cell(0)))

    def claim(self, item: Field, area: Area, scope: Scope, row_keys: Sequence[Key] = ()) -> None:
        if item.is_working:
            return
        head_keys = list(dict.fromkeys([*row_keys, *(outer.key for outer in scope.chain() if outer.key)]))
        claim = Claim(area, item.result or item.name, tuple(row_keys), head_keys, item.wording)
        if row_keys and isinstance(scope, Grid):
            claim = claim._replace(names=scope.named_by, first_record=scope.first_record)
        self.claims.append(claim)

    def sheet(self, name: str) -> Sheet:
        return next(sheet for sheet in self.sheets if sheet.name == name)

    @property
    def defined(self) -> dict[str, Area]:
        return {name: self.names.cells[cell] for cell, name in self.names.defined.items()}

    def resolve(self) -> None:
        for sheet in self.sheets:
            sheet.runs += [resolve(*pending) for pending in sheet.pending]
            sheet.pending.clear()


def _header_side(style: str) -> str:
    kind, *rest = style.split()
    return " ".join(["", *_HEADER_SIDES.get(kind, ()), *(word for word in rest if word in ("centered", "indented"))])


def _cut(text: str, length: int) -> str:
    """Excel measures a sheet's name in UTF-16 units."""
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore")
