"""Ordinary files that a plain reading would get wrong: each gives the right counts, a question or a refusal."""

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


def test_a_hire_date_long_before_the_application_is_asked_about(source, audit):
    header, rows = "Sex,Application Date,Hire Date", ("Male,2025-03-01,2025-04-01|5", "Male,2025-03-01,|20")
    (question,) = questions(source(table(header, *rows, "Female,2025-03-01,2019-04-01|3")))
    assert (question.about, question.evidence) == ("dates", {"earlier": 3})
    assert counts(audit(table(header, *rows, "Female,2025-03-01,2019-04-01|3"), exclude="Sex=Female")) == {
        "Male": (25, 5)
    }


def test_another_years_application_is_not_this_years_hire(audit, refusal):
    rows = (
        "A,Male,Rejected,2025-03-01",
        "A,Male,Hired,2026-02-01",
        "B,Male,Rejected,2024-03-01",
        "B,Male,Hired,2025-05-01",
    )
    cohort = {"id": "Candidate ID", "from_": "2025-01-01", "to": "2025-12-31"}
    found = audit(table("Candidate ID,Sex,Status,Date Applied", *rows), date="Date Applied", **cohort)
    assert counts(found) == {"Male": (2, 1)}
    assert found.rows["left_out"] == {"dated outside the cohort": 2}
    assert "applied again" in refusal(table("Candidate ID,Sex,Status,Date", *rows), date="Date", **cohort)


def test_the_advice_for_candidates_in_several_jobs_names_the_job(source):
    rows = [f"C{n},Male,{job},{hired}" for n in range(6) for job, hired in (("R1", 0), ("R1", 0), ("R2", n % 2))]
    path = source(table("Candidate ID,Sex,Requisition,Hired", *rows))
    assert str(questions(path)[0].answers[0]) == '--id "Candidate ID" --by Requisition'
    assert counts(first_answers(path)) == {"Male": (12, 3)}


def test_rows_under_an_unfamiliar_header_are_not_added_unasked(source, audit):
    rows = "Written,Female,400,200", "Written,Male,500,300", "Agility,Female,188,70", "Agility,Male,285,230"
    assert counts(first_answers(source(table("Hurdle,Sex,Candidates,Passed", *rows))))["Male"] == (500, 300)
    assert counts(audit(table("Region,Sex,Candidates,Passed", *rows)))["Male"] == (785, 530)


def test_no_answer_is_no_race(source, audit):
    rows = "White,1|9", "White,0|9", "Black,1|9", "Black,0|9"
    assert set(counts(audit(table("Race,Hired", *rows, "Information not provided,1|9")))) == {"White", "Black"}
    assert set(counts(first_answers(source(table("Race,Hired", *rows, "Never asked,1|9"))))) == {"White", "Black"}
    assert "Filipino" in counts(audit(table("Race,Hired", *rows, "Filipino,1|9")))


def test_a_blank_beside_a_reason_for_rejection_is_asked_about(source):
    path = source(table("Sex,Hired,Rejection Reason", "Male,Yes,|5", "Male,No,Culture|9", "Male,,No license|6"))
    assert counts(first_answers(path)) == {"Male": (20, 5)}


def test_turning_down_the_job_is_a_declined_offer(source):
    rows = "Male,Hired,|5", "Male,Rejected,Lacking skills|9", "Male,Rejected,Turned down the job|2"
    assert counts(first_answers(source(table("Sex,Status,Reason", *rows)))) == {"Male": (16, 7)}


def test_a_year_to_date_file_is_not_added_to_its_first_quarter(source):
    first = source(table("Sex,Applicants,Hires", "Female,100,10", "Male,120,20"), "first.csv")
    second = source(table("Year to date", "Sex,Applicants,Hires", "Female,260,25", "Male,310,49"), "second.csv")
    assert questions([first, second])[0].about == "tables"
    assert counts(first_answers([first, second]))["Male"] == (430, 69)


