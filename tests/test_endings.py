"""How an application ended may stand on its last event, in a second column of stages, or among the reasons."""

import pytest
from helpers import counts, questions
from test_questions import table

import sheetaudit


def settled(path, **options):
    """With the first answer to each question, in as many rounds as it takes."""
    for _ in range(4):
        try:
            return sheetaudit.audit(path, **options)
        except sheetaudit.InputError as error:
            assert error.questions, str(error)
            for question in error.questions:
                options = options if question.after else question.answers[0].added_to(options)
    raise AssertionError(options)


def log(header, paths):
    """`paths` says how many applications have each list of events."""
    each = [path for path, number in paths.items() for _ in range(number)]
    rows = (
        f"A{n:04},Male,2026-03-{day:02},{event}" for n, path in enumerate(each) for day, event in enumerate(path, 1)
    )
    return table(f"Application ID,Sex,Date,{header}", *rows)


@pytest.mark.parametrize("header", ["From Stage,To Stage", "Previous Stage,New Stage", "Old Status,New Status"])
def test_a_log_of_moves_is_read_by_where_each_led(source, header):
    paths = {
        ("Applied,Rejected",): 30,
        ("Applied,Interview",): 6,
        ("Applied,Interview", "Interview,Rejected"): 9,
        ("Applied,Interview", "Interview,Hired"): 5,
    }
    found = settled(source(log(header, paths)))
    assert (counts(found, stage="Interview"), counts(found, stage="Hired")) == ({"Male": (50, 20)}, {"Male": (14, 5)})


def test_the_furthest_stage_may_be_in_either_of_two_columns(source):
    kinds = ["Rejected,Applied"] * 30 + ["Interview,Applied"] * 6 + ["Rejected,Interview"] * 9 + ["Hired,Interview"] * 5
    path = source(table("ID,Sex,Current Stage,Previous Stage", *(f"{n},Male,{each}" for n, each in enumerate(kinds))))
    found = settled(path)
    assert (counts(found, stage="Interview"), counts(found, stage="Hired")) == ({"Male": (50, 20)}, {"Male": (14, 5)})
    assert 'where that names none, the stage in "Previous Stage"' in found.notes[0]


@pytest.mark.parametrize(
    ("header", "passed", "rejected", "undecided"),
    [
        ("Stage Outcome", "Advanced", "Not Advanced", "Dropped"),
        ("Stage Outcome", "Passed", "Rejected", ""),
        ("Rejection Reason", "", "Lacks experience", ""),
        ("Rejection Reason", "", "Lacks experience", "Commute too far"),
    ],
)
def test_in_a_log_the_last_event_says_who_had_no_decision(source, header, passed, rejected, undecided):
    paths = {
        (f"Applied,{rejected}",): 30,
        (f"Applied,{undecided}",): 7,
        (f"Applied,{passed}", f"Interview,{rejected}"): 9,
        (f"Applied,{passed}", f"Interview,{undecided}"): 6,
        (f"Applied,{passed}", f"Interview,{passed}", f"Hired,{passed}"): 5,
    }
    found = settled(source(log(f"Stage,{header}", paths)))
    assert (counts(found, stage="Interview"), counts(found, stage="Hired")) == ({"Male": (50, 20)}, {"Male": (14, 5)})


def test_who_closed_an_application_is_not_who_opened_it(source):
    paths = {
        ("Applied,Candidate", "Rejected,Recruiter"): 15,
        ("Applied,Candidate", "Rejected,Candidate"): 4,
        ("Applied,Candidate", "Hired,Recruiter"): 5,
    }
    assert counts(settled(source(log("Stage,Initiated By", paths)))) == {"Male": (20, 5)}


@pytest.mark.parametrize("options", [{"outcome": "Status"}, {"event": "Step"}, {"furthest": "Step"}])
def test_waiting_on_an_earlier_row_gives_way_to_a_rejection(audit, options):
    paths = {
        ("Applied,In Progress", "Applied,Rejected"): 15,
        ("Applied,In Progress",): 4,
        ("Applied,In Progress", "Hired,Hired"): 5,
    }
    found = audit(log("Step,Status", paths), id="Application ID", withdrawn="Status=In Progress", **options)
    assert counts(found) == {"Male": (20, 5)}


def test_a_withdrawal_stands_though_a_rejection_closes_the_file(audit):
    paths = {("Applied", "Rejected"): 15, ("Applied", "Withdrawn", "Rejected"): 4, ("Applied", "Hired"): 5}
    assert counts(audit(log("Stage", paths))) == {"Male": (20, 5)}


def test_a_rejection_that_was_reopened_closes_nothing(audit):
    paths = {
        ("Applied", "Interview", "Rejected"): 15,
        ("Applied", "Rejected", "Interview"): 4,
        ("Applied", "Interview", "Hired"): 5,
    }
    assert counts(audit(log("Stage", paths), withdrawn="(open)"), stage="Hired") == {"Male": (20, 5)}


