"""The sheets that take a pasted export: where it goes, which columns count, and what their values mean."""

from collections.abc import Sequence

from sheetaudit.model import pasted
from sheetaudit.model.record import bookmark
from sheetaudit.sheets import findings
from sheetaudit.sheets.catalog import pasted as catalog
from sheetaudit.sheets.catalog import pasted_checks
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.layout import Grid, Sheet
from sheetaudit.workbook.references import ALL_ROWS, Area, Key, Link, Scope

PRIVACY = (
    "Once you paste, this workbook holds people's rows. Guard it as you do the export. To share the results, print "
    "the Four-fifths sheet, or run sheetaudit build on this file, which gives a workbook of counts alone."
)
_PASTING = (
    "Copy the export from its header row down, without any title rows, and paste it into cell A1 of the Paste "
    "sheet: one row a person, up to "
    f"{pasted.ROWS:,} rows and {pasted.COLUMNS} columns. Before a new paste, select all of that sheet and press "
    "Delete, or old rows may stay under the new ones and be counted."
)
_OUTCOMES = (
    "Beside each value, pick what it means. Favorable is what a person would want: hired, promoted, or kept in a "
    "layoff. Rows with no decision are left out; the usual words for withdrawn and pending count as that unless you "
    "pick otherwise."
)
_GROUPS = (
    "Most values need nothing. F, Female and Woman are one group, and the usual words for not recorded are known. To "
    "rename a value, pick Rename and type the new name. To merge values, give them the same name."
)
_SPARE_COLUMNS = 256
_EARLY_ROWS = 200
_CHOICE = Field("choice", "Your choice", style="text typed input indented", width=50)
_NEW_NAME = Field("new_name", "New name", style="text typed input indented", width=22)


def place(plan: Plan) -> None:
    book, words = plan.book, plan.study.paste_words
    assert words
    _place_start(plan, book.add_sheet("Start", portrait=True))
    paste = book.add_sheet("Paste")
    paste.is_for_pasting = True
    # Whole columns, and more than are read, so that deleting some rows or columns harms no formula.
    book.names.cells["pasted"] = book.bookmarks[bookmark("pasted")] = Area(paste.name, 0, 0, ALL_ROWS, _SPARE_COLUMNS)
    book.names.defined |= {"pasted": "Pasted", "group_column": "GroupColumn", "outcome_column": "OutcomeColumn"}
    _place_values(plan, "outcome", _OUTCOMES, pasted.OUTCOMES, [_CHOICE, catalog.MEANING], pasted.MEANINGS)
    groups = _place_values(
        plan, "group", _GROUPS, pasted.GROUPS, [_CHOICE, _NEW_NAME, catalog.GROUP_NAME], pasted.TREATMENTS
    ).add(catalog.GROUP_WORKINGS)
    book.bookmarks[bookmark("new names")] = groups.area("new_name")
    book.names.cells["typed_groups"] = groups.area("counted_as")
    _place_pairs(plan)
    _place_words(plan, words)
    _place_rows(plan)
    for label, formula in pasted_checks.checks(plan.study.decisions.spare).items():
        plan.check(label, formula)


def _place_start(plan: Plan, sheet: Sheet) -> None:
    names = plan.book.names
    sheet.widths |= {0: 40, 1: 30, 2: 30}
    plan.title(sheet, "Adverse impact from a list of applicants")
    sheet.line(PRIVACY, "text strong")
    plan.status(sheet)
    sheet.heading("1. Paste the export")
    sheet.line(_PASTING, "text")
    sheet.heading("2. Pick two columns from the lists")
    labels = {"group": "Group column, such as Sex or Race", "outcome": "Outcome column, such as Status"}
    sheet.panel([Field(f"{side}_pick", label, style="text typed input") for side, label in labels.items()], names)
    sheet.heading("3. Say what the values mean")
    _link(sheet, "On Outcomes, pick what each outcome means.", "Outcomes")
    _link(sheet, "On Groups, check the groups, and rename or merge any.", "Groups")
    sheet.heading("4. Read the result")
    findings.place_verdict(plan, sheet, is_first=False)
    _link(sheet, "Four-fifths has the rates, the ratios and the findings.", "Four-fifths")
    sheet.heading("Every row accounted for")
    account = Scope(names, pasted.ACCOUNT)
    sheet.panel(catalog.ACCOUNT, account)
    names.cells |= account.cells
    sheet.printed_rows, sheet.printed_columns, sheet.one_page = sheet.row, 3, True
    headers = _place_headers(plan, sheet)
    for side in labels:
        cell = plan.book.bookmarks[bookmark(side, "column")] = names.cells[f"{side}_pick"]
        sheet.choices[cell.top, cell.left] = headers


