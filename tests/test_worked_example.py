import openpyxl
import pandas as pd
import pytest
from helpers import WORKED, as_csv, assert_same_results, block, record, text_of, typed, values

import sheetaudit
from sheetaudit.sheets.catalog import impact

GRID = [
    ["Group", "Applicants", "Selected", "Selection rate", "Impact ratio", "Four-fifths check"],
    ["A", "800", "312", "39.0%", "1.000", "OK"],
    ["B", "500", "160", "32.0%", "0.821", "OK"],
    ["C", "300", "84", "28.0%", "0.718", "Flag"],
    ["D", "120", "42", "35.0%", "0.897", "OK"],
    ["All groups", "1,720", "598", "34.8%"],
    [],
    ["Threshold (four-fifths)", "80%"],
    ["Highest selection rate", "39.0%"],
    ["Disparate impact ratio (lowest ÷ highest)", "0.718"],
    ["Groups flagged", "1"],
    ["Extra selections group C needs for 80%", "10"],
    ["Parity difference (highest − lowest rate)", "11.0%"],
    ["Pooled rate, groups A and C", "36.00%"],
    ["z statistic, A vs C", "3.39"],
]


def shown(cell):
    if cell.value is None or isinstance(cell.value, str):
        return cell.value
    places = len(cell.number_format.rstrip("%").partition(".")[2])
    return format(cell.value, f".{places}%" if "%" in cell.number_format else f",.{places}f")


def grid(path):
    return [[shown(cell) for cell in row] for row in values(path)["Four-fifths"]["A1:F15"]]


def test_the_first_sheet_is_the_published_grid(workbook):
    path = workbook(WORKED)
    assert grid(path) == [row + [None] * (6 - len(row)) for row in GRID]
    sheet = openpyxl.load_workbook(path).worksheets[0]
    assert [cell.value for cell in sheet["D2:F2"][0]] == ["=C2/B2", "=D2/MAX($D$2:$D$5)", '=IF(E2<0.8,"Flag","OK")']
    assert "ROUNDUP(" in sheet["I4"].value
    assert [cell.protection.locked for cell in (sheet["B2"], sheet["B6"], sheet["B8"])] == [False, True, True]
    assert pd.read_excel(path, engine="openpyxl")["Impact ratio"][2] == pytest.approx(84 / 300 / 0.39)


def test_libreoffice_recalculates_the_same_grid(workbook, libreoffice):
    path = workbook(WORKED)
    assert grid(*libreoffice(path)) == grid(path)


def test_the_evaluator_gives_the_published_figures(audit):
    result = audit(WORKED)
    assert result.impact["rate"].tolist() == [0.39, 0.32, 0.28, 0.35]
    assert result.impact["impact_ratio"].round(3).tolist() == [1, 0.821, 0.718, 0.897]
    assert result.impact["four_fifths"].tolist() == ["OK", "OK", "Flag", "OK"]
    c = record(result, group="C")
    assert (c["selected"] + c["extra_needed"], c["pooled_rate"], round(c["z"], 2)) == (94, 0.36, 3.39)
    assert c["chi_square"] == pytest.approx(c["z"] ** 2)
    assert (c["expected_shortfall"], round(c["ratio_low"], 3), round(c["ratio_high"], 3)) == (24, 0.587, 0.878)
    overall = record(result, "summary")
    assert (round(overall["rate"], 3), overall["parity_difference"], overall["groups_flagged"]) == (0.348, 0.11, 1)
    assert round(overall["disparate_impact_ratio"], 3) == 0.718
    assert "84 of 300 (28.0%) against 312 of 800 (39.0%)" in result.findings[0]


def test_thirty_applicants_at_about_the_same_rate_give_a_flag_without_evidence(audit):
    # 28% of 30 is 8.4 people, so the remark's 1.2 lies between the results for 8 and for 9.
    eight, nine = (record(audit(WORKED.replace("300,84", f"30,{n}")), group="C") for n in (8, 9))
    assert eight["z"] + 0.4 * (nine["z"] - eight["z"]) == pytest.approx(1.2, abs=0.02)
    assert (eight["four_fifths"], eight["reading"]) == ("Flag", "Flagged; could be chance")


def test_typed_counts_give_what_a_fresh_build_gives(workbook, libreoffice):
    rows = [["A", 800, 240], ["B", 500, 100], ["C", 300, 120], ["D", 120, 42]]
    (edited,) = libreoffice(typed(workbook(WORKED), block("Four-fifths", 2, rows)))
    assert_same_results(workbook(as_csv("Group,Applicants,Selected", rows)), edited, edited=True)
    assert [row[0] for row in grid(edited)[11:]] == [
        "Extra selections group B needs for 80%",
        "Parity difference (highest − lowest rate)",
        "Pooled rate, groups C and B",
        "z statistic, C vs B",
    ]
    assert "were edited" in text_of(values(edited).worksheets[0])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (WORKED, {"spare": 1}),
        (WORKED, {"threshold": 0.9}),
        (WORKED, {"reference": "Group=B"}),
        (WORKED + "E,0,0\n", {}),
        (WORKED + "E,1,1\n", {}),
        ("Group,Applicants,Selected\nA,10,0\nB,10,0\n", {}),
    ],
)
def test_formulas_are_guarded_where_bare_ones_would_be_wrong(workbook, text, options):
    sheet = openpyxl.load_workbook(workbook(text, **options)).worksheets[0]
    assert sheet["D2"].value.startswith("=IF(")
    assert "0.8" not in sheet["F2"].value


@pytest.mark.parametrize(
    ("field", "planted"),
    [
        (impact.IMPACT_RATIO, {"bare": "MAX({rate:all})/{rate}"}),
        (impact.FOUR_FIFTHS, {"bare": 'IF({impact_ratio}<=0.8,"Flag","OK")'}),
        (impact.EXTRA_NEEDED, {"formula": "MAX(0,ROUNDDOWN({threshold}*{top_rate}*{applicants},0)-{selected})"}),
        (impact.TOP_COUNTS, {"formula": "1/0"}),
    ],
)
def test_a_planted_wrong_formula_fails_the_build(audit, monkeypatch, field, planted):
    text = WORKED + "E,1000,312\n"
    assert record(audit(text), group="E")["four_fifths"] == "OK"
    for name, wrong in planted.items():
        monkeypatch.setitem(vars(field), name, wrong)  # a field is frozen
    with pytest.raises(sheetaudit.VerificationError):
        audit(text)
