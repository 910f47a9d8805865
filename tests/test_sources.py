"""Several files, joined files, dates of birth, spreadsheets, and what must not leave them."""

import hashlib
import json
import os
import subprocess
import sys

import duckdb
import openpyxl
import pytest
import xlsxwriter
from helpers import WORKED, counts, everything_in, questions, record, rewritten, text_of, values
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.worksheet.formula import DataTableFormula
from samples import ROOT

import sheetaudit

HIRES = "Candidate ID,Hired\n1,Yes\n2,No\n3,No\n4,Yes\n5,No\nNULL,No\n"


def test_files_are_stacked_and_each_is_recorded(source, tmp_path):
    first, second = (
        source("Sex,Hired\nMale,1\nFemale,0\n", "q1.csv"),
        source("Title\n\nhired;SEX\n0;M\n1;F\n\nConfidential\n", "q2.csv"),
    )
    result = sheetaudit.audit([first, second])
    assert counts(result) == {"Female": (2, 1), "Male": (2, 1)}
    decisions = text_of(values(result.to_excel(tmp_path / "both.xlsx"))["Decisions"])
    assert all(
        f"{path.name}\nSHA-256\n{hashlib.sha256(path.read_bytes()).hexdigest()}" in decisions
        for path in (first, second)
    )


def test_counts_are_stacked_with_their_own_totals(source):
    files = [source(f"Sex,Applicants,Hired\nMale,{n},3\nFemale,9,2\nTotal,{n + 9},5\n", f"{n}.csv") for n in (10, 20)]
    assert counts(sheetaudit.audit(files)) == {"Male": (30, 6), "Female": (18, 4)}


@pytest.mark.parametrize(
    ("other", "words"), [("Sex,Hired\nMale,1\nMale,0\n", "are the same"), ("Sex,Offered\nMale,1\n", '"Hired"')]
)
def test_files_that_cannot_be_stacked(source, other, words):
    with pytest.raises(sheetaudit.InputError, match=words):
        sheetaudit.audit([source("Sex,Hired\nMale,1\nMale,0\n"), source(other, "other.csv")])


def test_a_join_never_multiplies_rows_and_counts_what_it_could_not_tell(audit, source):
    apart = (
        "Gender,Candidate ID\nF,1\nFemale,1\nDeclined,1\nMale,2.0\nMale,3\nFemale,3\n,4\nMale,4\nMale,NULL\nMale,77\n"
    )
    result = audit(HIRES, join=source(apart, "eeo.csv"))
    assert (counts(result), record(result, "summary")["not_recorded"]) == ({"Female": (1, 1), "Male": (2, 1)}, 3)
    assert all(words in " ".join(result.notes) for words in ("conflicts for 1 person", "not recorded: 2."))


@pytest.mark.parametrize(
    ("apart", "words"),
    [
        ("Candidate ID,Sex\n001,Male\n002,Male\n003,Male\n", "leading zeros"),
        ("Candidate ID,Sex\n8,Male\n", "No id"),
        ("Key,Sex\n1,Male\n", "same header"),
    ],
)
def test_a_join_that_cannot_be_right_is_refused(refusal, source, apart, words):
    assert words in refusal(HIRES, join=source(apart, "eeo.csv"))


def test_init_and_a_decisions_file_carry_a_join(cli, source):
    source(HIRES), source("Candidate ID,Sex\n1,Male\n2,Male\n", "eeo.csv")
    cli("init", "input.csv", "--join", "eeo.csv")
    assert cli("build", "input.csv", "--decisions", "decisions.toml", "--json").json["summary"][0]["recorded"] == 2


