"""The binomial test, for a chance strictly between 0 and 1."""

import math
from collections.abc import Iterator
from fractions import Fraction

_NEGLIGIBLE = 1e-305


def two_sided(count: int, trials: int, chance: Fraction) -> float:
    """Twice the smaller tail. Terms are taken relative to the likeliest, so no factorial costs digits."""
    likeliest, odds = math.floor((trials + 1) * chance), chance / (1 - chance)
    weights = dict(_falling_from(likeliest, trials, float(odds)))
    weights |= {trials - k: weight for k, weight in _falling_from(trials - likeliest, trials, float(1 / odds))}
    at_most = math.fsum(weight for k, weight in weights.items() if k <= count)
    at_least = math.fsum(weight for k, weight in weights.items() if k >= count)
    return min(1.0, 2 * min(at_most, at_least) / math.fsum(weights.values()))


def _falling_from(start: int, trials: int, odds: float) -> Iterator[tuple[int, float]]:
    k, weight = start, 1.0
    while weight > _NEGLIGIBLE:
        yield k, weight
        weight *= odds * (trials - k) / (k + 1)
        k += 1


def nearly_two_sided(count: int, trials: int, chance: Fraction) -> float:
    """By the normal curve, corrected for continuity and for skew."""
    variance, gap = trials * chance * (1 - chance), count - trials * chance
    skew = (1 - 2 * chance) * (1 - gap**2 / variance) / 6
    return min(1.0, math.erfc((abs(gap + skew) - 0.5) / math.sqrt(2 * variance)))
