"""A pivot of the trace, made in pandas, is the Counts sheet."""

import random

import pandas as pd
import pytest
from helpers import APEX, values
from samples import TEMPLATES
from test_people_rules import COHORT, LOG
from test_people_shapes import invent, saved, shapes

import sheetaudit


def blocks_on_counts(path):
    book = values(path)
    rows = list(book["Counts"].iter_rows(values_only=True))
    for at, row in enumerate(rows):
        if str(row[0]).startswith("By "):
            header = rows[at + 1][: rows[at + 1].index(None)]
            end = next(below for below, found in enumerate([*rows, [None]]) if below > at and found[0] is None)
            yield (
                row[0].removeprefix("By ").split(" and "),
                pd.DataFrame([r[: len(header)] for r in rows[at + 2 : end]], columns=header),
            )


def assert_pivot_is_counts(source, folder, **options):
    result = sheetaudit.audit(source, trace=folder / "trace.csv", force=True, **options)
    trace = pd.read_csv(folder / "trace.csv", keep_default_na=False, encoding="utf-8-sig")
    # The trace holds no scores, so it has none of the blocks that are made from them.
    blocks = [each for each in blocks_on_counts(result.to_excel(folder / "audit.xlsx")) if set(each[1]) <= set(trace)]
    assert blocks
    for keys, block in blocks:
        sheet = block.set_index(keys)
        pivot = trace[(trace[keys] != "").all(axis=1)].groupby(keys)[list(sheet.columns)].sum()
        assert pivot.reindex(sheet.index, fill_value=0).to_numpy().tolist() == sheet.to_numpy().tolist()
        assert pivot.to_numpy().sum() == sheet.to_numpy().sum()
    reasons = trace["Left out because"].value_counts().to_dict()
    reasons.pop("a total", 0)
    assert (reasons.pop(""), reasons) == (result.rows["counted"], result.rows["left_out"])
    return trace


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet", "frame"])
def test_every_shape_of_export(kind, tmp_path):
    for frame, options in shapes(invent(random.Random(kind))):
        assert len(assert_pivot_is_counts(saved(frame, kind, tmp_path), tmp_path, **options)) == len(frame)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (APEX + "Total,400,120,40,12,10\n", {}),
        ("Stage,Men,Women\nApplied,9,8\nInterviewed,5,4\nHired,2,1\n", {}),
        ("Job,Applications Female,Hires Female,Applications Male,Hires Male\nA,9,3,8,4\nB,7,1,6,2\n", {"by": "Job"}),
        ("Group,Applicants,Selected\nMen,9,3\nWomen,8,2\nWhite,10,4\nAsian,7,1\n", {}),
        (
            "Sex,Stage,n\nMale,Applied,9\nMale,Hired,3\nFemale,Applied,8\nFemale,Hired,1\n",
            {"event": "Stage", "count": "n"},
        ),
        ("Group,TP,FP,FN,TN\nA,45,5,5,45\nB,30,20,20,30\n", {}),
        (
            "ID,Job,Sex,Hired\n1,A,Male,0\n1,A,Male,1\n1,B,Male,0\n2,A,Female,Pending\n3,,Female,1\n",
            {"id": "ID", "by": "Job"},
        ),
        (LOG + "1,,A,Applied,2026-03-20\n", COHORT),
    ],
)
def test_counts_ids_and_cohorts(source, tmp_path, text, options):
    assert_pivot_is_counts(source(text), tmp_path, **options)


def test_the_samples_and_their_lines(tmp_path):
    trace = assert_pivot_is_counts(
        TEMPLATES / "applicant_export.csv", tmp_path, decisions=TEMPLATES / "applicant_export.toml"
    )
    assert trace["Line"].tolist() == list(range(4, 2404))
    assert_pivot_is_counts(TEMPLATES / "tool_scores.csv", tmp_path, score="Score", cutoff=0.6, truth="Qualified")


def test_stacked_and_joined_files(source, tmp_path):
    files = [source("ID,Hired\n1,1\n\n2,0\n", "a.csv"), source("Hired,ID\n0,3\n1,4\n", "b.csv")]
    trace = assert_pivot_is_counts(files, tmp_path, join=source("ID,Sex,Race\n1,Male,Asian\n3,Female,White\n", "c.csv"))
    assert trace[["File", "Line", "Sex"]].to_numpy().tolist() == [
        ["a.csv", 2, "Male"],
        ["a.csv", 4, "Not recorded"],
        ["b.csv", 2, "Female"],
        ["b.csv", 3, "Not recorded"],
    ]


def test_text_stays_text_and_no_file_is_replaced(cli, source, tmp_path):
    path = source("Group,Hired\n=1+1,1\n@x,0\n")
    assert cli("build", path, "--trace", "rows.csv").exit_code == 0
    assert pd.read_csv(tmp_path / "rows.csv")["Group"].tolist() == ["'=1+1", "'@x"]
    assert "--force" in cli("build", path, "--trace", "rows.csv").stderr
    assert "never replaced" in cli("build", path, "--trace", path, "--force").stderr
    assert cli("build", source("Sex,Flag\nMale,1\nMale,0\n"), "--trace", "other.csv").exit_code == 2
    assert not (tmp_path / "other.csv").exists()
