import random
import re
import shutil
import zipfile
from html import escape, unescape

import ironcalc
import openpyxl
import pytest
from cells import content, count_cell, counts_typed, figure, holding, marked, moved
from helpers import APEX, WORKED, everything_in, rewritten, typed
from samples import COMMITTED, OUTPUTS, TEMPLATES

import sheetaudit
from sheetaudit.model.record import RECORD_SHEET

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


def drawn_faults(draw, cells):
    faults = {}
    for kind in ["formula_pasted_over", "formula_changed", "formula_cleared", "shortened", "stale"] * 2:
        usable = [(part, cell) for part, cell in cells if kind != "shortened" or shortened(cell[4]) != cell[4]]
        part, cell = draw.choice([each for each in usable if kind != "formula_pasted_over" or each[1][5]])
        faults[part, cell[1]] = kind
    return faults


def test_planted_faults_are_all_found_at_their_cells(copy):
    draw, names = random.Random(copy.name), openpyxl.load_workbook(copy, read_only=True).sheetnames
    with zipfile.ZipFile(copy) as archive:
        parts = {f"xl/worksheets/sheet{number}.xml": name for number, name in enumerate(names, 1)}
        cells = [(part, cell) for part in parts for cell in FORMULA_CELL.finditer(archive.read(part).decode())]
    for _ in range(2):
        faults = drawn_faults(draw, cells)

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
    model = ironcalc.load_from_xlsx(str(path := workbook(WORKED)))
    third = count_cell(path, 2, 0)
    sheet, _, address = third.rpartition("!")
    model.insert_rows(openpyxl.load_workbook(path).sheetnames.index(sheet), int(address[1:]), 1)
    model.evaluate()
    model.save_to_xlsx(str(tmp_path / "inserted.xlsx"))
    assert found(tmp_path / "inserted.xlsx") == {(third, "structure")}


def test_resaving_raises_no_alarm(libreoffice, tmp_path):
    copies = [shutil.copy(path, tmp_path / path.name) for path in COMMITTED]
    for path in [*libreoffice(*copies), *(typed(path, {}) for path in copies)]:
        report = sheetaudit.verify(path)
        assert (report.problems, report.notes) == ([], []), path.name
        assert report.formulas > 100


def test_new_counts_notes_and_sheets_are_not_problems(workbook, libreoffice):
    def rename(_, xml):
        return xml.replace('name="Counts"', 'name="Q1\'s counts"').replace("Counts!", "'Q1''s counts'!")

    built = workbook(APEX)
    changes = {count_cell(built, 0, 1): 250, marked(built, "sheet", 1, row=1, column=60): "Seen"}
    path = rewritten(typed(built, changes), rename)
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

    path = workbook(WORKED)
    cells = [figure(path, "Selection rate", row) for row in range(4)]
    first, *others = (content(path, cell)[1:] for cell in cells)
    rates = ":".join(cell.rpartition("!")[2] for cell in (cells[0], cells[-1]))

    def respell(part, xml):
        if "worksheets" not in part:
            return xml
        xml = xml.replace(f"<f>{first}</f>", f'<f t="shared" ref="{rates}" si="0">{first}</f>')
        for other in others:
            xml = xml.replace(f"<f>{other}</f>", '<f t="shared" si="0"/>')
        xml = re.sub(r"<f>SUM\(([$\w:]+)\)</f>", r'<f ca="1">SUM( \1 )</f>', xml)
        xml = re.sub(r"<f>(MAX\([$\w:]+\))</f>", r"<f>_xlfn.SINGLE(\1)</f>", xml)
        return re.sub(r"\b([A-Za-z]+)!(?=\$)", r"'\1'!", xml).replace(" 1,720", " 1.720")

    respelled = rewritten(path, respell)
    assert 't="shared"' in everything_in(respelled)
    assert found(respelled) == set()


