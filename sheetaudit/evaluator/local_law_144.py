"""The figures of the Local Law 144 page."""

from dataclasses import dataclass
from fractions import Fraction

from sheetaudit.evaluator.records import Result, Results, quotient
from sheetaudit.model.study import Study


@dataclass
class Category:
    impact_ratio: Fraction | None
    is_under_two_percent: bool


PUBLISHED = ()


def evaluate(study: Study, results: Results) -> None:
    for name in study.ll144:
        for step in study.counts.process.steps:
            rows, head = results["impact", name, step.key]
            categories = [
                Category(quotient(each.rate, head.highest_rate), 50 * each.applicants < head.recorded) for each in rows
            ]
            results["ll144", name, step.key] = Result(categories)
