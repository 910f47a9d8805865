"""A table of counts as `build`, `init` and `verify` all read it: its columns, its rows, and what is unclear."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from sheetaudit.errors import InputError
from sheetaudit.inputs.counts import guards, lookalikes, sections
from sheetaudit.inputs.counts.layout import Layout, layout_of
from sheetaudit.inputs.counts.layout_guards import is_a_pivot_count, why_a_count_is_everyone
from sheetaudit.inputs.counts.reshaping import captions, is_numeric, reshaped
from sheetaudit.inputs.counts.rows import Columns, CountRows, read_rows
from sheetaudit.inputs.counts.totals import CountRow, wrong_totals
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading import attributes, cohort, periods
from sheetaudit.inputs.reading.labels import too_many_groups
from sheetaudit.inputs.reading.options import strata_columns
from sheetaudit.inputs.reading.profile import Profile
from sheetaudit.inputs.reading.request import Remarks, Request, ignored
from sheetaudit.inputs.reading.selectors import row_filters
from sheetaudit.inputs.vocabulary import headers
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.periods import fitting_scales
from sheetaudit.model import limits
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question
from sheetaudit.model.validation import impossible

_ANOTHER_TABLE = "in a table of another attribute"


@dataclass
class CountsTable:
    table: Table
    layout: Layout
    groups: attributes.Attributes
    by: list[int]
    columns: Columns
    rows: CountRows
    left_out: dict[CountRow, str]
    used: list[int]
    taken: list[int]  # those of them that are more than a filter
    timed: int | None = None  # the column that gives the periods
    timeline: periods.Timeline | None = None

    @property
    def kept(self) -> list[CountRow]:
        return [row for row in self.rows.data if row not in self.left_out]

    def refuse(self, column: int, value: str, advice: str) -> InputError:
        return _refuse(self.table, self.rows.data, column, value, advice)


def read_table(source: Table, request: Request, remarks: Remarks) -> CountsTable | None:
    table, decisions = reshaped(source), request.decisions
    if (layout := layout_of(table, decisions)) is None:
        return None
    profile, section = Profile(table), _section_column(table, decisions)
    by, dated = strata_columns(table, decisions), cohort.date_column(table, decisions)
    period = periods.period_column(table, decisions)
    taken = [*layout.columns, *(at for at in (section, *by, dated, period) if at is not None)]
    groups = attributes.choose(profile, decisions, taken, is_counts=True)
    _refuse_far_too_many_groups(profile, groups, decisions)
    filtered = [selector.column for selector in row_filters(table, decisions)]
    names = list(dict.fromkeys([*groups.used, *(at for at in table.where(headers.attribute_kind) if at not in taken)]))
    sorting = [
        at for at in (*by, dated, period, *filtered) if at not in (section, *names, *layout.columns) and at is not None
    ]
    columns = Columns(section, names, _parts(profile, names, sorting, taken, min(layout.columns)), layout.columns)
    taken = [*groups.used, *taken]
    found = CountsTable(table, layout, groups, by, columns, read_rows(profile, columns), {}, [*taken, *filtered], taken)
    for row, reason in [*_filtered(found, request, remarks), *_of_other_tables(found)]:
        found.left_out.setdefault(row, reason)
    if dated is not None:
        _apply_dates(found, dated, decisions, remarks)
    if period is not None:
        texts = {row.line.cell(period) for row in found.kept}
        found.timed, found.timeline = period, periods.of_names(table.title(period), texts, remarks)
    _excuse_totals_of_kept_rows(found)
    remarks.questions += _questions(found, decisions)
    return found


def _excuse_totals_of_kept_rows(found: CountsTable) -> None:
    """A grand total rightly omits a subtotal that --exclude leaves out."""
    rows = found.rows
    if rows.wrong_totals and found.left_out:
        still_wrong = {each.row for each in wrong_totals(found.table, found.kept, rows.totals, found.columns.counts)}
        rows.wrong_totals = [each for each in rows.wrong_totals if each.row in still_wrong]


def _refuse(table: Table, rows: Sequence[CountRow], column: int, value: str, advice: str) -> InputError:
    return table.error(next((row.line for row in rows if row.line.cell(column) == value), None), column, value, advice)


def _section_column(table: Table, decisions: Decisions) -> int | None:
    for at in table.where(lambda title: title not in decisions.group):
        names = set(table.sampled(at))
        if headers.is_kind(table.header[at], Header.ATTRIBUTE) and len(table.header) > 3:
            return at
        if (
            not is_numeric(table, at)
            and sum(headers.attribute_kind(name) not in (None, "group") for name in names) > len(names) / 2
        ):
            return at
    return None


def _refuse_far_too_many_groups(profile: Profile, groups: attributes.Attributes, decisions: Decisions) -> None:
    """Before the rows are read, which would take long."""
    narrowed = decisions.bands or decisions.only or decisions.from_ or decisions.to
    for column, name in zip(groups.columns, groups.names, strict=True):
        if len(profile.values(column)) > 10 * limits.GROUPS + len(decisions.merge + decisions.exclude) and not narrowed:
            raise too_many_groups(name, len(profile.filled(column)))


def _parts(
    profile: Profile, names: list[int], known: Sequence[int], taken: Collection[int], first_count: int
) -> list[int]:
    """The columns that tell a group's rows apart, used or not, since a total may be named in any of them."""
    table = profile.table
    free = [at for at in range(len(table.header)) if at not in taken and at not in names and table.sampled(at)]
    usual = [at for at in free if headers.is_kind(table.header[at], Header.STRATUM, Header.PERIOD, Header.WAVE)]
    parts = list(dict.fromkeys([*known, *usual]))
    others = [at for at in free if at not in parts and not headers.is_kind(table.header[at], Header.FIGURE)]
    figures = [at for at in others if at > first_count and is_numeric(table, at)]
    others = [at for at in others if at not in figures or headers.is_kind(table.header[at], Header.REPEAT, Header.DATE)]
    for at in others[: limits.STAGES]:
        found = profile.together(*names, *parts)
        if found.total() > len(found) < len(profile.together(*names, *parts, at)):
            parts.append(at)
    return parts


