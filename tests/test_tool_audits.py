"""Scores, Local Law 144, error rates and calibration."""

import random

import numpy as np
import openpyxl
import pandas as pd
import pytest
import samples
from helpers import assert_same_results, counts, record, table_under, tables, text_of, values

import sheetaudit

# The example tables of 6 RCNY 5-301.
PUBLISHED_RACES = {
    "Hispanic or Latino": (408, 204, 0.97),
    "White": (797, 412, 1),
    "Black or African American": (390, 170, 0.84),
    "Native Hawaiian or Pacific Islander": (119, 52, 0.85),
    "Asian": (616, 302, 0.95),
    "Native American or Alaska Native": (41, 18, 0.85),
    "Two or More Races": (213, 96, 0.87),
}


def invent(seed, score):
    draw = random.Random(seed)
    people = pd.DataFrame({"Sex": draw.choices(["Female", "Male", "X", None], [9, 9, 3, 1], k=draw.randint(200, 400))})
    people["Score"] = [score(draw) if draw.random() < 0.97 else None for _ in people.index]
    people["Hired"] = draw.choices([0, 1], k=len(people))
    people["Good"] = draw.choices([0, 1, None], [5, 5, 1], k=len(people))
    return people


SCORES = [lambda draw: draw.randint(1, 5), lambda draw: round(draw.random(), 2), lambda draw: draw.gauss(50, 40)]


@pytest.mark.parametrize("seed", range(6))
def test_scores_errors_and_calibration_follow_their_definitions(seed):
    people = invent(seed, SCORES[seed % 3])
    cutoff = people["Score"].dropna().iloc[0]
    options = {"score": "Score", "cutoff": cutoff, "outcome": "Hired", "truth": "Good", "small": 0}
    result, tprs, fprs = sheetaudit.audit(people, **options), [], []
    for sex, group in people.groupby("Sex"):
        scores = group["Score"].dropna()
        assert counts(result, stage="Above median")[sex] == (len(scores), (scores > people["Score"].median()).sum())
        assert counts(result, stage="Cutoff")[sex] == (len(scores), (scores >= cutoff).sum())
        errors, known = record(result, "errors", group=sex), group.dropna(subset="Good")
        tprs.append(known["Hired"][known["Good"] == 1].mean())
        fprs.append(known["Hired"][known["Good"] == 0].mean())
        precision = known["Good"][known["Hired"] == 1].mean()
        assert [errors["tpr"], errors["fpr"], errors["precision"]] == pytest.approx([tprs[-1], fprs[-1], precision])
        for band in (each for each in result.to_dict()["calibration"] if each["group"] == sex):
            name = band["band"].replace("Under", "-inf to under").replace("and over", "to inf")
            edges = [float(edge) for edge in name.replace("under ", "").split(" to ")]
            inside = known[known["Score"].between(edges[0], edges[-1], "left" if "under" in name else "both")]
            assert band["people"] == len(inside)
            assert (band["mean_score"] is None) == (len(inside) < 5)
            if len(inside) >= 5:
                assert [band["mean_score"], band["observed_rate"]] == pytest.approx(
                    [inside["Score"].mean(), inside["Good"].mean()]
                )
    overall = record(result, "error_summary")
    assert overall["equal_opportunity_difference"] == pytest.approx(np.ptp(tprs))
    assert overall["equalized_odds_difference"] == pytest.approx(max(np.ptp(tprs), np.ptp(fprs)))
    assert result.calibration["band"].nunique() == (10 if seed % 3 else 5)
    grouped = people.value_counts(dropna=False).reset_index(name="People")
    assert tables(sheetaudit.audit(grouped, count="People", **options)) == tables(result)


def test_libreoffice_agrees_with_the_stored_values(libreoffice, tmp_path):
    results = [sheetaudit.audit(invent(seed, score), score="Score", truth="Good") for seed, score in enumerate(SCORES)]
    paths = [result.to_excel(tmp_path / f"{number}.xlsx") for number, result in enumerate(results)]
    for built, recalculated in zip(paths, libreoffice(*paths), strict=True):
        assert_same_results(built, recalculated)


