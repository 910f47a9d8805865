"""One attribute at one step: rates, ratios, flags and tests."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction

from sheetaudit.evaluator.counting import Tally, roll_up, tally
from sheetaudit.evaluator.distributions import fisher_two_sided, normal_margin, normal_two_sided
from sheetaudit.evaluator.records import Published, Result, Results, quotient, unpublished
from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.keys import table_key
from sheetaudit.model.study import Study


@dataclass
class Impact:
    group: str
    applicants: int
    selected: int
    rate: Fraction | None
    impact_ratio: Fraction | None
    four_fifths: str | None
    top_group: str | None
    extra_needed: int | None = None
    pooled_rate: Fraction | None = None
    expected_shortfall: Fraction | None = None
    z: float | None = None
    chi_square: Fraction | None = None
    test: str | None = None
    p_value: float | None = None
    p_adjusted: float | None = None
    ratio_low: float | None = None
    ratio_high: float | None = None
    ratio_one_more: Fraction | None = None
    ratio_one_fewer: Fraction | None = None
    one_person_flips: bool | None = None
    too_small: bool = False
    set_aside: bool = False
    role: str | None = unpublished()
    status: str = unpublished("counted")
    p_overall: float | None = unpublished()
    evidence: str | None = unpublished()
    unfavorable: int | None = unpublished()
    unfavorable_rate: Fraction | None = unpublished()
    passing_ratio: Fraction | None = unpublished()
    flagged_ratio: Fraction | None = unpublished()


@dataclass
class Summary:
    recorded: int
    not_recorded: int
    rate: Fraction | None
    top_rate: Fraction | None
    disparate_impact_ratio: Fraction | None
    parity_difference: Fraction | None
    groups_flagged: int
    attribute_name: str = unpublished("")
    step_name: str = unpublished("")
    everyone: int = unpublished()
    groups: int = unpublished()
    total_applicants: int = unpublished()
    total_selected: int = unpublished()
    total_rate: Fraction | None = unpublished()
    highest_rate: Fraction | None = unpublished()
    flagged_aside: str = unpublished("")
    top_group: str | None = unpublished()
    top_applicants: int | None = unpublished()
    top_selected: int | None = unpublished()
    top_is_small: bool = unpublished(False)
    lowest_group: str | None = unpublished()
    least_group: str | None = unpublished()
    most_group: str | None = unpublished()
    lowest_extra_needed: int | None = unpublished()
    lowest_pooled_rate: Fraction | None = unpublished()
    lowest_z: float | None = unpublished()


PUBLISHED = (
    Published("impact", "impact", Impact, worded=("reading",)),
    Published("summary", "impact", Summary, is_head=True),
)
_OF_THE_LOWEST = ("group", "extra_needed", "pooled_rate", "z")


def evaluate(study: Study, results: Results) -> None:
    process = study.counts.process
    for attribute in study.counts.attributes:
        totals = roll_up(attribute, process.measures)
        unknown = totals.pop(NOT_RECORDED)
        for step in process.steps_and_to_offer:
            table = [tally(group, total, step) for group, total in totals.items()]
            rows = impact(table, study.decisions, study.references.get(attribute.name))
            head = summary(rows, tally(NOT_RECORDED, unknown, step).applicants)
            head.attribute_name, head.step_name = attribute.name, process.heading(step)
            results[table_key(attribute.name, step)] = Result(rows, head)


def top_of(table: Sequence[Tally], decisions: Decisions, reference: str | None) -> Tally | None:
    return _top(table, _set_aside(table, decisions), reference)


def _top(table: Sequence[Tally], aside: Collection[str], reference: str | None) -> Tally | None:
    candidates = (row for row in table if (row.group not in aside if reference is None else row.group == reference))
    return max((row for row in candidates if row.applicants), key=lambda row: (row.rate, row.applicants), default=None)


def ratios(table: Sequence[Tally], decisions: Decisions, reference: str | None) -> tuple[list[Impact], Tally | None]:
    """Each group's rate, ratio and flag, and the group that they are measured against."""
    aside = _set_aside(table, decisions)
    top = _top(table, aside, reference)
    records = []
    for row in table:
        rate = quotient(row.selected, row.applicants)
        ratio = quotient(rate, top.rate if top else None)
        record = Impact(*row, rate, ratio, flag(ratio, decisions), top.group if top else None)
        record.too_small, record.set_aside = row.applicants < decisions.small, row.group in aside
        records.append(record)
    return records, top


def flag(ratio: Fraction | None, decisions: Decisions) -> str | None:
    if ratio is None:
        return None
    return "Flag" if ratio < decisions.threshold else "OK"


