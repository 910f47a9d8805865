"""Confusion matrices, equal opportunity and equalized odds."""

from collections.abc import Mapping
from fractions import Fraction

from sheetaudit.evaluator.tallies import Record, quotient
from sheetaudit.model.process import CONFUSION


def error_rates(totals: Mapping[str, Mapping[str, int]], impact: list[Record]) -> list[Record]:
    records: list[Record] = []
    for group, counts in totals.items():
        tp, fp, fn, tn = (counts[measure] for measure in CONFUSION)
        records.append(
            {"group": group, "tp": tp, "fp": fp, "fn": fn, "tn": tn}
            | {"tpr": quotient(tp, tp + fn), "fpr": quotient(fp, fp + tn), "precision": quotient(tp, tp + fp)}
        )
    highest = max(_counted("tpr", records, impact), default=None)
    return [record | {"tpr_ratio": quotient(record["tpr"], highest)} for record in records]


def error_summary(errors: list[Record], impact: list[Record]) -> Record:
    tpr, fpr = (_spread(_counted(rate, errors, impact)) for rate in ("tpr", "fpr"))
    return {
        "equal_opportunity_difference": tpr,
        "equalized_odds_difference": None if tpr is None or fpr is None else max(tpr, fpr),
    }


def _counted(rate: str, errors: list[Record], impact: list[Record]) -> list[Fraction]:
    pairs = zip(errors, impact, strict=True)
    return [record[rate] for record, other in pairs if record[rate] is not None and not other["set_aside"]]


def _spread(rates: list[Fraction]) -> Fraction | None:
    return max(rates) - min(rates) if len(rates) > 1 else None