@pytest.mark.parametrize(
    "births", ["1987-01-15,1987-01-16,1950-02-28,", "1/15/87,1/16/87,2/28/50,", "31792,31793,18322,Unknown"]
)
def test_ages_from_dates_of_birth(audit, births):
    text = "DOB,Laid off\n" + "".join(f"{day},{n % 2}\n" for n, day in enumerate(births.split(",")))
    result = audit(text, bands="DOB=40", as_of="2027-01-15", reference="Age=Under 40")
    assert counts(result, attribute="Age") == {"Under 40": (1, 0), "40 and over": (2, 2)}


def test_ages_need_a_day_and_likely_dates(refusal):
    assert "--as-of" in refusal("DOB,Hired\n1987-01-15,1\n1990-01-01,0\n", bands="DOB=40")
    assert "no likely date" in refusal("DOB,Hired\n1900-01-01,1\n1990-01-01,0\n", bands="DOB=40", as_of="2027-01-15")


@pytest.mark.parametrize(
    "text",
    [
        "Table,Sex,Race,Applicants,Selected\nSex,Male,,90,40\nSex,Female,,80,20\nRace,,White,99,40\nRace,,Asian,60,15\n"
        "Sex × Race,Male,White,50,25\nSex × Race,Female,Asian,30,5\n",
        "Sex,Race,Applicants,Selected\nMale,All,90,40\nFemale,All,80,20\nAll,White,99,40\nAll,Asian,60,15\nMale,White,50,25\nFemale,Asian,30,5\n",
    ],
)
def test_separate_tables_with_two_columns_of_names(audit, text):
    result = audit(text, ll144=True)
    assert result.summary[["attribute", "recorded", "not_recorded"]].to_numpy().tolist() == [
        ["Sex", 170, 0],
        ["Race", 159, 0],
        ["Sex × Race", 80, 0],
    ]
    assert counts(result)["Female × Asian"] == (30, 5)
    assert counts(audit(text, group="Sex")) == {"Male": (90, 40), "Female": (80, 20)}


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ("Applied 01-05, Offer 01-20, Applied 03-05", (1, 0)),
        ("Applied 01-05, Withdrew 01-20, Applied 03-05", (1, 0)),
        ("Applied 03-05, Applied 06-01, Offer 06-20", (1, 0)),
        ("Applied 03-05, Offer 04-20, Applied 06-01, Withdrew 06-02", (1, 1)),
        ("Applied 03-05, Withdrew 03-06, Applied 03-20", (1, 0)),
        ("Applied 03-05, Withdrew 03-06", (0, 0)),
        ("Offer 01-20, Applied 03-05", (1, 0)),
    ],
)
def test_someone_who_applies_again_is_counted_by_the_application_in_the_cohort(audit, events, expected):
    rows = "".join(f"1,Female,{event.replace(' ', ',2026-')}\n" for event in events.split(", "))
    text = f"ID,Sex,Stage,Date\n{rows}2,Male,Applied,2026-03-01\n2,Male,Offer,2026-03-09\n"
    result = audit(text, id="ID", event="Stage", from_="2026-03-01", to="2026-03-31")
    assert (counts(result)["Female"], result.rows["read"]) == (expected, text.count("\n") - 1)


def test_no_result_depends_on_the_time_zone(tmp_path):
    moments = "TIMESTAMPTZ '2026-03-31 00:00:00+00' + INTERVAL (i) HOUR"
    duckdb.sql(
        f"COPY (SELECT 'Male' AS Sex, i % 2 AS Hired, {moments} AS Date FROM range(48) t(i)) TO "
        f"'{tmp_path / 'log.parquet'}'"
    )
    for zone in ("America/New_York", "Asia/Tokyo"):
        command = [sys.executable, "-m", "sheetaudit", "build", "log.parquet", "--to", "2026-03-31", "--json"]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"TZ": zone, "PYTHONPATH": str(ROOT)}, capture_output=True
        )
        assert json.loads(done.stdout)["rows"]["counted"] == 24


