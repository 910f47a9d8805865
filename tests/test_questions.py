"""A reading goes ahead only when nothing in the file speaks against it, and an answer leads to the right counts."""

import pytest
from helpers import counts, questions

import sheetaudit
from sheetaudit.model.questions import Ask

RIGHT = {"Female": (50, 15), "Male": (50, 30)}


def export(header, hired, rejected, *more):
    """Female 15 of 50 and Male 30 of 50, with further rows."""
    rows = [f"Female,{hired}|15", f"Female,{rejected}|35", f"Male,{hired}|30", f"Male,{rejected}|20", *more]
    return "\n".join([f"Sex,{header}", *rows, ""])


def table(header, *rows):
    return "\n".join([header, *rows, ""])


def numbered(text):
    header, *rows = text.splitlines()
    lines = [row.partition("|")[0] for row in rows for _ in range(int(row.partition("|")[2] or 1))]
    return "\n".join([header, *(line.replace("{n}", str(1000 + n)) for n, line in enumerate(lines)), ""])


ASKED = [
    (export("Interview Date,Status", "1/5/2026,Hired", "1/5/2026,Rejected"), Ask.DECISION, "--outcome Status"),
    (
        export("Interview,Where", "Yes,Onboarded", "Yes,Regretted", "Unknown,No,Regretted|90"),
        Ask.DECISION,
        "--outcome Where",
        "--selected Onboarded",
    ),
    (export("Impacted", "No", "Yes"), Ask.DECISION, "--outcome Impacted", "--selected No"),
    (export("Decision", "1", "0"), Ask.DIRECTION, "--selected 1"),
    (export("Selected (wave 2)", "N", "Y"), Ask.DECISION, "--outcome", "--selected N"),
    (export("Layoff exempt", "Y", "N"), Ask.DECISION, "--outcome", "--selected Y"),
    (export("Tenure,Status", "4,Not selected", "9,Selected"), Ask.DIRECTION, '--selected "Not selected"'),
    (export("Status", "Hired", "Rejected", "Female,Ghosted|9"), Ask.VALUE, "--withdrawn"),
    (export("Status", "Hired", "Offered", "Unknown,Rejected"), Ask.VALUE, "--adverse Offered"),
    (export("Hired", "Y", "X"), Ask.DIRECTION, "--selected Y"),
    (export("Hired", "Yes", "", "Unknown,No"), Ask.BLANKS, "--adverse"),
    (export("Terminated", "", "Yes", "Unknown,No"), Ask.BLANKS, "--selected"),
    (export("Status", "", "Rejected"), Ask.BLANKS, "--selected"),
    (export("Hired,Notes", "Yes,", "No,", "Female,No,took another job|20"), Ask.CONTRADICTION, "--withdrawn"),
    (export("Hired,Status", "Yes,Hired", "No,Rejected", "Female,No,Parked|20"), Ask.CONTRADICTION, "--withdrawn"),
    (export("Hired,Withdrawal Date", "Yes,", "No,", "Female,No,2026-03-01|20"), Ask.CONTRADICTION, "(date)"),
    (export("Hire Date,Rejected Date", "1/5/26,", ",1/5/26", "Female,,|20"), Ask.CONTRADICTION, "--withdrawn"),
    (export("Promoted,Promotion Eligible", "1,Y", "0,Y", "Female,0,N|20"), Ask.CONTRADICTION, "--exclude"),
    (export("Laid off,Reason", "No,", "Yes,Role cut", "Male,Yes,Resigned|9"), Ask.CONTRADICTION, "--withdrawn"),
    (export("Hired,Disposition", "Yes,", "Yes,Offer rescinded"), Ask.CONTRADICTION, "--adverse"),
    (export("Hire Date,Cut", "1/5/2020,0", "1/5/2020,1"), Ask.IMPLAUSIBLE, "--outcome Cut", "--selected 0"),
    (export("Hired", "1", "0", "9,1|3"), Ask.LABEL, "--not-recorded"),
    (export("Hired", "1", "0").replace("Female,1", "Femal,1"), Ask.LABEL, "Femal=Female"),
    (export("Hired", "1", "0").replace("Sex", "Q17"), Ask.GROUPS, "--group Q17"),
    (table("Sex,Hired,Folk", "Female,1,15", "Female,0,35", "Male,1,30", "Male,0,20"), Ask.COUNT, "--count Folk"),
    (
        table("Sex,Stage,n", "Female,Applied,50", "Female,Hired,15", "Male,Applied,50", "Male,Hired,30"),
        Ask.COUNT,
        "--count n",
        "--event",
    ),
    (
        table(
            "Area,Sex,Hired,n",
            *(
                f"{area},{row}"
                for area, rows in {
                    "East": ["Female,1,10", "Female,0,5", "Male,1,10", "Male,0,15"],
                    "West": ["Female,1,5", "Female,0,30", "Male,1,20", "Male,0,5"],
                    "USA": ["Female,1,15", "Female,0,35", "Male,1,30", "Male,0,20"],
                }.items()
                for row in rows
            ),
        ),
        Ask.COUNT,
        "--count n",
        "Area=USA",
    ),
    (table("Sex,Employees,Selected", "Female,50,35", "Male,50,20"), Ask.DIRECTION, "--adverse Selected"),
    (table("Sex,Employees,Affected", "Female,50,35", "Male,50,20"), Ask.DIRECTION, "--adverse Affected"),
    (table("Sex,In the running,Through", "Female,50,15", "Male,50,30"), Ask.DIRECTION, "--selected Through"),
    (table("Sex,Applicants,Hired", "Female,50,15", "Male,50,30", "Acme,100,45"), Ask.TOTAL, "--exclude"),
    (
        table(
            "When,Sex,Applicants,Hired",
            "H1,Female,20,5",
            "H1,Male,20,9",
            "H2,Female,30,10",
            "H2,Male,30,21",
            "FY,Female,50,15",
            "FY,Male,50,30",
        ),
        Ask.TOTAL,
        "When=FY",
    ),
    (
        table(
            "Hurdle,Sex,Applicants,Passed",
            "Essay,Female,50,15",
            "Essay,Male,50,30",
            "Chat,Female,15,9",
            "Chat,Male,30,9",
        ),
        Ask.TABLES,
        "Hurdle=Essay",
    ),
    (
        table("Group,Applicants,Hired", "Female,50,15", "Male,50,30", "Urban,70,40", "Rural,30,5"),
        Ask.TABLES,
        "Group=Female",
    ),
]


