"""Tables of counts that can be read in several ways: the right counts, or a question with an answer that gives them."""

import random

import pytest
from helpers import counts, questions

import sheetaudit
from sheetaudit.inputs.reading.sums import totals_in_disguise
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Ask


def lines(text):
    return text.replace(";", "\n") + "\n"


def steps(audit, group="Male"):
    """One group's (applicants, selected) at each step, and for a funnel from start to end."""
    return [(each["applicants"], each["selected"]) for each in audit.to_dict()["impact"] if each["group"] == group]


@pytest.fixture
def readings(source):
    """The men's steps under each answer to the first question."""

    def read(text, **options):
        path = source(lines(text))
        answers = questions(path, **options)[0].answers
        return [steps(sheetaudit.audit(path, **answer.added_to(options))) for answer in answers]

    return read


def test_the_order_that_the_counts_show_wins(audit):
    result = audit(lines("Gender,Applied,Interview,Assessment,Offer;Male,60,44,28,12;Female,50,30,20,6"))
    assert steps(result) == [(60, 44), (44, 28), (28, 12), (60, 12)]


def test_an_order_that_only_the_sizes_show_is_asked_about(readings):
    text = "Gender,Applied,Assessment,Interview,Screen;Male,60,28,44,50;Female,50,20,30,40"
    assert readings(text)[0] == [(60, 50), (50, 44), (44, 28), (60, 28)]


def test_a_hire_is_never_put_before_an_interview(refusal):
    assert "same people" in refusal(lines("Gender,Applied,Hired,Interviewed;Male,60,30,20;Female,50,20,10"))


@pytest.mark.parametrize(
    "text",
    [
        "Gender,Applied,Screened,Hired,Total;Male,50,30,5,85;Female,40,25,3,68",
        "Count of ID,Column Labels;Row Labels,Applied,Hired,Screened,Grand Total;Male,50,5,30,85;Female,40,3,25,68;"
        "Grand Total,90,8,55,153",
        "Stage,Female,Male,Total;Applied,40,50,90;Screened,25,30,55;Hired,3,5,8;Total,68,85,153",
        "Current Stage,Female,Male;Applied,40,50;Screened,25,30;Hired,3,5",
        "Candidates by current stage;Gender,Applied,Screened,Hired;Male,50,30,5;Female,40,25,3",
    ],
)
def test_a_pivot_of_current_stages_is_not_taken_for_a_funnel(readings, text):
    assert readings(text) == [[(85, 35), (35, 5), (85, 5)], [(50, 30), (30, 5), (50, 5)], [(85, 5)]]


def test_naming_the_stages_does_not_hide_their_total(readings):
    text = "Gender,Applied,Screened,Hired,Total;Male,50,30,5,85;Female,40,25,3,68"
    assert readings(text, stages="Applied,Screened,Hired")[0] == [(85, 35), (35, 5), (85, 5)]


def test_a_funnel_that_adds_up_by_chance_has_its_answer(readings):
    text = "Gender,Applicants,Screened,Interviewed,Hired;Male,100,50,30,20;Female,200,100,60,40"
    assert [(100, 50), (50, 30), (30, 20), (100, 20)] in readings(text)


def test_furthest_stages_in_columns_leave_nobody_out(refusal):
    text = lines("Gender,Applied,Screened,Hired,Rejected;Male,50,30,5,9;Female,40,25,3,9")
    assert '"Rejected" would not be counted' in refusal(text, furthest="(columns)", stages="Applied,Screened,Hired")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Gender,No,Yes,All;Female,60,20,80;Male,70,30,100;All,130,50,180", [[(100, 30)], [(100, 70)]]),
        ("Gender,0,1;Female,60,20;Male,70,30", [[(100, 30)], [(100, 70)]]),
        ("Hired,Female,Male;No,60,70;Yes,20,30", [[(100, 30)], [(100, 70)]]),
        ("Gender,Hired,Offer Declined,Rejected;Male,20,10,70;Female,10,5,60", [[(100, 30)]]),
        ("Gender,Hired,Rejected,Disqualified;Male,10,20,70;Female,5,10,60", [[(100, 10)]]),
        ("Gender,Hired,Active,Not a fit,Total;Male,20,10,70,100;Female,10,5,60,75", [[(90, 20)], [(100, 20)]]),
        ("Gender,Hired,Other;Female,20,60;Male,30,70", [[(70, 30)], [(100, 30)]]),
        (
            "Gender,Applicants 2024,Hires 2024,Applicants 2025,Hires 2025;Male,100,10,120,15;Female,80,5,90,9",
            [[(100, 10)], [(120, 15)], [(220, 25)]],
        ),
    ],
)
def test_columns_of_different_people_are_offered_no_funnel(readings, text, expected):
    assert readings(text) == expected