def _filtered(found: CountsTable, request: Request, remarks: Remarks) -> Iterator[tuple[CountRow, str]]:
    rows = found.rows.data
    for selector in row_filters(found.table, request.decisions):
        seen = dict.fromkeys((row.line.cell(selector.column) for row in [*rows, *found.rows.totals]), 1)
        is_section = selector.column == found.columns.section
        seen |= dict.fromkeys((row.section for row in rows if is_section), 1)
        applied = selector.applied(seen, request, remarks, are_people=False)
        for row in rows:
            value = row.section if is_section else row.line.cell(selector.column)
            if (value in applied.matched) != (selector.option == "only"):
                yield row, applied.condition


def _of_other_tables(found: CountsTable) -> Iterator[tuple[CountRow, str]]:
    """Separate tables whose names stand in a column that --group leaves out."""
    for section in {row.section for row in found.rows.data} - {""}:
        rows = [row for row in found.rows.data if row.section == section]
        if any(found.columns.names[at] not in found.groups.used for at in sections.columns_in_use(rows)):
            yield from ((row, _ANOTHER_TABLE) for row in rows)


def _apply_dates(found: CountsTable, column: int, decisions: Decisions, remarks: Remarks) -> None:
    """They give the cohort, the periods, or both."""
    scale = periods.scale_of_dates(found.table, decisions)

    def effect(days: cohort.Days) -> dict[str, int | None]:
        within = (text for text in days if cohort.is_in_cohort(days[text], decisions))
        return {text: scale.number(days[text]) if scale else None for text in within}

    title, cells = found.table.title(column), {row: row.line.cell(column) for row in found.kept}
    texts = sorted({text for text in cells.values() if text.strip()})
    days, spelling = cohort.read_days(
        title, texts, texts, effect, decisions.date_format, remarks, partial(found.refuse, column)
    )
    within = {text: days[text] for text in effect(days)}
    if decisions.from_ or decisions.to:
        cohort.note_cohort(decisions, title, spelling, remarks)
        outside = {row: text for row, text in cells.items() if text not in within}
        found.left_out |= {row: cohort.OUTSIDE_COHORT if outside[row] in days else cohort.NO_DATE for row in outside}
    if scale:
        found.timed, found.timeline = column, periods.of_days(title, scale, within, decisions, remarks)


