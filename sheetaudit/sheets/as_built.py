"""A locked copy of the counts as they were read, and the record from which the workbook can be built again."""

from sheetaudit.model.record import bookmark, to_lines
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.layout import Sheet
from sheetaudit.workbook.references import Scope

_NAMES_CHANGED = (
    "IF(SUMPRODUCT(--({typed_names}<>{built_names}))>0,"
    '"A locked name on the Counts sheet was changed. Put it back as it is on the As built sheet.","")'
)


def place(plan: Plan, sheet: Sheet) -> None:
    plan.title(
        sheet, "As built", "The counts as they were read from the source. The first sheet says if any were edited."
    )
    differences = []
    for number, (typed, columns, block) in enumerate(plan.typed):
        sheet.row += typed.header
        copy = sheet.table(typed.size, header=typed.header)
        rows = range(typed.top, typed.top + typed.size)
        values = {item.name: [typed.on.values[row, typed.columns[item.name]] for row in rows] for item in columns}
        copy.add(
            [item.but(style=item.style.split()[0], live_label="", width=max(13, item.width)) for item in columns],
            values,
        )
        first, last = columns[0].name, columns[-1].name
        plan.book.names.cells |= {f"typed{number}": typed.area(first, last), f"built{number}": copy.area(first, last)}
        differences.append(f"SUMPRODUCT(--({{typed{number}}}<>{{built{number}}}))")
        if plan.study.counts.has_grids:
            scope, last = Scope(), columns[len(block.keys) - 1].name
            scope.cells = {"typed_names": typed.area(first, last), "built_names": copy.area(first, last)}
            plan.check(f"Names by {' and '.join(block.keys)}", _NAMES_CHANGED, scope)
    sheet.row += 1
    edits = [Field(f"edits{number}", "Cells edited", formula, "count") for number, formula in enumerate(differences)]
    top = sheet.row
    sheet.panel(
        [item.but(label=f"Cells edited in part {number}") for number, item in enumerate(edits, 1)], plan.book.names
    )
    plan.book.names.cells["edited_parts"] = plan.book.names.cells["edits0"]._replace(top=top, height=len(edits))
    sheet.panel([Field("edits", "Cells edited in all", "SUM({edited_parts})", "count strong")], plan.book.names)
    sheet.printed_rows = sheet.row
    sheet.portrait = len(sheet.widths) <= 6
    sheet.heading("For sheetaudit to read back. Do not change it.")
    for line in to_lines(plan.study):
        cell = sheet.line(line, "record")
        plan.book.bookmarks.setdefault(bookmark("record"), cell)
