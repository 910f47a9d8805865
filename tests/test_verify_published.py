import openpyxl
import pytest

import sheetaudit

HEADER = "Group,Applicants,Selected,Selection rate,Impact ratio\n"
HAND_MADE = [
    ["Group", "Applicants", "Selected", "Selection rate", "Impact ratio", "Four-fifths check"],
    *(
        [group, n, s, f"=C{row}/B{row}", f"=D{row}/MAX($D$2:$D$5)", f'=IF(E{row}<0.8,"Flag","OK")']
        for row, (group, n, s) in enumerate([("A", 800, 312), ("B", 500, 160), ("C", 300, 84), ("D", 120, 42)], 2)
    ),
    ["All groups", "=SUM(B2:B5)", "=SUM(C2:C5)", "=C6/B6"],
    [],
    ["Threshold (four-fifths)", 0.8],
    ["Highest selection rate", "=MAX(D2:D5)"],
    ["Disparate impact ratio (lowest ÷ highest)", 0.718],
    ["Groups flagged", 1],
    ["Extra selections group C needs for 80%", 10],
    ["Parity difference (highest − lowest rate)", 0.11],
    ["Pooled rate, groups A and C", 0.36],
    ["z statistic, A vs C", 3.39],
]


def found(path):
    return {(problem.cell, problem.kind) for problem in sheetaudit.verify(path).problems}


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "White,250,60,24%,1.00\nHispanic,80,12,15%,0.63\nBlack,70,6,9%,0.38\n",
        HEADER + "A,300,200,66.6%,1\nB,300,100,33.3%,0.5\nC,700,302,43.1%,0.64\n",
        HEADER + "A,800,312,39.0,100\nB,500,160,32.0,82.1\nTotal,1300,472,36.3,\n",
        HEADER.replace(",", ";") + "A;1.800;702;39,0 %;1,000\nB;500;160;32,0 %;0,821\n",
        HEADER + "A,4920,1476,0.30,1.00\nB,3000,870,0.29,0.97\nC,80,40,0.50,N/A\n",
        HEADER + "A,4920,1476,0.30,0.60\nB,3000,870,0.29,0.58\nC,80,40,0.50,1.00*\n",
        HEADER + "Men,100,50,0.50,1.00\nWomen,100,45,0.45,0.90\nUnknown,50,45,0.90,-\n",
        HEADER
        + "Sex\nMen,100,50,0.50,1.00\nWomen,100,45,0.45,0.90\nRace\nWhite,120,72,0.60,1.00\nAsian,80,23,0.29,0.48\n",
        "Job," + HEADER + "X,A,100,50,50%,1.00\nX,B,100,25,25%,0.50\nY,A,100,10,10%,0.50\nY,B,100,20,20%,1.00\n",
        "Sex,Race,Applicants,Selected,Impact ratio,Adverse impact?\nMale,White,4,3,1.00,No\nFemale,White,5,3,0.80,No\n",
        "Year,"
        + HEADER
        + "2025,A,100,50,50%,1.00\n2025,B,100,25,25%,0.50\n2026,A,100,10,10%,0.50\n2026,B,100,20,20%,1.00\n",
        HEADER + "Men,100,50,0.50,1.00\nWomen,100,45,0.45,0.90\nWhite,120,72,0.60,1.00\nAsian,80,23,0.29,0.48\n",
        HEADER + "Men,100,50,0.50,1.00\nWomen,100,45,0.45,0.90\nNonbinary,<10,<5,--,--\nUnknown,50,,,\n",
        "Group,Applicants,Selected,% of Selected,Rate,Ratio\nA,100,60,60%,0.6,1.00\nB,200,40,40%,0.2,0.33\n",
        "Age,Employees,Terminated,Termination rate,Impact ratio\nUnder 40,200,10,5%,1.00\n40+,100,30,30%,0.74\n",
    ],
)
def test_a_right_table_raises_no_alarm(source, text):
    report = sheetaudit.verify(source(text))
    assert (report.problems, report.formulas > 3) == ([], True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HEADER + "A,800,312,39.0%,1.083\nB,300,84,28.0%,0.778\n", {("E2", "overall_rate"), ("E3", "overall_rate")}),
        (HEADER + "Men,240,80,,0.889\nWomen,160,40,,1.000\n", {("E2", "rejection_rates"), ("E3", "rejection_rates")}),
        (HEADER + "Men,100,50,,1.00\nWomen,100,41,,1.22\n", {("E3", "inverted")}),
        (HEADER + "Men,2000,1000,0.50,1.00\nWomen,1500,540,0.48,0.96\n", {("D3", "mismatch"), ("E3", "mismatch")}),
        (HEADER + "A,100,50,0.50,1.00\nB,100,30,0.30,1\n", {("E3", "mismatch")}),
        (HEADER + "A,100,50,0.50,1.00\nB,100,30,0.30,0.59\n", {("E3", "mismatch")}),
        (HEADER + "A,100,50,0.50,1.00\nB,100,30,0.30,0.60\nTotal,200,81,,\n", {("C4", "mismatch")}),
        (HEADER + "A,100,50,0.50,1.00\nB,10,30,0.30,0.60\n", {("C3", "impossible_count")}),
        (HEADER + "A,100,50,0.50,#REF!\nB,100,30,0.30,0.85 (Pass)\n", {("E2", "mismatch"), ("E3", "mismatch")}),
        (",Men,Women\nApplicants,100,100\nSelected,50,41\nImpact ratio,1.00,1.22\n", {("C4", "inverted")}),
        ("Group,Applicants,Selected,Four-fifths check\nA,4,3,OK\nB,5,3,Flag\n", {("D3", "mismatch")}),
    ],
)
def test_each_wrong_figure_is_reported_with_its_cause(source, text, expected):
    assert found(source(text)) == expected


