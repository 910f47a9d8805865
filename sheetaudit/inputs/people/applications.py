"""From coded rows to the table `people`: the rows of an id put together, and the cohort applied."""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from typing import Any

from sheetaudit.errors import InputError
from sheetaudit.inputs.files.database import coded, literal
from sheetaudit.inputs.people import witnesses
from sheetaudit.inputs.people.coding import Coding
from sheetaudit.inputs.people.outcomes import Mark
from sheetaudit.inputs.people.progression import MARKS_A_STAGE, Standing
from sheetaudit.inputs.people.roles import OPEN
from sheetaudit.inputs.reading import cohort
from sheetaudit.inputs.reading.selectors import BLANK, splits
from sheetaudit.inputs.vocabulary import headers
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.model.text import fold

_NO_FIRST_EVENT = "no event at the first stage, so in another cohort"
OF_STANDING = ("state", "withdrew", "finally_selected", "finally_adverse")
_STATES_A_DAY = 1000
SEVERAL_JOBS = -1  # the code of an id whose rows differ in their job


class Applications:
    """`people` has the coded columns, `n` rows and `people` persons, and any `reason` for leaving them out."""

    def __init__(self, coding: Coding):
        self.coding, self.database = coding, coding.scan.database
        decisions, roles = coding.decisions, coding.roles
        self.witnesses = witnesses.find(coding)
        self.columns = dict.fromkeys(OF_STANDING, "false") | coding.columns
        self.columns |= {each.name: coded(f"v{each.column}", each.codes) for each in self.witnesses}
        self.is_log = "is_first" in self.columns
        self.endings = witnesses.of_endings(coding) if self.is_log else {}  # by column, the values in their order
        for at, values in self.endings.items():
            self.columns[f"ending{at}"] = coded(f"v{at}", {value: code for code, value in enumerate(values)})
        if len(coding.table.parts) > 1:
            self.columns["file"] = "file"
        self.reasons = [each.condition for each in coding.filters] + [
            _NO_FIRST_EVENT,
            cohort.NO_DATE,
            cohort.OUTSIDE_COHORT,
        ]
        if OPEN in decisions.withdrawn and not self.is_log:
            raise InputError(f'--withdrawn "{OPEN}" is for an event log, with --event and --id.')
        self._has_cohort = bool(decisions.from_ or decisions.to)
        self._first, self._last = (decisions.from_ or date.min).toordinal(), (decisions.to or date.max).toordinal()
        self.key = ["id", *(f"stratum{at}" for at in roles.by)]
        self.rows = self._coded_rows()
        if roles.id is None:
            period = self._period("true")
            self._define("VIEW", f"SELECT *, 0 AS other_rows, {period} AS period FROM ({self.rows})")
            return
        if self._dates_each_application:
            self.rows = self._within_the_cohort()
        self._define("TABLE", self._merged())
        if self._has_cohort and not self._dates_each_application:
            self._settle_strays()

    @property
    def _dates_each_application(self) -> bool:
        """Then rows of one id with different dates are different applications."""
        if self.is_log or not self._has_cohort or self.coding.roles.date is None:
            return False
        return headers.is_kind(self.coding.table.header[self.coding.roles.date], Header.APPLIED_ON)

    def _within_the_cohort(self) -> str:
        away = f"abs({self._period('true')})"
        belongs = f"coalesce({away} = min({away}) OVER (PARTITION BY {', '.join(self.key)}), true)"
        return f"SELECT * REPLACE ({belongs} AS belongs) FROM ({self.rows})"

    def _settle_strays(self) -> None:
        """Those are rows of someone who also applied outside the cohort."""
        counted = "AND reason IS NULL" if self.is_log else ""
        if not self.database.rows(f"SELECT 1 FROM people WHERE strays {counted} LIMIT 1"):
            return
        if not self.is_log:
            raise InputError(
                "Some ids were turned away on one side of --from or --to and have a later row on the other, so they "
                "seem to have applied again. Give --id a column of application ids, or --date the Application Date."
            )
        self.rows = self._without_other_applications()
        self._define("TABLE", self._merged())

    def standing(self, row: Mapping[str, Any]) -> Standing:
        return self.coding.progression.standing(*(row[name] for name in OF_STANDING))

    def count_by(self, *names: str, sums: Mapping[str, str] = {}, **sql: str) -> list[dict[str, Any]]:
        """The people, by where they ended and by further columns."""
        keys = {name: name for name in (*OF_STANDING, "reason", *names)} | sql
        sums = {name: f"sum({name})" for name in ("n", "other_rows", "people")} | dict(sums)
        found = self.database.rows(f"SELECT {', '.join([*keys.values(), *sums.values()])} FROM people GROUP BY ALL")
        return [dict(zip([*keys, *sums], row, strict=True)) for row in found]

    def standings(self, name: str = "reason") -> Counter[tuple[Standing, Any]]:
        found: Counter[tuple[Standing, Any]] = Counter()
        for row in self.count_by(name):
            if row["reason"] is None:
                found[self.standing(row), row[name]] += row["people"]
        return +found

    def _define(self, kind: str, source: str) -> None:
        after = len(self.coding.filters)
        tests = [f"WHEN NOT {name} THEN {number}" for name, number in self.coding.required.items()]
        if self.is_log:
            tests.append(f"WHEN NOT is_first THEN {after}")
        tests.append(f"WHEN period IS NULL THEN {after + 1} WHEN period <> 0 THEN {after + 2}")
        name = f"people_{kind}"
        self.database.rows(
            f"CREATE OR REPLACE {kind} {name} AS SELECT *, CASE {' '.join(tests)} END AS reason FROM ({source}); "
            f"CREATE OR REPLACE VIEW people AS FROM {name}"
        )

    def _period(self, is_dating: str) -> str:
        """Before, within or after the cohort."""
        if not self._has_cohort:
            return "0"
        return f"CASE WHEN {is_dating} THEN (day > {self._last})::TINYINT - (day < {self._first})::TINYINT END"

    def _coded_rows(self) -> str:
        coding = self.coding
        columns = [f"{sql} AS {name}" for name, sql in self.columns.items()]
        columns += ["n", f"{coding.weight} AS people", "true AS belongs"]
        if coding.scan.plan.numbered:
            columns += ["part", "line"]
        if coding.roles.id is not None:
            columns += [f"{self._id()} AS id", f"{self._resumes()} AS resumes"]
        rows = f"SELECT {', '.join(columns)} FROM raw WHERE {coding.kept}"
        if coding.roles.id is None or not coding.has_blank_strata:
            return rows
        filled = ", ".join(
            f"coalesce({name}, CASE WHEN min({name}) OVER application = max({name}) OVER application "
            f"THEN min({name}) OVER application END) AS {name}"
            for name in self.key[1:]
        )
        return f"SELECT * REPLACE ({filled}) FROM ({rows}) WINDOW application AS (PARTITION BY id)"

    def unknown_ids(self) -> list[str]:
        """Values that --not-recorded says are nobody's id."""
        decisions = self.coding.decisions
        cuts = (cut for item in decisions.not_recorded for cut in splits(item, ":"))
        return [value.replace(BLANK, "") for name, value in cuts if fold(name) == fold(decisions.id or "")]

    def _id(self) -> str:
        if unknown := self.unknown_ids():
            return f"CASE WHEN id IN ({', '.join(map(literal, unknown))}) THEN chr(1) || rowid ELSE id END"
        return "id"

    def _resumes(self) -> str:
        """Whether a row, if it comes after a withdrawal, shows that the person came back."""
        if not self.is_log:
            return "false"
        says_otherwise = [
            f"trim(v{each.column}) <> ''" for each in self.coding.withdrawn if each.column != self.coding.roles.stage
        ]
        return f"({self.columns['is_first']} OR {' AND '.join([self.columns['is_stage'], *says_otherwise])})"

    def _merged(self) -> str:
        """A category given on any of an application's rows holds for all, and conflicting ones for none."""
        merged = {
            "n": "count_if(belongs)::INTEGER",
            "other_rows": "(count(*) - count_if(belongs))::INTEGER",
            "people": "1",
        }
        for name, sql in self.columns.items():
            if name.startswith(("label", "truth")):
                merged[name] = f"CASE WHEN min({name}) = max({name}) THEN min({name}) END"
            elif name.startswith("job"):
                merged[name] = f"CASE WHEN min({name}) <> max({name}) THEN {SEVERAL_JOBS} ELSE min({name}) END"
            elif name == "time_slot" or (name == "score" and self.coding.decisions.better == "low"):
                merged[name] = f"min(CASE WHEN belongs THEN {name} END)"
            elif name not in (*self.key, "day", "is_stage"):
                merged[name] = sql if sql == "false" else f"max(CASE WHEN belongs THEN {name} END)"
        merged["is_mixed"] = "min(label0) <> max(label0)"
        merged["conflicts"] = " OR ".join(f"min({name}) <> max({name})" for name in merged if name.startswith("label"))
        if self.is_log:
            merged |= self._over_time()
        else:
            period = self._period("true")
            merged["period"] = f"min(CASE WHEN belongs THEN {period} END)"
            if waits := [f"{merged[f'waits{at}']} AND NOT {merged[f'closes{at}']}" for at in self.coding.waits]:
                merged["withdrew"] += f" AND ({merged['has_left']} OR {' OR '.join(waits)})"
            if self._has_cohort:
                merged["strays"] = f"min({period}) FILTER (state % {MARKS_A_STAGE} = {Mark.NO:d}) < max({period})"
        selected = ", ".join(f"{sql} AS merged_{name}" for name, sql in merged.items())
        renamed = ", ".join(f"merged_{name} AS {name}" for name in merged)
        key = ", ".join(self.key)
        return f"SELECT {key}, {renamed} FROM (SELECT {key}, {selected} FROM ({self.rows}) GROUP BY {key})"

    def _over_time(self) -> dict[str, str]:
        """A withdrawal holds unless an event follows it: on a later day or, failing that, at a later stage."""
        day = "coalesce(day, 0)::BIGINT" if "day" in self.columns else "0"
        moment = f"{day} * {_STATES_A_DAY} + CASE WHEN is_stage THEN state ELSE {_STATES_A_DAY - 1} END"

        def latest(condition: str) -> str:
            return f"coalesce(max(CASE WHEN belongs AND {condition} THEN {moment} END), -1)"

        def holds(event: str, later: str) -> str:
            is_undated = f"bool_or({event} AND day IS NULL)" if "day" in self.columns else "false"
            return f"({latest(event)} >= greatest({latest(later)}, 0) OR {is_undated})"

        merged = {"period": f"min(abs({self._period('is_first')}))"}
        merged["is_closed"] = "false" if self.columns["is_closed"] == "false" else holds("is_closed", "NOT is_closed")
        if "withdrew" in self.coding.columns:
            merged["withdrew"] = holds("withdrew", "resumes AND NOT withdrew")
        if waits := [
            f"bool_or(belongs AND waits{at}) AND NOT {holds(f'closes{at}', f'waits{at}')}" for at in self.coding.waits
        ]:
            merged["withdrew"] += f" AND (bool_or(belongs AND has_left) OR {' OR '.join(waits)})"
        for at, values in self.endings.items():
            last = f"max(CASE WHEN belongs THEN ({moment})::BIGINT * {len(values)} + ending{at} END)"
            merged[f"ending{at}"] = f"{last} % {len(values)}"
        if OPEN in self.coding.decisions.withdrawn:
            merged["withdrew"] = f"({merged.get('withdrew', 'false')} OR NOT {merged['is_closed']})"
        if self._has_cohort and headers.is_kind(self.coding.decisions.id or "", Header.APPLICATION_ID):
            # To be moved back to the first stage is not to apply again.
            merged |= {"period": f"min({self._period('is_first')})", "strays": "false"}
        elif self._has_cohort:
            merged["strays"] = f"bool_or(day < {self._first} OR (is_first AND day > {self._last}))"
        return merged

    def _without_other_applications(self) -> str:
        """Of someone who applied more than once, only the events from the cohort's application until the next."""
        key, first, last = ", ".join(self.key), self._first, self._last
        is_same = " AND ".join(f"events.{name} IS NOT DISTINCT FROM spans.{name}" for name in self.key)
        start = (
            f"CASE WHEN bool_or(is_first AND day < {first}) THEN min(day) FILTER (is_first AND day >= {first}) ELSE "
            f"{first} END"
        )
        self.database.rows(
            f"CREATE OR REPLACE TABLE spans AS SELECT {key}, {start} AS start, min(day) FILTER (is_first AND day > "
            f"{last}) AS next "
            f"FROM ({self.rows}) WHERE id IN (SELECT id FROM people WHERE strays AND reason IS NULL) GROUP BY {key} "
            f"HAVING bool_or(is_first AND day BETWEEN {first} AND {last})"
        )
        belongs = "coalesce(day >= start, true) AND coalesce(day < next, true)"
        return (
            f"SELECT events.* REPLACE ({belongs} AS belongs) FROM ({self.rows}) AS events LEFT JOIN spans ON {is_same}"
        )
