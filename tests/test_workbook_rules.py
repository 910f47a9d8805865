"""What makes a workbook fit to audit by eye, over every committed one."""

import re
import zipfile
from functools import cache

import openpyxl
import pytest
import samples
from helpers import assert_same_results, everything_in, formula_values
from openpyxl.cell import MergedCell
from openpyxl.formula.translate import Translator

from sheetaudit.workbook.engine import Engine

FUNCTIONS = {
    *("ABS", "AND", "CHIDIST", "COUNT", "COUNTA", "COUNTIF", "COUNTIFS", "EXP", "FIXED", "IF", "INDEX", "INT"),
    *("ISERROR", "ISNUMBER", "LARGE", "LEFT", "LEN", "MATCH", "MAX", "MID", "MIN", "N", "NORMSDIST", "NORMSINV"),
    *("OR", "PRODUCT", "RIGHT", "ROUND", "ROUNDDOWN", "ROUNDUP", "ROW", "ROWS", "SEARCH", "SQRT", "SUM", "SUMIF"),
    *("SUMPRODUCT", "TRIM", "BINOMDIST", "CHOOSE", "TDIST", "CLEAN", "FIND", "LN", "SMALL", "SUBSTITUTE"),
    *("ISLOGICAL", "LOWER", "OFFSET"),
}
TEXT = re.compile(r'"(?:[^"]|"")*"')
SHEET = re.compile(r"'(?:[^']|'')+'!|\w+!")
COMPARISON = re.compile(r"(?<![A-Z])\([^()]*[<>=][^()]*\)")
load = cache(openpyxl.load_workbook)
pytestmark = pytest.mark.parametrize("path", samples.COMMITTED, ids=lambda path: path.stem)


def formula_cells(path):
    return [cell for sheet in load(path) for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]


def test_the_committed_workbook_is_what_the_code_builds(path, tmp_path):
    def contents(book):
        return {
            (sheet.title, cell.coordinate): (cell.value, cell.number_format)
            for sheet in book
            for row in sheet
            for cell in row
        }

    samples.rebuild(path, tmp_path / path.name)
    assert contents(load(path)) == contents(load(tmp_path / path.name)), "Run: python tests/samples.py"
    assert_same_results(path, tmp_path / path.name)


def test_every_formula_has_a_stored_value_that_libreoffice_confirms(path, libreoffice):
    assert len(re.findall(r'(?: t="str"><f[^<]*(?:</f>)?<v>|(?:</f>|si="\d+"/>)<v>[-\d])', everything_in(path))) == len(
        formula_cells(path)
    )
    assert not [where for where, value in formula_values(path).items() if str(value).startswith("#")]
    assert_same_results(path, *libreoffice(path))


def test_formulas_are_short_locked_and_use_old_functions(path):
    for cell in formula_cells(path):
        bare = SHEET.sub("", TEXT.sub('""', cell.value))
        assert set(re.findall(r"([A-Z][A-Z.]*)\(", bare)) <= FUNCTIONS, cell
        assert all(len(text) <= 255 for text in TEXT.findall(cell.value)), cell
        is_wordy = "&" in bare or any(len(text) > 20 for text in TEXT.findall(cell.value))
        is_working = cell.parent.title in ("Counts", "Checks", "Pooling", "Workings")  # checks, and sums over ranges
        assert len(bare) <= (2000 if is_wordy else 500 if is_working else 160), (cell, cell.value)
        assert cell.protection.locked, cell
        assert not cell.protection.hidden, cell


def test_the_engine_keeps_the_parentheses_of_a_comparison(path):
    """IronCalc drops those around a comparison that is itself compared, and then calculates something else."""
    engine = Engine(path.read_bytes())
    for cell in formula_cells(path):
        parsed = engine.formula(cell.parent.title, cell.row - 1, cell.column - 1)
        assert len(COMPARISON.findall(parsed)) == len(COMPARISON.findall(cell.value)), (cell.value, parsed)


def test_a_column_of_a_table_holds_one_formula(path):
    # These list one table or stage to a row, or line up with a table that has rows between.
    exempt = ("Summary", "Funnel", "Workings", "Checks", "Strata", "Pooling", "Comparisons", "Jobs", "Trend")
    checked = 0
    for cell in formula_cells(path):
        above = cell.offset(row=-1) if cell.row > 1 else cell
        in_table = all(each.border.bottom and each.border.bottom.style == "thin" for each in (cell, above))
        is_line_of_text = isinstance(cell.offset(column=1), MergedCell)
        if in_table and not is_line_of_text and above.data_type == "f" and cell.parent.title not in exempt:
            assert Translator(above.value, above.coordinate).translate_formula(cell.coordinate) == cell.value, cell
            checked += 1
    assert checked > 20


def test_nothing_is_hidden_and_protection_leaves_room_to_work(path):
    for sheet in load(path):
        if sheet.title == "Paste":  # empty, and pasted cells bring their own locks
            assert (sheet.sheet_state, sheet.protection.sheet) == ("visible", False)
            continue
        assert sheet.sheet_state == "visible"
        assert not any(size.hidden for size in [*sheet.row_dimensions.values(), *sheet.column_dimensions.values()])
        locks = sheet.protection
        assert (locks.sheet, locks.password) == (True, None)
        assert not any([locks.formatColumns, locks.formatRows, locks.autoFilter, locks.objects])
        assert sheet.sheet_properties.pageSetUpPr.fitToPage
        assert {cell.font.name for row in sheet for cell in row if cell.value is not None} == {"Calibri"}
    assert not any("vba" in name.lower() for name in zipfile.ZipFile(path).namelist())


def test_no_conditional_format_refers_to_another_sheet(path):
    """Excel stores those in another part of the file."""
    rules = [rule for sheet in load(path) for each in sheet.conditional_formatting for rule in each.rules]
    assert rules
    assert not [rule.formula for rule in rules if "!" in rule.formula[0]]


def test_charts_have_alt_text_and_counts_are_validated(path):
    xml = everything_in(path)
    assert xml.count("<c:chartSpace") == len(re.findall(r'<xdr:cNvPr [^>]*descr="[^"]{20}', xml))
    for sheet in load(path):
        validated = [rule.sqref for rule in sheet.data_validations.dataValidation]
        for cell in (
            cell for row in sheet for cell in row if not cell.protection.locked and cell.number_format == "#,##0"
        ):
            assert any(cell.coordinate in ranges for ranges in validated), cell


def test_the_formulas_sheet_shows_what_its_links_hold(path):
    book = load(path)
    rows = list(book["Formulas"].iter_rows(min_row=4))
    assert len(rows) > 15
    for _, _, formula, link in rows:
        sheet, _, address = link.hyperlink.location.rpartition("!")
        assert (formula.data_type, formula.value) == ("s", book[sheet.strip("'")][address].value)