def test_hires_and_terminations_are_not_two_sides_of_one_decision(source):
    assert questions(source(lines("Gender,Hires,Terminations;Male,10,5;Female,20,7")))


def test_evidence_leaves_out_the_totals(source):
    (question,) = questions(source(lines("Gender,No,Yes,All;Female,60,20,80;Male,70,30,100;All,130,50,180")))
    assert question.evidence == {"No": 130, "Yes": 50, "All": 180}


def test_counts_for_each_quarter_beside_an_outcome(refusal, readings):
    assert "sums them" in refusal(lines("Gender,Hired,Q1,Q2;Male,Yes,10,12;Male,No,40,50;Female,Yes,5,6;Female,No,4,8"))
    text = "Gender,Hired,Q1,Q2,Total;Male,Yes,10,12,22;Male,No,40,50,90;Female,Yes,5,6,11;Female,No,4,8,12"
    assert readings(text) == [[(112, 22)]]


@pytest.mark.parametrize("options", [{}, {"stages": "Total,Selected"}])
@pytest.mark.parametrize(
    "text",
    [
        "Layoff list;Gender,Total,Selected;Male,100,10;Female,80,20",
        "Reduction in Force;Gender,Total,Selected;Male,100,10;Female,80,20",
        "Reduction in Force;,Male,Female;Total,100,80;Selected,10,20",
        "Gender,Total,Selected;Male,100,10;Female,80,20;;Note: positions eliminated in May.",
        "Gender,Total,Selected,Remaining;Male,100,10,90;Female,80,20,60",
        "Gender,Total,Selected,Retained;Male,100,10,90;Female,80,20,60",
    ],
)
def test_selected_in_a_layoff_is_asked_about(readings, text, options):
    assert sorted(readings(text, **options)) == [[(100, 10)], [(100, 90)]]


@pytest.mark.parametrize("header", ["Employees,Selected", "Headcount,Number Selected"])
def test_so_is_selected_among_employees(readings, header):
    assert readings(f"Gender,{header};Male,100,10;Female,80,20") == [[(100, 10)], [(100, 90)]]


@pytest.mark.parametrize(
    "row",
    [
        "URM,70,9",
        "Underrepresented Minorities,70,9",
        "Black/Hispanic,70,9",
        "Non-White,140,30",
        "URM,70,9;Total,330,74",
        "of which Chinese,20,4",
    ],
)
def test_a_subtotal_of_rows_that_stand_apart(source, row):
    path = source(lines(f"Race,Applicants,Hired;Black,40,5;White,200,50;Hispanic or Latino,30,4;Asian,60,15;{row}"))
    result = sheetaudit.audit(path, **questions(path)[0].answers[0].added_to({}))
    assert counts(result) == {"Black": (40, 5), "White": (200, 50), "Hispanic or Latino": (30, 4), "Asian": (60, 15)}


@pytest.mark.parametrize(
    "labels",
    [
        ["White", "Black or African American", "Hispanic or Latino", "Asian", "Two or more races", "Other", "Unknown"],
        ["Red", "Blue", "Green", "Gold", "Pink", "Gray"],
    ],
)
def test_chance_sums_in_small_tables_are_seldom_asked_about(labels):
    chance, asked = random.Random(1), 0
    for _ in range(500):
        sizes = {label: chance.randint(2, 45) for label in labels}
        sums = {label: (size, sum(chance.random() < 0.25 for _ in range(size))) for label, size in sizes.items()}
        asked += any(totals_in_disguise("Race", sums, Decisions(), is_group=True))
    assert asked <= 2


@pytest.mark.parametrize(
    ("header", "yes", "no"),
    [
        ("Verbal,Math,Total,Hired", "1", "0"),
        ("Test,Interview,Total,Hired", "Yes", "No"),
        ("A,B,C,Hired,Rejected", "1,0", "0,1"),
    ],
)
def test_scores_that_add_up_are_not_counts(audit, header, yes, no):
    rows = [f"{'Male' if n % 2 else 'Female'},{40 + n},{n},{40 + 2 * n},{yes if n < 10 else no}" for n in range(40)]
    assert steps(audit(lines(";".join([f"Gender,{header}", *rows])), count="none")) == [(20, 5)]


