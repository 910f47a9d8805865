"""Tallies from a table of counts."""

from collections import Counter
from collections.abc import Sequence

from sheetaudit.errors import InputError, listed, plural, quoted
from sheetaudit.inputs import attributes, dates, filters, headers, hints
from sheetaudit.inputs.assemble import Tallied, Tally
from sheetaudit.inputs.count_rows import read_rows
from sheetaudit.inputs.count_totals import CountRow, refuse_stacked_tables
from sheetaudit.inputs.counts_layout import CountsLayout
from sheetaudit.inputs.labels import Labels, spellings, strata_names
from sheetaudit.inputs.table import Table
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.study import ALSO, OUTCOME, READ_AS, Note
from sheetaudit.model.validation import impossible


def attribute_column(table: Table, decisions: Decisions) -> int | None:
    """The column that says which of several separate tables a row belongs to."""
    for at in table.where(lambda title: title not in decisions.group):
        names = set(table.sampled(at))
        if headers.is_kind(table.header[at], "attribute") and len(table.header) > 3:
            return at
        if sum(headers.attribute_kind(name) not in (None, "group") for name in names) > len(names) / 2:
            return at
    return None


def tally_counts(table: Table, layout: CountsLayout, decisions: Decisions, inherited: frozenset[str]) -> Tallied:
    if decisions.cutoff is not None:
        raise InputError("--cutoff needs --score, and a row for each person.")
    section = attribute_column(table, decisions)
    by = table.column(decisions.by, "--by") if decisions.by else None
    chosen, dated = filters.row_filters(table, decisions), filters.cohort_column(table, decisions)
    taken = [*layout.columns, *(at for at in (section, by, dated) if at is not None)]
    groups = attributes.choose(table, decisions, taken, is_counts=True)
    used = [*groups.used, *taken, *(selector.column for selector in chosen)]
    # A total may be named in any column that sorts the rows, used or not.
    strata = table.where(lambda title: headers.is_kind(title, "stratum") or headers.attribute_kind(title))
    keys = list(dict.fromkeys([*groups.used, *([] if by is None else [by]), *(at for at in strata if at not in taken)]))
    rows = read_rows(table, keys, layout.columns, section)
    for total, _, message in rows.wrong_totals:
        raise InputError(f"{table.place(total.line)}: {message}. Correct the total or the counts, or remove the total.")
    refuse_stacked_tables(table, rows.data, rows.totals)
    tallied = Tallied(layout.process, [], [], filters.without_names(decisions, chosen), len(rows.data), {}, [])
    tallied.notes += [*_read_as(table, layout, groups.columns), *(selector.note for selector in chosen)]
    kept = _keep(table, rows.data, chosen, dated, tallied, inherited)
    if any(row.section for row in kept):
        if len(named := [table.title(column) for column in groups.used if table.sampled(column)]) > 1:
            raise InputError(
                f"{table.name} holds separate tables, with names in {listed(named)}. Put each group's whole name in "
                "one column, or choose one column with --group."
            )
        _tally_separate(table, kept, layout, groups.columns[0], tallied, inherited)
    else:
        _tally_crossed(table, kept, layout, groups, by, tallied, inherited)
    tallied.by = None if by is None else table.title(by)
    repeats = len(tallied.tallies) - len({tuple(tally.labels.items()) for tally in tallied.tallies})
    if repeats:
        tallied.notes.append((ALSO, f"Rows of the same group were summed: {plural(repeats, 'repeated row')}."))
    if rows.totals:
        tallied.notes.append((ALSO, f"Checked as totals, and not counted: {plural(len(rows.totals), 'row')}."))
    tallied.notes += hints.unused_columns(table, used, decisions)
    return tallied


def _read_as(table: Table, layout: CountsLayout, groups: Sequence[int]) -> list[Note]:
    process = layout.process
    kind = "Funnel counts" if process.funnel else "Confusion counts" if layout.confusion else "Counts"
    named = f"groups in {listed(map(table.title, groups))}, counts in {listed(map(table.title, layout.columns), 30)}"
    notes = [(READ_AS, f"{kind}, with {named}.")]
    if process.adverse:
        notes.append((OUTCOME, f"{process.favorable}: the applicants less those under {quoted(process.stages[1])}."))
    elif process.stages and not process.funnel:
        notes.append((OUTCOME, f"Being counted under {quoted(process.stages[1])}."))
    return notes


