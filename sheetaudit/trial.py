"""A blank workbook has no figures to check, so counts are typed into it, in memory alone, once it is stored."""

from dataclasses import replace

from sheetaudit.model.availability import AVAILABILITY
from sheetaudit.model.counts import Row
from sheetaudit.model.record import bookmark
from sheetaudit.model.study import Study
from sheetaudit.workbook.engine import Engine, as_label
from sheetaudit.workbook.layout import Book

_GROUPS = 4


def _trial_counts(study: Study, row: int) -> tuple[float, ...]:
    if study.counts.blocks_of(AVAILABILITY):
        return 9000 // (row + 2), (_GROUPS - row) / 10
    stages = range(len(study.counts.process.measures))
    return tuple(int(9000 / (row + 2) * (0.7 - row % 5 / 12) ** stage) for stage in stages)


def type_trial_counts(study: Study, book: Book, engine: Engine) -> Study:
    process, (block,) = study.counts.process, study.counts.blocks
    if process.funnel:
        process = replace(process, stages=tuple(name or "Started" for name in process.stages))
        for at, name in enumerate(process.stages):
            engine.set(book.bookmarks[bookmark("stages")].cell(0, at), name)
    area, width, rows = book.bookmarks[bookmark("counts", 1)], len(block.keys), []
    for row in range(area.height):
        if row < _GROUPS and not engine.at(area.cell(row)):
            engine.set(area.cell(row), f"Group {row + 1}")
        if engine.at(area.cell(row)):
            counts = _trial_counts(study, row)
            for at, count in enumerate(counts, width):
                engine.set(area.cell(row, at), count)
            rows.append(Row(tuple(as_label(engine.at(area.cell(row, at))) for at in range(width)), counts))
    engine.calculate()
    return replace(study, counts=replace(study.counts, process=process, blocks=(replace(block, rows=tuple(rows)),)))
