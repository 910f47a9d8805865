"""A build fails unless the engine agrees with the evaluator, so each audit here checks that too."""

import math
import random
from fractions import Fraction

import pandas as pd
import pytest
from helpers import as_csv, assert_same_results, record, text_of, values
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import stats

import sheetaudit
from sheetaudit.evaluator.distributions import chi_square_tail, fisher_two_sided

HEADER = "Group,Applicants,Selected"
sizes = st.one_of(st.integers(0, 12), st.integers(0, 400), st.integers(0, 10**7))
groups = sizes.flatmap(
    lambda n: st.tuples(
        st.just(n), st.one_of(st.integers(0, n), st.integers(0, min(n, 9)), st.integers(max(0, n - 9), n))
    )
)


def audit_of(table, **options):
    rows = [(f"G{at}", *row) for at, row in enumerate(table)]
    return sheetaudit.audit(pd.DataFrame(rows, columns=HEADER.split(",")), stages="Applicants,Selected", **options)


@settings(max_examples=20)
@example([(73, 0), (758961, 758961)])
@given(st.lists(groups, min_size=2, max_size=5).filter(lambda table: max(n for n, _ in table) > 1))
def test_tests_and_intervals_agree_with_scipy(table):
    found = {each["group"]: each for each in audit_of(table).to_dict()["impact"]}
    for group in found.values():
        if group["test"] is None:
            assert group["impact_ratio"] is None or group["group"] == group["top_group"]
            continue
        top = found[group["top_group"]]
        cells = [[each["selected"], each["applicants"] - each["selected"]] for each in (group, top)]
        assert (group["test"] == "exact") == (stats.contingency.expected_freq(cells).min() < 10 - 1e-9)
        if group["test"] == "exact":
            assert group["p_value"] == pytest.approx(stats.fisher_exact(cells).pvalue, rel=1e-6, abs=1e-12)
            continue
        expected = stats.chi2_contingency(cells, correction=False)
        assert group["chi_square"] == pytest.approx(expected.statistic, rel=1e-6, abs=1e-9)
        assert group["p_value"] == pytest.approx(expected.pvalue, rel=1e-6, abs=1e-12)
        if group["selected"]:
            risk = stats.contingency.relative_risk(cells[0][0], sum(cells[0]), cells[1][0], sum(cells[1]))
            assert (group["ratio_low"], group["ratio_high"]) == pytest.approx(tuple(risk.confidence_interval()))


def exact_tie(draw, most):
    """A top group, and one at exactly four-fifths of its rate."""
    size = draw.randint(2, most)
    top = Fraction(draw.randint(1, size), size)
    tie, times = top * Fraction(4, 5), draw.randint(1, 3)
    return [(size, int(top * size)), (tie.denominator * times, tie.numerator * times)]


@pytest.mark.parametrize("most", [30, 1000, 600_000])
def test_exactly_four_fifths_passes_and_one_fewer_does_not(most):
    draw = random.Random(most)
    for _ in range(3):
        top, (n, s) = exact_tie(draw, most)
        _, at_line, below = audit_of([top, (n, s), (n, s - 1)], small=0).to_dict()["impact"]
        assert (at_line["four_fifths"], at_line["extra_needed"], at_line["one_person_flips"]) == ("OK", 0, True)
        assert (below["four_fifths"], below["extra_needed"]) == ("Flag", 1)


def test_libreoffice_agrees_on_ties_zeros_and_large_counts(workbook, libreoffice):
    draw, paths = random.Random(2), []
    for most in [6, 40, 300, 5000, 600_000, 10**7]:
        table = exact_tie(draw, min(most, 600_000))
        ceiling = table[0][1] / table[0][0] if draw.random() < 0.7 else 1
        for n in (draw.randint(0, most) for _ in range(draw.randint(0, 4))):
            table.append((n, draw.choice([0, min(n, 3), draw.randint(0, int(n * ceiling))])))
        paths.append(workbook(as_csv(HEADER, [(f"G{at}", *row) for at, row in enumerate(table)])))
    for built, recalculated in zip(paths, libreoffice(*paths), strict=True):
        assert_same_results(built, recalculated)


