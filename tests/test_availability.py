"""People against the labor market: the figures, how tables are read, and retyping."""

import math
import random
import shutil
from fractions import Fraction

import openpyxl
import pytest
from cells import count_cell, counts_typed, marked
from helpers import as_csv, assert_same_results, questions, record, text_of, typed, values
from samples import TEMPLATES
from scipy.stats import binom

import sheetaudit
from sheetaudit.draft import draft
from sheetaudit.evaluator import binomial
from sheetaudit.model.availability import SOURCE
from sheetaudit.studies import Inputs
from sheetaudit.workbook.engine import calculated
from sheetaudit.workbook.references import Area

HEADER = "Group,Hires,Availability"
TWENTY = f"{HEADER}\nA,2,30%\nB,18,70%\n"
pytestmark = pytest.mark.filterwarnings("ignore:Workbook contains no default style")  # said of Gnumeric's copies


def read(audit):
    return {row["group"]: (row["selected"], row["availability"]) for row in audit.to_dict()["availability"]}


def scipy_p(count, trials, chance):
    return min(1, 2 * min(binom.cdf(count, trials, chance), binom.sf(count - 1, trials, chance)))


def drawn(generator, people, groups, spread):
    """Rows that lie some `spread` standard deviations from their availability."""
    cuts = [0, *sorted(generator.sample(range(1, 1000), groups - 1)), 1000]
    shares = [(cuts[at + 1] - cuts[at]) / 1000 for at in range(groups)]
    counts = [max(0, round(generator.gauss(people * a, spread * math.sqrt(people * a)))) for a in shares]
    return [(f"Group {at}", count, share) for at, (count, share) in enumerate(zip(counts, shares, strict=True))]


def test_the_tail_is_scipys():
    generator = random.Random(1)
    for _ in range(300):
        trials, chance = int(10 ** generator.uniform(0, 6.7)), generator.randint(1, 9999) / 10_000
        deviation = math.sqrt(trials * chance * (1 - chance))
        count = min(trials, max(0, round(generator.gauss(trials * chance, 3 * deviation + 1))))
        expected = scipy_p(count, trials, chance)
        assert binomial.two_sided(count, trials, Fraction(chance)) == pytest.approx(expected, rel=1e-9, abs=1e-290)
        if deviation > 100 and abs(count - trials * chance) < deviation:
            assert binomial.nearly_two_sided(count, trials, Fraction(chance)) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_built_figures_are_scipys(seed, source):
    generator = random.Random(seed)
    rows = drawn(generator, int(3.3 ** (seed + 1)) + 5, generator.randint(2, 7), 2)
    audit, everyone = sheetaudit.audit(source(as_csv(HEADER, rows))), sum(row[1] for row in rows)
    for group, count, share in rows:
        found, expected = record(audit, "availability", group=group), everyone * share
        assert found["z"] == pytest.approx((expected - count) / binom.std(everyone, share), abs=1e-9)
        assert found["shortfall"] == pytest.approx(expected - count, abs=1e-6)
        assert found["ratio"] == pytest.approx(count / expected)
        assert found["p_value"] == pytest.approx(scipy_p(count, everyone, share), abs=1e-5)


def test_three_programs_agree_on_the_tail(source, tmp_path, libreoffice, gnumeric):
    generator, built = random.Random(2), []
    tables = [drawn(generator, *size) for size in ((30, 5, 2), (39_000, 2, 0.1), (4_900_000, 12, 1.5), (10**6, 6, 40))]
    tables.append([("A", 2_498_881, 0.5), ("B", 2_501_119, 0.5)])  # where IronCalc's tail is slowest to converge
    tables.append([("A", 0, 0.999), ("B", 4_000_000, 0.001), ("C", 3, 0)])
    for number, rows in enumerate(tables):
        built.append(sheetaudit.audit(source(as_csv(HEADER, rows))).to_excel(tmp_path / f"{number}.xlsx"))
    for path, copy in zip(built, libreoffice(*built), strict=True):
        assert_same_results(path, copy)
        assert_same_results(path, gnumeric(path))


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}\nA,339,79.1%\nB,531,20.9 %\n",
        "Group,Employees,Availability %\nA,339,79.1\nB,531,20.9\n",
        "Group,Selected,Availability (%)\nA,339,0.791\nB,531,0.209\n",
        "Group;Hires;Labor market share\nA;339;79,1%\nB;531;20,9%\n",
        "Group;Hires;Availability\nA;339;0,791\nB;531;0,209\n",
        f"Our plan\nPrepared in May\n\n{HEADER}\nA,339,79.1\nB,531,20.9\nTotal,870,100\n\nSource: a census\n",
        f"{HEADER}\nA,339,79.1%\nB,531,20.9%\nUnknown,30,n/a\nTotal,900,100%\n",
        "Job group,Group,Hires,% of hires,Availability\nSales,A,339,39%,79.1%\nSales,B,531,61%,20.9%\n",
    ],
)
def test_tables_as_people_save_them(text, source):
    audit = sheetaudit.audit(source(text))
    assert read(audit) == {"A": (339, 0.791), "B": (531, 0.209)}
    assert record(audit, "availability", group="A")["expected"] == pytest.approx(688.17)
    assert audit.verdict.startswith("There is strong evidence of a shortfall. A: 339 of 870")


