"""Each group's ratio to the benchmark in each period, and whether the gap changed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from sheetaudit.evaluator.counting import Tally, tally
from sheetaudit.evaluator.distributions import normal_two_sided
from sheetaudit.evaluator.records import Published, Result, Results, is_below, quotient, tell, unpublished
from sheetaudit.model.counts import Attribute, Block
from sheetaudit.model.keys import WHOLE_STUDY, table_key
from sheetaudit.model.process import Step
from sheetaudit.model.study import Study
from sheetaudit.model.trend import FEWEST_FOR_A_LOG, OVER_TIME, PERIODS, WIDENING_FIRST, periods_of

_OFF_CHART = -1


@dataclass
class Point:
    group: str
    period: str
    applicants: int
    selected: int
    rate: Fraction | None
    ratio: Fraction | None
    other_applicants: int | None = unpublished()
    other_selected: int | None = unpublished()
    is_few: bool = unpublished()
    plotted: Fraction | int = unpublished(_OFF_CHART)
    path: Fraction | int = unpublished(_OFF_CHART)
    line: Fraction = unpublished()


@dataclass
class Trend:
    group: str
    other: str | None = None
    change: str | None = None
    p_value: float | None = None
    p_overall: float | None = None
    evidence: str | None = None
    slope: float | None = None
    start_ratio: Fraction | None = None
    end_ratio: Fraction | None = None
    periods_used: int | None = None
    z: float | None = unpublished()
    start_period: str | None = unpublished()
    end_period: str | None = unpublished()


class _Weighed(NamedTuple):
    time: int
    log_ratio: float
    weight: float


PUBLISHED = (Published("trend", "trend", Point), Published("trend_summary", "trend_summary", Trend))


def evaluate(study: Study, results: Results) -> None:
    process, blocks = study.counts.process, study.counts.blocks_of(PERIODS)
    tables: dict[tuple[str, str], list[Trend]] = {}
    for attribute in study.counts.singles:
        block = next(block for block in blocks if attribute.name in block.attributes)
        for step in filter(process.is_compared, process.comparable_steps):
            points, trends = _one_table(study, attribute, step, block, _benchmark(study, attribute, step, results))
            results["trend", attribute.name, step.key] = Result(points)
            results["trend_summary", attribute.name, step.key] = Result(trends)
            tables[attribute.name, step.key] = trends
    periods = periods_of(blocks[0])
    results[WHOLE_STUDY].head.update(first_period=periods[0], last_period=periods[-1])
    results[WHOLE_STUDY].head.update(judge([each for rows in tables.values() for each in rows], study.decisions.alpha))
    for (name, key), trends in tables.items():
        tell(results, OVER_TIME, map(_told, trends), name, key)
    tell(results, OVER_TIME, [{"weight": 0}])


def _benchmark(study: Study, attribute: Attribute, step: Step, results: Results) -> str | None:
    """Chosen over all periods, since one that changed would make a trend of its own."""
    reference = study.benchmark_of(attribute)
    rows = results[table_key(attribute.name, step)].rows
    candidates = [row for row in rows if row.applicants and reference in (None, row.group)]
    return max(candidates, key=lambda row: row.applicants).group if candidates else None


def _one_table(
    study: Study, attribute: Attribute, step: Step, block: Block, benchmark: str | None
) -> tuple[list[Point], list[Trend]]:
    measures, periods = study.counts.process.measures, periods_of(block)
    counts = {labels: dict(zip(measures, map(int, row), strict=True)) for labels, row in block.rows}
    series = {group: [tally(group, counts[group, each], step) for each in periods] for group in attribute.groups}
    others = series[benchmark] if benchmark else None
    points = [point for own in series.values() for point in _points(study, periods, own, others)]
    trends = [
        fit(periods, own, others, study.decisions.alpha) if others and own is not others else Trend(group)
        for group, own in series.items()
    ]
    return points, trends


def _points(study: Study, periods: Sequence[str], own: Sequence[Tally], others: Sequence[Tally] | None) -> list[Point]:
    points = []
    for at, (group, people, selected) in enumerate(own):
        point = Point(group, periods[at], people, selected, quotient(selected, people), None)
        if others:
            _, point.other_applicants, point.other_selected = others[at]
            point.ratio = quotient(point.rate, quotient(others[at].selected, others[at].applicants))
        point.is_few = min(people, point.other_applicants or 0) < study.decisions.small
        point.plotted, point.line = _OFF_CHART if point.ratio is None else point.ratio, study.decisions.threshold
        points.append(point)
    if all(point.ratio is not None for point in points):
        for point in points:
            point.path = point.plotted
    return points


def _says_something(own: Tally, other: Tally) -> bool:
    everyone = own.applicants + other.applicants
    return bool(own.applicants and other.applicants) and 0 < own.selected + other.selected < everyone


def _weight(own: Tally, other: Tally, rate: Fraction, other_rate: Fraction) -> float:
    """One over the variance of the log ratio, at these rates."""
    least = Fraction(1, own.applicants + other.applicants)
    sides = ((own.applicants, rate), (other.applicants, other_rate))
    return float(1 / sum(max(1 - chance, least) / (chance * people) for people, chance in sides))


def _weighed(pairs: Mapping[int, tuple[Tally, Tally]]) -> list[_Weighed]:
    cells = (min(each.selected, each.applicants - each.selected) for pair in pairs.values() for each in pair)
    if min(cells, default=0) < FEWEST_FOR_A_LOG:
        return _about_no_change(pairs)
    return [
        _Weighed(time, math.log(own.rate / other.rate), _weight(own, other, own.rate, other.rate))
        for time, (own, other) in pairs.items()
    ]


def _about_no_change(pairs: Mapping[int, tuple[Tally, Tally]]) -> list[_Weighed]:
    """The log of a small count is biased, and zero has none. So take its tangent at Mantel-Haenszel's ratio."""
    above = sum(Fraction(s * m, n + m) for (_, n, s), (_, m, _) in pairs.values())
    below = sum(Fraction(t * n, n + m) for (_, n, _), (_, m, t) in pairs.values())
    if not (above and below):
        return []
    steady, weighed = Fraction(above) / below, []
    for time, (own, other) in pairs.items():
        other_rate = (own.selected + other.selected) / (steady * own.applicants + other.applicants)
        log_ratio = math.log(steady) + (own.rate - steady * other.rate) / (steady * other_rate)
        weighed.append(_Weighed(time, log_ratio, _weight(own, other, steady * other_rate, other_rate)))
    return weighed


