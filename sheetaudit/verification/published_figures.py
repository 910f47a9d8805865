"""Checking the figures of one published table."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, compress, product
from typing import NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell

from sheetaudit.errors import quoted
from sheetaudit.evaluator.counting import Tally
from sheetaudit.evaluator.impact import Impact
from sheetaudit.evaluator.records import quotient
from sheetaudit.inputs.counts.totals import CountRow
from sheetaudit.inputs.files.table import Line, Table
from sheetaudit.inputs.vocabulary.groups import is_not_recorded
from sheetaudit.model.text import tidy
from sheetaudit.verification.explanations import Mistake, Rates, Reading, divided, mistakes, readings, rounded
from sheetaudit.verification.printed import Columns, Printed, figures, is_not_given, says_flag
from sheetaudit.verification.published_lines import headlines, stated_threshold, with_exact_figures
from sheetaudit.verification.report import Problem, Verification

_LARGEST_RATIO = 10  # past this, a column of ratios is in percent


class Counted(NamedTuple):
    row: CountRow
    applicants: float
    selected: float

    @property
    def rate(self) -> Fraction | None:
        return quotient(int(self.selected), int(self.applicants))

    @property
    def counts(self) -> str:
        return f"{self.selected:,} of {self.applicants:,}"

    @property
    def is_group(self) -> bool:
        return bool(self.row.name) and not any(is_not_recorded(label) for label in self.row.names if label.strip())


class Checker:
    def __init__(self, table: Table, columns: Columns, notes: Sequence[Line], report: Verification):
        self._table, self._columns, self._report = table, columns, report
        self._headlines = list(headlines(notes))
        self._threshold = stated_threshold(self._headlines)

    def problem(self, line: Line, column: int, kind: str, message: str) -> None:
        address = xl_rowcol_to_cell(*self._table.position(line, column))
        sheet = f"{self._table.sheet}!" if self._table.sheet else ""
        self._report.problems.append(Problem(sheet + address, kind, message))

    def _figures(self, rows: Sequence[Counted], column: int, most: float) -> list[Printed | None]:
        return figures([each.row.line.cell(column) for each in rows], most)

    def _report_unreadable(self, rows: Sequence[Counted]) -> None:
        """Only a blank or a plain "not given" is passed over in silence."""
        for each, column in product(rows, chain(*self._columns)):
            text, title = tidy(each.row.line.cell(column)), self._table.title(column)
            is_read = says_flag(text, title) is not None if column in self._columns.flags else any(figures([text], 1))
            if text.startswith("#") and text != "#N/A":
                self.problem(each.row.line, column, "mismatch", f"{each.row.name}: {title} is the error {text}.")
            elif not is_read and not is_not_given(text):
                self._report.notes.append(
                    f"{each.row.name}: {title} is {quoted(text)}, which was not understood or checked."
                )

    def check_rates(self, rows: Sequence[Counted]) -> None:
        for column in self._columns.rates + self._columns.unfavorable_rates:
            for each, figure in zip(rows, self._figures(rows, column, 1), strict=True):
                rate = each.rate if each.rate is None or column in self._columns.rates else 1 - each.rate
                if figure:
                    self._check_rate(each, column, figure, rate)

    def _check_rate(self, each: Counted, column: int, figure: Printed, rate: Fraction | None) -> None:
        self._report.formulas += 1
        if figure.fits(rate) or (rate is None and not figure.value):
            return
        given = "no rate" if rate is None else f"{float(rate):.2%}"
        message = f"{each.row.name}: {self._table.title(column)} is printed as {figure.text}"
        self.problem(each.row.line, column, "mismatch", f"{message}, but {each.counts} selected gives {given}.")

    def check_table(self, rows: Sequence[Counted], with_headlines: bool) -> None:
        if not rows:
            return
        self.check_rates(rows)
        self._report_unreadable(rows)
        table, is_group = _tallies(rows), [each.is_group for each in rows]
        versions = self._versions_of_rates(rows)
        printed = {column: self._figures(rows, column, _LARGEST_RATIO) for column in self._columns.ratios}

        def faults(reading: Reading) -> int:
            ratios = sum(len(_unexplained(column, _right_ratios(reading, versions))) for column in printed.values())
            return ratios + len(self._wrong_flags(rows, reading))

        reading = min(readings(table, is_group, self._threshold), key=faults)
        mistake = None
        for column, ratios in printed.items():
            self._report.formulas += sum(figure is not None for figure in ratios)
            if wrong := _unexplained(ratios, _right_ratios(reading, versions)):
                ways = zip(*(mistakes(table, is_group, rates, reading.top) for rates in versions), strict=True)
                mistake = self._report_ratios(rows, column, ratios, wrong, reading, list(ways))
            self._note_rounding_up(rows, ratios, reading)
        self._report_flags(rows, reading, mistake)
        if with_headlines:
            self._check_headlines(list(compress(reading.records, is_group)))

    def _note_rounding_up(self, rows: Sequence[Counted], printed: Sequence[Printed | None], reading: Reading) -> None:
        for each, figure, record in zip(rows, printed, reading.records, strict=True):
            ratio = record.impact_ratio
            if figure and ratio is not None and ratio < self._threshold <= figure.value and figure.fits(ratio):
                self._report.notes.append(
                    f"{each.row.name}: the ratio is printed as {figure.text}, but is exactly "
                    f"{math.floor(ratio * 10**6) / 10**6:g}, which is below {float(self._threshold):g}."
                )

    def _versions_of_rates(self, rows: Sequence[Counted]) -> list[Rates]:
        """The exact rates, and those that a ratio may rightly have been taken from."""
        exact = [each.rate for each in rows]
        versions: list[Rates] = [exact]
        for column in self._columns.rates:
            pairs = zip(self._figures(rows, column, 1), exact, strict=True)
            versions.append([figure.value if figure and figure.fits(rate) else rate for figure, rate in pairs])
        return versions if self._columns.rates else [exact, *(rounded(exact, places) for places in (2, 3, 4))]

    def _report_ratios(
        self,
        rows: Sequence[Counted],
        column: int,
        printed: Sequence[Printed | None],
        wrong: list[int],
        reading: Reading,
        ways: list[tuple[Mistake, ...]],
    ) -> Mistake | None:
        # A mistake is named only if it explains the column better than the right method does.
        unexplained = [_unexplained(printed, [version.ratios for version in way]) for way in ways]
        left, way = min(zip(unexplained, ways, strict=True), key=lambda pair: len(pair[0]))
        mistake = way[0] if len(left) < len(wrong) else None
        for at in wrong:
            figure, line = printed[at], rows[at].row.line
            assert figure
            message = self._wrong_ratio(rows, at, figure, reading)
            if mistake and at not in left:
                self.problem(line, column, mistake.kind, f"{message} {mistake.cause}")
            else:
                self.problem(line, column, "mismatch", message)
        return mistake

    def _wrong_ratio(self, rows: Sequence[Counted], at: int, figure: Printed, reading: Reading) -> str:
        each, ratio = rows[at], reading.records[at].impact_ratio
        given = "no ratio" if ratio is None else f"{float(ratio):.3f}"
        against = "" if reading.top is None else f" against the top group's {rows[reading.top].counts}"
        said = f"{each.row.name}: the impact ratio is printed as {figure.text}"
        message = f"{said}, but {each.counts}{against} gives {given}."
        if ratio is not None and (ratio < self._threshold) != (figure.value < self._threshold):
            message += " That hides a flag." if ratio < self._threshold else " That raises a false flag."
        return message

    def _printed_flags(self, rows: Sequence[Counted]) -> list[tuple[int, int, bool]]:
        cells = ((at, column) for column in self._columns.flags for at in range(len(rows)))
        said = (
            (at, column, says_flag(rows[at].row.line.cell(column), self._table.title(column))) for at, column in cells
        )
        return [(at, column, flag) for at, column, flag in said if flag is not None]

    def _wrong_flags(self, rows: Sequence[Counted], reading: Reading) -> list[tuple[int, int, bool]]:
        right = [record.four_fifths for record in reading.records]
        return [
            (at, column, flag)
            for at, column, flag in self._printed_flags(rows)
            if right[at] != ("Flag" if flag else "OK")
        ]

    def _report_flags(self, rows: Sequence[Counted], reading: Reading, mistake: Mistake | None) -> None:
        self._report.formulas += len(self._printed_flags(rows))
        for at, column, flag in self._wrong_flags(rows, reading):
            each, ratio = rows[at], reading.records[at].impact_ratio
            verdict = "there is no ratio to pass or flag"
            if ratio is not None:
                side = "not below" if flag else "below"
                verdict = f"its ratio of {float(ratio):.4f} is {side} {float(self._threshold):g}"
            kind = "mismatch"
            if mistake and (mistaken := mistake.ratios[at]) is not None and (mistaken < self._threshold) == flag:
                kind = mistake.kind
            said = f'{each.row.name}: the check says "{tidy(each.row.line.cell(column))}"'
            self.problem(each.row.line, column, kind, f"{said}, but {verdict} ({each.counts}).")

    def _check_headlines(self, groups: Sequence[Impact]) -> None:
        for headline, exact in with_exact_figures(self._headlines, groups):
            self._report.formulas += 1
            if not headline.fits(exact):
                given = "nothing" if exact is None else f"{float(exact):.4g}"
                message = f"{tidy(headline.label)} is printed as {headline.figure.text}, but the counts give {given}."
                self.problem(headline.line, headline.column, "mismatch", message)


def _tallies(rows: Sequence[Counted]) -> list[Tally]:
    """Under names that tell the rows apart."""
    names = [each.row.name for each in rows]
    tallies = []
    for name, each in zip(names, rows, strict=True):
        unique = name if names.count(name) == 1 else f"{name} (row {each.row.line.number})"
        tallies.append(Tally(unique, int(each.applicants), int(each.selected)))
    return tallies


def _right_ratios(reading: Reading, versions: Sequence[Rates]) -> list[Rates]:
    return [divided(rates, None if reading.top is None else rates[reading.top]) for rates in versions]


def _unexplained(printed: Sequence[Printed | None], versions: Sequence[Rates]) -> list[int]:
    return [
        at for at, figure in enumerate(printed) if figure and not any(figure.fits(ratios[at]) for ratios in versions)
    ]