@pytest.mark.parametrize("case", ASKED, ids=lambda case: case[0].splitlines()[0])
def test_one_round_of_answers_gives_the_right_counts(source, case):
    text, about, *wanted = case
    path, options, given = source(text), {}, []
    asked = questions(path)
    assert asked[0].about is about
    for question in asked:
        if all(answer in given for answer in question.after):
            given.append(next(each for each in question.answers if any(words in str(each) for words in wanted)))
            options = given[-1].added_to(options)
    assert counts(sheetaudit.audit(path, **options)) == RIGHT


ORDINARY = [
    export("Hired,Relocate,Veteran Preference Points", "Yes,Y,0", "No,N,5"),
    export(
        "Hired,Requisition Status,Source",
        "Yes,Open,Active sourcing",
        "No,Open,Web",
        "Unknown,No,Filled,Fair",
        "Unknown,No,Open,Ad",
    ),
    export("Status,Disposition Reason", "Hired,", "Rejected,Lacks a license"),
    export("Hired,Assessment Result", "Yes,Pass", "No,Pass"),
    export("Hired,Rejected", "Yes,No", "No,Yes"),
    export("Hired,Manager Gender", "Yes,Male", "No,Female"),
    export("Employee ID,Promoted,Status", "E{n},Yes,Active", "E{n},No,Active"),
    export("Terminated,Status", "No,Active", "Yes,Terminated"),
    export("Stage,Status", "Offer,Hired", "Interview,Rejected"),
    export("Candidate ID,Last Stage", "C{n},Hired", "C{n},Applied"),
    export("Hired", "1", "0").replace("Female,1|15", "F,1|5\nWoman,1|5\nFemale,1|5"),
    export("Hired", "1", "0", "Unknown,0|1500", "Subtotal,45", "Sales Total,3", "Sex,Hired", "Unknown,1|99"),
    table(
        "Year,Female Applicants,Female Hires,Male Applicants,Male Hires,Total Hires",
        "2025,20,5,20,9,14",
        "2026,30,10,30,21,31",
    ),
    table(",Female,,Male,", "Job,Applicants,Hires,Applicants,Hires", "Cook,50,15,50,30"),
    table("Quarter,Sex,Applicants,Hired", "Q1,Female,25,5", "Q1,Male,25,9", "Q2,Female,25,10", "Q2,Male,25,21"),
]


