"""Files that count the same people twice, or whose labels say more than their numbers do."""

import pytest
from helpers import counts, questions
from test_questions import table

import sheetaudit


def first_answers(path, **options):
    for question in questions(path, **options):
        options = question.answers[0].added_to(options)
    return sheetaudit.audit(path, **options)


@pytest.mark.parametrize("umbrella", ["Minority", "All Minorities", "People of Color"])
def test_an_umbrella_takes_in_races_though_it_is_not_their_sum(source, umbrella):
    rows = "White,400,70", f"{umbrella},260,28", "Black,120,10", "Asian,35,6"
    assert set(counts(first_answers(source(table("Race,Applicants,Hires", *rows))))) == {"White", "Black", "Asian"}


def test_ages_within_others_are_asked_about_and_neighbors_are_not(source, audit):
    path = source(table("Age,Employees,Laid Off", "Under 40,300,20", "40+,260,45", "50+,140,30"))
    assert counts(first_answers(path)) == {"Under 40": (300, 280), "40+": (260, 215)}
    assert len(counts(audit(table("Age,Applicants,Hires", "<30,90,9", "30-40,80,7", "40-50,70,5", "50+,66,3")))) == 4


def test_ethnicity_above_races_is_a_table_of_its_own(audit):
    rows = "Hispanic or Latino,120,12", "Not Hispanic or Latino,480,70", "White,400,60", "Black,130,13", "Asian,70,9"
    found = audit(table("Category,Applicants,Hires", *rows))
    assert set(counts(found, attribute="Race/Ethnicity")) == {"White", "Black", "Asian"}
    assert set(counts(found, attribute="Hispanic or not")) == {"Hispanic or Latino", "Not Hispanic or Latino"}


@pytest.mark.parametrize(
    ("header", "whole", "part"),
    [("Site", "All Sites", "Dallas"), ("Site", "Company-wide", "Dallas"), ("Period", "Last 12 months", "Sep 2025")],
)
def test_a_total_of_more_than_is_listed_is_not_added(source, header, whole, part):
    rows = f"{whole},Female,300,31", f"{whole},Male,410,70", f"{part},Female,100,10", f"{part},Male,120,22"
    path = source(table(f"{header},Sex,Applicants,Hires", *rows))
    assert counts(first_answers(path)) == {"Female": (300, 31), "Male": (410, 70)}


def test_snapshots_are_not_added(source):
    rows = "2025-03-31,Female,100,8", "2025-03-31,Male,130,20", "2025-06-30,Female,210,19", "2025-06-30,Male,270,43"
    assert counts(first_answers(source(table("As Of,Sex,Applicants,Hires", *rows))))["Male"] == (270, 43)


def test_selected_for_termination_by_a_rows_name(source):
    rows = "Hires,Female,300,30", "Hires,Male,400,70", "Terminations,Female,150,20", "Terminations,Male,210,11"
    (question,) = questions(source(table("Action,Sex,Pool,Selected", *rows)), only="Action=Terminations")
    assert question.about == "direction"


def interviews(header, comma):
    people = [(f"Pat{comma}Lee{n}x", "Male" if n % 2 else "Female", int(n % 4 == 1)) for n in range(40)]
    return table(f"{header},Sex,Hired,Seen by", *(f"{n},{s},{h},{by}" for n, s, h in people for by in "AB"[: 1 + h]))


def test_a_row_for_each_interviewer_is_noticed_by_the_names(source):
    assert counts(first_answers(source(interviews("Candidate Name", " "))))["Male"] == (20, 10)
    (question,) = questions(source(interviews("First Name,Last Name", ",")))
    assert question.about == "ids"


def test_a_bare_id_is_not_joined_beside_one_that_says_whose_it_is(source, refusal):
    other = source(table("Id,Applicant Id,Sex", "1,2,Male", "2,1,Female"), "other.csv")
    assert "not clear which ids match" in refusal(table("Id,Hired", "1,Yes", "2,No"), join=other)


@pytest.mark.parametrize(
    "stages",
    [
        ("1 - Applied", "2 - Meet the team", "3 - Offer", "4 - Hired"),
        ("1. Applied", "2. Interview", "3. Screen", "4. Offer"),
        ("Applied", "Meet the team", "Verbal Offer", "Hired"),
    ],
)
def test_the_first_order_offered_is_not_by_size(source, stages):
    rows = (f"Male,{stage}|{people}" for stage, people in zip(stages, (30, 5, 8, 60), strict=True))
    (question,) = questions(source(table("Sex,Reached", *rows)), furthest="Reached")
    assert question.answers[0].options == {"stages": stages}


def test_a_rejected_offer_may_be_the_candidates_choice(source):
    path = source(table("Sex,Offer Status", "Male,Accepted|5", "Male,No Offer|9", "Male,Rejected|2"))
    assert counts(first_answers(path, outcome="Offer Status")) == {"Male": (16, 7)}


def test_the_last_day_of_time_is_no_termination(audit):
    rows = "Male,2020-01-05,9999-12-31|9", "Male,2020-01-05,2026-02-01|3"
    assert counts(audit(table("Sex,Hire Date,Termination Date", *rows))) == {"Male": (12, 9)}


def test_shapes_that_would_be_misread_are_refused(refusal):
    log = [f"A{n},Male,{stage}" for n in range(20) for stage in ("Applied", "Interview", "Hired")]
    assert "not reached" in refusal(table("Application ID,Sex,Stage", *log), event="Stage", id="Application ID")
    assert "holds rates" in refusal(table("Sex,Applicants,Hired (%)", "Female,300,12", "Male,400,20"))
    rows = "Techs,Applicants,200,150", "Techs,Hires,40,20", "Admin,Applicants,60,140", "Admin,Hires,10,25"
    assert "groups across" in refusal(table("Job,Measure,White Male,Black Female", *rows))
