"""From a study to a workbook that has been calculated and checked."""

import io
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from sheetaudit import published
from sheetaudit.comparison import Comparison
from sheetaudit.errors import VerificationError
from sheetaudit.evaluator import evaluate
from sheetaudit.model.frozen import frozen
from sheetaudit.model.keys import FINDINGS
from sheetaudit.model.study import Study
from sheetaudit.model.tellings import Tone
from sheetaudit.report.excerpt import Excerpt, excerpt
from sheetaudit.sheets import lay_out
from sheetaudit.sheets.summary import period_and_source
from sheetaudit.trial import type_trial_counts
from sheetaudit.workbook.engine import Engine
from sheetaudit.workbook.layout import Book
from sheetaudit.workbook.manifest import Manifest
from sheetaudit.workbook.references import Area
from sheetaudit.workbook.store import Package
from sheetaudit.workbook.write import write


class Told(NamedTuple):
    tone: Tone
    sentence: str


@frozen
class Built:
    study: Study
    workbook: bytes
    tables: dict[str, published.Records]
    verdict: str
    findings: list[Told]
    flags_in_words: str
    excerpt: Excerpt | None  # none for a blank workbook, whose engine holds trial counts


def build(study: Study) -> Built:
    evaluated = cache(lambda: evaluate(study))  # late, so that a workbook past the limit is refused first
    book, manifest = lay_out(study, lambda: 0 if study.blank else len(evaluated()[FINDINGS].rows))
    package = Package(write(book), book)
    engine = Engine(package.without_results())
    engine.calculate()
    workbook = io.BytesIO()
    with package.storing_results(engine, workbook):
        if engine.at(manifest.landmarks["edits"]) != 0:
            raise VerificationError("The workbook failed its check: it calls its own counts edited. Please report it.")
        checked = type_trial_counts(study, book, engine) if study.blank else study
        results = evaluate(checked) if study.blank else evaluated()
        comparison = Comparison(manifest, engine, results)
        errors = [cell for cell in package.doubtful if engine.is_error(cell.sheet, cell.top, cell.left)]
        _insist_on_agreement(book, manifest, engine, comparison, errors)
        tables = {
            name: published.records(table, checked, results, manifest, comparison)
            for name, table in published.tables(study).items()
        }
        verdict = str(engine.at(book.names.cells["verdict"]))
        flags = str(engine.at(book.names.cells["flags_in_words"])) if study.has_applicants else ""
        printed = None if study.blank else excerpt(study, book, engine, period_and_source(study))
    return Built(study, workbook.getvalue(), tables, verdict, _findings(manifest, comparison), flags, printed)


def _insist_on_agreement(
    book: Book, manifest: Manifest, engine: Engine, comparison: Comparison, errors: list[Area]
) -> None:
    faults = [str(mismatch) for mismatch in islice(comparison.mismatches(), 3)]
    faults += [f"the evaluator has no {error}, for {claim.area}" for claim, error in comparison.without_counterpart[:3]]
    faults += [f"{cell} is shown, but is a working" for cell in islice(unclaimed(book), 3)]
    faults += [f"{cell} gives {engine.at(cell)}" for cell in errors[:3]]
    if engine.at(manifest.landmarks["problems"]) != 0:
        faults.insert(0, f"its own check says: {engine.at(manifest.landmarks['first_problem'])}")
    if faults:
        raise VerificationError(
            f"The workbook failed its check, so it was not written: {'; '.join(faults)}. "
            "This is a fault in sheetaudit, or counts too large for a spreadsheet's 15 digits. Please report it."
        )


def seen_by_readers(book: Book) -> Iterator[Area]:
    """Every run of formulas on a printed page or behind a chart."""
    areas = [sheet.printed for sheet in book.sheets]
    for chart in (chart for sheet in book.sheets for chart in sheet.charts.values()):
        areas += [chart.categories, *(area for series in chart.series for area in (series.name, series.values))]
        areas += [series.path for series in chart.series if series.path]
    for sheet in book.sheets:
        corners = [area.corners for area in areas if area.sheet == sheet.name]
        for run in sheet.runs:
            if any(
                left <= run.left <= right and top < run.top + run.height and run.top <= bottom
                for top, left, bottom, right in corners
            ):
                yield Area(sheet.name, run.top, run.left, run.height)


def unclaimed(book: Book) -> Iterator[Area]:
    claimed = {claim.area for claim in book.claims}
    return (area for area in seen_by_readers(book) if area not in claimed)


def _findings(manifest: Manifest, comparison: Comparison) -> list[Told]:
    listed = [claim for claim in manifest.claims if FINDINGS in claim.row_keys]
    tones, sentences = (
        [str(text) for claim in listed if claim.field == field for text in comparison.shown(claim)]
        for field in ("tone", "finding")
    )
    return list(map(Told, map(Tone, tones), sentences))
