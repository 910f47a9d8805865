"""The same people give the same counts in every shape, order and file type, and pandas agrees."""

import random

import duckdb
import pandas as pd
import pytest
from helpers import counts, tables

import sheetaudit

STAGES = ["Applied", "Screened", "Offered", "Hired"]


def invent(draw):
    people = pd.DataFrame({"ID": [f"{n:04}" for n in range(draw.randint(60, 300))]})
    people["Sex"] = draw.choices(["Male", "Female", "Unknown", ""], [9, 9, 1, 1], k=len(people))
    people["Race"] = draw.choices(["White", "Black", "Asian", "Prefer not to say"], [5, 3, 2, 1], k=len(people))
    people["reached"] = draw.choices(range(4), [4, 3, 2, 2], k=len(people))
    people["Status"] = ["Left" if reached < 3 and draw.random() < 0.15 else "" for reached in people["reached"]]
    return people


def shapes(people):
    shared, funnel = people[["ID", "Sex", "Race", "Status"]], {"stages": STAGES, "withdrawn": "Status=Left"}
    reached = {name: people["reached"] >= at for at, name in enumerate(STAGES) if at}
    yield shared.assign(**{name: has.map({True: "yes", False: "no"}) for name, has in reached.items()}), funnel
    yield shared.assign(**{name: has.map({True: "3/14/2026", False: ""}) for name, has in reached.items()}), funnel
    furthest = shared.assign(Stage=people["reached"].map(STAGES.__getitem__))
    yield furthest, funnel | {"furthest": "Stage"}
    grouped = furthest.groupby(["Sex", "Race", "Status", "Stage"]).size().reset_index(name="People")
    yield grouped, funnel | {"furthest": "Stage", "count": "People"}
    later = [shared[has].assign(Stage=name, Sex="", Race="") for name, has in reached.items()]
    yield pd.concat([shared.assign(Stage="Applied"), *later]), funnel | {"event": "Stage", "id": "ID"}


def saved(frame, kind, folder):
    path = folder / f"people [1].{kind}"
    if kind == "xlsx":
        frame.to_excel(path, index=False)
    elif kind == "parquet":
        duckdb.from_df(frame).to_parquet(str(path))
    elif kind != "frame":
        frame.to_csv(path, index=False, sep="\t" if kind == "tsv" else ",")
    return frame if kind == "frame" else path


def counted_by_pandas(people, attribute, at):
    known = people[people[attribute].isin(["Male", "Female", "White", "Black", "Asian"])]
    base = known[(known["reached"] >= at) | ((known["reached"] == at - 1) & (known["Status"] == ""))]
    found = base.groupby(attribute)["reached"].agg(["size", lambda reached: (reached >= at).sum()])
    return {group: tuple(row) for group, row in zip(found.index, found.to_numpy().tolist(), strict=True)}


@pytest.mark.parametrize("seed", range(5))
def test_every_shape_gives_what_pandas_counts(seed, tmp_path):
    people, kinds, results = invent(random.Random(seed)), ["csv", "tsv", "xlsx", "parquet", "frame"], []
    for number, (frame, options) in enumerate(shapes(people)):
        shuffled = frame.sample(frac=1, random_state=seed)
        results.append(sheetaudit.audit(saved(shuffled, kinds[(number + seed) % 5], tmp_path), **options))
        assert results[-1].rows == {"read": len(frame), "counted": len(frame), "left_out": {}}
        assert tables(results[-1]) == tables(results[0])
    decided = people.assign(Hired=(people["reached"] == 3).astype(int))[["Sex", "Race", "Status", "Hired"]]
    single = sheetaudit.audit(saved(decided, kinds[seed], tmp_path), withdrawn="Status=Left")
    for attribute in ("Sex", "Race"):
        assert counts(single, attribute=attribute) == counts(results[0], attribute=attribute, stage="End to end")
        for at, stage in enumerate(STAGES[1:], 1):
            found = {
                group: pair for group, pair in counts(results[0], attribute=attribute, stage=stage).items() if pair[0]
            }
            assert found == counted_by_pandas(people, attribute, at)


def test_xls_and_ods_exports(libreoffice, tmp_path):
    frame, options = next(shapes(invent(random.Random(9))))
    path = saved(frame, "xlsx", tmp_path)
    for other in [*libreoffice(path, kind="xls"), *libreoffice(path, kind="ods")]:
        assert tables(sheetaudit.audit(other, **options)) == tables(sheetaudit.audit(frame, **options))


def test_dataframes_with_any_types():
    frame = pd.DataFrame(
        {
            "Grade": [1.0, 1.0, 2.0, None],
            "Age": pd.cut([20, 30, 50, 60], [0, 40, 99]),
            "Hired": pd.array([True, False, True, None], dtype="boolean"),
            "When": pd.to_datetime(["2026-03-31 23:00"] * 4).tz_localize("US/Eastern"),
            "Tags": [["a"], {"b": 1}, None, 3],
        }
    )
    result = sheetaudit.audit(frame, group=["Grade", "Age"], date="When", to="2026-03-31")
    assert counts(result, attribute="Grade") == {"1": (2, 1), "2": (1, 1)}
    assert counts(result, attribute="Age") == {"(0, 40]": (2, 1), "(40, 99]": (1, 1)}
    grouped = frame.groupby("Grade")["Hired"].agg(Applicants="size", Selected="sum")
    assert counts(sheetaudit.audit(grouped)) == {"1": (2, 1), "2": (1, 1)}


def test_options_and_tables_as_pandas_gives_them():
    frame = pd.DataFrame({"Sex": ["M", "M", "F"], "Hired": [1, 0, 1]})
    assert counts(sheetaudit.audit(frame, group=frame.columns[:1], selected=frame["Hired"].max())) == {
        "F": (1, 1),
        "M": (2, 1),
    }
    twice = pd.concat([frame, frame])
    assert counts(sheetaudit.audit(twice.value_counts(), count="count")) == {"F": (2, 2), "M": (4, 2)}
    with pytest.raises(sheetaudit.InputError, match="--count"):
        sheetaudit.audit(twice.groupby(["Sex", "Hired"], as_index=False).size())
