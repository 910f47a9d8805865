"""Which columns of an export play which part. Where two readings give different numbers, the user is asked."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs import attributes, filters, headers, hints
from sheetaudit.inputs.assemble import too_many_strata
from sheetaudit.inputs.dates import looks_like_date
from sheetaudit.inputs.filters import Selector
from sheetaudit.inputs.numbers import looks_numeric
from sheetaudit.inputs.selectors import names_people
from sheetaudit.inputs.table import Table
from sheetaudit.inputs.values import verdict
from sheetaudit.model import limits
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.text import fold

_NEEDS = (
    ("cutoff", "score"),
    ("qualified", "truth"),
    ("event", "id"),
)
_EXCLUSIVE = (
    ("furthest", "event"),
    ("outcome", "stages"),
    ("outcome", "furthest"),
    ("outcome", "event"),
    ("count", "id"),
)


@dataclass
class Roles:
    filters: list[Selector]
    withdrawn: list[Selector]
    groups: attributes.Attributes = field(default_factory=lambda: attributes.Attributes([]))
    decided: list[int] = field(default_factory=list)  # one outcome, or a column for each stage after the first
    first_stage: str = "Applied"
    is_funnel: bool = False
    stage: int | None = None  # --furthest or --event
    id: int | None = None
    date: int | None = None
    count: int | None = None
    by: int | None = None
    score: int | None = None
    truth: int | None = None

    @property
    def taken(self) -> list[int]:
        single = (self.stage, self.id, self.date, self.count, self.by, self.score, self.truth)
        return [*self.decided, *(column for column in single if column is not None)]

    @property
    def used(self) -> list[int]:
        chosen = [selector.column for selector in self.filters + self.withdrawn]
        return sorted({*self.taken, *self.groups.used, *chosen})


def assign(table: Table, decisions: Decisions) -> Roles:
    if not table.sample:
        raise InputError(f"{table.name} has a header but no rows.")
    _check_combination(table, decisions)

    def column(option: str) -> int | None:
        name = getattr(decisions, option)
        return None if name is None or attributes.is_declined(table, name) else table.column(name, f"--{option}")

    chosen, withdrawn = filters.row_filters(table, decisions), filters.selectors(table, decisions, "withdrawn")
    roles = Roles(_guarded(table, chosen), _guarded(table, withdrawn))
    roles.stage = column("event" if decisions.event else "furthest")
    roles.id, roles.count, roles.by, roles.score, roles.truth = map(column, ("id", "count", "by", "score", "truth"))
    roles.date = filters.cohort_column(table, decisions)
    for name in decisions.group:
        table.column(name, "--group")
    _assign_decisions(table, decisions, roles)
    roles.groups = attributes.choose(table, decisions, roles.taken, is_counts=False)
    _refuse_personal_columns(table, decisions, roles)
    if roles.by is not None:
        _refuse_too_many_strata(table, roles.by)
    if (
        roles.score is not None
        and 0 < (decisions.cutoff or 0) < 1
        and any("%" in value for value in table.sampled(roles.score))
    ):
        raise InputError(
            "The scores are in percent, so give --cutoff in percent too, as in --cutoff "
            f"{float(100 * (decisions.cutoff or 0)):g}."
        )
    if decisions.count is None:
        _ask_about_count(table, roles.used)
    return roles


def _is_unique(table: Table, column: int) -> bool:
    """Whether a column's values seldom repeat, as names and ids do not."""
    sampled = table.sampled(column)
    return len(set(map(fold, sampled))) > max(20, len(sampled) * 0.8)


def _guarded(table: Table, chosen: list[Selector]) -> list[Selector]:
    return [each._replace(is_personal=each.is_personal or _is_unique(table, each.column)) for each in chosen]


def _check_combination(table: Table, decisions: Decisions) -> None:
    def is_given(option: str) -> bool:
        value = getattr(decisions, option)
        return value not in (None, ()) and not (option == "count" and attributes.is_declined(table, value))

    for option, needed in _NEEDS:
        if is_given(option) and not is_given(needed):
            raise InputError(f"--{option} needs --{needed} too. {table.columns_text()}")
    for first, second in _EXCLUSIVE:
        if is_given(first) and is_given(second):
            raise InputError(f"--{first} and --{second} cannot go together. Choose one.")
    if len(set(map(fold, decisions.stages))) < len(decisions.stages):
        raise InputError("--stages names a stage twice.")
    if len(decisions.stages) > limits.STAGES:
        raise InputError(f"--stages names {len(decisions.stages)} stages; the limit is {limits.STAGES}.")


def _assign_decisions(table: Table, decisions: Decisions, roles: Roles) -> None:
    if roles.stage is not None:
        roles.is_funnel = True
    elif decisions.outcome:
        roles.decided = [table.column(decisions.outcome, "--outcome")]
    elif decisions.stages:
        first, *rest = decisions.stages
        # Every row is in the first stage, whether or not a column says so.
        has_first = bool(rest) and headers.stage_rank(first) == headers.APPLIED
        roles.first_stage = first if has_first else roles.first_stage
        roles.decided = [table.column(name, "--stages") for name in (rest if has_first else decisions.stages)]
        roles.is_funnel = True
    else:
        roles.decided = recognized_decisions(table, roles.taken, optional=roles.score is not None)
        if len(roles.decided) > 1:
            hints.ask_about_stages_between(table, roles.decided, partial(_is_nested, table, roles))
        roles.is_funnel = len(roles.decided) > 1
        if roles.decided and not roles.withdrawn and (withdrawal := hints.unused_withdrawal(table, roles.used)):
            titles = quoted(",".join(map(table.title, roles.decided)))
            raise InputError(
                f"Some people seem to have withdrawn, which is not a rejection. Add --withdrawn {quoted(withdrawal)} "
                f"to leave them out of the base, or --{'stages' if roles.is_funnel else 'outcome'} {titles} to keep "
                "them in."
            )
    if roles.is_funnel and (unfavorable := [at for at in roles.decided if headers.is_adverse(table.header[at])]):
        raise InputError(
            f"{quoted(table.title(unfavorable[0]))} is not a stage reached. Name it with --outcome instead."
        )


