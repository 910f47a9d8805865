"""What a calculated sheet prints, as plain text. A cell's style tells what part of the page it is."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from sheetaudit.report.figures import shown
from sheetaudit.workbook.engine import Engine, as_label
from sheetaudit.workbook.layout import Book, Sheet
from sheetaudit.workbook.references import Area
from sheetaudit.workbook.styles import HIGHLIGHTS, properties

# How to type into a sheet, which means nothing outside the workbook.
_TYPING_HINT = re.compile("(List everybody|Type over the yellow cells).*")
_WORDS = {"text", "small"}


class Cell(NamedTuple):
    text: str
    at: Area
    field: str  # the evaluator's name for it, if it has one
    style: frozenset[str]

    @property
    def is_words(self) -> bool:
        return bool(self.style & _WORDS)


class Detail(NamedTuple):
    label: str
    value: Cell


@dataclass
class Table:
    heading: str
    head: list[Cell]
    rows: list[list[Cell]] = field(default_factory=list)


@dataclass
class Page:
    title: str = ""
    about: list[Cell] = field(default_factory=list)  # the lines under the title
    status: Cell | None = None  # the check of the inputs
    details: list[Detail] = field(default_factory=list)
    legend: list[Cell] = field(default_factory=list)  # how to read the tables
    tables: list[Table] = field(default_factory=list)
    notes: list[Cell] = field(default_factory=list)


def read_page(book: Book, sheet: Sheet, engine: Engine) -> Page:
    """Without the verdict and the findings, some of which stand below the printed page."""
    return _Reader(book, sheet, engine).read()


class _Reader:
    def __init__(self, book: Book, sheet: Sheet, engine: Engine):
        self._sheet, self._engine, self._page, self._heading = sheet, engine, Page(title=book.title), ""
        self._threshold = book.names.cells.get("threshold")
        self._fields = {
            claim.area.cell(row): claim.field
            for claim in book.claims
            if claim.area.sheet == sheet.name
            for row in range(claim.area.height)
        }

    def read(self) -> Page:
        spans = self._sheet.spans
        for row in range(self._sheet.printed.height):
            first = self._cell(row, 0)
            if spans.get((row, 0)) == 0:
                self._add_line(first)
            elif spans.get((row, 1)) == 0:
                if "sentence" not in first.style:
                    self._page.details.append(Detail(first.text, self._cell(row, 1)))
            elif "head" in first.style:
                self._page.tables.append(Table(self._heading, self._cells(row)))
            elif first.style & {"row", "total"} and first.text:  # a spare row has no name
                self._add_row(self._cells(row))
        return self._page

    def _add_line(self, cell: Cell) -> None:
        page = self._page
        if "title" in cell.style:
            page.title = cell.text
        elif "heading" in cell.style:
            self._heading = cell.text
        elif "status" in cell.style:
            page.status = cell
        elif "verdict" in cell.style or cell.field == "flags_in_words":
            return
        elif text := _TYPING_HINT.sub("", cell.text).strip():
            lines = page.notes if page.tables else page.legend if page.details else page.about
            lines.append(cell._replace(text=text))

    def _add_row(self, cells: list[Cell]) -> None:
        is_flagged = any((cell.field, cell.text) == ("four_fifths", "Flag") for cell in cells)
        for column, cell in enumerate(cells):
            if "note" in cell.style:  # it runs across several columns, and belongs to none
                self._page.notes.append(cell)
                cells[column] = cell._replace(text="")
            elif is_flagged and cell.field == "impact_ratio":
                cells[column] = self._below_the_line(cell)
        self._page.tables[-1].rows.append(cells)

    def _below_the_line(self, ratio: Cell) -> Cell:
        """As on the sheet, a flagged 0.7996 must not show as 0.800."""
        value, threshold = self._engine.at(ratio.at), self._threshold and self._engine.at(self._threshold)
        if isinstance(value, float) and isinstance(threshold, float) and float(ratio.text) >= threshold:
            return ratio._replace(text=shown(value, HIGHLIGHTS["nearly"]["num_format"]))
        return ratio

    def _cells(self, row: int) -> list[Cell]:
        return [self._cell(row, column) for column in range(self._sheet.printed.width)]

    def _cell(self, row: int, column: int) -> Cell:
        at = Area(self._sheet.name, row, column)
        style, value = self._sheet.style_at((row, column)), self._engine.at(at)
        text = shown(value, properties(style).get("num_format", "")) if isinstance(value, float) else as_label(value)
        return Cell(text, at, self._fields.get(at, ""), frozenset(style.split()))
