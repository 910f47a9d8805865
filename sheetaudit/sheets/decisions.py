"""The Decisions sheet: what was settled before any number."""

from sheetaudit.model.decisions import SETTINGS
from sheetaudit.model.record import NOTES, bookmark
from sheetaudit.model.study import FORMAT_VERSION, Topic
from sheetaudit.model.toml import toml_line
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.layout import Book, Sheet, Value
from sheetaudit.workbook.references import Area

_SETTINGS = (
    Field("threshold", "Threshold", style="percent", meaning="An impact ratio below this is flagged."),
    Field("alpha", "Alpha", style="percent2", meaning="A gap is significant when its p value is below this."),
    Field(
        "small",
        "Small group",
        style="count",
        meaning="A group with fewer people is marked. If it is also under 5 people or 2% of its table, it is set "
        "aside: it keeps its figures and flag, but cannot be the top group.",
    ),
    Field("min_share", "Minimum share", style="percent", meaning="A group under this share of its table is set aside."),
)
_NOTE_CELLS = 3
_LONGEST_TEXT = 1500


def place(plan: Plan, sheet: Sheet) -> None:
    study, source = plan.study, plan.study.source
    sheet.widths |= {0: 26, 1: 13, 2: 74}
    plan.title(sheet, "Decisions", "What was settled before any number was worked out.")
    sheet.heading("Who and what was counted")
    for topic, text in _decided(plan):
        _entry(sheet, topic.value, text)
    sheet.heading("Settings")
    _place_settings(plan, sheet)
    sheet.heading("Source")
    for file in source.files:
        _entry(sheet, "File", file.name)
        _entry(sheet, "SHA-256", file.sha256 or "None: the counts did not come from a file.")
    _entry(sheet, "Format version", str(FORMAT_VERSION))
    if not study.blank:
        _place_rows(plan, sheet)
    given = {key: value for key, value in study.decisions.given().items() if key.replace("-", "_") not in SETTINGS}
    if given and not study.blank:
        sheet.heading("Options given, as a decisions file would have them")
        for key, value in given.items():
            sheet.line(toml_line(key, value)[:_LONGEST_TEXT], "text row")
    _place_notes(plan, sheet)


def bookmark_sheets(book: Book) -> None:
    """So that each sheet is found again after it is renamed."""
    for number, sheet in enumerate(book.sheets, 1):
        book.bookmarks[bookmark("sheet", number)] = Area(sheet.name, 0, 0)


def _decided(plan: Plan) -> list[tuple[Topic, str]]:
    study, process = plan.study, plan.process
    notes: list[tuple[Topic, str]] = list(study.source.notes)
    if process.funnel:
        less = ", less any who withdrew there" if process.withdrawals else ""
        notes.append((Topic.BASE, f"At each step, those who reached the stage before{less}."))
        notes.append((Topic.STAGES, "As typed." if study.blank else ", then ".join(process.stages) + "."))
    typed = "as listed on the Groups sheet" if study.paste_words else "as typed"
    for name in study.counts.names:
        groups = next(each.groups for each in study.counts.attributes if each.name == name)
        notes.append((Topic.CATEGORIES, f"{name}: {typed if study.blank else '; '.join(groups)}."))
    notes += [(Topic.CATEGORIES, f"{name} is compared with {group}.") for name, group in study.references.items()]
    if study.counts.has_grids:
        notes.append(
            (Topic.ALSO, "Names are locked, because the blocks of counts must line up. Build again to change them.")
        )
    unsaid = {
        Topic.BASE: "Everyone in the counts. People whose category is not recorded are in no group and no ratio.",
        Topic.OUTCOME: "Going on to the next stage." if process.funnel else "Being selected.",
        Topic.STAGES: "One decision."
        if len(process.steps) == 1
        else "; ".join(step.name for step in process.steps) + ".",
        Topic.COHORT: "No dates were applied. The counts are taken to be one cohort.",
        Topic.MERGES: "None.",
        Topic.UNRECORDED: "No label.",
    }
    if not study.has_applicants:
        del unsaid[Topic.OUTCOME], unsaid[Topic.STAGES]
    notes += [note for note in unsaid.items() if note[0] not in {topic for topic, _ in notes}]
    return sorted(notes, key=lambda note: list(Topic).index(note[0]))


def _entry(sheet: Sheet, label: str, text: Value, style: str = "text row") -> Area:
    row = sheet.row
    is_repeated = label == next(
        (sheet.values[above, 0] for above in range(row - 1, 0, -1) if sheet.values.get((above, 0))), ""
    )
    sheet.put((row, 0), None if is_repeated else label, "text strong row")
    sheet.spans[row, 1] = 0
    sheet.row += 1
    if isinstance(text, str) and "input" not in style and len(text) > _LONGEST_TEXT:
        text = text[:_LONGEST_TEXT] + "..."
    return sheet.put((row, 1), text, style, length=180 if "input" in style else 0)


def _place_settings(plan: Plan, sheet: Sheet) -> None:
    book = plan.book
    for item in (each for each in _SETTINGS if each.name in plan.study.settings):
        row, meaning = sheet.row, item.meaning
        sheet.row += 1
        if item.name in book.names.cells:
            sheet.place((row, 1), Field("", "", f"{{{item.name}}}", f"{item.style} row", result=item.name))
            meaning += " It is set on Four-fifths." if plan.study.paste_words else " It is set on the first sheet."
        else:
            value = float(getattr(plan.study.decisions, item.name))
            sheet.place((row, 1), item.but(style=f"{item.style} {'row' if book.bare else 'input'}"), book.names, value)
        sheet.put((row, 0), item.label, "text strong row")
        sheet.put((row, 2), meaning, "text indented row")
        book.bookmarks[bookmark(item.name)] = book.names.cells[item.name]
    if book.bare:
        sheet.line("These are locked. To change one, build again with its option, or use the blank workbook.")


def _place_rows(plan: Plan, sheet: Sheet) -> None:
    source = plan.study.source
    left_out = [("Rows left out", number, reason) for reason, number in source.left_out.items()]
    rows = [("Rows counted", source.rows_counted, ""), *(left_out or [("Rows left out", 0, "")])]
    plan.book.names.cells["rows_accounted"] = Area(sheet.name, sheet.row, 1, len(rows))
    for label, number, reason in rows:
        _count_of_rows(sheet, label, Field("", "", style="count row"), number, reason)
    read = Field("rows_read", "", "SUM({rows_accounted})", "count total")
    _count_of_rows(sheet, "Rows read", read, None, "Rows counted, plus rows left out.")


def _count_of_rows(sheet: Sheet, label: str, item: Field, number: int | None, remark: str) -> None:
    line = item.style.split()[-1]
    sheet.put((sheet.row, 0), label, f"text strong {line}")
    sheet.place((sheet.row, 1), item, value=number)
    sheet.put((sheet.row, 2), remark, f"text indented {line}")
    sheet.row += 1


def _place_notes(plan: Plan, sheet: Sheet) -> None:
    """Text whose own cell is gone, such as the justification for a group since merged, is kept here."""
    texts = plan.study.texts
    notes = [
        text if key.startswith(NOTES) else f"{key}: {text}"
        for key, text in texts.items()
        if key not in plan.shown_texts
    ]
    sheet.heading("Your notes, which are kept when the workbook is built again")
    cells = [_entry(sheet, "Notes", note, "text typed input") for note in notes + [""] * (_NOTE_CELLS - len(notes))]
    plan.book.bookmarks[bookmark(NOTES)] = cells[0]._replace(height=len(cells))
