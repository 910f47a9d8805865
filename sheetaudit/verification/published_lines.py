"""The figures in the lines under a published table, where they are worded like the worked example's."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from sheetaudit.evaluator.impact import Impact, summary
from sheetaudit.inputs.files.table import Line
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.text import words
from sheetaudit.verification.printed import Printed, figures

# The words of each line, and the field that it should equal.
_OF_THE_TABLE = (
    (r"parity", "parity_difference"),
    (r"(?:disparate|adverse) impact ratio|lowest (?:impact )?ratio", "disparate_impact_ratio"),
    (r"highest .*rate", "top_rate"),
    (r"groups flagged", "groups_flagged"),
)
_OF_A_GROUP = ((r"extra selections", "extra_needed"), (r"pooled rate", "pooled_rate"), (r"^z\b", "z"))


class Headline(NamedTuple):
    line: Line
    column: int
    figure: Printed

    @property
    def label(self) -> str:
        return self.line.filled[0]

    def fits(self, exact: Fraction | float | None) -> bool:
        if isinstance(exact, int):
            return self.figure.value == exact
        return exact is not None and any(self.figure.fits(form) for form in (exact, -exact, 100 * exact))


def headlines(lines: Sequence[Line]) -> Iterator[Headline]:
    """Each line that has a figure, with its first."""
    for line in lines:
        for column, cell in enumerate(line.cells):
            if figure := figures([cell], float("inf"))[0]:
                yield Headline(line, column, figure)
                break


def stated_threshold(lines: Sequence[Headline]) -> Fraction:
    stated = (each.figure.value for each in lines if "threshold" in words(each.label))
    return next((value / 100 if value > 1 else value for value in stated), Decisions().threshold)


def with_exact_figures(
    lines: Sequence[Headline], groups: Sequence[Impact]
) -> Iterator[tuple[Headline, Fraction | float | None]]:
    """The lines that are understood, each with what it should say."""
    overall = summary(groups, 0)
    for each in lines:
        if field := _field(each.label, _OF_THE_TABLE):
            yield each, getattr(overall, field)
        elif (field := _field(each.label, _OF_A_GROUP)) and (group := _group_meant(each.label, groups)):
            yield each, getattr(group, field)


def _field(label: str, patterns: Sequence[tuple[str, str]]) -> str | None:
    return next((field for pattern, field in patterns if re.search(pattern, words(label))), None)


def _group_meant(label: str, groups: Sequence[Impact]) -> Impact | None:
    """The lowest of those that it names, or else the lowest of all."""
    compared = [each for each in groups if each.pooled_rate is not None]
    named = [each for each in compared if re.search(rf"(?<!\w){re.escape(each.group)}(?!\w)", label)]
    return min(named or compared, key=lambda each: each.rate or 0, default=None)