def test_the_message_names_the_group_and_the_effect(source):
    (problem,) = sheetaudit.verify(source(HEADER + "Men,100,50,,1.00\nWomen,100,25,,2.00\n")).problems
    assert all(words in problem.message for words in ("Women", "25 of 100", "0.500", "hides a flag", "upside down"))


def hand_made(path, changes):
    book = openpyxl.Workbook()
    for row in HAND_MADE:
        book.active.append(row)
    for address, value in changes.items():
        book.active[address] = value
    book.active["E5"].number_format = "0.00"
    book.save(path)
    return path


def test_a_hand_made_sheet_with_or_without_stored_values(tmp_path, libreoffice):
    right = hand_made(tmp_path / "right.xlsx", {})
    overall = hand_made(tmp_path / "overall.xlsx", {f"E{row}": f"=D{row}/$D$6" for row in range(2, 6)})
    for path in (right, *libreoffice(right), *libreoffice(right, kind="ods")):
        report = sheetaudit.verify(path)
        assert (report.problems, report.formulas) == ([], 20)
    for path in (overall, *libreoffice(overall)):
        assert found(path) == {(f"Sheet!{cell}", "overall_rate") for cell in ("E2", "E3", "E4", "E5", "F4")}


def test_the_lines_under_a_hand_made_table_are_checked(tmp_path):
    assert found(hand_made(tmp_path / "lines.xlsx", {"B12": 9, "B15": 3.93})) == {
        ("Sheet!B12", "mismatch"),
        ("Sheet!B15", "mismatch"),
    }


@pytest.mark.parametrize("text", ["Group,Applicants,Selected\nA,10,5\nB,10,4\n", "Sex,Hired\nMale,1\n"])
def test_a_file_with_nothing_to_check_does_not_pass(source, text):
    with pytest.raises(sheetaudit.InputError):
        sheetaudit.verify(source(text))


def test_what_could_not_be_checked_is_said(source):
    report = sheetaudit.verify(source(HEADER + "A,100,50,0.50,1.00\nB,100,45,0.45,see note\nC,<5,<5,,\n"))
    assert report.ok
    assert ["line 4" in report.notes[0], "see note" in report.notes[1]] == [True, True]
