"""The names and counts in a workbook's yellow cells, for a block of any kind."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sheetaudit.errors import quoted
from sheetaudit.model import limits
from sheetaudit.model.availability import AVAILABILITY
from sheetaudit.model.counts import NOT_RECORDED, Block, Row
from sheetaudit.model.process import Process
from sheetaudit.model.record import bookmark
from sheetaudit.model.validation import Impossible, impossible
from sheetaudit.stored.reopen import Fault, Reopened
from sheetaudit.workbook.engine import Calculated, Engine, as_label
from sheetaudit.workbook.references import Area


class BlockReader:
    """Reads one block after another, and collects what is wrong with them."""

    def __init__(self, workbook: Reopened, process: Process):
        self._workbook, self._built = workbook, workbook.as_built.counts
        self._now = replace(self._built, process=process)  # a blank funnel may use fewer stages than it has columns
        self._spellings: dict[tuple[str, str], str] = {}
        self.faults: list[Fault] = []
        self.label_cells: dict[tuple[str, str], Area] = {}

    def read(self, number: int, built: Block) -> Block:
        areas = [self._workbook.marked("counts", number)]
        if more := self._workbook.bookmarks.get(bookmark("counts", number, "more")):
            areas.append(more)
        corner = areas[0].cell(0)
        if any(area.width != len(built.keys) + len(self._built.measures(built)) for area in areas):
            self.faults.append(Fault(corner, "A column was inserted or deleted among the counts. Undo that."))
            return built
        self._spellings.clear()
        rows: list[Row] = []
        for area in areas:
            self.faults += _strays(self._workbook.engine, area, len(built.keys))
            rows += filter(None, (self._row(built, area.cell(at), area.width) for at in range(area.height)))
        if self._built.has_grids and not self.faults and _names(rows) != _names(built.rows):
            self.faults.append(Fault(corner, "Names or rows were changed in a block whose names are locked."))
        return replace(built, rows=tuple(rows))

    def _row(self, block: Block, start: Area, width: int) -> Row | None:
        """None if it is empty or at fault."""
        cells = [start.cell(0, column) for column in range(width)]
        if all(_is_empty(self._workbook.engine.at(cell)) for cell in cells):
            return None
        labels = tuple(self._label(key, cell) for key, cell in zip(block.keys, cells, strict=False))
        name = ", ".join(filter(None, labels)) or "No name"
        if "" in labels:
            self.faults.append(Fault(cells[labels.index("")], f"{name}: the name is missing."))
            return None
        count_cells = dict(zip(self._built.measures(block), cells[len(labels) :], strict=True))
        counts = self._counts(block, count_cells, labels)
        if isinstance(counts, Impossible):
            self.faults.append(Fault(count_cells[counts.measure], f"{name}: {counts.message}."))
            return None
        return Row(labels, tuple(counts.values()))

    def _label(self, key: str, cell: Area) -> str:
        """Formulas match names without regard to case, and show the first."""
        name = as_label(self._workbook.engine.at(cell))
        if name.casefold() == NOT_RECORDED.casefold():
            name = NOT_RECORDED
        label = self._spellings.setdefault((key, name.casefold()), name)
        self.label_cells.setdefault((key, label), cell)
        return label

    def _counts(self, block: Block, cells: Mapping[str, Area], labels: Sequence[str]) -> dict[str, float] | Impossible:
        values = {measure: self._workbook.engine.at(cell) for measure, cell in cells.items()}
        in_use = self._now.measures(block)
        has_share = block.kind == AVAILABILITY and NOT_RECORDED not in labels
        if self._workbook.as_built.blank and all(map(_is_empty, values.values())) and not has_share:
            return dict.fromkeys(in_use, 0)
        if block.kind == AVAILABILITY and not has_share and _is_empty(values["availability"]):
            values["availability"] = 0.0
        counts: dict[str, float] = {}
        for measure, value in values.items():
            if complaint := self._complaint(block, measure, value):
                return Impossible(measure, complaint)
            if isinstance(value, float):
                counts[measure] = int(value) if value.is_integer() else value
        return impossible(self._now.process, counts, block.kind) or counts

    def _complaint(self, block: Block, measure: str, value: Calculated) -> str:
        """What is wrong with one cell, if anything."""
        in_use = self._now.measures(block)
        if measure not in in_use:
            return "" if _is_empty(value) else "a count stands under a stage with no name"
        title = self._now.title(block, measure)
        if isinstance(value, float):
            is_count = value.is_integer() and 0 <= value <= limits.COUNT
            if is_count or measure in block.kind.sums:
                return ""
            return f"{title} is {value:g}. Type a whole number, 0 or more"
        what = "is empty" if _is_empty(value) else f"is {quoted(as_label(value))}, which is text"
        wanted = "a number" if measure in block.kind.sums else "a whole number"
        complaint = f"{title} {what}. Type {wanted}, or 0 if there were none"
        if self._now.process.funnel and measure == in_use[-1]:
            complaint += ". Clear the name of a last stage that you do not use"
        return complaint


def _is_empty(value: Calculated) -> bool:
    return value in (None, "")


def _strays(engine: Engine, area: Area, keys: int) -> Iterator[Fault]:
    """A group typed just under a table is in no formula, and must not be dropped."""
    for name in (area.cell(area.height), area.cell(area.height + 1)):
        numbers = sum(_is_typed_number(engine, name.cell(0, column)) for column in range(keys, area.width))
        if engine.at(name) and numbers > 1:
            advice = "Insert a row between two groups, type them there, and run sheetaudit build on the file."
            yield Fault(name, f"The counts of {quoted(as_label(engine.at(name)))} stand outside the table. {advice}")


def _is_typed_number(engine: Engine, cell: Area) -> bool:
    return isinstance(engine.at(cell), float) and not engine.formula(cell.sheet, cell.top, cell.left)


def _names(rows: Sequence[Row]) -> list[tuple[str, ...]]:
    """A block with nobody unrecorded is given an empty row for them, which is no change."""
    return [row.labels for row in rows if set(row.labels) != {NOT_RECORDED}]
