"""What a reader should know besides the gaps: flags that could be chance, the mix of jobs, and who is in no rate."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from sheetaudit.evaluator.comparison import Comparison
from sheetaudit.evaluator.counting import Tally, roll_up, tally, together
from sheetaudit.evaluator.distributions import normal_two_sided
from sheetaudit.evaluator.impact import Impact, plain_test
from sheetaudit.evaluator.records import Results, is_below, quotient, tell
from sheetaudit.model.counts import NOT_RECORDED, Attribute
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.keys import BENCHMARK, WHOLE_STUDY, table_key
from sheetaudit.model.process import TO_OFFER
from sheetaudit.model.study import Study
from sheetaudit.model.tellings import (
    AFTER_THE_OFFER,
    CHANCE_FLAGS,
    MANY_UNRECORDED,
    MIX,
    NEARLY_EQUAL,
    UNRECORDED,
    WITHDRAWALS,
)

Figures = dict[str, Any] | None


def evaluate(study: Study, results: Results) -> None:
    flags = (result.head.groups_flagged for key, result in results.items() if key[0] == "impact")
    results[WHOLE_STUDY].head["flags"] = sum(flags)
    for attribute in study.counts.singles:
        _of_the_comparisons(study, attribute, results)
        _of_those_outside(study, attribute, results)


def _of_the_comparisons(study: Study, attribute: Attribute, results: Results) -> None:
    process, decisions = study.counts.process, study.decisions
    for step in process.comparable_steps:
        rows, compared = (
            results[table_key(attribute.name, step)].rows,
            results[BENCHMARK, attribute.name, step.key].rows,
        )
        pairs = list(zip(rows, compared, strict=True))
        if step.key != TO_OFFER:
            flags = [_chance_flag(*pair, decisions) if process.is_compared(step) else None for pair in pairs]
            tell(results, CHANCE_FLAGS, flags, attribute.name, step.key)
        benchmark = next((row for row, each in pairs if each.standing == "benchmark"), None)
        if study.counts.has_jobs:
            tell(results, MIX, [_mix(*pair, benchmark, decisions) for pair in pairs], attribute.name, step.key)


def _chance_flag(row: Impact, compared: Comparison, decisions: Decisions) -> Figures:
    if row.four_fifths != "Flag" or is_below(row.p_value, decisions.alpha) or compared.evidence in ("some", "strong"):
        return None
    return {"weight": row.expected_shortfall}


def _mix(row: Impact, compared: Comparison, benchmark: Impact | None, decisions: Decisions) -> Figures:
    """A flag between the totals that the comparison within jobs does not bear out."""
    if benchmark is None or row is benchmark or not row.applicants or compared.evidence == "strong":
        return None
    own, theirs = (Tally(each.group, each.applicants, each.selected) for each in (row, benchmark))
    low, high = sorted((own, theirs), key=lambda each: each.rate)
    if low.rate >= decisions.threshold * high.rate or not is_below(_corrected_p(low, high), decisions.alpha):
        return None
    within = compared.ratio if compared.group == low.group else quotient(1, compared.ratio)
    explained = (
        "no" if (within or 0) < decisions.threshold else "partly" if float(within or 0) < NEARLY_EQUAL else "yes"
    )
    if explained == "no" and compared.evidence == "some":
        return None
    return _beside(low, high) | {
        "weight": low.applicants * high.applicants * (high.rate - low.rate) / (low.applicants + high.applicants),
        "plain_ratio": low.rate / high.rate,
        "within": within,
        "explained": explained,
    }


def _of_those_outside(study: Study, attribute: Attribute, results: Results) -> None:
    process, decisions, name = study.counts.process, study.decisions, attribute.name
    totals = roll_up(attribute, process.measures)
    unknown = totals.pop(NOT_RECORDED)
    if process.withdrawals:
        left = [
            Tally(group, each[process.reached[0]], sum(each[m] for m in process.withdrawn))
            for group, each in totals.items()
        ]
        tell(results, WITHDRAWALS, [_withdrawals(row, left, decisions) for row in left], name)
    for step in process.stage_steps[1:]:
        table = [tally(group, each, step) for group, each in totals.items()]
        gaps = [None if process.is_compared(step) else _after_the_offer(row, table, decisions) for row in table]
        tell(results, AFTER_THE_OFFER, gaps, name, step.key)
    step = process.bottom_line
    recorded = together("", (tally(group, each, step) for group, each in totals.items()))
    tell(results, UNRECORDED, [_unrecorded(tally(NOT_RECORDED, unknown, step), recorded, decisions)], name)


def _corrected_p(one: Tally, other: Tally) -> float | None:
    """Chi-square with Yates's correction."""
    if not (one.applicants and other.applicants) or not (chi_square := plain_test(one, other)[0]):
        return None
    everyone, difference = (
        one.applicants + other.applicants,
        abs(one.selected * other.applicants - other.selected * one.applicants),
    )
    return normal_two_sided(math.sqrt(chi_square) * max(0, 1 - everyone / 2 / difference))


def _beside(one: Tally, rest: Tally) -> dict[str, Any]:
    return {
        "who": one.group,
        "part": one.selected,
        "base": one.applicants,
        "share": quotient(one.selected, one.applicants),
        "rest": rest.group,
        "rest_part": rest.selected,
        "rest_base": rest.applicants,
        "rest_share": quotient(rest.selected, rest.applicants),
    }


def _differs_from_the_rest(row: Tally, table: Sequence[Tally], alpha: Fraction) -> Tally | None:
    """The rest, if the group's rate differs from theirs even allowing for the number of groups."""
    rest = together("", (each for each in table if each is not row))
    p_value, groups = _corrected_p(row, rest), sum(each.applicants > 0 for each in table)
    return rest if p_value is not None and is_below(p_value * (groups if groups > 2 else 1), alpha) else None


def _withdrawals(row: Tally, table: Sequence[Tally], decisions: Decisions) -> Figures:
    rest = _differs_from_the_rest(row, table, decisions.alpha)
    if rest is None or rest.rate >= decisions.threshold * row.rate:
        return None
    return _beside(row, rest) | {"weight": row.applicants * (row.rate - rest.rate)}


def _after_the_offer(row: Tally, table: Sequence[Tally], decisions: Decisions) -> Figures:
    rest = _differs_from_the_rest(row, table, decisions.alpha)
    if rest is None or row.rate >= rest.rate:
        return None
    return _beside(row, rest) | {"weight": row.applicants * (rest.rate - row.rate)}


def _unrecorded(unknown: Tally, recorded: Tally, decisions: Decisions) -> Figures:
    everyone = unknown.applicants + recorded.applicants
    if not (unknown.applicants and recorded.applicants):
        return None
    low, high = sorted((unknown.rate, recorded.rate))
    differs = low < decisions.threshold * high and is_below(_corrected_p(unknown, recorded), decisions.alpha)
    if not differs and unknown.applicants * MANY_UNRECORDED < everyone:
        return None
    figures = {"weight": unknown.applicants, "differs": differs, "in_all": everyone}
    return _beside(unknown, recorded) | figures | {"unrecorded_share": Fraction(unknown.applicants, everyone)}
