"""A sheetaudit workbook against its own manifest, and against the evaluator."""

from collections.abc import Sequence
from pathlib import Path

from sheetaudit.comparison import Mismatch
from sheetaudit.errors import plural
from sheetaudit.model.record import RECORD_SHEET, DamagedRecord
from sheetaudit.stored.reopen import Reopened, reopen
from sheetaudit.verification.changes import Change, restore, suspects
from sheetaudit.verification.claims import DamagedClaim, compare
from sheetaudit.verification.described import DescribedWorkbook
from sheetaudit.verification.entries import UNRELIABLE, cell_at_fault, check_entries
from sheetaudit.verification.format_1 import verify_format_1
from sheetaudit.verification.report import Problem, Verification, shown
from sheetaudit.verification.stale import stale_cells, stale_problems
from sheetaudit.verification.structure import structural_problems
from sheetaudit.workbook.references import Area
from sheetaudit.workbook.stored_values import are_alike

_NO_MANIFEST = (
    f'The manifest at the foot of the sheet "{RECORD_SHEET}" is missing, damaged or too large. '
    "Run sheetaudit build on this file to get a sound workbook from its counts."
)


def verify_workbook(path: Path) -> Verification:
    try:
        return _verify(reopen(path))
    except DamagedRecord as error:
        return _uncheckable(str(error))
    except DamagedClaim:
        return _uncheckable(_NO_MANIFEST)


def _uncheckable(reason: str) -> Verification:
    return Verification(0, [Problem(f"{RECORD_SHEET}!A1", "structure", f"{reason} Nothing else can be checked.")])


def _verify(workbook: Reopened) -> Verification:
    if workbook.as_built.format_version == 1:
        return verify_format_1(workbook)
    if workbook.manifest is None:
        return _uncheckable(_NO_MANIFEST)
    book = DescribedWorkbook(workbook, workbook.manifest)
    differing = list(suspects(book))
    report = Verification(book.manifest.formula_count, structural_problems(book, differing), book.notes_on_sheets())
    if report.ok:
        _check_cells(book, differing, report)
    return report


def _check_cells(book: DescribedWorkbook, differing: Sequence[Area], report: Verification) -> None:
    """First as the workbook was found, and then with what was changed put back, which tells causes from effects."""
    entries = check_entries(book.workbook, has_fixed_settings=book.manifest.has_fixed_settings)
    as_found = compare(book, entries)
    stale = _stale_cells(book)
    changes = restore(book, differing)
    if failing := _failing_check(book):
        # Programs may differ on what they make of impossible counts, so no value is compared.
        report.problems += entries.problems or [failing]
        report.problems += [_change_problem(book, change, "") for change in changes]
    else:
        restored = compare(book, entries) if changes else as_found
        effect = _effect_on_results(as_found.wrong, len(changes)) if entries.results else ""
        changed = {book.now(change.cell) for change in changes}
        report.problems += entries.problems
        report.problems += [book.problem(each.cell, "wrong_result", f"{each}.") for each in restored.wrong]
        report.problems += [_change_problem(book, change, effect) for change in changes]
        # What a changed formula's dependents store is right again once it is put back, and is not a second fault.
        report.problems += stale_problems(book.workbook, (cell for cell in stale if cell not in changed))
        report.notes += restored.notes
    report.notes += entries.notes


def _stale_cells(book: DescribedWorkbook) -> list[Area]:
    sheets = book.sheets.items()
    return [cell for name, sheet in sheets for cell in stale_cells(book.workbook, book.names[name], sheet.formulas)]


def _failing_check(book: DescribedWorkbook) -> Problem | None:
    landmarks = book.manifest.landmarks
    if book.engine.at(landmarks["problems"]) == 0:
        return None
    message = str(book.engine.at(landmarks["first_problem"]))
    cell = cell_at_fault(message, book.names) or landmarks["overall_check"]
    return book.problem(cell, "check_fails", f"{message} {UNRELIABLE}")


def _effect_on_results(wrong: Sequence[Mismatch], changes: int) -> str:
    if not wrong:
        return " No rate, ratio, flag or test is wrong because of it."
    cause = "This makes" if changes == 1 else "Together, the changes make"
    example = next((each for each in wrong if each.field == "four_fifths"), wrong[0])
    return f" {cause} {plural(len(wrong), 'result')} wrong: {example}."


def _change_problem(book: DescribedWorkbook, change: Change, effect_on_results: str) -> Problem:
    right = book.engine.at(change.cell)
    if change.kind == "fixed_cell_changed":
        effect = ""
    elif are_alike(change.value or "", right or ""):
        effect = " It gives the right value now, but may not for other counts."
    else:
        effect = f" It gives {shown(change.value)}, where the right value is {shown(right)}."
    message = f"Holds {change.holds}, but should hold {change.should_hold}.{effect}{effect_on_results}"
    return book.problem(change.cell, change.kind, message)
