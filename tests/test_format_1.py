"""Workbooks as the first release wrote them, with counts, settings and text typed in since."""

import json
import re
import shutil
from pathlib import Path

import openpyxl
import pytest
from cells import content, count_cell, figure, marked
from helpers import record, rewritten, typed

import sheetaudit
from sheetaudit.model.study import FORMAT_VERSION
from sheetaudit.stored.regenerate import regenerate
from sheetaudit.stored.reopen import reopen

STORED = Path(__file__).parent / "stored" / "format_1"
FIGURES = json.loads((STORED / "figures.json").read_text("utf-8"))
FIELDS = FIGURES.pop("fields")


@pytest.fixture
def stored(tmp_path):
    return lambda name: Path(shutil.copy(STORED / f"{name}.xlsx", tmp_path))


def found(path):
    return {(problem.cell, problem.kind) for problem in sheetaudit.verify(path).problems}


@pytest.mark.parametrize("name", FIGURES)
def test_it_rebuilds_to_the_same_figures_and_text(name, tmp_path):
    old = STORED / f"{name}.xlsx"
    again = sheetaudit.audit(old)
    for table, rows in FIGURES[name].items():
        now = [[each[field] for field in FIELDS[table]] for each in again.to_dict()[table]]
        assert now == [pytest.approx(row) for row in rows], table
    new = again.to_excel(tmp_path / "new.xlsx")
    assert content(new, marked(new, "Notes")) == "Typed in format 1"
    if name == "local_law_144":
        assert content(new, marked(new, "text", "Independent auditor")) == "An audit firm"
    assert regenerate(old, {}).format_version == reopen(new).as_built.format_version == FORMAT_VERSION
    report = sheetaudit.verify(new)
    assert (report.problems, report.notes) == ([], [])


def test_it_gives_its_settings_as_decisions(stored, source):
    old = stored("one_table")
    old = typed(old, {marked(old, "small"): 101})
    later = source("Group,Applicants,Selected\nA,100,50\nB,100,44\n")
    assert record(sheetaudit.audit(later, decisions=old), group="B")["too_small"]


@pytest.mark.parametrize("name", FIGURES)
def test_verify_passes_it_and_says_how_to_upgrade(name):
    report = sheetaudit.verify(STORED / f"{name}.xlsx")
    assert report.problems == []
    assert f"sheetaudit build {name}.xlsx -o new.xlsx" in report.notes[0]


def test_resaving_raises_no_alarm(stored, libreoffice):
    assert [found(path) for path in libreoffice(*map(stored, FIGURES))] == [set()] * len(FIGURES)


@pytest.mark.parametrize(
    ("name", "sheet", "header", "value"),
    [
        ("one_table", "Four-fifths", "Four-fifths check", "Flag"),
        ("layoff", "Four-fifths", "Impact ratio", 0.123),
        ("funnel", "Sex × Race", "Impact ratio", None),
        ("funnel", "Race", "Base", 999),
        ("funnel", "Local Law 144 (Hired)", "Impact ratio", 0.123),
        ("local_law_144", "Local Law 144", "Selection rate", "=0.123"),
        ("scores", "Sex", "Scoring rate", 0.123),
        ("strata", "Strata", "Impact ratio", 0.123),
        ("errors", "Summary", "Impact ratio", 0.123),
    ],
)
def test_a_wrong_rate_ratio_or_flag_is_found(stored, name, sheet, header, value):
    path = stored(name)
    cell = figure(path, header, sheet=sheet)
    assert (cell, "wrong_result") in found(typed(path, {cell: value}))


def test_impossible_counts_and_failing_checks_are_found(stored):
    path = stored("one_table")
    selected, name = count_cell(path, 1, 2), count_cell(path, 1, 0)
    assert found(typed(path, {selected: 9999})) == {(selected, "impossible_count")}
    assert found(typed(path, {name: "A"})) == {(name, "check_fails")}


def test_a_stale_value_is_found(stored, libreoffice):
    (path,) = libreoffice(stored("one_table"))
    stale = rewritten(path, lambda _, xml: re.sub(r"(C2/B2</f><v>)[^<]*", r"\g<1>0.5", xml))
    assert found(stale) == {(figure(path, "Selection rate"), "stale")}


def test_a_table_that_cannot_be_found_is_not_passed_over(stored):
    book = openpyxl.load_workbook(path := stored("local_law_144"))
    del book["Local Law 144"]
    book.save(path)
    assert {kind for _, kind in found(path)} == {"structure"}
