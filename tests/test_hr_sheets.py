"""Lists and tables as HR analysts keep them: each gives the right counts, a question or a refusal."""

import pytest
from helpers import counts, questions
from test_questions import table

import sheetaudit


def each_answer(path, **options):
    (question,) = questions(path, **options)
    return [counts(sheetaudit.audit(path, **answer.added_to(options))) for answer in question.answers]


@pytest.mark.parametrize(("header", "mark", "favorable"), [("Promoted", "Yes", (5, 5)), ("Laid Off", "X", (15, 19))])
def test_not_applicable_beside_blanks(source, header, mark, favorable):
    path = source(table(f"Sex,{header}", f"Male,{mark}|5", "Male,|15", "Male,N/A|4"))
    assert each_answer(path) == [{"Male": (20, favorable[0])}, {"Male": (24, favorable[1])}]


def test_the_first_day_of_a_calendar_is_a_blank(audit):
    assert counts(audit(table("Sex,Hire Date", "Male,2026-03-01|5", "Male,|7", "Male,1900-01-01|8"))) == {
        "Male": (20, 5)
    }


def test_scores_of_only_those_who_passed_are_refused(source, refusal):
    text = table("Sex,Score,Result", *(f"Male,{70 + n},Pass" for n in range(20)), "Male,,Fail|9")
    assert "hide those who failed" in refusal(text, score="Score", cutoff=70)
    assert sheetaudit.audit(source(text), score="Score", only="Result=Pass").rows["counted"] == 20


def test_a_score_that_passed_by_rounding(source):
    rows = (f"Male,{60 + n / 4},{'Pass' if n >= 38 else 'Fail'}" for n in range(80))
    (question,) = questions(source(table("Sex,Score,Result", *rows)), score="Score", cutoff=70)
    assert question.answers[0].options == {"cutoff": "69.5"}


def test_a_score_given_as_a_bound_is_not_offered_for_leaving_out(refusal):
    assert "That is a result" in refusal(table("Sex,Score", "Male,80|9", "Male,75|9", "Male,<60|4"), score="Score")


def test_those_who_left_before_the_titles_year(audit, refusal):
    rows = table(
        "Employee ID,Sex,Termination Date",
        *(f"{n},Male,{day}" for n, day in enumerate(["2025-10-15"] * 5 + ["2024-08-01"] * 4 + [""] * 15)),
    )
    assert "at least 4 people" in refusal(f"October 2025 reduction in force\n\n{rows}")
    assert counts(audit(f"Terminations, FY 2025\n\n{rows}")) == {"Male": (24, 15)}


def test_a_remark_that_someone_was_kept(source):
    rows = "Male,No,|14", "Male,Yes,|5", "Male,Yes,Removed from list 10/2|1"
    assert each_answer(source(table("Sex,Laid Off,Notes", *rows)))[0] == {"Male": (20, 15)}


def test_availability_beside_everybodys_total(audit, refusal):
    found = audit("Group,Total Employees,Number,Availability\nFemale,600,266,48%\nMale,600,334,52%\n")
    assert [each["selected"] for each in found.to_dict()["availability"]] == [266, 334]
    assert "count everybody" in refusal("Group,Total Employees,Availability\nFemale,600,48%\nMale,600,52%\n")


def test_availability_beside_percentages(audit, refusal):
    rows = "Sex,Workforce,Availability\nFemale,44,48\nMale,56,52\n"
    assert "percentages" in refusal(f"Workforce and labor market (percent),,\n,,\n{rows}")
    assert [each["selected"] for each in audit(rows).to_dict()["availability"]] == [44, 56]


def test_a_note_that_names_the_total(source):
    rows = "Acme,Male,300,80", "Retail,Male,150,40", "Logistics,Male,100,30", "", "Acme includes all units.,,,"
    assert each_answer(source("\n".join(["Business Unit,Sex,Applicants,Hires", *rows])))[0] == {"Male": (300, 80)}


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Sex,Candidates,Passed,Failed,Absent;Male,100,40,50,10;Female,90,30,55,5", (90, 40)),
        ("Sex,Applicants,Full-Time Hires,Part-Time Hires;Male,100,20,9;Female,90,15,5", (100, 29)),
        ("Sex,Beginning Headcount,Hires,Terminations,Ending Headcount;Male,90,7,9,88;Female,80,9,6,83", (90, 81)),
    ],
)
def test_the_first_answer_is_the_usual_reading(source, text, right):
    path = source(text.replace(";", "\n"))
    assert counts(sheetaudit.audit(path, **questions(path)[0].answers[0].added_to({})))["Male"] == right


def test_involuntary_terminations_can_be_chosen(source):
    path = source("Sex,Headcount,Voluntary,Involuntary,Total Terminations\nMale,90,7,9,16\nFemale,80,9,6,15\n")
    assert questions(path)[0].answers[0].options == {"outcome": "Involuntary"}


@pytest.mark.parametrize(
    "text",
    [
        "Sex,Active,Terminated,Grand Total;Male,70,30,100;Female,60,20,80",
        "Row Labels,Count of Employee ID,Sum of Promoted;Male,100,70;Female,80,20",
        "Sex,Applicants,Failed Screen,Interviewed,Hired;Male,100,30,70,20;Female,80,40,40,9",
        ",Male,Female;Applicants,100,80;Offers Extended,70,20;Offers Declined,5,2;Hires,65,18",
        "Job Group,Applicants,,,Hires,,;,Total,Female,Minority,Total,Female,Minority;Sales,180,80,60,90,20,25",
    ],
)
def test_usual_tables_need_no_question(audit, text):
    impact = audit(text.replace(";", "\n")).to_dict()["impact"]
    assert (100, 70) in [(each["applicants"], each["selected"]) for each in impact]


