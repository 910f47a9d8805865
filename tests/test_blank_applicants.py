"""The workbook for pasted rows counts them as a build does, or says why it cannot."""

import csv
import random
import shutil

import openpyxl
import pytest
from helpers import counts, everything_in, rewritten, text_of
from samples import TEMPLATES

import sheetaudit
from sheetaudit.blanks import BLANKS
from sheetaudit.inputs.vocabulary.groups import is_not_recorded
from sheetaudit.model import pasted
from sheetaudit.model.pasted import FAVORABLE, NOT_FAVORABLE, RENAME, option
from sheetaudit.model.record import bookmark
from sheetaudit.workbook.engine import Engine, calculated
from sheetaudit.workbook.stored_values import stored_grids

BLANK = TEMPLATES / "blank_applicants.xlsx"
MEANINGS = [option(FAVORABLE, "Status", "Hired"), option(NOT_FAVORABLE, "Status", "Rejected")]
SMALL = [["Sex", "Status"], ["Male", "Hired"], ["Female", "Rejected"], ["Female", "Hired"]]


def export(size):
    draw = random.Random(1)
    sexes = ["Female", "Male"] * 4 + ["F", "woman", " MALE ", "M", "Male\u00a0", "Prefer not to say", "N/A", "?", None]
    statuses = ["Hired", "Rejected", "Rejected", "rejected ", "Withdrew - other job", "In review"]
    rows = [[f"person{at}", draw.choice(sexes), draw.choice(statuses)] for at in range(size - 2)]
    return [["ID", "Sex", "Status"], ["first", "Female", "Hired"], ["second", "Male", "Rejected"], *rows]


def entries(rows, group="Sex", outcome="Status", meanings=MEANINGS, choices=(), names=()):
    """Rows of cells, by the bookmark at whose corner they go."""
    columns = {"group column": [group], "outcome column": [outcome], "outcome choices": meanings}
    columns |= {"group choices": choices, "new names": names}
    return {"pasted": rows} | {name: [[value] for value in values] for name, values in columns.items()}


def cells_of(typed, marks):
    for name, rows in typed.items():
        for r, row in enumerate(rows):
            yield from ((marks[bookmark(name)].cell(r, c), value) for c, value in enumerate(row) if value is not None)


@pytest.fixture(scope="module")
def engine():
    return Engine(BLANK.read_bytes())


@pytest.fixture(scope="module")
def fill(engine, tmp_path_factory):
    book, folder = openpyxl.load_workbook(BLANK), tmp_path_factory.mktemp("pasted")

    def save(name, typed):
        cells = [
            book[at.sheet].cell(at.top + 1, at.left + 1, value) for at, value in cells_of(typed, engine.bookmarks())
        ]
        book.save(folder / name)
        for cell in cells:
            cell.value = None
        return folder / name

    return save


def table(engine):
    rows = ([engine.value("Four-fifths", row, column) for column in range(3)] for row in range(3, 23))
    return {name: (applicants, selected) for name, applicants, selected in rows if name}


def stored_table(path):
    rows = stored_grids(path)["Four-fifths"][3:23]
    return {name: (applicants, selected) for name, applicants, selected, *_ in rows if name}


@pytest.fixture(scope="module")
def filled(fill, libreoffice):
    """A full sheet of ordinary rows, and a few rows of values that formulas could misread."""
    groups = ["<40", "A*", "AB", "?", "A?", "~A", 40, ">=40", "A~*", "old"]
    odd = [["Band", "Hired"], *([group, row < at] for at, group in enumerate(groups, 1) for row in range(12))]
    meanings = [option(FAVORABLE, "Hired", "TRUE"), option(NOT_FAVORABLE, "Hired", "FALSE")]
    choices = [None] * 3 + [option(pasted.OWN_GROUP, "Band", "?")] + [None] * 5 + [option(RENAME, "Band", "old")]
    typed = entries([*odd[:5], [], *odd[5:]], "Band", "Hired", meanings, choices, [None] * 9 + [">=40"])
    return libreoffice(fill("full.xlsx", entries(export(pasted.ROWS))), fill("odd.xlsx", typed))