def test_a_problem_says_what_is_there_what_should_be_and_the_effect(workbook):
    built = workbook(WORKED)
    ratio, flag = figure(built, "Impact ratio", 2), figure(built, "Four-fifths check", 2)
    path = typed(built, {ratio: "=0.28/0.3477"})
    before = path.read_bytes()
    (problem,) = sheetaudit.verify(path).problems
    assert problem.cell == ratio
    assert all(words in problem.message for words in ("=0.28/0.3477", content(built, ratio), "0.805", "0.7179", flag))
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("top", "left", "row", "kind"),
    [
        (1, 2, [501], "impossible_count"),
        (1, 2, [None], "impossible_count"),
        (1, 2, [1.5], "impossible_count"),
        (5, 0, ["E", 200, 10], "impossible_count"),
        (1, 1, ["500"], "impossible_count"),
        (1, 0, ["Declined to say"], "impossible_count"),
        (1, 0, ["A"], "check_fails"),
    ],
)
def test_faults_among_the_counts(workbook, top, left, row, kind):
    path = workbook(WORKED)
    assert found(typed(path, counts_typed(path, [row], top, left))) == {(count_cell(path, top, left), kind)}


def test_counts_that_the_short_formulas_do_not_suit_fail_the_check(workbook):
    path = workbook(WORKED)
    (problem,) = sheetaudit.verify(typed(path, counts_typed(path, [[1, 1]], 3, 1))).problems
    assert problem.kind == "check_fails"


def test_a_changed_fixed_cell_is_found(workbook):
    path = workbook(WORKED)
    header, as_built = figure(path, "Selection rate", -1), holding(path, RECORD_SHEET, 800)
    for cell, value in {marked(path, "threshold"): 0.7, header: "Rejection rate", as_built: 801}.items():
        assert found(typed(path, {cell: value})) == {(cell, "fixed_cell_changed")}


def test_a_deleted_sheet_row_or_inserted_column_breaks_the_structure(workbook):
    path = workbook(APEX)
    for change, cell in [
        (lambda book: book.remove(book["Comparisons"]), "Comparisons!A1"),
        (lambda book: book.remove(book[RECORD_SHEET]), f"{RECORD_SHEET}!A1"),
        (lambda book: book["Checks"].delete_rows(8), "Checks!A8"),
        (lambda book: book["Comparisons"].insert_cols(3), "Comparisons!C1"),
    ]:
        book = openpyxl.load_workbook(path)
        change(book)
        book.save(broken := path.with_name("broken.xlsx"))
        assert found(broken) == {(cell, "structure")}


@pytest.mark.parametrize("name", ["tool_scores", "berkeley_1973", "local_law_144"])
def test_new_settings_raise_no_alarm(tmp_path, name):
    path = shutil.copy(OUTPUTS / f"{name}.xlsx", tmp_path / "copy.xlsx")
    report = sheetaudit.verify(typed(path, {marked(path, "threshold"): 0.9, marked(path, "small"): 100}))
    assert (report.problems, len(report.notes)) == ([], 2)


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
    def filled(name, rows, left=0, stages=5):
        path = shutil.copy(TEMPLATES / f"blank_{name}.xlsx", tmp_path / f"{name}{stages}.xlsx")
        cleared = {moved(marked(path, "stages"), 0, at): None for at in range(stages, 5)}
        return typed(path, counts_typed(path, rows, 0, left) | cleared)

    paths = [
        filled("four_fifths", [["Men", 100, 50], ["Women", 100, 30], [2024]]),
        filled("funnel", [["Men", 9, 5], ["Women", 9, 3]], stages=2),
        filled("funnel", [["Men", 90, 50, 20], [None], ["Women", 90, 30, 5]], stages=3),
        filled("local_law_144", [[90, 50], [90, 30]], left=2),
    ]
    for path in [*paths, *libreoffice(*paths)]:
        report = sheetaudit.verify(path)
        assert (report.problems, report.notes) == ([], []), path.name


def test_a_change_is_not_called_harmless_when_results_could_not_be_compared(workbook):
    path = workbook(WORKED)
    changes = {count_cell(path, 1, 2): 501, figure(path, "Impact ratio", 2): 1}
    problems = sheetaudit.verify(typed(path, changes)).problems
    assert [problem.kind for problem in problems] == ["impossible_count", "formula_pasted_over"]
    assert "No rate" not in problems[1].message