def test_scores_out_of_different_maximums_are_asked_about(source):
    rows = [f"Male,{score},{most}" for most in (50, 100) for score in range(20, 45)]
    assert questions(source(table("Sex,Score,Max Score", *rows)), score="Score")[0].about == "scale"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table("Sex,Hired", "Female,1", ",0|9", "Male,1", ",0|9"), "repeat the name above"),
        (table("Sex,Hired", "Female,1", "ditto,0|9", "Male,1"), "ditto marks"),
        (table("Sex,Applicants,Hires", "Female,400 (44%),40 (33%)", "Male,500 (56%),80 (67%)"), "in one cell"),
        (table("Sex,Pool,Hires", "Female,40,4", "Male,50,8", "Interns", "Sex,Pool,Hires", "Male,9,1"), "another table"),
    ],
)
def test_layouts_for_the_eye_are_refused_with_their_cause(refusal, text, cause):
    assert cause in refusal(text)


@pytest.mark.parametrize(
    ("header", "reached", "unreached"),
    [("Entered On", "2026-01-05", ""), ("Step Status", "Completed", "Not Started"), ("Reached", "Yes", "No")],
)
def test_a_log_that_lists_the_next_stage_is_asked_about(source, header, reached, unreached):
    stages = ("Applied", "Interviewed", "Hired")
    rows = [
        f"A{n},Male,{stage},{reached if at <= n % 3 else unreached}"
        for n in range(30)
        for at, stage in enumerate(stages[: n % 3 + 2])
    ]
    path = source(table(f"Application ID,Sex,Stage,{header}", *rows))
    found = first_answers(path, event="Stage", id="Application ID", stages=stages)
    assert counts(found, stage="Interviewed") == {"Male": (30, 20)}
    assert counts(found, stage="Hired") == {"Male": (20, 10)}


@pytest.mark.parametrize(
    ("header", "rows", "right"),
    [
        ("Hire Date,Rehire Date", ("2026-01-05,|5", ",2026-02-05|3", ",|12"), (20, 8)),
        ("Hired,Rehired", ("Yes,No|5", "No,Yes|3", "No,No|12"), (20, 8)),
        ("Layoff Date,Wave 2 Layoff Date", ("2026-01-05,|5", ",2026-02-05|3", ",|12"), (20, 12)),
        ("Result,Retest Result", ("Pass,|5", "Fail,Pass|3", "Fail,Fail|2", "Fail,|10"), (20, 8)),
        ("Promoted,Promoted After Calibration", ("Yes,Yes|5", "Yes,No|3", "No,No|12"), (20, 5)),
        (
            "Termination Date,Position Status",
            ("2026-01-05,Terminated|5", "2019-01-05,Active|3", ",Active|12"),
            (20, 15),
        ),
    ],
)
def test_a_second_column_that_changes_the_outcome_is_asked_about(source, header, rows, right):
    path = source(table(f"Sex,{header}", *(f"Male,{row}" for row in rows)))
    options = {}
    for _ in range(2):  # naming a column of yes and no brings up its direction
        try:
            found = first_answers(path, **options)
            break
        except sheetaudit.InputError:
            options = questions(path, **options)[0].answers[0].added_to(options)
    assert counts(found) == {"Male": right}


def test_an_employees_own_hire_date_is_asked_about_within_the_year(source):
    rows = "Male,Web,2025-06-01,2025-07-01|5", "Male,Web,2025-06-01,|20", "Male,Internal,2025-06-01,2025-02-01|3"
    assert questions(source(table("Sex,Source,Application Date,Hire Date", *rows)))[0].evidence == {"earlier": 3}


def test_a_part_of_a_test_is_no_failure_unasked(source):
    rows = [f"Male,Completed,{score}" for score in range(50, 90)] + [f"Male,In Progress,{n}" for n in (48, 52, 55)]
    found = first_answers(source(table("Sex,Assessment Status,Score", *rows)), score="Score", cutoff=70)
    assert {people for people, _ in counts(found).values()} == {40}


@pytest.mark.parametrize("header", ["Wave", "Round"])
def test_headcounts_are_not_summed_over_waves(source, header):
    rows = "1,Female,300,30", "1,Male,400,20", "2,Female,270,25", "2,Male,380,18"
    found = first_answers(source(table(f"{header},Sex,Headcount,Laid Off", *rows)))
    assert counts(found)["Female"] == (300, 270)


def test_a_cohort_by_the_outcomes_own_date_is_refused(refusal):
    text = table("Sex,Termination Date", "Male,2025-03-01|5", "Male,|20")
    assert "only one outcome" in refusal(text, outcome="Termination Date", date="Termination Date", to="2025-12-31")


