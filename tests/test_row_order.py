"""What a guard looks for may stand anywhere in a long file."""

import pytest
from helpers import counts, questions
from test_questions import table

import sheetaudit

MANY = 12_000


@pytest.fixture(params=["first", "last"])
def placed(request, source):
    """The telling rows before or after many plain ones."""

    def write(header, plain, telling):
        return source(table(header, *([*telling, *plain] if request.param == "first" else [*plain, *telling])))

    return write


def test_hire_dates_from_before_the_application(placed):
    hires = ["Male,Agency,2025-03-01,2025-04-01|30", "Male,Internal,2025-03-01,2024-12-01|3"]
    path = placed("Sex,Source,Application Date,Hire Date", [f"Male,Agency,2025-03-01,|{MANY}"], hires)
    assert [question.evidence for question in questions(path)] == [{"earlier": 3}]


def test_the_order_of_stages_by_their_dates(placed):
    reached = ["Male,2025-03-09,2025-03-02,|30", "Male,2025-03-09,2025-03-02,2025-04-01|10"]
    path = placed("Sex,Screen Date,Interview Date,Hire Date", [f"Male,,,|{MANY}"], reached)
    stages = list(dict.fromkeys(sheetaudit.audit(path).impact["stage"]))
    assert stages[:3] == ["Interview Date", "Screen Date", "Hire Date"]


def test_the_order_of_a_logs_stages_by_their_dates(placed):
    applied = [f"{n},Male,Applied,2025-03-01" for n in range(MANY)]
    days = {"Screened": "2025-03-09", "Interviewed": "2025-03-02"}
    later = [f"{n},Male,{stage},{day}" for stage, day in days.items() for n in range(300)]
    path = placed("ID,Sex,Stage,Date", applied, [*later, *(f"{n},Male,Hired,2025-04-01" for n in range(40))])
    audit = sheetaudit.audit(path, id="ID", event="Stage")
    assert list(dict.fromkeys(audit.impact["stage"]))[:3] == ["Interviewed", "Screened", "Hired"]


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("Withdrawn applicants,,", "a heading"),
        ("Lee (withdrew),Male,0", "after the name"),
        ("Lee - no show,Male,0", "after the name"),
    ],
)
def test_withdrawals_written_by_hand(placed, row, said):
    plain = [f"Pat{n}x Lee,Male,{int(n % 5 == 0)}" for n in range(MANY)]
    with pytest.raises(sheetaudit.InputError, match=said):
        sheetaudit.audit(placed("Name,Sex,Hired", plain, ["Bo Day,Male,1", row, "Al Roy,Male,0"]))


def test_other_remarks_and_a_bare_name_are_no_withdrawals(placed):
    plain = [f"Pat{n}x Lee,Male,{int(n % 5 == 0)}" for n in range(MANY)]
    path = placed("Name,Sex,Hired", plain, ["Bo Day (Referral),Male,1", "Lee,,", "Al Roy,Male,0"])
    assert counts(sheetaudit.audit(path)) == {"Male": (MANY + 2, MANY // 5 + 1)}
