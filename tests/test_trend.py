"""The trend: how periods are read, the slope against statsmodels, and the sheet."""

import csv
import json
import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from cells import marked
from helpers import as_csv, assert_same_results, questions, record, table_under, text_of, typed, values
from statsmodels.stats.meta_analysis import effectsize_2proportions

import sheetaudit
from sheetaudit.evaluator.counting import Tally
from sheetaudit.evaluator.trend import fit, judge
from sheetaudit.inputs.vocabulary.periods import fitting_scales

ALPHA = Fraction(1, 20)


def by_period(selected, names=("2023", "2024", "2025", "2026"), header="Year"):
    """Of 400 women a period, against 120 of 600 men."""
    rows = [[(name, "Female", 400, own), (name, "Male", 600, 120)] for name, own in zip(names, selected, strict=True)]
    return as_csv(f"{header},Sex,Applicants,Selected", [row for pair in rows for row in pair])


def people(days, header="Applied On"):
    outcomes = [("Female", "Yes"), ("Female", "No"), ("Female", "No"), ("Male", "Yes"), ("Male", "No")] * 4
    return as_csv(f"{header},Sex,Hired", [(day, *outcome) for day in days for outcome in outcomes])


def sizes(audit, group="Female"):
    found = [each for each in audit.to_dict()["trend"] if each["group"] == group]
    return {each["period"]: each["applicants"] for each in found if each["stage"] == found[0]["stage"]}


def summary_of(audit, tmp_path):
    audit.to_excel(tmp_path / "told.xlsx")
    return text_of(values(tmp_path / "told.xlsx")["Summary"])


def fitted(own, others):
    own, others = ([Tally(name, *pair) for pair in pairs] for name, pairs in (("A", own), ("B", others)))
    return fit(list(map(str, range(len(own)))), own, others, ALPHA)


@pytest.mark.parametrize(
    ("texts", "names"),
    [
        (["Q4 2025", "2026-Q1", "2Q26", "3rd Quarter 2026"], ["2025 Q4", "2026 Q1", "2026 Q2", "2026 Q3"]),
        (["Dec 2025", "Jan-26", "2026-02", "3/2026", "202604"], ["2025-12", *(f"2026-0{at}" for at in range(1, 5))]),
        (["FY25", "FY 2026"], ["FY2025", "FY2026"]),
        (["Q4 FY25", "FY26 Q1"], ["FY2025 Q4", "FY2026 Q1"]),
        (["H2 2025", "2026 H1"], ["2025 H2", "2026 H1"]),
        (["2024-25", "2025/2026"], ["2024/25", "2025/26"]),
    ],
)
def test_usual_spellings_stand_in_order(texts, names):
    ((scale, numbers),) = fitting_scales(texts).items()
    assert [scale.name(numbers[text]) for text in texts] == names
    assert [numbers[text] - numbers[texts[0]] for text in texts] == list(range(len(texts)))


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["Q4", "Q1"], "with its year"),
        (["Before", "After"], "cannot be put in order"),
        (["2025", "2026 Q1"], "different kinds"),
        (["FY25", "2026"], "different kinds"),
        (["2010-11", "2011-12"], "months or years"),
        (["2026-01-01", "2026-02-01"], "--date"),
        (["Q1 2026", "2026 Q1"], "only one, 2026 Q1"),
        (["Jan 2016", "Jan 2026"], "the limit is 60"),
    ],
)
def test_periods_that_give_no_trend_are_refused(source, names, message):
    with pytest.raises(sheetaudit.InputError, match=message):
        sheetaudit.audit(source(by_period([40, 50], names, "Period")), period="Period")


def test_the_slope_agrees_with_statsmodels():
    rng = random.Random(7)
    for _ in range(200):
        times = sorted(rng.sample(range(12), rng.randint(3, 8)))
        bases = [[rng.choice([25, 40, 900, 10**7]) for _ in times] for _ in "AB"]
        own, others = ([(n, rng.randint(10, n - 10)) for n in each] for each in bases)
        (n, s), (m, t) = np.array(own, float).T, np.array(others, float).T
        logs, variances = effectsize_2proportions(s, n, t, m, "risk-ratio")
        model = sm.WLS(logs, sm.add_constant(times), 1 / variances).fit(cov_type="fixed scale", use_t=False)
        trend = fitted(
            *([pairs[times.index(at)] if at in times else (0, 0) for at in range(12)] for pairs in (own, others))
        )
        assert trend.slope == pytest.approx(model.params[1], rel=1e-6, abs=1e-9)
        assert trend.p_value == pytest.approx(model.pvalues[1], rel=1e-5, abs=1e-9)


