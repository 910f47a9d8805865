"""Jobs as the default strata, the blocks that hold them, withdrawals by group, and layoffs told as layoffs."""

import tomllib

import pytest
from helpers import as_csv, counts, tables
from test_trace import assert_pivot_is_counts

import sheetaudit
from sheetaudit.draft import draft
from sheetaudit.model.counts import GROUPS, STRATA
from sheetaudit.model.study import Topic
from sheetaudit.studies import Inputs, study_from

SEXES = ("Female", "Male")
CROSSED = [("Female", "White"), ("Male", "Black"), ("Male", "White"), ("Female", "Black")]
NESTED = [("Sales", "S1"), ("Plant", "P1"), ("Sales", "S2")]


def of_counts(header, strata, groups=(("Female",), ("Male",))):
    rows = [
        (*stratum, *group, 20 + 3 * at + n * n, 4 + at)
        for at, group in enumerate(groups)
        for n, stratum in enumerate(strata)
    ]
    return as_csv(f"{header},Applicants,Selected", rows)


def of_people(header, strata, groups=(("Female",), ("Male",))):
    rows = [(*stratum, *group, hired) for group in groups for stratum in strata for hired in ("Yes|5", "No|7")]
    return as_csv(f"{header},Hired", rows)


both = pytest.mark.parametrize("shape", [of_counts, of_people])


@pytest.fixture
def study(source):
    return lambda text, name="input.csv", **options: study_from(Inputs.of(source(text, name), None, None, options))


def together(study):
    assert not study.counts.has_jobs
    return " ".join(text for topic, text in study.source.notes if topic is Topic.TOGETHER)


@both
@pytest.mark.parametrize(
    ("header", "strata", "expected"),
    [
        ("Department", [("A",), ("B",)], ("Department",)),
        ("Requisition,Job Group", [pair[::-1] for pair in NESTED], ("Job Group", "Requisition")),
        ("Job Group,Requisition", [*NESTED, ("Plant", "S1")], ("Requisition",)),
        ("Site,Job Title", NESTED, ("Job Title",)),
        ("Department,Requisition", [("A", "R1"), ("A", "R2")], ("Requisition",)),
    ],
)
def test_the_default_and_its_draft(study, source, tmp_path, shape, header, strata, expected):
    text = shape(f"{header},Sex", strata)
    assert study(text).counts.blocks[0].others == expected
    assert tuple(tomllib.loads(draft(Inputs.of(source(text), None, None, {}), tmp_path))["by"]) == expected


@both
def test_an_unused_column_is_noted_unless_it_has_one_value(study, shape):
    text = shape("Job,Sex", [("A",), ("B",)])
    assert "ignored" in together(study(text, ignore="Job"))
    assert "--spare" in together(study(text, spare=2))
    assert not together(study(text, only="Job=A"))
    assert "values" in together(study(shape("Job,Sex", [(f"J{n}",) for n in range(501)])))


