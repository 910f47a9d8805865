"""Placing fields on sheets. Formulas get their addresses last, so a sheet may refer to one not yet laid out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sheetaudit.errors import InputError
from sheetaudit.model import limits
from sheetaudit.workbook.fields import Field, Live
from sheetaudit.workbook.references import Area, Scope, resolve

Value = str | float | None
Position = tuple[int, int]
CHART_ROWS = 16


class Series(NamedTuple):
    name: Area
    values: Area
    role: Literal["plain", "flagged", "line"] = "plain"


@dataclass(frozen=True)
class Chart:
    title: str
    description: str
    categories: Area
    series: Sequence[Series]
    number_format: str
    horizontal: bool = False
    overlapping: bool = False


class Pending(NamedTuple):
    template: str
    scope: Scope
    area: Area


@dataclass(eq=False)
class Sheet:
    book: "Book"
    name: str
    workings: bool = False
    portrait: bool = False
    one_page: bool = False
    fits_typing: bool = False  # rows have no set height, so that they grow with what is typed
    numbered: bool = True
    row: int = 0  # the first free row
    printed_columns: int = 0  # 0 for all
    printed_rows: int = 0
    text_columns: int = 0  # how far lines and charts reach; 0 for the printed width
    frozen: Position = (0, 0)
    filtered: Area | None = None
    values: dict[Position, Value] = field(default_factory=dict)
    formulas: dict[Position, str] = field(default_factory=dict)
    styles: dict[Position, str] = field(default_factory=dict)
    lengths: dict[Position, int] = field(default_factory=dict)
    spans: dict[Position, int] = field(default_factory=dict)
    widths: dict[int, float] = field(default_factory=dict)
    links: dict[Position, Area] = field(default_factory=dict)
    charts: dict[int, Chart] = field(default_factory=dict)
    sections: list[int] = field(default_factory=list)
    highlights: list[tuple[Pending, str]] = field(default_factory=list)
    pending: list[Pending] = field(default_factory=list)

    def put(self, at: Position, content: Value, style: str, scope: Scope | None = None, length: int = 0) -> Area:
        area = Area(self.name, *at)
        self.styles[at] = style
        if isinstance(content, Live):
            self.expect(Pending(content, scope or self.book.names, area))
        else:
            self.values[at] = content
            length = max(length, len(content) if isinstance(content, str) else 0)
        if length:
            self.lengths[at] = length
        return area

    def expect(self, pending: Pending) -> None:
        self.pending.append(pending)
        self.book.formula_count += pending.area.height
        if self.book.formula_count > limits.FORMULAS:
            raise InputError(
                f"The workbook would need more than {limits.FORMULAS:,} formulas, which is the limit. "
                "Use fewer strata, groups or stages, or audit one part at a time with --only."
            )

    def place(self, at: Position, item: Field, scope: Scope, value: Value = None) -> Area:
        """One named cell."""
        content = Live(item.template(self.book.bare)) if item.formula else value
        scope.cells[item.name] = area = self.put(at, content, item.style, scope, item.length)
        self.book.describe(item, area)
        return area

    def line(self, content: str | Field, style: str = "note", scope: Scope | None = None, length: int = 0) -> Area:
        """Text across the printed width."""
        at = (self.row, 0)
        self.row += 1
        self.spans[at] = 0
        if isinstance(content, Field):
            return self.place(at, content, scope or self.book.names)
        return self.put(at, content, style, scope, length)

    def section(self) -> None:
        """A blank row, after which a page may start."""
        self.row += 1
        self.sections.append(self.row)

    def heading(self, text: str, scope: Scope | None = None) -> None:
        self.section()
        self.line(text, "heading", scope)

    def panel(
        self, fields: Iterable[Field], scope: Scope, values: Mapping[str, Value] = {}, at: Position | None = None
    ) -> None:
        """Labeled cells, one under another. Given `at`, they stand beside other rows, with three columns a label."""
        top, left = at or (self.row, 0)
        for row, item in enumerate(fields, top):
            label = Live(item.live_label) if item.live_label else item.label
            length = len(item.label) + max(0, item.names_in_label * (self.book.label_length - 10))
            self.put((row, left), label, "aside" if at else "text", scope, length)
            self.place((row, left + (3 if at else 1)), item, scope, values.get(item.name))
            self.row = max(self.row, row + 1)

    def table(self, size: int, parent: Scope | None = None, *, header: bool = True, run: int = 0) -> "Table":
        table = Table(self, self.row + header, size, parent or self.book.names, header, run)
        self.row += header + size
        return table

    def chart(self, chart: Chart) -> None:
        self.section()
        self.charts[self.room_for_chart()] = chart

    def room_for_chart(self) -> int:
        self.row += CHART_ROWS
        return self.row - CHART_ROWS

    def highlight(self, area: Area, condition: str, style: str, scope: Scope) -> None:
        self.highlights.append((Pending(condition, scope, area), style))

    def is_input(self, at: Position) -> bool:
        return "input" in self.styles[at]

    @property
    def last_column(self) -> int:
        return (self.printed_columns or max(self.widths, default=0) + 1) - 1

    def right_edge(self, at: Position) -> int:
        """The last column that a cell covers."""
        span = self.spans.get(at, 1)
        return at[1] + span - 1 if span else self.last_text_column

    @property
    def last_text_column(self) -> int:
        return self.text_columns - 1 if self.text_columns else self.last_column


class Table(Scope):
    def __init__(self, sheet: Sheet, top: int, size: int, parent: Scope, header: bool, run: int):
        super().__init__(parent, sheet.name, top, size, run)
        self.on, self.header, self.width = sheet, header, 0

    def add(self, fields: Iterable[Field], values: Mapping[str, Sequence[Value]] = {}, head: str = "head") -> "Table":
        """More columns, to the right. `values` fills those that have no formula."""
        sheet = self.on
        for item in fields:
            column = self.columns[item.name] = self.width
            self.width += 1
            # A heading of the workings should not make the whole header tall.
            width = max(item.width, len(item.label) * 0.62 if head == "workhead" else 0)
            sheet.widths[column] = max(width + 1, sheet.widths.get(column, 0))  # 1 for a gap
            if self.header:
                label = Live(item.live_label) if item.live_label else item.label
                side = {"text": " left", "piece": " left", "small": " left indented"}.get(item.style.split()[0], "")
                sheet.put((self.top - 1, column), label, head + side, self, len(item.label))
            cells = [(row, column) for row in range(self.top, self.top + self.size)]
            style = f"{item.style} row"
            if item.formula:
                sheet.styles.update(dict.fromkeys(cells, style))
                if item.length:
                    sheet.lengths.update(dict.fromkeys(cells, item.length))
                sheet.expect(Pending(item.template(sheet.book.bare), self, self.area(item.name)))
                sheet.book.describe(item, self.area(item.name).cell(0))
            else:
                for at, value in zip(cells, values[item.name], strict=True):
                    sheet.put(at, value, style, self, item.length)
        return self

    def add_total(self, label: str, fields: Sequence[Field]) -> None:
        """A row under the table. Its cells are named `total_<column>`."""
        row = self.on.row
        self.on.row += 1
        for item in fields:
            content = Live(item.total) if item.total else label if item.name == "group" else None
            area = self.on.put((row, self.columns[item.name]), content, f"{item.style.split()[0]} total", self)
            self.cells[f"total_{item.name}"] = area


def stacked(tables: Sequence[Table]) -> Scope:
    """Tables that stand one under another with the same columns, as one."""
    first, last = tables[0], tables[-1]
    whole = Scope(first.on.book.names, first.sheet, first.top, last.top + last.size - first.top)
    whole.columns = first.columns
    return whole


class Book:
    def __init__(self, title: str, bare: bool, label_length: int):
        self.title, self.bare, self.label_length = title, bare, label_length
        self.sheets: list[Sheet] = []
        self.names = Scope()
        self.bookmarks: dict[str, Area] = {}  # defined names, for reading back
        self.results: dict[tuple[str, str, str], Scope] = {}  # keyed as the evaluator's are
        self.described: dict[tuple[str, str], tuple[Field, Area]] = {}
        self.formula_count = 0

    def add_sheet(self, wanted: str, *, workings: bool = False, portrait: bool = False) -> Sheet:
        """A sheet with the nearest name that Excel allows."""
        base = "".join("-" if character in '[]:*?/\\!"' else character for character in wanted)
        taken = {sheet.name.casefold() for sheet in self.sheets} | {"history", ""}
        endings = ("", *(f" {number}" for number in range(2, len(taken) + 2)))
        names = (_cut(base, 31 - len(ending)).strip("' ") + ending for ending in endings)
        self.sheets.append(
            Sheet(self, next(name for name in names if name.casefold() not in taken), workings, portrait)
        )
        return self.sheets[-1]

    def describe(self, item: Field, area: Area) -> None:
        if item.meaning and item.formula:
            self.described.setdefault((item.name, item.meaning), (item, area))

    def sheet(self, name: str) -> Sheet:
        return next(sheet for sheet in self.sheets if sheet.name == name)

    def resolve(self) -> None:
        for sheet in self.sheets:
            for template, scope, area in sheet.pending:
                cells = [(row, area.left) for row in range(area.top, area.top + area.height)]
                sheet.formulas.update(zip(cells, resolve(template, scope, sheet.name, area.height), strict=True))
            sheet.pending.clear()


def _cut(text: str, length: int) -> str:
    """Excel measures a sheet's name in UTF-16 units."""
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore")
