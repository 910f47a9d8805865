"""From a block's rows to each group's applicants and selected."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from sheetaudit.model.counts import NOT_RECORDED, Attribute
from sheetaudit.model.process import Step


class Tally(NamedTuple):
    group: str
    applicants: int
    selected: int

    @property
    def rate(self) -> Fraction:
        return Fraction(self.selected, self.applicants)


def roll_up(attribute: Attribute, measures: tuple[str, ...]) -> dict[str, Counter[str]]:
    totals: dict[str, Counter[str]] = {group: Counter() for group in [*attribute.groups, NOT_RECORDED]}
    for row in attribute.block.rows:
        totals[attribute.group_of(row)].update(dict(zip(measures, map(int, row.counts), strict=True)))
    return totals


def tally(group: str, counts: Mapping[str, int], step: Step) -> Tally:
    base = sum(counts[measure] for measure in step.entered) - sum(counts[measure] for measure in step.withdrawn)
    return Tally(group, base, sum(counts[measure] for measure in step.passed))
