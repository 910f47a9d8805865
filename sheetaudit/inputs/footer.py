"""Telling a report's footer from its last people."""

from collections.abc import Sequence

from sheetaudit.inputs.table import Line, Table
from sheetaudit.inputs.values import is_not_recorded, is_report_note, is_total

TAIL_ROWS = 60


def body_length(table: Table, tail: Sequence[Line]) -> int:
    """How many of the last rows stand before the footer."""
    start = len(tail)
    while start and _is_sparse(tail[start - 1]):
        start -= 1
    if start == len(tail):
        return start
    seen = {line.cell(0) for line in [*table.sample, *tail[:start]] if not _is_sparse(line)}
    for at in range(start, len(tail)):
        line = tail[at]
        if not line.filled or (first := line.filled[0]) in seen or is_not_recorded(first):
            continue
        is_prose = len(first.split()) >= 3
        is_cut_short = len(line.cells) < len(table.header)
        is_set_apart = at > 0 and not tail[at - 1].filled
        is_long_prose = len(first.split()) >= 7
        if is_total(first) or is_report_note(first) or is_long_prose or is_prose + is_cut_short + is_set_apart >= 2:
            table.footer_lines = sum(bool(rest.filled) for rest in tail[at:])
            return at
    return len(tail)


def _is_sparse(line: Line) -> bool:
    filled = line.filled
    if len(filled) < 2 or is_total(filled[0]):
        return True
    return is_report_note(filled[0]) and not filled[0].startswith("#") and len(filled) <= max(2, len(line.cells) // 2)
