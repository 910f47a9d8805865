"""Comparing what the engine calculated with what the evaluator says."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from sheetaudit.evaluator import Results
from sheetaudit.workbook.engine import Calculated, Engine, as_label
from sheetaudit.workbook.layout import Book
from sheetaudit.workbook.references import Area, Scope

# Tables whose one record stands in single cells, and the fields whose cell has another name.
_HEADLINES = {"summary": {"rate": "total_rate"}, "error_summary": {}}
_LABELS = ("group", "top_group", "stage", "stratum", "band")
_VERDICTS = ("Flag", "OK", "yes", "no", "z", "exact")
# A chi-square near 0 turns rounding error into its square root.
_ABSOLUTE_TOLERANCE = {"homogeneity_p": 1e-5, "expected_shortfall": 1e-6}


class Mismatch(NamedTuple):
    cell: Area
    field: str
    found: Calculated
    expected: Any

    def __str__(self) -> str:
        expected = float(self.expected) if isinstance(self.expected, Fraction) else self.expected
        found, right = (
            "nothing" if each in (None, "") else f"{each:.10g}" if isinstance(each, float) else each
            for each in (self.found, expected)
        )
        return f"{self.cell} ({self.field.replace('_', ' ')}) gives {found}, where the counts give {right}"


def mismatches(book: Book, engine: Engine, results: Results) -> Iterator[Mismatch]:
    for key, records in results.items():
        scope = book.results[key]
        if key[0] in _HEADLINES:
            for field, expected in records[0].items():
                cell = scope.area(_HEADLINES[key[0]].get(field, field))
                yield from _compare(cell, field, engine.at(cell), expected)
            continue
        rows = rows_in_use(scope, engine)
        if len(rows) != len(records):
            yield Mismatch(Area(scope.sheet, scope.top, 0), "number of rows", len(rows), len(records))
            continue
        for field in {field: None for record in records for field in record}:
            # Without withdrawals there is no such factor, and the product is checked all the same.
            if field == "withdrawal_factor" and field not in scope.columns:
                continue
            area = scope.area(field)
            values = engine.column(area)
            for row, record in zip(rows, records, strict=True):
                at = row if field in scope.owner(field).columns else 0
                if field in record and not _agrees(field, values[at], record[field]):
                    yield Mismatch(area.cell(at), field, values[at], record[field])


def rows_in_use(scope: Scope, engine: Engine) -> list[int]:
    names = engine.column(scope.area("group" if "group" in scope.columns else "stage"))
    return [row for row, name in enumerate(names) if name not in (None, "")]


def error_cells(book: Book, engine: Engine) -> Iterator[Area]:
    for sheet in book.sheets:
        yield from (Area(sheet.name, *at) for at in sheet.formulas if engine.is_error(sheet.name, *at))


def _compare(cell: Area, field: str, found: Calculated, expected: Any) -> Iterator[Mismatch]:
    if not _agrees(field, found, expected):
        yield Mismatch(cell, field, found, expected)


def _agrees(field: str, found: Calculated, expected: Any) -> bool:
    if field in _LABELS:
        return as_label(found) == (expected or "")
    if expected is None:
        return found is None or (isinstance(found, str) and found not in _VERDICTS)
    if isinstance(expected, bool):
        return found == ("yes" if expected else "no")
    if isinstance(expected, str | int):
        return (0 if found is None else found) == expected  # a blank workbook may leave a row empty
    tolerance = _ABSOLUTE_TOLERANCE.get(field, 1e-9)
    return isinstance(found, float) and math.isclose(found, expected, rel_tol=1e-7, abs_tol=tolerance)
