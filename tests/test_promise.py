"""Type new counts or settings, and get what a fresh build gives, or a check that says what is wrong."""

import random
import re
import shutil
from itertools import product

import ironcalc
import pytest
from helpers import (
    APEX,
    INPUTS_PASS,
    WORKED,
    as_csv,
    assert_same_results,
    block,
    counts,
    formula_values,
    rewritten,
    table_under,
    text_of,
    typed,
    values,
)
from samples import TEMPLATES

import sheetaudit

SETTING_CELLS = {"threshold": "Threshold", "alpha": "Alpha", "small": "Small group", "min_share": "Minimum share"}


def falling(draw, stages):
    row = [draw.choice([0, 3, 12, 40, 300, 5000])]
    while len(row) < stages:
        row.append(draw.choice([0, row[-1], *(draw.randint(0, row[-1]) for _ in range(6))]))
    return row


def confusion(draw, _):
    return [draw.choice([0, 4, 30, 200]) for _ in range(4)]


SHAPES = {
    "one table": ("Group,Applicants,Selected", [["A", "B", "C", "D"]], falling, {"spare": 1}),
    "reference": ("Group,Applicants,Selected", [["A", "B", "C"]], falling, {"reference": "Group=B"}),
    "funnel": ("Sex,Race,Applied,Interviewed,Hired", [["Men", "Women"], ["White", "Black"]], falling, {"ll144": True}),
    "errors": ("Group,TP,FP,FN,TN", [["A", "B", "C"]], confusion, {}),
    "strata": ("Job,Sex,Applied,Interviewed,Hired", [["J1", "J2", "J3"], ["Men", "Women"]], falling, {"by": "Job"}),
}


def settings_cells(path, settings):
    book = values(path)
    rows = {row[0].value: row[0].row for row in book["Decisions"].iter_rows()}
    cells = {name: f"Decisions!B{rows[label]}" for name, label in SETTING_CELLS.items()}
    if book.sheetnames[0] == "Four-fifths":
        cells["threshold"] = next(
            f"B{row[0].row}" for row in book.worksheets[0] if str(row[0].value).startswith("Threshold")
        )
    return {cells[name]: value for name, value in settings.items()}


@pytest.mark.parametrize("shape", SHAPES)
def test_typed_counts_and_settings_give_what_a_fresh_build_gives(workbook, libreoffice, shape):
    header, axes, make, options = SHAPES[shape]
    draw, width = random.Random(shape), len(header.split(",")) - len(axes)
    built = workbook(
        as_csv(header, [[*labels, *range(90, 90 - 10 * width, -10)] for labels in product(*axes)]), **options
    )
    sheet, top = ("Four-fifths", 2) if header.endswith("Selected") else ("Counts", 7)
    edited, fresh = [], []
    for round_ in range(6):
        rows = [[*labels, *make(draw, width)] for labels in product(*axes)]
        rows[0][len(axes)] += 2
        settings = {"threshold": draw.choice([0.8, 0.9, 0.75]), "alpha": draw.choice([0.05, 0.01])}
        settings |= {"small": draw.choice([30, 0, 100]), "min_share": draw.choice([0, 0.02, 0.2])}
        changes = block(sheet, top, rows) | settings_cells(built, settings)
        edited.append(typed(built, changes, f"round{round_}.xlsx"))
        fresh.append(workbook(as_csv(header, rows), **options, **settings))
    for expected, recalculated in zip(fresh, libreoffice(*edited), strict=True):
        assert_same_results(expected, recalculated, edited=True)


def filled(tmp_path, name, changes):
    return typed(shutil.copy(TEMPLATES / name, tmp_path / name), changes)


def test_the_blank_four_fifths_workbook_filled_in_gives_a_fresh_build(workbook, libreoffice, tmp_path):
    rows = [["A", 800, 312], ["B", 500, 160], ["C", 300, 84], ["D", 120, 42], ["E", 2, 2], ["F", 0, 0]]
    (result,) = libreoffice(filled(tmp_path, "blank_four_fifths.xlsx", block("Four-fifths", 2, rows)))
    fresh = formula_values(workbook(as_csv("Group,Applicants,Selected", rows), spare=14))
    for where, value in formula_values(result).items():
        if where[0] == "Four-fifths" and not str(value).startswith(INPUTS_PASS):
            assert value == (fresh[where] if isinstance(value, str) else pytest.approx(fresh[where])), where


@pytest.mark.parametrize("stages", [3, 6])
def test_the_blank_funnel_takes_other_stages(workbook, libreoffice, tmp_path, stages):
    names = ["Sourced", "Call", "Test", "Panel", "Offer", "Start"][:stages]
    rows = [["Men", *[240, 80, 26, 7, 6, 5][:stages]], ["Women", *[160, 40, 14, 5, 4, 1][:stages]]]
    changes = block("Counts", 6, [names + [None] * (6 - stages)], left=2) | block("Counts", 7, rows)
    (result,) = libreoffice(filled(tmp_path, "blank_funnel.xlsx", changes))
    ours, fresh = values(result), values(workbook(as_csv(",".join(["Group", *names]), rows), stages=names))
    for step in [*names[1:], "End to end"]:
        for group in ("Men", "Women"):
            found, expected = (table_under(book["Group"], step)[group] for book in (ours, fresh))
            assert found == pytest.approx(expected)
    sentences = [
        [line for line in text_of(book["Sentences"]).splitlines() if len(line) > 130] for book in (ours, fresh)
    ]
    assert sentences[0] == sentences[1] != []


