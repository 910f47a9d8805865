"""Holding what the engine calculated against the evaluator, claim by claim. `build` and `verify` share this."""

import math
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from sheetaudit.evaluator.records import Quote, Results
from sheetaudit.workbook import wording
from sheetaudit.workbook.engine import Calculated, Engine, as_label
from sheetaudit.workbook.manifest import Claim, Manifest
from sheetaudit.workbook.references import Area

# A chi-square near 0 turns rounding error into its square root.
_ABSOLUTE_TOLERANCE = {"homogeneity_p": 1e-5, "expected_shortfall": 1e-6, "shortfall": 1e-6}
_ABSENT = object()


class NoCounterpart(LookupError):
    """The evaluator has no figure for something that a workbook shows."""


class Mismatch(NamedTuple):
    cell: Area
    field: str
    found: Calculated
    expected: Any

    def __str__(self) -> str:
        what = self.field.replace("_", " ") or "text"
        return f"{self.cell} ({what}) gives {_shown(self.found)}, where the counts give {_shown(self.expected)}"


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return f'"{"".join(piece if isinstance(piece, str) else f"{piece.value:.4g}" for piece in value)}"'
    if value in (None, ""):
        return "nothing"
    return f"{float(value):.10g}" if isinstance(value, float | Fraction) else str(value)


class Comparison:
    def __init__(self, manifest: Manifest, engine: Engine, results: Results):
        self._manifest, self._engine, self._results = manifest, engine, results
        self._sentences = {claim.head_keys[0]: claim for claim in manifest.claims if claim.field == Quote.FIELD}
        self.without_counterpart: list[tuple[Claim, NoCounterpart]] = []

    def mismatches(self, claims: Iterable[Claim] | None = None) -> Iterator[Mismatch]:
        self.without_counterpart = []
        for claim in self._manifest.claims if claims is None else claims:
            try:
                yield from self._of_claim(claim)
            except NoCounterpart as error:
                self.without_counterpart.append((claim, error))

    def shown(self, claim: Claim) -> list[Calculated]:
        """What a column shows for each record."""
        values = self._engine.column(claim.area)
        return [values[row] for row in self._rows_in_use(claim)]

    def _rows_in_use(self, claim: Claim) -> list[int]:
        if claim.names:
            return [row for row, name in enumerate(self._engine.column(claim.names)) if name not in (None, "")]
        return list(range(min(claim.area.height, self._records(claim) - claim.first_record)))

    def _records(self, claim: Claim) -> int:
        if not claim.row_keys:
            return claim.area.height
        if claim.row_keys[0] not in self._results:
            raise NoCounterpart(f"the table {claim.row_keys[0]}")
        return len(self._results[claim.row_keys[0]].rows)

    def _of_claim(self, claim: Claim) -> Iterator[Mismatch]:
        records = {row: claim.first_record + number for number, row in enumerate(self._rows_in_use(claim))}
        if claim.names and len(records) != self._records(claim):
            yield Mismatch(claim.area.cell(0), "number of rows", len(records), self._records(claim))
            return
        for row, found in enumerate(self._engine.column(claim.area)):
            expected = self._expected(claim, records[row]) if row in records else ""
            if not self._agrees(claim.field, found, expected):
                yield Mismatch(claim.area.cell(row), claim.field, found, expected)

    def _expected(self, claim: Claim, record: int) -> Any:
        if claim.wording:
            return wording.filled_in(claim.wording, partial(self._figure, claim, record))
        figure = self._figure(claim, record, claim.field)
        if not isinstance(figure, Quote):
            return figure
        if figure.key not in self._sentences:
            raise NoCounterpart(f"a sentence for {figure.key}")
        return self._expected(self._sentences[figure.key], figure.record)

    def _figure(self, claim: Claim, record: int, name: str) -> Any:
        for key in claim.row_keys:
            table = self._results.get(key)
            if table and (found := _field(table.rows[record], name)) is not _ABSENT:
                return found
        for key in claim.head_keys:
            if key not in self._results:
                raise NoCounterpart(f"the table {key}")
            if (found := _field(self._results[key].head, name)) is not _ABSENT:
                return found
        if name in self._manifest.landmarks:  # such as how many cells were edited, which only the workbook knows
            return self._engine.at(self._manifest.landmarks[name])
        raise NoCounterpart(f"{name} in {(claim.row_keys or claim.head_keys)[0]}")

    def _agrees(self, field: str, found: Calculated, expected: Any) -> bool:
        if isinstance(expected, list):
            return wording.reads_as(as_label(found), expected)
        if expected is None:
            return as_label(found) in self._manifest.undefined_words
        if isinstance(expected, bool):
            return found == ("yes" if expected else "no")
        if isinstance(expected, str):
            return as_label(found) == expected
        if isinstance(expected, int):
            return (0 if found is None else found) == expected  # a blank workbook may leave a row empty
        tolerance = _ABSOLUTE_TOLERANCE.get(field, 1e-9)
        return isinstance(found, float) and math.isclose(found, expected, rel_tol=1e-7, abs_tol=tolerance)


def _field(record: Any, name: str) -> Any:
    if isinstance(record, Mapping):
        return record.get(name, _ABSENT)
    return getattr(record, name, _ABSENT)
