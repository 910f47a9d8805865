"""Whether a workbook's sheets, rows, columns and names are still where they were built."""

from collections.abc import Iterable, Iterator

from sheetaudit.errors import quoted
from sheetaudit.verification.changes import holding
from sheetaudit.verification.described import DescribedWorkbook
from sheetaudit.verification.report import Problem, shown
from sheetaudit.verification.shifts import UNMOVED, Outline, Shift
from sheetaudit.workbook.references import ALL_ROWS, Area

_ADVICE = "Results cannot be checked until it is undone; or run sheetaudit build on this file."


def structural_problems(book: DescribedWorkbook, suspects: Iterable[Area]) -> list[Problem]:
    """While there are any, cells cannot be matched with the manifest's by address."""
    differing = dict.fromkeys(cell.sheet for cell in suspects)
    outlines = {name: Outline(book.sheets[name], book.engine) for name in differing}
    shifts = {name: shift for name, outline in outlines.items() if (shift := outline.shift())}
    moves = [_shift_problem(book, name, shift) for name, shift in shifts.items()]
    if missing := list(_missing_sheets(book)):
        return missing + moves
    problems = moves or list(_repointed_names(book))  # names move with their rows, which is no second fault
    if problems:
        for name, outline in outlines.items():
            problems += _other_differences(book, name, outline, shifts.get(name, UNMOVED))
    return problems


def _missing_sheets(book: DescribedWorkbook) -> Iterator[Problem]:
    for sheet in book.manifest.sheets:
        if sheet.name not in book.names:
            message = f"The sheet {quoted(sheet.name)} is missing. {_ADVICE}"
            yield book.problem(Area(sheet.name, 0, 0), "structure", message)


def _shift_problem(book: DescribedWorkbook, sheet: str, shift: Shift) -> Problem:
    effect = ", where there should be none. What is typed there gets no formulas" if shift.by > 0 else ""
    return book.problem(Area(sheet, *shift.cell), "structure", f"{shift}{effect}. {_ADVICE}")


def _repointed_names(book: DescribedWorkbook) -> Iterator[Problem]:
    present = {name.casefold(): area for name, area in book.workbook.bookmarks.items()}
    for name, area in book.manifest.defined.items():
        found = present.get(name.casefold())
        if found and area.height == ALL_ROWS:  # pasted columns may be deleted
            found = found._replace(width=area.width)
        if found != book.now(area):
            what = f"points at {found}" if found else "is missing or points at no cell"
            message = f"The name {name}, which formulas use, {what}. It should point at {book.now(area)}. {_ADVICE}"
            yield book.problem(area, "structure", message)


def _other_differences(book: DescribedWorkbook, name: str, outline: Outline, shift: Shift) -> Iterator[Problem]:
    if shift.by < 0:  # what was deleted would be listed cell by cell
        return
    sheet = book.sheets[name]
    for at in outline.differing(shift):
        cell = Area(name, *shift.moved(at))
        kind, holds = holding(book.engine, cell, wants_formula=at in sheet.formulas)
        held = sheet.formulas.get(at) or shown(sheet.fixed[at])
        yield book.problem(cell, kind, f"Holds {holds}. As built, it held {held}.")
