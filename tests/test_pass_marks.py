"""Pass marks and the gap in mean scores."""

import random
import shutil

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from cells import marked
from helpers import as_csv, assert_same_results, everything_in, record, text_of, typed, values
from libreoffice import SOFFICE, convert
from scipy import stats

import sheetaudit
from sheetaudit.evaluator.student import student_two_sided
from sheetaudit.sheets.catalog.pass_marks import two_sided

FEW = {"Female": {50: 10, 60: 15, 70: 10, 80: 10, 90: 5}, "Male": {50: 5, 60: 10, 70: 15, 80: 20, 90: 10}}
TAILS = [
    (t, freedom)
    for t in (0, 1e-9, 1e-6, 1e-4, 0.01, 0.5, 1.7, 1.96, 3, 6, 40, 1e4)
    for freedom in (8, 108, 2001, 30_000, 100_000, 100_001, 10**7, 10**7 + 1, 10**12)
]


def audited(folder, rows, header="Sex,Score", **options):
    (folder / "scores.csv").write_text(as_csv(header, rows))
    return sheetaudit.audit(folder / "scores.csv", score="Score", **options)


def people(groups=FEW):
    return [(group, score) for group, held in groups.items() for score, number in held.items() for _ in range(number)]


def saved(audit, folder, name="built.xlsx"):
    audit.to_excel(folder / name)
    return folder / name


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marks")
    return saved(audited(folder, people(), cutoff=70), folder)


