"""The check within each stratum, and Mantel-Haenszel pooling over them."""

import math
from collections import defaultdict
from fractions import Fraction

from sheetaudit.evaluator.distributions import chi_square_tail
from sheetaudit.evaluator.impact import ratios
from sheetaudit.evaluator.tallies import Record, Tally, quotient, tally
from sheetaudit.model.counts import NOT_RECORDED, Block
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.process import Step

# One stratum: the group's selected and not selected, then the top group's.
TwoByTwo = tuple[int, int, int, int]
_WITHIN = ("group", "applicants", "selected", "rate", "impact_ratio", "four_fifths")


def within_strata(
    block: Block, measures: tuple[str, ...], step: Step, decisions: Decisions, reference: str | None
) -> list[Record]:
    tables: dict[str, list[Tally]] = defaultdict(list)
    for (stratum, group), counts in block.rows:
        if group != NOT_RECORDED:
            tables[stratum].append(tally(group, dict(zip(measures, map(int, counts), strict=True)), step))
    return [
        {"stratum": stratum} | {name: record[name] for name in _WITHIN}
        for stratum, table in tables.items()
        for record in ratios(table, decisions, reference)[0]
    ]


def pooled(strata: list[Record], impact: list[Record]) -> list[Record]:
    cells: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for record in strata:
        cells[record["group"]].append((record["selected"], record["applicants"] - record["selected"]))
    records = []
    for whole in impact:
        group, top = whole["group"], whole["top_group"]
        compared = top is not None and group != top
        pairs = zip(cells[group], cells[top], strict=True) if compared else ()
        tables = [(*own, *other) for own, other in pairs if sum(own) and sum(other)]
        used = len(tables) if compared else None
        records.append({"group": group, "top_group": top, "strata_used": used} | _mantel_haenszel(tables))
    return records


def _mantel_haenszel(tables: list[TwoByTwo]) -> Record:
    own = other = favoring = opposing = variance = Fraction(0)
    for a, b, c, d in tables:
        size = a + b + c + d
        own += Fraction(a * (c + d), size)
        other += Fraction(c * (a + b), size)
        favoring += Fraction(a * d, size)
        opposing += Fraction(b * c, size)
        variance += Fraction((a + b) * (c + d) * (a + c) * (b + d), size * size * (size - 1))
    odds_ratio = quotient(favoring, opposing)
    chi_square = quotient((opposing - favoring) ** 2, variance)
    return {
        "ratio": quotient(own, other),
        "odds_ratio": odds_ratio,
        "chi_square": chi_square,
        "p_value": None if chi_square is None else chi_square_tail(float(chi_square), 1),
        "expected_shortfall": opposing - favoring if tables else None,
        "homogeneity_p": _breslow_day_tarone(tables, float(odds_ratio)) if odds_ratio else None,
    }


def _breslow_day_tarone(tables: list[TwoByTwo], odds_ratio: float) -> float | None:
    tables = [(a, b, c, d) for a, b, c, d in tables if a + c and b + d]
    large = sum(
        row * column >= 5 * (a + b + c + d)
        for a, b, c, d in tables
        for row in (a + b, c + d)
        for column in (a + c, b + d)
    )
    if len(tables) < 2 or large < Fraction(4, 5) * 4 * len(tables):
        return None
    statistic = gaps = variances = 0.0
    for a, b, c, d in tables:
        # Moving `gap` people keeps the margins: (a - gap)(d - gap) = odds_ratio * (b + gap)(c + gap).
        linear, constant = a + d + odds_ratio * (b + c), a * d - odds_ratio * b * c
        gap = 2 * constant / (linear + math.sqrt(linear**2 - 4 * (1 - odds_ratio) * constant))
        variance = 1 / (1 / (a - gap) + 1 / (b + gap) + 1 / (c + gap) + 1 / (d - gap))
        statistic += gap**2 / variance
        gaps += gap
        variances += variance
    return chi_square_tail(statistic - gaps**2 / variances, len(tables) - 1)
