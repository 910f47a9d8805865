"""What sheetaudit is timed against, each run as its own process: rivals.py NAME FILE."""

import sys
import time

import pandas as pd

STAGES = ["Applied", "Screened", "Interviewed", "Offered", "Hired"]


def aedt(path, **reading):
    from aedt_audit import ll144_summary

    ll144_summary(pd.read_csv(path, **reading), outcome="selected", significance=True)


def aedt_untidy(path):
    aedt(path, sep=";", skiprows=2, nrows=1_000_000, encoding="cp1252")


def read_excel(path):
    pd.read_excel(path, engine="openpyxl")


def events(path):
    """The cohort's funnel counts, with only the needed columns, categories, and no loop in Python."""
    types = dict.fromkeys(["day", "sex", "race_ethnicity"], "category")
    log = pd.read_csv(path, usecols=["id", "stage", *types], dtype=types | {"stage": pd.CategoricalDtype(STAGES)})
    log["id"] = pd.factorize(log["id"])[0]
    log["stage"] = log["stage"].cat.codes
    days = pd.to_datetime(log["day"].cat.categories).take(log["day"].cat.codes)
    log["applied"] = pd.Series(days).where(log["stage"] == 0)
    people = log.groupby("id", sort=False).agg(
        stage=("stage", "max"), applied=("applied", "min"), sex=("sex", "first"), race=("race_ethnicity", "first")
    )
    cohort = people[people["applied"].between("2026-03-01", "2026-09-30")]
    cohort.groupby(["sex", "race", "stage"], dropna=False, observed=True).size()


def api_frame(path):
    _time_api(pd.read_csv(path))


def api_file(path):
    _time_api(path)


def _time_api(source):
    import sheetaudit

    start = time.perf_counter()
    assert len(sheetaudit.audit(source, ignore="job").impact)
    print(f"seconds {time.perf_counter() - start}")


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2])
