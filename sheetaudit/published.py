"""The result tables of --json and the DataFrames."""

from fractions import Fraction
from typing import Any

from sheetaudit.analyses import ANALYSES, analyses_of
from sheetaudit.comparison import Comparison
from sheetaudit.evaluator import comparisons, gaps, impact
from sheetaudit.evaluator.records import Published, Results
from sheetaudit.model.study import Study
from sheetaudit.workbook.manifest import Manifest

Records = list[dict[str, Any]]


def tables(study: Study | None = None) -> dict[str, Published]:
    """All, or those that a study has."""
    analyses = analyses_of(study) if study else ANALYSES
    modules = [impact, comparisons, gaps, *(analysis.evaluator for analysis in analyses)]
    return {table.name: table for module in modules for table in module.PUBLISHED}


def records(table: Published, study: Study, results: Results, manifest: Manifest, comparison: Comparison) -> Records:
    found: Records = []
    titles = {name: name.rstrip("_") for name in table.fields}
    for key, result in results.items():
        if key[0] != table.source:
            continue
        _, attribute, step = key
        keys = {"attribute": attribute, "stage": study.counts.process.step(step).name if step else ""}
        wholes = [keys | vars(each) for each in ([result.head] if table.is_head else result.rows)]
        # Words are the workbook's own, and were checked against the evaluator's figures.
        for claim in (claim for claim in manifest.claims if claim.field in table.worded and key in claim.row_keys[:1]):
            for whole, text in zip(wholes, comparison.shown(claim), strict=True):
                whole[claim.field] = text
        found += [{title: _plain(whole[name]) for name, title in titles.items()} for whole in wholes]
    return found


def _plain(value: Any) -> Any:
    return float(value) if type(value) is Fraction else value
