"""A workbook is verified by its own manifest, whatever this version would lay out."""

import json
from dataclasses import replace
from types import SimpleNamespace

import openpyxl
import pytest
from cells import count_cell, figure
from helpers import APEX, WORKED, rewritten, text_of, typed, values
from openpyxl.workbook.defined_name import DefinedName

import sheetaudit
from sheetaudit import analyses
from sheetaudit.evaluator.records import tell
from sheetaudit.model import record
from sheetaudit.model.tellings import Telling, Tone
from sheetaudit.stored.reopen import reopen
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.layout import Grid, Sheet
from sheetaudit.workbook.manifest import packed, unpacked

HIDES_A_STEP = "Sex,Applied,Screened,Hired\nMen,240,200,20\nWomen,160,40,14\n"


def with_manifest(path, change):
    """A copy whose manifest is change(its text)."""
    book = openpyxl.load_workbook(path)
    cells = [cell for cell in book[record.RECORD_SHEET]["A"] if str(cell.value).startswith(record.MANIFEST)]
    lines = record.fenced(record.MANIFEST, change(record.unfenced(record.MANIFEST, [cell.value for cell in cells])))
    assert len(lines) <= len(cells) + 1
    for cell in cells:
        cell.value = None
    for row, line in enumerate(lines, cells[0].row):
        book[record.RECORD_SHEET].cell(row, 1, line)
    book.save(target := path.with_name("changed.xlsx"))
    return target


def setting(*keys, to):
    """A change to one value in the manifest's JSON."""

    def change(text):
        part = whole = json.loads(unpacked(text, 10**8))
        for key in keys[:-1]:
            part = part[key]
        part[keys[-1]] = to
        return packed(json.dumps(whole))

    return change


def test_a_workbook_built_before_a_change_of_layout_verifies_clean(workbook, monkeypatch):
    before = workbook(APEX)
    put, add = Sheet.put, Grid.add

    def reworded(sheet, at, value, style, length=0):
        return put(sheet, at, f"{value}, reworded" if style == "title" else value, style, length)

    def with_a_column(grid, fields, *rest, **options):
        fields = list(fields)
        if "four_fifths" in [item.name for item in fields]:
            fields.insert(-1, Field("rate_again", "A new column", "{rate}", "percent", result="rate"))
        return add(grid, fields, *rest, **options)

    monkeypatch.setattr(Sheet, "put", reworded)
    monkeypatch.setattr(Grid, "add", with_a_column)
    after = workbook(APEX)
    for path, is_changed in ((before, False), (after, True)):
        text = "\n".join(map(text_of, values(path)))
        assert ("reworded" in text, "A new column" in text) == (is_changed, is_changed)
        report = sheetaudit.verify(path)
        assert (report.problems, report.notes) == ([], [])


def test_a_claim_that_the_evaluator_has_no_figure_for_is_a_note(workbook):
    report = sheetaudit.verify(with_manifest(workbook(WORKED), setting("claims", 0, 1, to="a_figure_since_dropped")))
    assert (report.problems, len(report.notes)) == ([], 1)
    assert "no figure of its own" in report.notes[0]


def test_an_analysis_that_was_dropped_is_a_note(workbook, monkeypatch):
    path = workbook(HIDES_A_STEP)
    monkeypatch.setattr(analyses, "ANALYSES", [each for each in analyses.ANALYSES if each.name != "funnel"])
    report = sheetaudit.verify(path)
    assert (report.problems, len(report.notes)) == ([], 1)


def test_an_analysis_that_was_added_is_not_expected_of_an_earlier_workbook(workbook, monkeypatch):
    def evaluate(study, results):
        tell(results, Telling("later", Tone.STRONG, place=1), [{"weight": 1}])

    path = workbook(APEX)
    later = SimpleNamespace(applies=bool, evaluator=SimpleNamespace(evaluate=evaluate))
    monkeypatch.setattr(analyses, "ANALYSES", [*analyses.ANALYSES, later])
    report = sheetaudit.verify(path)
    assert (report.problems, report.notes) == ([], [])


