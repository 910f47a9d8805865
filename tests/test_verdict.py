"""The comparisons, held against other people's statistics and against companies whose truth is known."""

import math
import random
from fractions import Fraction

import companies
import numpy as np
import pytest
from helpers import as_csv, record
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable

from sheetaudit.evaluator.comparison import across_strata, plainly, within_a_job
from sheetaudit.evaluator.counting import Tally
from sheetaudit.evaluator.distributions import binomial_at_most
from sheetaudit.evaluator.pooling import Pool

ALPHA = Fraction(1, 20)


def pairs_of(tables):
    return [(Tally("A", n, s), Tally("B", m, t)) for n, s, m, t in tables]


def exact_p(tables):
    """Two-sided: the chance, given each stratum's margins, of a total no likelier than this one."""
    chances = np.ones(1)
    for n, s, m, t in tables:
        ways = [math.comb(n, k) * math.comb(m, s + t - k) for k in range(min(n, s + t) + 1)]
        chances = np.convolve(chances, [each / sum(ways) for each in ways])
    return chances[chances <= chances[sum(s for _, s, _, _ in tables)] * (1 + 1e-7)].sum()


def tiny_strata(draw):
    """With lopsided groups, and sometimes a stratum that holds one group, which misleads the plain test."""
    odds, own, other = draw.choice([1, 4, 12, 50]), draw.choice([1, 2, 4, 8]), draw.choice([2, 5, 15, 60])
    tables = [(40, 40, 0, 0)] if draw.random() < 0.3 else []
    for _ in range(draw.randint(1, 8)):
        rate, n, m = draw.choice([0.01, 0.05, 0.15, 0.4, 0.7, 0.9]), draw.randint(0, own), draw.randint(0, other)
        raised = rate * odds / (1 - rate + rate * odds)
        tables.append(
            (n, sum(draw.random() < raised for _ in range(n)), m, sum(draw.random() < rate for _ in range(m)))
        )
    return tables


@pytest.mark.parametrize("compare", [across_strata, within_a_job])
def test_the_pooled_test_agrees_with_statsmodels(compare):
    draw = np.random.default_rng(1)
    for _ in range(100):
        sizes = draw.integers(30, draw.choice([60, 500, 10**6]), (draw.integers(1, 12), 2))
        chosen = draw.binomial(sizes, draw.uniform(0.4, 0.6, (len(sizes), 1)) * [1, draw.uniform(0.8, 1.2)])
        found = compare(pairs_of(np.stack([sizes, chosen], 2).reshape(-1, 4).tolist()), ALPHA)
        cells = np.stack([chosen, sizes - chosen], 2)[:, :: 1 if found.group == "A" else -1]
        expected = StratifiedTable(list(cells.astype(float)))
        assert float(found.ratio) == pytest.approx(expected.riskratio_pooled)
        # statsmodels lets the correction overshoot zero.
        p_value = expected.test_null_odds(correction=True).pvalue if found.shortfall > 0.5 else 1
        assert found.p_value == pytest.approx(p_value, rel=1e-6, abs=1e-12)


def test_tiny_strata_claim_no_more_than_an_exact_test():
    draw, claims = random.Random(2), 0
    for tables in (tiny_strata(draw) for _ in range(4000)):
        p_value = across_strata(pairs_of(tables), ALPHA).p_value
        if p_value is not None and p_value < ALPHA and Pool(pairs_of(tables)).is_thin:
            claims += 1
            assert exact_p(tables) <= 1.03 * p_value, tables
    assert claims > 100


def test_a_job_that_holds_one_group_lends_no_evidence_to_another(audit):
    """In the shared job, both rejections fall on the two women 1 time in 4,950. The other two tests say far rarer."""
    rows = [("Plant", "Female", 2, 0), ("Plant", "Male", 98, 98), ("Office", "Female", 40, 0)]
    found = record(audit(as_csv("Job,Sex,Applicants,Selected", rows), by="Job"), "comparisons", stratum=None)
    assert 1 / 4950 <= found["p_value"] < 0.001


def test_the_binomial_tail_agrees_with_scipy():
    for count, trials, chance in [(0, 1, 0.5), (3, 10, 0.9), (1, 4000, 0.001), (3980, 4000, 0.999), (7, 7, 0.2)]:
        expected = stats.binom.cdf(count, trials, chance)
        assert binomial_at_most(count, trials, Fraction(chance)) == pytest.approx(expected, rel=1e-9)


def coverage(strata, n, m, rate, ratio, runs):
    """How often the interval holds the true ratio. The strata's rates lie between half of `rate` and all of it."""
    draw, held = np.random.default_rng(3), []
    for _ in range(runs):
        rates = np.linspace(rate, rate / 2, strata)
        pairs = pairs_of((n, int(draw.binomial(n, each * ratio)), m, int(draw.binomial(m, each))) for each in rates)
        found = across_strata(pairs, ALPHA) if strata > 1 else plainly(*pairs[0], ALPHA)
        if found.ratio is not None:
            held.append(found.ratio_low <= (ratio if found.group == "A" else 1 / ratio) <= found.ratio_high)
    return np.mean(held)


@pytest.mark.parametrize(
    "design",
    [
        (1, 10, 10, 0.3, 1),
        (1, 8, 400, 0.05, 0.5),
        (1, 300, 500, 0.4, 0.8),
        (20, 2, 8, 0.3, 0.7),
        (4, 50, 200, 0.9, 0.9),
    ],
)
def test_the_interval_holds_the_true_ratio(design):
    assert coverage(*design, runs=500) > 0.925


def test_fair_companies_are_seldom_accused():
    alarms = [bool(found) for _, _, runs in companies.trials(companies.FAIR, 4, seed=1) for found in runs]
    assert np.mean(alarms) <= 0.05


def test_the_planted_gap_comes_first_and_alone():
    trials = [(company, found) for _, company, runs in companies.trials(companies.PLANTED, 3, seed=1) for found in runs]
    assert np.mean([companies.comes_first(*trial) for trial in trials]) >= 0.9
    assert np.mean([companies.has_a_stray(*trial) for trial in trials]) <= 0.1