def _link(sheet: Sheet, text: str, target: str) -> None:
    cell = sheet.line(text, "text link")
    sheet.links[cell.top, cell.left] = Area(target, 0, 0)


def _place_headers(plan: Plan, sheet: Sheet) -> Area:
    sheet.row += 2
    sheet.line("The pasted headers, for the lists above")
    sheet.row += 1
    table = sheet.grid(pasted.COLUMNS, header=False)
    table.add(catalog.HEADERS, {"column_number": range(1, pasted.COLUMNS + 1)})
    plan.book.names.links["headers"] = Link(table)
    # An empty cell's list opens at its first empty entry, so one stands at the top.
    return table.area("header")._replace(top=table.top - 1, height=table.size + 1)


def _place_values(plan: Plan, side: str, about: str, key: Key, columns: Sequence[Field], kinds: Sequence[str]) -> Grid:
    name = f"{side.capitalize()}s"
    sheet = plan.add_sheet(name, name, about, listed_as=about, portrait=True)
    table = sheet.grid(pasted.VALUES, key=key)
    empty = [None] * table.size
    table.add([*catalog.value_columns(side), *columns], {"choice": empty, "new_name": empty})
    sheet.printed_columns, sheet.frozen, sheet.one_page = table.width, (table.top, 0), True
    sheet.fits_typing = True
    sheet.lengths[table.top - 2, 0] = 240  # the check's messages quote values
    table.width += 1
    table.add(catalog.value_workings(side, kinds), {"place": range(1, table.size + 1)})
    options = table.area("option0", f"option{len(kinds) - 1}")
    for row in range(table.top, table.top + table.size):
        sheet.choices[row, table.columns["choice"]] = options._replace(top=row, height=1)
    sheet.highlight(table.area("counted_as"), f'{{counted_as}}="{pasted.UNEXPLAINED}"', "problem", table)
    plan.book.names.links[side] = Link(table)
    plan.book.bookmarks[bookmark(side, "choices")] = table.area("choice")
    return table


def _place_pairs(plan: Plan) -> None:
    names = plan.book.names
    sheet = plan.add_workings("Pairs", "Each different pair of group and outcome in the pasted rows.")
    sheet.widths[0] = 34
    picks = [*catalog.picked("group"), *catalog.picked("outcome"), catalog.READY]
    sheet.panel(workings(catalog.HEADER_COUNT, picks, catalog.ROWS_READ, catalog.HAS_SEXES), names)
    sheet.row += 1
    names.links["pairs"] = Link(sheet.grid(pasted.PAIRS).add(catalog.PAIR_COLUMNS))


def _place_words(plan: Plan, words: pasted.Words) -> None:
    sheet, links = (
        plan.add_workings("Words", "The words whose meaning need not be picked."),
        plan.book.names.links,
    )
    for side, label, listed in (
        ("outcome", "No decision", words.no_decision),
        ("group", "Not recorded", words.not_recorded),
    ):
        in_order = sorted(filter(None, listed))  # MATCH takes the nearest
        columns = [Field("word", label, width=34), Field("is_start", "With any ending", style="word", width=16)]
        values = {
            "word": [word.removesuffix(pasted.ANY_ENDING) for word in in_order],
            "is_start": ["yes" if word.endswith(pasted.ANY_ENDING) else "no" for word in in_order],
        }
        links[f"{side}_words"] = Link(sheet.grid(len(in_order)).add(workings(columns), values))
        sheet.row += 1
    ranks = {
        word: rank for first, sex in ((10, words.female), (20, words.male)) for rank, word in enumerate(sex, first)
    }
    columns = [Field("word", "Sexes"), Field("rank", "Rank", style="index")]
    table = sheet.grid(len(ranks)).add(workings(columns), {"word": list(ranks), "rank": list(ranks.values())})
    links["sexes"] = Link(table)


def _place_rows(plan: Plan) -> None:
    """It has no title, so that its rows have the numbers of those on Paste."""
    sheet = plan.book.add_sheet("Rows", workings=True)
    table = sheet.grid(pasted.ROWS).add(catalog.ROW_COLUMNS)
    table.cells["early_pairs"] = table.area("pair")._replace(height=_EARLY_ROWS)
    plan.book.names.links["row"] = Link(table)
    sheet.printed_rows, sheet.frozen = 1, (1, 0)