AAP = "Job Group,Total Applicants,Female Applicants,Minority Applicants,Total Hires,Female Hires,Minority Hires"


def by_group(audit):
    return [(each["group"], each["applicants"], each["selected"]) for each in audit.to_dict()["impact"]]


@pytest.mark.parametrize("total", ["", ";Total,600,300,150,90,30,15"])
def test_overlapping_groups_are_each_compared_with_everyone_else(audit, total):
    result = audit(lines(f"{AAP};A,300,150,80,50,15,8;B,300,150,70,40,15,7{total}"))
    assert sorted(by_group(result)) == [
        ("Everyone else", 300, 60),
        ("Everyone else", 450, 75),
        ("Female", 300, 30),
        ("Minority", 150, 15),
    ]


def test_one_group_beside_totals_is_compared_with_everyone_else(audit):
    result = audit(lines("Job,Applicants,Female Applicants,Hires,Female Hires;A,600,300,90,30"))
    assert steps(result, "Everyone else") == [(300, 60)]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("Job,Female Applicants,Minority Applicants,Female Hires,Minority Hires;A,150,80,15,8", "Total Applicants"),
        (
            "Total Applicants,White Applicants,Black Applicants,Total Hires,White Hires,Black Hires;90,40,30,9,4,3",
            "2 fewer",
        ),
        (
            "Total Applicants,Male Applicants,Female Applicants,Total Hires,Male Hires,Female Hires;60,40,30,7,4,3",
            "10 more",
        ),
        ("Group,Applicants,Hires;Female,300,30;Minority,150,15", "same people"),
        ("Gender,Applicants,Hires;Female,45,30;Male,55,70", "percentages"),
        ("Gender,Hired,Rejected;Female,30,52;Male,70,48", "percentages"),
        ("Gender,Applicants,Hires;Female,0.45,0.3;Male,0.55,0.7", "whole"),
    ],
)
def test_numbers_that_cannot_be_compared_are_refused(refusal, text, advice):
    assert advice in refusal(lines(text))


def test_counts_that_add_up_to_100_can_be_vouched_for(readings):
    assert readings("Gender,Hired,Rejected;Female,30,52;Male,70,48") == [[(118, 70)]]


def test_rehires_are_asked_about(readings):
    assert readings("Gender,Applicants,Hires,Rehires;Female,300,20,10;Male,300,20,40") == [[(300, 60)], [(300, 20)]]


def test_year_to_date_rows_are_not_added_up_unasked(readings):
    text = "Month,Gender,Applicants YTD,Hires YTD;Jan 2026,Female,100,10;Jan 2026,Male,100,20;Feb 2026,Female,300,30;"
    found = readings(text + "Feb 2026,Male,300,60", stages="Applicants YTD,Hires YTD")
    assert found == [[(300, 60)], [(400, 80)]]


def test_rows_that_pile_up_are_asked_about(readings):
    rows = (f"2026-0{n},{sex},{90 * n},{hires * n}" for n in range(1, 5) for sex, hires in (("Female", 5), ("Male", 9)))
    assert readings(";".join(["Month,Gender,Applicants,Hires", *rows])) == [[(360, 36)], [(900, 90)]]


def test_a_compact_pivot_has_its_subtotals_left_out(readings):
    text = "Row Labels,Count of Candidate ID,Sum of Hired;Ops,300,50;Female,100,10;Male,200,40;IT,300,40;Female,200,20;"
    assert readings(text + "Male,100,20;Grand Total,600,90", group="Row Labels") == [[(300, 60)]]


def test_a_count_beside_statuses_leads_to_no_question_twice(source):
    text = "Gender,Status,Count;Female,Applied,300;Female,Hired,30;Male,Applied,300;Male,Hired,60"
    asked = [question.text for question in questions(source(lines(text)))]
    assert len(asked) == len(set(asked)) == 2