@pytest.mark.parametrize("seed", range(8))
def test_every_figure_agrees_with_pandas_and_scipy(tmp_path, seed):
    draw = random.Random(seed)
    offset, better = (0, -50, 1234567890, 0)[seed % 4], ("high", "low")[seed // 4]
    sexes = draw.choices(["Female", "Male", "Unknown"], [4, 6, 1], k=draw.randint(120, 400))
    rows = [(sex, round(offset + draw.gauss(50 + 3 * (sex == "Male"), 9), seed % 3)) for sex in sexes]
    options = {"reference": "Sex=Female"} if seed % 3 == 1 else {}
    found = audited(tmp_path, rows, cutoff=offset + 51.5, better=better, **options).to_dict()
    table = pd.DataFrame(rows, columns=["sex", "score"])
    benchmark = "Female" if options else table.sex.value_counts().idxmax()
    marks = {row["cutoff"] for row in found["cutoffs"]}
    assert offset + 51.5 in marks
    assert 5 < len(marks) <= 22
    for row in found["cutoffs"]:
        passes = table.score <= row["cutoff"] if better == "low" else table.score >= row["cutoff"]
        own, theirs = passes[table.sex == row["group"]], passes[table.sex == benchmark].mean()
        assert (row["scored"], row["passed"]) == (len(own), own.sum())
        assert row["overall_rate"] == pytest.approx(passes.mean())
        assert row["ratio"] == (pytest.approx(own.mean() / theirs) if theirs else None)
    for row in found["scores"]:
        own, theirs = (table.score[table.sex == group] - offset for group in (row["group"], benchmark))
        assert (row["mean"] - offset, row["sd"]) == pytest.approx((own.mean(), own.std()))
        if row["group"] != benchmark:
            test = stats.ttest_ind(theirs, own)
            d = test.statistic * (1 / len(own) + 1 / len(theirs)) ** 0.5
            assert (row["d"], row["p_value"]) == pytest.approx((d, test.pvalue))


def test_the_tail_agrees_with_scipy():
    for t, freedom in TAILS:
        assert student_two_sided(t, freedom) == pytest.approx(2 * stats.t.sf(t, freedom), rel=1e-8, abs=1e-12)


@pytest.mark.filterwarnings("ignore:Workbook contains no default style")
@pytest.mark.parametrize("program", ["IronCalc", "LibreOffice", "Gnumeric"])
def test_each_engine_gives_the_same_tail(program, tmp_path, request):
    path = tmp_path / "tails.xlsx"
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for row, pair in enumerate(TAILS, 1):
            sheet.write_row(row - 1, 0, [*pair, "=" + two_sided(f"A{row}", f"B{row}")])
    if program == "IronCalc":
        model = pytest.importorskip("ironcalc").load_from_xlsx(str(path), "en", "UTC")
        model.evaluate()
        found = [model.get_cell_value(0, row, 3) for row in range(1, len(TAILS) + 1)]
    else:
        if program == "LibreOffice" and not SOFFICE:
            pytest.skip("LibreOffice is not installed")
        is_gnumeric = program == "Gnumeric"
        copy = (
            request.getfixturevalue("gnumeric")(path) if is_gnumeric else convert([path], tmp_path / "out", tmp_path)[0]
        )
        found = [cell.value for cell in values(copy).active["C"]]
    assert found == pytest.approx([student_two_sided(*pair) for pair in TAILS], rel=2e-8, abs=2e-10)


def test_the_summary_names_the_nearest_mark_that_clears_and_its_cost(built):
    text = text_of(values(built)["Summary"])
    assert "At a pass mark of 70, 70 of 110 (63.6%) pass. That leaves a group under the 80% line." in text
    assert "30 or more is 60 (25 more would pass, 86.4% in all)." in text


def test_a_benchmark_that_is_behind_does_not_clear_the_line(tmp_path):
    groups = FEW | {"Female": {score: 2 * number for score, number in FEW["Female"].items()}}
    audit = audited(tmp_path, people(groups), cutoff=70)
    assert record(audit, "cutoffs", group="Male", cutoff=70)["ratio"] == pytest.approx(1.5)
    assert "leaves a group under" in text_of(values(saved(audit, tmp_path))["Summary"])


@pytest.mark.parametrize(("pick", "says"), [("80", "of 80, 45 of 110"), (80, "of 80, 45 of 110"), ("7", "not one of")])
def test_a_pick_verifies_and_is_kept(built, tmp_path, pick, says):
    assert openpyxl.load_workbook(built)["Pass marks"].data_validations.dataValidation[0].type == "list"
    picked = typed(built, {marked(built, "text", "Pass mark"): pick})
    assert sheetaudit.verify(picked).ok
    assert says in text_of(values(saved(sheetaudit.audit(picked), tmp_path))["Pass marks"])


def test_retyped_counts_are_followed(built):
    changed = typed(
        built, {marked(built, "counts", 2, row=4, column=2): 0, marked(built, "counts", 2, row=9, column=2): 0}
    )
    assert sheetaudit.verify(changed).ok
    row = record(sheetaudit.audit(changed), "cutoffs", group="Female", cutoff=90)
    assert (row["rate"], row["ratio"]) == (0, None)


@pytest.mark.filterwarnings("ignore:Workbook contains no default style")
@pytest.mark.parametrize(
    ("block", "row", "column", "count"),
    [
        (2, 0, 2, 51),
        (2, 4, 2, 16),
        (2, 2, 2, 24),
        (3, 0, 2, 51),
        (3, 0, 3, 51),
        (3, 0, 5, 1),
        (1, 0, 1, 51),
        (1, 2, 1, 1),
    ],
)
def test_impossible_counts_trip_both_checks(built, gnumeric, block, row, column, count):
    changed = typed(built, {marked(built, "counts", block, row=row, column=column): count})
    assert "Problem. Counts, row" in text_of(values(gnumeric(changed))["Pass marks"])
    with pytest.raises(sheetaudit.InputError):
        sheetaudit.audit(changed)


def test_scores_with_no_spread_are_refused(tmp_path):
    with pytest.raises(sheetaudit.InputError, match="no spread"):
        audited(tmp_path, people({"Female": {7: 20}, "Male": {7: 20}}))


def test_groups_with_no_spread_have_no_d(tmp_path):
    row = record(audited(tmp_path, people({"Female": {0.1: 20}, "Male": {0.7: 30}})), "scores", group="Female")
    assert (row["sd"], row["d"], row["p_value"]) == (0, None, None)


def test_no_mark_or_sum_gives_away_a_score(tmp_path):
    rows = [(*row, ("White", "White", "Black")[at % 3]) for at, row in enumerate(people())]
    audit = audited(tmp_path, [*rows, ("Male", 97.31, "Asian")], "Sex,Score,Race")
    assert "97.31" not in everything_in(saved(audit, tmp_path))
    assert max(row["cutoff"] for row in audit.to_dict()["cutoffs"]) <= 90
    # With Black, the sums by sex less those by race would be the one Asian applicant's.
    assert {row["group"] for row in audit.to_dict()["scores"] if row["mean"] is None} == {"Asian", "Black"}


def test_merging_in_a_workbook_gives_what_the_source_would(tmp_path):
    rows = people({"A": FEW["Female"], "B": FEW["Male"], "C": {60: 9, 80: 3}, "D": {50: 3}})
    path = saved(audited(tmp_path, rows, "Group,Score"), tmp_path)
    for options in ({"merge": "Group:C=A"}, {"not_recorded": "A"}):
        again, fresh = sheetaudit.audit(path, **options), audited(tmp_path, rows, "Group,Score", **options)
        for table in ("cutoffs", "scores"):
            assert again.to_dict()[table] == [pytest.approx(row) for row in fresh.to_dict()[table]]
    # The sums of D were never stored, so those of A would no longer cover its people.
    assert record(sheetaudit.audit(path, merge="Group:D=A"), "scores", group="A")["mean"] is None


def test_spare_rows_take_the_place_of_the_marks(built, tmp_path):
    for audit in (audited(tmp_path, people(), spare=2), sheetaudit.audit(built, spare=2)):
        assert not audit.to_dict()["cutoffs"]
        assert "no sheet of pass marks" in str(audit.to_dict()["notes"])


@pytest.mark.filterwarnings("ignore:Workbook contains no default style")
@pytest.mark.parametrize("groups", [FEW, {"Female": {60: 2, 80: 1}, "Male": {60: 1, 80: 2}}], ids=["five marks", "one"])
def test_gnumeric_calculates_the_same(gnumeric, tmp_path, groups):
    path = saved(audited(tmp_path, people(groups), cutoff=70), tmp_path)
    assert_same_results(path, gnumeric(shutil.copy(path, tmp_path / "copy.xlsx")))
