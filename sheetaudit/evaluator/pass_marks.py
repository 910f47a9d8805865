"""Figures."""

from sheetaudit.evaluator.records import Results
from sheetaudit.model.study import Study

PUBLISHED = ()


def evaluate(study: Study, results: Results) -> None:
    raise NotImplementedError
