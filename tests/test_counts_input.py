import openpyxl
import pandas as pd
import pytest
from helpers import counts, record, tables

import sheetaudit

CLEAN = "Race,Applicants,Selected\nMétis,1200,300\nWhite,2400,960\n"
EXPECTED = {"Métis": (1200, 300), "White": (2400, 960)}
HEADER = "Group,Applicants,Selected\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace("1200", "1.200"),
        CLEAN.replace(",", "\t").replace("1200", "1,200"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("300", "300,0"),
        CLEAN.replace("1200", '"1,200"').replace("300", "300.0").replace("2400", "2\xa0400"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace(",", " , "),
        "Adverse impact, Q1\nGroup:,All\n" + "Confidential\n" * 14 + CLEAN,
        CLEAN.replace("White", "\n,,\nWhite") + "\nSource: the tracking system\n",
        CLEAN + 'Total,"3,600",1260\n\nThreshold (four-fifths),80%\nGroups flagged,1\nAsk HR about this\n',
        CLEAN.replace("Métis", "All groups,3600,1260\nMétis"),
        CLEAN + ",3600,1260\n",
        CLEAN + "Total,,\n",
        CLEAN + "Company,3600,1260\nAverage,1800,630\n",
        CLEAN.replace("White", "Subtotal,1200,300\nWhite") + "Subtotal,2400,960\nGrand total,3600,1260\n",
        CLEAN.replace("White,2400,960", "White,2000,900\nWHITE ,300,50\nWhite,100,10"),
        CLEAN.replace("Métis,1200,300", "Métis,1000,250\nMe\u0301tis,200,50"),
        "Selected,Note,Race,Applicants,Selected,% selected\n300,x,Métis,1200,300,25%\n960,,White,2400,960,40%\n",
        "Race,Selected,Rejected\nMétis,300,900\nWhite,960,1440\n",
        "Race,Applicants,Rejected\nMétis,1200,900\nWhite,2400,1440\n",
        "Race,Applicants,Selected,Not selected\nMétis,1200,300,900\nWhite,2400,960,1440\n",
        ",Métis,White\nApplicants,1200,2400\nSelected,300,960\n",
    ],
)
def test_counts_as_people_save_them(audit, text):
    assert counts(audit(text)) == EXPECTED


@pytest.mark.parametrize(
    "header",
    [
        "Category,# of Applicants,Number selected",
        " GENDER ,Applications,Hires",
        "Race/Ethnicity,total_applicants,num_hired",
        "Demographic group,Candidates (n),Approved",
        "Cohort,No. of applicants,Applicants selected",
        ",Total,Promoted",
    ],
)
def test_usual_headers_need_no_option(audit, header):
    assert counts(audit(CLEAN.replace("Race,Applicants,Selected", header))) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(source, encoding):
    assert counts(sheetaudit.audit(source(CLEAN, encoding=encoding))) == EXPECTED


def test_short_utf8_is_not_taken_for_windows_text_and_others_can_be_named(audit, source):
    assert "驹烈" in counts(audit(CLEAN.replace("Métis", "驹烈")))
    assert "Жук" in counts(
        sheetaudit.audit(source(CLEAN.replace("Métis", "Жук"), encoding="cp1251"), encoding="cp1251")
    )


def test_spreadsheets_of_each_kind(source, libreoffice, audit):
    path = source(b"", "counts.xlsx")
    pd.read_csv(source(CLEAN)).to_excel(path, index=False, startrow=2, startcol=1)
    for saved in [path, *libreoffice(path, kind="xls"), *libreoffice(path, kind="ods")]:
        assert tables(sheetaudit.audit(saved)) == tables(audit(CLEAN))


