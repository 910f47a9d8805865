"""The comparisons that lead, without their echoes, and the figures of the verdict."""

import math
from collections.abc import Sequence
from typing import Any

from sheetaudit.evaluator.comparison import Comparison
from sheetaudit.evaluator.comparisons import EVERY_COMPARISON
from sheetaudit.evaluator.records import Published, Result, Results, in_steps, quotient, tell
from sheetaudit.model.counts import CROSS
from sheetaudit.model.keys import BENCHMARK, GAPS, WHOLE_STUDY
from sheetaudit.model.study import Study
from sheetaudit.model.tellings import ALL_OTHERS, MOST_GAPS, STRONG_GAPS, WEAKER_GAPS

PUBLISHED = (Published("gaps", "gaps", Comparison, ()),)
_NAMED_IN_THE_VERDICT = (
    "stratum",
    "attribute",
    "step_name",
    "step_code",
    "group",
    "other",
    "ratio",
    "ratio_low",
    "loss_ratio",
)


def evaluate(study: Study, results: Results) -> None:
    tested = [each for each in results[EVERY_COMPARISON].rows if each.p_value is not None]
    gaps = _leading(tested)
    results[GAPS] = Result(gaps)
    for telling, evidence in ((STRONG_GAPS, "strong"), (WEAKER_GAPS, "some")):
        tell(results, telling, [_in_words(gap, study) if gap.evidence == evidence else None for gap in gaps])
    figures = results[WHOLE_STUDY].head
    figures.update(
        compared=len(tested),
        strong_gaps=sum(gap.evidence == "strong" for gap in gaps),
        weaker=sum(each.evidence == "some" for each in tested),
        by_chance=study.decisions.alpha * len(tested),
    )
    for prefix, named in (("first", gaps[0] if gaps else None), ("doubt", _most_in_doubt(study, results))):
        figures.update({f"{prefix}_{name}": getattr(named, name, None) for name in _NAMED_IN_THE_VERDICT})


def _strength(comparison: Comparison) -> int:
    """Past one in a billion, chi-square stands in for p, which spreadsheets no longer give alike."""
    assert comparison.p_value is not None
    strength = (
        -math.log(comparison.p_value) if comparison.p_value >= 1e-9 else 21 + math.log1p(comparison.chi_square or 0)
    )
    return in_steps(strength, 1000)


def _leading(tested: Sequence[Comparison]) -> list[Comparison]:
    strong = {each.parts for each in tested if each.evidence == "strong" and each.group != ALL_OTHERS}
    left = [
        each
        for each in sorted(tested, key=_strength, reverse=True)
        if each.group != ALL_OTHERS or not any(set(parts) <= set(each.parts) for parts in strong)
    ]
    gaps: list[Comparison] = []
    while left and len(gaps) < MOST_GAPS:
        gaps.append(left[0])
        left = [each for each in left if not _is_echo(each, gaps[-1])]
    return gaps


def _who(comparison: Comparison) -> set[tuple[str, str]]:
    group, parts = comparison.group or "", comparison.parts
    return set(zip(parts, group.split(CROSS, len(parts) - 1), strict=False))


def _is_echo(one: Comparison, other: Comparison) -> bool:
    return (
        (one.step_code == other.step_code or 0 in (one.step_code, other.step_code))
        and (one.stratum == other.stratum or None in (one.stratum, other.stratum))
        and (_who(one) <= _who(other) or _who(other) <= _who(one))
    )


def _in_words(gap: Comparison, study: Study) -> dict[str, Any]:
    assert gap.applicants and gap.other_applicants and gap.ratio is not None and gap.shortfall is not None
    lost, other_lost = gap.applicants - (gap.selected or 0), gap.other_applicants - (gap.other_selected or 0)
    return {
        "weight": 0,
        "rate": 1 - lost / gap.applicants,
        "other_rate": 1 - other_lost / gap.other_applicants,
        "plain_ratio": quotient((gap.selected or 0) * gap.other_applicants, (gap.other_selected or 0) * gap.applicants),
        "lost": lost,
        "other_lost": other_lost,
        "lost_rate": lost / gap.applicants,
        "other_lost_rate": other_lost / gap.other_applicants,
        "is_under_the_line": gap.ratio < study.decisions.threshold,
    }


def _most_in_doubt(study: Study, results: Results) -> Comparison | None:
    """The lowest end of an interval, for a single attribute and, if there are any, groups that are not small."""
    rows = (row for key, result in results.items() if key[0] == BENCHMARK for row in result.rows)

    def doubt(row: Comparison) -> int:
        is_sizable = min(row.applicants or 0, row.other_applicants or 0) >= study.decisions.small
        return in_steps(2 * is_sizable + 1 - (row.ratio_low or 0), 1000)

    return max((row for row in rows if len(row.parts) == 1 and row.ratio is not None), key=doubt, default=None)