def impact(table: Sequence[Tally], decisions: Decisions, reference: str | None) -> list[Impact]:
    records, top = ratios(table, decisions, reference)
    groups = sum(row.applicants > 0 for row in table)
    pairs = math.comb(groups, 2) if reference is None else groups - 1
    for row, record in zip(table, records, strict=True):
        if not row.applicants:
            record.status = "no applicants"
            continue
        record.unfavorable, record.unfavorable_rate = row.applicants - row.selected, 1 - row.rate
        if top and record.impact_ratio is not None:
            record.role = "top" if row is top else "compared"
            setattr(record, "flagged_ratio" if record.four_fifths == "Flag" else "passing_ratio", record.impact_ratio)
        if top and record.role == "compared":
            _size_the_gap(record, row, top, decisions.threshold)
            _test(record, row, top, decisions.alpha)
            record.p_adjusted = min(1.0, (record.p_value or 0.0) * pairs)
    return records


def summary(table: Sequence[Impact], not_recorded: int) -> Summary:
    recorded, selected = sum(each.applicants for each in table), sum(each.selected for each in table)
    rates = [each.rate for each in table if each.rate is not None and not each.set_aside]
    top = next((each for each in table if each.group == each.top_group), None)
    head = Summary(
        recorded,
        not_recorded,
        quotient(selected, recorded),
        top.rate if top else None,
        quotient(min(rates), max(rates)) if len(rates) > 1 else None,
        max(rates) - min(rates) if len(rates) > 1 else None,
        sum(each.four_fifths == "Flag" for each in table),
        everyone=recorded + not_recorded,
        total_applicants=recorded,
        total_selected=selected,
        total_rate=quotient(selected, recorded),
        highest_rate=max(rates, default=None),
    )
    _name_the_groups(head, table, top)
    return head


def _name_the_groups(head: Summary, table: Sequence[Impact], top: Impact | None) -> None:
    compared = [each for each in table if each.role == "compared"]
    head.groups = sum(each.applicants > 0 for each in table)
    head.flagged_aside = "; ".join(each.group for each in compared if each.set_aside and each.four_fifths == "Flag")[
        :1900
    ]
    if rates := {each.group: each.rate for each in table if each.rate is not None and not each.set_aside}:
        head.least_group, head.most_group = min(rates, key=rates.__getitem__), max(rates, key=rates.__getitem__)
    if top:
        head.top_group, head.top_applicants, head.top_selected = top.group, top.applicants, top.selected
        head.top_is_small = top.too_small
    if lowest := min((each for each in compared if not each.set_aside), key=lambda each: each.rate or 0, default=None):
        for name in _OF_THE_LOWEST:
            setattr(head, f"lowest_{name}", getattr(lowest, name))


def _set_aside(table: Sequence[Tally], decisions: Decisions) -> set[str]:
    recorded = sum(row.applicants for row in table)
    aside = {
        group
        for group, size, _ in table
        if (size < decisions.small and (size < 5 or size * 50 < recorded)) or size < decisions.min_share * recorded
    }
    return aside if sum(row.applicants > 0 and row.group not in aside for row in table) >= 2 else set()


def _size_the_gap(record: Impact, row: Tally, top: Tally, threshold: Fraction) -> None:
    (_, n, s), (_, m, t) = row, top

    def flagged(own: int, other: int) -> bool:
        return own * m < threshold * other * n

    neighbors = [(s + 1, t), (s - 1, t), (s, t + 1), (s, t - 1)]
    possible = [(own, other) for own, other in neighbors if 0 <= own <= n and 0 <= other <= m]
    record.extra_needed = max(0, math.ceil(threshold * t * n / m) - s)
    record.pooled_rate = Fraction(s + t, n + m)
    record.expected_shortfall = Fraction(t * n - s * m, n + m)
    record.ratio_one_more = Fraction(min(s + 1, n) * m, n * t)
    record.ratio_one_fewer = Fraction(max(s - 1, 0) * m, n * t)
    record.one_person_flips = any(flagged(*pair) != flagged(s, t) for pair in possible)


def plain_test(row: Tally, other: Tally) -> tuple[Fraction | None, str, float]:
    """Chi-square, the test used, and its p value."""
    (_, n, s), (_, m, t) = row, other
    everyone, chosen, passed_over = n + m, s + t, n + m - s - t
    chi_square = quotient(everyone * (t * n - s * m) ** 2, n * m * chosen * passed_over)
    if chi_square is None or min(n, m) * min(chosen, passed_over) < 10 * everyone:
        return chi_square, "exact", float(fisher_two_sided(s, n, t, m))
    return chi_square, "z", normal_two_sided(math.sqrt(chi_square))


def _test(record: Impact, row: Tally, top: Tally, alpha: Fraction) -> None:
    (_, n, s), (_, m, t) = row, top
    record.chi_square, record.test, record.p_value = plain_test(row, top)
    if record.chi_square is not None:
        record.z = math.copysign(math.sqrt(record.chi_square), t * n - s * m)
    if record.test == "z" and s:
        spread = math.exp(normal_margin(alpha) * math.sqrt(Fraction(n - s, s * n) + Fraction(m - t, t * m)))
        record.ratio_low, record.ratio_high = row.rate / top.rate / spread, row.rate / top.rate * spread
