"""Confusion matrices, equal opportunity and equalized odds."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from sheetaudit.evaluator.counting import roll_up
from sheetaudit.evaluator.impact import Impact
from sheetaudit.evaluator.records import Published, Result, Results, quotient, tell, unpublished
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.process import CONFUSION
from sheetaudit.model.study import Study
from sheetaudit.model.tellings import UNEVEN_ERRORS

_WIDE_SPREAD = Fraction(1, 10)


@dataclass
class Errors:
    group: str
    tp: int
    fp: int
    fn: int
    tn: int
    tpr: Fraction | None
    fpr: Fraction | None
    precision: Fraction | None
    tpr_ratio: Fraction | None = None
    few_qualified: bool = unpublished()
    few_unqualified: bool = unpublished()


@dataclass
class ErrorSummary:
    equal_opportunity_difference: Fraction | None
    equalized_odds_difference: Fraction | None
    fpr_difference: Fraction | None = unpublished()
    lowest_tpr_ratio: Fraction | None = unpublished()
    uneven: bool | None = unpublished()
    solid_spread: Fraction = unpublished()
    solid: bool | None = unpublished()


PUBLISHED = (
    Published("errors", "errors", Errors, ("attribute",)),
    Published("error_summary", "errors", ErrorSummary, ("attribute",), is_head=True),
)


def evaluate(study: Study, results: Results) -> None:
    process, small = study.counts.process, study.decisions.small
    for attribute in study.counts.attributes:
        totals, impact = roll_up(attribute, process.measures), results["impact", attribute.name, process.judged]
        rows = []
        for group in attribute.groups:
            tp, fp, fn, tn = (totals[group][measure] for measure in CONFUSION)
            rates = quotient(tp, tp + fn), quotient(fp, fp + tn), quotient(tp, tp + fp)
            rows.append(Errors(group, tp, fp, fn, tn, *rates, None, tp + fn < small, fp + tn < small))
        eligible = _not_set_aside(rows, impact.rows)
        highest = max(_rates(eligible, "tpr"), default=None)
        for row in rows:
            row.tpr_ratio = quotient(row.tpr, highest)
        head = _summary(eligible, study.decisions)
        results["errors", attribute.name, ""] = Result(rows, head)
        told = {"weight": 100 * (head.solid_spread + bool(head.solid)), **_ends(eligible)} if head.uneven else None
        tell(results, UNEVEN_ERRORS, [told if head.solid or len(attribute.parts) == 1 else None], attribute.name)


def _not_set_aside(rows: Sequence[Errors], impact: Sequence[Impact]) -> list[Errors]:
    return [row for row, other in zip(rows, impact, strict=True) if not other.set_aside]


def _rates(rows: Sequence[Errors], name: str) -> list[Fraction]:
    return [rate for row in rows if (rate := getattr(row, name)) is not None]


def _spread(rates: Sequence[Fraction]) -> Fraction | None:
    return max(rates) - min(rates) if len(rates) > 1 else None


def _are_uneven(tprs: Sequence[Fraction], fprs: Sequence[Fraction], threshold: Fraction) -> bool:
    is_wide = max(_spread(tprs) or 0, _spread(fprs) or 0) >= _WIDE_SPREAD
    return is_wide or (bool(tprs) and min(tprs) < threshold * max(tprs))


def _summary(rows: Sequence[Errors], decisions: Decisions) -> ErrorSummary:
    tprs, fprs = _rates(rows, "tpr"), _rates(rows, "fpr")
    tpr, fpr = _spread(tprs), _spread(fprs)
    head = ErrorSummary(tpr, None if tpr is None or fpr is None else max(tpr, fpr), fpr)
    if tpr is not None and max(tprs):
        head.lowest_tpr_ratio = min(tprs) / max(tprs)
    solid_tprs = _rates([row for row in rows if not row.few_qualified], "tpr")
    solid_fprs = _rates([row for row in rows if not row.few_unqualified], "fpr")
    head.solid_spread = Fraction(max(_spread(solid_tprs) or 0, _spread(solid_fprs) or 0))
    if (tpr, fpr) != (None, None):
        head.uneven = _are_uneven(tprs, fprs, decisions.threshold)
    if head.uneven:
        head.solid = _are_uneven(solid_tprs, solid_fprs, decisions.threshold)
    return head


def _ends(rows: Sequence[Errors]) -> dict[str, object]:
    """The groups with the lowest and the highest of each rate, and their counts."""
    ends: dict[str, object] = {}
    for rate, part, rest in (("tpr", "tp", "fn"), ("fpr", "fp", "tn")):
        rated = {at: getattr(row, rate) for at, row in enumerate(rows) if getattr(row, rate) is not None}
        for end, choose in (("low", min), ("high", max)):
            row = rows[choose(rated, key=rated.__getitem__)] if rated else None
            figures = (
                (row.group, getattr(row, part), getattr(row, part) + getattr(row, rest), getattr(row, rate))
                if row
                else (None,) * 4
            )
            ends |= {
                f"{end}_{rate}_{name}": each
                for name, each in zip(("group", "part", "base", "rate"), figures, strict=True)
            }
    return ends
