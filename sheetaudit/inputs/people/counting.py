"""From applications to tallies, with every row accounted for."""

from collections import Counter
from typing import Any

from sheetaudit.inputs import attributes, filters, hints
from sheetaudit.inputs.assemble import BAND, Tallied, Tally
from sheetaudit.inputs.database import Database
from sheetaudit.inputs.labels import BLANK_STRATUM
from sheetaudit.inputs.people.applications import define_people, reasons_left_out
from sheetaudit.inputs.people.coding import ANSWERS, Coding
from sheetaudit.inputs.people.described import explanations, read_as
from sheetaudit.inputs.people.outcomes import Answer
from sheetaudit.inputs.people.raw import Raw
from sheetaudit.inputs.people.roles import Roles
from sheetaudit.inputs.people.scores import Scores, as_sql, as_text
from sheetaudit.inputs.table import Table
from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.process import END_TO_END, Process
from sheetaudit.model.study import SCORES
from sheetaudit.model.text import fold

_REPEATED = "repeats of an id, which counts once"
_NO_DECISION, _NO_SCORE = "no decision: withdrawn, pending or blank", "no score"


def count(database: Database, table: Table, roles: Roles, decisions: Decisions, inherited: frozenset[str]) -> Tallied:
    coding = Coding(Raw(database, table, roles), roles, decisions, inherited)
    reasons = reasons_left_out(roles)
    left_out: Counter[str] = Counter()
    if roles.filters:
        dropped = database.rows(
            f"SELECT {coding.dropped} AS reason, sum(n) FROM raw WHERE reason IS NOT NULL GROUP BY 1 ORDER BY 1"
        )
        left_out.update({reasons[reason]: rows for reason, rows in dropped})
    define_people(database, coding, roles)

    keys = {"reason": "reason"} | {
        name: name for name in coding.columns if name.startswith(("label", "stratum", "state", "withdrew", "truth"))
    }
    notes, band_names = [read_as(table, roles, decisions), *coding.notes], list[str]()
    if roles.score is not None:
        scores = Scores(database, "people WHERE reason IS NULL", roles.count is not None)
        keys["above"] = f"score > {as_sql(scores.lower_middle)}"
        notes.append((SCORES, f"The median of everyone scored is {scores.median:.12g}; a tie with it is not above it."))
        if decisions.cutoff is not None:
            keys["cutoff"] = f"score >= {as_sql(decisions.cutoff)}"
            notes.append((SCORES, f"A score of {as_text(float(decisions.cutoff))} or more passes the cutoff."))
        if roles.truth is not None:
            band_names, keys["band"] = scores.bands()
    sums = {"n": "sum(n)", "people": "sum(people)", "score_total": "fsum(score * people)" if band_names else "0"}
    selected = ", ".join(keys.values())
    found = database.rows(
        f"SELECT {selected}, {', '.join(sums.values())} FROM people GROUP BY "
        f"{', '.join(map(str, range(1, len(keys) + 1)))}"
    )
    rows = [dict(zip([*keys, *sums], row, strict=True)) for row in found]

    for row in sorted((row for row in rows if row["reason"] is not None), key=lambda row: row["reason"]):
        left_out[reasons[row["reason"]]] += row["n"]
    rows_read = left_out.total() + sum(row["n"] for row in rows if row["reason"] is None)
    rows = [row for row in rows if row["reason"] is None]
    process = _process(coding, roles, decisions, any(_is_waiting(row, coding.stages) for row in rows))
    names = list(map(table.title, roles.groups.columns))
    by = None if roles.by is None else table.title(roles.by)
    tallied = Tallied(
        process, names, [], filters.without_names(decisions, roles.filters + roles.withdrawn), rows_read, {}, notes, by
    )
    for row in rows:
        counts = _counts(row, process)
        if not any(counts):
            left_out[_NO_DECISION if process.stages else _NO_SCORE] += row["n"]
            continue
        if roles.id is not None and not decisions.event:
            left_out[_REPEATED] += row["n"] - row["people"]
        labels = _labels(row, coding, roles, names, by)
        tallied.tallies.append(Tally(labels, tuple(row["people"] * each for each in counts)))
        if row.get("band") is not None and row["truth"] is not None:
            banded = (row["people"], row["people"] * row["truth"], row["score_total"])
            tallied.bands.append(Tally(labels | {BAND: band_names[row["band"]]}, banded))
    tallied.left_out = dict(+left_out)
    tallied.orders = {
        name: _in_order(tallied, name, coding.orders.get(name, [])) for name in [*names, *([by] if by else [])]
    }
    tallied.orders[BAND] = band_names
    tallied.notes += [*explanations(table, process), *hints.unused_columns(table, roles.used, decisions)]
    return tallied


def _process(coding: Coding, roles: Roles, decisions: Decisions, anyone_waits: bool) -> Process:
    is_scored, has_cutoff = roles.score is not None, decisions.cutoff is not None
    judged = ""
    if roles.truth is not None:
        is_named = decisions.outcome or decisions.stages or roles.stage is not None
        judged = "cutoff" if has_cutoff else "above"
        if coding.stages and (is_named or not has_cutoff):
            judged = END_TO_END if len(coding.stages) > 2 else "step1"
    return Process(
        coding.stages,
        roles.is_funnel,
        roles.is_funnel and anyone_waits,
        coding.is_adverse,
        is_scored,
        has_cutoff,
        judged,
    )


def _is_waiting(row: dict[str, Any], stages: tuple[str, ...]) -> bool:
    reached, answer = divmod(row.get("state", 0), ANSWERS)
    return reached < len(stages) - 1 and (row["withdrew"] or answer in (Answer.WAITING, Answer.LEFT))


def _counts(row: dict[str, Any], process: Process) -> list[bool]:
    """Whether such a person is counted in each measure."""
    reached, is_waiting = row.get("state", 0) // ANSWERS, _is_waiting(row, process.stages)
    counted = {
        name: reached >= stage and (process.funnel or not is_waiting) for stage, name in enumerate(process.reached)
    }
    counted |= {name: is_waiting and reached == stage for stage, name in enumerate(process.withdrawn)}
    counted |= {
        "scored": row.get("above") is not None,
        "above": bool(row.get("above")),
        "cutoff": bool(row.get("cutoff")),
    }
    if process.judged:
        step = process.step(process.judged)
        in_base = counted[step.entered[0]] and not any(counted[name] for name in step.withdrawn)
        chosen = counted[step.passed[0]]
        cells = {"tp": (True, 1), "fp": (True, 0), "fn": (False, 1), "tn": (False, 0)}
        counted |= {name: in_base and (chosen, row["truth"]) == cell for name, cell in cells.items()}
    return [counted[name] for name in process.measures]


def _labels(row: dict[str, Any], coding: Coding, roles: Roles, names: list[str], by: str | None) -> dict[str, str]:
    codes = (row[f"label{number}"] for number in range(len(coding.labels)))
    meant = [NOT_RECORDED if code is None else labels[code] for labels, code in zip(coding.labels, codes, strict=True)]
    labels = dict(zip(names, attributes.combine(roles.groups, meant), strict=True))
    if by:
        labels[by] = BLANK_STRATUM if row["stratum"] is None else coding.strata[row["stratum"]]
    return labels


def _in_order(tallied: Tallied, name: str, bands: list[str]) -> list[str]:
    labels = {tally.labels[name] for tally in tallied.tallies}
    return sorted(
        labels, key=lambda label: (bands.index(label) if label in bands else len(bands), label.casefold(), fold(label))
    )
