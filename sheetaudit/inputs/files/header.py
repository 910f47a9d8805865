"""Which row of a file is its header, and what a row above or below adds to it."""

import re
from collections.abc import Iterable, Sequence

from sheetaudit.inputs.files.table import Line, filled_forward
from sheetaudit.inputs.vocabulary.groups import kinds_named
from sheetaudit.inputs.vocabulary.headers import Header, attribute_kind, familiarity, is_kind
from sheetaudit.inputs.vocabulary.numbers import looks_numeric
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.text import fold, words

HEADER_SEARCH_ROWS = 100
_WIDEST_COMPARED = 50
_YEAR = r"20[0-4]\d"


def find_header(lines: Sequence[Line], decisions: Decisions) -> tuple[int, int]:
    """How much the likeliest row looks like a header, and its position. Title rows may stand above it."""
    named = {fold(name) for name in _column_names(decisions)}

    def likeness(line: Line) -> int:
        if len(line.filled) < 2:
            return 0
        texts = {cell for cell in line.filled if not looks_numeric(cell)}
        if len(texts) * 2 < len(line.filled):
            return len(texts)
        return len(texts) + 2 * sum(3 if fold(text) in named else familiarity(text) for text in texts)

    best = (0, 0)
    for at, line in enumerate(lines):
        # Rows as wide as a familiar header are its data, whatever they hold.
        if best[0] > 6 and at > best[1] + 2 and len(line.filled) <= len(lines[best[1]].filled):
            continue
        if (score := likeness(line)) > best[0] and not (best[0] and _holds_values(line, lines)):
            best = (score, at)
    below = lines[best[1] + 1 : best[1] + 2]
    has_two_rows = below and (_names_groups_under(lines[best[1]], below[0]) or _is_second_row(lines, best[1] + 1))
    return (best[0], best[1] + 1) if has_two_rows else best


def _is_second_row(lines: Sequence[Line], at: int) -> bool:
    """As 2024 and 2025 are under each of Applicants and Hires, merged across, with counts below them."""
    if not 0 < at < len(lines) - 1:
        return False
    upper, lower, below = lines[at - 1 : at + 2]
    spanned = [
        column for column, cell in enumerate(lower.cells) if column and cell.strip() and not upper.cell(column).strip()
    ]
    are_labels = all(not looks_numeric(cell) or re.fullmatch(_YEAR, cell.strip()) for cell in lower.filled)
    if len(upper.filled) < 2 or not (spanned and are_labels and all(looks_numeric(below.cell(c)) for c in spanned)):
        return False
    has_repeats = len(set(lower.filled)) < len(lower.filled)
    return has_repeats or (lower.cell(0).strip() in ("", upper.cell(0).strip()) and bool(attribute_kind(upper.cell(0))))


def _names_groups_under(upper: Line, lower: Line) -> bool:
    """As Male and Female do under each of Applicants and Hires, merged across."""
    groups = [cell for cell in lower.filled if kinds_named(cell) or words(cell) in ("minority", "minorities")]
    is_merged = len(upper.filled) < len(lower.filled) and not any(map(looks_numeric, lower.filled))
    return is_merged and len(groups) >= 2 * len(set(groups)) > 2


def _holds_values(line: Line, others: Sequence[Line]) -> bool:
    """Values such as Approved sound like headers, but recur in their columns, beside other values or at once."""
    filled = [(column, cell) for column, cell in enumerate(line.cells[:_WIDEST_COMPARED]) if cell.strip()]
    unlike = [other for other in others if other.cells != line.cells]
    recurring = sum(any(other.cell(column) == cell for other in unlike) for column, cell in filled)
    is_doubled = any(other.cells == line.cells and abs(other.number - line.number) == 1 for other in others)
    has_group = any(kinds_named(cell) and len(cell.split()) == 1 for _, cell in filled)
    return is_doubled or (has_group and recurring * 2 >= len(filled))


def header_at(lines: Sequence[Line], at: int) -> list[str]:
    """With what the row above adds: a heading merged down, or groups merged across. A title adds nothing."""
    header = lines[at]
    if not at or len(lines[at - 1].filled) < 2:
        return list(header.cells)
    above = [lines[at - 1].cell(column).strip() for column in range(len(header.cells))]
    titles = [
        upper if (familiarity(upper) or is_kind(upper, Header.STRATUM, Header.PERIOD)) and not cell.strip() else cell
        for upper, cell in zip(above, header.cells, strict=True)
    ]
    spanning = filled_forward(above)
    has_repeats = len(set(header.filled)) < len(header.filled)
    is_of_groups = any(sum(bool(kinds_named(cell)) for cell in row) > 1 for row in (above, titles))
    is_second = _is_second_row(lines, at)
    if is_second and header.cell(0).strip() in ("", above[0]):
        return [
            f"{upper} {cell}".strip() if cell.strip() not in ("", own) else own
            for upper, own, cell in zip(spanning, above, header.cells, strict=True)
        ]
    if has_repeats and (is_of_groups or is_second):
        return [
            f"{upper} {title}" if titles.count(title) > 1 else title
            for upper, title in zip(spanning, titles, strict=True)
        ]
    return titles


def _column_names(decisions: Decisions) -> Iterable[str]:
    single = (decisions.outcome, decisions.id, decisions.score, decisions.furthest, decisions.event)
    return filter(None, [*decisions.group, *decisions.by, *single])