def test_a_percent_format_settles_the_scale(tmp_path):
    book = openpyxl.Workbook()
    for row in (HEADER.split(","), ("A", 5, 0.12), ("B", 9, 0.2)):
        book.active.append(row)
    book.save(tmp_path / "plain.xlsx")
    with pytest.raises(sheetaudit.InputError, match="shares of 1 or percentages"):
        sheetaudit.audit(tmp_path / "plain.xlsx")
    book.active["C2"].number_format = book.active["C3"].number_format = "0.0%"
    book.save(tmp_path / "percent.xlsx")
    audit = sheetaudit.audit(tmp_path / "percent.xlsx")
    assert read(audit) == {"A": (5, 0.12), "B": (9, 0.2)}
    assert "adds up to only 32%" in audit.verdict


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("A,70,80%\nB,30,45%", '"Availability" adds up to 125%'),
        ("A,70,50.2%\nB,30,50.1%", "more than everybody"),
        ("A,70,79.1\nB,30,0.209", "shares of 1 or percentages"),
        ("A,70,79.1%\nB,30,0.209", "shares of 1 or percentages"),
        ("A,70,1.2\nB,30,0.3", "shares of 1 or percentages"),
        ("A,70,12000\nB,30,8000", "not a share"),
        ("A,70,60%\nB,30,", "not a share"),
        ("A,70,60%\nB,-3,40%", "negative"),
        ("A,70,60%", "only group"),
        ("A,7,60%\na,3,40%", "more than one row"),
        ("A,7,20%\nB,3,10%\nTotal,90,", "add up to 10"),
        ("A,7,50%\nB,3,40%\nUnknown,2,10%", "people with no category"),
        ("Women,7,45%\nMinorities,3,30%", "may count the same people"),
        ("Male,7,25%\nFemale,3,25%\nWhite,6,30%\nBlack,4,20%", "may count the same people"),
        ("Minority,61,30%\nBlack,20,12%\nWhite,130,55%", "may be a total"),
        ("A,5000000,60%\nB,3,40%", "limit"),
    ],
)
def test_bad_tables_are_refused(rows, message, source):
    with pytest.raises(sheetaudit.InputError, match=message):
        sheetaudit.audit(source(f"{HEADER}\n{rows}\n"))


def test_rounded_shares_may_pass_everybody(source):
    assert sheetaudit.audit(source(f"{HEADER}\nA,3,34%\nB,3,34%\nC,3,33%\n")).verdict.startswith("No group")


def test_other_columns_are_asked_about(source):
    path = source("Job group,Sex,Hires,Availability\nIT,F,2,30%\nIT,M,18,70%\nHR,F,9,60%\nHR,M,4,40%\n")
    (question,) = questions(path)
    assert [read(sheetaudit.audit(path, **each.added_to({})))["F"] for each in question.answers] == [(2, 0.3), (9, 0.6)]
    path = source("Group,Applicants,Hires,Availability\nA,50,2,30%\nB,90,18,70%\n")
    market, rates = (sheetaudit.audit(path, **each.added_to({})) for each in questions(path)[0].answers)
    assert (read(market)["A"], record(rates, group="A")["rate"], read(rates)) == ((2, 0.3), 0.04, {})
    path = source("Group,Hires,Employees,Availability\nA,2,50,30%\nB,18,90,70%\n")
    assert [read(sheetaudit.audit(path, **each.added_to({})))["A"][0] for each in questions(path)[0].answers] == [2, 50]


def test_an_export_with_each_applicants_availability_is_still_an_export(source):
    rows = [(sex, int(at % 3 == 0), "100%") for at in range(30) for sex in ("Female", "Male")]
    assert record(sheetaudit.audit(source(as_csv("Sex,Hired,Availability", rows))), group="Male")["selected"] == 10
    weighted = source("Sex,Hired,Availability,Count\nF,Yes,40,5\nF,No,40,15\nM,Yes,40,9\nM,No,40,11\n")
    assert record(sheetaudit.audit(weighted, count="Count"), group="F")["selected"] == 5