@pytest.mark.parametrize("text", ORDINARY, ids=lambda text: text.splitlines()[0])
def test_an_ordinary_file_needs_no_question(audit, text):
    assert counts(audit(numbered(text))) == RIGHT


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        ("Hired,Rejected,Not selected", {"adverse": "Rejected"}, (3, 1)),
        ("Selected,Not selected,Not selected", {"adverse": "Selected"}, (3, 2)),
        ("Hired,Offer accepted,Offered,Offer declined,Rejected", {"selected": "Hired"}, (5, 4)),
        ("Hired,Offered,Interviewed,Rejected", {"selected": "Offered"}, (4, 2)),
    ],
)
def test_naming_one_word_does_not_turn_another_the_wrong_way(audit, cells, options, expected):
    text = "Sex,Status\n" + "".join(f"Male,{cell}\n" for cell in cells.split(","))
    assert counts(audit(text, **options)) == {"Male": expected}


def test_all_questions_come_at_once_with_their_evidence(source):
    rows = ["U,No,Rejected,{n}|6", "Female,No,In Progress,{n}|7", "Male,No,Rejected,77|2"]
    asked = questions(source(numbered(export("Hired,Status,Applicant ID", "Yes,Hired,{n}", "No,Rejected,{n}", *rows))))
    assert [(question.about, question.column, question.after) for question in asked] == [
        (Ask.IDS, "Applicant ID", ()),
        (Ask.LABEL, "Sex", ()),
        (Ask.CONTRADICTION, "Status", ()),
    ]
    assert (asked[1].evidence["U"], asked[2].evidence) == (6, {"In Progress": 7})
    assert asked[2].answers[0].arguments == ["--withdrawn", "Status=In Progress"]


def test_a_status_is_found_in_any_row_of_any_column(source):
    header = "Hired," + ",".join(f"Field {n}" for n in range(12))
    rows = [f"Male,{n % 2}," + ",".join(f"v{(n * at) % 9}" for at in range(1, 13)) for n in range(1500)]
    (asked,) = questions(source(table(f"Sex,{header}", *rows, "Female,0," + "v1," * 11 + "Withdrew")))
    assert (asked.column, asked.evidence) == ("Field 11", {"Withdrew": 1})


def test_repeats_are_found_in_a_hashed_sample_and_under_any_header(source, monkeypatch):
    monkeypatch.setattr("sheetaudit.inputs.people.scan._EVERY_ID_UP_TO", 100)
    monkeypatch.setattr("sheetaudit.inputs.people.scan._IDS_SAMPLED", 500)
    rows = [f"K{1000 + n % 3000},{'MF'[n % 2]},{n % 3 % 2}" for n in range(4000)]
    assert [question.about for question in questions(source(table("Ticket,Sex,Hired", *rows)))] == [Ask.IDS]


def test_the_same_person_may_apply_for_two_jobs(audit):
    assert counts(audit("Candidate ID,Requisition,Sex,Hired\n1,A,Male,0\n1,B,Male,1\n")) == {"Male": (2, 1)}


@pytest.mark.parametrize("nobody", ["NULL", "n/a", "1.23E+11", "999999"])
def test_an_id_that_is_nobodys_does_not_make_one_person(source, nobody):
    path = source(numbered(export("Hired,ID", "1,{n}", f"0,{nobody}")))
    (asked,) = questions(path, id="ID")
    assert counts(sheetaudit.audit(path, **asked.answers[0].added_to({"id": "ID"}))) == RIGHT


LOG = table(
    "ID,Sex,Stage,Status",
    "1,Male,Applied,Passed",
    "1,Male,Hired,Hired",
    "2,Male,Applied,Rejected",
    "3,Male,Applied,Passed",
    "3,Male,Hired,Rejected",
)


def test_advice_on_a_log_never_leaves_only_the_selected(source):
    path, options = source(LOG), {"id": "ID", "event": "Stage"}
    (asked,) = questions(path, **options)
    assert counts(sheetaudit.audit(path, **asked.answers[0].added_to(options))) == {"Male": (3, 1)}
    with pytest.raises(sheetaudit.InputError, match="--adverse"):
        sheetaudit.audit(path, exclude="Status=Rejected", **options)


def test_a_pass_on_one_row_does_not_outweigh_a_rejection_unasked(source):
    path, options = source("ID,Sex,Result\n1,Male,Passed\n1,Male,Rejected\n2,Male,Passed\n"), {"id": "ID"}
    (asked,) = questions(path, **options)
    assert counts(sheetaudit.audit(path, **asked.answers[0].added_to(options))) == {"Male": (2, 1)}


