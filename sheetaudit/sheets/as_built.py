"""A locked copy of the counts as they were read, and the record and manifest that sheetaudit reads back."""

from sheetaudit.model import record
from sheetaudit.sheets.catalog.phrases import UNDEFINED_WORDS
from sheetaudit.sheets.plan import Plan, TypedCounts
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.layout import Grid, Sheet
from sheetaudit.workbook.manifest import Manifest, SheetManifest
from sheetaudit.workbook.references import Scope

_NAMES_CHANGED = (
    "IF(SUMPRODUCT(--({typed_names}<>{built_names}))>0,"
    '"A locked name on the Counts sheet was changed. Put it back as it is on the As built sheet.","")'
)
_LANDMARKS = ("problems", "first_problem", "overall_check", "edits")


def place(plan: Plan, sheet: Sheet) -> None:
    about = "The counts as they were when this workbook was built. The first sheet says if any were edited."
    if plan.study.blank:
        about = "This workbook was built empty."
    plan.title(sheet, "As built", about)
    sheet.printed_rows, sheet.printed_columns = sheet.row, 4
    differences = ["{header_count}"] if plan.study.paste_words else []
    for number, typed in enumerate(plan.typed):
        copy, first, last = _place_copy(plan, sheet, typed), typed.columns[0].name, typed.columns[-1].name
        plan.book.names.cells |= {
            f"typed{number}": typed.grid.area(first, last),
            f"built{number}": copy.area(first, last),
        }
        differences.append(f"SUMPRODUCT(--({{typed{number}}}<>{{built{number}}}))")
    sheet.row += 1
    parts = [
        Field(f"edits{at}", f"Cells edited in part {at + 1}", each, "count") for at, each in enumerate(differences)
    ]
    sheet.panel(workings(parts), plan.book.names)
    plan.book.names.cells["edited_parts"] = plan.book.names.cells["edits0"]._replace(height=len(parts))
    sheet.panel(workings(Field("edits", "Cells edited in all", "SUM({edited_parts})", "count strong")), plan.book.names)
    sheet.heading("For sheetaudit to read back. Do not change it.")


def _place_copy(plan: Plan, sheet: Sheet, typed: TypedCounts) -> Grid:
    grid, columns, block = typed
    sheet.row += grid.header
    rows = range(grid.top, grid.top + grid.size)
    values = {item.name: [grid.on.values[row, grid.columns[item.name]] for row in rows] for item in columns}
    locked = [item.but(style=item.style.split()[0], live_label="", width=max(13, item.width)) for item in columns]
    copy = sheet.grid(grid.size, header=grid.header).add(locked, values)
    if plan.study.counts.has_grids:
        scope, names = Scope(), (columns[0].name, columns[len(block.keys) - 1].name)
        scope.cells = {"typed_names": grid.area(*names), "built_names": copy.area(*names)}
        plan.check(f"Names by {' and '.join(block.keys)}", _NAMES_CHANGED, scope)
    return copy


def place_record(plan: Plan, sheet: Sheet) -> Manifest:
    """Last of all, since the manifest describes every other cell."""
    book, text = plan.book, record.to_text(plan.study)
    manifest = Manifest(
        [_described(each) for each in book.sheets],
        book.claims,
        {name: book.names.cells[name] for name in _LANDMARKS},
        book.defined,
        UNDEFINED_WORDS,
        book.bare,
        record.digest(text),
    )
    for line in [*record.fenced(record.RECORD, text), *record.fenced(record.MANIFEST, manifest.to_text())]:
        book.bookmarks.setdefault(record.bookmark("record"), sheet.line(line, "record"))
    return manifest


def _described(sheet: Sheet) -> SheetManifest:
    fixed = {
        at: value for at, value in sheet.values.items() if value is not None and value != "" and not sheet.is_input(at)
    }
    return SheetManifest(sheet.name, sheet.runs, fixed)
