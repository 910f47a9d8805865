"""What the rows show comes before what a name usually means."""

import pytest
from helpers import counts, questions
from test_questions import RIGHT, export, numbered, table

import sheetaudit
from sheetaudit.model.questions import Ask


def answered(path, *wanted, **options):
    """The audit after one round of questions, each given its first answer with one of these words."""
    given = []
    for question in questions(path, **options):
        if all(answer in given for answer in question.after):
            given.append(next(each for words in wanted for each in question.answers if words in str(each)))
            options = given[-1].added_to(options)
    return sheetaudit.audit(path, **options)


def steps(audit):
    return [(each["applicants"], each["selected"]) for each in audit.to_dict()["impact"]][:3]


def log(*paths, dated=False):
    people = [path for path, times in paths for _ in range(times)]
    rows = [
        f"A{person},Male,{stage}" + (f",2026-01-{10 + day}" if dated else "")
        for person, path in enumerate(people)
        for day, stage in enumerate(path)
    ]
    return table("Application ID,Sex,Stage" + (",Date" if dated else ""), *rows)


NAMES = [
    ("Interview", "Assessment", "Offer"),
    ("Assessment", "Phone Screen", "Offer"),
    ("Interviewed", "Tested", "Hired"),
]


@pytest.mark.parametrize("names", NAMES)
@pytest.mark.parametrize(("yes", "no"), [("Y", "N"), ("2026-01-05", "")])
def test_nested_columns_give_the_order(audit, names, yes, no):
    rows = [f"Male,{','.join([yes] * n + [no] * (3 - n))}|{people}" for n, people in enumerate((40, 30, 20, 10))]
    assert steps(audit(table(f"Sex,{','.join(names)}", *rows))) == [(100, 60), (60, 30), (30, 10)]


@pytest.mark.parametrize("names", NAMES)
@pytest.mark.parametrize("options", [{}, {"event": "Stage", "id": "Application ID"}])
def test_a_log_gives_its_own_order(audit, names, options):
    text = log(*((("Applied", *names[:n]), people) for n, people in enumerate((40, 30, 20, 10))))
    assert steps(audit(text, **options)) == [(100, 60), (60, 30), (30, 10)]


def test_dates_give_the_order_where_everyone_had_both_steps(audit):
    rows = "Male,,,|40", "Male,2026-01-20,2026-01-05,|50", "Male,2026-01-20,2026-01-05,2026-02-01|10"
    path = ("Applied", "Interview", "Assessment", "Offer")
    for text in (
        table("Sex,Assessment,Interview,Offer", *rows),
        log((path[:1], 40), (path[:3], 50), (path, 10), dated=True),
    ):
        assert "Interview" in audit(text).to_dict()["impact"][0]["stage"]


@pytest.mark.parametrize(
    "text",
    [
        table("Sex,Interview,Assessment,Offer", "Male,N,N,N|40", "Male,Y,Y,N|50", "Male,Y,Y,Y|10"),
        table("Sex,Interview,Assessment,Offer", "Male,N,N,N|40", "Male,Y,N,N|30", "Male,Y,Y,N|20", "Male,Y,N,Y|10"),
        table("ID,Sex,Last Stage", *(f"{{n}},Male,{stage}|9" for stage in ("Applied", *NAMES[0]))),
    ],
)
def test_an_order_that_the_rows_do_not_settle_is_asked(source, text):
    path = source(numbered(text))
    assert [question.about for question in questions(path)] == [Ask.STAGES]
    assert "Interview" in answered(path, "Interview,Assessment").to_dict()["impact"][0]["stage"]


LAYOFFS = [
    export("Selected,Reason", "No,", "Yes,Position eliminated"),
    export("Selected,Why", "No,", "Yes,Site moves"),
    export("Selected,Last Day Worked", "No,", "Yes,2026-03-31"),
    export("Selected,Separation Date", "No,", "Yes,2026-03-31"),
    export("Selected,Remaining", "No,Yes", "Yes,No"),
    export("Selected,Retained", "No,Yes", "Yes,No"),
    *(f"{title}\n" + export("Selected", "No", "Yes") for title in ("Layoff list", "Reduction in Force")),
    *(export(f"Selected,{title}", "No,{n}", "Yes,{n}") for title in ("EMPLID", "Person Number", "WWID")),
    *(export(f"Selected,{title}", "No,Al B{n}", "Yes,Cy D{n}") for title in ("Team Member", "Colleague")),
]


@pytest.mark.parametrize("text", LAYOFFS, ids=lambda text: text.splitlines()[0])
@pytest.mark.parametrize("options", [{}, {"outcome": "Selected"}])
def test_selected_in_a_layoff_list_is_asked(source, text, options):
    assert counts(answered(source(numbered(text)), "--selected No", "--outcome Selected", **options)) == RIGHT