def test_small_counts_agree_with_a_score_test():
    """With rare selections, counts are nearly Poisson."""
    own, others = [(4000, s) for s in (9, 6, 0, 3, 1)], [(9000, t) for t in (15, 19, 14, 22, 18)]
    times, in_group = np.tile(np.arange(5), 2), np.repeat([1, 0], 5)
    bases, selected = np.array(own + others).T
    steady = sm.GLM(selected, np.c_[np.eye(5)[times], in_group], sm.families.Poisson(), exposure=bases).fit()
    p_value = steady.score_test(exog_extra=(times * in_group)[:, None])[1]
    assert fitted(own, others).p_value == pytest.approx(np.ravel(p_value)[0], rel=0.03)


def false_alarms(bases, other_bases, rate, other_rate, runs, groups=1):
    """How often an unchanged gap is called a change, and how often any of `groups` gets strong evidence."""
    rng, called, told = np.random.default_rng(11), 0, 0

    def drawn(people, chance):
        return list(zip(people, map(int, rng.binomial(people, chance)), strict=True))

    for _ in range(runs):
        others = drawn(other_bases, other_rate)
        trends = [fitted(drawn(bases, rate), others) for _ in range(groups)]
        called += trends[0].change in ("narrowing", "widening")
        told += judge(trends, ALPHA)["trends_strong"] > 0
    return called / runs, told / runs


@pytest.mark.parametrize(
    "scene",
    [
        ([400] * 4, [600] * 4, 0.14, 0.2),
        ([10, 20, 40, 80, 160], [50, 100, 200, 400, 800], 0.03, 0.05),
        ([3, 5, 10, 50, 200, 400], [300] * 6, 0.02, 0.1),
        ([10] * 12, [500] * 12, 0.7, 0.7),
        ([30] * 4, [300] * 4, 0.9, 0.95),
    ],
)
def test_an_unchanged_gap_is_seldom_called_a_change(scene):
    assert false_alarms(*scene, runs=500)[0] < 0.075


@pytest.mark.parametrize(
    ("selected", "change"),
    [
        ([40, 52, 64, 78], "narrowing"),
        ([78, 64, 52, 40], "widening"),
        ([160, 130, 105, 85], "narrowing"),
        ([85, 105, 130, 160], "widening"),
        ([50, 54, 49, 55], "no clear change"),
        ([80, 80, 0, 0], "widening"),
    ],
)
def test_the_change_is_of_the_gap_on_either_side(source, tmp_path, selected, change):
    audit = sheetaudit.audit(source(by_period(selected)), period="Year")
    assert record(audit, "trend_summary", group="Female")["change"] == change
    told = "neither clearly narrowed" if change == "no clear change" else f"Female and Male is {change}"
    assert told in summary_of(audit, tmp_path)


def test_an_empty_period_is_undefined_and_off_the_chart(source, tmp_path, libreoffice):
    text = by_period([0, 50, 60], ["2021", "2023", "2024"], "Cycle") + "2025,Female,30,3\n2025,Male,40,0\n"
    audit = sheetaudit.audit(source(text), period="Cycle")
    assert [each["ratio"] for each in audit.to_dict()["trend"][:5]] == [0, None, 0.625, 0.75, None]
    audit.to_excel(path := tmp_path / "gaps.xlsx")
    last = table_under(values(path)["Trend"], "Sex: Selected, period by period")["Female"]
    assert (last["Ratio in the period"], last["Chart: marker"], last["Chart: line"]) == ("undefined", -1, -1)
    assert_same_results(path, *libreoffice(path))


def test_dates_give_periods_and_say_when_the_last_is_not_complete(source, tmp_path):
    path = source(people([f"2026-{month:02}-{day:02}" for month in range(1, 8) for day in (1, 15, 28)] + [""]))
    audit = sheetaudit.audit(path, period="quarter")
    assert sizes(audit) == {"2026 Q1": 108, "2026 Q2": 108, "2026 Q3": 36}
    assert record(audit, group="Female")["applicants"] == 264
    assert "The last period is not complete" in summary_of(audit, tmp_path)
    assert "not complete" not in summary_of(sheetaudit.audit(path, period="month"), tmp_path)
    assert "not complete" in summary_of(sheetaudit.audit(path, period="month", to="2026-06-29"), tmp_path)


def test_dates_that_could_be_in_other_periods_are_asked_about(source):
    (question,) = questions(source(people(["01/02/2026", "01/03/2026", "01/04/2026"])), period="month")
    assert question.about == "dates"


def test_a_date_that_only_those_hired_have_is_refused(source):
    rows = [
        (f"2026-0{1 + at % 3}-15" if at % 4 else "", "FM"[at % 7 % 2], "Yes" if at % 4 else "No") for at in range(99)
    ]
    path = source(as_csv("Start Date,Sex,Hired", rows))
    with pytest.raises(sheetaudit.InputError, match="needs --date"):
        sheetaudit.audit(path, period="month")
    with pytest.raises(sheetaudit.InputError, match="one outcome"):
        sheetaudit.audit(path, period="month", date="Start Date")


