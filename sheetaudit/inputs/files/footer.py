"""Telling a report's footer and subtotals from its people."""

from collections.abc import Sequence

from sheetaudit.inputs.files.table import Line, Table
from sheetaudit.inputs.vocabulary.groups import is_not_recorded
from sheetaudit.inputs.vocabulary.numbers import looks_numeric
from sheetaudit.inputs.vocabulary.reports import (
    describes_scores,
    is_report_note,
    is_statistic,
    is_total,
    surely_totals_something,
    totaled,
)

TAIL_ROWS = 60


def _is_summary(table: Table, line: Line) -> bool:
    """A total or an average. "Total Sales" is one if Sales is in the table; "Total Rewards" is somebody's job."""
    first, *rest = line.filled or [""]
    totals_a_part = surely_totals_something(first) or (totaled(first) and totaled(first) in table.vocabulary)
    is_a_figure = is_statistic(first) or describes_scores(first)
    if not (is_total(first) or is_a_figure or totals_a_part):
        return False
    if is_a_figure and table.sampled(0).count(first.strip()) > 1:  # a rating, or someone called Max
        return False
    return all(looks_numeric(cell) or is_total(cell) or is_statistic(cell) or is_report_note(cell) for cell in rest)


def is_subtotal(table: Table, line: Line) -> bool:
    """Quick enough to ask of every row."""
    return "otal" in "".join(line.cells[:3]).lower() and _is_summary(table, line)


def body_length(table: Table, tail: Sequence[Line]) -> int:
    """How many of the last rows stand before the footer, which the table is told of."""
    start = len(tail)
    while start and _is_sparse(table, tail[start - 1]):
        start -= 1
    if start == len(tail):
        return start
    seen = {line.cell(0) for line in [*table.sample, *tail[:start]] if not _is_sparse(table, line)}
    blank_rows_are_rare = sum(not line.filled for line in tail[:start]) < 2
    for at in range(start, len(tail)):
        line = tail[at]
        if not line.filled or (first := line.filled[0]) in seen or is_not_recorded(first):
            continue
        is_set_apart = at > 0 and not tail[at - 1].filled
        if _opens_a_footer(table, line, is_set_apart, blank_rows_are_rare):
            table.footer = [rest for rest in tail[at:] if rest.filled]
            return at
    return len(tail)


def _opens_a_footer(table: Table, line: Line, is_set_apart: bool, blank_rows_are_rare: bool) -> bool:
    first = line.filled[0]
    length = len(first.split())
    signs = (length >= 3) + (len(line.cells) < len(table.header)) + is_set_apart
    is_signature = is_set_apart and blank_rows_are_rare and length > 1
    return _is_summary(table, line) or is_report_note(first) or length >= 7 or signs >= 2 or is_signature


def _is_sparse(table: Table, line: Line) -> bool:
    filled = line.filled
    if len(filled) < 2 or _is_summary(table, line):
        return True
    return is_report_note(filled[0]) and not filled[0].startswith("#") and len(filled) <= max(2, len(line.cells) // 2)
