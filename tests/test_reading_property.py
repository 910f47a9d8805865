"""Exports made from known counts are read rightly or asked about, and one round of answers gives those counts.

Run this file for the shares over many more seeds: python tests/test_reading_property.py 2000
"""

import random
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from helpers import as_csv

import sheetaudit
from sheetaudit import inputs
from sheetaudit.inputs.reading.request import Request
from sheetaudit.model.counts import Row, summed
from sheetaudit.model.decisions import Decisions

# A header, then its favorable and its unfavorable value.
PLAIN = [
    *(("Hired", *pair) for pair in [("Yes", "No"), ("1", "0"), ("TRUE", "FALSE"), ("x", ""), ("Y", "N")]),
    ("Hire Date", "3/16/2026", ""),
    ("Offered", "yes", "no"),
    ("Status", "Hired", "Rejected"),
    ("Final Decision", "Approved", "Denied"),
    ("Outcome", "Selected", "Not selected"),
    ("Terminated", "No", "Yes"),
    ("Termination Date", "", "2026-05-01"),
    ("Auto Rejected", "0", "1"),
]
UNUSUAL = [
    *(
        (title, *pair)
        for title in ("Impacted", "Flag", "On list", "No Hire", "Q7")
        for pair in [("No", "Yes"), ("0", "1"), ("Y", "N")]
    ),
    ("Result", "Green", "Red"),
    ("Status", "Onboarded", "Regretted"),
    ("Fate", "Stay", "Go"),
    ("Verdict", "Approved", "Denied"),
    ("Decision", "2", "1"),
    ("Exit", "", "2026-05-01"),
]
SEXES = [(["Female"], ["Male"]), (["F"], ["M"]), (["Female", "F", "woman"], ["Male", "MALE", "M"])]
LEAVING = ["Withdrew", "In Progress", "Active", "Candidate dropped out", "No show", "Took another job", "On hold"]


@dataclass
class Export:
    rows: list
    expected: dict
    # What the person who made the file would say: an option is true if it is among these.
    truths: set = field(default_factory=set)
    is_ordinary: bool = True


def invent(draw):
    is_ordinary = draw.random() < 0.5
    title, good, bad = draw.choice(PLAIN if is_ordinary or draw.random() < 0.4 else UNUSUAL)
    sex_title = draw.choice(["Sex", "Gender", "gender_identity"] if is_ordinary else ["Gender", "Self-ID 1"])
    export = Export([], {}, {("outcome", title), ("group", sex_title), ("count", "none")}, is_ordinary)
    export.truths |= {("selected", named(good)), ("adverse", named(bad))}
    for sex, spellings in zip("fm", draw.choice(SEXES), strict=True):
        size = draw.randint(30, 700)
        export.expected[sex] = size, draw.randint(8, size - 8)
        for number in range(size):
            is_good = number < export.expected[sex][1]
            export.rows.append({sex_title: draw.choice(spellings), title: good if is_good else bad, "good": is_good})
    is_hiring = title in ("Hired", "Hire Date", "Offered")
    for add in draw.sample([ids, bystanders, managers, bystanders], draw.randint(0, 3)):
        add(export, draw)
    if is_hiring and draw.random() < 0.6:
        statuses(export, draw, title, bad)
    if not is_ordinary:
        for trouble in draw.sample([earlier_stage, stray_code, repeats], draw.randint(0, 2)):
            trouble(export, draw, sex_title)
    return export


def named(value):
    return "(blank)" if not value else "(date)" if value[:4] in ("2026", "3/16") else value


def ids(export, draw):
    title = draw.choice(["Applicant ID", "Ref", "Application Number"])
    for number, row in enumerate(export.rows):
        row[title] = f"A{1000 + number}"


def bystanders(export, draw):
    columns = {
        "Source": ["Referral", "Web", "Open house", "Agency"],
        "Relocate": ["Yes", "No"],
        "Years of Experience": list(map(str, range(15))),
        "Date Applied": ["2026-01-05", "2026-02-11"],
        "Location": ["Austin", "Reno"],
        "Marital Status": ["Single", "Married"],
        "Travel": ["0", "25", "50"],
    }
    for title in draw.sample(list(columns), 3):
        for row in export.rows:
            row[title] = draw.choice(columns[title])


