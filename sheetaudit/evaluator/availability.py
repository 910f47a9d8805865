"""Each group's people against its share of the labor market."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from sheetaudit.evaluator import binomial
from sheetaudit.evaluator.records import Published, Result, Results, in_steps, is_below, quotient, tell
from sheetaudit.model import availability as model
from sheetaudit.model.availability import Standing
from sheetaudit.model.study import Study
from sheetaudit.model.tellings import HEAVIEST, Telling


@dataclass
class Availability:
    group: str
    selected: int
    share: Fraction | None
    availability: Fraction
    expected: Fraction | None = None
    shortfall: Fraction | None = None
    ratio: Fraction | None = None
    z: float | None = None
    p_value: float | None = None
    reading: str = Standing.UNTESTED.value


PUBLISHED = (Published("availability", "availability", Availability, ()),)
# The rows that each kind of sentence is about, and their weight.
_TOLD: dict[Telling, tuple[Standing, Callable[[Any], Any]]] = {
    model.STRONG_SHORTFALLS: (Standing.FAR_FEWER, lambda row: row.z),
    model.WEAKER_SHORTFALLS: (Standing.FEWER, lambda row: row.z),
    model.CHANCE_SHORTFALLS: (Standing.CHANCE, lambda row: row.z if round(row.shortfall, 6) >= 1 else None),
    model.SURPLUSES: (Standing.FAR_MORE, lambda row: -row.z),
    model.UNTESTED: (Standing.UNTESTED, lambda row: None if row.share is None else row.selected),
}


def evaluate(study: Study, results: Results) -> None:
    (block,) = study.counts.blocks
    name, groups = block.keys[0], model.groups_in(block)
    everyone = sum(int(row.counts[0]) for row in groups)
    rows = [_compared(group, int(count), Fraction(repr(share)), everyone) for (group,), (count, share) in groups]
    is_short = model.excess([row.counts[1] for row in groups]) < 0
    # Two groups that make up everybody are one test, seen from either side.
    tests = min(sum(row.p_value is not None for row in rows), 1 if len(rows) == 2 and not is_short else len(rows))
    for row in rows:
        row.reading = _standing(row, tests, study.decisions.alpha).value
    unrecorded = sum(int(row.counts[0]) for row in block.rows) - everyone
    head = {"total_selected": everyone, "unrecorded": unrecorded, "tests": tests, "is_short": is_short}
    results["availability", name, ""] = Result(rows, head | _of_the_verdict(rows))
    for telling, (standing, weigh) in _TOLD.items():
        tell(results, telling, [{"weight": weigh(row)} if row.reading == standing else None for row in rows], name)
    tell(results, model.UNCOUNTED, [{"weight": 0} if unrecorded else None], name)


def _compared(group: str, selected: int, chance: Fraction, everyone: int) -> Availability:
    row = Availability(group, selected, quotient(selected, everyone), chance)
    if not everyone:
        return row
    row.expected = expected = everyone * chance
    row.shortfall, row.ratio = expected - selected, quotient(selected, expected)
    if 0 < chance < 1:
        deviation = math.sqrt(expected * (1 - chance))
        row.z = (expected - selected) / deviation
        is_close = round(deviation, 6) > model.WIDE and round(abs(row.z), 6) < model.CLOSE
        row.p_value = (binomial.nearly_two_sided if is_close else binomial.two_sided)(selected, everyone, chance)
    return row


def _standing(row: Availability, tests: int, alpha: Fraction) -> Standing:
    if row.p_value is None:
        return Standing.UNTESTED
    if is_below(row.p_value * tests, alpha):
        return Standing.FAR_FEWER if (row.shortfall or 0) > 0 else Standing.FAR_MORE
    if is_below(row.p_value, alpha):
        return Standing.FEWER if (row.shortfall or 0) > 0 else Standing.MORE
    return Standing.CHANCE


def _of_the_verdict(rows: Sequence[Availability]) -> dict[str, Any]:
    strong = [row for row in rows if row.reading == Standing.FAR_FEWER]
    first = max(strong, key=lambda row: in_steps(min(row.z or 0, HEAVIEST), 10), default=None)
    return {
        "total_availability": sum((row.availability for row in rows), Fraction(0)),
        "strong": len(strong),
        "weaker": sum(row.reading == Standing.FEWER for row in rows),
        "surpluses": sum(row.reading == Standing.FAR_MORE for row in rows),
        "untested": sum(row.p_value is None for row in rows),
        **{f"first_{name}": getattr(first, name, None) for name in ("group", "selected", "expected")},
    }