def _questions(found: CountsTable, decisions: Decisions) -> Iterator[Question]:
    table, skipped = found.table, ignored(found.table, decisions)
    keys = [*found.columns.names, *found.columns.parts]
    apart = [*found.by, found.timed]
    roles = [guards.Key(table.title(at), at in found.groups.columns, at in skipped, at in apart) for at in keys]
    kept = found.kept
    for section in dict.fromkeys(row.section for row in kept):
        rows = [row for row in kept if row.section == section]
        yield from list(_lookalikes(found, rows, decisions)) or guards.questions(section, roles, rows, decisions)
    yield from guards.said_to_include_others(table, roles, kept)
    yield from guards.unclear_base(table, found.layout, kept)
    if not decisions.stages:
        yield from _counts_of_filled_cells(table, found.layout, kept, decisions)


def _counts_of_filled_cells(
    table: Table, layout: Layout, rows: Sequence[CountRow], decisions: Decisions
) -> Iterator[Question]:
    """A pivot's "Count of Hired" counts Yes and No alike, and so equals the base in every row."""
    titles = tuple(map(table.title, layout.stages))
    for place, title in enumerate(titles[1:], 1):
        is_everyone = all(row.counts[place] == row.counts[0] for row in rows)
        if is_everyone and is_a_pivot_count(title) and (total := sum(row.counts[0] for row in rows)):
            text = why_a_count_is_everyone(title, titles[0])
            instead = " (leave out --outcome)" if decisions.outcome else ""
            answer = Answer(f"Everyone really had that outcome{instead}", {"stages": titles})
            yield Question(Ask.IMPLAUSIBLE, title, text, [answer], {titles[0]: total, title: total})
            return


def _lookalikes(found: CountsTable, rows: Sequence[CountRow], decisions: Decisions) -> Iterator[Question]:
    table, names = found.table, found.columns.names
    titles = list(map(table.title, found.columns.counts))
    if decisions.count is None and not found.layout.confusion:
        yield from lookalikes.shares(titles, rows, has_a_base=len(found.layout.stages) > 1)
    if len(names) == 1 and not found.columns.parts:
        yield from lookalikes.nested_rows(table.title(names[0]), rows)
    yield from lookalikes.running_files(table, table.title(names[0]), rows, decisions)
    skipped = ignored(table, decisions)
    for place, at in enumerate(found.columns.parts, len(names)):
        if at not in skipped:
            yield from filter(None, _over_time(found, at, guards.rows_by_label(rows, place)))


def _over_time(found: CountsTable, column: int, by_label: dict[str, list[CountRow]]) -> Iterator[Question | None]:
    table, title = found.table, found.table.title(column)
    titles = list(map(table.title, found.columns.counts))
    are_snapshots = lookalikes.says_snapshots(title)
    is_dated = are_snapshots or headers.is_kind(title, Header.PERIOD, Header.DATE, Header.WAVE)
    is_timed = column == found.timed or is_dated or fitting_scales(by_label)
    is_said = are_snapshots or any(map(lookalikes.says_running_total, [*titles, title, *captions(table), *by_label]))
    if is_timed and len(by_label) > 1:
        lookalikes.refuse_mixed_totals(titles)
    if is_timed and found.layout.stages and column != found.timed:  # for a trend, a note says so
        yield lookalikes.headcounts(title, by_label, titles[0])
    if is_timed or (is_said and not headers.is_kind(title, Header.STRATUM)):
        yield lookalikes.running_totals(title, by_label, is_said)


def measures_of(layout: Layout, row: CountRow) -> tuple[int, ...]:
    """A row's counts in the order of the process's measures. Raises ValueError if no real people could have them."""
    process = layout.process
    written = dict(zip(layout.columns, row.counts, strict=True))
    cells = {at: count + sum(written[other] for other in layout.added.get(at, ())) for at, count in written.items()}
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
    return counts
