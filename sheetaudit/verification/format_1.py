"""A workbook of format 1 has no manifest, so it gets the checks that need no layout."""

from collections.abc import Iterator

from sheetaudit.model.record import bookmark
from sheetaudit.stored.reopen import Reopened
from sheetaudit.verification.entries import UNRELIABLE, cell_at_fault, check_entries
from sheetaudit.verification.format_1_tables import wrong_figures
from sheetaudit.verification.report import Problem, Verification
from sheetaudit.verification.stale import stale_cells, stale_problems
from sheetaudit.workbook.references import Area

_LIMITS = (
    "This workbook has format 1, which does not record its own formulas. Its counts, its stored values, and the rates, "
    "ratios and flags in its tables of groups were checked. Changed formulas and headings, inserted rows, tests, "
    "pooled ratios, error rates and sentences could not be. To upgrade it, run: sheetaudit build {name} -o new.xlsx"
)


def verify_format_1(workbook: Reopened) -> Verification:
    engine, sheets, entries = workbook.engine, _own_sheets(workbook), check_entries(workbook)
    filled = engine.filled()
    formulas = {sheet: [at for at in filled[sheet] if engine.formula(sheet, *at)] for sheet in sheets}
    fixed = [Area(sheet, *at) for sheet in sheets for at in sorted(set(filled[sheet]) - set(formulas[sheet]))]
    problems = entries.problems or list(_failing_check(workbook, fixed))
    if not problems:  # programs may differ on what they make of impossible counts
        problems += wrong_figures(engine, fixed, entries)
        for sheet, cells in formulas.items():
            problems += stale_problems(workbook, stale_cells(workbook, sheet, cells))
    name = f'"{workbook.path.name}"' if " " in workbook.path.name else workbook.path.name
    return Verification(sum(map(len, formulas.values())), problems, [_LIMITS.format(name=name), *entries.notes])


def _own_sheets(workbook: Reopened) -> list[str]:
    """In the order built. If one has lost its bookmark, it may be any of the others."""
    prefix = bookmark("sheet", "")
    numbers = {name.removeprefix(prefix): area.sheet for name, area in workbook.bookmarks.items()}
    marked = {int(number): sheet for number, sheet in numbers.items() if number.isdecimal()}
    sheets = [marked[number] for number in sorted(marked)]
    if max(marked, default=1) > len(marked):
        sheets += workbook.engine.sheets
    return list(dict.fromkeys(sheets))


def _failing_check(workbook: Reopened, fixed: list[Area]) -> Iterator[Problem]:
    engine = workbook.engine
    for label in fixed:
        if engine.at(label) == "Checks that fail" and engine.at(label.cell(1)) == "The first of them":
            count, message = label.cell(0, 1), str(engine.at(label.cell(1, 1)))
            if engine.at(count) != 0:
                cell = cell_at_fault(message, engine.sheets) or count
                yield Problem(str(cell), "check_fails", f"{message} {UNRELIABLE}")
