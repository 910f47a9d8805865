"""Simulated employers whose true gaps are known, judged by the evaluator alone: companies.py [RUNS] [SEED]"""

import sys
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from sheetaudit.evaluator import comparisons, gaps, impact
from sheetaudit.evaluator.records import Result
from sheetaudit.model.keys import GAPS, WHOLE_STUDY
from sheetaudit.studies import Inputs, study_from

RACES = {"White": 0.52, "Black": 0.18, "Hispanic": 0.17, "Asian": 0.09, "Two or More": 0.03, "American Indian": 0.01}
FUNNEL = {"Screened": (0.25, 0.65), "Interviewed": (0.4, 0.5), "Offered": (0.3, 0.4)}
HIRING, LAYOFF = {"Hired": (0.1, 0.4)}, {"Laid off": (0.05, 0.15)}


class Company(NamedTuple):
    people: int
    jobs: int
    steps: dict  # the range from which each job's rate is drawn
    harmed: str = ""
    step: str = ""
    factor: float = 1
    job: str | None = None
    requisitions: int = 1


FAIR = {
    "150 people, 3 jobs": Company(150, 3, HIRING),
    "3,000 people, no jobs": Company(3_000, 1, FUNNEL),
    "20,000 people, 6 jobs": Company(20_000, 6, FUNNEL),
    "20,000 people, 60 jobs": Company(20_000, 60, HIRING),
    "4,000 people, 4 jobs of 15 requisitions": Company(4_000, 4, HIRING, requisitions=15),
    "a layoff among 1,500, 8 jobs": Company(1_500, 8, LAYOFF),
}
PLANTED = {
    "women at 0.85, of 20,000": Company(20_000, 6, FUNNEL, "Female", "Screened", 0.85),
    "one race at 0.7, of 5,000": Company(5_000, 6, FUNNEL, "Black", "Screened", 0.7),
    "the largest race at 0.8, of 8,000": Company(8_000, 6, FUNNEL, "White", "Screened", 0.8),
    "one race at 0.55 in one of 6 jobs": Company(20_000, 6, FUNNEL, "Black", "Screened", 0.55, "Job 2"),
    "an intersection at 0.65, of 20,000": Company(20_000, 6, FUNNEL, "Female × Black", "Interviewed", 0.65),
    "women at 0.8, 60 jobs": Company(20_000, 60, HIRING, "Female", "Hired", 0.8),
    "women at 0.7, 60 requisitions": Company(4_000, 4, HIRING, "Female", "Hired", 0.7, requisitions=15),
    "one race laid off 2.5 times as often": Company(1_500, 8, LAYOFF, "Black", "Laid off", 2.5),
    "women at 0.3, of 400": Company(400, 3, HIRING, "Female", "Hired", 0.3),
}


def rows_of(company, draw):
    """Jobs differ in their rates and in who applies, so the plain totals mislead."""
    for job, requisition in product(range(company.jobs), range(company.requisitions)):
        women, rates = draw.uniform(0.2, 0.8), {step: draw.uniform(*span) for step, span in company.steps.items()}
        for (sex, of_sex), (race, of_race) in product((("Female", women), ("Male", 1 - women)), RACES.items()):
            is_harmed = company.harmed in (sex, race, f"{sex} × {race}") and company.job in (None, f"Job {job}")
            counts = [draw.poisson(company.people / company.jobs / company.requisitions * of_sex * of_race)]
            for step, rate in rates.items():
                counts.append(
                    draw.binomial(counts[-1], rate * (company.factor if is_harmed and step == company.step else 1))
                )
            yield f"Job {job}", f"R{job}-{requisition}", sex, race, *counts


def strong_gaps(company, seed):
    first = "Employees" if company.steps is LAYOFF else "Applied"
    columns = ["Job", "Requisition", "Sex", "Race", first, *company.steps]
    frame = pd.DataFrame(rows_of(company, np.random.default_rng(seed)), columns=columns)
    levels = {"Job": company.jobs, "Requisition": company.requisitions}
    by = [name for name, count in levels.items() if count > 1]
    study = study_from(Inputs.of(frame.drop(columns=list(levels.keys() - by)), None, None, {"by": by or None}))
    results = {WHOLE_STUDY: Result(head={})}
    for part in (impact, comparisons, gaps):
        part.evaluate(study, results)
    return [gap for gap in results[GAPS].rows if gap.evidence == "strong"]


def comes_first(company, found):
    first = found[0] if found else None
    return (
        bool(first)
        and (first.group, first.stage) == (company.harmed, company.step)
        and company.job in (None, first.stratum)
    )


def has_a_stray(company, found):
    return any(not set(company.harmed.split(" × ")) & set(gap.group.split(" × ")) for gap in found[1:])


def trials(companies, runs, seed):
    for number, (name, company) in enumerate(companies.items()):
        yield name, company, [strong_gaps(company, [seed, number, run]) for run in range(runs)]


def report(runs=100, seed=0):
    for name, _, found in trials(FAIR, runs, seed):
        print(f"Fair, {name}: a strong gap in {sum(map(bool, found))} of {runs}", flush=True)
    for name, company, found in trials(PLANTED, runs, seed):
        first, strays = (sum(test(company, each) for each in found) for test in (comes_first, has_a_stray))
        print(f"Planted, {name}: first in {first} of {runs}, a stray in {strays}", flush=True)


if __name__ == "__main__":
    report(*map(int, sys.argv[1:]))
