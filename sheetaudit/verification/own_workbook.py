"""A sheetaudit workbook against the one that its own record describes, and against the evaluator."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sheetaudit.comparison import Mismatch, mismatches
from sheetaudit.errors import plural, quoted
from sheetaudit.evaluator import Results, evaluate
from sheetaudit.inputs.vocabulary.groups import is_not_recorded
from sheetaudit.inputs.vocabulary.reports import is_total
from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.model.decisions import SETTINGS
from sheetaudit.model.record import RECORD_SHEET, DamagedRecord
from sheetaudit.sheets import lay_out
from sheetaudit.stored.reopen import Reopened, reopen
from sheetaudit.stored.typed import Fault, Typed, edits, read_typed
from sheetaudit.verification import structure
from sheetaudit.verification.report import Problem, Verification
from sheetaudit.workbook.engine import Calculated
from sheetaudit.workbook.layout import Position, Sheet
from sheetaudit.workbook.references import Area
from sheetaudit.workbook.stored_values import are_alike, stored_at


class Change(NamedTuple):
    cell: Area  # by the name that its sheet was built with
    kind: str
    holds: str
    should_hold: str
    value: Calculated


def verify_workbook(path: Path) -> Verification:
    try:
        return _Inspection(reopen(path)).run()
    except DamagedRecord as error:
        return Verification(0, [Problem(f"{RECORD_SHEET}!A1", "structure", f"{error} Nothing else can be checked.")])


class _Inspection:
    def __init__(self, workbook: Reopened):
        self.workbook, self.book = workbook, lay_out(workbook.as_built)
        self.names = structure.sheet_names(self.book, workbook)
        self.renamed = {name: now for name, now in self.names.items() if name != now}
        self.engine = workbook.engine.knowing(self.names)
        self.report = Verification(self.book.formula_count)

    def run(self) -> Verification:
        self._note_sheets()
        suspects = {sheet: list(self._suspects(sheet)) for sheet in self.book.sheets if sheet.name in self.names}
        if self._is_broken([sheet for sheet, cells in suspects.items() if cells]):
            return self.report
        typed = read_typed(self.workbook)
        if self.book.bare:  # its settings are fixed cells, which are put back below
            typed.study = replace(typed.study, decisions=self.workbook.as_built.decisions)
        faults = typed.faults + self._doubtful_names(typed)
        has_counts = all(attribute.groups for attribute in typed.study.counts.attributes)
        has_counts &= any(any(row.counts) for row in typed.study.counts.blocks[0].rows)
        results = evaluate(typed.study) if has_counts and not faults else {}
        wrong = list(mismatches(self.book, self.engine, results))
        stale = list(self._stale())
        values = {
            Area(sheet.name, *at): self.engine.value(sheet.name, *at)
            for sheet, cells in suspects.items()
            for at in cells
        }
        changes = [change for cell, value in values.items() if (change := self._restore(cell, value))]
        if changes:
            self.engine.calculate()
        self._report_counts(faults, results, bool(changes), wrong)
        check_fails = self.engine.at(self.book.names.cells["problems"]) != 0
        for change in changes:
            self._report_change(change, wrong, len(changes), was_compared=bool(results) and not check_fails)
        changed = {change.cell for change in changes}
        # While a check fails, programs may differ on what they make of impossible counts.
        for cell, stored in [] if check_fails else stale:
            # What a changed formula's dependents store is still right, and is not a second fault.
            if cell not in changed and not are_alike(stored, right := self.engine.at(cell)):
                effect = "Previews and Protected View show the stored value. Recalculate and save."
                self._problem(
                    cell, "stale", f"Stores {_shown(stored)}, but its formula gives {_shown(right)}. {effect}"
                )
        self._note_edits(typed)
        return self.report

    def _problem(self, cell: Area, kind: str, message: str) -> None:
        self.report.problems.append(
            Problem(str(cell._replace(sheet=self.names.get(cell.sheet, cell.sheet))), kind, message)
        )

    def _note_sheets(self) -> None:
        self.report.notes += [
            f"The sheet {quoted(name)} is now called {quoted(now)}." for name, now in self.renamed.items()
        ]
        added = [name for name in self.workbook.engine.sheets if name not in self.names.values()]
        self.report.notes += [f"The sheet {quoted(name)} was added, and is not checked." for name in added]

    def _expected(self, sheet: Sheet, at: Position) -> str:
        formula = sheet.formulas[at]
        return structure.with_sheet_names(formula, self.renamed) if self.renamed and "!" in formula else formula

    def _suspects(self, sheet: Sheet) -> Iterator[Position]:
        """Cells that differ to the letter. Some may only be spelled another way."""
        for at in sheet.formulas:
            found = self.engine.formula(sheet.name, *at) or ""
            if found != (expected := self._expected(sheet, at)) and _unquoted(found) != _unquoted(expected):
                yield at
        for at, value in structure.fixed_values(sheet):
            held = self.engine.value(sheet.name, *at)
            # Whoever renames a sheet may also rename it in the text of the Formulas sheet.
            if self.renamed and sheet.name == "Formulas" and "!" in str(value):
                continue
            if held != value and structure.fixed_text(held) != structure.fixed_text(value):
                yield at

    def _is_broken(self, suspects: list[Sheet]) -> bool:
        outlines = {sheet.name: structure.Outline(sheet, self.engine, sheet.name) for sheet in suspects}
        shifts = {name: shift for name, outline in outlines.items() if (shift := outline.shift())}
        missing = [sheet.name for sheet in self.book.sheets if sheet.name not in self.names]
        advice = "Results cannot be checked until it is undone; or run sheetaudit build on this file."
        for name in missing:
            self._problem(Area(name, 0, 0), "structure", f"The sheet {quoted(name)} is missing. {advice}")
        for name, shift in shifts.items():
            effect = ", where there should be none. What is typed there gets no formulas" * (shift.by > 0)
            self._problem(Area(name, *shift.cell), "structure", f"{shift}{effect}. {advice}")
        if shifts or missing:
            for name, outline in outlines.items():
                shift, sheet = shifts.get(name, structure.Shift(0, 0, 0)), self.book.sheet(name)
                for at in outline.differing(shift) if shift.by >= 0 and not missing else []:
                    cell = Area(name, *shift.moved(at))
                    kind, holds = self._holding(cell, at in sheet.formulas)
                    self._problem(
                        cell,
                        kind,
                        f"Holds {holds}. As built, it held {sheet.formulas.get(at) or _shown(sheet.values[at])}.",
                    )
        return bool(shifts or missing)

    def _holding(self, cell: Area, wants_formula: bool) -> tuple[str, str]:
        formula, value = self.engine.formula(cell.sheet, cell.top, cell.left), self.engine.at(cell)
        if formula:
            return "formula_changed" if wants_formula else "fixed_cell_changed", _without_intersections(formula)
        if not wants_formula:
            return "fixed_cell_changed", _shown(value)
        return (
            ("formula_cleared", "nothing")
            if value is None
            else ("formula_pasted_over", f"the typed value {_shown(value)}")
        )

    def _restore(self, cell: Area, value: Calculated) -> Change | None:
        """Put back what was built, in memory alone, and say what differed once the engine has parsed both."""
        sheet, at = self.book.sheet(cell.sheet), (cell.top, cell.left)
        kind, holds = self._holding(cell, at in sheet.formulas)
        if at not in sheet.formulas:
            self.engine.set(sheet.name, *at, sheet.values[at])
            return Change(cell, kind, holds, _shown(sheet.values[at]), value)
        expected = self._expected(sheet, at)
        self.engine.set(sheet.name, *at, expected, formula=True)
        is_same = _without_intersections(self.engine.formula(sheet.name, *at) or "") == holds
        return None if is_same else Change(cell, kind, holds, expected, value)

    def _stale(self) -> Iterator[tuple[Area, Calculated]]:
        for sheet in self.book.sheets:
            grid = self.workbook.stored[self.names[sheet.name]]
            for at in sheet.formulas:
                stored, found = stored_at(grid, *at), self.engine.value(sheet.name, *at)
                if stored is not None and not are_alike(stored, found):
                    yield Area(sheet.name, *at), stored

    def _doubtful_names(self, typed: Typed) -> list[Fault]:
        built = {group for attribute in self.workbook.as_built.counts.attributes for group in attribute.groups}
        built |= {NOT_RECORDED, ""}
        advice = f'is not a group. Leave totals out, and count people with no category under "{NOT_RECORDED}".'
        return [
            Fault(cell, f"{quoted(label)} {advice}")
            for (key, label), cell in typed.label_cells.items()
            if key in typed.study.counts.names and label not in built
            if is_not_recorded(label) or is_total(label)
        ]

    def _report_counts(self, faults: list[Fault], results: Results, was_changed: bool, wrong: list[Mismatch]) -> None:
        for cell, message in faults:
            self.report.problems.append(
                Problem(str(cell), "impossible_count", f"{message} No result can be relied on.")
            )
        if faults:
            return
        if self.engine.at(self.book.names.cells["problems"]) != 0:
            wrong.clear()
            message = str(self.engine.at(self.book.names.cells["first_problem"]))
            row = re.match(r"(.+), row (\d+): ", message)
            cell = Area(row[1], int(row[2]) - 1, 0) if row else self.book.names.cells["overall_check"]
            self._problem(cell, "check_fails", f"{message} No result can be relied on.")
            return
        for mismatch in mismatches(self.book, self.engine, results) if was_changed else wrong:
            self._problem(mismatch.cell, "wrong_result", f"{mismatch}.")

    def _report_change(self, change: Change, wrong: list[Mismatch], changes: int, was_compared: bool) -> None:
        right = self.engine.at(change.cell)
        if change.kind == "fixed_cell_changed":
            effect = ""
        elif are_alike(change.value or "", right or ""):
            effect = " It gives the right value now, but may not for other counts."
        else:
            effect = f" It gives {_shown(change.value)}, where the right value is {_shown(right)}."
        cause = "This makes" if changes == 1 else "Together, the changes make"
        if wrong:
            example = next((each for each in wrong if each.field == "four_fifths"), wrong[0])
            effect += f" {cause} {plural(len(wrong), 'result')} wrong: {example}."
        elif was_compared:
            effect += " No rate, ratio, flag or test is wrong because of it."
        self._problem(change.cell, change.kind, f"Holds {change.holds}, but should hold {change.should_hold}.{effect}")

    def _note_edits(self, typed: Typed) -> None:
        built, notes = self.workbook.as_built, self.report.notes
        if not built.blank and not typed.faults:
            notes += [f"Edited counts. {change}" for change in edits(built.counts, typed.study.counts)]
        for name in SETTINGS:
            before, after = (float(getattr(study.decisions, name)) for study in (built, typed.study))
            notes += [f"The setting {name.replace('_', '-')} was changed from {before:g} to {after:g}."] * (
                before != after
            )


def _without_intersections(formula: str) -> str:
    """The engine marks with @ where one cell is taken from a range. No formula that is built has an @ of its own."""
    return formula.replace("@", "")


def _unquoted(formula: str) -> str:
    return _without_intersections(formula).replace("'", "")


def _shown(value: Calculated) -> str:
    return "nothing" if value in (None, "") else quoted(value) if isinstance(value, str) else f"{value:.10g}"
