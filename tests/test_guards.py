"""Each guard alone, from counts to a question or none."""

from collections import Counter
from fractions import Fraction

import pytest

import sheetaudit
from sheetaudit.inputs.counts.sections import runs_of_the_same_people
from sheetaudit.inputs.people.guards import contradictions, ids, plausibility
from sheetaudit.inputs.people.guards import values as unknown
from sheetaudit.inputs.people.outcomes import OutcomeColumn
from sheetaudit.inputs.people.progression import Standing
from sheetaudit.inputs.people.scan import Repeats
from sheetaudit.inputs.people.witnesses import Witness, hints_of
from sheetaudit.inputs.reading import label_guards, privacy
from sheetaudit.inputs.reading.sums import totals_in_disguise
from sheetaudit.model.decisions import Decisions

SELECTED, REJECTED = Standing(1, False), Standing(0, False, is_refused=True)


@pytest.mark.parametrize(
    ("title", "is_of_employees", "asks"),
    [
        *((title, False, False) for title in ("Hired", "Hired (Y/N)", "Selected", "Laid off", "Selected for layoff")),
        *((title, False, True) for title in ("Outcome", "No Hire", "Hired (0 = yes)", "Spared layoff", "Flag")),
        ("Selected", True, True),
        ("Promoted", True, False),
    ],
)
def test_direction(title, is_of_employees, asks):
    column = OutcomeColumn(title, {"Yes": 3, "No": 4}, is_of_employees=is_of_employees)
    assert bool(unknown.direction(column)) == asks


@pytest.mark.parametrize(
    ("outcome", "standing", "status", "asks"),
    [
        ("Hired", REJECTED, "Withdrew", True),
        ("Hired", REJECTED, "Active", True),
        ("Hired", REJECTED, "Ineligible", True),
        ("Hired", REJECTED, "Hired", True),
        ("Hired", SELECTED, "Rejected", True),
        ("Hired", SELECTED, "Terminated", False),
        ("Hired", REJECTED, "Rejected", False),
        ("Screened", SELECTED, "Rejected", False),
        ("Screened", SELECTED, "Withdrew", False),
    ],
)
def test_contradictions(outcome, standing, status, asks):
    account = contradictions.Account(("Applicants", outcome), [outcome])
    witness = Witness(0, "Status", hints_of("Status", [status]))
    kinds = [contradictions.Kind(standing, {witness.column: status}, 5)]
    assert bool(list(contradictions.questions(account, [witness], kinds))) == asks


@pytest.mark.parametrize(("blank", "asks"), [(5, False), (6, True)])
def test_blanks_that_outnumber_the_noes(blank, asks):
    column = OutcomeColumn("Hired", {"Yes": 9, "No": 5, "": blank})
    standings = Counter({SELECTED: 9, REJECTED: 5, Standing(0, True, is_unsaid=True): blank})
    assert bool(list(plausibility.blanks([column], standings))) == asks


@pytest.mark.parametrize(
    ("found", "asks"),
    [
        ({"Candidate ID": Repeats(99, 1)}, True),
        ({"Candidate ID": Repeats(99, 9), "Application ID": Repeats(99)}, False),
        ({"Ticket": Repeats(99, 20)}, True),
        ({"Ticket": Repeats(99, 20, mixed=9)}, False),
    ],
)
def test_repeated_ids(found, asks):
    assert bool(ids.repeated(found, None, has_requisitions=False)) == asks


@pytest.mark.parametrize(
    ("cutoff", "highest", "meant"), [(70, 0.99, "0.7"), (0.7, 99, "70"), (70, 99, None), (0.7, 0.99, None)]
)
def test_the_scale_of_a_cutoff(cutoff, highest, meant):
    question = plausibility.scale_of_cutoff("Score", Fraction(str(cutoff)), 0, highest / 2, highest)
    assert (question and question.answers[0].options["cutoff"]) == meant


@pytest.mark.parametrize(
    ("label", "asks"), [("U", True), ("9", True), ("X", False), ("Non-binary", False), ("Other", False)]
)
def test_stray_codes(label, asks):
    assert bool(list(label_guards.questions(label_guards.Column("Sex", {"Male": 9, "Female": 9, label: 2})))) == asks


@pytest.mark.parametrize(
    ("label", "counts", "asks"), [("Acme", (90, 30), True), ("Acme", (90, 31), False), ("White", (90, 30), False)]
)
def test_sums(label, counts, asks):
    sums = {"Black": (50, 10), "Asian": (40, 20), label: counts}
    assert bool(list(totals_in_disguise("Race", sums, Decisions(), is_group=True))) == asks


def test_several_attributes_in_one_list():
    assert runs_of_the_same_people({"Day": (9, 3), "Night": (5, 1), "Union": (8, 2), "Staff": (6, 2)}) == [
        ["Day", "Night"],
        ["Union", "Staff"],
    ]
    assert runs_of_the_same_people({"Male": (9, 3), "Female": (5, 1), "Veteran": (2, 1)})
    assert not runs_of_the_same_people({"White": (9, 3), "Black": (5, 1), "Asian": (8, 2), "Hispanic": (6, 2)})


def test_privacy_goes_by_the_values():
    assert privacy.describes_single_people("Code", {f"K{n}": 2 for n in range(40)})
    assert not privacy.describes_single_people("Code", {f"K{n}": 9 for n in range(40)})
    assert privacy.free_text({"White": 90, "Pacific Islander": 1, "Métis": 1, "ask Zed Quux": 1, "z@q.example": 2}) == {
        "ask Zed Quux",
        "z@q.example",
    }


@pytest.mark.parametrize("title", ["Candidate", "Worker", "Job Application", "Name", "Talent"])
@pytest.mark.parametrize("form", ["Ann Lee (C{})", "Lee Ann ({}) - R12 Clerk"])
def test_a_name_that_holds_an_id_is_an_id(tmp_path, title, form):
    rows = [f"{('Male', 'Female')[at % 2]},{('Yes', 'No')[at > 30]},{form.format(10000 + at)}" for at in range(100)]
    path, lines = tmp_path / "list.csv", [f"Gender,Hired,{title},Interviewer", *(f"{row},Bob" for row in rows)]
    path.write_text("\n".join(lines))
    sheetaudit.audit(path)
    path.write_text("\n".join([*lines, *(f"{row},Sue" for row in rows[:20])]))
    with pytest.raises(sheetaudit.InputError) as caught:
        sheetaudit.audit(path)
    (question,) = caught.value.questions
    assert question.answers[0].options == {"id": title}
    assert "same name" not in question.text
