"""What each pass mark would do, and the gap in mean scores."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from sheetaudit.evaluator.records import Published, Result, Results, quotient, tell, unpublished
from sheetaudit.evaluator.student import student_two_sided
from sheetaudit.model import pass_marks as model
from sheetaudit.model.counts import Attribute
from sheetaudit.model.limits import FEW_PEOPLE
from sheetaudit.model.study import Study

_OFF_CHART = Fraction(-1)


@dataclass
class Cutoff:
    group: str
    cutoff: float
    scored: int
    passed: int
    rate: Fraction | None
    ratio: Fraction | None
    overall_rate: Fraction | None
    mark: str = unpublished()
    line: Fraction = unpublished()
    point: Fraction = unpublished()
    path: Fraction = unpublished()


@dataclass
class MeanScore:
    group: str
    people: int
    mean: Fraction | None = None
    sd: float | None = None
    d: float | None = None
    p_value: float | None = None


@dataclass
class Mark:
    mark: str
    all_passed: int
    overall_rate: Fraction | None
    change: int | None  # in people passed, from the present mark
    lowest: Fraction | None
    clears: bool | None


PUBLISHED = (
    Published("cutoffs", "cutoffs", Cutoff, ("attribute",)),
    Published("scores", "scores", MeanScore, ("attribute",)),
)


def evaluate(study: Study, results: Results) -> None:
    counts, picked = study.counts, study.texts.get(model.PICKED) or model.usual_pick(study)
    everyone = sum(model.by_group(counts, counts.singles[0], "scored").values())
    passed = dict.fromkeys(model.marks_of(counts), 0)
    for (_, mark), (number,) in counts.blocks_of(model.MARKS)[0].rows:
        passed[mark] += int(number)
    rates = {mark: quotient(number, everyone) for mark, number in passed.items()}
    picked = next((mark for mark in passed if mark == picked.lower()), "")
    lowest = [_of_an_attribute(study, attribute, rates, picked, results) for attribute in counts.singles]
    present, marks = model.present_mark(study), []
    for mark, number in passed.items():
        ratio = min((each[mark] for each in lowest if mark in each), default=None)
        clears = None if ratio is None else round(ratio, 12) >= study.decisions.threshold
        marks.append(Mark(mark, number, rates[mark], number - passed[present] if present else None, ratio, clears))
    head = {"all_scored": everyone, "tried": len(marks), "clearing": sum(bool(each.clears) for each in marks)}
    head["judged"] = sum(each.clears is not None for each in marks)
    results[model.EVERY_MARK] = Result(marks, head | _singled_out(marks, present, picked))
    tell(results, model.WHICH_MARK, [{"weight": 1}])


def _singled_out(marks: Sequence[Mark], present: str | None, picked: str) -> dict[str, Any]:
    """With no present mark, `easier` is the hardest of all that clear the line."""
    at = next((at for at, each in enumerate(marks) if each.mark == present), len(marks))
    chosen = {
        "present": marks[at] if present else None,
        "picked": next((each for each in marks if each.mark == picked), None),
        "easier": next((each for each in reversed(marks[:at]) if each.clears), None),
        "harder": next((each for each in marks[at + 1 :] if each.clears), None),
    }
    head = {f"{which}_{name}": getattr(each, name, None) for which, each in chosen.items() for name in vars(marks[0])}
    return head | {f"{which}_change": abs(each.change or 0) for which, each in chosen.items() if each}


def _of_an_attribute(
    study: Study, attribute: Attribute, overall: Mapping[str, Fraction | None], picked: str, results: Results
) -> dict[str, Fraction]:
    """Adds its tables, and gives the lowest four-fifths ratio at each mark that has one."""
    name, scored = attribute.name, model.by_group(study.counts, attribute, "scored")
    benchmark = study.references.get(name) or max(attribute.groups, key=scored.__getitem__)
    passed = {labels: int(own[0]) for labels, own in model.block_of(study.counts, model.MARKS, name).rows}
    rows = []
    for group in attribute.groups:
        path = _OFF_CHART
        for mark, everyones in overall.items():
            rate = quotient(passed[group, mark], scored[group])
            ratio = quotient(rate, quotient(passed[benchmark, mark], scored[benchmark]))
            point, path = (_OFF_CHART, path) if ratio is None else (ratio, ratio)
            own = (scored[group], passed[group, mark], rate, ratio)
            rows.append(Cutoff(group, float(mark), *own, everyones, mark, study.decisions.threshold, point, path))
    empty = dict.fromkeys(("passed", "rate", "ratio"))
    at_pick: list[Any] = [row for row in rows if row.mark == picked] or [empty] * len(attribute.groups)
    results["cutoffs", name, ""] = Result(rows)
    results["picked_mark", name, ""] = Result(at_pick)
    head = {"benchmark_name": benchmark, "attribute_name": name}
    results["scores", name, ""] = Result(_mean_scores(study, attribute, benchmark), head)
    lowest = {mark: _lowest(study, name, [row for row in rows if row.mark == mark]) for mark in overall}
    return {mark: ratio for mark, ratio in lowest.items() if ratio is not None}


def _lowest(study: Study, name: str, rows: Sequence[Cutoff]) -> Fraction | None:
    """As a four-fifths flag is: against the reference group, or else the top one."""
    sizable = [row for row in rows if row.rate is not None and row.scored >= study.decisions.small]
    if reference := study.references.get(name):
        return min((row.ratio for row in sizable if row.group != reference and row.ratio is not None), default=None)
    rates = [Fraction(row.passed, row.scored) for row in sizable]
    return quotient(min(rates), max(rates)) if len(rates) > 1 else None


def _mean_scores(study: Study, attribute: Attribute, benchmark: str) -> list[MeanScore]:
    rows, spreads = {}, {}
    for (group, origin), counts in model.block_of(study.counts, model.SCORE_SUMS, attribute.name).rows:
        people, summed, total, squares = map(Fraction, counts)
        row = rows[group] = MeanScore(group, int(people))
        if summed == people >= FEW_PEOPLE:
            spread = squares - total**2 / people
            spreads[group] = spread if spread * 10**model.NO_SPREAD > squares else Fraction(0)
            row.mean, row.sd = Fraction(origin) + total / people, math.sqrt(spreads[group] / (people - 1))
    for group in spreads.keys() - {benchmark} if benchmark in spreads else ():
        _compare(rows[group], rows[benchmark], spreads[group] + spreads[benchmark])
    return [rows[group] for group in attribute.groups]


def _compare(row: MeanScore, benchmark: MeanScore, spread: Fraction) -> None:
    if spread and row.mean is not None and benchmark.mean is not None:
        both = row.people + benchmark.people
        row.d = float(benchmark.mean - row.mean) / math.sqrt(spread / (both - 2))
        row.p_value = student_two_sided(row.d * math.sqrt(row.people * benchmark.people / both), both - 2)