@pytest.mark.parametrize(
    ("header", "kept", "other", "same"),
    [
        ("Veteran", "No", "Yes", "Y"),
        ("Race", "Black", "White", "W"),
        ("Race", "White", "Hispanic", "HISPA"),
        ("Race", "White", "Black or African American", "AA"),
        ("Race", "White", "Black", "2 - Black"),
        ("Age", "Under 40", "40 and over", "40+"),
    ],
)
def test_two_spellings_of_one_group_are_asked_about(source, header, kept, other, same):
    rows = (f"{label},{hired}|10" for label in (kept, other, same) for hired in (0, 1))
    assert counts(first_answers(source(table(f"{header},Hired", *rows)))) == {kept: (20, 10), other: (40, 20)}


def test_an_age_of_0_is_not_under_40(source):
    rows = (f"{age},{hired}|5" for age in (0, 30, 50) for hired in (0, 1))
    assert counts(first_answers(source(table("Age,Hired", *rows)), bands="Age=40"))["Under 40"] == (10, 5)


def test_a_second_round_of_layoffs_is_not_dropped(source):
    path = source(table("Sex,Headcount,Laid Off,Laid Off Round 2", "Female,200,20,25", "Male,300,30,6"))
    assert counts(first_answers(path)) == {"Female": (200, 155), "Male": (300, 264)}


def test_applications_that_no_event_closes_are_asked_about(source):
    paths = [("Applied", "Rejected")] * 20 + [("Applied", "Hired")] * 10 + [("Applied",)] * 6
    rows = (f"A{n},Male,{stage}" for n, stages in enumerate(paths) for stage in stages)
    path, log = source(table("Application ID,Sex,Stage", *rows)), {"event": "Stage", "id": "Application ID"}
    (question,) = questions(path, **log)
    waiting, refused = (counts(sheetaudit.audit(path, **answer.added_to(log))) for answer in question.answers)
    assert (waiting, refused) == ({"Male": (30, 10)}, {"Male": (36, 10)})


def test_a_rescinded_offer_is_no_hire(source):
    rows = "Male,2026-01-05,|5", "Male,2026-01-05,2026-01-09|2", "Male,,|13"
    assert counts(first_answers(source(table("Sex,Hire Date,Offer Rescinded Date", *rows)))) == {"Male": (20, 5)}


def test_declining_is_no_stage(source, refusal):
    text = table("Sex,Offered,Offer Declined,Hired", "Male,N,N,N|60", "Male,Y,Y,N|20", "Male,Y,N,Y|40")
    assert "not a stage reached" in refusal(text, stages="Offered,Offer Declined")
    assert counts(first_answers(source(text)), stage="Hired") == {"Male": (40, 40)}


def test_scores_of_different_tests_are_not_pooled_unasked(source):
    rows = [f"Male,{test},{score}" for test in ("Math", "Reading") for score in range(20, 45)]
    found = first_answers(source(table("Sex,Test,Score", *rows)), score="Score")
    assert counts(found) == {"Male": (25, 12)}
    retested = source(table("Sex,Score,Retest Score", *(f"Male,{score},70" for score in range(20, 45))))
    assert questions(retested, score="Score")[0].column == "Retest Score"


def test_groups_under_merged_counts_are_a_header(audit):
    rows = ",Total,Male,Female,Total,Male,Female", "Clerks,220,120,100,40,26,14", "Drivers,280,180,100,56,40,16"
    assert counts(audit(table("Job Group,Applicants,,,Hires,,", *rows))) == {"Male": (300, 66), "Female": (200, 30)}


def test_no_rejection_yet_is_no_selection(source):
    rows = "Male,Hired,|5", "Male,Applied,2026-01-05|20", "Male,Interview,2026-01-05|9", "Male,Interview,|6"
    assert questions(source(table("Sex,Current Stage,Rejection Date", *rows)))[0].about == "decision"
    rows = "Male,Hired,|5", "Male,Closed,2026-01-05|20", "Male,In progress,|6"
    path = source(table("Sex,Where,Rejection Date", *rows))
    assert counts(first_answers(path, outcome="Rejection Date")) == {"Male": (25, 5)}


@pytest.mark.parametrize("label", ["Target", "Monthly average", "Q3 2026 (forecast)", "Q1 2026 (revised)"])
def test_a_plan_or_an_average_is_no_period(source, label):
    rows = "Q1 2026,Male,100,12", "Q2 2026,Male,90,11", f"{label},Male,95,30"
    assert counts(first_answers(source(table("Quarter,Sex,Applicants,Hires", *rows)))) == {"Male": (190, 23)}


