"""The counts, names, settings and notes that a workbook holds now."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sheetaudit.errors import InputError, quoted
from sheetaudit.inputs.vocabulary.headers import mentions_loss
from sheetaudit.model import limits, record
from sheetaudit.model.counts import NOT_RECORDED, Block, Counts, Row
from sheetaudit.model.decisions import SETTINGS, Decisions
from sheetaudit.model.process import Process
from sheetaudit.model.record import bookmark
from sheetaudit.model.study import Study
from sheetaudit.model.text import fold, tidy
from sheetaudit.model.validation import disagreements, impossible
from sheetaudit.stored.reopen import Reopened
from sheetaudit.workbook.engine import Calculated, as_label
from sheetaudit.workbook.references import Area


class Fault(NamedTuple):
    cell: Area
    message: str


@dataclass
class Typed:
    study: Study
    faults: list[Fault] = field(default_factory=list)
    label_cells: dict[tuple[str, str], Area] = field(default_factory=dict)  # by column and label


def read_typed(workbook: Reopened) -> Typed:
    built = workbook.as_built
    typed = Typed(built)
    process = _process(workbook, typed)
    if typed.faults:
        return typed
    blocks = [_block(workbook, typed, number, block, process) for number, block in enumerate(built.counts.blocks, 1)]
    counts = replace(built.counts, process=process, blocks=tuple(blocks))
    if not typed.faults and all(block.rows for block in blocks):
        typed.faults += [
            Fault(_area(workbook, "counts", blocks.index(block) + 1).cell(0), f"{message}. Change the blocks together.")
            for block, message in list(disagreements(counts))[:1]
        ]
    typed.study = replace(built, counts=counts, decisions=read_settings(workbook, typed.faults), texts=_texts(workbook))
    return typed


def read_settings(workbook: Reopened, faults: list[Fault]) -> Decisions:
    decisions = workbook.as_built.decisions
    for name in SETTINGS:
        cell = _area(workbook, name)
        value = workbook.engine.at(cell)
        try:
            decisions = decisions.updated(
                {name: value if isinstance(value, float) else f"{as_label(value)} (text)"}, "The setting "
            )
        except InputError as error:
            faults.append(Fault(cell, str(error)))
    return decisions


def _area(workbook: Reopened, *parts: str | int) -> Area:
    if (area := workbook.bookmarks.get(bookmark(*parts))) is None:
        raise record.DamagedRecord(
            f"{workbook.path.name} has lost the name {bookmark(*parts)}, which marks cells to read back. "
            "Undo the deletion, or copy the counts into a CSV file and build from that."
        )
    return area


def _process(workbook: Reopened, typed: Typed) -> Process:
    process = workbook.as_built.counts.process
    if not process.funnel:
        return process
    area = _area(workbook, "stages")
    names = [tidy(as_label(workbook.engine.at(area.cell(0, at)))) for at in range(area.width)]
    while workbook.as_built.blank and len(names) > 2 and not names[-1]:
        names.pop()
    for at, name in enumerate(names):
        if not name or fold(name) in map(fold, [*names[:at], "End to end"]):
            typed.faults.append(Fault(area.cell(0, at), "Each stage needs a name of its own, with no gap before it."))
        elif mentions_loss(name) and name not in process.stages:
            typed.faults.append(Fault(area.cell(0, at), f"{quoted(name)} is not a stage. Count those who went on."))
    return replace(process, stages=tuple(names)) if area.width == len(process.stages) else process


def _block(workbook: Reopened, typed: Typed, number: int, built: Block, process: Process) -> Block:
    study, width = workbook.as_built, len(built.keys)
    measures = study.counts.measures(built)
    areas = [
        _area(workbook, "counts", number),
        *filter(None, [workbook.bookmarks.get(bookmark("counts", number, "more"))]),
    ]
    if areas[0].width != width + len(measures):
        typed.faults.append(Fault(areas[0].cell(0), "A column was inserted or deleted among the counts. Undo that."))
        return built
    typed.faults += _strays(workbook, areas, width)
    in_use = measures if built.kind == "bands" else process.measures
    rows, spelled = [], dict[tuple[int, str], str]()
    for area in areas:
        for at in range(area.height):
            cells = [area.cell(at, column) for column in range(area.width)]
            values = [workbook.engine.at(cell) for cell in cells]
            if all(value in (None, "") for value in values):
                continue
            names = [as_label(value) for value in values[:width]]
            labels = tuple(_spelling(spelled, column, name) for column, name in enumerate(names))
            for key, label, cell in zip(built.keys, labels, cells, strict=False):
                typed.label_cells.setdefault((key, label), cell)
            is_unused = study.blank and all(value in (None, "") for value in values[width:])
            counts = dict(zip(measures, [0.0] * len(measures) if is_unused else values[width:], strict=True))
            if fault := _fault(labels, counts, in_use, is_unused, process):
                where = cells[width + measures.index(fault[0])] if fault[0] else cells[labels.index("")]
                typed.faults.append(Fault(where, f"{', '.join(filter(None, labels)) or 'No name'}: {fault[1]}."))
            else:
                rows.append(Row(labels, tuple(_whole(counts[measure]) for measure in in_use)))
    if study.counts.has_grids and not typed.faults and _names(rows) != _names(built.rows):
        typed.faults.append(Fault(areas[0].cell(0), "Names or rows were changed in a block whose names are locked."))
    return replace(built, rows=tuple(rows))


def _strays(workbook: Reopened, areas: list[Area], width: int) -> Iterator[Fault]:
    """A group typed just under a table is in no formula, and must not be dropped."""
    engine = workbook.engine
    for cell in (area.cell(area.height + below) for area in areas for below in (0, 1)):
        numbers = [cell.cell(0, column) for column in range(width, areas[0].width)]
        are_typed = [
            isinstance(engine.at(at), float) and not engine.formula(at.sheet, at.top, at.left) for at in numbers
        ]
        if engine.at(cell) and sum(are_typed) > 1:
            advice = "Insert a row between two groups, type them there, and run sheetaudit build on the file."
            yield Fault(cell, f"The counts of {quoted(as_label(engine.at(cell)))} stand outside the table. {advice}")


def _names(rows: list[Row] | tuple[Row, ...]) -> list[tuple[str, ...]]:
    """A block with nobody unrecorded is given an empty row for them, which is no change."""
    return [row.labels for row in rows if set(row.labels) != {NOT_RECORDED}]


def _spelling(spelled: dict[tuple[int, str], str], column: int, name: str) -> str:
    """Formulas match names without regard to case, and show the first."""
    return (
        NOT_RECORDED
        if name.casefold() == NOT_RECORDED.casefold()
        else spelled.setdefault((column, name.casefold()), name)
    )


def _whole(count: Calculated) -> float:
    assert isinstance(count, float)
    return int(count) if count.is_integer() else count


def _fault(
    labels: tuple[str, ...], counts: dict[str, Calculated], in_use: tuple[str, ...], is_unused: bool, process: Process
) -> tuple[str, str] | None:
    """The measure at fault, or "" for a name, and what is wrong."""
    if "" in labels:
        return "", "the name is missing"
    for measure, count in counts.items():
        if measure not in in_use:
            if count not in (None, "") and not is_unused:
                return measure, "a count stands under a stage with no name"
        elif not isinstance(count, float):
            what = f"is {quoted(as_label(count))}, which is text" if count else "is empty"
            unused = ". Clear the name of a last stage that you do not use" * (process.funnel and measure == in_use[-1])
            return measure, f"{process.title(measure)} {what}. Type a whole number, or 0 if there were none{unused}"
        elif measure != "score_total" and not (count.is_integer() and 0 <= count <= limits.COUNT):
            return measure, f"{process.title(measure)} is {count:g}. Type a whole number, 0 or more"
    return impossible(process, {measure: _whole(counts[measure]) for measure in in_use})


def _texts(workbook: Reopened) -> dict[str, str]:
    def column(*parts: str | int) -> list[str]:
        area = workbook.bookmarks.get(bookmark(*parts))
        return [workbook.engine.shown(area.cell(row)) for row in range(area.height)] if area else []

    texts = {label: text for label in record.LL144_TEXTS for text in column("text", label)}
    texts |= {f"{record.NOTES} {number}": text for number, text in enumerate(column(record.NOTES), 1)}
    for number, name in enumerate(workbook.as_built.ll144, 1):
        pairs = zip(column("categories", number), column("justifications", number), strict=False)
        texts |= {
            record.justification_key(name, group or f"row {at}"): text for at, (group, text) in enumerate(pairs, 1)
        }
    return {key: text for key, text in texts.items() if text}


def edits(built: Counts, typed: Counts) -> list[str]:
    """What was changed since the counts were read, in words."""
    changes = []
    if built.process.stages != typed.process.stages:
        changes.append(f"The stages are now {', '.join(typed.process.stages)}.")
    for before, after in zip(built.blocks, typed.blocks, strict=True):
        old, new = dict(before.rows), dict(after.rows)
        changes += [f"{', '.join(labels)} was removed or renamed." for labels in old if labels not in new]
        for labels, counts in after.rows:
            was = old.get(labels, (0,) * len(counts))
            changes += [f"{', '.join(labels)} was added."] * (labels not in old and set(labels) != {NOT_RECORDED})
            changes += [
                f"{', '.join(labels)}: {typed.process.title(measure)} was changed from {first:,} to {second:,}."
                for measure, first, second in zip(typed.measures(after), was, counts, strict=False)
                if first != second
            ]
    return changes
