"""Mantel-Haenszel sums for one group against another, over the strata that hold both."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property

from sheetaudit.evaluator.counting import Tally
from sheetaudit.evaluator.distributions import binomial_at_most

Term = Callable[[int, int, int, int], int]


class Pool:
    """In a stratum, s of n were selected in the first group, and t of m in the second."""

    def __init__(self, pairs: Iterable[tuple[Tally, Tally]]):
        self.tables = [(n, s, m, t) for (_, n, s), (_, m, t) in pairs if n and m]
        self.own = self.total(lambda n, s, m, t: s * m)
        self.other = self.total(lambda n, s, m, t: t * n)

    def total(self, numerator: Term, denominator: Term = lambda n, s, m, t: n + m) -> Fraction:
        # Fractions are slow, so those with one denominator are added as whole numbers.
        sums: dict[int, int] = defaultdict(int)
        for table in self.tables:
            sums[denominator(*table)] += numerator(*table)
        common = math.lcm(*sums)
        return Fraction(sum(top * (common // bottom) for bottom, top in sums.items()), common)

    @cached_property
    def shortfall(self) -> Fraction:
        return self.other - self.own

    @cached_property
    def variance(self) -> Fraction:
        return self.total(
            lambda n, s, m, t: n * m * (s + t) * (n + m - s - t), lambda n, s, m, t: (n + m) ** 2 * (n + m - 1)
        )

    @cached_property
    def weight(self) -> Fraction:
        return self.total(lambda n, s, m, t: n * m)

    @cached_property
    def room(self) -> tuple[Fraction, Fraction]:
        """How far the first group's expected count is from the least, and from the most, that it could be."""
        expected = sum(s for _, s, _, _ in self.tables) + self.shortfall
        least = sum(max(0, s + t - m) for _, s, m, t in self.tables)
        most = sum(min(n, s + t) for n, s, _, t in self.tables)
        return expected - least, most - expected

    @property
    def is_thin(self) -> bool:
        """By the rule of Mantel and Fleiss."""
        return min(self.room) < 5

    @property
    def exact_bound(self) -> float:
        """The count is a sum of unequal coin tosses, whose tail is no heavier than that of equal ones (Hoeffding)."""
        toward, away = self.room[:: 1 if self.shortfall >= 0 else -1]
        return binomial_at_most(int(toward - abs(self.shortfall)), int(toward + away), toward / (toward + away))

    @property
    def corrected_chi_square(self) -> Fraction | None:
        return max(Fraction(0), abs(self.shortfall) - Fraction(1, 2)) ** 2 / self.variance if self.variance else None

    def effective_sizes(self) -> tuple[float, float]:
        """Of single samples whose rates would be as sure as the two weighted rates."""
        first = self.total(lambda n, s, m, t: n * m * m, lambda n, s, m, t: (n + m) ** 2)
        return float(self.weight**2 / first), float(self.weight**2 / (self.weight - first))
