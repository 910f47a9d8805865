"""The study that a workbook holds now, after whatever was typed into it."""

from collections.abc import Iterator
from dataclasses import field, replace

from sheetaudit.errors import InputError, quoted
from sheetaudit.inputs.vocabulary.headers import mentions_loss
from sheetaudit.model.availability import AVAILABILITY, fault_in
from sheetaudit.model.counts import Counts
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.frozen import frozen
from sheetaudit.model.pass_marks import present_mark
from sheetaudit.model.pasted import Words
from sheetaudit.model.process import Process
from sheetaudit.model.study import Study
from sheetaudit.model.text import fold, tidy
from sheetaudit.model.validation import disagreements
from sheetaudit.stored.pasted_rows import read_pasted
from sheetaudit.stored.reopen import Fault, Reopened
from sheetaudit.stored.typed_counts import BlockReader
from sheetaudit.stored.typed_text import read_texts
from sheetaudit.workbook.engine import as_label
from sheetaudit.workbook.references import Area


@frozen
class ReadBack:
    study: Study  # not to be relied on if there are faults
    faults: list[Fault]
    label_cells: dict[tuple[str, str], Area] = field(default_factory=dict)  # by key and label


def read_back(workbook: Reopened) -> ReadBack:
    built = workbook.as_built
    if built.paste_words:
        return _read_rows(workbook, built.paste_words)
    process, faults = _read_stages(workbook)
    if faults:
        return ReadBack(built, faults)
    reader = BlockReader(workbook, process)
    blocks = tuple(reader.read(number, block) for number, block in enumerate(built.counts.blocks, 1))
    counts = replace(built.counts, process=process, blocks=blocks)
    decisions, bad_settings = read_settings(workbook)
    faults = (reader.faults or _first_disagreement(workbook, counts)) + bad_settings
    study = replace(built, counts=counts, decisions=decisions, texts=read_texts(workbook))
    return ReadBack(study, faults, reader.label_cells)


def _read_rows(workbook: Reopened, words: Words) -> ReadBack:
    built, (rows, faults) = workbook.as_built, read_pasted(workbook, words)
    decisions, bad_settings = read_settings(workbook)
    counts = rows.counts(built.counts) if rows and not faults else built.counts
    study = replace(built, counts=counts, decisions=decisions, texts=read_texts(workbook), pasted=rows)
    return ReadBack(study, faults + bad_settings)


def read_settings(workbook: Reopened) -> tuple[Decisions, list[Fault]]:
    decisions, faults = workbook.as_built.decisions, []
    for name in workbook.as_built.settings:
        cell = workbook.marked(name)
        value = workbook.engine.at(cell)
        given = value if isinstance(value, float) else f"{as_label(value)} (text)"
        try:
            decisions = decisions.updated({name: given}, "The setting ")
        except InputError as error:
            faults.append(Fault(cell, str(error)))
    return decisions, faults


def _read_stages(workbook: Reopened) -> tuple[Process, list[Fault]]:
    process = workbook.as_built.counts.process
    if not process.funnel:
        return process, []
    area = workbook.marked("stages")
    names = [tidy(as_label(workbook.engine.at(area.cell(0, at)))) for at in range(area.width)]
    while workbook.as_built.blank and len(names) > 2 and not names[-1]:
        names.pop()
    faults = list(_bad_stage_names(area, names, process))
    if area.width != len(process.stages):  # a column was inserted or deleted, which reading the counts reports
        return process, faults
    return replace(process, stages=tuple(names)), faults


def _bad_stage_names(area: Area, names: list[str], built: Process) -> Iterator[Fault]:
    for at, name in enumerate(names):
        if not name or fold(name) in map(fold, [*names[:at], "End to end"]):
            yield Fault(area.cell(0, at), "Each stage needs a name of its own, with no gap before it.")
        elif mentions_loss(name) and name not in built.stages:
            yield Fault(area.cell(0, at), f"{quoted(name)} is not a stage. Count those who went on.")


def _first_disagreement(workbook: Reopened, counts: Counts) -> list[Fault]:
    if fault := "".join(map(fault_in, counts.blocks_of(AVAILABILITY))):
        return [Fault(workbook.marked("counts", 1).cell(0), fault)]
    if all(block.rows for block in counts.blocks):
        for block, message in disagreements(counts, present_mark(workbook.as_built)):
            cell = workbook.marked("counts", counts.blocks.index(block) + 1).cell(0)
            return [Fault(cell, f"{message}. Change the blocks together.")]
    return []