def test_a_heading_among_people_is_refused(refusal):
    rows = [f"Pat{n},Male,{n % 2}" for n in range(9)]
    assert "a heading" in refusal(table("Name,Sex,Hired", *rows[:6], "Withdrawn applicants,,", *rows[6:]))


def test_a_rehire_may_undo_a_termination(source):
    rows = "Male,2026-01-05,|5", "Male,2019-01-05,2021-01-05|3", "Male,,|12"
    assert counts(first_answers(source(table("Sex,Termination Date,Rehire Date", *rows)))) == {"Male": (20, 15)}


def test_races_in_another_order_are_one_answer(source):
    rows = "White,1|9", '"White, Asian",1|9', '"Asian, White",0|9'
    assert counts(first_answers(source(table("Race,Hired", *rows)))) == {"White": (9, 9), "Asian, White": (18, 9)}


def test_people_within_a_total_of_losses_are_not_offered_as_withdrawn(source):
    (question,) = questions(
        source(table("Sex,Headcount,Total Terminations,Voluntary Exits", "F,200,50,10", "M,300,55,25"))
    )
    assert not any("withdrawn" in answer.options for answer in question.answers)


def test_a_subtotal_of_one_row_is_asked_about_beside_other_subtotals(source):
    rows = "Texas,Male,200,24", "Dallas,Male,120,15", "Austin,Male,80,9", "Ohio,Male,70,9", "Columbus,Male,70,9"
    path = source(table("Location,Sex,Applicants,Hires", *rows))
    assert counts(first_answers(path, exclude="Location=Texas")) == {"Male": (270, 33)}


def test_other_applicants_may_leave_out_the_hires(source):
    path = source(table("Sex,Hires,Other Applicants", "Female,24,176", "Male,50,250"))
    readings = [counts(sheetaudit.audit(path, **answer.added_to({}))) for answer in questions(path)[0].answers]
    assert {"Female": (200, 24), "Male": (300, 50)} in readings


def test_an_interview_date_speaks_against_an_earlier_stage(source):
    rows = "Male,Applied,|20", "Male,Applied,2026-01-05|4", "Male,Interview,2026-01-05|9", "Male,Hired,2026-01-05|5"
    (question,) = questions(source(table("Sex,Stage,Interview Date", *rows)), furthest="Stage")
    assert "4 people" in question.text


def test_sexes_across_and_races_down_are_crossed(audit):
    header = "Race,Male Applicants,Male Hires,Female Applicants,Female Hires"
    found = audit(table(header, "White,200,40,150,20", "Black,80,8,70,5"))
    assert counts(found, attribute="Sex") == {"Male": (280, 48), "Female": (220, 25)}
    assert counts(found, attribute="Race") == {"White": (350, 60), "Black": (150, 13)}


def test_where_low_is_better_an_id_keeps_its_lowest_score(audit):
    rows = [f"C{n},Male,{seconds}" for n in range(10) for seconds in (700 + n, 800 + n)]
    found = audit(table("Candidate ID,Sex,Time", *rows), score="Time", id="Candidate ID", better="low", cutoff=750)
    assert found.to_dict()["impact"][-1]["selected"] == 10


@pytest.mark.parametrize(("usual", "other"), [("Hispanic or Latino", "Latino/a"), ("Asian", "Asian American")])
def test_a_race_in_other_words_is_asked_about(source, usual, other):
    path = source(table("Race,Hired", "White,1|9", f"{usual},1|9", f"{other},0|9", "0,0|9"))
    assert counts(first_answers(path)) == {"White": (9, 9), usual: (18, 9)}


@pytest.mark.parametrize(
    "text",
    [
        table("Proposed layoffs", "Sex,Status", "Male,Approved|5", "Male,Rejected|15"),
        table("Sex,Proposed Action,Approved", "Male,Layoff,Yes|5", "Male,Layoff,No|15"),
        table("Proposed layoffs", "Sex,Considered,Approved", "Male,20,5", "Female,20,9"),
    ],
)
def test_an_approved_layoff_is_not_favorable_unasked(source, text):
    assert questions(source(text))[0].about == "direction"


