"""The same applications give the same counts, whichever way a log writes down how each one ended."""

import random

import pytest
from helpers import counts

STAGES = ["Applied", "Screen", "Interview", "Hired"]
STATUS = {"rejected": "Rejected", "left": "Rejected", "waiting": "Active", "hired": "Hired"}
REASON = {"rejected": "Lacks skills", "left": "Timing"}


def closing_events(reached, end):
    closing = {"rejected": ["Rejected,,Lacks skills"], "left": ["Rejected,,Timing"]}
    return [f"{stage},," for stage in STAGES[: reached + 1]] + closing.get(end, [])


def on_every_row(reached, end):
    return [f"{stage},{STATUS[end]},{REASON.get(end, '')}" for stage in STAGES[: reached + 1]]


def on_the_last_row(reached, end):
    return [f"{stage},Passed," for stage in STAGES[:reached]] + on_every_row(reached, end)[-1:]


def a_row_for_each_change(reached, end):
    earlier = [f"{stage},{status}," for stage in STAGES[:reached] for status in ("Active", "Passed")]
    return [*earlier, f"{STAGES[reached]},Active,", *on_every_row(reached, end)[-1:]]


@pytest.mark.parametrize("shape", ["event", "undated", "furthest"])
@pytest.mark.parametrize("written", [closing_events, on_every_row, on_the_last_row, a_row_for_each_change])
def test_every_way_of_writing_an_ending(audit, written, shape):
    draw = random.Random(15)
    people = [
        (at, "hired" if at == 3 else draw.choice(["rejected"] * 4 + ["left", "waiting"]))
        for at in draw.choices(range(4), k=150)
    ]
    rows = [
        f"A{n:04},Male,{'' if shape == 'undated' else f'2026-03-{day:02}'},{event}"
        for n, person in enumerate(people)
        for day, event in enumerate(written(*person), 1)
    ]
    draw.shuffle(rows)
    header = f"Application ID,Sex,{'Desk' if shape == 'undated' else 'Date'},Stage,Status,Reason"
    is_by_events = shape != "furthest" or written is closing_events
    found = audit(
        "\n".join([header, *rows]),
        id="Application ID",
        stages=STAGES,
        withdrawn=["Reason=Timing", "(open)" if written is closing_events else "Status=Active"],
        **{"event" if is_by_events else "furthest": "Stage"},
    )
    for step, stage in enumerate(STAGES[1:]):
        passed = sum(at > step for at, _ in people)
        assert counts(found, stage=stage) == {"Male": (passed + people.count((step, "rejected")), passed)}
