"""A value whose people all ended alike is asked about, in whatever words, unless something explains it."""

import pytest
from helpers import counts, questions
from test_questions import RIGHT, export, table

import sheetaudit

NEVER_DECIDED = [
    export("Hired,Attended", "Yes,Yes", "No,Yes", "Female,No,No|40"),
    export("Selected,Took Test", "1,Y", "0,Y", "Female,0,N|40"),
    export("Hired,Paperwork in", "Yes,Y", "No,Y", "Female,No,|40"),
    export("Hired,Kanal", "Yes,Bewerbung", "No,Bewerbung", "Female,No,Talentpool|40"),
    export("Hired,Opt-out", "Yes,", "No,", "Female,No,2026-03-01|40"),
    export("Hired,Closed by", "Yes,", "No,Company", "Female,No,Candidate|3"),
    export("Status,Reason", "Hired,", "Rejected,Culture", "Female,Rejected,Went to a competitor|2"),
    export("Status,Reason", "Hired,", "Rejected,Weak references", "Female,Rejected,Personal|2"),
    export("Laid off,Type", "No,", "Yes,Involuntary", "Female,Yes,Transfer to affiliate|3"),
    export("Terminated,Initiated by", "No,", "Yes,Employer", "Female,Yes,Employee|3"),
    export("Laid off,Covered", "No,Y", "Yes,Y", "Female,No,N|40"),
    export("Laid off,Went", "No,", "Yes,", "Female,No,2026-03-01|40"),
]
EXPLAINED = [
    export("Hired,Meets minimum qualifications", "Yes,Yes", "No,Yes", "Unknown,No,No|40"),
    export("Hired,Recruiter", "Yes,Ann", "No,Ann", "Unknown,No,Bo|40"),
    export("Hired,Desk", "Yes,North", "No,"),
    export("Hired,Panel notes", "Yes,Strong", "No,Strong", "Unknown,No,|40"),
    export("Hired,Shift", "Yes,Day", "No,Day", "Unknown,No,Night|4"),
    export("Status,Reason", "Hired,", "Rejected,Culture", "Unknown,Rejected,Other candidate chosen|40"),
    export("Laid off,Reason", "No,", "Yes,Position eliminated", "Unknown,Yes,Performance|40"),
    export("Laid off,Rating", "No,Meets", "Yes,Meets", "Unknown,No,Exceeds|40"),
]


@pytest.mark.parametrize("text", NEVER_DECIDED)
def test_the_first_answer_leaves_them_out_and_the_second_keeps_them(source, text):
    path = source(text)
    (question,) = questions(path)
    out, kept = (counts(sheetaudit.audit(path, **answer.added_to({}))) for answer in question.answers)
    assert out == RIGHT
    assert kept["Female"][0] == 50 + int(text.strip().rpartition("|")[2])


@pytest.mark.parametrize("text", EXPLAINED)
def test_the_employers_own_grounds_and_chance_are_no_question(audit, text):
    assert counts(audit(text)) == RIGHT


def test_a_column_among_many_is_still_looked_at(source):
    bystanders = [f"Q{number}" for number in range(12)]
    rows = [
        f"{sex},{hired},{','.join('YN'[person >> bit % 5 & 1] for bit in range(12))},{came}"
        for sex, hired, came in [("Male", 1, "Y"), ("Female", 0, "Y"), ("Female", 0, "N")]
        for person in range(32)
    ]
    (question,) = questions(source(table(f"Sex,Hired,{','.join(bystanders)},Came", *rows)))
    assert question.column == "Came"


def test_in_a_funnel_it_is_judged_at_the_step_where_they_stopped(source):
    rows = "Male,N,N,|200", "Male,Y,N,Y|20", "Male,Y,Y,Y|20", "Male,Y,N,N|30"
    path = source(table("Sex,Screened,Hired,Turned up", *rows))
    (question,) = questions(path)
    impact = sheetaudit.audit(path, **question.answers[0].added_to({})).to_dict()["impact"]
    assert [(each["applicants"], each["selected"]) for each in impact][:2] == [(270, 70), (40, 20)]


def test_beside_a_score_the_test_date_is_no_step(audit):
    rows = [f"{sex},2026-01-05,{score}" for sex in ("Male", "Female") for score in range(60, 90)]
    found = audit(table("Sex,Test Date,Score", *rows, "Male,,|5"), score="Score", cutoff=70).to_dict()["impact"]
    assert "Test Date" not in {each["stage"] for each in found}
