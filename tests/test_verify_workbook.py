import random
import re
import shutil
import zipfile
from html import escape, unescape

import ironcalc
import openpyxl
import pytest
from helpers import APEX, WORKED, block, rewritten, typed
from samples import COMMITTED, TEMPLATES

import sheetaudit

FORMULA_CELL = re.compile(r'<c r="([A-Z]+\d+)" s="(\d+)"( t="str")?><f>([^<]*)</f><v>([^<]*)</v></c>')
RANGE = re.compile(r"(\$[A-Z]+\$(\d+):\$[A-Z]+\$)(\d+)")


def shortened(formula):
    return RANGE.sub(lambda found: f"{found[1]}{max(int(found[2]), int(found[3]) - 1)}", formula, count=1)


def planted(kind, address, style, is_text, formula, value):
    start = f'<c r="{address}" s="{style}"'
    if kind == "formula_cleared":
        return f"{start}/>"
    if kind == "formula_pasted_over":
        return f'{start} t="inlineStr"><is><t>{value}</t></is></c>' if is_text else f"{start}><v>{value}</v></c>"
    if kind == "stale":
        value = "Something else" if is_text else float(value) + 1
    else:
        formula = shortened(formula) if kind == "shortened" else escape(f"IF(1=1,{unescape(formula)},0)", quote=False)
    return f"{start}{is_text or ''}><f>{formula}</f><v>{value}</v></c>"


@pytest.fixture(params=COMMITTED, ids=lambda path: path.stem)
def copy(request, tmp_path):
    return shutil.copy(request.param, tmp_path / request.param.name)


def found(path):
    return {(problem.cell, problem.kind) for problem in sheetaudit.verify(path).problems}


def test_planted_faults_are_all_found_at_their_cells(copy):
    draw, names = random.Random(copy.name), openpyxl.load_workbook(copy, read_only=True).sheetnames
    with zipfile.ZipFile(copy) as archive:
        parts = {f"xl/worksheets/sheet{number}.xml": name for number, name in enumerate(names, 1)}
        cells = [(part, cell) for part in parts for cell in FORMULA_CELL.finditer(archive.read(part).decode())]
    for _ in range(2):
        faults = {}
        for kind in ["formula_pasted_over", "formula_changed", "formula_cleared", "shortened", "stale"] * 2:
            usable = [(part, cell) for part, cell in cells if kind != "shortened" or shortened(cell[4]) != cell[4]]
            part, cell = draw.choice([each for each in usable if kind != "formula_pasted_over" or each[1][5]])
            faults[part, cell[1]] = kind

        def plant(part, xml, faults=faults):
            return FORMULA_CELL.sub(
                lambda c: planted(faults[part, c[1]], *c.groups()) if (part, c[1]) in faults else c[0], xml
            )

        expected = {
            (f"{parts[part]}!{at}", kind.replace("shortened", "formula_changed")) for (part, at), kind in faults.items()
        }
        assert found(rewritten(copy, plant)) == expected


def test_an_inserted_row_is_found_where_it_is(copy):
    draw = random.Random(copy.name)
    for _ in range(2):
        book = openpyxl.load_workbook(copy)
        cell = draw.choice(
            [cell for sheet in book for row in sheet.iter_rows(max_col=5) for cell in row if cell.data_type == "f"]
        )
        sheet, row = cell.parent, cell.row
        for merged in list(sheet.merged_cells.ranges):
            sheet.unmerge_cells(str(merged))
        sheet.insert_rows(row)
        book.save(path := copy.with_name("inserted.xlsx"))
        assert found(path) == {(f"{sheet.title}!A{row}", "structure")}


def test_a_row_inserted_as_excel_does_it_is_one_problem(workbook, tmp_path):
    model = ironcalc.load_from_xlsx(str(workbook(WORKED)))
    model.insert_rows(0, 4, 1)
    model.evaluate()
    model.save_to_xlsx(str(tmp_path / "inserted.xlsx"))
    assert found(tmp_path / "inserted.xlsx") == {("Four-fifths!A4", "structure")}


def test_resaving_raises_no_alarm(libreoffice, tmp_path):
    copies = [shutil.copy(path, tmp_path / path.name) for path in COMMITTED]
    for path in [*libreoffice(*copies), *(typed(path, {}) for path in copies)]:
        report = sheetaudit.verify(path)
        assert (report.problems, report.notes) == ([], []), path.name
        assert report.formulas > 400


def test_new_counts_notes_and_sheets_are_not_problems(workbook, libreoffice):
    def rename(_, xml):
        return xml.replace('name="Counts"', 'name="Q1\'s counts"').replace("Counts!", "'Q1''s counts'!")

    path = typed(rewritten(workbook(APEX), rename), block("Q1's counts", 7, [["Men", 250]]) | {"Summary!K2": "Seen"})
    book = openpyxl.load_workbook(path)
    book.create_sheet("Mine", 0)["A1"] = "=1+1"
    book["Formulas"].title = "How it works"
    book.save(path)
    for saved in (path, *libreoffice(path)):
        report = sheetaudit.verify(saved)
        assert report.ok, report.problems
        assert "Edited counts. Men: Applied was changed from 240 to 250." in report.notes
        assert len(report.notes) == 4


