"""Differences between programs in how a formula or a text is written, which change nothing."""

import re
from collections.abc import Mapping

from sheetaudit.workbook.engine import Calculated, as_label
from sheetaudit.workbook.references import sheet_prefix

_TEXT_OR_SHEET = re.compile(r"""("(?:[^"]|"")*")|'((?:[^']|'')+)'!|(\w+)!""")


def with_sheet_names(formula: str, names: Mapping[str, str]) -> str:
    def rename(found: re.Match[str]) -> str:
        name = found[3] or (found[2] or "").replace("''", "'")
        return found[1] or sheet_prefix(names.get(name, name))

    return _TEXT_OR_SHEET.sub(rename, formula)


def without_sheet_names(text: str) -> str:
    return _TEXT_OR_SHEET.sub(lambda found: found[1] or "!", text)


def without_intersections(formula: str) -> str:
    """The engine marks with @ where one cell is taken from a range. No formula that is built has an @ of its own."""
    return formula.replace("@", "")


def unquoted(formula: str) -> str:
    return without_intersections(formula).replace("'", "")


def fixed_text(value: Calculated) -> str:
    return " ".join(as_label(value).split())