def test_an_option_that_would_do_nothing_is_refused(source):
    with pytest.raises(sheetaudit.InputError, match="--threshold does not apply"):
        sheetaudit.audit(source(TWENTY), threshold=0.9)


def test_undefined_is_never_a_number(source):
    audit = sheetaudit.audit(source(f"{HEADER}\nA,3,0%\nB,9,100%\n"))
    first, second = audit.to_dict()["availability"]
    assert [first["ratio"], first["z"], first["p_value"], second["z"], second["p_value"]] == [None] * 5
    assert second["ratio"] == 0.75
    nobody = sheetaudit.audit(source(f"{HEADER}\nA,0,30%\nB,0,70%\n"))
    assert nobody.availability[["share", "expected", "shortfall", "ratio", "z"]].isna().all(axis=None)
    assert "nothing to compare" in audit.verdict
    assert "nothing to compare" in nobody.verdict


def test_evidence_allows_for_the_number_of_groups(source):
    two = sheetaudit.audit(source(f"{HEADER}\nA,20,30%\nB,80,70%\n"))
    three = sheetaudit.audit(source(f"{HEADER}\nA,20,30%\nB,40,35%\nC,40,35%\n"))
    assert two.verdict.startswith("There is strong evidence")
    assert three.verdict.startswith(
        "No group has strong evidence of a shortfall against its availability; 1 has weaker"
    )


def test_the_blank_is_typed_into_verified_and_rebuilt(source, tmp_path, libreoffice):
    blank = shutil.copy(TEMPLATES / "blank_availability.xlsx", tmp_path / "blank.xlsx")
    assert sheetaudit.verify(blank).ok
    changes = counts_typed(blank, [("A", 20, 0.3), (None, None, None), ("B", 180, 0.7)])
    changes |= {marked(blank, "text", SOURCE): "A census", marked(blank, "counts", 1, "more", column=1): 7}
    (saved,) = libreoffice(typed(blank, changes))
    fresh = sheetaudit.audit(source(f"{HEADER}\nA,20,30%\nB,180,70%\nNot recorded,7,\n"))
    assert all(said in text_of(values(saved).active) for said in [fresh.verdict, *fresh.findings])
    assert sheetaudit.verify(saved).problems == []
    again = sheetaudit.audit(saved)
    assert (read(again), again.findings) == (read(fresh), fresh.findings)
    assert "A census" in text_of(values(again.to_excel(tmp_path / "again.xlsx")).active)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("A", 2, 0.8)], "more than everybody"),
        ([("A", 2, 30)], "from 0% to 100%"),
        ([("A", 2, "thirty")], "is text"),
        ([("A", None, None)], "missing"),
        ([("B", 2, 0.3)], "repeated"),
        ([(None, None, None)], "only one group"),
        ([("Women", 2, 0.3), ("Minorities", 4, 0.3)], "two attributes"),
    ],
)
def test_what_is_typed_wrongly_trips_the_check(rows, message, source, tmp_path):
    path = sheetaudit.audit(source(TWENTY)).to_excel(tmp_path / "built.xlsx")
    edited = typed(path, counts_typed(path, rows))
    engine = calculated(edited)
    assert message in engine.at(Area("Availability", 2, 0))
    assert engine.at(Area("Availability", 3, 0)).startswith("There is no verdict")
    assert not sheetaudit.verify(edited).ok
    with pytest.raises(sheetaudit.InputError):
        sheetaudit.audit(edited)


def test_a_workbook_is_verified_and_its_groups_merged(source, tmp_path):
    path = sheetaudit.audit(source(f"{HEADER}\nA,2,10%\nB,5,20%\nC,18,70%\n")).to_excel(tmp_path / "built.xlsx")
    assert sheetaudit.verify(path).ok
    assert read(sheetaudit.audit(path, merge="A=B")) == {"B": (7, 0.3), "C": (18, 0.7)}
    assert not sheetaudit.verify(typed(path, {count_cell(path, 0, 4): 1})).ok


def test_init_and_verify_on_the_table(source, tmp_path):
    path = source(TWENTY)
    (tmp_path / "decisions.toml").write_text(draft(Inputs.of(path, None, None, {}), tmp_path))
    assert read(sheetaudit.audit(path, decisions=tmp_path / "decisions.toml"))["A"] == (2, 0.3)
    with pytest.raises(sheetaudit.InputError, match="Run sheetaudit build"):
        sheetaudit.verify(path)
