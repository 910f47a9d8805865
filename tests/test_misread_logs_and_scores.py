"""Event logs, score files and availability tables that a plain reading would get wrong."""

import pytest
from helpers import counts, questions
from test_misreadings import first_answers
from test_questions import table

import sheetaudit

LOG = {"event": "Stage", "id": "ID"}
PATHS = [("Rejected",)] * 12 + [("Screened", "Rejected")] * 8 + [("Screened", "Hired")] * 5 + [("Withdrawn",)] * 3


def moves(dated="Date Applied"):
    rows = [f"{n},Male,2025-03-01,{stage}" for n, path in enumerate(PATHS) for stage in path]
    return table(f"ID,Sex,{dated},Stage", *rows, "99,Male,2024-03-01,Rejected")


def test_a_log_of_moves_keeps_those_turned_away_at_once(source):
    found = first_answers(source(moves()), **LOG, date="Date Applied", from_="2025-01-01")
    assert (counts(found, stage="Screened"), counts(found, stage="Hired")) == ({"Male": (25, 13)}, {"Male": (13, 5)})


def test_the_day_of_a_move_cannot_date_the_application(refusal):
    options = {"stages": "Applied,Screened,Hired", "date": "Moved On", "from_": "2025-01-01"}
    assert "cannot date the applications" in refusal(moves("Moved On"), **LOG, **options)


def test_a_candidates_events_in_two_requisitions_are_not_mixed(source):
    rows = [f"{n},Male,{job},Applied" for n in range(10) for job in "AB"] + [f"{n},Male,A,Hired" for n in range(4)]
    assert counts(first_answers(source(table("ID,Sex,Requisition,Stage", *rows)), **LOG)) == {"Male": (20, 4)}


def test_an_unfamiliar_event_can_be_named_a_rejection(source):
    ends = ["Hired"] * 4 + ["Not for us"] * 6
    rows = [f"{n},Male,{stage}" for n, end in enumerate(ends) for stage in ("Applied", end)]
    path = source(table("ID,Sex,Stage", *rows))
    assert counts(first_answers(path, **LOG, stages="Applied,Hired")) == {"Male": (10, 4)}


def test_ids_on_first_rows_alone_are_refused(refusal):
    rows = [row for n in range(60) for row in (f"{n},Male,Applied", ",Male,Hired" if n % 4 else ",Male,Rejected")]
    assert "fill it in" in refusal(table("ID,Sex,Stage", *rows), **LOG, stages="Applied,Hired")


@pytest.mark.parametrize(
    ("header", "good", "bad"),
    [
        ("Completed", "Yes", "No"),
        ("Completed On", "2025-03-01", ""),
        ("Progress", "100%", "40%"),
        ("Score Status", "Valid", "Voided"),
        ("Flag", "", "Invalidated"),
        ("Score of Record", "Y", "N"),
        ("Superseded", "No", "Yes"),
    ],
)
def test_scores_that_are_marked_as_not_counting(source, header, good, bad):
    rows = [f"Male,{score},{good}" for score in range(50, 90)] + [f"Male,{score},{bad}" for score in range(61, 80, 3)]
    found = first_answers(source(table(f"Sex,Score,{header}", *rows)), score="Score", cutoff=70)
    assert counts(found, stage="Cutoff") == {"Male": (40, 20)}


def test_a_declined_promotion_among_comments(source):
    rows = "Male,Yes,|5", "Male,No,|15", 'Male,No,"Offered, employee declined"|4', "Male,No,New in role", "Male,No,Soon"
    assert counts(first_answers(source(table("Sex,Promoted,Comments", *rows)))) == {"Male": (26, 9)}


def test_a_declined_offer_is_not_in_doubt_for_being_no_hire(audit):
    rows = "Male,Hired,2025-03-01,Accepted|5", "Male,Not Hired,2025-03-01,Declined|3", "Male,Not Hired,,|12"
    assert counts(audit(table("Sex,Status,Offer Date,Offer Response", *rows))) == {"Male": (20, 8)}


def test_a_title_may_say_that_the_headcount_is_of_those_left(source):
    text = "Employees = headcount remaining after the layoff\n\nSex,Employees,Laid Off\nFemale,402,84\nMale,341,73\n"
    assert counts(first_answers(source(text)))["Female"] == (486, 402)


@pytest.mark.parametrize(
    "text",
    [
        "Race,Hires,Availability\nBlack,30,18%\nHispanic,28,20%\nAsian,16,7%\n",
        "Group,Hires,% of Hires,Availability\nA,30,15%,18%\nB,28,14%,20%\n",
    ],
)
def test_availability_needs_everybody(refusal, text):
    assert "only some groups" in refusal(text)


def test_only_some_of_the_questions_that_answers_lead_to_are_printed(source):
    rows = [f"Male,{'Yes' if n % 3 else 'No'},Word{n % 11}x,Term{n % 10}y" for n in range(400)]
    path = source(table("Sex,Flag,Step One,Step Two", *rows))
    with pytest.raises(sheetaudit.InputError, match=r"And \d+ more that arise") as error:
        sheetaudit.audit(path)
    assert str(error.value).count("If you add --") == 12 < len(questions(path)) - 1


def test_open_applications_beside_an_event_that_was_named_a_rejection(source):
    paths = [("Applied", "Hired")] * 4 + [("Applied", "Archived")] * 12 + [("Applied",)] * 6
    path = source(table("ID,Sex,Stage", *(f"{n},Male,{stage}" for n, each in enumerate(paths) for stage in each)))
    found = first_answers(path, **LOG, stages="Applied,Hired", merge="Stage:Archived=Rejected")
    assert counts(found) == {"Male": (16, 4)}


def test_a_log_read_as_outcomes_cannot_lose_everyone_who_was_rejected(refusal):
    rows = [f"{n},Male,{n % 2},{desk}" for n in range(60) for desk in ("Triage", "Panel")]
    assert "--event" in refusal(table("ID,Sex,Hired,Desk", *rows), id="ID", withdrawn="Desk=Triage")


def test_the_blank_reasons_of_earlier_events_do_not_mean_waiting(source):
    paths = [("Applied,", "Hired,")] * 4 + [("Applied,", "Rejected,Underqualified")] * 12 + [("Applied,",)] * 6
    rows = (f"{n},Male,{event}" for n, each in enumerate(paths) for event in each)
    found = first_answers(source(table("ID,Sex,Stage,Archive Reason", *rows)), **LOG, stages="Applied,Hired")
    assert counts(found) == {"Male": (16, 4)}


def test_archived_is_not_offered_as_a_stage(source):
    paths = [("Applied", "Screened", "Hired")] * 4 + [("Applied", "Archived")] * 12
    path = source(table("ID,Sex,Stage", *(f"{n},Male,{stage}" for n, each in enumerate(paths) for stage in each)))
    (question,) = questions(path, **LOG)
    assert (question.value, question.answers[-2].meaning) == ("Archived", "They were turned away")
