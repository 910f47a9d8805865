"""Type new counts or settings, and get what a fresh build gives, or a check that says what is wrong."""

import random
import re
from functools import cache
from itertools import product

import ironcalc
import openpyxl
import pytest
from cells import count_cell, counts_typed, marked, moved
from helpers import APEX, INPUTS_PASS, WORKED, as_csv, block, counts, rewritten, text_of, typed, values

import sheetaudit
from sheetaudit.blanks import BLANKS
from sheetaudit.building import build
from sheetaudit.model.tellings import Tone
from sheetaudit.workbook import engine


def falling(draw, stages):
    row = [draw.choice([0, 3, 12, 40, 300, 5000])]
    while len(row) < stages:
        row.append(draw.choice([0, row[-1], *(draw.randint(0, row[-1]) for _ in range(6))]))
    return row


def confusion(draw, _):
    return [draw.choice([0, 4, 30, 200]) for _ in range(4)]


SEXES, RACES, JOBS = ["Men", "Women"], ["White", "Black", "Asian"], ["J1", "J2"]
SHAPES = {
    "one table": ("Group,Applicants,Selected", [["A", "B", "C", "D"]], falling, {"spare": 1}),
    "reference": ("Group,Applicants,Selected", [["A", "B", "C"]], falling, {"reference": "Group=B"}),
    "funnel": ("Sex,Race,Applied,Offered,Hired", [SEXES, RACES[:2]], falling, {"ll144": True}),
    "errors": ("Group,TP,FP,FN,TN", [["A", "B", "C"]], confusion, {}),
    "jobs": ("Job,Race,Applied,Interviewed,Hired", [JOBS, RACES], falling, {"by": "Job"}),
    "levels": (
        "Job,Req,Sex,Race,Applicants,Selected",
        [JOBS, ["R1", "R2"], SEXES, RACES[:2]],
        falling,
        {"by": ["Job", "Req"]},
    ),
}
ROUNDS = 1  # raise it for a longer search


def calculated(path, afresh=False):
    """Every sheet's values as stored, or as IronCalc works them out."""
    book = openpyxl.load_workbook(path, read_only=True, data_only=not afresh)
    cells = {
        (sheet.title, r, c): value
        for sheet in book
        for r, row in enumerate(sheet.values)
        for c, value in enumerate(row)
        if value not in (None, "")
    }
    if afresh:
        model = engine.calculated(path)
        cells = {where: value for where in cells if (value := model.value(*where)) not in (None, "")}
    return cells


def assert_same_cells(found, expected):
    """But for the record of the source, and the notice that counts were edited."""
    for where in found.keys() | expected.keys():
        value = expected.get(where)
        if where[0] not in ("As built", "Decisions") and not str(value).startswith(INPUTS_PASS):
            assert found.get(where) == (
                pytest.approx(value, 1e-7, 1e-9) if isinstance(value, int | float) else value
            ), where


def counts_in(path):
    """The changes that would type a workbook's counts into another of its shape."""
    book = values(path)
    blocks = [name for key, name in book.defined_names.items() if re.fullmatch(r"sheetaudit_counts_\d+", key)]
    rows = ((sheet, row) for name in blocks for sheet, cells in name.destinations for row in book[sheet][cells])
    return {f"{sheet}!{cell.coordinate}": cell.value for sheet, row in rows for cell in row}


def assert_verifies(path):
    assert sheetaudit.verify(path).problems == []


@pytest.mark.parametrize("shape", SHAPES)
def test_typed_counts_and_settings_give_what_a_fresh_build_gives(workbook, libreoffice, shape):
    header, axes, make, options = SHAPES[shape]
    draw, width = random.Random(shape), len(header.split(",")) - len(axes)
    level = [[*labels, *range(90, 90 - 10 * width, -10)] for labels in product(*axes)]
    built, edited, fresh = workbook(as_csv(header, level), **options), [], []
    for number in range(ROUNDS):
        rows = [[*labels, *make(draw, width)] for labels in product(*axes)]
        rows[0][len(axes)] += 2
        settings = {"threshold": draw.choice([0.8, 0.9, 0.75]), "alpha": draw.choice([0.05, 0.01])}
        settings |= {"small": draw.choice([30, 0, 100]), "min_share": draw.choice([0, 0.2]) * (shape != "funnel")}
        fresh.append(workbook(as_csv(header, rows), **options, **settings))
        changes = counts_in(fresh[-1]) | {marked(built, name): value for name, value in settings.items()}
        edited.append(typed(built, changes, f"round{number}.xlsx"))
    for expected, path, recalculated in zip(map(calculated, fresh), edited, libreoffice(*edited), strict=True):
        assert_same_cells(calculated(path, afresh=True), expected)
        assert_same_cells(calculated(recalculated), expected)
    assert_verifies(recalculated)


@cache
def blank_workbook(name):
    return build(BLANKS[name]).workbook


@pytest.fixture
def blank(tmp_path):
    def write(name):
        (tmp_path / name).write_bytes(blank_workbook(name))
        return tmp_path / name

    return write


