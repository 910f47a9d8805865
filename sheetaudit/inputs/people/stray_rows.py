"""Rows of an export that are not people: blank ones, subtotals, and rows that a quotation mark has run together."""

from collections.abc import Sequence

from sheetaudit.inputs.files.footer import is_subtotal
from sheetaudit.inputs.files.table import Line, Relation, Table
from sheetaudit.inputs.vocabulary import headers

_BETWEEN_CELLS = "\x1f"


def suspicion(table: Table, relation: Relation, texts: Sequence[int], is_thorough: bool) -> str:
    """SQL for the text of a row that may be one, and null for the rest. Only a thorough test reads every column."""
    if relation.has_only_people:
        return "NULL::VARCHAR"
    own = [at for at in texts if at in relation.columns]
    cells = [relation.text(at) for at in relation.columns]
    read = cells if is_thorough else cells[:3] + list(map(relation.text, own))
    named = [relation.text(at) for at in naming_columns(table, own)]
    nameless = [
        f"({name} < 'A' OR contains(lower({name}), 'otal'))" if is_thorough else f"{name} < 'A'" for name in named
    ]
    is_blank = rf"{cells[0]} < '0' AND NOT regexp_matches({_joined(read)}, '[^\s\x1f=_-]')"
    is_total = f"contains(lower(concat({', '.join(cells[:3])})), 'otal')"
    found = f"CASE WHEN {is_blank} THEN '' WHEN {is_total} THEN {_joined(read)} END"
    if not is_thorough and all(line.cell(0) >= "0" for line in table.sample):
        # A total is named in a row's first filled cell, so the next cells need not be read.
        found = f"CASE WHEN {cells[0]} < '0' OR contains(lower({cells[0]}), 'otal') THEN '' END"
    tests = [f"WHEN {' AND '.join(nameless) or 'true'} THEN {found}"]
    if relation.may_swallow:
        row = _joined(cells)
        tests.insert(0, f"WHEN CASE WHEN {_has_line_break(cells)} THEN {_is_long_enough(row, cells)} END THEN {row}")
    return f"CASE {' '.join(tests)} END"


def naming_columns(table: Table, texts: Sequence[int]) -> list[int]:
    """Those in which a person's row has a name, such as that of a group."""
    return [at for at in texts if headers.attribute_kind(table.header[at])][:2] or list(texts[:2])


def _joined(cells: Sequence[str]) -> str:
    return f"concat_ws(chr({ord(_BETWEEN_CELLS)}), {', '.join(cells)})"


def _has_line_break(cells: Sequence[str]) -> str:
    if len(cells) > 20:
        return f"contains(concat({', '.join(cells)}), chr(10))"
    return " OR ".join(f"contains({cell}, chr(10))" for cell in cells)


def _is_long_enough(row: str, cells: Sequence[str]) -> str:
    """A swallowed row brings its separators along, which an address or a remark seldom has so many of."""
    return rf"len(regexp_extract_all({row}, '[,;|\t]')) >= {len(cells) - 1}"


def is_stray(table: Table, row: str) -> bool:
    """Raises InputError for rows that were run together."""
    line = Line(0, row.split(_BETWEEN_CELLS))
    table.check_line(line)
    return not line.filled or is_subtotal(table, line)