@pytest.mark.parametrize("name", ["blank_four_fifths.xlsx", "blank_funnel.xlsx", "blank_local_law_144.xlsx"])
def test_a_blank_workbook_is_calm(name):
    shown = "\n".join(
        text_of(sheet) for sheet in values(TEMPLATES / name) if sheet.title not in ("Formulas", "Sentences")
    )
    assert "Type names and counts" in shown
    assert not any(word in shown for word in ("Problem.", "check counts", "#DIV", "\nundefined", "\nOK\n1"))


def test_impossible_counts_trip_the_check_and_no_finding_reads_as_clean(workbook, libreoffice):
    bare, guarded, funnel = workbook(WORKED), workbook(WORKED, spare=1), workbook(APEX)
    crossed = workbook("Sex,Race,Age,Applicants,Selected\nMale,White,Old,50,20\nFemale,Black,Young,50,10\n")
    strata = workbook("Job,Sex,Applicants,Selected\nA,Men,50,20\nA,Women,50,10\n", by="Job")
    cases = [
        (bare, {"C3": 501}, "row 3: Selected is above Applicants"),
        (bare, {"B5": 0, "C5": 0}, "short formulas"),
        (bare, {"B5": 1, "C5": 1}, "short formulas"),
        (bare, {"B8": 0.9}, "default settings"),
        (bare, {"C17": 5}, "row 17"),
        (guarded, {"B3": "five hundred"}, "is text"),
        (guarded, {"C3": None}, "missing"),
        (guarded, {"C3": -1}, "negative"),
        (guarded, {"C3": 1.5}, "not whole"),
        (guarded, {"A3": "a"}, "repeated"),
        (guarded, {"A3": "A "}, "extra space"),
        (guarded, {"A3": "Unknown"}, "not a group"),
        (guarded, {"B6": 9, "C6": 1}, "name is missing"),
        (guarded, {"B9": 80}, "out of its range"),
        (guarded, {"B3": "#N/A"}, "row 3"),
        (guarded, {"A8": "E", "B8": 200, "C8": 10}, "typed under the table"),
        (funnel, {"Counts!F6": "Rejected"}, "those who went on"),
        (funnel, {"Counts!E8": 15}, "The funnel rises"),
        (funnel, {"Counts!D6": "Screened"}, "name of its own"),
        (funnel, {"Counts!A9": "Nonbinary"}, "more groups than rows"),
        (crossed, {"Counts!C7": 60}, "same people"),
        (strata, {"Counts!B7": "Male"}, "locked name"),
    ]
    mixed = block("Four-fifths", 2, [["Men", 90, 40], ["Women", 90, 30], ["White", 99, 40], ["Black", 81, 30]])
    cases.append(
        (shutil.copy(TEMPLATES / "blank_four_fifths.xlsx", bare.with_name("blank.xlsx")), mixed, "two attributes")
    )
    paths = [typed(path, changes, f"case{number}.xlsx") for number, (path, changes, _) in enumerate(cases)]
    for (built, changes, message), path in zip(cases, libreoffice(*paths), strict=True):
        first = text_of(values(path).worksheets[0]).splitlines()
        assert any(line.startswith("Problem.") and message in line for line in first), changes
        assert "Fix the problem above." in first
        assert not any(line.startswith(("No finding.", "Flag.", "Passes")) for line in first), changes
        assert built is bare or "OK" not in first, changes


@pytest.mark.parametrize("row", [4, 6])
def test_an_inserted_row_trips_the_check_and_its_counts_are_never_dropped(workbook, tmp_path, row):
    model = ironcalc.load_from_xlsx(str(workbook(WORKED)))
    model.insert_rows(0, row, 1)
    for column, value in enumerate(["E", "200", "10"], 1):
        model.set_user_input(0, row, column, value)
    if row == 4:  # as Excel and LibreOffice do, and this engine does not
        for name, cells in {"counts_1": "$A$2:$C$6", "counts_1_more": "$A$18:$C$18", "threshold": "$B$9"}.items():
            model.update_defined_name(f"sheetaudit_{name}", None, f"sheetaudit_{name}", None, f"'Four-fifths'!{cells}")
    model.evaluate()
    model.save_to_xlsx(str(path := tmp_path / "inserted.xlsx"))
    assert "Problem. A row was inserted" in text_of(values(path).worksheets[0])
    if row == 4:
        assert counts(sheetaudit.audit(path))["E"] == (200, 10)
    else:
        with pytest.raises(sheetaudit.InputError, match="outside the table"):
            sheetaudit.audit(path)


def test_cut_and_paste_trips_the_check(workbook, libreoffice):
    def follow(part, xml):
        """As a spreadsheet does when A3:C3 is cut and pasted into row 6."""
        return (
            re.sub(r"<f>[^<]*</f>", lambda f: re.sub(r"(?<![$\w])([ABC])3\b", r"\g<1>6", f[0]), xml)
            if part.endswith("sheet1.xml")
            else xml
        )

    moved = typed(
        rewritten(workbook(WORKED, spare=1), follow),
        block("Four-fifths", 3, [[None] * 3]) | block("Four-fifths", 6, [["B", 500, 160]]),
    )
    assert "cut and pasted" in text_of(values(*libreoffice(moved)).worksheets[0])
