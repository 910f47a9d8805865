"""From applications to tallies, with every row accounted for."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from sheetaudit.errors import InputError
from sheetaudit.inputs.assemble import GridCounts, LabeledCounts, Tallies
from sheetaudit.inputs.people.applications import Applications
from sheetaudit.inputs.people.described import note_reading
from sheetaudit.inputs.people.measuring import REPEATED, Measuring
from sheetaudit.inputs.people.tracing import write_trace
from sheetaudit.inputs.reading import cohort, jobs, periods, privacy
from sheetaudit.inputs.reading.request import Request
from sheetaudit.model.counts import NOT_RECORDED, Row, summed
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.text import fold
from sheetaudit.model.validation import impossible


def tally(applications: Applications, given: Request) -> Tallies:
    coding, plain = applications.coding, Measuring(applications)
    decisions, tried = coding.remarks.recordable(given.decisions), {plain.by: plain}

    def split(levels: jobs.Levels) -> Tallies:
        measuring = plain.split(levels)
        tried[measuring.by] = measuring
        by_job = _tallies(measuring, decisions)
        by_job.grids, by_job.orders = tallies.grids | by_job.grids, tallies.orders | by_job.orders
        return by_job

    tallies = _tallies(plain, decisions)
    if coding.roles.id is not None:
        _refuse_single_people(tallies, plain.names)
    elif coding.decisions.event:
        _refuse_rising_counts(tallies)
    taken = [*coding.roles.taken, *coding.groups.used]
    tallies = jobs.choose(coding.table, coding.jobs, taken, tallies, split, coding.remarks)
    if coding.timeline:
        periods.settle(tallies, coding.timeline.title)
    note_reading(coding, tallies, list(tried[tallies.by].levels))
    if given.trace:
        write_trace(given.trace, tried[tallies.by])
    return tallies


def _tallies(measuring: Measuring, decisions: Decisions) -> Tallies:
    applications, coding = measuring.applications, measuring.applications.coding
    names, notes = list(coding.groups.names), coding.remarks.notes
    tallies = Tallies(measuring.process, names, [], decisions, 0, {}, notes, measuring.by)
    left_out: Counter[str] = Counter()
    if coding.filters:
        query = f"SELECT {coding.dropped} AS reason, sum(n) FROM kinds WHERE reason IS NOT NULL GROUP BY 1 ORDER BY 1"
        left_out.update({applications.reasons[reason]: rows for reason, rows in applications.database.rows(query)})
    tallies.rows_read = left_out.total() + sum(kind["n"] + kind["other_rows"] for kind in measuring.kinds)
    for kind in sorted(measuring.kinds, key=lambda kind: (kind["reason"] is None, kind["reason"])):
        _add(tallies, measuring, kind, left_out)
    tallies.left_out = dict(+left_out)
    orders = coding.grouping.labels.orders
    tallies.orders = {name: _in_order(tallies, name, orders.get(name, [])) for name in measuring.names}
    tallies.orders |= {each.key: list(each.labels) for each in measuring.slices}
    return tallies


def _add(tallies: Tallies, measuring: Measuring, kind: Mapping[str, Any], left_out: Counter[str]) -> None:
    """Count people of one kind, and those of their rows that are left out."""
    reason, measures = measuring.fate(kind)
    left_out[cohort.OUTSIDE_COHORT] += kind["other_rows"]
    if reason:
        left_out[reason] += kind["n"]
    elif measuring.has_repeats:
        left_out[REPEATED] += kind["n"] - kind["people"]
    if measures is None:
        return
    labels, people = measuring.labels(kind), kind["people"]
    counts = tuple(people * each for each in measures)
    tallies.rows.append(LabeledCounts(labels, counts))
    for slices in measuring.slices:
        position = kind[slices.kind.name]
        if position is not None and (own := slices.counts(kind) if slices.counts else counts):
            row = LabeledCounts(labels | {slices.key: slices.labels[position]}, own)
            tallies.grids.setdefault(slices.kind, GridCounts(slices.key, [])).rows.append(row)


def _in_order(tallies: Tallies, name: str, bands: list[str]) -> list[str]:
    labels = {row.labels[name] for row in tallies.rows}
    return sorted(
        labels, key=lambda label: (bands.index(label) if label in bands else len(bands), label.casefold(), fold(label))
    )


def _refuse_single_people(tallies: Tallies, names: list[str]) -> None:
    """A name that stands on every row of an application shows itself only once the rows are put together."""
    for name in names:
        sizes: Counter[str] = Counter()
        for labels, counts in tallies.rows:
            sizes[labels[name]] += int(max(counts))
        privacy.refuse_single_people(name, sizes, "--by" if name in tallies.by else "--group")


def _refuse_rising_counts(tallies: Tallies) -> None:
    process = tallies.process
    for labels, counts in summed(Row(tuple(labels.values()), counts) for labels, counts in tallies.rows).items():
        if problem := impossible(process, dict(zip(process.measures, counts, strict=True))):
            who = ", ".join(label for label in labels if label != NOT_RECORDED) or NOT_RECORDED
            raise InputError(f"For {who}, {problem.message}. If a row counts those who got no further, use --furthest.")