@pytest.mark.parametrize("status", ["Canceled", "Overturned"])
def test_a_promotion_that_was_undone_is_asked_about(source, status):
    rows = "Male,2026-01-05,Completed|5", f"Male,2026-01-05,{status}|2", "Male,,|13"
    assert counts(first_answers(source(table("Sex,Promotion Date,Transaction Status", *rows)))) == {"Male": (20, 5)}


def test_an_event_with_no_exit_date_may_be_under_way(source):
    paths = (
        [[("Applied", "2026-01-05")]] * 20 + [[("Applied", "2026-01-05"), ("Hired", "")]] * 10 + [[("Applied", "")]] * 6
    )
    rows = (f"A{n},Male,{stage},{day}" for n, events in enumerate(paths) for stage, day in events)
    path = source(table("Application ID,Sex,Stage,Exited On", *rows))
    assert counts(first_answers(path, event="Stage", id="Application ID")) == {"Male": (30, 10)}


def test_a_part_of_a_site_is_not_added_to_it(source):
    path = source(table("Site,Sex,Applicants,Hires", "Texas,Male,300,42", "Texas - Austin only,Male,100,12"))
    assert counts(first_answers(path)) == {"Male": (300, 42)}


def test_withdrawals_written_by_hand_are_refused(refusal, audit):
    rows = [f"Pat{n},Male,{n % 2}" for n in range(9)]
    assert "after the name" in refusal(table("Name,Sex,Hired", *rows, "Lee (withdrew),Male,0"))
    assert "withdrew" in refusal(table("Name,Sex,Hired", *rows, "Lee*,Male,0", "", "* withdrew before interview"))
    counted = "Sex,Applicants,Hires", "Female,320,42", "Male,400,70", ""
    assert "withdrew" in refusal(table(*counted, "Note: includes 20 women who withdrew."))
    assert counts(audit(table(*counted, "* Excludes those who withdrew.")))["Female"] == (320, 42)


def test_a_history_of_statuses_is_offered_as_a_log(source):
    paths = [("Applied", "Rejected")] * 20 + [("Applied", "Interviewed", "Rejected")] * 9
    paths += [("Applied", "Interviewed", "Hired")] * 5
    path = source(table("Application ID,Sex,Status", *(f"A{n},Male,{s}" for n, p in enumerate(paths) for s in p)))
    found = sheetaudit.audit(path, **questions(path)[0].answers[0].added_to({}))
    assert counts(found, stage="Interviewed") == {"Male": (34, 14)}


def test_a_column_after_the_counts_may_mark_targets(source):
    rows = "Female,120,18,Actual", "Male,200,50,Actual", "Female,150,30,Target", "Male,150,30,Target"
    assert counts(first_answers(source(table("Sex,Applicants,Hires,Type", *rows))))["Female"] == (120, 18)


def test_a_base_that_does_not_go_with_its_hires_is_refused(refusal):
    rows = "Jan 2026,Female,50,8", "Feb 2026,Female,70,18"
    assert "running total" in refusal(table("Month,Sex,Applicants,Hires YTD", *rows), selected="Hires YTD")
    rows = "Female,120,18", "Male,200,50", "", "Note: Applicants excludes those hired"
    assert "leaves out those hired" in refusal(table("Sex,Applicants,Hires", *rows))


def test_an_offer_turned_down_in_a_comment_is_asked_about(source):
    rows = "Male,Yes,|5", "Male,No,|13", 'Male,No,"offer made, turned down"|2'
    assert counts(first_answers(source(table("Sex,Hired,Comments", *rows)))) == {"Male": (20, 7)}


def test_people_kept_with_a_last_day_are_asked_about(source):
    rows = "Male,Yes,2026-01-05|5", "Male,No,|13", "Male,No,2025-03-01|2"
    assert questions(source(table("Sex,Laid Off,Last Day", *rows)))[0].text.startswith("2 people count as kept")


def test_a_row_of_percentages_is_asked_about(source, audit):
    (question,) = questions(source(table("Sex,Hired,Rejected", "Male,31,69", "Female,18,82")))
    assert "add up to 100 in every row" in question.text
    assert counts(audit(table("Sex,Applicants,Hired", "Male,80,20", "Female,90,10")))["Male"] == (80, 20)


def test_three_running_totals_are_not_added(source):
    rows = "Q1,Female,100,8", "Q1,Male,130,20", "Q2,Female,210,19", "Q2,Male,270,43", "Q3,Female,305,27"
    path = source(table("Quarter,Sex,Applicants,Hires", *rows, "Q3,Male,398,61"))
    assert counts(first_answers(path)) == {"Female": (305, 27), "Male": (398, 61)}