def test_the_sheet_with_the_table_is_found_or_asked_for(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "sheets.xlsx"
    book.active.append(["Prepared by", "HR"])
    for name, hired in (("Q1", 4), ("Q2", 5)):
        sheet = book.create_sheet(name)
        for row in (["Sex", "Race", "Applicants", "Hired"], ["Men", "White", 9, hired], [None, "Asian", 9, 1]):
            sheet.append(row)
        sheet.merge_cells("A2:A3")
        book.save(path)
        assert counts(sheetaudit.audit(path, sheet=None if name == "Q1" else "q2"), attribute="Sex") == {
            "Men": (18, hired + 1)
        }
    with pytest.raises(sheetaudit.InputError, match=r'"Q1", "Q2".*--sheet'):
        sheetaudit.audit(path)


@pytest.mark.parametrize(
    "label",
    [
        "",
        "Unknown",
        "N/A",
        "not specified",
        "Decline To Self Identify",
        "I don’t wish to answer (USA)",
        "Prefer not to say",
    ],
)
def test_people_with_no_category_are_not_a_group(audit, label):
    result = audit(CLEAN + f"{label},50,45\n")
    assert (counts(result), record(result, "summary")["not_recorded"]) == (EXPECTED, 50)


def test_na_is_asked_about_and_other_odd_labels_are_groups(audit, refusal):
    text = CLEAN + "NA,40,10\nNone,30,3\nAll other,20,2\n"
    assert '--not-recorded "Race:NA"' in refusal(text)
    assert list(counts(audit(text, not_recorded="NA"))) == [*EXPECTED, "None", "All other"]
    assert counts(audit(text, merge="NA=Native American"))["Native American"] == (40, 10)


def test_a_label_in_two_columns_needs_its_column(audit, refusal):
    text = "Sex,Race,Applicants,Selected\nOther,White,50,5\nMale,Other,50,9\nMale,White,50,9\n"
    assert '"Sex:Other"' in refusal(text, merge="Other=X")
    assert list(counts(audit(text, merge=["Race:Other=X", "X=Y"]), attribute="Race")) == ["White", "Y"]


def test_filters_bands_and_dates_apply_to_counts_too(audit):
    text = (
        "Job,Month,Age,Applicants,Selected\nA,2026-01-01,30,10,5\nA,2026-01-01,45,10,2\n"
        "A,2026-02-01,45,9,9\nB,2026-01-01,45,7,7\n"
    )
    result = audit(text, bands="Age=40", only="Job=A", date="Month", to="2026-01-31")
    assert counts(result) == {"Under 40": (10, 5), "40 and over": (10, 2)}
    assert result.rows == {"read": 4, "counted": 2, "left_out": {"Job is not A": 1, "dated outside the cohort": 1}}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEADER + "Asian,80,112\nB,5,1\n", ["line 2", "Asian", "112"]),
        (HEADER + "A,80,-1\nB,5,1\n", ["line 2", "negative"]),
        (HEADER + "A,80,12\nB,5.5,1\n", ["line 3", "Applicants", "whole"]),
        (HEADER + "A,80,12\nB,5,\n", ["line 3", "Selected", "empty"]),
        (HEADER + "A,80,12\nB,,\n", ["line 3", "empty"]),
        (HEADER + "A,80,12\nB,5,<5\n", ["line 3", "<5"]),
        (HEADER + "A,1.200,12\nB,5,1\n", ["1.200", "thousands"]),
        (HEADER + "A,1,720,312\nB,5,1\n", ["line 2", "quotation marks"]),
        (HEADER + "A,80,12\nB,5,1\nTotal,86,13\n", ["line 4", "total of Applicants", "85"]),
        (HEADER + "A,80,12\nSubtotal,80,12\n\nB,5,\n", ["line 5", "empty"]),
        (HEADER + "Young,8,2\nOld,5,1\nTotal,13,3\nVeteran,6,2\nOther,7,1\n", ["line 5", "Attribute"]),
        (HEADER + "Unknown,80,12\n", ["Nobody has Group recorded"]),
        (HEADER, ["no rows"]),
        ("", ["empty"]),
        ("just some words\n", ["does not read as a table"]),
        (HEADER + "".join(f"G{n},50,5\n" for n in range(501)), ["501 groups", "500"]),
        ("Sex,Applied,Interviewed,Hired\nMen,50,10,2\nWomen,50,4,6\n", ["Women", "Hired", "same people"]),
        ("Group,Applicants,Selected,Selected\nA,9,2,3\n", ["two columns", "line 2"]),
        ("Sex,Applied,Panel,Hired\nMen,9,4,2\n", ["Panel", "--stages"]),
        ("Group,Applicants,Selected,Hired\nA,9,3,2\n", ["--stages"]),
        ("Group,Applicants,Selected,Rejected\nA,9,3,2\n", ["do not add up", "--ignore Rejected"]),
        ("Group,Applicants,Withdrawn,Selected\nA,9,3,2\n", ["--withdrawn"]),
        ("Sex,Hired,Applicants\nMale,1,30\nMale,0,70\nFemale,1,10\nFemale,0,90\n", ["--count"]),
        (
            "Sex,Race,Applicants,Selected\nMale,White,9,3\n,Asian,9,3\nFemale,White,9,3\n,Asian,9,3\n",
            ["line 3", "above it"],
        ),
    ],
)
def test_bad_counts_are_refused_with_the_row_and_the_fix(refusal, text, words):
    message = refusal(text)
    assert all(word in message for word in words), message


