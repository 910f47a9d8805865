"""The funnel of everyone, and how its steps multiply for each group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from sheetaudit.evaluator.counting import tally
from sheetaudit.evaluator.impact import Impact
from sheetaudit.evaluator.records import Published, Result, Results, quotient, tell
from sheetaudit.model.counts import Attribute
from sheetaudit.model.process import END_TO_END, Process
from sheetaudit.model.study import Study
from sheetaudit.model.tellings import HIDDEN_STEP


@dataclass
class Stage:
    stage: str
    reached: int
    base: int | None
    conversion: Fraction | None
    yield_: Fraction | None
    turned_away: int | None
    withdrawn: int | None


@dataclass
class Widest:
    widest_stage: str | None
    widest_base: int | None
    most_turned_away: int
    turned_away_elsewhere: int


@dataclass
class StepRatio:
    step_ratio: Fraction | None


@dataclass
class Multiplied:
    product: Fraction | None = None
    withdrawal_factor: Fraction | None = None
    steps_flagged: int | None = None
    pattern: str | None = None
    flagged_at: str = ""


PUBLISHED = (Published("funnel", "funnel", Stage, ()),)


def evaluate(study: Study, results: Results) -> None:
    process = study.counts.process
    stages = _stages(study)
    results["funnel", "", ""] = Result(stages, _widest(stages[1:]))
    for attribute in study.counts.attributes if len(process.stages) > 2 else ():
        _multiply(process, attribute, results)


def _multiply(process: Process, attribute: Attribute, results: Results) -> None:
    name = attribute.name
    steps = [results["impact", name, step.key].rows for step in process.stage_steps]
    overall = results["impact", name, END_TO_END].rows
    fixed = next((at for at, each in enumerate(overall) if each.group == each.top_group), None)
    ratios = [[None if fixed is None else quotient(each.rate, rows[fixed].rate) for each in rows] for rows in steps]
    for step, column in zip(process.stage_steps, ratios, strict=True):
        results["step_ratios", name, step.key] = Result(list(map(StepRatio, column)))
    multiplied, hidden = [], []
    for at, each in enumerate(overall):
        flagged = {number: rows[at] for number, rows in enumerate(steps) if rows[at].four_fifths == "Flag"}
        names = [process.stage_steps[number].name for number in flagged]
        record = _multiplied(each, [column[at] for column in ratios], names)
        if record.product is not None and fixed is not None:
            record.withdrawal_factor = _stayed(steps, overall, at) / _stayed(steps, overall, fixed)
        multiplied.append(record)
        decided = [row.expected_shortfall for number, row in flagged.items() if number < process.offer]
        is_told = decided and record.pattern == "hides a step" and not each.too_small
        hidden.append({"weight": max(decided)} if is_told else None)
    results["multiplied", name, ""] = Result(multiplied)
    if len(attribute.parts) == 1:
        tell(results, HIDDEN_STEP, hidden, name)


def _stages(study: Study) -> list[Stage]:
    process, block = study.counts.process, study.counts.blocks[0]
    totals = {name: int(sum(row.counts[at] for row in block.rows)) for at, name in enumerate(process.measures)}
    first = totals[process.reached[0]]
    stages = [Stage(process.stages[0], first, None, None, quotient(first, first), None, None)]
    for step in process.stage_steps:
        _, base, reached = tally("", totals, step)
        withdrawn = sum(totals[measure] for measure in step.withdrawn)
        stages.append(
            Stage(
                step.name, reached, base, quotient(reached, base), quotient(reached, first), base - reached, withdrawn
            )
        )
    return stages


def _widest(steps: Sequence[Stage]) -> Widest:
    widest = max(steps, key=lambda step: step.turned_away or 0)
    most, everyone = widest.turned_away or 0, sum(step.turned_away or 0 for step in steps)
    return Widest(widest.stage, widest.base, most, everyone - most)


def _stayed(steps: Sequence[Sequence[Impact]], overall: Sequence[Impact], at: int) -> Fraction:
    arrivals = [overall[at].applicants, *(step[at].selected for step in steps[:-1])]
    return Fraction(math.prod(step[at].applicants for step in steps), math.prod(arrivals))


def _multiplied(overall: Impact, ratios: Sequence[Fraction | None], flagged: Sequence[str]) -> Multiplied:
    record = Multiplied(flagged_at=", ".join(flagged))
    if overall.impact_ratio is None:
        return record
    # The workbook multiplies its factors; all that they may come to is the end-to-end ratio.
    record.product = None if None in ratios else overall.impact_ratio
    record.steps_flagged = len(flagged)
    if (overall.four_fifths == "Flag") != bool(flagged):
        record.pattern = "hides a step" if flagged else "compounds"
    return record
