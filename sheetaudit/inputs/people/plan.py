"""What one pass over the rows keeps. The first rows only choose the quickest way, and never a meaning."""

import re
from collections.abc import Collection
from dataclasses import replace

from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.people.roles import roles_of
from sheetaudit.inputs.reading import attributes, jobs
from sheetaudit.inputs.reading.options import named_column
from sheetaudit.inputs.reading.request import ignored
from sheetaudit.inputs.reading.selectors import BLANK
from sheetaudit.inputs.vocabulary import groups, headers, statuses
from sheetaudit.inputs.vocabulary.dates import A_DATE, looks_like_date
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.numbers import looks_numeric
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.frozen import frozen
from sheetaudit.model.text import fold

_FEW_VALUES, _MOST_COMBINATIONS, _MOST_IDS, _MOST_COLUMNS = 60, 5_000, 3, 40
_FEWEST_NAMES, _MOST_JOB_COLUMNS, _FEW_ROWS = 4, 3, 100_000
_OF_DECISIONS = (Header.STATUS, Header.WITHDRAWN, Header.ELIGIBLE, Header.INELIGIBLE, Header.OPEN, Header.CLOSED)
_OF_NO_STATUS = (Header.STRATUM, Header.PERSONAL, Header.ID, Header.BIRTH, Header.COUNT, Header.FIGURE, Header.PERIOD)
_CODE = re.compile(r"\S+@\S+|(?=.*\d)[\w#/-]{3,}")
_BRACKETED_CODE = re.compile(r"[(\[][\w#/-]*\d[\w#/-]*[)\]]")  # as in Workday's "Ann Lee (C10001)"
_CODE_IN_A_NAME = re.compile(rf"{_BRACKETED_CODE.pattern}|(?:(?:^|[:,#-] ?)[A-Z]*|\s)\d{{3}}|\S@\S")


@frozen
class Plan:
    exact: frozenset[int]  # as written
    undated: frozenset[int]  # with every date as one value
    searched: frozenset[int]  # only for whether any row holds a status
    ids: tuple[int, ...]  # as hashes, to find repeats
    id: int | None = None
    day: int | None = None
    score: int | None = None
    numbered: bool = False
    name: int | None = None  # stands in for an id; namesakes share it, so its hash is of the whole row
    names: tuple[int, ...] = ()  # a whole name or its parts, hashed together, where there is no id
    fills: tuple[int, int] | None = None  # the stages in the first column replace what the second has

    @property
    def texts(self) -> list[int]:
        return sorted(self.exact | self.undated)

    @property
    def keeps_rows(self) -> bool:
        """Otherwise rows that are alike become one, with their number."""
        return self.numbered or self.id is not None or self.score is not None

    def covers(self, other: "Plan") -> bool:
        has_columns = self.exact >= other.exact and set(self.texts) >= other.undated and set(self.ids) >= set(other.ids)
        is_alike = other.id in (None, self.id) and other.day in (None, self.day) and other.score in (None, self.score)
        is_alike = is_alike and other.fills == self.fills
        return has_columns and is_alike and other.names in ((), self.names) and self.numbered >= other.numbered


def survey(table: Table) -> Plan:
    """Every column that could bear on the reading, whatever the options."""
    exact, undated, others = set(), set(), []
    for at in table.where(bool):
        title = table.header[at]
        if _is_measured(table, at):
            continue
        if headers.attribute_kind(title) or headers.is_kind(title, Header.HISPANIC, Header.STAGE):
            exact.add(at)
        elif headers.is_favorable(title) or headers.mentions_loss(title) or headers.is_kind(title, *_OF_DECISIONS):
            undated.add(at)
        elif not headers.is_kind(title, *_OF_NO_STATUS) and headers.stage_rank(title) is None:
            others.append(at)
    ids = _ids(table, others)
    name = None if ids else _names(table)
    whole = _affordable(table, [at for at in others if at not in ids])
    searched = {at for at in others if at not in whole and at not in ids and not _holds_dates(table, at)}
    plan = Plan(frozenset(exact), frozenset(undated | whole), frozenset(searched), ids)
    if name is not None:
        return replace(plan, ids=(name,), name=name, names=(name,))
    return plan if ids else replace(plan, names=_parts_of_names(table))


def _holds_dates(table: Table, column: int) -> bool:
    first = table.sampled(column)[:20]
    return bool(first) and all(map(looks_like_date, first))


def _is_measured(table: Table, column: int) -> bool:
    """Many different numbers, such as scores or salaries. Whole ones may still be ids."""
    sampled = table.sampled(column)
    if attributes.is_raw_age(table, column):
        return True
    if len(set(sampled)) <= _FEW_VALUES or not all(map(looks_numeric, sampled[:20])) or _holds_dates(table, column):
        return False
    is_named = headers.familiarity(table.header[column]) or headers.is_kind(table.header[column], Header.MEASUREMENT)
    return bool(is_named) or not all(map(str.isdigit, sampled[:20]))


