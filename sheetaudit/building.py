"""From a study to a workbook that has been calculated and checked."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any

from sheetaudit.comparison import error_cells, mismatches, rows_in_use
from sheetaudit.errors import VerificationError
from sheetaudit.evaluator import Results, evaluate
from sheetaudit.model.study import Study
from sheetaudit.results import TABLES
from sheetaudit.sheets import lay_out
from sheetaudit.workbook.engine import Engine
from sheetaudit.workbook.layout import Book
from sheetaudit.workbook.store import with_results
from sheetaudit.workbook.write import write


@dataclass(frozen=True)
class Built:
    study: Study
    workbook: bytes
    tables: dict[str, list[dict[str, Any]]]
    headline: str
    findings: list[str]  # the most serious first
    formulas: int


def build(study: Study) -> Built:
    book = lay_out(study)
    draft = write(book)
    engine = Engine(draft)
    engine.calculate()
    results = {} if study.blank else evaluate(study)
    _insist_on_agreement(book, engine, results)
    workbook = with_results(draft, book, engine)
    headline = str(engine.at(book.names.cells["headline"]))
    return Built(
        study, workbook, _tables(study, book, engine, results), headline, _findings(book, engine), book.formula_count
    )


def _insist_on_agreement(book: Book, engine: Engine, results: Results) -> None:
    faults = [str(mismatch) for mismatch in islice(mismatches(book, engine, results), 3)]
    faults += [f"{cell} gives {engine.at(cell)}" for cell in islice(error_cells(book, engine), 3)]
    if engine.at(book.names.cells["problems"]) != 0:
        faults.insert(0, f"its own check says: {engine.at(book.names.cells['overall_check'])}")
    if faults:
        raise VerificationError(
            f"The workbook failed its check, so it was not written: {'; '.join(faults)}. "
            "This is a fault in sheetaudit, or counts too large for a spreadsheet's 15 digits. Please report it."
        )


def _tables(study: Study, book: Book, engine: Engine, results: Results) -> dict[str, list[dict[str, Any]]]:
    tables: dict[str, list[dict[str, Any]]] = {name: [] for name in TABLES}
    for (name, attribute, step), records in results.items():
        if name not in TABLES:
            continue
        keys = {"attribute": attribute} | ({"stage": study.counts.process.step(step).name} if step else {})
        if name == "impact":
            table = book.results[name, attribute, step]
            readings = engine.column(table.area("reading"))
            rows = rows_in_use(table, engine)
            records = [record | {"reading": readings[row]} for record, row in zip(records, rows, strict=True)]
        for record in records:
            whole = keys | record
            tables[name].append({field: _plain(whole[field]) for field in TABLES[name]})
    return tables


def _plain(value: Any) -> Any:
    return float(value) if isinstance(value, Fraction) else value


def _findings(book: Book, engine: Engine) -> list[str]:
    register = book.names.links["register"].scope
    rows = zip(*(engine.column(register.area(name)) for name in ("key", "level", "sentence")), strict=True)
    found = [(key, str(sentence)) for key, level, sentence in rows if level and isinstance(key, float)]
    return [sentence for _, sentence in sorted(found, reverse=True)]