@pytest.mark.parametrize(
    ("header", "usual", "odd"),
    [("Requisition Status", "Filled", "Cancelled"), ("Job Title", "Test Engineer", "TEST - do not use")],
)
def test_rejections_on_a_requisition_that_was_never_to_be_filled(source, header, usual, odd):
    rows = f"Male,{usual},Hired|5", f"Male,{usual},Rejected|15", f"Male,{odd},Rejected|8"
    assert counts(first_answers(source(table(f"Sex,{header},Status", *rows)))) == {"Male": (20, 5)}


def test_a_no_without_the_usual_reason_may_be_waiting(source, audit):
    header, rows = "Sex,Hired,Rejection Reason", ("Male,Yes,|5", "Male,No,Not qualified|15")
    assert counts(first_answers(source(table(header, *rows, "Male,No,|6")))) == {"Male": (20, 5)}
    assert counts(audit(table(header, *rows, "Male,No,|60"))) == {"Male": (80, 5)}


def test_a_file_of_hires_beside_one_of_all_applicants(source):
    hires = source(table("Sex,Hired", "Male,Yes|5"), "hires.csv")
    (question,) = questions([source(table("Sex,Hired", "Male,No|20"), "applicants.csv"), hires])
    assert "count twice" in question.text
    others = source(table("Sex,Hired", "Male,No|20"), "applicants_not_hired.csv")
    assert counts(sheetaudit.audit([others, hires])) == {"Male": (25, 5)}


OFFERS = (
    "Male,Screen,Rejected,Not qualified|30",
    "Male,Offer,Hired,|6",
    "Male,Offer,Rejected,Declined offer|3",
    "Male,Offer,Rejected,Took another offer|2",
)
TO_OFFER = {"furthest": "Stage", "stages": "Screen,Offer"}


def test_an_offer_that_was_turned_down_is_an_offer_though_marked_rejected(audit):
    assert counts(audit(table("Sex,Stage,Status,Reason", *OFFERS), **TO_OFFER)) == {"Male": (41, 11)}


def test_a_rescinded_offer_takes_no_declined_one_with_it(source):
    path = source(table("Sex,Stage,Status,Reason", *OFFERS, "Male,Offer,Rejected,Background check|4"))
    (question,) = questions(path, **TO_OFFER)
    assert question.evidence == {"Rejected": 4}
    assert counts(first_answers(path, **question.answers[0].added_to(TO_OFFER))) == {"Male": (45, 11)}


def test_a_decisional_unit_comes_before_a_job(audit):
    rows = [f"{job},{unit},{sex},{out}|9" for job in "AB" for unit in "XY" for sex in "MF" for out in (0, 1)]
    notes = audit(table("Job Profile,Decisional Unit,Sex,Laid Off", *rows)).notes
    assert any('within each "Decisional Unit". A gap within one value of "Job Profile"' in note for note in notes)


def test_an_unfamiliar_status_is_offered_beside_everyones_hire_date(source):
    rows = "Male,2020-01-05,Impacted|5", "Male,2019-03-01,Not Impacted|20"
    assert questions(source(table("Sex,Hire Date,RIF Status", *rows)))[0].answers[0].options == {
        "outcome": "RIF Status"
    }


@pytest.mark.parametrize("header", ["Candidate Stage", "Status"])
@pytest.mark.parametrize("rejected", ["Rejected", "Declined"])
def test_a_stage_beside_written_rejections_is_no_rejection(source, header, rejected):
    rows = "Male,Ready for Hire,2026-01-05|5", f"Male,{rejected},|15", "Male,Review,|4", "Male,Offer,|2"
    assert counts(first_answers(source(table(f"Sex,{header},Hire Date", *rows)))) == {"Male": (20, 5)}


def test_a_funnels_candidates_who_stand_at_a_stage_are_waiting(source):
    rows = "Male,Hired,Yes,Yes|5", "Male,Rejected,Yes,No|10", "Male,Rejected,No,No|15", "Male,Interview,Yes,No|4"
    found = first_answers(source(table("Sex,Status,Interviewed,Hired", *rows)))
    assert (counts(found, stage="Interviewed"), counts(found, stage="Hired")) == ({"Male": (34, 19)}, {"Male": (15, 5)})


