import random
import warnings

import numpy as np
import pytest
import samples
from helpers import as_csv, assert_same_results, record, table_under, values
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable

HEADER = "Job,Race,Applicants,Selected"


def invent(seed):
    draw, rows = random.Random(seed), []
    least, most = [(0, 8), (40, 400), (0, 300), (1000, 10**6)][seed % 4]
    for job in range(draw.randint(2, 12)):
        rate = draw.choice([0, 1, *(draw.uniform(0.2, 0.8) for _ in range(12))])
        for race in "ABC":
            n = draw.randint(least, most)
            rows.append((f"J{job}", race, n, n * rate if rate in (0, 1) else round(n * rate * draw.uniform(0.7, 1.2))))
    return rows


@pytest.mark.parametrize("seed", range(8))
def test_pooled_statistics_agree_with_statsmodels(audit, seed):
    rows = invent(seed)
    cells = {(job, race): [s, n - s] for job, race, n, s in rows}
    compared = [each for each in audit(as_csv(HEADER, rows), by="Job").to_dict()["pooled"] if each["strata_used"]]
    assert compared
    for found in compared:
        pairs = [
            np.array([cells[job, found["group"]], cells[job, found["top_group"]]], float)
            for job, race in cells
            if race == "A"
        ]
        both = [pair for pair in pairs if pair.sum(axis=1).all()]
        informative = [pair for pair in both if pair.sum(axis=0).all()]
        assert found["strata_used"] == len(both)
        shortfall = sum(stats.contingency.expected_freq(pair)[0, 0] - pair[0, 0] for pair in both)
        assert found["expected_shortfall"] == pytest.approx(shortfall)
        with warnings.catch_warnings(action="ignore"):
            pooled, tested = StratifiedTable(both), StratifiedTable(informative)
            expected = {"ratio": pooled.riskratio_pooled, "odds_ratio": pooled.oddsratio_pooled}
            expected |= {"chi_square": tested.test_null_odds().statistic, "p_value": tested.test_null_odds().pvalue}
            large = np.mean([stats.contingency.expected_freq(pair) >= 5 for pair in informative])
            is_testable = large >= 0.8 and len(informative) > 1
            expected["homogeneity_p"] = tested.test_equal_odds(adjust=True).pvalue if is_testable else np.nan
        for field, value in expected.items():
            assert found[field] == (pytest.approx(value, rel=1e-6, abs=1e-9) if np.isfinite(value) else None), field


def test_libreoffice_agrees_with_the_stored_values(workbook, libreoffice):
    paths = [workbook(as_csv(HEADER, invent(seed)), by="Job") for seed in range(4)]
    for built, recalculated in zip(paths, libreoffice(*paths), strict=True):
        assert_same_results(built, recalculated)


def test_pooling_reverses_the_flag_at_berkeley(tmp_path):
    result = samples.audit("berkeley_1973")
    assert round(record(result, group="Female")["impact_ratio"], 3) == 0.682
    assert round(record(result, "strata", stratum="A", group="Male")["impact_ratio"], 3) == 0.753
    pooled = record(result, "pooled", group="Female")
    fields = ("ratio", "odds_ratio", "chi_square", "p_value", "homogeneity_p")
    assert [round(pooled[field], 4) for field in fields] == [1.0583, 1.1053, 1.5246, 0.2169, 0.0021]
    (gap,) = [each for each in result.to_dict()["gaps"] if each["evidence"] == "strong"]
    assert (gap["stratum"], gap["group"]) == ("A", "Male")
    assert any(all(word in finding for word in ("0.682", "1.058", "mix")) for finding in result.findings)
    row = table_under(values(result.to_excel(tmp_path / "berkeley.xlsx"))["Strata"], "Dept")["A"]
    assert (row["Male: people"], round(row["Male: ratio"], 3), row["Groups flagged"]) == (825, 0.753, 1)


def test_groups_that_never_meet_are_not_compared(audit):
    result = audit(f"{HEADER}\nJ1,A,500,200\nJ2,B,500,100\n", by="Job")
    pooled = record(result, "pooled", group="B")
    assert (pooled["strata_used"], pooled["ratio"], pooled["p_value"]) == (0, None, None)
    assert result.to_dict()["comparisons"] == result.to_dict()["gaps"] == []
    assert "mix of jobs" in result.findings[0]


def test_the_job_that_matters_leads_and_the_smallest_are_only_pooled(audit):
    rows = [
        (f"J{job}", race, 60 if job < 50 else 40, 30 if race == "A" else 5 if job == 41 else 26 + job % 9)
        for job in range(53)
        for race in "AB"
    ]
    result = audit(as_csv(HEADER, rows)).to_dict()
    assert [result["gaps"][0][field] for field in ("stratum", "group", "shortfall")] == ["J41", "B", 12.5]
    assert {each["stratum"] for each in result["comparisons"]} == {None, *(f"J{job}" for job in range(50))}
    assert result["comparisons"][0]["applicants"] == 50 * 60 + 3 * 40


def test_the_verdict_says_when_jobs_are_taken_together(audit):
    text = as_csv(HEADER, invent(1))
    assert "taken together" in audit(text, ignore="Job").verdict
    assert "taken together" not in audit(text).verdict


def test_too_many_formulas_are_refused(refusal):
    rows = [(f"J{job}", f"R{job % 30}", 5, 1) for job in range(5000)]
    assert "2,000,000 formulas" in refusal(as_csv(HEADER, rows), by="Job")


def test_one_group_in_one_stratum(audit):
    assert record(audit("Job,Sex,Hired\nA,Male,1\nA,Male,0\n", by="Job"), "strata")["rate"] == 0.5