def test_a_log_under_an_unfamiliar_header_is_offered_as_one(source):
    paths = {("Applied", "Not Selected"): 40, ("Applied", "Interview", "Hired"): 10}
    assert questions(source(log("Activity", paths)))[0].answers[0].options["event"] == "Activity"


@pytest.mark.parametrize(
    ("header", "reason"),
    [
        ("Withdrawal Reason", "Compensation"),
        ("Reason for Withdrawal", "Better fit"),
        ("Disposition Reason", "Candidate - Schedule"),
        ("Disposition Reason", "CW - Salary"),
    ],
)
def test_a_reason_that_may_be_the_candidates(source, header, reason):
    ground = "" if "Withdrawal" in header else "Lacks skills"
    rows = "Male,Hired,|5", f"Male,Rejected,{ground}|15", f"Male,Rejected,{reason}|4"
    assert counts(settled(source(table(f"Sex,Status,{header}", *rows)))) == {"Male": (20, 5)}


def test_beside_a_withdrawal_every_unfamiliar_reason_is_asked_about_at_once(source):
    reasons = ["Withdrew", "Went dark", "UTC - Interview", "Lacks skills", "Preferred another candidate", "Other"]
    path = source(table("Sex,Hired,Reason", "Male,1,|5", *(f"Male,0,{reason}|5" for reason in reasons)))
    assert [each.value for each in questions(path)] == [None, "UTC - Interview", "Went dark"]


def test_reasons_are_trusted_where_the_status_marks_withdrawals(audit):
    rows = "Male,Hired,|5", "Male,Rejected,Location|15", "Male,Withdrawn,Timing|4"
    assert counts(audit(table("Sex,Status,Reason", *rows))) == {"Male": (20, 5)}


def test_a_declined_offer_counts_alike_in_the_status_and_in_its_reason(source, audit):
    apart = table("Sex,Status,Reason", "Male,Hired,|5", "Male,Rejected,|12", "Male,Withdrawn,Declined offer|3")
    together = table("Sex,Status", "Male,Hired|5", "Male,Rejected|12", "Male,Offer declined|3")
    assert counts(settled(source(apart))) == counts(audit(together)) == {"Male": (20, 8)}


def test_offers_that_only_the_stage_shows_lead_to_the_funnel(source):
    rows = "Male,Hired,Hired|5", "Male,Applied,Rejected|12", "Male,Offer,Withdrawn|3"
    assert counts(settled(source(table("Sex,Stage,Status", *rows))), stage="Offer") == {"Male": (20, 8)}


def test_the_stage_at_which_someone_was_rejected_is_no_sign_of_waiting(audit):
    rows = "Male,Hired,Hired|5", "Male,New,Rejected|15"
    assert counts(audit(table("Sex,Stage,Status", *rows))) == {"Male": (20, 5)}


def test_steps_under_unfamiliar_headers_are_offered_as_a_funnel(source):
    rows = "Male,Reject,|10", "Male,Advance,Reject|6", "Male,Advance,Advance|4"
    found = settled(source(table("Sex,Sift Result,Panel Result", *rows)))
    assert counts(found, stage="Panel Result") == {"Male": (10, 4)}


def test_several_races_in_a_cell(source):
    rows = "White,1|9", "White,0|9", "Asian,0|9", "Asian; White,1|6", "Two or More Races,0|5"
    assert counts(settled(source(table("Race,Hired", *rows))))["Two or More Races"] == (11, 6)


@pytest.mark.parametrize(
    ("named", "other"),
    [
        ("Interviewed, Not Selected", "Not Interviewed, Not Selected"),
        ("Not Interviewed, Not Hired", "Interviewed, Not Hired"),
        ("Referred", "Not Referred"),
    ],
)
@pytest.mark.parametrize("options", [{}, {"selected": "Hired"}])
def test_the_opposite_of_one_rejection_is_not_a_hire(source, named, other, options):
    path = source(table("Sex,Status", "Male,Hired|5", f'Male,"{named}"|6', f'Male,"{other}"|9'))
    try:
        assert counts(sheetaudit.audit(path, adverse=named, **options)) == {"Male": (20, 5)}
    except sheetaudit.InputError as error:
        assert [question.value for question in error.questions] == [other]


@pytest.mark.parametrize("reason", ["Hired for Another Requisition", "Failed to Schedule", "FTA - Written Exam"])
def test_what_sounds_like_the_employers_reason_and_is_not(source, reason):
    path = source(table("Sex,Hired,Reason", "Male,1,|5", "Male,0,DNMQ|15", f"Male,0,{reason}|4"))
    assert counts(settled(path)) == {"Male": (20, 5)}


def test_steps_that_went_unused_are_pointed_out(audit):
    rows = "Male,Fail,,No|40", "Male,Pass,Fail,No|30", "Male,Pass,Pass,No|2", "Male,Pass,Pass,Yes|20"
    notes = audit(table("Sex,Written Exam,Oral Board,Hired", *rows)).notes
    assert any('--stages "Written Exam,Oral Board,Hired"' in note for note in notes)


