"""Excel is not tested. Microsoft's validator of its file format and a third engine stand in for it."""

import re
import shutil

import pytest
from helpers import assert_same_results, everything_in, rewritten
from samples import COMMITTED, OUTPUTS, TEMPLATES, audit

SHIPPED = sorted([*OUTPUTS.glob("*.xlsx"), *TEMPLATES.glob("*.xlsx")])
each_workbook = pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
pytestmark = pytest.mark.filterwarnings("ignore:Workbook contains no default style")  # said of Gnumeric's copies


def test_every_shipped_workbook_has_a_known_source():
    assert sorted(COMMITTED) == SHIPPED


@each_workbook
def test_the_open_xml_sdk_finds_no_error(path, schema_errors):
    assert schema_errors(path) == []


def test_the_open_xml_sdk_does_find_a_planted_error(schema_errors, tmp_path):
    copy = shutil.copy(SHIPPED[0], tmp_path / "copy.xlsx")
    broken = rewritten(copy, lambda _, xml: xml.replace("<sheetData>", "<misplaced/><sheetData>"))
    assert {error["errorType"] for error in schema_errors(broken)} == {"Schema"}


@each_workbook
def test_gnumeric_calculates_every_stored_value(path, gnumeric, tmp_path):
    """Its copy has a wrong value beside every formula, so agreement shows that it calculated them all."""
    copy = shutil.copy(path, tmp_path / path.name)
    stale = rewritten(copy, lambda _, xml: re.sub(r"</f><v>[^<]*</v>", "</f><v>-987654</v>", xml))
    assert_same_results(path, gnumeric(stale))


def test_shared_formulas_are_valid_and_give_what_spelled_ones_do(monkeypatch, tmp_path, gnumeric, schema_errors):
    """No shipped workbook is large enough to share them."""
    monkeypatch.setattr("sheetaudit.workbook.store._MOST_SPELLED_OUT", 0)
    path = audit("berkeley_1973").to_excel(tmp_path / "shared.xlsx")
    assert 't="shared"' in everything_in(path)
    assert schema_errors(path) == []
    stale = rewritten(path, lambda _, xml: re.sub(r'(</f>|si="\d+"/>)<v>[^<]*</v>', r"\1<v>-987654</v>", xml))
    assert_same_results(OUTPUTS / "berkeley_1973.xlsx", gnumeric(stale))