@pytest.mark.parametrize("title", ["In Process", "Active", "Open", "Incomplete", "Ineligible", "Duplicates", "Parked"])
def test_an_unused_count_is_not_taken_for_rejections(readings, title):
    found = readings(f"Gender,Applicants,{title},Hired;Male,400,200,60;Female,300,0,90")
    assert found == [[(200, 60)], [(400, 260)], [(400, 60)]]


def test_several_undecided_columns_all_leave_the_base(source):
    path = source(lines("Gender,Applicants,Hired,Active,Duplicates;Male,400,60,150,50;Female,300,90,0,0"))
    options = {}
    for _ in range(2):
        options = questions(path, **options)[0].answers[0].added_to(options)
    assert [each["rate"] for each in sheetaudit.audit(path, **options).to_dict()["impact"]] == [0.3, 0.3]


def test_declined_offers_can_count_as_chosen(readings):
    assert readings("Gender,Applicants,Hired,Declined Offer;Male,200,30,30;Female,300,90,0")[0] == [(200, 60)]


def test_an_explained_column_is_no_question(audit):
    result = audit(lines("Gender,Applicants,Hired,Rest,Rate,Shortfall;Male,200,30,170,15,18;Female,300,90,210,30,0"))
    assert steps(result) == [(200, 30)]


@pytest.mark.parametrize("inside", [50, 500])
def test_added_hires_bring_their_applicants(readings, inside):
    text = f"Gender,Applicants,Hires,Internal Applicants,Internal Hires;Male,150,10,{inside},20;Female,250,80,50,10"
    assert readings(text, selected=("Hires", "Internal Hires"))[0] == [(150 + inside, 30)]


def test_headcounts_are_not_summed_over_periods(readings):
    text = "Quarter,Gender,Headcount,Promoted;Q1,Male,200,5;Q1,Female,300,2;Q2,Male,204,7;Q2,Female,298,3"
    assert readings(text) == [[(200, 5)], [(204, 7)], [(404, 12)]]


@pytest.mark.parametrize("base", ["Candidate ID", "Name"])
@pytest.mark.parametrize("title", ["Count of Hired", "Count of Terminated"])
def test_a_pivot_that_counts_yes_and_no_alike_is_asked_about(source, title, base):
    path = source(lines(f"Gender,Count of {base},{title};Female,200,200;Male,300,300;Grand Total,500,500"))
    (question,) = questions(path)
    assert question.about is Ask.IMPLAUSIBLE
    assert "Yes and No alike" in question.text
    kept = sheetaudit.audit(path, **question.answers[0].added_to({}))
    assert steps(kept) == [(300, 300 if "Hired" in title else 0)]


def test_a_pivot_in_which_some_were_not_hired_is_no_question(audit):
    assert steps(audit(lines("Gender,Count of Candidate ID,Count of Hired;Female,200,20;Male,30,30"))) == [(30, 30)]


@pytest.mark.parametrize("options", [{}, {"adverse": ("Laid Off",)}])
@pytest.mark.parametrize(
    "title", ["Remaining Employees", "Active Employees", "Ending Headcount", "Post-RIF", "After RIF"]
)
def test_those_left_after_a_layoff_are_first_offered_as_its_other_side(readings, title, options):
    text = f"Gender,{title},Laid Off;Male,170,30;Female,280,20"
    assert readings(text, **options) == [[(200, 170)], [(170, 140)]]


def test_those_left_are_not_offered_as_the_base_of_more_people(readings):
    assert readings("Gender,Remaining Employees,Laid Off;Male,30,170;Female,280,20") == [[(200, 30)]]


def test_those_left_are_not_the_base_of_a_named_outcome(readings):
    assert readings("Gender,Ending Headcount,Laid Off;Male,170,30;Female,280,20", outcome="Laid Off") == [[(200, 170)]]


def test_rejections_may_come_before_or_after_an_interview(source):
    path = source("Sex,Interviewed,Rejected\nMen,80,20\nWomen,60,30\n")
    (question,) = questions(path)
    apart, within = (counts(sheetaudit.audit(path, **answer.added_to({})))["Men"] for answer in question.answers)
    assert (apart, within) == ((100, 80), (80, 60))


def test_a_trend_of_headcounts_says_that_people_count_again(audit):
    rows = "Year,Sex,Employees,Promoted\n2025,Men,80,20\n2025,Women,60,9\n2026,Men,85,21\n2026,Women,66,12\n"
    assert "one person counts once in each" in str(audit(rows, period="Year").to_dict()["notes"])