@pytest.mark.parametrize("header", ["Laid Off", "Rejected"])
def test_withdrawn_takes_out_those_whom_nothing_marks(audit, header):
    text = table(f"Sex,{header},Notes", "Male,Yes,|5", "Male,No,|15", "Male,No,Resigned|4")
    assert counts(audit(text, withdrawn="Notes=Resigned")) == {"Male": (20, 15)}


@pytest.mark.parametrize(
    "header", ["Applicant ID,Sex,DOH", "Applicant ID,Sex,Onboarded", "Employee ID,Sex,Promotion Effective Date"]
)
def test_a_termination_date_is_not_the_decision_among_hires_or_promotions(source, header):
    dates = ["2026-01-05,2026-06-01"] * 2 + ["2026-01-05,"] * 3 + [","] * 15
    path = source(table(f"{header},Termination Date", *(f"{n},Male,{each}" for n, each in enumerate(dates))))
    assert questions(path)[0].answers[0].options == {"outcome": header.rpartition(",")[2]}


@pytest.mark.parametrize(
    ("title", "is_asked"),
    [
        ("Performance Improvement Plan, 2025", True),
        ("Selected for night duty", True),
        ("Selected for interview", False),
    ],
)
def test_selected_for_what_nobody_wants(source, audit, title, is_asked):
    text = f'"{title}",,\n,,\nSex,Considered,Selected\nMale,100,20\nFemale,80,30\n'
    if is_asked:
        assert questions(source(text))[0].about == "direction"
    else:
        assert counts(audit(text))["Male"] == (100, 20)


def test_a_legend_says_which_code_is_a_withdrawal(source):
    rows = table("Sex,Hired,Disp. Code", "Male,Y,1|5", "Male,N,2|15", "Male,N,4|4")
    path = source(rows + '\n"Disposition codes: 1 = Hired, 2 = Not qualified, 4 = Applicant withdrew",,\n')
    assert each_answer(path) == [{"Male": (20, 5)}, {"Male": (24, 5)}]


def test_figures_among_scores_are_not_people(audit, refusal):
    rows = [f"P{n},Male,{60 + n}" for n in range(20)]
    assert audit(table("Name,Sex,Score", *rows, "Highest,,79", "Pass mark,,70"), score="Score").rows["counted"] == 20
    assert "not a person" in refusal(table("Name,Sex,Score", "Points Possible,,100", *rows), score="Score")


@pytest.mark.parametrize(
    ("text", "stages"),
    [
        ("Sex,Total Applicants,Withdrew,Net Applicants,Hired;Male,90,9,81,20;Female,80,5,75,9", "Net Applicants,Hired"),
        (
            "Sex,Q1 Applicants,Q1 Hires,Q2 Applicants,Q2 Hires;Male,90,9,71,20;Female,80,5,65,9",
            "Q1 Applicants + Q2 Applicants,Q1 Hires + Q2 Hires",
        ),
    ],
)
def test_the_true_reading_is_on_offer(source, text, stages):
    answers = questions(source(text.replace(";", "\n")))[0].answers
    assert ["--stages", stages] in [answer.arguments for answer in answers]


def test_a_term_date_is_a_termination(audit):
    found = audit(
        table("Sex,Term Date", "Male,2026-01-05|5", "Male,00/00/0000|45", "Female,2026-01-05|25", "Female,|25")
    )
    assert counts(found)["Male"] == (50, 45)
    assert "were terminated" in found.verdict


@pytest.mark.parametrize(
    "header",
    [
        "Gender,Applicants,,Hires,;,2024,2025,2024,2025",
        ",Applicants,,Hires,;Gender,2024,2025,2024,2025",
        "Gender,Applicants,,Hires,;,FY 2024,FY 2025,FY 2024,FY 2025",
    ],
)
def test_a_second_header_row_of_years_is_not_a_group(source, header):
    path = source(f"{header};Female,300,340,72,64;Male,400,390,103,116".replace(";", "\n"))
    assert [each["Male"] for each in each_answer(path)] == [(400, 103), (390, 116), (790, 219)]


def test_counts_and_percentages_under_one_heading(audit):
    text = "Race,Applicants,,Hires,\n,%,No.,%,No.\nAsian,25,80,40,20\nWhite,75,240,60,30\n"
    assert counts(audit(text)) == {"Asian": (80, 20), "White": (240, 30)}


def test_dashes_do_not_turn_counts_into_yes_and_no(refusal):
    rows = [f"D{n},{sex},{9 + n},{'1' if n % 3 == 0 else '-'}" for n in range(9) for sex in ("Male", "Female")]
    assert '"-"' in refusal(table("Department,Sex,Applicants,Hires", *rows))


def test_a_column_that_ticks_one_group_is_not_passed_over(source):
    path = source(table("Sex,Minority,Laid Off", "Male,Y,Y|6", "Male,Y,N|14", "Male,N,Y|2", "Male,N,N|18"))
    assert each_answer(path)[0].items() >= {"Y": (20, 14), "N": (20, 18)}.items()


def test_a_better_opportunity_is_no_dismissal(source):
    rows = "Male,No,|15", "Male,Yes,Performance|5", "Male,Yes,Better Opportunity|4"
    assert each_answer(source(table("Sex,Terminated,Reason", *rows)))[0] == {"Male": (20, 15)}


@pytest.mark.parametrize(("header", "yes"), [("HISP", "Y"), ("Hisp/Lat", "Y"), ("Ethnicity", "H")])
def test_hispanic_in_short(source, header, yes):
    path = source(table(f"Race,{header},Hired", f"White,{yes},1|5", f"White,{yes},0|15", "White,N,1|9", "Asian,N,0|9"))
    assert each_answer(path)[0]["Hispanic or Latino"] == (20, 5)
