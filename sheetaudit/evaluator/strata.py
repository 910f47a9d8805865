"""The check within each stratum, and Mantel-Haenszel pooling over them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from sheetaudit.evaluator.counting import Tally, tally
from sheetaudit.evaluator.distributions import chi_square_tail
from sheetaudit.evaluator.impact import Impact, flag, ratios
from sheetaudit.evaluator.records import Finding, Published, Result, Results, is_below, quotient, unpublished
from sheetaudit.model.counts import NOT_RECORDED, STRATA, Block
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.process import Step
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
    too_small: bool = unpublished()
    set_aside: bool = unpublished()
    top_applicants: int | None = unpublished()
    top_selected: int | None = unpublished()
    shortfall: Fraction | None = unpublished()


@dataclass
class Pooled(Finding):
    group: str
    top_group: str | None
    strata_used: int | None = None
    ratio: Fraction | None = None
    odds_ratio: Fraction | None = None
    chi_square: Fraction | None = None
    p_value: float | None = None
    expected_shortfall: Fraction | None = None
    homogeneity_p: float | None = None
    favor_top: int | None = unpublished()
    favor_group: int | None = unpublished()
    pooled_check: str | None = unpublished()
    reversal: str | None = unpublished()
    differ: bool = unpublished(False)
    is_significant: bool = unpublished(False)


PUBLISHED = (
    Published("strata", "strata", Within, ("stratum", "attribute", "stage")),
    Published("pooled", "pooled", Pooled),
)


def evaluate(study: Study, results: Results) -> None:
    for block in study.counts.blocks_of(STRATA):
        (name,) = block.attributes
        for step in study.counts.process.steps:
            within = _within_strata(study, block, step)
            flagged = sorted(
                (each for each in within if each.shortfall is not None),
                key=lambda each: -int(10 * (each.shortfall or 0) + 0.31416),
            )
            results["strata", name, step.key] = Result(within)
            pooled = _pooled(within, results["impact", name, step.key].rows, study.decisions)
            results["pooled", name, step.key] = Result(
                pooled, {"strata_name": block.keys[0], "strata_flagged": len(flagged)}
            )
            results["largest", name, step.key] = Result(flagged)


def _within_strata(study: Study, block: Block, step: Step) -> list[Within]:
    tables: dict[str, list[Tally]] = defaultdict(list)
    for (stratum, group), counts in block.rows:
        if group != NOT_RECORDED:
            tables[stratum].append(
                tally(group, dict(zip(study.counts.process.measures, map(int, counts), strict=True)), step)
            )
    found = []
    for stratum, table in tables.items():
        records, top = ratios(table, study.decisions, study.references.get(block.attributes[0]))
        for each in records:
            figures = each.applicants, each.selected, each.rate, each.impact_ratio, each.four_fifths
            within = Within(stratum, each.group, *figures, each.too_small, each.set_aside)
            if top:
                _, within.top_applicants, within.top_selected = _, m, t = top
                if each.four_fifths == "Flag":
                    within.shortfall = Fraction(t * each.applicants - each.selected * m, each.applicants + m)
            found.append(within)
    return found


def _pooled(within: Sequence[Within], impact: Sequence[Impact], decisions: Decisions) -> list[Pooled]:
    cells: dict[str | None, list[tuple[int, int]]] = defaultdict(list)
    for each in within:
        cells[each.group].append((each.selected, each.applicants - each.selected))
    records = [Pooled(whole.group, whole.top_group) for whole in impact]
    for record, whole in zip(records, impact, strict=True):
        if whole.top_group not in (None, whole.group):
            pairs = zip(cells[whole.group], cells[whole.top_group], strict=True)
            _mantel_haenszel(record, [(*own, *other) for own, other in pairs if sum(own) and sum(other)])
            _judge(record, whole, decisions)
    return records


def _judge(record: Pooled, whole: Impact, decisions: Decisions) -> None:
    if record.ratio is None or whole.impact_ratio is None:
        return
    record.pooled_check, record.sorting_ratio = flag(record.ratio, decisions), record.ratio
    record.differ, record.is_significant = (
        is_below(p, decisions.alpha) for p in (record.homogeneity_p, record.p_value)
    )
    record.level = 5 if record.differ or record.is_significant else 0
    if record.pooled_check != whole.four_fifths:
        record.reversal = "raises a flag" if record.pooled_check == "Flag" else "reverses the flag"
        record.level = max(record.level, 4 if whole.too_small else 9)
    elif (record.ratio - 1) * (whole.impact_ratio - 1) < 0:
        record.reversal, record.level = "reverses the direction", max(record.level, 1)


def _mantel_haenszel(record: Pooled, tables: list[TwoByTwo]) -> None:
    record.strata_used = len(tables)
    if not tables:
        return
    own = other = favoring = opposing = variance = Fraction(0)
    for a, b, c, d in tables:
        size = a + b + c + d
        own += Fraction(a * (c + d), size)
        other += Fraction(c * (a + b), size)
        favoring += Fraction(a * d, size)
        opposing += Fraction(b * c, size)
        variance += Fraction((a + b) * (c + d) * (a + c) * (b + d), size * size * (size - 1))
    record.ratio, record.odds_ratio = quotient(own, other), quotient(favoring, opposing)
    record.expected_shortfall = opposing - favoring
    record.chi_square = quotient(record.expected_shortfall**2, variance)
    record.p_value = None if record.chi_square is None else chi_square_tail(float(record.chi_square), 1)
    record.homogeneity_p = _breslow_day_tarone(tables, float(record.odds_ratio)) if record.odds_ratio else None
    record.favor_top, record.favor_group = (
        sum(b * c > a * d for a, b, c, d in tables),
        sum(b * c < a * d for a, b, c, d in tables),
    )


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
