"""Scores that stand for no score, or are not on one scale."""

import random

import pytest
from helpers import as_csv

import sheetaudit

REAL = [30 + number % 70 for number in range(210)]


def audited(folder, scores, statuses=None, **options):
    rows = [(("Female", "Male")[at % 2], score) for at, score in enumerate(scores)]
    if statuses:
        rows = [(*row, status) for row, status in zip(rows, statuses, strict=True)]
    (folder / "scores.csv").write_text(as_csv("Sex,Score,Test Status" if statuses else "Sex,Score", rows))
    return sheetaudit.audit(folder / "scores.csv", **{"score": "Score", **options})


def refusal(*arguments, **options):
    with pytest.raises(sheetaudit.InputError) as caught:
        audited(*arguments, **options)
    return caught.value


def scored(audit):
    return sum(row["people"] for row in audit.to_dict()["scores"])


@pytest.mark.parametrize(
    ("real", "code", "times"),
    [
        (REAL, 0, 30),
        (REAL, 999, 30),
        (REAL, 9999, 1),
        (list(range(101)) * 2, -1, 2),
        ([1, 2, 3, 4, 5] * 20, 9, 10),
        ([1, 2, 3, 4, 5] * 20, 99, 1),
        ([score / 100 for score in REAL], 99, 10),
        (REAL, 500, 10),
    ],
)
def test_a_code_among_scores_is_asked_about_and_both_answers_work(tmp_path, real, code, times):
    scores = real + [code] * times
    (question,) = refusal(tmp_path, scores).questions
    unscored, kept = (audited(tmp_path, scores, **answer.added_to({})) for answer in question.answers)
    assert (scored(unscored), scored(kept)) == (len(real), len(scores))


def test_several_codes_are_asked_about_at_once(tmp_path):
    questions = refusal(tmp_path, REAL + [-1, 998, 999] * 6).questions
    assert [question.value for question in questions] == ["-1", "998", "999"]


@pytest.mark.parametrize("status", ["No Show", "Not Started", "Nicht angetreten"])
def test_a_status_accounts_for_zeros_and_earned_ones_stay(tmp_path, status):
    scores, statuses = list(range(100)) * 2 + [0] * 20, ["Completed"] * 200 + [status] * 20
    (question,) = refusal(tmp_path, scores, statuses).questions
    assert scored(audited(tmp_path, scores, statuses, **question.answers[0].added_to({}))) == 200


@pytest.mark.parametrize("seed", range(4))
def test_ordinary_scores_get_no_question(tmp_path, seed):
    draw = random.Random(seed)
    for score in (
        lambda: min(100, max(0, round(draw.gauss(70, 30)))),
        lambda: draw.choice([0, 25, 50, 75, 100]),
        lambda: draw.choice([-1, 0, 1]),
        lambda: draw.randint(1, 9),
        lambda: round(draw.gauss(0, 1), 1),
        lambda: round(draw.expovariate(0.1), 2),
    ):
        statuses = draw.choices(["Completed", "Withdrew"], [9, 1], k=200)
        assert scored(audited(tmp_path, [score() for _ in statuses], statuses)) == 200


@pytest.mark.parametrize("sign", ["%", ""])
def test_two_scales_are_refused(tmp_path, sign):
    scores = [f"{score}{sign}" for score in REAL] + [score / 100 for score in REAL]
    assert "two scales" in str(refusal(tmp_path, scores))


def test_a_percent_sign_may_be_left_off(tmp_path):
    assert scored(audited(tmp_path, [f"{score}%" for score in REAL] + REAL)) == 420


def test_grades_are_pointed_to_outcome(tmp_path):
    message = str(refusal(tmp_path, list("ABCD") * 30))
    assert "--outcome" in message
    assert "--not-recorded" not in message


def test_a_word_among_scores_can_be_named_as_no_score(tmp_path):
    scores = REAL + ["Absent"] * 9
    assert '--not-recorded "Score:Absent"' in str(refusal(tmp_path, scores))
    assert scored(audited(tmp_path, scores, not_recorded="Score:Absent")) == len(REAL)


def test_undated_files_are_pointed_to_a_column_of_periods(tmp_path):
    files = [tmp_path / f"2026_Q{number}.csv" for number in (1, 2)]
    for number, file in enumerate(files):
        file.write_text(as_csv("Sex,Hired", [("Female", "Yes"), ("Male", "No")] * (20 + number)))
    with pytest.raises(sheetaudit.InputError, match="add to each file a column with its period"):
        sheetaudit.audit(files, period="Quarter")


@pytest.mark.parametrize(
    ("title", "sat", "missed"),
    [
        ("Completed", "Yes", "No"),
        ("Took Test", "1", "0"),
        ("Test Date", "2026-01-05", ""),
        ("Completed At", "2026-01-05", ""),
        ("No Show", "No", "Yes"),
    ],
)
@pytest.mark.parametrize("real", [[55, 85] * 100, list(range(100)) * 2])
def test_a_mark_or_a_missing_date_accounts_for_zeros(tmp_path, title, sat, missed, real):
    path = tmp_path / "scores.csv"

    def write(rows):
        path.write_text(
            as_csv(f"Sex,Score,{title}", [(("Female", "Male")[at % 2], *row) for at, row in enumerate(rows)])
        )

    write([(score, sat) for score in real] + [(0, missed)] * 20)
    with pytest.raises(sheetaudit.InputError) as caught:
        sheetaudit.audit(path, score="Score")
    (question,) = caught.value.questions
    if "make their scores blank" not in question.text:
        assert scored(sheetaudit.audit(path, **question.answers[0].added_to({"score": "Score"}))) == 200
    write([(score, sat) for score in real] + [("", missed)] * 20)
    assert scored(sheetaudit.audit(path, score="Score")) == 200