def test_a_formula_that_the_manifest_agrees_with_is_still_held_to_the_evaluator(workbook):
    path = workbook(WORKED)
    manifest, cell = reopen(path).manifest, figure(path, "Impact ratio", 2)
    (area,) = [claim.area for claim in manifest.claims if str(claim.area.cell(2)) == cell]
    sheet = manifest.sheet(area.sheet)
    runs = [run for run in sheet.runs if (run.top, run.left) != (area.top, area.left)]
    sheets = [replace(each, runs=runs) if each is sheet else each for each in manifest.sheets]
    forged = with_manifest(typed(path, {cell: 0.9}), lambda _: replace(manifest, sheets=sheets).to_text())
    assert (cell, "wrong_result") in {(each.cell, each.kind) for each in sheetaudit.verify(forged).problems}


DAMAGES = {
    "missing": lambda text: "",
    "cut short": lambda text: text[:-400],
    "not base64": lambda text: "é" + text,
    "not an object": lambda text: packed("[1]"),
    "nested without end": lambda text: packed("[" * 100_000),
    "too many formulas": setting("sheets", 0, 1, to=[[0, column, 10**6, "=1", []] for column in range(3)]),
    "a run off the sheet": setting("sheets", 0, 1, 0, 2, to=10**12),
    "a pattern that pads": setting("sheets", 0, 1, 0, to=[0, 0, 1, "={0:9999999999}", [1]]),
    "a cell before the first": setting("sheets", 0, 2, 0, 0, to=-5),
    "no landmarks": setting("landmarks", to={}),
    "a claim on no sheet": setting("claims", 0, 0, 0, to="Nowhere"),
    "a claim with no sense": setting("claims", 0, 4, to={"what": 1}),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_manifest_is_a_problem_that_building_again_cures(workbook, tmp_path, damage):
    path = with_manifest(workbook(WORKED), DAMAGES[damage])
    (problem,) = sheetaudit.verify(path).problems
    assert (problem.kind, "manifest" in problem.message) == ("structure", True)
    assert sheetaudit.verify(sheetaudit.audit(path).to_excel(tmp_path / "again.xlsx")).ok


def test_a_manifest_is_not_unpacked_past_its_limit(workbook, monkeypatch):
    monkeypatch.setattr("sheetaudit.stored.sound_manifest.MOST_BYTES", 1000)
    (problem,) = sheetaudit.verify(workbook(WORKED)).problems
    assert "too large" in problem.message


@pytest.mark.parametrize(
    ("old", "new"),
    [("[800,312]", "[800,300]"), ('"format":2', '"format":1'), ('"Read as"', '"Else"'), ('"blocks":[', '"blocks":')],
)
def test_an_edited_record_is_a_problem_and_is_not_built_from(workbook, old, new):
    path = rewritten(workbook(WORKED), lambda _, xml: xml.replace(old, new))
    (problem,) = sheetaudit.verify(path).problems
    assert (problem.kind, "record" in problem.message) == ("structure", True)
    with pytest.raises(sheetaudit.InputError, match="record"):
        sheetaudit.audit(path)


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_name_that_formulas_use_must_point_where_it_did(workbook, is_deleted):
    built, name = reopen(workbook(APEX)), record.bookmark("threshold")
    manifest = replace(built.manifest, defined={**built.manifest.defined, name: built.bookmarks[name]})
    path = with_manifest(built.path, lambda _: manifest.to_text())
    assert sheetaudit.verify(path).ok
    book = openpyxl.load_workbook(path)
    del book.defined_names[name]
    if not is_deleted:
        book.defined_names[name] = DefinedName(name, attr_text=count_cell(path, 0, 1))
    book.save(path)
    (problem,) = sheetaudit.verify(path).problems
    assert (problem.kind, name in problem.message) == ("structure", True)