@pytest.mark.parametrize("shape", [{"event": "Stage"}, {"furthest": "Stage"}])
def test_a_rejection_in_one_column_does_not_undo_a_withdrawal_in_another(audit, shape):
    paths = {
        ("Applied,Rejected,Lacks skills",): 15,
        ("Applied,Rejected,Timing",): 4,
        ("Applied,Active,",): 3,
        ("Applied,Hired,", "Hired,Hired,"): 5,
    }
    found = audit(
        log("Stage,Status,Reason", paths), id="Application ID", withdrawn=["Status=Active", "Reason=Timing"], **shape
    )
    assert counts(found) == {"Male": (20, 5)}


def test_to_be_moved_back_is_not_to_apply_again(audit):
    paths = {
        ("Applied", "Interview", "Applied", "Hired"): 5,
        ("Applied", "Rejected"): 15,
    }
    text = log("Stage", paths)
    options = {"event": "Stage", "id": "Application ID", "stages": "Applied,Interview,Hired", "date": "Date"}
    assert counts(audit(text, to="2026-03-02", **options), stage="End to end") == {"Male": (20, 5)}
    later = text + "A9999,Male,2026-03-03,Applied\n"
    assert counts(audit(later, from_="2026-03-02", **options), stage="End to end") == {"Male": (1, 0)}


@pytest.mark.parametrize(
    "reason", ["Candidate rejected shift", "Salary expectations", "Position closed - no hire made"]
)
def test_beside_a_withdrawal_a_reason_about_the_job_is_asked_about(source, reason):
    path = source(
        table("Sex,Hired,Reason", "Male,1,|5", "Male,0,Lacks skills|15", "Male,0,Withdrew|2", f"Male,0,{reason}|4")
    )
    assert counts(settled(path)) == {"Male": (20, 5)}


def test_a_declined_offer_is_not_asked_about_again_for_its_rejection_date(source):
    rows = "Male,Hired,,|5", "Male,Rejected,2026-03-01,Lacks skills|12", "Male,Rejected,2026-03-01,Declined offer|3"
    assert counts(settled(source(table("Sex,Status,Rejection Date,Reason", *rows)))) == {"Male": (20, 8)}


def test_withdrawals_in_the_joined_file(source):
    people = [("Yes", "")] * 5 + [("No", "")] * 15 + [("No", "Withdrew")] * 4
    main = source(table("Email,Hired", *(f"p{n}@example.com,{hired}" for n, (hired, _) in enumerate(people))))
    rows = (f"P{n}@Example.com,Male,{said}" for n, (_, said) in enumerate(people))
    assert counts(settled(main, join=source(table("Email,Sex,Disposition", *rows), "eeo.csv"))) == {"Male": (20, 5)}


def test_a_hire_date_on_an_application_that_got_no_offer(source):
    rows = "Male,Hired,2026-03-01|5", "Male,Applied,|12", "Male,Applied,2026-03-01|3"
    question = questions(source(table("Sex,Last Stage,Hire Date", *rows)))[0]
    assert question.answers[0].options == {"furthest": "Last Stage"}


def test_a_skipped_stage_was_not_reached(source):
    paths = {("Applied,No", "Interview,Yes", "Rejected,No"): 15, ("Applied,No", "Interview,No", "Hired,No"): 5}
    assert counts(settled(source(log("Stage,Skipped", paths))), stage="Interview") == {"Male": (20, 5)}


def test_the_narrower_of_two_signs_of_waiting_is_an_answer_too(source):
    rows = "Male,1,Hired,Hired|5", "Male,0,Archived,Lacks skills|12", "Male,0,Archived,|3", "Male,0,Active,|4"
    path = source(table("Sex,Hired,Status,Archive Reason", *rows))
    (question,) = questions(path)
    assert counts(sheetaudit.audit(path, **question.answers[1].added_to({}))) == {"Male": (20, 5)}


def test_a_furthest_step_beside_the_status_is_offered(source):
    rows = "Male,Hired,Hired|5", "Male,Applied,Rejected|9", "Male,Interview,Rejected|6"
    assert counts(settled(source(table("Sex,Furthest Step,Status", *rows))), stage="Hired") == {"Male": (11, 5)}


def test_whoever_started_work_had_an_offer(source):
    rows = "Male,Yes,2026-03-01|5", "Male,No,2026-03-01|3", "Male,No,|12"
    assert counts(settled(source(table("Sex,Offered,Start Date", *rows)))) == {"Male": (20, 8)}


def test_an_unfamiliar_status_may_be_a_hire(source):
    path = source(table("Sex,Hire Date,Status", "Male,2026-03-01,Hired|5", "Male,,Rejected|12", "Male,,Preboarding|3"))
    assert counts(sheetaudit.audit(path, **questions(path)[0].answers[1].added_to({}))) == {"Male": (20, 8)}


def test_a_cohort_goes_by_the_day_of_applying(audit):
    rows = "Male,2026-01-05,2026-04-01|5", "Male,2026-01-05,|15", "Male,2025-12-05,2026-01-10|4"
    assert counts(audit(table("Sex,Date Applied,Hire Date", *rows), from_="2026-01-01")) == {"Male": (20, 5)}