def recognized_decisions(table: Table, taken: Collection[int], optional: bool) -> list[int]:
    def is_understood(column: int) -> bool:
        sampled = table.sampled(column)
        known = sum(verdict(value) is not None or looks_like_date(value) for value in sampled)
        return column not in taken and known * 2 >= len(sampled)

    ranks = {
        at: rank for at in table.where(bool) if (rank := headers.stage_rank(table.header[at])) and is_understood(at)
    }
    adverse = [at for at in table.where(headers.is_adverse) if is_understood(at) and table.sampled(at)]
    stages = sorted(ranks, key=ranks.__getitem__)
    general = [at for at in table.where(lambda title: headers.is_kind(title, "outcome")) if at not in taken]
    if not stages and not adverse:
        general = [at for at in general if is_understood(at)] or general * (not optional)
    # With nothing else, a column that is only named like a stage is read, and its odd value is then named.
    named = [at for at in table.where(headers.stage_rank) if at not in taken and not optional]
    found = stages + adverse or general or named
    if len(found) > 1 and (adverse or not stages or headers.order_is_unclear(list(ranks.values()))):
        raise InputError(
            f"Each of {listed(map(table.title, found))} could be the outcome. Name one with --outcome, or the stages "
            "of a funnel in order with --stages."
        )
    if not found and not optional:
        raise InputError(_no_outcome(table))
    return found


def _is_nested(table: Table, roles: Roles, column: int) -> bool:
    """Whether a column of yeses and noes has a yes only where the stage to its left has one, as another stage would."""

    def is_yes(value: str) -> bool:
        return verdict(value) in ("yes", "favorable") or looks_like_date(value)

    before = max(at for at in roles.decided if at < column)
    passed = [line for line in table.sample if is_yes(line.cell(column))]
    return (
        column not in roles.used
        and bool(passed)
        and all(is_yes(line.cell(before)) for line in passed)
        and not headers.is_kind(table.header[column], "withdrawn")
    )


def _no_outcome(table: Table) -> str:
    staged = table.where(lambda title: headers.is_kind(title, "stage"))
    scored = table.where(lambda title: headers.is_kind(title, "score"))
    advice = "Name a column of decisions with --outcome, or the columns of counts or stages in order with --stages A,B."
    if staged:
        title = quoted(table.title(staged[0]))
        advice += (
            f" If {title} is how far each person got, add --furthest {title}; if each row is one event, add "
            f"--event {title} and --id."
        )
    if scored:
        advice += f" To audit scores, add --score {quoted(table.title(scored[0]))}."
    return (
        f"No outcome, such as Selected or Hired, was recognized in {table.name}. {advice} {table.columns_text()} Or "
        "run: sheetaudit init"
    )


def _refuse_personal_columns(table: Table, decisions: Decisions, roles: Roles) -> None:
    """Before the whole file is read, and however few rows there are: these labels would go into the workbook."""
    banded = {table.find(item.rpartition("=")[0]) for item in decisions.bands}
    for column in [at for at in roles.groups.columns if at not in banded]:
        title, sampled = table.title(column), table.sampled(column)
        distinct = len(set(map(fold, sampled)))
        is_unique = _is_unique(table, column) and roles.count is None
        if names_people(title) or is_unique or distinct > limits.GROUPS:
            raise InputError(
                f"{quoted(title)} seems to describe single people, with {distinct:,} values in the first "
                f"{len(sampled):,} rows; the limit is {limits.GROUPS} groups a table, and no names. "
                "Choose another column with --group, or cut a number into --bands."
            )
    if roles.by is not None and (roles.by == roles.id or names_people(table.title(roles.by))):
        raise InputError(
            f"--by names {quoted(table.title(roles.by))}, which describes single people. Choose the job or site."
        )


def _refuse_too_many_strata(table: Table, column: int) -> None:
    """From the first rows where that is enough, since counting by a column of unique values takes much memory."""
    if _is_unique(table, column):
        found = len({fold(line.cell(column)) for line in islice(table.lines(), 4 * limits.STRATA)})
        if found > limits.STRATA:
            raise too_many_strata(table.title(column), found)


def _ask_about_count(table: Table, used: Collection[int]) -> None:
    for column in table.where(lambda title: headers.is_kind(title, "count")):
        sampled, title = table.sampled(column), quoted(table.title(column))
        if column not in used and set(sampled) - {"1"} and sum(map(looks_numeric, sampled)) * 2 > len(sampled):
            raise InputError(
                f"The column {title} may say how many people each row stands for. Add --count {title} if it does, or "
                "--count none if each row is one person."
            )