def test_subtotals_by_name_or_by_rollup_are_not_counted_twice(audit):
    rows = "Male,White,50,20\nMale,Black,50,10\n{},100,30\nFemale,White,40,10\nFemale,Black,40,5\n{},80,15\n{},180,45\n"
    for names in (
        ["Male,", "Female,", ","],
        ["Male Total,", "Female Total,", "Grand Total,"],
        ["Male,All", "Female,All", "All,All"],
    ):
        result = audit("Sex,Race,Applicants,Selected\n" + rows.format(*names))
        assert counts(result, attribute="Sex") == {"Male": (100, 30), "Female": (80, 15)}
        assert set(result.summary["not_recorded"]) == {0}


def test_a_department_called_total_is_not_a_total(audit):
    text = "Dept,Sex,Applicants,Selected\nSales,Female,20,5\nTotal Rewards,Female,10,1\n"
    assert counts(audit(text)) == {"Female": (30, 6)}


def test_sexes_and_races_in_one_list_are_two_tables(audit):
    result = audit(HEADER + "Men,80,20\nWomen,50,10\nUnknown,5,1\nWhite,60,20\nAsian,75,11\n")
    assert result.summary[["attribute", "recorded", "not_recorded"]].to_numpy().tolist() == [
        ["Sex", 130, 5],
        ["Race/Ethnicity", 135, 0],
    ]


@pytest.mark.parametrize(
    "title", ["Involuntary Terminations", "Selected for Layoff", "Auto Rejected", "Not Advanced", "Attrition"]
)
def test_any_header_that_names_a_loss_is_adverse(audit, title):
    assert counts(audit(f"Group,Employees,{title}\nA,100,5\nB,100,15\n")) == {"A": (100, 95), "B": (100, 85)}
    assert counts(audit(f"Group,{title}\nA,Yes\nA,No|2\n", outcome=title)) == {"A": (3, 2)}


@pytest.mark.parametrize("title", ["Pass/Fail", "Not rejected", "Hired or rejected"])
def test_a_header_that_turns_a_loss_round_is_not(audit, title):
    assert counts(audit(f"Group,{title}\nA,1\nA,0|2\n", outcome=title)) == {"A": (3, 1)}


def test_a_group_called_average_is_a_group(audit):
    assert counts(audit(HEADER + "High,50,40\nLow,30,3\nAverage,200,90\n"))["Average"] == (200, 90)
    assert counts(audit("Group,Hired\nAverage,1\nHigh,1\nAverage,0\n"))["Average"] == (2, 1)