def test_excels_own_spellings_raise_no_alarm(workbook):
    """Shared formulas as ECMA-376 18.3.1.40 has them: the first cell holds the text, and the rest only its index."""

    def respell(part, xml):
        if "worksheets" not in part:
            return xml
        xml = xml.replace("<f>C2/B2</f>", '<f t="shared" ref="D2:D5" si="0">C2/B2</f>')
        xml = re.sub(r"<f>C[3-5]/B[3-5]</f>", '<f t="shared" si="0"/>', xml)
        xml = xml.replace("<f>SUM(B2:B5)</f>", '<f ca="1">SUM( B2:B5 )</f>').replace("Checks!", "'Checks'!")
        return xml.replace("<f>MAX($D$2:$D$5)</f>", "<f>_xlfn.SINGLE(MAX($D$2:$D$5))</f>").replace(
            "of 1,720", "of 1.720"
        )

    assert found(rewritten(workbook(WORKED), respell)) == set()


def test_a_problem_says_what_is_there_what_should_be_and_the_effect(workbook):
    path = typed(workbook(WORKED), {"E4": "=D4/D6"})
    before = path.read_bytes()
    (problem,) = sheetaudit.verify(path).problems
    assert problem.cell == "Four-fifths!E4"
    assert all(words in problem.message for words in ("=D4/D6", "=D4/MAX($D$2:$D$5)", "0.805", "0.7179", "F4"))
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"C3": 501}, ("Four-fifths!C3", "impossible_count")),
        ({"C3": None}, ("Four-fifths!C3", "impossible_count")),
        ({"A7": "E", "B7": 200, "C7": 10}, ("Four-fifths!A7", "impossible_count")),
        ({"B3": "500"}, ("Four-fifths!B3", "impossible_count")),
        ({"A3": "Declined to say"}, ("Four-fifths!A3", "impossible_count")),
        ({"A3": "A"}, ("Four-fifths!A3", "check_fails")),
        ({"B5": 1, "C5": 1}, ("Four-fifths!A20", "check_fails")),
        ({"B8": 0.7}, ("Four-fifths!B8", "fixed_cell_changed")),
        ({"D1": "Rejection rate"}, ("Four-fifths!D1", "fixed_cell_changed")),
        ({"As built!B5": 801}, ("As built!B5", "fixed_cell_changed")),
    ],
)
def test_other_faults(workbook, changes, expected):
    assert found(typed(workbook(WORKED), changes)) == {expected}


def test_a_deleted_sheet_row_or_inserted_column_breaks_the_structure(workbook):
    path = workbook(APEX)
    for change, cell in [
        (lambda book: book.remove(book["Exact test"]), "Exact test!A1"),
        (lambda book: book.remove(book["As built"]), "As built!A1"),
        (lambda book: book["Totals"].delete_rows(8), "Totals!A8"),
        (lambda book: book["Exact test"].insert_cols(3), "Exact test!C1"),
    ]:
        book = openpyxl.load_workbook(path)
        change(book)
        book.save(broken := path.with_name("broken.xlsx"))
        assert found(broken) == {(cell, "structure")}


def test_files_that_cannot_be_checked_get_a_clear_error(workbook, source, tmp_path, monkeypatch):
    whole = workbook(WORKED).read_bytes()
    encrypted = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504) + "EncryptedPackage".encode("utf-16-le")
    with zipfile.ZipFile(tmp_path / "letter.docx", "w") as archive:
        archive.writestr("word/document.xml", "<w/>")
    cases = {
        source(whole[: len(whole) // 2], "cut.xlsx"): "cut short",
        source(encrypted, "locked.xlsx"): "password",
        source(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "picture.xlsx"): "does not read as a table",
        tmp_path / "letter.docx": "not a spreadsheet",
        rewritten(workbook(WORKED), lambda part, xml: xml[:900] if part.endswith("sheet1.xml") else xml): "damaged",
        tmp_path / "absent.xlsx": "Cannot read",
        tmp_path: "not a file",
    }
    for path, words in cases.items():
        with pytest.raises(sheetaudit.InputError, match=words):
            sheetaudit.verify(path)
    monkeypatch.setattr("sheetaudit.model.limits.UNPACKED_BYTES", 1000)
    with pytest.raises(sheetaudit.InputError, match="unpacks to more than"):
        sheetaudit.verify(source(whole, "large.xlsx"))


def test_partly_filled_blank_workbooks_pass(libreoffice, tmp_path):
    fillings = {
        "blank_four_fifths.xlsx": block("Four-fifths", 2, [["Men", 100, 50], ["Women", 100, 30], [2024]]),
        "blank_funnel.xlsx": block("Counts", 6, [[None] * 4], left=4)
        | block("Counts", 7, [["Men", 9, 5], ["Women", 9, 3]]),
        "blank_local_law_144.xlsx": block("Counts", 7, [[90, 50], [90, 30]], left=3),
    }
    paths = [typed(shutil.copy(TEMPLATES / name, tmp_path / name), changes) for name, changes in fillings.items()]
    for path in [*paths, *libreoffice(*paths)]:
        assert found(path) == set()


def test_a_change_is_not_called_harmless_when_results_could_not_be_compared(workbook):
    problems = sheetaudit.verify(typed(workbook(WORKED), {"C3": 501, "E4": 1})).problems
    assert [problem.kind for problem in problems] == ["impossible_count", "formula_pasted_over"]
    assert "No rate" not in problems[1].message
