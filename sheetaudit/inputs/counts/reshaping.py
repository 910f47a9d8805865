"""Tables of counts that are not yet one row a group."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from sheetaudit.inputs.counts import overlap
from sheetaudit.inputs.files.table import Line, Table
from sheetaudit.inputs.reading.label_guards import attributes_named
from sheetaudit.inputs.vocabulary import groups, headers, reports, statuses
from sheetaudit.inputs.vocabulary.dates import looks_like_date
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.numbers import looks_numeric
from sheetaudit.model.text import fold

_SEPARATORS = r"[\s_:/|,()\[\]–-]+"


class Reshaped(Table):
    """Each of its lines keeps the number of the row or column that it came from."""

    def __init__(self, source: Table, header: Sequence[str], lines: Sequence[Line]):
        super().__init__(source.name, header)
        self.european, self.sheet, self.line_word = source.european, source.sheet, source.line_word
        self._source, self._lines = source, lines

    @property
    def parts(self) -> Sequence[Table]:
        return self._source.parts

    def lines(self) -> Iterator[Line]:
        return iter(self._lines)


class Transposed(Reshaped):
    """Stages down the side and groups across."""

    def __init__(self, source: Table, side: int):
        def is_row(line: Line) -> bool:
            has_figures = any(map(looks_numeric, line.cells[side + 1 :])) and not reports.is_report_note(
                line.cell(side)
            )
            return has_figures or headers.stage_rank(line.cell(side)) is not None

        self._rows = rows = list(filter(is_row, source.lines()))
        parts = sorted({line.part for line in rows})
        by_part = [[line for line in rows if line.part == part] for part in parts]
        names = (
            list(dict.fromkeys(line.cell(side) for line in rows)) if len(parts) > 1 else [r.cell(side) for r in rows]
        )
        columns = [
            Line(at + 1, [title, *_cells_named(names, lines, side, at)], part)
            for part, lines in zip(parts, by_part, strict=True)
            for at, title in enumerate(source.header)
            if at > side and not headers.is_kind(title, Header.FIGURE) and any(looks_numeric(r.cell(at)) for r in lines)
        ]
        super().__init__(source, ["Group", *names], columns)
        self.line_word, self.side_title = "column", source.header[side]

    def position(self, line: Line, column: int) -> tuple[int, int]:
        return self._rows[max(0, column - 1)].number - 1, line.number - 1


def _cells_named(names: Sequence[str], lines: Sequence[Line], side: int, column: int) -> list[str]:
    cells = {line.cell(side): line.cell(column) for line in lines}
    return [cells.get(name, "") for name in names]


@lru_cache(maxsize=2)
def reshaped(table: Table) -> Table:
    if (side := _stage_column(table)) is not None:
        return Transposed(table, side)
    return _with_groups_from_headers(table) or table


def captions(table: Table) -> list[str]:
    """What a file says of its table, outside the counts and their headers."""
    texts = [text for part in table.parts for text in (part.sheet, *part.captions)]
    return [*texts, table.side_title] if isinstance(table, Transposed) else texts


def is_numeric(table: Table, column: int) -> bool:
    sampled = Counter(table.sampled(column))
    numbers = sum(rows for value, rows in sampled.items() if looks_numeric(value) and not _is_written_date(value))
    dashes = sum(rows for value, rows in sampled.items() if not value[-1].isalnum() and fold(value) == "-")  # for 0
    return numbers * 2 >= sampled.total() - dashes > 0


def _is_written_date(value: str) -> bool:
    return sum(map(value.count, "-/.")) > 1 and looks_like_date(value)


def _stage_column(table: Table) -> int | None:
    side = next((at for at in range(len(table.header)) if table.sampled(at)), None)
    if side is None or is_numeric(table, side) or headers.attribute_kind(table.header[side]):
        return None
    if not _has_groups_across(table, side):
        return None
    rows = [line for line in table.sample if len(line.filled) > 1]
    if len({(line.part, fold(line.cell(side))) for line in rows}) < len(rows):
        return None
    return side if _names_counts(table, side, rows) else None


def _names_counts(table: Table, side: int, rows: Sequence[Line]) -> bool:
    names = [line.cell(side) for line in rows if not reports.is_total(line.cell(side))]
    known = sum(headers.stage_rank(line.cell(side)) is not None or headers.is_adverse(line.cell(side)) for line in rows)
    are_answers = set(map(statuses.verdict, names)) == {statuses.Verdict.YES, statuses.Verdict.NO}
    is_crosstab = are_answers and sum(bool(groups.kinds_named(title)) for title in table.header) > 1
    return known > 1 or is_crosstab or headers.is_kind(table.header[side], Header.STAGE)


def _has_groups_across(table: Table, side: int) -> bool:
    others = [at for at in range(side + 1, len(table.header)) if table.sampled(at)]
    others = [at for at in others if not headers.is_kind(table.header[at], Header.STATUS)]
    if any(headers.attribute_kind(table.header[at]) for at in others):
        return False
    return sum(is_numeric(table, at) for at in others) >= max(2, len(others) - 1)


def _group_and_count(title: str) -> tuple[str, str] | None:
    """Hires Female and Female Hires are both the group Female and the count Hires."""
    if headers.stage_rank(title) is not None:
        return None
    cuts = [(title[: gap.start()], title[gap.end() :].strip(")] ")) for gap in re.finditer(_SEPARATORS, title)]
    pairs = [pair for left, right in cuts if left and right for pair in ((right, left), (left, right))]
    counts = [
        (group, count) for group, count in pairs if headers.stage_rank(count) is not None or headers.is_adverse(count)
    ]
    known = [(group, count) for group, count in pairs if groups.kinds_named(group) and not groups.kinds_named(count)]
    if counts:
        return max(counts, key=lambda pair: len(pair[1]))
    return min(known, key=lambda pair: len(pair[0]), default=None)


def _with_groups_from_headers(table: Table) -> Table | None:
    """Applications Female, Hires Female and so on, as a row for each group."""
    down = {headers.attribute_kind(title) for title in table.header} - {None}
    across = frozenset[str]().union(
        *(attributes_named(title) for title in table.header if not headers.attribute_kind(title))
    )
    if not across or (down and (len(across) > 1 or down & across or table.where(headers.names_people))):
        return None
    numeric = [at for at in table.where(bool) if is_numeric(table, at)]
    columns = _columns_by_group(table, numeric)
    counts = list(dict.fromkeys(count for found in columns.values() for count in found))
    totals = overlap.total_columns(table, numeric, counts)
    if len(counts) < 2 or sum(len(found) > 1 for found in [*columns.values(), totals]) < 2:
        return None
    sorting = table.of_kind(Header.PERIOD, Header.STRATUM)
    kept = [at for at in range(len(table.header)) if at not in numeric or at in sorting]
    return _a_row_a_group(table, overlap.families(table, columns, totals), totals, counts, kept)


def _a_row_a_group(
    table: Table, families: Sequence[overlap.Family], totals: overlap.ByCount, counts: list[str], kept: list[int]
) -> Table:
    figures = [at for family in families for found in family.columns.values() for at in found.values()]
    counted = [line for line in table.lines() if any(looks_numeric(line.cell(at)) for at in figures)]
    is_several = len(families) > 1
    lines = [
        line._replace(cells=[*([family.title] if is_several else []), *map(line.cell, kept), *cells])
        for family in families
        for line in counted
        for cells in overlap.rows_of(table, line, family, totals, counts)
    ]
    # With another attribute down the side, the two are crossed, and each needs its own name.
    name = families[0].title if any(headers.attribute_kind(table.header[at]) for at in kept) else "Group"
    header = [*(["Attribute"] if is_several else []), *(table.header[at] for at in kept), name, *counts]
    return Reshaped(table, header, lines)


def _columns_by_group(table: Table, numeric: Sequence[int]) -> dict[str, dict[str, int]]:
    columns: dict[str, dict[str, int]] = {}
    spelled: dict[str, str] = {}
    for at in numeric:
        cut = None if headers.is_kind(table.header[at], Header.FIGURE) else _group_and_count(table.header[at])
        if cut and not reports.is_total(cut[0]):
            group, count = (spelled.setdefault(fold(name), name) for name in cut)
            columns.setdefault(group, {})[count] = at
    return columns