def managers(export, draw):
    for row in export.rows:
        row["Hiring Manager Gender"] = draw.choice(["Male", "Female"])


def statuses(export, draw, title, bad):
    column = draw.choice(["Status", "Disposition", "Where things stand"])
    for row in export.rows:
        row[column] = "Hired" if row["good"] else "Rejected"
    if not export.is_ordinary:
        left = draw.choice(LEAVING)
        export.truths.add(("withdrawn", f"{column}={left}"))
        for number in range(draw.randint(1, 60)):
            row = draw.choice(export.rows) | {title: bad, column: left, "good": False}
            export.rows.append(
                {
                    key: f"B{number}" if key in ("Applicant ID", "Ref", "Application Number") else value
                    for key, value in row.items()
                }
            )


def earlier_stage(export, draw, _):
    if any(title in export.rows[0] for title in ("Terminated", "Termination Date", "Auto Rejected")):
        return
    for row in export.rows:
        row["Interview Date"] = "2026-01-20" if row["good"] or draw.random() < 0.5 else ""


def stray_code(export, draw, sex_title):
    code = draw.choice(["U", "9", "?x"])
    export.truths.add(("not-recorded", f"{sex_title}:{code}"))
    unique = ("Applicant ID", "Ref", "Application Number", "Candidate ID")
    export.rows += [
        row | {sex_title: code} | {key: f"C{n}" for key in unique if key in row}
        for n, row in enumerate(export.rows[:7])
    ]


def repeats(export, draw, _):
    for number, row in enumerate(export.rows):
        row["Candidate ID"] = f"P{number}"
    export.truths |= {("id", title) for title in ("Candidate ID", "Applicant ID", "Application Number")}
    export.rows += draw.sample(export.rows, 12)


def write(export, draw, path):
    titles = [title for title in export.rows[0] if title != "good"]
    draw.shuffle(titles)
    if draw.random() < 0.5:
        draw.shuffle(export.rows)
    path.write_text(as_csv(",".join(titles), [[row[title] for title in titles] for row in export.rows]))


def is_true(answer, export):
    options = [
        (key, value)
        for key, values in answer.options.items()
        for value in ([values] if isinstance(values, str) else values)
    ]
    return set(options) <= export.truths


def end_to_end(path, options):
    counts = inputs.read([path], Request(Decisions().updated(options))).counts
    step = counts.process.steps[-1]
    found = {}
    for (label,), row in summed(Row(labels[-1:], row) for labels, row in counts.blocks[0].rows).items():
        measures = dict(zip(counts.process.measures, row, strict=True))
        base = measures[step.entered[0]] - sum(measures[name] for name in step.withdrawn)
        found[label[0].lower()] = base, measures[step.passed[0]]
    return {sex: found[sex] for sex in "fm"}


def play(seed, folder):
    """Whether the export was ordinary, and whether it was asked about."""
    draw, path = random.Random(seed), folder / "export.csv"
    export = invent(draw)
    write(export, draw, path)
    try:
        assert end_to_end(path, {}) == export.expected, seed
        return export.is_ordinary, False
    except sheetaudit.InputError as error:
        asked = error.questions
    assert asked, seed
    options, given = {}, []
    for question in asked:
        if all(answer in given for answer in question.after):
            true = [answer for answer in question.answers if is_true(answer, export)]
            assert true, (seed, question)
            given.append(true[0])
            options = true[0].added_to(options)
    assert end_to_end(path, options) == export.expected, (seed, options)
    return export.is_ordinary, True


@pytest.mark.parametrize("start", range(0, 120, 30))
def test_right_or_asked_and_ordinary_files_are_not_asked_about(start, tmp_path):
    found = Counter(play(seed, tmp_path) for seed in range(start, start + 30))
    assert (found[True, True], found[True, False] > 5, found[False, True] > 5) == (0, True, True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        tally = Counter(play(seed, Path(name)) for seed in range(1000, 1000 + int(sys.argv[1])))
    for kind, is_plain in (("ordinary", True), ("other", False)):
        print(f"{kind}: {tally[is_plain, True]} of {tally[is_plain, True] + tally[is_plain, False]} asked about")
