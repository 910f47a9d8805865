"""A blank workbook has no figures to check, so counts are typed into it, in memory alone, once it is stored."""

from collections import Counter
from dataclasses import replace

from sheetaudit.model import pasted
from sheetaudit.model.availability import AVAILABILITY
from sheetaudit.model.counts import Row
from sheetaudit.model.record import bookmark
from sheetaudit.model.study import Study
from sheetaudit.workbook.engine import Engine, as_label
from sheetaudit.workbook.layout import Book

_GROUPS = 4
_PAIRS = {
    ("F", "Hired"): 9,
    ("Male", "hired "): 45,
    ("Female", "Rejected"): 70,
    ("M", "Rejected"): 50,
    ("Female", "Withdrew"): 3,
    ("Prefer not to say", "Hired"): 2,
    ("", "Rejected"): 4,
    ("Other*", "Rejected"): 5,
    ("Other?", "Hired"): 6,
}


def _trial_counts(study: Study, row: int) -> tuple[float, ...]:
    if study.counts.blocks_of(AVAILABILITY):
        return 9000 // (row + 2), (_GROUPS - row) / 10
    stages = range(len(study.counts.process.measures))
    return tuple(int(9000 / (row + 2) * (0.7 - row % 5 / 12) ** stage) for stage in stages)


def _paste_trial_rows(study: Study, words: pasted.Words, book: Book, engine: Engine) -> Study:
    meanings = [
        pasted.option(pasted.FAVORABLE, "Status", "Hired"),
        pasted.option(pasted.NOT_FAVORABLE, "Status", "Rejected"),
    ]
    columns = {"group": pasted.Column("Sex"), "outcome": pasted.Column("Status", meanings)}
    for at, (side, column) in enumerate(columns.items()):
        engine.set(book.bookmarks[bookmark(side, "column")], column.header)
        for row, choice in enumerate(column.choices):
            engine.set(book.bookmarks[bookmark(side, "choices")].cell(row), choice)
        for row, text in enumerate([column.header, *(pair[at] for pair in Counter(_PAIRS).elements())]):
            engine.set(book.bookmarks[bookmark("pasted")].cell(row, at), text or None)
    engine.calculate()
    rows = pasted.Pasted(words, columns["group"], columns["outcome"], _PAIRS)
    return replace(study, counts=rows.counts(study.counts), pasted=rows)


def type_trial_counts(study: Study, book: Book, engine: Engine) -> Study:
    if study.paste_words:
        return _paste_trial_rows(study, study.paste_words, book, engine)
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