def test_in_a_log_the_first_event_gives_the_period(source):
    rows = []
    for at in range(60):
        sex, day = ["Female", "Male"][at % 2], "2026-03-30" if at < 20 else "2026-04-02"
        rows += [(f"A{at}", sex, "Applied", day)] + [(f"A{at}", sex, "Interview", "2026-07-05")] * (at % 3 > 0)
        rows += [(f"A{at}", sex, "Hired", "2026-10-05")] * (at % 3 > 1)
    options = {"id": "ID", "event": "Stage", "stages": "Applied,Interview,Hired", "period": "quarter"}
    audit = sheetaudit.audit(source(as_csv("ID,Sex,Stage,Date", rows)), **options)
    assert sizes(audit) == {"2026 Q1": 10, "2026 Q2": 20}


def export():
    rng, rows = random.Random(3), []
    for _ in range(2500):
        far, day = rng.choice([0, 0, 0, 1, 1, 2, 3]), f"2026-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
        who = rng.choice(["Female", "Male", "Male", ""]), rng.choice(["White", "White", "Black", "Asian"])
        status = "Withdrew" if far < 2 and rng.random() < 0.1 else ""
        marks = ["Yes" if far > at else "No" for at in range(3)]
        rows.append((day if rng.random() > 0.01 else "", rng.choice(["Clerk", "Driver"]), *who, *marks, status))
    return as_csv("Application Date,Job,Sex,Race,Interviewed,Offered,Hired,Note", rows)


def test_a_funnel_with_jobs_is_traced_verified_and_rebuilt(source, tmp_path, libreoffice):
    options = {"stages": "Interviewed,Offered,Hired", "withdrawn": "Note=Withdrew", "reference": "Race=Black"}
    audit = sheetaudit.audit(source(export()), period="quarter", trace=tmp_path / "trace.csv", **options)
    assert {each["stage"] for each in audit.to_dict()["trend"]} == {"Interviewed", "Offered", "Up to Offered"}
    assert record(audit, "trend_summary", stage="Offered", group="White")["other"] == "Black"
    assert "All jobs are together here" in summary_of(audit, tmp_path)
    pivot = Counter()
    for row in csv.DictReader((tmp_path / "trace.csv").read_text("utf-8-sig").splitlines()):
        pivot[row["Sex"], row["Period"]] += int(row["Applied"])
    rows = values(path := tmp_path / "told.xlsx")["Counts"].iter_rows(values_only=True)
    assert pivot.items() <= {row[:2]: row[2] for row in rows}.items()
    assert sheetaudit.verify(path).ok
    assert_same_results(path, *libreoffice(path))
    merged = sheetaudit.audit(path, merge="Race:Asian=White")
    assert sum(sizes(merged, "White").values()) == sum(sum(sizes(audit, each).values()) for each in ("White", "Asian"))
    assert sheetaudit.audit(path, not_recorded="Race:Asian").to_dict()["trend"]


def test_a_layoff_from_several_files(source):
    header = "Year,Sex,Employees,Laid off"
    years = [[(2024 + at, "Female", 300, lost), (2024 + at, "Male", 500, 25)] for at, lost in enumerate([15, 40, 70])]
    paths = [source(as_csv(header, rows), f"{at}.csv") for at, rows in enumerate(years)]
    audit = sheetaudit.audit(paths[::-1], period="year")
    assert record(audit, "trend", group="Female", period="2026")["selected"] == 230
    assert record(audit, "trend_summary", group="Female")["change"] == "widening"


def test_retyped_counts_give_what_a_fresh_build_does(source, tmp_path, libreoffice):
    sheetaudit.audit(source(by_period([40, 52, 64, 78])), period="Year").to_excel(path := tmp_path / "first.xlsx")
    changes = {marked(path, "counts", 2, row=at, column=3): count for at, count in enumerate([79, 64, 52, 40])}
    with pytest.raises(sheetaudit.InputError, match="elsewhere"):
        sheetaudit.audit(typed(path, changes))
    (retyped,) = libreoffice(typed(path, changes | {marked(path, "counts", 1, column=2): 235}))
    fresh = sheetaudit.audit(source(by_period([79, 64, 52, 40])), period="Year")
    assert sheetaudit.audit(retyped).to_dict()["trend_summary"] == fresh.to_dict()["trend_summary"]
    assert "is widening" in text_of(values(retyped)["Summary"])
    assert sheetaudit.verify(retyped).ok


def test_an_unused_column_of_periods_is_offered(source):
    assert '--period \\"Year\\"' in json.dumps(sheetaudit.audit(source(by_period([4, 5, 6, 7]))).to_dict())
    (question,) = questions(source(by_period([40, 50], ["Q1 2026", "Q2 2026"], "Batch")))
    assert {"period": "Batch"} in [answer.options for answer in question.answers]
