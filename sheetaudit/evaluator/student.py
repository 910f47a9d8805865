"""The tail of Student's t."""

import math

_MOST_TERMS = 10_000
_NEARLY_NORMAL = 10**7  # degrees of freedom past which the continued fraction loses more digits than the limit does


def student_two_sided(t: float, freedom: int) -> float:
    """The incomplete beta function I(freedom / (freedom + t²); freedom / 2, 1 / 2)."""
    odds, half = t * t / freedom, freedom / 2
    if not odds:
        return 1.0
    if freedom > _NEARLY_NORMAL:
        return math.erfc(math.sqrt((freedom - 0.5) * math.log1p(odds) / 2))
    front = math.exp(_log_gamma_step(half) - (half + 0.5) * math.log1p(odds)) * math.sqrt(odds / math.pi)
    if odds * (half + 1) > 1.5:
        return front * _continued_fraction(half, 0.5, 1 / (1 + odds)) / half
    return 1 - 2 * front * _continued_fraction(0.5, half, odds / (1 + odds))


def _log_gamma_step(a: float) -> float:
    """ln Γ(a + 1/2) - ln Γ(a). For a large `a` the subtraction would lose digits."""
    if a < 1000:
        return math.lgamma(a + 0.5) - math.lgamma(a)
    return math.log(a) / 2 - 1 / (8 * a) + 1 / (192 * a**3)


def _continued_fraction(a: float, b: float, x: float) -> float:
    """By Lentz's method."""
    upper, lower = 1.0, 1 / (1 - (a + b) * x / (a + 1))
    value = lower
    for m in range(1, _MOST_TERMS):
        even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        for term in (even, odd):
            upper, lower = 1 + term / upper, 1 / (1 + term * lower)
            value *= upper * lower
        if abs(upper * lower - 1) < 1e-15:
            break
    return value