@given(st.floats(0, 6000), st.integers(1, 5000))
def test_the_chi_square_tail_agrees_with_scipy(statistic, freedom):
    assert chi_square_tail(statistic, freedom) == pytest.approx(stats.chi2.sf(statistic, freedom), rel=1e-8, abs=1e-12)


def test_fisher_on_the_lady_tasting_tea():
    assert fisher_two_sided(3, 4, 1, 4) == Fraction(34, math.comb(8, 4))


@pytest.mark.parametrize(
    ("table", "options", "top", "aside"),
    [
        ([(100, 50), (100, 45), (1, 1)], {}, "G0", ["G2"]),
        ([(100, 50), (100, 45), (1, 1)], {"small": 0}, "G2", []),
        ([(100, 50), (1, 1)], {}, "G1", []),
        ([(4920, 1476), (3000, 870), (80, 40)], {}, "G2", []),
        ([(4920, 1476), (3000, 870), (80, 40)], {"min_share": 0.02}, "G0", ["G2"]),
        ([(490, 100), (490, 100), (20, 19)], {}, "G2", []),
        ([(490, 100), (491, 100), (20, 19)], {}, "G0", ["G2"]),
        ([(40, 20), (50, 25), (50, 25)], {}, "G1", []),
        ([(800, 312), (500, 160), (300, 84)], {"reference": "Group=G1"}, "G1", []),
    ],
)
def test_the_top_group_and_those_set_aside(table, options, top, aside):
    found = audit_of(table, **options).impact
    assert (set(found["top_group"]), found["group"][found["set_aside"]].tolist()) == ({top}, aside)


def test_a_reference_makes_fewer_comparisons():
    table = [(800, 312), (500, 160), (300, 84), (120, 42)]
    for options, pairs in (({}, 6), ({"reference": "Group=G0"}, 3)):
        found = record(audit_of(table, **options), group="G2")
        assert found["p_adjusted"] == pytest.approx(found["p_value"] * pairs)


def test_undefined_is_never_zero_or_a_pass(tmp_path):
    nobody = audit_of([(10, 0), (10, 0), (0, 0)])
    assert {(each["impact_ratio"], each["four_fifths"]) for each in nobody.to_dict()["impact"]} == {(None, None)}
    assert record(nobody, "summary")["disparate_impact_ratio"] is None
    sheet = values(nobody.to_excel(tmp_path / "nobody.xlsx")).worksheets[0]
    assert [cell.value for cell in sheet["D4:F4"][0]] == ["no applicants", "undefined", "undefined"]
    everybody = record(audit_of([(40, 40), (50, 50)]), group="G0")
    assert (everybody["z"], everybody["p_value"]) == (None, 1)
    assert record(audit_of([(40, 20)]), "summary")["parity_difference"] is None


def test_a_strong_gap_is_a_finding_even_where_the_ratio_passes(audit, tmp_path):
    layoffs = audit("Age,Employees,Terminated\nUnder 40,500,25\n40 and over,500,75\n")
    older = record(layoffs, group="40 and over")
    assert (older["selected"], round(older["impact_ratio"], 3), round(older["z"], 1)) == (425, 0.895, 5.3)
    assert layoffs.gaps["evidence"].tolist() == ["strong"]
    assert all(word in layoffs.findings[0] for word in ("75 of 500", "25 of 500", "terminated", "3.0 times"))
    sheet = values(layoffs.to_excel(tmp_path / "layoffs.xlsx")).worksheets[0]
    header, _, row = sheet.iter_rows(max_row=3, values_only=True)
    assert header[2] == "Retained"
    assert {75, 0.15} <= set(row)


def test_a_flagged_group_set_aside_is_named_beside_the_headline(workbook):
    sheet = values(workbook(f"{HEADER}\nA,100,50\nB,100,45\nTiny,3,0\n")).worksheets[0]
    assert "Flagged but set aside: Tiny" in text_of(sheet)


def test_a_flag_is_not_printed_as_the_threshold():
    assert "0.799600" in audit_of([(10000, 5000), (10000, 3998)]).findings[0]
