"""What each sheet holds. `lay_out` turns a study into a book of cells."""

from sheetaudit.model.process import END_TO_END
from sheetaudit.model.record import RECORD_SHEET
from sheetaudit.model.study import Study
from sheetaudit.sheets import (
    as_built,
    attribute,
    checks,
    counts,
    decisions,
    error_rates,
    exact_test,
    findings,
    formulas,
    four_fifths,
    funnel,
    ll144,
    strata,
    summary,
    totals,
)
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.layout import Book, Sheet

_FIXED_NAMES = (
    "Summary",
    "Decisions",
    "Counts",
    "Funnel",
    "Findings",
    "Formulas",
    "Error rates",
    "Calibration",
    "Pooled",
    "Strata",
    "Totals",
    "Exact test",
    "Sentences",
    "Workings",
    "Checks",
    RECORD_SHEET,
)


def lay_out(study: Study) -> Book:
    single = four_fifths.suits(study)
    plan = Plan(study, bare=single and four_fifths.may_be_bare(study))
    book = plan.book
    if single:
        first = book.add_sheet("Four-fifths")
        decided = book.add_sheet("Decisions", portrait=True)
        four_fifths.place(plan, first)
    else:
        first = book.add_sheet("Summary", portrait=True)
        decided = book.add_sheet("Decisions", portrait=True)
        _place_analyses(plan)
    findings.place(plan)
    described = book.add_sheet("Formulas")
    exact_test.place(plan, book.add_sheet("Exact test", workings=True))
    if single:
        four_fifths.place_findings(plan, first)
    else:
        summary.place(plan, first)
    decisions.place(plan, decided)
    built = book.add_sheet(RECORD_SHEET, workings=True)
    as_built.place(plan, built)
    checks.place(plan, book.add_sheet("Checks", workings=True))
    book.sheets.sort(key=lambda sheet: (sheet.workings, sheet is built))
    book.resolve()
    formulas.place(book, described)
    decisions.bookmark_sheets(book)
    return book


def _place_analyses(plan: Plan) -> None:
    book, study, process = plan.book, plan.study, plan.process
    counts.place(plan, book.add_sheet("Counts"))
    funnel_sheet = book.add_sheet("Funnel") if process.funnel else None
    totals.place(plan, book.add_sheet("Totals", workings=True))
    for each in study.counts.attributes:
        attribute.place(plan, _attribute_sheet(book, each.name), each)
    if funnel_sheet:
        funnel.place(plan, funnel_sheet, multiplies=any(step.key == END_TO_END for step in process.steps))
    if study.ll144:
        ll144.place(plan)
    if process.judged:
        error_rates.place(plan, book.add_sheet("Error rates"))
    if study.counts.blocks_of("bands"):
        error_rates.place_calibration(plan, book.add_sheet("Calibration"))
    if study.counts.blocks_of("strata"):
        strata.place(plan, book.add_sheet("Pooled"), book.add_sheet("Strata"))


def _attribute_sheet(book: Book, name: str) -> Sheet:
    taken = name.casefold() in map(str.casefold, _FIXED_NAMES)
    return book.add_sheet(f"By {name}" if taken else name)