def fit(periods: Sequence[str], own: Sequence[Tally], others: Sequence[Tally], alpha: Fraction) -> Trend:
    """Least squares on the log ratio, weighted by inverse variance."""
    pairs = {time: pair for time, pair in enumerate(zip(own, others, strict=True)) if _says_something(*pair)}
    trend, used = Trend(own[0].group, others[0].group, periods_used=len(pairs)), _weighed(pairs)
    if len(used) < 2:
        return trend
    total = sum(each.weight for each in used)
    middle = sum(each.weight * each.time for each in used) / total
    level = math.fsum(each.weight * each.log_ratio for each in used) / total
    spread = sum(each.weight * (each.time - middle) ** 2 for each in used)
    slope = math.fsum(each.weight * (each.time - middle) * each.log_ratio for each in used) / spread
    start, end = (level + slope * (each.time - middle) for each in (used[0], used[-1]))
    ends = (pairs[used[0].time], pairs[used[-1].time])
    trend.start_ratio, trend.end_ratio = (quotient(first.rate, second.rate) for first, second in ends)
    trend.start_period, trend.end_period = periods[used[0].time], periods[used[-1].time]
    trend.slope, trend.z = slope, slope * math.sqrt(spread)
    trend.p_value, trend.change = normal_two_sided(trend.z), "no clear change"
    if is_below(trend.p_value, alpha):
        trend.change = "narrowing" if round(abs(end) - abs(start), 9) < 0 else "widening"
    return trend


def judge(trends: Sequence[Trend], alpha: Fraction) -> dict[str, int]:
    """Gives each trend its evidence among so many, and counts them."""
    tested = [(each, each.p_value) for each in trends if each.p_value is not None]
    for each, p_value in tested:
        each.p_overall = min(1.0, p_value * len(tested))
        each.evidence = "strong" if is_below(each.p_overall, alpha) else "some" if is_below(p_value, alpha) else "none"
    found = [each.evidence for each in trends]
    return {"trends_tested": len(tested), "trends_strong": found.count("strong"), "trends_some": found.count("some")}


def _told(trend: Trend) -> dict[str, float] | None:
    if trend.evidence != "strong":
        return None
    return {"weight": 1 + min(abs(trend.z or 0), WIDENING_FIRST) + WIDENING_FIRST * (trend.change == "widening")}
