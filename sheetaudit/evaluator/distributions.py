"""Tail probabilities."""

import math
from fractions import Fraction
from statistics import NormalDist


def normal_two_sided(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def normal_margin(alpha: Fraction) -> float:
    return NormalDist().inv_cdf(float(1 - alpha / 2))


def chi_square_tail(statistic: float, freedom: int) -> float:
    """By the finite series for whole degrees of freedom, in logarithms so that large values do not overflow."""
    if statistic / 2 <= 0:
        return 1.0
    half, odd = statistic / 2, freedom % 2
    powers = (index + odd / 2 for index in range(freedom // 2))
    series = math.fsum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, series + odd * math.erfc(math.sqrt(half)))


def binomial_at_most(count: int, trials: int, chance: Fraction) -> float:
    """For a chance strictly between 0 and 1."""
    hit, miss = math.log(chance), math.log(1 - chance)
    ways = (math.lgamma(trials + 1) - math.lgamma(k + 1) - math.lgamma(trials - k + 1) for k in range(count + 1))
    return min(1.0, math.fsum(math.exp(each + k * hit + (trials - k) * miss) for k, each in enumerate(ways)))


def fisher_two_sided(selected: int, applicants: int, other_selected: int, other_applicants: int) -> Fraction:
    """The chance, given the margins, of a table no likelier than this one. For a smallest expected count under 10."""
    everyone, chosen = applicants + other_applicants, selected + other_selected
    cells = [
        (applicants, chosen, selected),
        (other_applicants, chosen, other_selected),
        (applicants, everyone - chosen, applicants - selected),
        (other_applicants, everyone - chosen, other_applicants - other_selected),
    ]
    row, column, observed = min(cells, key=lambda cell: cell[0] * cell[1])
    draws, marked = sorted((row, column))
    # With a mean under 10, all values past 80 together have a chance under 1e-40.
    last = min(draws, 80)
    if observed > last:
        return Fraction(0)
    # Hypergeometric probabilities, less a factor that they all share, as whole numbers.
    free = everyone - marked - draws
    weights = [math.comb(draws, k) * math.perm(marked, k) * math.perm(free + last, last - k) for k in range(last + 1)]
    # R and SciPy also treat chances within one part in ten million as equal.
    limit = weights[observed] * (10**7 + 1)
    return Fraction(sum(weight for weight in weights if weight * 10**7 <= limit), sum(weights))
