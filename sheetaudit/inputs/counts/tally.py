"""Tallies from a table of counts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from sheetaudit.errors import InputError, listed, plural, quoted
from sheetaudit.inputs.assemble import GridCounts, LabeledCounts, Tallies
from sheetaudit.inputs.counts.breakdown import COLUMNS
from sheetaudit.inputs.counts.lookalikes import is_a_headcount
from sheetaudit.inputs.counts.sections import columns_in_use
from sheetaudit.inputs.counts.table import CountsTable, measures_of, read_table
from sheetaudit.inputs.counts.totals import CountRow, refuse_stacked_tables
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading import by_hand, jobs, periods, privacy, telling
from sheetaudit.inputs.reading.described import note_what_was_passed_over
from sheetaudit.inputs.reading.exploring import Reading
from sheetaudit.inputs.reading.grouping import Grouping
from sheetaudit.inputs.reading.labels import Labels, spellings, strata_names
from sheetaudit.inputs.reading.request import Remarks, Request
from sheetaudit.inputs.trace import Trace
from sheetaudit.inputs.vocabulary.groups import is_not_recorded, without_suffixes
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.model.counts import CROSS, NOT_RECORDED
from sheetaudit.model.process import Process
from sheetaudit.model.questions import Ask, asking
from sheetaudit.model.study import Note, Topic
from sheetaudit.model.trend import PERIODS

RowLabels = dict[CountRow, dict[str, str]]
_FEW_ROWS = 10


def read_counts(source: Table, request: Request) -> Reading:
    remarks = Remarks()
    found = read_table(source, request, remarks)
    assert found
    subtotal = next((question for question in remarks.questions if question.about is Ask.TOTAL), None)
    if subtotal and not found.rows.unreadable:  # it may be why a grand total seems wrong
        raise asking(subtotal)
    _refuse_faulty_rows(found)
    if not found.layout.withdrawn and not source.of_kind(Header.WITHDRAWN):
        by_hand.refuse_footnotes(source)
    # Which rows are groups must be settled before their names are judged.
    for question in remarks.questions:
        if question.about in (Ask.TABLES, Ask.COUNT):
            raise asking(question)
    _note_reading(found, remarks)
    is_separate = any(row.section for row in found.kept)
    labels = _separate(found, request, remarks) if is_separate else _crossed(found, request, remarks)
    counted = {row: LabeledCounts(named, _measures(found, row)) for row, named in labels.items()}
    if remarks.questions:
        return Reading(remarks.recognized, remarks.questions)
    names = (
        list(dict.fromkeys(name for named in labels.values() for name in named)) if is_separate else found.groups.names
    )
    _refuse_single_people(list(counted.values()), names, "--group")
    left_out, decisions = dict(Counter(found.left_out.values())), remarks.recordable(request.decisions)
    rows, read = list(counted.values()), len(found.rows.data)
    plain = Tallies(_process(found), names, rows, decisions, read, left_out, remarks.notes, separate=is_separate)
    tallies = _with_periods(found, list(counted), _with_strata(found, list(counted), plain, remarks))
    _note_rows(found, tallies.rows, remarks)
    used = [*found.used, *(at for at in found.table.where(bool) if found.table.title(at) in tallies.by)]
    note_what_was_passed_over(found.table, used, request.decisions, remarks)
    if request.trace:
        trace = Trace(
            request.trace, [*names, *tallies.by, *(grid.key for grid in tallies.grids.values())], plain.process
        )
        _write_trace(trace, found, dict(zip(counted, tallies.rows, strict=True)))
    return Reading(remarks.recognized, tallies=tallies)


def _process(found: CountsTable) -> Process:
    process, rejected = found.layout.process, found.layout.rejected
    if process.funnel or not process.stages:
        return process
    if process.adverse:
        return telling.told(process, found.table, [], process.stages[1:])
    return telling.told(
        process, found.table, process.stages[1:], [] if rejected is None else [found.table.title(rejected)]
    )


def _with_strata(found: CountsTable, rows: Sequence[CountRow], plain: Tallies, remarks: Remarks) -> Tallies:
    if found.by:
        tallies = _split(found.table, rows, plain, tuple(found.by))
        _refuse_single_people(tallies.rows, tallies.by, "--by")
        return tallies
    offered = [] if plain.separate else jobs.candidates(found.table, plain.decisions, found.taken)
    return jobs.choose(found.table, offered, found.taken, plain, partial(_split, found.table, rows, plain), remarks)


def _with_periods(found: CountsTable, rows: Sequence[CountRow], tallies: Tallies) -> Tallies:
    if found.timeline is None or found.timed is None or not rows:
        return tallies
    if tallies.separate:
        raise InputError("Separate tables cannot be split by period. Give each attribute a file of its own.")
    key = periods.key_beside([*tallies.names, *tallies.by])
    labeled = [
        LabeledCounts({**labels, key: found.timeline.label(row.line.cell(found.timed))}, counts)
        for row, (labels, counts) in zip(rows, tallies.rows, strict=True)
    ]
    tallies = replace(tallies, rows=labeled, orders={key: found.timeline.labels()})
    tallies.grids[PERIODS] = GridCounts(key, labeled)
    periods.settle(tallies, found.timeline.title)
    if is_a_headcount(base := next(iter(tallies.process.stages), "")):
        text = f"Outside the trend, {quoted(base)} is summed over the periods, so one person counts once in each."
        tallies.notes.append(Note(Topic.COHORT, text))
    return tallies


def _split(table: Table, rows: Sequence[CountRow], plain: Tallies, levels: jobs.Levels) -> Tallies:
    names = {at: strata_names(Counter(row.line.cell(at) for row in rows), are_people=False) for at in levels}
    labeled = [
        LabeledCounts({**labels, **{table.title(at): names[at][row.line.cell(at)] for at in levels}}, counts)
        for row, (labels, counts) in zip(rows, plain.rows, strict=True)
    ]
    return replace(plain, rows=labeled, by=tuple(map(table.title, levels)))


def _refuse_faulty_rows(found: CountsTable) -> None:
    for error in found.rows.unreadable:
        raise error
    for total, _, message in found.rows.wrong_totals:
        raise InputError(
            f"{found.table.place(total.line)}: {message}. Correct the total or the counts, or remove the total."
        )
    refuse_stacked_tables(found.table, found.rows.data, found.rows.totals)


def _refuse_single_people(rows: Sequence[LabeledCounts], names: Sequence[str], option: str) -> None:
    """A list of people may be dressed as counts, with one applicant a row."""
    for name in names:
        sizes: Counter[str] = Counter()
        for labels, counts in rows:
            sizes[labels.get(name, NOT_RECORDED)] += int(max(counts))
        if len(sizes) > _FEW_ROWS and sum(size == 1 for size in sizes.values()) > 0.8 * len(sizes):
            privacy.refuse_single_people(name, sizes, option)


def _measures(found: CountsTable, row: CountRow) -> tuple[int, ...]:
    try:
        return measures_of(found.layout, row)
    except ValueError as problem:
        advice = "Correct the counts."
        if found.layout.process.funnel:
            advice += (
                f' If each person is only under the furthest stage reached, add --furthest "{COLUMNS}" and --stages.'
            )
        raise InputError(f"{found.table.place(row.line)} ({row.name}): {problem}. {advice}") from None


def _crossed(found: CountsTable, request: Request, remarks: Remarks) -> RowLabels:
    table, rows, used = found.table, found.kept, found.groups.used
    seen: dict[int, Counter[str]] = {column: Counter() for column in used}
    for row in rows:
        for column in used:
            seen[column][row.line.cell(column)] += row.counts[0]
    grouping = Grouping(table, found.groups, seen, request, remarks, found.refuse, are_people=False)
    return {
        row: grouping.combined(
            [meaning[row.line.cell(at)] for at, meaning in zip(used, grouping.meanings, strict=True)]
        )
        for row in rows
    }


def _separate(found: CountsTable, request: Request, remarks: Remarks) -> RowLabels:
    rows, first = found.kept, found.groups.names[0]
    titles = spellings(Counter(row.section or first for row in rows))
    tables: dict[str, list[CountRow]] = {}
    for row in rows:
        tables.setdefault(titles[row.section or first], []).append(row)
    written = {title: _whole_names(members) for title, members in tables.items()}
    seen: dict[str, Counter[str]] = {title: Counter() for title in tables}
    for title, names in written.items():
        for row, name in names.items():
            seen[title][name] += row.counts[0]
    labels = Labels(seen, request, remarks, are_people=False)
    meanings = {title: labels.groups(title) for title in tables}
    remarks.note(Topic.READ_AS, f"Separate tables of {listed(tables)}, whose totals may differ.")
    return {row: {title: meanings[title][name]} for title, names in written.items() for row, name in names.items()}


def _whole_names(rows: Sequence[CountRow]) -> dict[CountRow, str]:
    """A table of an intersection has its names in two columns."""
    columns = columns_in_use(rows) or [0]
    if len(columns) == 1:
        return {row: row.names[columns[0]] for row in rows}
    parts = {row: [without_suffixes(row.names[at]) for at in columns] for row in rows}
    return {
        row: NOT_RECORDED if any(map(is_not_recorded, names)) else CROSS.join(names) for row, names in parts.items()
    }


def _note_reading(found: CountsTable, remarks: Remarks) -> None:
    table, layout, process = found.table, found.layout, found.layout.process
    kind = "Funnel counts" if process.funnel else "Confusion counts" if layout.confusion else "Counts"
    counts = listed(map(table.title, layout.columns), 30)
    remarks.note(
        Topic.READ_AS, f"{kind}, with groups in {listed(map(table.title, found.groups.columns))}, counts in {counts}."
    )
    if len(layout.stages) > 1 and layout.stages[1] in layout.added.get(layout.stages[0], ()):
        remarks.note(Topic.ALSO, "Each person stands under one stage, and is counted at every earlier stage too.")
    if process.adverse:
        remarks.note(
            Topic.OUTCOME, f"{process.favorable}: the applicants less those under {quoted(process.stages[1])}."
        )
    elif process.stages and not process.funnel:
        remarks.note(Topic.OUTCOME, f"Being counted under {quoted(process.stages[1])}.")


def _note_rows(found: CountsTable, counted: Sequence[LabeledCounts], remarks: Remarks) -> None:
    if repeats := len(counted) - len({tuple(row.labels.items()) for row in counted}):
        remarks.note(Topic.ALSO, f"Rows of the same group were summed: {plural(repeats, 'repeated row')}.")
    if found.rows.totals:
        remarks.note(Topic.ALSO, f"Checked as totals, and not counted: {plural(len(found.rows.totals), 'row')}.")


def _write_trace(trace: Trace, found: CountsTable, counted: Mapping[CountRow, LabeledCounts]) -> None:
    for row in sorted([*found.rows.data, *found.rows.totals], key=lambda row: row.order):
        if row in counted:
            cells = trace.counted(*counted[row], "Counts")
        else:
            cells = trace.left_out(found.left_out.get(row, "a total"))
        trace.write(found.table.parts[row.line.part].name, row.line.number, cells)
