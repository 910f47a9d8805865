"""From coded rows to applications: repeats of an id put together, and the cohort applied."""

from sheetaudit.inputs import filters
from sheetaudit.inputs.database import Database
from sheetaudit.inputs.people.coding import Coding
from sheetaudit.inputs.people.roles import Roles


def reasons_left_out(roles: Roles) -> list[str]:
    """By the number that `reason` has in SQL."""
    no_first_event = "no event at the first stage, so in another cohort"
    return [each.condition for each in roles.filters] + [no_first_event, filters.NO_DATE, filters.OUTSIDE_COHORT]


def define_people(database: Database, coding: Coding, roles: Roles) -> None:
    """`people` has the coded columns, `n` rows and `people` persons, and any `reason` for leaving them out."""
    names = list(coding.columns)
    coded = ", ".join(f"{sql} AS {name}" for name, sql in coding.columns.items())
    rows = f"SELECT n, {'id, ' * (roles.id is not None)}{coded} FROM raw WHERE {coding.kept}"
    source = f"SELECT *, n{' * weight' * (roles.count is not None)} AS people FROM ({rows})"
    if roles.id is not None:
        if coding.has_blank_strata:
            known = "min(stratum) OVER application"
            filled = f"coalesce(stratum, CASE WHEN {known} = max(stratum) OVER application THEN {known} END)"
            rows = f"SELECT * REPLACE ({filled} AS stratum) FROM ({rows}) WINDOW application AS (PARTITION BY id)"
        merged = ", ".join(f"{_across_rows(name)} AS {name}" for name in names)
        source = (
            f"SELECT count(*) AS n, 1 AS people, {merged} FROM ({rows}) GROUP BY id{', stratum' * ('stratum' in names)}"
        )
    after = len(roles.filters)
    tests = [f"WHEN NOT {name} THEN {number}" for name, number in coding.required.items()]
    tests += [f"WHEN NOT is_first THEN {after}"] * ("is_first" in names)
    tests += [f"WHEN period IS NULL THEN {after + 1} WHEN period <> 0 THEN {after + 2}"] * ("period" in names)
    reason = f"CASE {' '.join(tests)} END" if tests else "NULL::INTEGER"
    # Scores are read more than once, and applications should be put together only once.
    kind = "TABLE" if roles.id is not None and roles.score is not None else "VIEW"
    database.rows(f"CREATE {kind} people AS SELECT *, {reason} AS reason FROM ({source})")


def _across_rows(name: str) -> str:
    """What an application's rows say together. A category given on any holds for all, and conflicting ones for none."""
    if name.startswith(("label", "truth")):
        return f"CASE WHEN min({name}) = max({name}) THEN min({name}) END"
    return name if name == "stratum" else f"min({name})" if name == "period" else f"max({name})"
