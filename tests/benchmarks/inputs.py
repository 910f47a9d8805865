"""Invented inputs for the benchmarks. Each is made once and kept in the benchmark's folder."""

import itertools
import random

import duckdb

RACES = [
    "White",
    "Black or African American",
    "Hispanic or Latino",
    "Asian",
    "Two or More Races",
    "American Indian or Alaska Native",
    "Native Hawaiian or Other Pacific Islander",
]
STAGES = ["Applied", "Screened", "Interviewed", "Offered", "Hired"]
_ID = "'A' || (10000000 + i)"
_SEX = "['Male', 'Female', 'Male', 'Female', 'Male', 'Female', NULL][1 + (hash(i, 1) % 7)::INT]"
_RACE = f"{RACES}[1 + least(hash(i, 2) % 7, hash(i, 3) % 9)::INT]"
_DAY = "DATE '2026-01-01' + (hash(i, 4) % 365)::INT"


def _made(path, query, options=""):
    if not path.exists():
        duckdb.sql(f"COPY ({query}) TO '{path}' {options}")
    return path


def _log_query(rows, jobs=200, ids=_ID):
    return f"""SELECT {ids} AS id, {_DAY} AS applied_on, 'R' || (hash(i, 5) % {jobs}) AS job, {_SEX} AS sex,
        {_RACE} AS race_ethnicity, (hash(i, 6) % 1000000007) / 1000000007 AS score,
        (hash(i, 7) % 10 < 3)::INT AS selected FROM range({rows}) AS people(i)"""


def log(folder, rows, jobs=200, suffix="csv"):
    return _made(folder / f"log_{rows}_{jobs}.{suffix}", _log_query(rows, jobs))


def numbered_log(folder, rows):
    """Whole-number ids and short scores, which pandas reads fastest."""
    query = f"SELECT * REPLACE (round(score, 2) AS score) FROM ({_log_query(rows, ids='i')})"
    return _made(folder / f"numbered_{rows}.csv", query)


def wide_log(folder, rows):
    extra = ", ".join(f"'v' || (hash(id, {number}) % 50) AS extra{number}" for number in range(83))
    return _made(folder / f"wide_{rows}.csv", f"SELECT *, {extra} FROM ({_log_query(rows)})")


def untidy_log(folder, rows):
    """Windows-1252, semicolons, a title and a footer."""
    path = folder / f"untidy_{rows}.csv"
    if not path.exists():
        text = log(folder, rows).read_text().replace(",", ";").replace("Asian", "Métis")
        path.write_text(f"Export\n\n{text}\nConfidential\n", encoding="cp1252", newline="\r\n")
    return path


def spreadsheet(folder, rows):
    path = folder / f"log_{rows}.xlsx"
    if not path.exists():
        duckdb.sql(_log_query(rows)).df().to_excel(path, index=False, engine="xlsxwriter")
    return path


def events(folder, rows):
    """Half of those at each stage go on, and only an application's first row gives its categories."""
    query = f"""SELECT {_ID} AS id, {_DAY} + (7 * stage)::INT AS day, 'R' || (hash(i, 5) % 200) AS job,
        CASE WHEN stage = 0 THEN {_SEX} END AS sex, CASE WHEN stage = 0 THEN {_RACE} END AS race_ethnicity,
        {STAGES}[stage + 1] AS stage, 'Web' AS source
        FROM range({rows * 16 // 31}) AS people(i), range(5) AS stages(stage)
        WHERE hash(i, 8) % 16 < 16 / 2 ** stage ORDER BY day"""
    return _made(folder / f"events_{rows}.csv", query)


def funnel_counts(folder, races):
    draw, lines = random.Random(races), ["Sex,Race," + ",".join(STAGES)]
    for sex, race in itertools.product(["Male", "Female"], range(races)):
        counts = itertools.accumulate(range(4), lambda n, _: int(n * draw.uniform(0.3, 0.7)), initial=900)
        lines.append(f"{sex},Race {race}," + ",".join(map(str, counts)))
    path = folder / f"funnel_{races}.csv"
    path.write_text("\n".join(lines))
    return path


def review(folder, rows, requisitions):
    """An export of a five-stage funnel, with requisitions of uneven size."""
    furthest = "CASE " + " ".join(
        f"WHEN hash(i, 8) % 100 < {share} THEN '{stage}'"
        for share, stage in zip((6, 8, 20, 45, 100), STAGES[::-1], strict=True)
    )
    requisition = f"'R' || (1000 + least(hash(i, 5) % {requisitions}, hash(i, 9) % {2 * requisitions}))"
    query = f"""SELECT {_ID} AS "Application ID", {requisition} AS Requisition, {_DAY} AS "Applied On",
        {_SEX} AS Gender, {_RACE} AS Race, {furthest} END AS "Furthest Stage" FROM range({rows}) AS people(i)"""
    return _made(folder / f"review_{rows}_{requisitions}.csv", query)


def halves(folder, rows):
    query = _log_query(rows)
    return [_made(folder / f"half_{rows}_{half}.csv", f"{query} WHERE i % 2 = {half}") for half in (0, 1)]


def apart(folder, rows):
    """The log without its groups, and the groups in another order."""
    query = _log_query(rows)
    return [
        _made(folder / f"outcomes_{rows}.csv", f"SELECT * EXCLUDE (sex, race_ethnicity) FROM ({query})"),
        _made(folder / f"groups_{rows}.csv", f"SELECT id, sex, race_ethnicity FROM ({query}) ORDER BY hash(id)"),
    ]


def tracking_system(folder, rows):
    """An export with quoted names, US dates, statuses, reasons and questions, whole and in parts."""
    status = "CASE WHEN hash(i, 7) % 20 < 3 THEN 'Hired' WHEN hash(i, 7) % 20 < 4 THEN 'Withdrawn' ELSE 'Rejected' END"
    reason = "['Not qualified', 'Better candidate', 'Lacks experience, or skills'][1 + (hash(i, 11) % 3)::INT]"
    answers = ", ".join(f"['Yes', 'No'][1 + (hash(i, 2{at}) % 2)::INT] AS \"Question {at}\"" for at in range(6))
    query = f"""SELECT 'JA-' || (i * 7919 % 100000007) AS "Application ID", 'Name' || i || ', Pat' AS Candidate,
        strftime({_DAY}, '%m/%d/%Y') AS "Date Applied", 'Team ' || (hash(i, 5) % 12) AS Department,
        ['Referral', 'Job board', 'Agency', 'Campus'][1 + (hash(i, 10) % 4)::INT] AS Source, {answers},
        {_SEX} AS Gender, {_RACE} || ' (United States of America)' AS "Race/Ethnicity",
        20 + hash(i, 6) % 41 + hash(i, 12) % 40 AS Score, {status} AS Status,
        CASE WHEN {status} = 'Rejected' THEN {reason} END AS "Disposition Reason" FROM range({rows}) AS people(i)"""
    queries = {
        "whole": query,
        "first": f"{query} WHERE i % 2 = 0",
        "second": f"{query} WHERE i % 2 = 1",
        "outcomes": f'SELECT * EXCLUDE (Gender, "Race/Ethnicity") FROM ({query})',
        "groups": f'SELECT "Application ID", Gender, "Race/Ethnicity" FROM ({query}) ORDER BY hash(Candidate)',
        "doubtful": f"SELECT * REPLACE (replace(Status, 'Withdrawn', 'Parked') AS Status) FROM ({query})",
    }
    return {name: _made(folder / f"export_{rows}_{name}.csv", each) for name, each in queries.items()}
