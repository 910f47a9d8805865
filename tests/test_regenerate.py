import shutil

import openpyxl
import pytest
import samples
from cells import content, count_cell, counts_typed, holding, marked, moved
from helpers import APEX, WORKED, counts, record, rewritten, tables, text_of, typed, values
from openpyxl.workbook.defined_name import DefinedName

import sheetaudit
from sheetaudit.model.record import RECORD_SHEET, bookmark
from sheetaudit.model.study import FORMAT_VERSION
from sheetaudit.stored.reopen import reopen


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
    rows = [["Men", 200, 90, 30, 9, 8], ["Women", 160, 40, 14, 5, 4], ["Nonbinary", 40, 9, 4, 2, 1]]
    changes = counts_typed(path, rows)
    changes |= {marked(path, "stages", column=1): "Phone screen", marked(path, "threshold"): 0.9}
    fresh = (
        APEX.replace("Screened", "Phone screen").replace("240,80,26,7,6", "200,90,30,9,8") + "Nonbinary,40,9,4,2,1\n"
    )
    again = sheetaudit.audit(typed(path, changes))
    assert tables(again) == tables(audit(fresh, threshold=0.9))
    assert any("was built from input.csv" in note for note in again.notes)


def test_counts_that_leave_the_short_formulas_behind_regenerate_guarded(workbook):
    path = workbook(WORKED)
    changes = counts_typed(path, [[1, 1]], 3, 1) | {marked(path, "counts", 1, "more", column=1): "=20+5"}
    again = sheetaudit.audit(typed(path, changes))
    assert (record(again, group="D")["set_aside"], record(again, "summary")["not_recorded"]) == (True, 25)


def test_notes_and_justifications_are_kept_even_when_their_group_is_merged(tmp_path):
    path = samples.audit("local_law_144").to_excel(tmp_path / "first.xlsx")
    first = marked(path, "categories", 2)
    group = holding(path, first.rpartition("!")[0], "Native American or Alaska Native")
    row = next(row for row in range(9) if moved(first, row) == group)
    changes = {
        marked(path, "text", "Independent auditor"): "An audit firm",
        marked(path, "justifications", 2, row=row): "Too few to rate",
        marked(path, "Notes"): "Ask counsel",
    }
    edited = typed(path, changes)
    again = sheetaudit.audit(edited).to_excel(tmp_path / "again.xlsx")
    assert {where: content(again, where) for where in changes} == changes
    merged = sheetaudit.audit(edited, merge="Native American or Alaska Native=Two or More Races")
    assert counts(merged, attribute="Race")["Two or More Races"] == (254, 114)
    assert "Too few to rate" in text_of(values(merged.to_excel(tmp_path / "merged.xlsx"))["Decisions"])


def test_text_under_any_bookmark_for_text_is_kept(workbook, tmp_path):
    path, name = workbook(WORKED), bookmark("text", "Reviewed by")
    book = openpyxl.load_workbook(path)
    book.create_sheet("Mine")["A1"] = "Counsel"
    book.defined_names[name] = DefinedName(name, attr_text="Mine!$A$1")
    book.save(path)
    again = sheetaudit.audit(path).to_excel(tmp_path / "again.xlsx")
    assert content(again, marked(again, "Notes")) == "Reviewed by: Counsel"


def test_a_block_with_measures_of_its_own_is_read_by_their_rules(tmp_path):
    path = shutil.copy(samples.OUTPUTS / "tool_scores.xlsx", tmp_path / "scores.xlsx")
    number = [block.kind.name for block in reopen(path).as_built.counts.blocks].index("bands") + 1
    people, qualified, scores = (marked(path, "counts", number, column=column) for column in (2, 3, 4))
    report = sheetaudit.verify(typed(path, {scores: 1.25}))
    assert (report.problems, "Sum of scores was changed" in report.notes[0]) == ([], True)
    for cell, value, words in [(people, 1.25, "People is 1.25"), (qualified, 10**6, "more than People")]:
        with pytest.raises(sheetaudit.InputError, match=f"{cell}.*{words}"):
            sheetaudit.audit(typed(path, {cell: value}))


def test_a_filled_blank_workbook_regenerates(audit, tmp_path):
    blank = shutil.copy(samples.TEMPLATES / "blank_funnel.xlsx", tmp_path / "blank.xlsx")
    with pytest.raises(sheetaudit.InputError, match="no counts yet"):
        sheetaudit.audit(blank)
    rows = [["Men", 240, 80, 26, 7, 6], [None], ["Women", 160, 40, 14, 5, 4]]
    assert tables(sheetaudit.audit(typed(blank, counts_typed(blank, rows)))) == tables(
        audit(APEX.replace("Sex", "Group"))
    )


@pytest.mark.parametrize(
    ("row", "column", "value", "words"),
    [(1, 4, 15, "Offered is 15"), (0, 1, "many", "text"), (0, 0, None, "name is missing")],
)
def test_impossible_typed_counts_are_refused_by_cell(workbook, row, column, value, words):
    path = workbook(APEX)
    cell = count_cell(path, row, column)
    with pytest.raises(sheetaudit.InputError, match=f"{cell}.*{words}"):
        sheetaudit.audit(typed(path, {cell: value}))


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


def test_a_later_format_is_refused(workbook, source):
    now, next_one = (f'{{"format":{number},' for number in (FORMAT_VERSION, FORMAT_VERSION + 1))
    later = rewritten(workbook(WORKED), lambda _, xml: xml.replace(now, next_one))
    for use in (sheetaudit.audit, sheetaudit.verify, lambda path: sheetaudit.audit(source(WORKED), decisions=path)):
        with pytest.raises(sheetaudit.InputError, match=f"format {FORMAT_VERSION + 1}, from a later sheetaudit"):
            use(later)


def test_a_workbook_without_its_record_is_refused(workbook):
    book = openpyxl.load_workbook(path := workbook(WORKED))
    del book[RECORD_SHEET]
    book.save(path)
    with pytest.raises(sheetaudit.InputError, match="missing or damaged"):
        sheetaudit.audit(path)


def test_a_label_settled_as_not_recorded_stays_so_when_typed(workbook):
    built = workbook(WORKED + "NA,9,1\n", not_recorded="NA", spare=1)
    again = sheetaudit.audit(typed(built, counts_typed(built, [["NA", 20, 2]], 4)))
    assert record(again, "summary")["not_recorded"] == 29


def test_a_score_cannot_be_left_out_of_a_workbook():
    with pytest.raises(sheetaudit.InputError, match="needs the source's rows"):
        sheetaudit.audit(samples.OUTPUTS / "test_scores.xlsx", not_recorded="Score:50")
