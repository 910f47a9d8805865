"""Two groups set against each other: who fared worse, by how much, and how surely."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from sheetaudit.evaluator.counting import Tally, together
from sheetaudit.evaluator.distributions import normal_margin, normal_two_sided
from sheetaudit.evaluator.impact import plain_test
from sheetaudit.evaluator.pooling import Pool
from sheetaudit.evaluator.records import quotient, unpublished


@dataclass
class Comparison:
    """With no ratio, it is only the place of a group that was not compared."""

    stratum: str | None = None
    attribute: str = ""
    stage: str = ""
    group: str | None = None
    other: str | None = None
    applicants: int | None = None
    selected: int | None = None
    other_applicants: int | None = None
    other_selected: int | None = None
    ratio: Fraction | None = None
    ratio_low: float | None = None
    ratio_high: float | None = None
    shortfall: Fraction | None = None
    p_value: float | None = None
    p_overall: float | None = None
    evidence: str | None = None
    standing: str | None = unpublished()  # of the group that the row is for: lower, higher or benchmark
    relative: Fraction | None = unpublished()  # its rate ÷ the benchmark's
    loss_ratio: Fraction | None = unpublished()
    chi_square: Fraction | None = unpublished()
    plain_p: float | None = unpublished()
    step_name: str = unpublished("")
    step_code: int = unpublished(0)
    parts: tuple[str, ...] = unpublished(())


def compare(pairs: Sequence[tuple[Tally, Tally]], alpha: Fraction) -> tuple[Comparison, Pool]:
    """A pair for each stratum. There is no test yet."""
    pool = Pool(pairs)
    first, second = (together(side[0].group, side) for side in zip(*pairs, strict=True))
    if not pool.own + pool.other:
        return Comparison(group=first.group), pool
    is_lower = pool.shortfall >= 0
    worse, better = (first, second) if is_lower else (second, first)
    least, most = sorted((pool.own, pool.other))
    record = Comparison(None, "", "", worse.group, better.group, *worse[1:], *better[1:], least / most)
    record.shortfall, record.standing = abs(pool.shortfall), "lower" if is_lower else "higher"
    record.relative, record.loss_ratio = (
        quotient(pool.own, pool.other),
        quotient(pool.weight - least, pool.weight - most),
    )
    sizes = pool.effective_sizes()[:: 1 if is_lower else -1]
    rates = float(least / pool.weight), float(most / pool.weight)
    record.ratio_low, record.ratio_high = _interval(rates, sizes, normal_margin(alpha))
    return record, pool


def _interval(rates: Sequence[float], sizes: Sequence[float], z: float) -> tuple[float, float]:
    """Built from each rate's own interval (MOVER), so that it holds for small counts and zero."""
    (p, q), ((p_low, p_high), (q_low, q_high)) = rates, (_wilson(*each, z) for each in zip(rates, sizes, strict=True))

    def root(p_end: float, q_end: float) -> float:
        return p * q + math.sqrt((p * q) ** 2 - p_end * (2 * p - p_end) * q_end * (2 * q - q_end))

    low = p_low * (2 * p - p_low) / root(p_low, q_high) if p else 0.0
    return low, root(p_high, q_low) / (q_low * (2 * q - q_low))


def _wilson(rate: float, size: float, z: float) -> tuple[float, float]:
    center, half = rate * size + z**2 / 2, z * math.sqrt(size * rate * (1 - rate) + z**2 / 4)
    return (center - half) / (size + z**2), (center + half) / (size + z**2)


def _test_plainly(record: Comparison) -> None:
    counts = (record.applicants, record.selected, record.other_applicants, record.other_selected)
    n, s, m, t = (count or 0 for count in counts)
    record.chi_square, _, record.plain_p = plain_test(Tally("", n, s), Tally("", m, t))


def plainly(first: Tally, second: Tally, alpha: Fraction) -> Comparison:
    record, _ = compare([(first, second)], alpha)
    if record.ratio is not None:
        _test_plainly(record)
        record.p_value = record.plain_p
    return record


def across_strata(pairs: Sequence[tuple[Tally, Tally]], alpha: Fraction) -> Comparison:
    record, pool = compare(pairs, alpha)
    if record.ratio is not None:
        _test_plainly(record)
        record.chi_square = pool.corrected_chi_square
    if record.chi_square is not None:
        p_value = normal_two_sided(math.sqrt(record.chi_square))
        record.p_value = max(p_value, record.plain_p or 0, pool.exact_bound) if pool.is_thin else p_value
    return record


def within_a_job(pairs: Sequence[tuple[Tally, Tally]], alpha: Fraction) -> Comparison:
    record, pool = compare(pairs, alpha)
    if record.ratio is not None and not pool.is_thin:
        record.chi_square = pool.corrected_chi_square
        record.p_value = normal_two_sided(math.sqrt(record.chi_square or 0))
    return record