@pytest.mark.parametrize(
    ("text", "options", "why"),
    [
        (as_csv("Job,Sex,Hired", [(f"J{n}", SEXES[n % 2], n % 3 // 2) for n in range(40)]), {}, "nearly every row"),
        ("Dept,Sex,Hired\nA,Male,1|9\nB,Female,1|8\nA,Female,1|7\n,Male,0|5\n,Female,0|9\n", {}, "one outcome"),
        ("Dept,Sex,Hired\nA,Male,1|9\nA,Male,0|8\nB,Female,1|7\nB,Female,0|9\n", {}, "two groups"),
        ("ID,Job,Sex,Hired\n1,A,Male,0\n1,B,Male,1\n2,A,Female,1\n3,B,Female,0\n", {"id": "ID"}, "some ids"),
    ],
)
def test_a_column_that_would_mislead_is_left_unused(study, text, options, why):
    assert why in together(study(text, **options))


@both
def test_one_block_holds_two_levels_and_the_intersection(study, shape):
    (block,) = study(shape("Job,Req,Sex,Race", NESTED, [*CROSSED, ("Male", "Unknown")])).counts.blocks
    assert block.keys == ("Job", "Req", "Sex", "Race")
    strata = [row.labels[:2] for row in block.rows[::5]]
    assert sorted(strata) == sorted(NESTED) and strata.index(("Plant", "P1")) != 1
    assert [row.labels[2:] for row in block.rows] == [row.labels[2:] for row in block.rows[:5]] * 3


def test_a_large_intersection_stays_out_of_the_strata(study):
    text = of_counts("Job,Sex,Race", [(f"J{n}",) for n in range(501)], CROSSED)
    assert [block.kind for block in study(text, by="Job").counts.blocks] == [GROUPS, STRATA, STRATA]


def test_three_levels_are_refused(refusal):
    assert "one column or two" in refusal(of_counts("Job,Req,Sex", NESTED), by=["Job", "Req", "Sex"])


@both
@pytest.mark.parametrize("options", [{"merge": "Asian=Black"}, {"not_recorded": "Asian"}, {"spare": 1}])
def test_building_again_is_building_afresh(audit, workbook, shape, options):
    text = shape("Job,Req,Sex,Race", NESTED, [*CROSSED, ("Male", "Asian"), ("Female", "Asian")])
    again, fresh = tables(sheetaudit.audit(workbook(text), **options)), tables(audit(text, **options))
    for name in ("impact", "comparisons"):
        assert sorted(map(str, again[name])) == sorted(map(str, fresh[name]))


def test_withdrawals_are_kept_by_group_and_out_of_the_base(audit, study, source, tmp_path):
    text = "Sex,Status\nMale,Hired|6\nMale,Rejected|9\nFemale,Hired|5\nFemale,Rejected|5\nFemale,Withdrawn|10\n"
    assert [row.counts for row in study(text).counts.blocks[0].rows] == [(20, 5, 10), (15, 6, 0)]
    result = audit(text)
    assert counts(result) == {"Female": (10, 5), "Male": (15, 6)}
    assert (result.rows["read"], result.rows["counted"]) == (35, 25)
    assert_pivot_is_counts(source(text), tmp_path)
    assert not study(text.replace("Withdrawn", "Rejected")).counts.process.withdrawals


@pytest.mark.parametrize(
    ("text", "options", "verb"),
    [
        ("Sex,Retained,Laid off\nMale,90,10\nFemale,70,30\n", {}, "were laid off"),
        ("Sex,Employees,Retained\nMale,100,90\nFemale,100,70\n", {"selected": "Retained"}, "were not retained"),
        ("Sex,Employees,List\nMale,100,10\nFemale,100,30\n", {"adverse": "List", "name": "rif.csv"}, "were laid off"),
        (
            "Sex,Plan\nMale,Stay|9\nMale,RIF|5\nFemale,Stay|7\nFemale,RIF|6\n",
            {"outcome": "Plan", "adverse": "RIF"},
            "were laid off",
        ),
        (
            "Sex,List\nMale,No|9\nMale,Yes|5\nFemale,No|7\nFemale,Yes|6\n",
            {"outcome": "List", "adverse": "Yes", "name": "layoffs.csv"},
            "were laid off",
        ),
    ],
)
def test_a_layoff_is_told_as_one(study, text, options, verb):
    found = study(text, **options).counts
    assert found.process.adverse_action.verb == verb
    assert {row.labels[0]: row.counts[1] for row in found.blocks[0].rows} in (
        {"Male": 90, "Female": 70},
        {"Male": 9, "Female": 7},
    )


@pytest.mark.parametrize("title", ["Job Posting Title", "Job : Job Title", "Job : Job Posting Title"])
def test_a_posting_title_is_the_job_of_its_requisitions(audit, title):
    rows = [f"{sex},R{req},Job {req % 2},50,{10 + req}" for req in range(4) for sex in ("Male", "Female")]
    found = audit("\n".join([f"Sex,Job : Requisition ID,{title},Applicants,Hires", *rows]))
    assert {each["stratum"] for each in found.to_dict()["comparisons"]} == {None, "Job 0", "Job 1"}
