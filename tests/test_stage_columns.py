"""A column that names stages, and the columns of statuses beside it."""

import pytest
from helpers import as_csv, questions

import sheetaudit

PEOPLE = {
    ("Review", "Rejected", "Not qualified"): 20,
    ("Review", "Withdrawn", "Candidate Withdrew"): 4,
    ("Interview", "Rejected", "Not qualified"): 10,
    ("Interview", "Active", ""): 3,
    ("Offer", "Declined by Candidate", "Pay"): 5,
    ("Hired", "Hired", ""): 8,
}
LEFT = ["Status=Withdrawn", "Status=Active", "Status=Declined by Candidate"]
STEPS = [(46, 26), (23, 13), (8, 8)]


@pytest.fixture
def export(tmp_path):
    def write(people=PEOPLE, header="Stage,Status,Reason"):
        rows = [(sex, *row) for sex in ("Female", "Male") for row, times in people.items() for _ in range(times)]
        (path := tmp_path / "export.csv").write_text(as_csv(f"Sex,{header}", rows))
        return path

    return write


def steps(audit):
    return [(each["applicants"], each["selected"]) for each in audit.to_dict()["impact"] if each["group"] == "Male"]


def notes(path, **options):
    return str(sheetaudit.audit(path, **options).to_dict()["notes"])


@pytest.mark.parametrize("declined", ["Status=Declined by Candidate", "Stage=Offer"])
def test_a_stage_stays_though_everyone_in_it_withdrew(export, declined):
    audit = sheetaudit.audit(export(), furthest="Stage", withdrawn=[*LEFT[:2], declined])
    assert set(STEPS) <= set(steps(audit))


def test_an_unlisted_stage_is_asked_about_though_everyone_in_it_withdrew(export):
    (question,) = questions(export(), furthest="Stage", stages=["Review", "Interview", "Hired"], withdrawn=LEFT)
    assert question.value == "Offer"


def test_declined_offers_are_asked_about_apart_and_withdrawals_once(export):
    left, declined = questions(export(), furthest="Stage")
    assert dict(left.evidence) == {"Withdrawn": 8, "Active": 6}
    assert dict(declined.evidence) == {"Declined by Candidate": 10}
    assert left.answers[-1].options == {"ignore": ("Status", "Reason")}
    options = declined.answers[0].added_to(left.answers[0].added_to({"furthest": "Stage"}))
    assert set(STEPS) <= set(steps(sheetaudit.audit(export(), **options)))


def test_withdrawals_that_only_the_second_column_shows_are_asked_about(export):
    path = export(PEOPLE | {("Review", "Rejected", "Candidate Withdrew"): 2})
    assert "Reason" in [question.column for question in questions(path, furthest="Stage")]


def test_a_favorable_word_is_said_to_have_no_effect_on_stages(export):
    assert "--selected has no effect" in notes(export(), furthest="Stage", withdrawn=LEFT, selected=["Hired"])


def test_an_unused_column_of_stages_is_pointed_out(export):
    options = {"outcome": "Status", "withdrawn": LEFT}
    assert '--furthest "Stage"' in notes(export(), **options)
    assert "--furthest" not in notes(export(), **options, ignore=["Stage"])


def test_stages_given_a_column_of_stage_names_points_to_furthest(export):
    with pytest.raises(sheetaudit.InputError, match='--furthest "Stage"') as error:
        sheetaudit.audit(export(), stages=["Stage"])
    assert not error.value.questions


def test_rows_selected_by_another_column_are_said_to_add_to_the_hires(export):
    people = {("Hired", ""): 10, ("Rejected", "Not qualified"): 20, ("Rejected", "Declined offer"): 5}
    said = notes(export(people, "Status,Reason"), selected=["Reason=Declined offer"])
    assert "Also counted as selected" in said
    assert "in the end" not in said


def test_departments_and_reasons_are_not_offered_beside_a_plain_status(export):
    ends = {("Active", ""): 20, ("Terminated", "Reduction in Force"): 5}
    people = {(team, *end): times for team in ("IT", "Ops", "Sales") for end, times in ends.items()}
    (question,) = questions(export(people, "Supervisory Organization,Worker Status,Termination Reason"))
    assert [answer.options for answer in question.answers] == [{"outcome": "Worker Status"}]