def test_hires_are_not_published_as_a_tools_selections(source):
    kinds = [(sex, race, score) for sex in ("Male", "Female") for race in ("White", "Asian") for score in (55, 80)]
    rows = [f"{sex},{race},{score},{status}|6" for sex, race, score in kinds for status in ("Hired", "Rejected")]
    path, options = source(table("Sex,Race,Score,Status", *rows)), {"score": "Score", "cutoff": 70, "ll144": True}
    alone = first_answers(path, **options)
    assert set(alone.ll144["stage"]) == {"Above median", "Cutoff"}
    assert "At the cutoff of 70," in alone.report()
    assert "going by &#34;Status&#34;" in sheetaudit.audit(path, outcome="Status", **options).report()


@pytest.mark.parametrize(
    ("header", "hired", "closed", "waiting"),
    [
        ("Current Status Name", "Hired", "Rejected", "Extended"),
        ("State", "Processed", "Rejected by Employer", "With the panel"),
        ("Disposition", "", "Lacks experience", ""),
        ("Disqualified", "No", "Yes", "No"),
        ("Rejected by company", "", "true", "false"),
    ],
)
def test_those_not_marked_as_turned_away_where_most_are(source, header, hired, closed, waiting):
    rows = f"Male,Hired,{hired}|5", f"Male,Applied,{closed}|20", f"Male,Screen,{closed}|10", f"Male,Screen,{waiting}|4"
    found = first_answers(source(table(f"Sex,Stage,{header}", *rows)), furthest="Stage")
    assert (counts(found, stage="Screen"), counts(found, stage="Hired")) == ({"Male": (39, 19)}, {"Male": (15, 5)})


@pytest.mark.parametrize("header", ["Rejection Reason", "Archived Reason"])
def test_a_rejection_needs_no_reason(audit, header):
    rows = "Male,Yes,Hired,|5", "Male,No,Rejected,Lacks experience|10", "Male,No,Rejected,|15"
    assert counts(audit(table(f"Sex,Hired,Status,{header}", *rows))) == {"Male": (30, 5)}


def test_declined_under_a_header_about_the_offer(source):
    rows = "Male,Hired,Accepted|5", "Male,Rejected,Declined|3", "Male,Rejected,|12"
    assert counts(first_answers(source(table("Sex,Status,Offer Status", *rows)))) == {"Male": (20, 8)}


def test_a_declined_offer_is_no_hire(audit):
    rows = "Male,1,1,Hired|5", "Male,0,0,Offer Rejected|3", "Male,0,0,Rejected|12"
    found = audit(table("Sex,Offer Sent,Hired,Status", *rows), selected="Status=Offer Rejected")
    assert (counts(found, stage="Offer Sent"), counts(found, stage="Hired")) == ({"Male": (20, 8)}, {"Male": (5, 5)})


@pytest.mark.parametrize(
    ("header", "said"), [("Reason", "Declined offer - pay"), ("Status Before Withdrawal", "Offered")]
)
def test_where_offers_count_so_do_those_of_people_who_withdrew(source, header, said):
    rows = "Male,Hired,|5", "Male,Offered,|2", f"Male,Withdrawn,{said}|3", "Male,Withdrawn,|4", "Male,Rejected,|10"
    path = source(table(f"Sex,Status,{header}", *rows))
    assert counts(first_answers(path, selected=["Hired", "Offered"])) == {"Male": (20, 10)}


def test_what_is_pending_after_an_offer_is_not_left_out_unasked(source):
    (question,) = questions(source(table("Sex,Status", "Male,Hired|5", "Male,Pending Start|3", "Male,Rejected|12")))
    assert question.value == "Pending Start"


def test_one_reason_can_be_settled_without_ignoring_the_others(source):
    rows = "Male,1,|5", "Male,0,Incomplete experience|10", "Male,0,Lacks skills|9", "Male,0,Family reasons|4"
    path = source(table("Sex,Hired,Reason", *rows))
    incomplete, family = questions(path)
    options = family.answers[0].added_to(incomplete.answers[1].added_to({}))
    assert counts(sheetaudit.audit(path, **options)) == {"Male": (24, 5)}


def test_a_result_among_scores_is_not_offered_for_leaving_out(refusal):
    message = refusal(table("Sex,Score", "Male,80|9", "Male,75|9", "Male,FAILED|4"), score="Score")
    assert "That is a result" in message