def test_formulas_with_no_real_value_are_calculated_and_hidden_things_are_mentioned(tmp_path):
    rows = [["Sex", "Score", "Hired"], *(["Male", n, f"=IF(B{n + 2}>5,1,0)"] for n in range(10))]
    with xlsxwriter.Workbook(tmp_path / "zeros.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
        sheet.set_row(3, options={"hidden": True})
        book.add_worksheet("Last year").hide()
    openpyxl.load_workbook(tmp_path / "zeros.xlsx").save(tmp_path / "empty.xlsx")
    for name in ("zeros.xlsx", "empty.xlsx"):
        result = sheetaudit.audit(tmp_path / name)
        assert counts(result) == {"Male": (10, 4)}
        assert all(words in " ".join(result.notes) for words in ("1 hidden row", "Last year"))


def test_a_pass_mark_in_percent_beside_cells_that_hold_fractions(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Sex", "Score"], ["Male", 0.65], ["Male", 0.75]]:
        book.active.append(row)
    book.save(tmp_path / "scores.xlsx")
    assert str(questions(tmp_path / "scores.xlsx", score="Score", cutoff="70%")[0].answers[0]) == "--cutoff 0.7"


def test_comments_superscripts_and_what_if_tables_do_not_trouble_verify(workbook, capfd):
    book = openpyxl.load_workbook(path := workbook(WORKED))
    book.worksheets[0]["B2"].comment = Comment("Checked", "HR")
    added = book.create_sheet("What if")
    added["A1"], added["B2"] = "Note", DataTableFormula("B2:B3", r1="A1")
    added["A1"].font = Font(vertAlign="superscript")
    book.save(path)
    assert (sheetaudit.verify(path).ok, capfd.readouterr().out) == (True, "")
    assert counts(sheetaudit.audit(rewritten(path, lambda _, xml: xml)))["C"] == (300, 84)


def test_verify_notes_a_printed_ratio_that_hides_a_flag(source):
    report = sheetaudit.verify(source("Group,Applicants,Selected,Impact ratio\nA,1000,500,1.00\nB,1000,399,0.80\n"))
    assert (report.ok, "0.798, which is below 0.8" in report.notes[0]) == (True, True)


def test_verify_asks_and_takes_an_answer(source):
    path = source("Group,Applicants,Selected,Impact ratio\nA,100,50,1.00\nB,100,30,0.60\nAcme,200,80,\n")
    with pytest.raises(sheetaudit.InputError, match="may be a total"):
        sheetaudit.verify(path)
    assert sheetaudit.verify(path, exclude="Group=Acme").ok


def test_a_selection_in_a_group_set_aside_is_not_called_none(audit):
    assert "not set aside" in repr(audit("Group,Applicants,Selected\nA,100,0\nB,100,0\nC,2,1\n"))


def test_no_name_id_or_single_score_is_stored(audit, tmp_path):
    rows = "".join(f"Male,White,{n % 2},{n % 2},{50 + n**1.1 * 0.7171:.4f},,\n" for n in range(61))
    rows += (
        "Female,Ask Zed Quux,1,1,987.6543,,\nQuuxley,White,0,0,12.3456,,\nMale,White,Quux failed,0,60,,\n"
        "Male,White,0,0,60,Quux withdrew,\n"
    )
    text = "Report,,,,,,Prepared by Quux\nSex,Race,Hired,Good,Score,Notes,\n" + rows
    options = {"not_recorded": "Quuxley", "adverse": "Quux failed", "withdrawn": "Notes=Quux withdrew"}
    result = audit(text, score="Score", truth="Good", **options)
    stored = everything_in(result.to_excel(tmp_path / "private.xlsx")) + json.dumps(result.to_dict())
    scores = [f"{50 + n**1.1 * 0.7171:.4f}" for n in range(1, 61) if n % 10]
    assert [secret for secret in ("Quux", "987.6543", "12.3456", *scores) if secret in stored] == []
    assert counts(result, attribute="Race", stage="Hired")["Other (rare answers)"] == (1, 1)
