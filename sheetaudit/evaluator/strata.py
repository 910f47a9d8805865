"""The check within each stratum, and Mantel-Haenszel pooling over them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from sheetaudit.evaluator.counting import Tally, by_stratum
from sheetaudit.evaluator.distributions import chi_square_tail
from sheetaudit.evaluator.impact import Impact, flag, top_of
from sheetaudit.evaluator.pooling import Pool
from sheetaudit.evaluator.records import Published, Result, Results, quotient
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.strata import strata_of
from sheetaudit.model.study import Study

# One stratum: the group's selected and not selected, then the top group's.
TwoByTwo = tuple[int, int, int, int]


@dataclass
class Within:
    stratum: str
    group: str
    applicants: int
    selected: int
    rate: Fraction | None
    impact_ratio: Fraction | None
    four_fifths: str | None


@dataclass
class Pooled:
    group: str
    top_group: str | None
    strata_used: int | None = None
    ratio: Fraction | None = None
    odds_ratio: Fraction | None = None
    chi_square: Fraction | None = None
    p_value: float | None = None
    expected_shortfall: Fraction | None = None
    homogeneity_p: float | None = None


PUBLISHED = (
    Published("strata", "strata", Within, ("stratum", "attribute", "stage")),
    Published("pooled", "pooled", Pooled),
)


def evaluate(study: Study, results: Results) -> None:
    process = study.counts.process
    for attribute in study.counts.singles:
        name, strata = attribute.name, strata_of(study.counts, attribute)
        assert strata
        for step in process.steps:
            tables = by_stratum(strata, attribute, process, step)
            named = zip(strata.names, tables, strict=True)
            within = [_within(stratum, table, study.decisions, study.references.get(name)) for stratum, table in named]
            results["strata", name, step.key] = Result([each for table in within for each in table])
            flags = [{"flags": sum(each.four_fifths == "Flag" for each in table)} for table in within]
            results["strata_flags", name, step.key] = Result(flags)
            for at, column in enumerate(zip(*within, strict=True)):
                results[f"strata_of_group_{at}", name, step.key] = Result(column)
            results["pooled", name, step.key] = Result(_pooled(tables, results["impact", name, step.key].rows))


def _within(stratum: str, table: Sequence[Tally], decisions: Decisions, reference: str | None) -> list[Within]:
    top = top_of(table, decisions, reference)
    records = []
    for group, n, s in table:
        ratio = quotient(s * top.applicants, n * top.selected) if top else None
        records.append(Within(stratum, group, n, s, quotient(s, n), ratio, flag(ratio, decisions)))
    return records


def _pooled(tables: Sequence[Sequence[Tally]], impact: Sequence[Impact]) -> list[Pooled]:
    records = [Pooled(whole.group, whole.top_group) for whole in impact]
    top = next((at for at, whole in enumerate(impact) if whole.group == whole.top_group), None)
    for at, record in enumerate(records):
        if top is not None and at != top:
            _mantel_haenszel(record, Pool((table[at], table[top]) for table in tables))
    return records


def _mantel_haenszel(record: Pooled, pool: Pool) -> None:
    record.strata_used = len(pool.tables)
    if not pool.tables:
        return
    favoring = pool.total(lambda n, s, m, t: s * (m - t))
    record.ratio, record.odds_ratio = quotient(pool.own, pool.other), quotient(favoring, favoring + pool.shortfall)
    record.expected_shortfall, record.chi_square = pool.shortfall, quotient(pool.shortfall**2, pool.variance)
    record.p_value = None if record.chi_square is None else chi_square_tail(float(record.chi_square), 1)
    if record.odds_ratio:
        cells = [(s, n - s, t, m - t) for n, s, m, t in pool.tables]
        record.homogeneity_p = _breslow_day_tarone(cells, float(record.odds_ratio))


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