def _keep(
    table: Table,
    rows: list[CountRow],
    chosen: Sequence[filters.Selector],
    dated: int | None,
    tallied: Tallied,
    inherited: frozenset[str],
) -> list[CountRow]:
    reasons: dict[int, str] = {}
    for selector in chosen:
        cells = [row.line.cell(selector.column) for row in rows]
        matched = selector.matches(set(cells), inherited)
        for at, cell in enumerate(cells):
            if (cell in matched) != (selector.option == "only"):
                reasons.setdefault(at, selector.condition)
    if dated is not None:
        decisions = tallied.decisions
        days = {at: row.line.cell(dated) for at, row in enumerate(rows) if at not in reasons}
        texts = {day for day in days.values() if day.strip()}
        try:
            periods, spelling = dates.periods(texts, texts, decisions.from_, decisions.to, decisions.date_format)
        except dates.Unreadable as error:
            line = next(row.line for row in rows if row.line.cell(dated) == error.value)
            raise table.error(line, dated, error.value, error.advice) from None
        reasons |= {
            at: filters.OUTSIDE_COHORT if day in periods else filters.NO_DATE
            for at, day in days.items()
            if periods.get(day) != 0
        }
        tallied.notes.append(filters.cohort_note(decisions, table.title(dated), spelling))
    tallied.left_out = dict(Counter(reasons.values()))
    return [row for at, row in enumerate(rows) if at not in reasons]


def measures_of(layout: CountsLayout, row: CountRow) -> tuple[int, ...]:
    """A row's counts in the order of the process's measures. Raises ValueError if no real people could have them."""
    process, cells = layout.process, dict(zip(layout.columns, row.counts, strict=True))
    reached = [cells[column] for column in layout.stages]
    withdrawn = [cells.get(layout.withdrawn.get(step, -1), 0) for step in range(1, len(process.withdrawn) + 1)]
    if layout.rejected is not None and len(reached) == 1:
        reached.insert(0, reached[0] + cells[layout.rejected] + sum(withdrawn))
    if process.adverse:
        if reached[1] + sum(withdrawn) > reached[0]:
            raise ValueError(f"{process.stages[1]} is {reached[1]:,}, more than {process.stages[0]} ({reached[0]:,})")
        reached[1] = reached[0] - sum(withdrawn) - reached[1]
    counts = (*reached, *withdrawn, *(cells[column] for column in layout.confusion))
    if problem := impossible(process, dict(zip(process.measures, counts, strict=True))):
        raise ValueError(problem.message)
    if layout.rejected is not None and reached[0] != reached[1] + cells[layout.rejected] + sum(withdrawn):
        raise ValueError(
            f"those selected and those rejected do not add up to the {reached[0]:,} applicants, so the base is not "
            f"clear. To use all applicants, add --outcome {quoted(process.stages[1])}"
        )
    return counts


def _tally(table: Table, layout: CountsLayout, row: CountRow, labels: dict[str, str]) -> Tally:
    try:
        return Tally(labels, measures_of(layout, row))
    except ValueError as problem:
        advice = "" if "--" in str(problem) else " Correct the counts."
        raise InputError(f"{table.place(row.line)} ({row.name}): {problem}.{advice}") from None


def _tally_crossed(
    table: Table,
    rows: list[CountRow],
    layout: CountsLayout,
    groups: attributes.Attributes,
    by: int | None,
    tallied: Tallied,
    inherited: frozenset[str],
) -> None:
    def refuse(title: str, value: str, advice: str) -> InputError:
        column = table.column(title, "--group")
        return table.error(
            next((row.line for row in rows if row.line.cell(column) == value), None), column, value, advice
        )

    seen = {column: Counter(row.line.cell(column) for row in rows) for column in groups.used}
    labels = Labels(attributes.values_by_title(groups, table, seen), tallied.decisions, inherited)
    meanings = attributes.interpret(groups, table, seen, refuse, labels)
    strata = {} if by is None else strata_names(Counter(row.line.cell(by) for row in rows))
    tallied.names = [table.title(column) if table.header[column] else "Group" for column in groups.columns]
    for row in rows:
        meant = [meaning[row.line.cell(column)] for column, meaning in zip(groups.used, meanings, strict=True)]
        named = dict(zip(tallied.names, attributes.combine(groups, meant), strict=True))
        stratum = {} if by is None else {table.title(by): strata[row.line.cell(by)]}
        tallied.tallies.append(_tally(table, layout, row, named | stratum))
    tallied.notes += labels.notes


def _tally_separate(
    table: Table, rows: list[CountRow], layout: CountsLayout, column: int, tallied: Tallied, inherited: frozenset[str]
) -> None:
    def refuse(_: str, value: str, advice: str) -> InputError:
        return table.error(next(row.line for row in rows if row.line.cell(column) == value), column, value, advice)

    names = spellings(Counter(row.section or table.title(column) for row in rows))
    sections = [names[row.section or table.title(column)] for row in rows]
    seen: dict[str, Counter[str]] = {name: Counter() for name in sections}
    for name, row in zip(sections, rows, strict=True):
        seen[name][row.line.cell(column)] += 1
    labels = Labels(seen, tallied.decisions, inherited)
    meanings = {name: labels.groups(name, refuse) for name in seen}
    tallied.names, tallied.separate = list(seen), True
    tallied.tallies = [
        _tally(table, layout, row, {name: meanings[name][row.line.cell(column)]})
        for name, row in zip(sections, rows, strict=True)
    ]
    tallied.notes += [(READ_AS, f"Separate tables of {listed(seen)}, whose totals may differ."), *labels.notes]
