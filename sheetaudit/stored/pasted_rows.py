"""The rows pasted into a workbook, read from their own cells and through none of its formulas."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from sheetaudit.errors import quoted
from sheetaudit.model import limits, pasted
from sheetaudit.model.counts import NOT_RECORDED, Counts
from sheetaudit.model.pasted import Column, Pasted, Words
from sheetaudit.model.study import Note, Source, SourceFile, Topic
from sheetaudit.model.text import tidy
from sheetaudit.stored.reopen import Fault, Reopened
from sheetaudit.workbook.engine import as_label
from sheetaudit.workbook.references import Area


class _Unreadable(Exception):
    pass


def read_pasted(workbook: Reopened, words: Words) -> tuple[Pasted | None, list[Fault]]:
    """None if nothing is pasted, or it cannot be read."""
    engine, sheet = workbook.engine, workbook.marked("pasted").sheet
    rows = sorted({row for row, column in engine.filled()[sheet] if engine.value(sheet, row, column) is not None})
    if not rows:
        return None, []
    try:
        (group, left), (outcome, right) = (_picked(workbook, sheet, side) for side in ("group", "outcome"))
        if left == right:
            raise _Unreadable(Fault(workbook.marked("outcome", "column"), "Pick two different columns."))
        pairs = Counter(
            (_text(workbook, Area(sheet, row, left)), _text(workbook, Area(sheet, row, right)))
            for row in rows
            if row and any(engine.value(sheet, row, column) is not None for column in (0, left, right))
        )
    except _Unreadable as error:
        return None, [error.args[0]]
    found = Pasted(words, group._replace(names=_typed(workbook, "new names")), outcome, pairs)
    return found, [Fault(Area(sheet, 0, 0), message) for message in found.faults()][:1]


def _picked(workbook: Reopened, sheet: str, side: str) -> tuple[Column, int]:
    cell = workbook.marked(side, "column")
    header = as_label(workbook.engine.at(cell))
    headers = (tidy(as_label(workbook.engine.value(sheet, 0, at))) for at in range(pasted.COLUMNS))
    places = [at for at, each in enumerate(headers) if header and each.lower() == header.lower()]
    if len(places) > 1:
        raise _Unreadable(Fault(cell, f"More than one pasted column is called {quoted(header)}."))
    if not places:
        raise _Unreadable(Fault(cell, f"Pick the {side} column from the list of pasted headers."))
    return Column(header, _typed(workbook, side, "choices")), places[0]


def _typed(workbook: Reopened, *name: str) -> list[str]:
    return list(map(as_label, workbook.engine.column(workbook.marked(*name))))


def _text(workbook: Reopened, cell: Area) -> str:
    if cell.top > pasted.ROWS:
        raise _Unreadable(Fault(cell, f"There are rows past the first {pasted.ROWS:,}. Build from the export itself."))
    if workbook.engine.is_error(cell.sheet, cell.top, cell.left):
        raise _Unreadable(Fault(cell, "The cell holds an error value."))
    return as_label(workbook.engine.at(cell))


def under_header(counts: Counts, rows: Pasted) -> Counts:
    names = (rows.group.header[: limits.LABEL_LENGTH],)
    return replace(counts, names=names, blocks=(replace(counts.blocks[0], keys=names),))


def source_of(rows: Pasted, file: SourceFile) -> Source:
    account = rows.account()
    left_out = {"no decision": account["rows_undecided"]} if account["rows_undecided"] else {}
    read_as = Note(Topic.READ_AS, f"One row a person, pasted into {file.name}.")
    return Source((file,), account["rows_pasted"], left_out, (read_as, *_choices(rows)))


def _choices(rows: Pasted) -> Iterator[Note]:
    for meaning in pasted.MEANINGS:
        if values := [_named(each) for each in rows.outcomes.values() if each.counted_as == meaning]:
            yield Note(Topic.OUTCOME, f"{meaning}, in {rows.outcome.header}: {'; '.join(dict.fromkeys(values))}.")
    for each in rows.groups.values():
        if each.counted_as == NOT_RECORDED:
            yield Note(Topic.UNRECORDED, f"{rows.group.header}: {_named(each)}.")
        elif each.counted_as != each.value:
            yield Note(Topic.MERGES, f"{rows.group.header}: {_named(each)} is counted as {each.counted_as}.")


def _named(each: pasted.Value) -> str:
    """Text that few rows hold could point to a person."""
    return each.value if each.rows >= limits.FEW_PEOPLE else "a rare value"
