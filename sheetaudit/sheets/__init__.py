"""What each sheet holds. `lay_out` turns a study into a book of cells, and the manifest that describes it."""

from collections.abc import Callable

from sheetaudit.analyses import analyses_of
from sheetaudit.model.record import RECORD_SHEET
from sheetaudit.model.study import Study
from sheetaudit.sheets import (
    as_built,
    attribute,
    checks,
    comparisons,
    counts,
    decisions,
    exact_test,
    findings,
    formulas,
    four_fifths,
    gaps,
    picture,
    remarks,
    summary,
    totals,
)
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.layout import Book, Sheet
from sheetaudit.workbook.manifest import Manifest

_IN_FRONT_FOR_PASTING = ("Start", "Paste", "Outcomes", "Groups")


def lay_out(study: Study, count_findings: Callable[[], int] = lambda: 0) -> tuple[Book, Manifest]:
    """The number of findings sizes a printed page, and moves no cell."""
    plan = Plan(study, four_fifths.suits(study) and four_fifths.may_be_bare(study), count_findings)
    book = plan.book
    decided, described = _place_audit(plan) if study.has_applicants else _place_one_analysis(plan)
    decisions.place(plan, decided)
    built = book.add_sheet(RECORD_SHEET, workings=True)
    as_built.place(plan, built)
    checks.place(plan, book.add_sheet("Checks", workings=True))
    book.sheets.sort(key=lambda sheet: (sheet.workings, sheet is built, sheet is described, sheet.name == "Strata"))
    if study.paste_words:
        book.sheets.sort(key=lambda sheet: sheet.name not in _IN_FRONT_FOR_PASTING)
    book.resolve()
    formulas.place(book, described)
    decisions.bookmark_sheets(book)
    return book, as_built.place_record(plan, built)


def _place_audit(plan: Plan) -> tuple[Sheet, Sheet]:
    """Returns the Decisions and Formulas sheets, still empty."""
    study, is_one_table = plan.study, four_fifths.suits(plan.study)
    book = plan.book
    first = book.add_sheet("Four-fifths") if is_one_table else book.add_sheet("Summary", portrait=True)
    decided = book.add_sheet("Decisions", portrait=True)
    if study.paste_words:
        four_fifths.place_from_rows(plan, first)
    elif is_one_table:
        four_fifths.place(plan, first)
    else:
        _place_tables(plan)
    _place_comparisons(plan)
    for analysis in analyses_of(study):
        analysis.sheet.place(plan)
    findings.place(plan)
    described = book.add_sheet("Formulas")
    exact_test.place(plan)
    if is_one_table:
        four_fifths.place_findings(plan, first)
    else:
        summary.place(plan, first)
    return decided, described


def _place_one_analysis(plan: Plan) -> tuple[Sheet, Sheet]:
    """Its sheet is the first, and has the counts, the verdict and the findings."""
    (analysis,) = analyses_of(plan.study)
    analysis.sheet.place(plan)
    return plan.book.add_sheet("Decisions", portrait=True), plan.book.add_sheet("Formulas")


def _place_tables(plan: Plan) -> None:
    counts.place(plan, plan.book.add_sheet("Counts"))
    totals.place(plan)
    for each in plan.study.counts.attributes:
        attribute.place(plan, each)


def _place_comparisons(plan: Plan) -> None:
    has_jobs = plan.study.counts.has_jobs
    if has_jobs:
        from sheetaudit.sheets import strata

        strata.place_counts(plan)
    comparisons.place(plan)
    if has_jobs:
        picture.jobs_by_groups(plan)
    gaps.place(plan)
    remarks.place(plan)
