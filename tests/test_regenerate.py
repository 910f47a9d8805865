import shutil
from pathlib import Path

import openpyxl
import pytest
import samples
from helpers import APEX, WORKED, block, counts, find, record, rewritten, tables, text_of, typed, values

import sheetaudit

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("saver", ["openpyxl", "LibreOffice"])
def test_a_resaved_workbook_regenerates_with_nothing_lost(request, tmp_path, saver):
    originals = {name: samples.audit(name) for name in samples.SAMPLES}
    paths = [result.to_excel(tmp_path / f"{name}.xlsx") for name, result in originals.items()]
    resaved = (
        request.getfixturevalue("libreoffice")(*paths)
        if saver == "LibreOffice"
        else [typed(path, {}) for path in paths]
    )
    for original, path in zip(originals.values(), resaved, strict=True):
        assert sheetaudit.audit(path).to_dict() == original.to_dict()


def test_typed_counts_names_and_settings_are_regenerated(workbook, audit):
    path = workbook(APEX, spare=1)
    changes = block(
        "Counts", 7, [["Men", 200, 90, 30, 9, 8], ["Women", 160, 40, 14, 5, 4], ["Nonbinary", 40, 9, 4, 2, 1]]
    )
    changes |= {"Counts!C6": "Phone screen", f"Decisions!B{find(values(path)['Decisions'], 'Threshold').row}": 0.9}
    fresh = (
        APEX.replace("Screened", "Phone screen").replace("240,80,26,7,6", "200,90,30,9,8") + "Nonbinary,40,9,4,2,1\n"
    )
    again = sheetaudit.audit(typed(path, changes))
    assert tables(again) == tables(audit(fresh, threshold=0.9))
    assert any("was built from input.csv" in note for note in again.notes)


def test_counts_that_leave_the_short_formulas_behind_regenerate_guarded(workbook):
    again = sheetaudit.audit(typed(workbook(WORKED), {"B5": 1, "C5": 1, "B17": "=20+5"}))
    assert (record(again, group="D")["set_aside"], record(again, "summary")["not_recorded"]) == (True, 25)


def test_notes_and_justifications_are_kept_even_when_their_group_is_merged(tmp_path):
    path = samples.audit("local_law_144").to_excel(tmp_path / "first.xlsx")
    book = values(path)
    changes = {f"Local Law 144!B{find(book['Local Law 144'], 'Independent auditor').row}": "An audit firm"}
    changes[f"Local Law 144!G{find(book['Local Law 144'], 'Native American or Alaska Native').row}"] = "Too few to rate"
    changes[f"Decisions!B{find(book['Decisions'], 'Notes').row}"] = "Ask counsel"
    edited = typed(path, changes)
    again = values(sheetaudit.audit(edited).to_excel(tmp_path / "again.xlsx"))
    assert {where: again[where.split("!")[0]][where.split("!")[1]].value for where in changes} == changes
    merged = sheetaudit.audit(edited, merge="Native American or Alaska Native=Two or More Races")
    assert counts(merged, attribute="Race")["Two or More Races"] == (254, 114)
    assert "Too few to rate" in text_of(values(merged.to_excel(tmp_path / "merged.xlsx"))["Decisions"])


def test_a_filled_blank_workbook_regenerates(audit, tmp_path):
    blank = shutil.copy(samples.TEMPLATES / "blank_funnel.xlsx", tmp_path / "blank.xlsx")
    with pytest.raises(sheetaudit.InputError, match="no counts yet"):
        sheetaudit.audit(blank)
    rows = [["Men", 240, 80, 26, 7, 6], [None], ["Women", 160, 40, 14, 5, 4]]
    assert tables(sheetaudit.audit(typed(blank, block("Counts", 7, rows)))) == tables(
        audit(APEX.replace("Sex", "Group"))
    )


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"Counts!E8": 15}, "Counts!E8.*Offered is 15"),
        ({"Counts!B7": "many"}, "Counts!B7.*text"),
        ({"Counts!A7": None}, "A7"),
    ],
)
def test_impossible_typed_counts_are_refused_by_cell(workbook, changes, words):
    with pytest.raises(sheetaudit.InputError, match=words):
        sheetaudit.audit(typed(workbook(APEX), changes))


@pytest.mark.parametrize(
    "option", [{"to": "2026-03-31"}, {"only": "Source=Referral"}, {"cutoff": 1}, {"bands": "Age=40"}]
)
def test_decisions_that_need_the_rows_are_refused(option):
    with pytest.raises(sheetaudit.InputError, match="needs the source's rows"):
        sheetaudit.audit(samples.OUTPUTS / "applicant_export.xlsx", **option)


def test_an_earlier_workbook_gives_its_decisions(workbook, source):
    earlier = workbook(WORKED, merge=["D=C", "B=Bee"], threshold=0.9)
    later = source("Group,Applicants,Selected\nA,100,50\nB,100,44\n", "later.csv")
    assert record(sheetaudit.audit(later, decisions=earlier), group="Bee")["four_fifths"] == "Flag"
    assert record(sheetaudit.audit(later, decisions=earlier, threshold=0.8), group="Bee")["four_fifths"] == "OK"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("treshold = 0.9", 'Did you mean "threshold"'),
        ("threshold = 80", "at most 1"),
        ('ll144 = "yes"', "true or false"),
        ("small = 2.5", "whole number"),
        ("outcome = [1, 2]", "must be text"),
        ("group = Sex", "not TOML"),
        ('merge = ["Z=A"]', "no row has that label"),
    ],
)
def test_a_wrong_decisions_file_is_refused(refusal, source, text, words):
    assert words in refusal(WORKED, decisions=source(text, "decisions.toml"))


def test_a_workbook_of_format_1_opens_whole(tmp_path):
    again = sheetaudit.audit(STORED / "format_1.xlsx")
    assert counts(again, attribute="Sex", stage="Hired") == {"Men": (30, 11), "Women": (19, 6)}
    assert record(again, attribute="Sex", stage="Hired", group="Women")["four_fifths"] == "Flag"
    assert "Typed in format 1" in text_of(values(again.to_excel(tmp_path / "again.xlsx"))["Decisions"])
    assert sheetaudit.verify(STORED / "format_1.xlsx").ok


def test_a_later_format_is_refused(workbook):
    later = rewritten(workbook(WORKED), lambda _, xml: xml.replace('{"format":1,', '{"format":2,'))
    with pytest.raises(sheetaudit.InputError, match="later sheetaudit"):
        sheetaudit.audit(later)


def test_a_workbook_without_its_record_is_refused(workbook):
    book = openpyxl.load_workbook(path := workbook(WORKED))
    del book["As built"]
    book.save(path)
    with pytest.raises(sheetaudit.InputError, match="missing or damaged"):
        sheetaudit.audit(path)


def test_a_label_settled_as_not_recorded_stays_so_when_typed(workbook):
    built = workbook(WORKED + "NA,9,1\n", not_recorded="NA", spare=1)
    again = sheetaudit.audit(typed(built, block("Four-fifths", 6, [["NA", 20, 2]])))
    assert record(again, "summary")["not_recorded"] == 29
