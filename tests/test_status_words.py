"""The words that applicant tracking systems use are understood, or asked about."""

import pytest

import sheetaudit
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.statuses import Hint, Verdict
from sheetaudit.model.questions import Ask


@pytest.fixture
def asked(tmp_path):
    def questions(header, *rows, **options):
        lines = [f"{sex},{row}" for sex in ("Female", "Male") for row in rows for _ in range(20)]
        path = tmp_path / "list.csv"
        path.write_text("\n".join([f"Gender,{header}", *lines, ""]))
        try:
            sheetaudit.audit(path, **options)
        except sheetaudit.InputError as error:
            assert error.questions
            return [question.about for question in error.questions]
        return []

    return questions


@pytest.mark.parametrize("sign", ["Job Title", "Age", "Manager", "Rating", "Base Pay"])
def test_selected_beside_a_sign_of_employees_is_asked_about(asked, sign):
    assert asked(f"{sign},Selected", "41,Yes", "41,No") == [Ask.DIRECTION]
    assert asked(f"{sign},Status", "41,Selected", "41,Not selected") == [Ask.DIRECTION]
    assert not asked(f"{sign},Requisition,Selected", "41,R1,Yes", "41,R1,No")
    assert not asked(f"{sign},Status", "41,Hired", "41,Not selected")


@pytest.mark.parametrize(
    "reason",
    [
        "They rejected us",
        "Preferred another company",
        "Wasn't available",
        "Stayed with current company",
        "Has Declined",
        "Failed to respond",
        "Unable to contact",
        "No Call/No Show",
        "Didn't show up",
        "Rejected by candidate",
    ],
)
@pytest.mark.parametrize("title", ["Rejection Type", "Rejection Reason"])
def test_a_withdrawal_among_rejections_is_asked_about(asked, title, reason):
    rows = ("Hired,", "Rejected,Other", "Rejected,None specified", f"Rejected,{reason}")
    assert asked(f"Status,{title}", *rows) == [Ask.CONTRADICTION]
    assert not asked(f"Status,{title}", *rows, withdrawn=[f"{title}={reason}"])


@pytest.mark.parametrize("reason", ["We rejected them", "Preferred another candidate", "Failed assessment"])
def test_the_employers_reasons_are_no_withdrawal(reason):
    assert statuses.hint(reason) is not Hint.LEFT


def test_an_open_requisition_is_asked_about_unless_rejections_are_written(asked):
    assert asked("Hired,Requisition Status", "Yes,Filled", "No,Filled", "No,Open") == [Ask.CONTRADICTION]
    assert not asked("Hired,Requisition Status", "Yes,Filled", "No,Filled", "No,Closed")
    assert not asked("Status,Requisition Status", "Hired,Filled", "Rejected,Filled", "Rejected,Open")


def test_prospects_are_asked_about(asked):
    rows = ("Hired,Internal", "Rejected,External", "Rejected,Prospect")
    assert asked("Status,Application Type", *rows) == [Ask.CONTRADICTION]
    assert asked("Status,Is Prospect", "Hired,No", "Rejected,No", "Rejected,Yes") == [Ask.CONTRADICTION]


@pytest.mark.parametrize("title", ["Cost Center", "Cost Centre Code", "Team", "Org", "Supervisory Organization"])
def test_units_are_compared_within(title):
    assert headers.is_kind(title, headers.Header.STRATUM)


@pytest.mark.parametrize(
    "status", ["Reviewed; Not Selected", "Phone Screened; Not Selected", "Does Not Meet Basic Qualifications"]
)
def test_icims_rejections_are_understood(asked, status):
    assert statuses.verdict(status) is Verdict.UNFAVORABLE
    assert not asked("Status", "Hired", status)


def test_icims_attributes_are_the_applicants():
    assert headers.attribute_kind("Person : Gender") == "sex"
    assert headers.attribute_kind("Hiring Manager : Gender") is None


@pytest.mark.parametrize(
    ("title", "is_open", "is_closed"),
    [
        ("Active", "Yes", "No"),
        ("Is Active", "1", "0"),
        ("In Process", "Y", ""),
        ("Archived", "FALSE", "TRUE"),
        ("Archived At", "", "2026-01-05"),
    ],
)
def test_a_mark_of_an_open_application(asked, title, is_open, is_closed):
    header = f"Hired,{title}"
    assert asked(header, f"Yes,{is_closed}", f"No,{is_closed}", f"No,{is_open}") == [Ask.CONTRADICTION]
    assert not asked(header, f"Yes,{is_open}", f"No,{is_closed}")
    assert not asked(header, f"Yes,{is_open}", f"No,{is_open}")


def test_active_employees_are_not_waiting(asked):
    assert not asked("Tenure,Promoted,Active", "3,Yes,Yes", "3,No,Yes", "3,No,No")


@pytest.mark.parametrize("outcome", ["Laid Off", "Promoted"])
@pytest.mark.parametrize("no", ["No", ""])
@pytest.mark.parametrize(
    "title", ["In Decisional Unit", "Applied for Promotion", "Applied", "Considered", "In Promotion Pool"]
)
def test_people_outside_the_pool_are_asked_about(asked, outcome, title, no):
    header = f"{outcome},{title}"
    assert asked(header, "Yes,Yes", "No,Yes", f"No,{no}") == [Ask.CONTRADICTION]
    assert not asked(header, "Yes,Yes", "No,Yes")


@pytest.mark.parametrize(
    ("title", "sat", "missed"), [("Took Test", "Yes", "No"), ("Attended", "Y", ""), ("Absent", "No", "Yes")]
)
def test_missing_a_test_is_not_failing_it(asked, title, sat, missed):
    header = f"Passed,{title}"
    assert asked(header, f"Yes,{sat}", f"No,{sat}", f"No,{missed}") == [Ask.CONTRADICTION]
    assert not asked(header, f"Yes,{sat}", f"No,{sat}")


def test_an_application_without_an_archive_reason_may_be_open(asked):
    header = "Hired,Archive Reason"
    assert asked(header, "TRUE,Hired", "FALSE,Underqualified", "FALSE,") == [Ask.CONTRADICTION]
    assert not asked(header, "TRUE,", "FALSE,Underqualified")


def test_staff_who_resigned_are_not_taken_as_kept(asked):
    header = "Laid Off,Employment Status"
    assert asked(header, "Yes,Terminated", "No,Active", "No,Resigned") == [Ask.CONTRADICTION]
    assert not asked(header, "Yes,Terminated", "No,Active")


@pytest.mark.parametrize(("title", "inside", "outside"), [("Eligible", "Yes", "No"), ("Reason", "", "Resigned")])
def test_the_spared_are_left_out_by_exclude_even_with_ids(tmp_path, title, inside, outside):
    kinds = (f"Yes,{inside}", f"No,{inside}", f"No,{outside}")
    rows = [f"{sex},{kind}" for sex in ("Female", "Male") for kind in kinds] * 20
    path = tmp_path / "list.csv"
    path.write_text("\n".join([f"ID,Gender,Laid Off,{title}", *(f"E{at},{row}" for at, row in enumerate(rows))]))
    with pytest.raises(sheetaudit.InputError, match=f"--exclude .?{title}={outside}"):
        sheetaudit.audit(path, id="ID")


@pytest.mark.parametrize(
    ("header", "is_loss"), [("Hired or Not", False), ("Selected / Not", False), ("Term Date", True)]
)
def test_a_header_mentions_a_loss_by_its_own_words(header, is_loss):
    assert headers.mentions_loss(header) is is_loss
