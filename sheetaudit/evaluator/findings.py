"""Which sentences there are, and their order."""

from collections.abc import Iterator
from dataclasses import dataclass

from sheetaudit.evaluator.records import Finding, Quote, Result, Results, is_below
from sheetaudit.model.keys import FINDINGS, WHOLE_STUDY
from sheetaudit.model.study import Study


@dataclass
class Listed:
    finding: Quote


def evaluate(study: Study, results: Results) -> None:
    found = sorted(
        _findings(results),
        key=lambda pair: (-(pair[0].level or 0), int(1000 * min(1, pair[0].sorting_ratio) + 0.31416)),
    )
    tables = [result.rows for key, result in results.items() if key[0] == "impact"]
    groups = [group for table in tables for group in table]
    results[WHOLE_STUDY].head.update(
        findings=sum(bool(finding.level) for finding, _ in found),
        flags=sum(group.four_fifths == "Flag" for group in groups),
        compared=sum(group.p_value is not None for group in groups),
        significant=sum(is_below(group.p_value, study.decisions.alpha) for group in groups),
        tables_tested=sum(any(group.p_value is not None for group in table) for table in tables),
    )
    results[FINDINGS] = Result([Listed(quote) for _, quote in found])


def _findings(results: Results) -> Iterator[tuple[Finding, Quote]]:
    for key, result in results.items():
        for at, record in [*enumerate(result.rows), (0, result.head)]:
            if isinstance(record, Finding) and record.level is not None:
                yield record, Quote(key, at)