def test_an_answer_keeps_what_the_decisions_file_has(source):
    stored = source('withdrawn = ["Status=Withdrew"]', "decisions.toml")
    path = source(export("Hired,Status", "1,", "0,", "Male,0,Withdrew|5", "Female,0,Pending|5"))
    (asked,) = questions(path, decisions=stored)
    assert counts(sheetaudit.audit(path, decisions=stored, **asked.answers[0].added_to({}))) == RIGHT


def test_stored_words_that_no_row_has_are_a_question(source, workbook):
    earlier = workbook(export("Hired,Type", "1,Outside", "0,Outside", "Male,1,Internal|9"), exclude="Type=Internal")
    path = source(export("Hired,Type", "1,Outside", "0,Outside"), "later.csv")
    (asked,) = questions(path, decisions=earlier)
    assert (asked.about, str(asked.answers[0])) == (Ask.STORED, '--exclude "(none)"')
    assert counts(sheetaudit.audit(path, decisions=earlier, exclude="(none)")) == RIGHT


def test_labels_that_may_be_one_group_are_merged_or_kept_apart_on_request(source):
    path = source("Race,Hired\nBlack,1|9\nAfrican American,0|9\nWhite,1|60\nWhtie,0\n")
    typo, synonym = questions(path)
    for choice, groups in ((0, 2), (1, 4)):
        options = typo.answers[choice].added_to(synonym.answers[choice].added_to({}))
        assert len(counts(sheetaudit.audit(path, **options))) == groups


def test_either_spelling_serves_in_options(audit):
    text = "Gender,Race,Hired\nF,White (United States of America),1|9\nFemale,White,0|9\nM,Asian,1|9\n"
    result = audit(text, only="Gender=Woman", exclude="Race=Asian (Not Hispanic or Latino)", reference="Gender=F")
    assert counts(result) == {"Female": (18, 9), "White": (18, 9), "Female × White": (18, 9)}


def test_a_low_score_can_be_the_good_one(source):
    path = source("Sex,Minutes\nMale,1|3\nMale,5|2\nFemale,5|2\nFemale,9|3\n")
    assert questions(path, score="Minutes")[0].about is Ask.DIRECTION
    result = sheetaudit.audit(path, score="Minutes", cutoff=5, better="low")
    assert counts(result, stage="Below median") == {"Female": (5, 0), "Male": (5, 3)}
    assert counts(result, stage="Cutoff") == {"Female": (5, 2), "Male": (5, 5)}


def test_two_digit_years_are_not_guessed(source):
    path = source("Sex,Date,Hired\nMale,26/01/04,1\nMale,26/01/20,0\nMale,25/12/03,0\n")
    (asked,) = questions(path, from_="2026-01-01")
    assert [str(answer) for answer in asked.answers] == ["--date-format DD/MM/YYYY", "--date-format YY/MM/DD"]
    assert counts(sheetaudit.audit(path, from_="2026-01-01", date_format="YY/MM/DD")) == {"Male": (2, 1)}


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (
            'Name,Sex,Hired\nAl,Male,1\n"Bo,Male,1\nCy,Female,0\nDi",Female,1\nEd,Male,0\n',
            {},
            "line 3: a stray quotation",
        ),
        ("Job,Sex,Hired\nCook,Male,1\n,Female,0\n,Male,0\nClerk,Male,1\n,Female,1\n", {"by": "Job"}, "name above it"),
        ("Job,Sex,Applicants,Hired\nCook,Male,9,1\n,Female,9,2\n", {"by": "Job"}, "name above it"),
        ("Sex,Hired,n\nMale,1,5\n,0,9\nFemale,1,4\n,0,8\n", {"count": "n"}, "name above it"),
        ("Sex,Applicants,Hired\nMale,90,10\nFemale,80,5\nMale,90,10\nFemale,80,5\n", {}, "same people"),
        ("Race,Applicants,Hired\nWhite,90,10\nBlack,80,5\nAsian,30,4\nMinority,110,9\n", {}, "may be a total"),
        ("Sex,Stage,n\nMale,Applied,5\nMale,Hired,9\n", {"event": "Stage", "count": "n"}, "--furthest"),
        ("Group,Applicants,Selected\n" + "".join(f"G{n},5,1\n" for n in range(6000)), {}, "6,000 groups"),
    ],
    ids=range(8),
)
def test_what_would_be_miscounted_is_refused(refusal, text, options, words):
    assert words in refusal(text, **options)