def _ids(table: Table, unfamiliar: list[int]) -> tuple[int, ...]:
    def holds_codes(column: int) -> bool:
        sampled, title = table.sampled(column), table.header[column]
        if len(set(sampled)) < max(10, len(table.sample) / 6) or _holds_dates(table, column):
            return False
        are_codes = all(map(_CODE.fullmatch, sampled[:20])) or _mostly_hold(_BRACKETED_CODE, sampled)
        return are_codes and not headers.is_kind(title, Header.SOMEONE_ELSE, Header.MEASUREMENT)

    named = table.of_kind(Header.ID)
    in_names = [at for at in table.of_kind(Header.WHOLE_NAME) if _mostly_hold(_CODE_IN_A_NAME, table.sampled(at))]
    others = [] if named else filter(holds_codes, [*table.of_kind(Header.PERSONAL), *unfamiliar])
    return tuple(dict.fromkeys([*named, *in_names, *others]))[:_MOST_IDS]


def _mostly_hold(code: re.Pattern[str], values: list[str]) -> bool:
    return 2 * sum(code.search(value) is not None for value in values) > len(values)


def _names(table: Table) -> int | None:
    fewest = max(_FEWEST_NAMES, len(table.sample) / 6)
    return next((at for at in table.of_kind(Header.WHOLE_NAME) if len(set(table.sampled(at))) >= fewest), None)


def _parts_of_names(table: Table) -> tuple[int, ...]:
    parts = table.of_kind(Header.FIRST_NAME)[:1] + table.of_kind(Header.LAST_NAME)[:1]
    return tuple(parts) if len(parts) == 2 else ()


def _affordable(table: Table, columns: list[int]) -> set[int]:
    """Counting by a column is quicker than searching it, until the combinations of values become too many."""
    distinct = {at: {A_DATE} if _holds_dates(table, at) else set(table.sampled(at)) for at in columns}
    few = [at for at in columns if len(distinct[at]) <= _FEW_VALUES]

    def matters(column: int) -> bool:
        found = list(distinct[column])[:4]
        return (
            any(map(statuses.verdict, found)) or any(map(statuses.hint, found)) or any(map(groups.kinds_named, found))
        )

    # A date that every row has is no stage.
    few = [
        at
        for at in few
        if distinct[at] != {A_DATE} or len(table.sampled(at)) < len(table.sample) or _is_a_later_day(table, at)
    ]
    if table.estimated_rows_in_all() <= _FEW_ROWS:
        return set(few[: 2 * _MOST_COLUMNS])
    chosen, combinations = set[int](), 1
    for at in sorted(few[: 10 * _MOST_COLUMNS], key=lambda at: (not matters(at), len(distinct[at]))):
        combinations *= len(distinct[at]) + 1
        if combinations > _MOST_COMBINATIONS:
            break
        chosen.add(at)
    return chosen


def _is_a_later_day(table: Table, column: int) -> bool:
    return not re.search(r"(?i)appl|creat|submit|receiv|updat|modif|^day$|^date$", table.header[column])


def likely_jobs(table: Table, decisions: Decisions, taken: Collection[int]) -> list[int]:
    """The columns that may serve for --by. One that the first rows rule out is not worth counting by."""
    is_narrowed = decisions.only or decisions.exclude or decisions.from_ or decisions.to
    most = max(jobs.MOST_STRATA, len(table.sample) // 2) if is_narrowed else jobs.MOST_STRATA + 1
    values = {at: set(map(fold, set(table.sampled(at)))) for at in jobs.candidates(table, decisions, taken)}
    possible = [at for at in values if len(values[at]) <= most and not table.twins(at)]
    return sorted(possible, key=lambda at: len(values[at]) < 2)[:_MOST_JOB_COLUMNS]


def with_named_columns(plan: Plan, table: Table, decisions: Decisions, numbered: bool) -> Plan:
    roles = roles_of(table, decisions)
    by_kind = {each.column for each in roles.selectors if set(each.wanted.values()) <= {A_DATE, BLANK, ""}}
    by_value = {each.column for each in roles.selectors} - by_kind
    hispanic = named_column(table, decisions, "hispanic")
    single = (roles.stage, roles.current, roles.count, *roles.by, roles.period, roles.truth, hispanic)
    skipped = ignored(table, decisions)
    exact = {
        *(plan.exact - skipped),
        *by_value,
        *likely_jobs(table, decisions, roles.taken),
        *attributes.named_columns(table, decisions),
        *(at for at in single if at is not None),
    }
    of_test = table.of_kind(Header.SAT_TEST) + table.of_kind(Header.MISSED_TEST) if roles.score is not None else []
    by_kind |= {at for at in of_test if not _is_measured(table, at)} - skipped - {roles.score}
    if (plan.ids or plan.names) and roles.id is None:  # an id may well repeat across requisitions
        exact |= set(table.of_kind(Header.REQUISITION)[:1]) - skipped
    if roles.count is not None:  # such a table is short, and a total may be named in any column
        exact |= set(table.where(bool)[:_MOST_COLUMNS]) - {*plan.undated, *roles.decided, roles.score}
    may_repeat = roles.id is None and roles.count is None
    return replace(
        plan,
        exact=frozenset(exact),
        undated=((plan.undated - skipped) | by_kind | set(roles.decided)) - exact,
        searched=plan.searched - skipped - exact - by_kind - set(roles.decided),
        ids=tuple(at for at in plan.ids if at not in skipped) if may_repeat else (),
        names=plan.names if may_repeat and skipped.isdisjoint(plan.names) else (),
        id=roles.id,
        day=roles.date,
        score=roles.score,
        numbered=numbered,
        fills=None if roles.current is None or roles.stage is None else (roles.current, roles.stage),
    )
