"""A workbook beside its manifest, with each sheet under the name that it was built with."""

from sheetaudit.errors import quoted
from sheetaudit.model.record import bookmark
from sheetaudit.stored.reopen import Reopened
from sheetaudit.verification.report import Problem
from sheetaudit.workbook.manifest import Manifest
from sheetaudit.workbook.references import Area


class DescribedWorkbook:
    def __init__(self, workbook: Reopened, manifest: Manifest):
        self.workbook, self.manifest = workbook, manifest
        self.names = _names_now(manifest, workbook)
        self.renamed = {name: now for name, now in self.names.items() if name != now}
        self.engine = workbook.engine.under_names(self.names)
        self.sheets = {sheet.name: sheet for sheet in manifest.sheets if sheet.name in self.names}

    def now(self, cell: Area) -> Area:
        return cell._replace(sheet=self.names.get(cell.sheet, cell.sheet))

    def problem(self, cell: Area, kind: str, message: str) -> Problem:
        return Problem(str(self.now(cell)), kind, message)

    def notes_on_sheets(self) -> list[str]:
        notes = [f"The sheet {quoted(name)} is now called {quoted(now)}." for name, now in self.renamed.items()]
        added = [name for name in self.workbook.engine.sheets if name not in self.names.values()]
        return notes + [f"The sheet {quoted(name)} was added, and is not checked." for name in added]


def _names_now(manifest: Manifest, workbook: Reopened) -> dict[str, str]:
    """What each sheet is called now. One that is gone is left out."""
    engine, names = workbook.engine, {}
    for number, sheet in enumerate(manifest.sheets, 1):
        if mark := workbook.bookmarks.get(bookmark("sheet", number)):
            names[sheet.name] = mark.sheet
        elif sheet.name in engine.sheets:
            names[sheet.name] = sheet.name
    # Some libraries rename a sheet and leave its bookmark behind.
    for sheet in manifest.sheets:
        title = sheet.fixed.get((0, 0), "")
        alike = [now for now in engine.sheets if now not in names.values() and engine.value(now, 0, 0) == title]
        if alike:
            names.setdefault(sheet.name, alike[0])
    return names
