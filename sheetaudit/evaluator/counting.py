"""From a block's rows to each group's applicants and selected."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from sheetaudit.model.counts import NOT_RECORDED, Attribute
from sheetaudit.model.process import Process, Step
from sheetaudit.model.strata import Strata


class Tally(NamedTuple):
    group: str
    applicants: int
    selected: int

    @property
    def rate(self) -> Fraction:
        return Fraction(self.selected, self.applicants)


def roll_up(attribute: Attribute, measures: tuple[str, ...]) -> dict[str, Counter[str]]:
    rows: dict[str, list[tuple[float, ...]]] = {group: [] for group in [*attribute.groups, NOT_RECORDED]}
    for row in attribute.block.rows:
        rows[attribute.group_of(row)].append(row.counts)
    return {
        group: Counter(
            {name: int(sum(column)) for name, column in zip(measures, zip(*counts, strict=True), strict=False)}
        )
        for group, counts in rows.items()
    }


def tally(group: str, counts: Mapping[str, int], step: Step) -> Tally:
    base = sum(counts[measure] for measure in step.entered) - sum(counts[measure] for measure in step.withdrawn)
    return Tally(group, base, sum(counts[measure] for measure in step.passed))


def together(name: str, tallies: Iterable[Tally]) -> Tally:
    applicants = selected = 0
    for each in tallies:
        applicants, selected = applicants + each.applicants, selected + each.selected
    return Tally(name, applicants, selected)


def by_stratum(strata: Strata, attribute: Attribute, process: Process, step: Step) -> list[list[Tally]]:
    """A table for each stratum, with the attribute's groups in order."""
    entered, passed, withdrawn = (
        list(map(process.measures.index, part)) for part in (step.entered, step.passed, step.withdrawn)
    )
    rows = [row.counts for row in strata.block.rows]
    bases = [int(sum([row[at] for at in entered]) - sum([row[at] for at in withdrawn])) for row in rows]
    chosen = [int(sum([row[at] for at in passed])) for row in rows]
    named = [strata.group_of(attribute, row) for row in range(strata.rows_each)]
    places = {group: [at for at, name in enumerate(named) if name == group] for group in attribute.groups}
    return [
        [
            Tally(group, sum([bases[top + at] for at in own]), sum([chosen[top + at] for at in own]))
            for group, own in places.items()
        ]
        for top in range(0, len(rows), strata.rows_each)
    ]