def test_a_pasted_export_gives_the_counts_of_a_build_and_builds_without_its_rows(filled, tmp_path):
    with (tmp_path / "export.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(export(pasted.ROWS))
    direct = sheetaudit.audit(tmp_path / "export.csv")
    rows = stored_grids(filled[0])["Four-fifths"]
    assert stored_table(filled[0]) == counts(direct)
    assert (rows[0][0], rows[1][0]) == ("Input check: every pasted row is accounted for.", direct.verdict)
    again = sheetaudit.audit(filled[0])
    assert (counts(again), again.rows["read"]) == (counts(direct), pasted.ROWS)
    assert again.rows["counted"] == direct.rows["counted"]
    assert "person1" not in everything_in(again.to_excel(tmp_path / "counts.xlsx"))


def test_odd_values_are_matched_as_they_are(filled):
    expected = {name: (12, at) for at, name in enumerate(["<40", "A*", "AB", "?", "A?", "~A", "40", ">=40", "A~*"], 1)}
    assert stored_table(filled[1]) == table(calculated(filled[1])) == expected | {">=40": (24, 18)}


def test_verify_is_clean_for_the_blank_and_for_what_libreoffice_calculated(filled):
    for path in (BLANK, *filled):
        report = sheetaudit.verify(path)
        assert (report.problems, report.notes) == ([], []), path.name


def test_verify_counts_the_rows_itself(fill, tmp_path):
    path = shutil.copy(fill("small.xlsx", entries(SMALL)), tmp_path / "small.xlsx")
    tampered = rewritten(path, lambda _, xml: xml.replace("<f>IF(Pairs!", "<f>IF(FALSE*Pairs!", 1))
    (problem,) = (each for each in sheetaudit.verify(tampered).problems if each.cell == "Rows!A2")
    assert problem.kind == "formula_changed"
    assert "wrong" in problem.message


def test_a_build_refuses_a_value_that_is_not_explained(fill):
    with pytest.raises(sheetaudit.InputError, match='"Rejected" in "Status" is not explained'):
        sheetaudit.audit(fill("open.xlsx", entries(SMALL, meanings=MEANINGS[:1])))


PROBLEMS = {
    "pick the group column": entries(SMALL, group=None),
    "No pasted header is called Gender": entries(SMALL, group="Gender"),
    "two different columns": entries(SMALL, group="Status"),
    "must be in row 1": entries([[], *SMALL]),
    "more than 100 columns": entries([[*SMALL[0], *range(99)], *SMALL[1:]]),
    "More than one pasted column is called Sex": entries([["Sex", "Status", "sex "], *SMALL[1:]]),
    '"Hired" is not explained yet': entries(SMALL, meanings=[]),
    '"(blank)" is not explained yet': entries([*SMALL, ["Male"]]),
    '"U" is not explained yet': entries([*SMALL, ["U", "Hired"]]),
    'beside "Rejected" was made for another value': entries([SMALL[0], *SMALL[2:]]),
    'beside "Hired" was made for another value or column': entries([["Sex", "Before"], *SMALL[1:]], outcome="Before"),
    'beside "Male" was made for another': entries(SMALL, choices=[option(RENAME, "Sex", "Female")], names=["Women"]),
    "A new name goes with Rename": entries(SMALL, names=["Women"]),
    '"Total" is not a group': entries([*SMALL, ["Total", "Hired"]]),
    "two attributes": entries([*SMALL, ["White", "Hired"]]),
    "rows past the first 20,000": entries([*SMALL, *[[]] * (pasted.ROWS + 500), ["Male", "Hired"]]),
    "row 5: a picked column holds an error": entries([*SMALL, ["Male", "=1/0"]]),
    "Sex has more than 40 different values": entries([*SMALL, *([f"code {at}", "Hired"] for at in range(39))]),
    "more than 20 groups": entries([*SMALL, *([f"code {at}", "Hired"] for at in range(19))]),
}


@pytest.mark.parametrize("message", PROBLEMS)
def test_the_check_names_the_problem_and_withholds_the_results(engine, message):
    cells = dict(cells_of(PROBLEMS[message], engine.bookmarks()))
    for cell, value in cells.items():
        engine.set(cell, value, formula=str(value).startswith("="))
    engine.calculate()
    status, verdict, shown = engine.value("Four-fifths", 0, 0), engine.value("Four-fifths", 1, 0), table(engine)
    for cell in cells:
        engine.set(cell, None)
    assert message in status
    assert (verdict.startswith("There is no verdict"), shown) == (True, {})


def test_it_says_that_it_holds_rows_and_leaves_room_to_paste():
    book = openpyxl.load_workbook(BLANK, read_only=True, data_only=True)
    assert book.sheetnames[:5] == ["Start", "Paste", "Outcomes", "Groups", "Four-fifths"]
    assert "holds people's rows" in text_of(book["Start"])
    assert text_of(book["Paste"]) == ""


@pytest.mark.parametrize(
    "label", ["I don't wish to answer", "Declined", "Not Specified", "Unknown race", "White", "Non"]
)
def test_its_words_are_those_of_a_build(label):
    words = BLANKS[BLANK.name].paste_words
    (value,) = pasted.Pasted(words, pasted.Column("Race"), pasted.Column("Status"), {(label, ""): 1}).groups.values()
    assert (value.counted_as == "Not recorded") == is_not_recorded(label)