@pytest.mark.parametrize(
    "text",
    [
        export("Selected,Start Date,ID", "Yes,2026-03-31,{n}", "No,,{n}"),
        export("Selected,Name,Reason", "Yes,Al B{n},", "No,Cy D{n},Lacks a license"),
        export("Employee ID,Hire Date,Promoted", "{n},2019-04-01,Yes", "{n},2020-05-01,No"),
        export("Hire Date,Terminated", "2019-04-01,No", "2020-05-01,Yes"),
        export("Stage", "Hired", "Rejected", "Female,Withdrawn|9", "Male,In Process|9"),
        export(
            "Candidate,Applied On,Hired", "Al B{n},1/5/26,Y", "Al B{n},1/5/26,N", ",Jo Li,1/5/26,N", ",Jo Li,1/6/26,N"
        ),
    ],
    ids=lambda text: text.splitlines()[0],
)
def test_no_question_where_nothing_speaks_against_the_reading(audit, text):
    assert counts(audit(numbered(text))) == RIGHT


@pytest.mark.parametrize("value", ["Rejected - Interview", "Not Selected - Skills"])
def test_a_rejection_with_detail_is_one(audit, value):
    text = export("Status", "Hired", "Rejected").replace("Female,Rejected", f"Female,{value}")
    assert counts(audit(text, adverse="Rejected")) == counts(audit(text, selected="Hired")) == RIGHT


@pytest.mark.parametrize("value", ["Hired - Internal", "Rehired", "Started", "Ready for Hire", "Onboarding", "Placed"])
@pytest.mark.parametrize("options", [{"selected": "Hired"}, {"adverse": "Rejected"}])
def test_one_option_does_not_settle_what_may_be_a_hire(source, value, options):
    text = export("Status", "Hired", "Rejected").replace("Female,Hired", f"Female,{value}")
    text = text.replace("Male,Rejected|20", "Male,Rejected|10\nMale,Rejected - Interview|10")
    assert counts(answered(source(text), "--selected", **options)) == RIGHT


@pytest.mark.parametrize("value", ["Candidate No Longer Interested", "Requisition Closed", "Phone Screen"])
@pytest.mark.parametrize("options", [{"selected": "Hired"}, {"adverse": "Rejected"}])
def test_one_option_does_not_settle_what_may_be_no_decision(source, value, options):
    path = source(export("Status", "Hired", "Rejected", f"Female,{value}|9"))
    assert counts(answered(path, "--withdrawn", **options)) == RIGHT


def test_naming_the_rejections_does_not_make_an_earlier_stage_favorable(source):
    path = source(export("Status", "Hired", "Rejected", "Female,Screened|9"))
    assert counts(answered(path, "--withdrawn", adverse="Rejected")) == RIGHT


def test_a_hire_among_many_unfamiliar_values_is_asked_apart(source):
    text = export("Status", "Hired", "Rejected", *(f"Unknown,Code {n}" for n in range(20)))
    path = source(text.replace("Female,Hired", "Female,Hired - Internal"))
    assert counts(answered(path, "--selected")) == RIGHT


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (
            table(
                "Sex,Status,Employee ID",
                "Female,Promoted,15",
                "Female,Not promoted,35",
                "Male,Promoted,30",
                "Male,Not promoted,20",
            ),
            ['--count "Employee ID"'],
        ),
        (
            export("ID,Stage", "{n},Hired", "{n},Rejected", "Female,{n},Interview|9", "Male,{n},Dropped out|9"),
            ["--outcome Stage", "--withdrawn"],
        ),
        (
            export("Candidate,Hired", "Al B{n},Y", "Al B{n},N").replace(
                "Female,Al B{n},Y|15", "Female,Al B{n},Y|14\nFemale,Jo Li,Y|3"
            ),
            ["--id Candidate"],
        ),
        (export("Hired,Disposition", "Y,", "N,Not qualified", "Female,N,Requisition Closed|9"), ["--withdrawn"]),
        (export("Hire Date,Status", "3/16/2026,Hired", ",Rejected", "Female,,Active|9"), ["--withdrawn"]),
    ],
    ids=range(5),
)
def test_the_true_answer_is_offered(source, text, wanted):
    assert counts(answered(source(numbered(text)), *wanted)) == RIGHT


def test_blanks_are_judged_file_by_file(source):
    first = source(table("Sex,Hired", "Female,Y|15", "Female,N|35", "Male,Y|20"), "q1.csv")
    second = source(table("Sex,Hired", "Male,Y|10", "Male,|20"), "q2.csv")
    assert "q2.csv" in questions([first, second])[0].text
    assert counts(answered([first, second], "--adverse")) == RIGHT


@pytest.mark.parametrize("name", ["Okafor", "Li"])
def test_a_stray_surname_is_no_group(audit, name):
    text = table("Race,Hired", "White,1|20", "Black,0|20", "Asian,1", f"{name},0")
    assert set(counts(audit(text))) == {"White", "Black", "Asian", "Other (rare answers)"}
    assert name in counts(audit(text, merge=f"{name}={name}"))


@pytest.mark.parametrize("title", ["Placement", "Slate"])
def test_places_are_not_taken_for_scores(source, title):
    path = source(table(f"Sex,{title}", "Male,1|5", "Male,2|5", "Female,3|5", "Female,4|4"))
    result = answered(path, "--better low", score=title, cutoff=3)
    assert counts(result, stage="Cutoff") == {"Female": (9, 5), "Male": (10, 10)}
