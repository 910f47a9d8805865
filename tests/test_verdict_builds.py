"""A build fails unless every formula agrees with the evaluator, so building awkward counts is itself the test."""

import random
from itertools import product

import pandas as pd
import pytest

import sheetaudit

SIZES = ([0, 1, 2, 3, 5], [0, 10, 20, 40], [0, 3, 12, 40, 300, 5000], [100, 200, 400], [7, 10**4, 10**6], [20, 97, 313])
STAGES = (
    ["Applicants", "Selected"],
    ["Applicants", "Selected"],
    ["Employees", "Laid off"],
    ["Applied", "Screened", "Hired"],
    ["Applied", "Offered", "Hired"],
    ["Applied", "Screened", "Offered", "Hired"],
    ["Applied", "Offered", "Accepted", "Hired"],
    ["Applied", "Screened", "Offered"],
)
SETTINGS = {"threshold": [0.75, 0.9, 1], "alpha": [0.01, 0.1], "small": [0, 100], "min_share": [0.02, 0.2]}


def groups(draw):
    sexes, races = ["Female", "Male"], ["White", "Black", "Asian", "Hispanic"]
    axes = draw.choice([{"Sex": sexes}, {"Race": races[: draw.randint(1, 4)]}, {"Sex": sexes, "Race": races[:3]}])
    return {name: listed + ["Unknown"] * (draw.random() < 0.2) for name, listed in axes.items()}


def jobs(draw, many):
    names = [f"J{at}" for at in range(53 if many else draw.randint(1, 4))]
    levels = [{"Job": names}, {"Job": names, "Requisition": ["R1", "R2"]}]
    return draw.choice(levels if many else [{}, {}, *levels])


def falling(draw, sizes, stages, rates):
    row = [draw.choice(sizes)]
    while len(row) < stages:
        row.append(round(row[-1] * draw.choice([draw.random() if rate is None else rate for rate in rates])))
    return row


def options_for(draw, axes, by):
    options = {name: draw.choice(choices) for name, choices in SETTINGS.items() if draw.random() < 0.2}
    if named := [f"{name}={draw.choice(listed[:2])}" for name, listed in axes.items() if draw.random() < 0.3]:
        options["reference"] = [each for each in named if "Unknown" not in each]
    if by:
        options["by"] = list(by)
    elif draw.random() < 0.3:
        options["spare"] = 2
    return options


def as_people(draw, frame, stages):
    """With scores, and some who withdrew."""
    rows = []
    for *labels, n, s in frame.iloc[:, : len(frame.columns) - len(stages) + 2].itertuples(index=False):
        statuses = ["Hired"] * s + ["Rejected"] * (n - s) + ["Withdrawn"] * draw.choice([0, 0, 1, n])
        top = draw.choice([5, 9])
        rows += [(*labels, status, draw.randint(1, top)) for status in statuses]
    return pd.DataFrame(rows, columns=[*frame.columns[: -len(stages)], "Status", "Score"])


def invent(seed):
    """A source and its options."""
    draw = random.Random(seed)
    axes, by, stages, sizes = groups(draw), jobs(draw, seed % 40 == 39), draw.choice(STAGES), draw.choice(SIZES)
    rates = draw.choice([[0, 1], [0, 1, 0.5, 0.4], [0.5, 0.4], [None], [None, 0, 1], [0, 0, 0, 0.1], [1, 1, 1, 0.9]])
    rows = [[*labels, *falling(draw, sizes, len(stages), rates)] for labels in product(*by.values(), *axes.values())]
    frame, options = pd.DataFrame(rows, columns=[*by, *axes, *stages]), options_for(draw, axes, by)
    if max(sizes) <= 40 and draw.random() < 0.4:
        options |= {"outcome": "Status", "score": "Score", "cutoff": draw.choice([None, 4])}
        return as_people(draw, frame, stages), options
    if len(stages) > 2 and draw.random() < 0.4:
        frame["Left"] = [draw.randint(0, gone) for gone in frame[stages[-2]] - frame[stages[-1]]]
        options["withdrawn"] = f"Left={stages[-1]}"
    return frame, options if "Laid off" in stages else options | {"stages": stages}


@pytest.mark.parametrize("seed", [*range(15), 49, 123, 284])  # the last three have jobs and a single group
def test_awkward_counts_pass_the_check(seed):
    source, options = invent(seed)
    assert sheetaudit.audit(source, **options).verdict
