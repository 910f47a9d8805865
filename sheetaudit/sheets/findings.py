"""Every sentence in one register, and lists that draw on it with the most serious first."""

from sheetaudit.sheets.catalog import findings as catalog
from sheetaudit.sheets.plan import HOW_TO_READ, Plan
from sheetaudit.workbook.fields import Field, Live
from sheetaudit.workbook.layout import Sheet, stacked
from sheetaudit.workbook.references import Area, Link, Scope

MOST_SERIOUS = 6


def place(plan: Plan) -> None:
    book = plan.book
    listing = book.add_sheet("Findings") if _most_sentences(plan) > MOST_SERIOUS else None
    sheet = book.add_sheet("Sentences", workings=True)
    plan.title(sheet, "Sentences", "Each finding is put together here from its parts, which stand to the right.")
    tables = [
        sheet.table(size, scope, header=not number).add(kind.fields(_length(plan)))
        for number, (kind, scope, size) in enumerate(plan.findings)
    ]
    book.names.links["register"] = Link(stacked(tables))
    sheet.printed_columns, sheet.frozen = 2, (3, 0)

    workings = plan.workings
    workings.row += 1
    rows = [workings.table(1, table, header=not number) for number, table in enumerate(plan.impact.values())]
    book.names.links["tables"] = Link(stacked([row.add(catalog.TABLE_TALLIES) for row in rows]))
    workings.row += 1
    workings.panel(catalog.TALLIES, book.names)
    if listing:
        _place_all(plan, listing)


def place_most_serious(plan: Plan, sheet: Sheet) -> None:
    sheet.line(catalog.HEADLINE)
    shown = min(MOST_SERIOUS, _most_sentences(plan))
    cells = [
        sheet.line(Live(catalog.ranked(str(rank))), "sentence", length=_length(plan)) for rank in range(1, shown + 1)
    ]
    if cells:
        _highlight(sheet, cells[0]._replace(height=shown))
    if _most_sentences(plan) > MOST_SERIOUS:
        sheet.line(Live(catalog.more_than(shown)))


def _place_all(plan: Plan, sheet: Sheet) -> None:
    plan.title(sheet, "Findings", "Every comparison, the most serious first. " + HOW_TO_READ, status=True)
    plan.contents[sheet.name] = "Every comparison in words, the most serious first."
    size = _most_sentences(plan)
    table = sheet.table(size)
    sentence = Field("finding", "Finding", catalog.ranked("{rank}"), width=150, length=_length(plan))
    table.add([Field("rank", "Rank", style="text left", width=6), sentence], {"rank": range(1, size + 1)})
    _highlight(sheet, table.area("finding"))
    sheet.frozen = (table.top, 0)


def _most_sentences(plan: Plan) -> int:
    return sum(size - kind.compares for kind, _, size in plan.findings)


def _length(plan: Plan) -> int:
    names = max(len(attribute.name) for attribute in plan.study.counts.attributes)
    return 300 + 2 * plan.book.label_length + 2 * names


def _highlight(sheet: Sheet, sentences: Area) -> None:
    scope = Scope(None, sheet.name, sentences.top, sentences.height)
    scope.columns["text"] = sentences.left
    is_quiet = f'LEFT({{text}},{len(catalog.NO_FINDING)})="{catalog.NO_FINDING}"'
    sheet.highlight(sentences, is_quiet, "quiet", scope)
    sheet.highlight(sentences, f'AND({{text}}<>"",NOT({is_quiet}))', "finding", scope)