def what_is_said(cells, audit):
    """The verdict and findings on the first sheet, and the picture's cells, each in order."""
    first = [value for (sheet, _, _), value in sorted(cells.items()) if sheet in ("Summary", "Four-fifths")]
    tones = [at for at, value in enumerate(first) if value in {tone.value for tone in Tone}]
    picture = [
        value for value in first if re.fullmatch(r"benchmark|\d+\.\d\d( .*)?", value if isinstance(value, str) else "")
    ]
    return audit.verdict in first, [first[at + 1] for at in tones], picture


def assert_says_the_same(paths, audits, libreoffice):
    for path, recalculated, audit in zip(paths, libreoffice(*paths), audits, strict=True):
        expected = what_is_said(calculated(audit.to_excel(path.with_name(f"fresh_{path.name}"))), audit)
        assert expected[:2] == (True, audit.findings)
        assert what_is_said(calculated(path, afresh=True), audit) == expected, path.name
        assert what_is_said(calculated(recalculated), audit) == expected, path.name
        assert_verifies(recalculated)


def test_the_blank_four_fifths_workbook_filled_in_gives_a_fresh_build(audit, blank, libreoffice):
    rows = [["A", 800, 312], ["B", 500, 160], ["C", 300, 84], ["D", 120, 42], ["E", 2, 2], ["F", 0, 0]]
    path = blank("blank_four_fifths.xlsx")
    fresh = audit(as_csv("Group,Applicants,Selected", rows))
    assert_says_the_same([typed(path, counts_typed(path, rows))], [fresh], libreoffice)


STAGE_NAMES = (
    ["Sourced", "Call", "Start"],
    ["Applied", "Job offer", "Offer accepted", "Start"],
    ["Sourced", "Call", "Test", "Panel", "Offer", "Start"],
)


def test_the_blank_funnel_takes_other_stages(audit, blank, libreoffice):
    path, paths, audits = blank("blank_funnel.xlsx"), [], []
    reached = {"Men": [2400, 800, 260, 170, 160, 150], "Women": [1600, 500, 90, 55, 30, 12], "X": [40, 9, 5, 3, 2, 2]}
    first_stage = marked(path, "stages")
    for number, names in enumerate(STAGE_NAMES):
        rows = [[group, *row[: len(names)]] for group, row in reached.items()]
        renamed = {moved(first_stage, 0, at): name for at, name in enumerate([*names, *[None] * 6][:6])}
        paths.append(typed(path, renamed | counts_typed(path, rows), f"stages{number}.xlsx"))
        audits.append(audit(as_csv(",".join(["Group", *names]), rows), stages=names))
    assert_says_the_same(paths, audits, libreoffice)


def test_the_blank_local_law_144_workbook_filled_in_gives_a_fresh_build(audit, blank, libreoffice):
    path, draw = blank("blank_local_law_144.xlsx"), random.Random(1)
    rows = [[*row.labels, *falling(draw, 2)] for row in BLANKS[path.name].counts.blocks[0].rows]
    fresh = audit(as_csv("Sex,Race/Ethnicity,Applicants,Selected", rows), ll144=True)
    assert_says_the_same([typed(path, counts_typed(path, rows))], [fresh], libreoffice)


@pytest.mark.parametrize("name", BLANKS)
def test_a_blank_workbook_is_calm(blank, name):
    shown = "\n".join(text_of(sheet) for sheet in values(blank(name)) if sheet.title != "Formulas")
    assert ("Nothing is pasted yet" if BLANKS[name].paste_words else "Nothing is typed yet") in shown
    assert not any(word in shown for word in ("Problem.", "check counts", "#DIV", "\nundefined", "\nOK\n1"))


def test_impossible_counts_trip_the_check_and_no_finding_reads_as_clean(workbook, blank, libreoffice):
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
        (funnel, {marked(funnel, "stages", column=4): "Rejected"}, "those who went on"),
        (funnel, {marked(funnel, "stages", column=3): "Panel"}, "move the offer"),
        (funnel, {count_cell(funnel, 1, 4): 15}, "The funnel rises"),
        (funnel, {marked(funnel, "stages", column=2): "Screened"}, "name of its own"),
        (funnel, {count_cell(funnel, 2, 0): "Nonbinary"}, "more groups than rows"),
        (crossed, {count_cell(crossed, 0, 2): 60}, "same people"),
        (strata, {count_cell(strata, 0, 1): "Male"}, "locked name"),
    ]
    empty, mixed = (
        blank("blank_four_fifths.xlsx"),
        [["Men", 90, 40], ["Women", 90, 30], ["White", 99, 40], ["Black", 81, 30]],
    )
    cases.append((empty, counts_typed(empty, mixed), "two attributes"))
    paths = [typed(path, changes, f"case{number}.xlsx") for number, (path, changes, _) in enumerate(cases)]
    for (built, changes, message), path in zip(cases, libreoffice(*paths), strict=True):
        first = text_of(openpyxl.load_workbook(path, read_only=True, data_only=True).worksheets[0]).splitlines()
        assert any(line.startswith("Problem.") and message in line for line in first), changes
        assert any("no verdict" in line for line in first), changes
        assert not any(line.startswith((*Tone, "There is strong", "No gap", "Passes")) for line in first), changes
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