@pytest.mark.parametrize(
    ("separator", "scores"),
    [
        (";", "0,5 9,25 10,5"),
        (",", '"0,5" "9,25" "10,5"'),
        (",", '950 990 "1,050"'),
        (";", "950 990,5 1.050,5"),
        (",", "9% 50% 100%"),
    ],
)
def test_scores_as_people_write_them(audit, separator, scores):
    rows = zip(["Sex", "Male", "Male", "Female"], ["Score", *scores.split()], strict=True)
    assert counts(audit("".join(separator.join(row) + "\n" for row in rows), score="Score")) == {
        "Female": (1, 1),
        "Male": (2, 0),
    }


def test_above_the_median_is_called_a_scoring_rate(workbook):
    sheet = values(workbook("Sex,Score\nMale,1\nFemale,2\n", score="Score")).worksheets[0]
    assert [cell.value for cell in sheet["B1:D1"][0]] == ["Scored", "Above median", "Scoring rate"]


def test_the_local_law_144_page_reproduces_the_rules_examples(workbook, tmp_path):
    path = samples.audit("local_law_144").to_excel(tmp_path / "crossed.xlsx")
    page = values(path)["Local Law 144"]
    assert round(table_under(page, "Sex")["Female"]["Impact ratio"], 3) == 0.979
    crossed = table_under(page, "Sex × Race")
    named = [
        "Male × Hispanic or Latino",
        "Male × Black or African American",
        "Female × Native American or Alaska Native",
    ]
    assert [round(crossed[name]["Impact ratio"], 3) for name in named] == [0.841, 0.806, 0.789]
    assert ["Under 2%" in (crossed[name]["Note"] or "") for name in named] == [False, False, True]
    assert crossed["Unknown category (not in the rates above)"]["Applicants"] == 250
    said = text_of(page)
    assert all(
        words in said for words in ("independent auditor", "Distribution date", "Source of the data", "Justification")
    )
    assert not any(words in said for words in ("Flag", "80%", "four-fifths", "p value", "ignificant"))
    assert openpyxl.load_workbook(path)["Local Law 144"].page_setup.fitToHeight in (None, 1)

    text = "Attribute,Group,Applicants,Selected\nSex,Male,1390,667\nSex,Female,1181,555\n"
    text += "".join(f"Race,{race},{n},{s}\n" for race, (n, s, _) in PUBLISHED_RACES.items())
    page = values(workbook(text, ll144=True, reference="Race=Asian"))["Local Law 144"]
    races = table_under(page, "Race")
    assert all(round(races[race]["Impact ratio"], 2) == ratio for race, (_, _, ratio) in PUBLISHED_RACES.items())
    assert "also requires the intersection" in text_of(page)


def test_even_selection_rates_with_uneven_errors_are_a_finding(audit):
    result = audit("Group,TP,FP,FN,TN\nA,45,5,5,45\nB,30,20,20,30\n")
    assert result.impact["impact_ratio"].tolist() == [1, 1]
    assert result.findings[0].startswith("Selection rates look even, but error rates do not")
    assert "B 60.0% (30 of 50) to A 90.0% (45 of 50)" in result.findings[0]
    assert audit("Group,TP,FP,FN,TN\nA,45,5,5,45\nB,44,6,6,44\n").findings == []


def test_nobody_qualified_reads_as_words(audit, tmp_path):
    result = audit("Group,TP,FP,FN,TN\nA,45,5,5,45\nB,0,20,0,30\n")
    assert (
        record(result, "errors", group="B")["tpr"],
        record(result, "error_summary")["equal_opportunity_difference"],
    ) == (None, None)
    row = table_under(values(result.to_excel(tmp_path / "errors.xlsx"))["Error rates"], "Group")["B"]
    assert (row["True positive rate"], row["Few qualified"]) == ("nobody qualified", "yes")


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("Sex,Score\nMale,1\nFemale,high\n", {"score": "Score"}, ["line 3", "high", "not a number"]),
        ("Sex,Score\nMale,1\nFemale,inf\n", {"score": "Score"}, ["line 3", "not a number"]),
        ("Sex,Score\nMale,\nFemale,\n", {"score": "Score"}, ["has a score"]),
        ("Sex,Hired\nMale,1\nFemale,0\n", {"ll144": True}, ["race/ethnicity", "--group"]),
        ("Sex,Hired,Rating\nMale,1,A\nFemale,0,B\n", {"truth": "Rating"}, ["--qualified A"]),
    ],
)
def test_clear_errors(refusal, text, options, words):
    message = refusal(text, **options)
    assert all(word in message for word in words), message
