"""Which columns of an export hold the decision. Where two readings could give different numbers, the user is asked."""

from collections.abc import Collection, Sequence
from typing import Any

from sheetaudit.inputs.people import order
from sheetaudit.inputs.people.employees import is_everyones_hire_date
from sheetaudit.inputs.people.marks import (
    go_together,
    nested_steps,
)
from sheetaudit.inputs.people.rivals import ask_about_a_last_day, ask_about_later_stages, ask_which, could_decide
from sheetaudit.inputs.people.scan import Scan
from sheetaudit.inputs.people.stage_column import (
    as_logs,
    holds_only_outcomes,
    names_stages,
    refuse_stage_names_as_a_stage,
    shape_of_stages,
)
from sheetaudit.inputs.reading.profile import Profile
from sheetaudit.inputs.reading.request import ignored
from sheetaudit.inputs.vocabulary import headers
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import MARKS, WORDS, Verdict, hint, verdict
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer

_FEW_VALUES = 20


def recognize(scan: Scan, decisions: Decisions, taken: Collection[int]) -> dict[str, Any]:
    """The options that the file itself settles. None are needed where the user has named the decision."""
    table = scan.table
    if decisions.outcome or decisions.furthest or decisions.event:
        return {}
    skipped = {*taken, *ignored(table, decisions)}
    if decisions.score:  # then a Test Date says who has a score, and is no step of its own
        skipped.update(table.of_kind(Header.SAT_TEST))
    free = [at for at in scan.plan.texts if at not in skipped and scan.filled(at)]
    staged = [at for at in free if names_stages(scan, at)]
    if decisions.stages:
        refuse_stage_names_as_a_stage(scan, decisions)
        are_values = any(table.find(name) is None for name in decisions.stages[1:])
        return shape_of_stages(scan, staged, decisions) if staged and are_values else {}
    if options := _in_columns(scan, free, staged, decisions):
        return options
    if decisions.score:
        return {}
    return shape_of_stages(scan, staged, decisions) if staged else _only_named_like_one(scan, free, decisions)


def _in_columns(scan: Scan, free: Sequence[int], staged: Sequence[int], decisions: Decisions) -> dict[str, Any]:
    """One outcome or a column for each stage, if there are such."""
    title = scan.table.title
    plain = [at for at in free if at not in staged]
    found = _recognized(scan, [at for at in plain if not is_everyones_hire_date(scan, at)]) or _recognized(scan, plain)
    if not found:
        return {}
    others = [at for at in free if at not in found]
    if len(found) == 1:
        ask_about_a_last_day(scan, found[0], others)
        ask_about_later_stages(scan, found, others, staged, decisions)
        return {"outcome": title(found[0])}
    columns = {title(at): at for at in found}
    usual, evidence = tuple(columns), order.of_columns(scan, found)
    likely = order.settled(usual, evidence) or usual
    ask_about_later_stages(scan, [columns[name] for name in likely], others, staged, decisions)
    return {"stages": list(order.insist(usual[0], usual, evidence))}


def _is_understood(profile: Profile, column: int) -> bool:
    filled = profile.filled(column)
    return 2 * sum(rows for value, rows in filled.items() if verdict(value)) >= filled.total()


def _is_general(profile: Profile, column: int) -> bool:
    title = profile.table.header[column]
    is_misnamed = headers.is_kind(title, Header.STAGE) and holds_only_outcomes(profile, column)
    return is_misnamed or headers.is_kind(title, Header.OUTCOME)


def _has_only_marks(profile: Profile, column: int) -> bool:
    verdicts = set(map(verdict, profile.filled(column)))
    return verdicts.isdisjoint(WORDS) and not verdicts.isdisjoint(MARKS)


def _recognized(profile: Profile, free: Sequence[int]) -> list[int]:
    """One outcome or a column for each stage in the usual order, or none."""
    header = profile.table.header
    understood = [at for at in free if _is_understood(profile, at)]
    ranks = {at: rank for at in understood if (rank := headers.stage_rank(header[at]))}
    adverse = [at for at in understood if headers.is_adverse(header[at])]
    general = [at for at in understood if _is_general(profile, at)]
    # Columns of statuses and rejections are set against the reading later, row by row.
    marked = [at for at in general if _has_only_marks(profile, at)]
    if ranks:
        return _unrivaled_stages(profile, ranks, adverse, marked)
    if all(headers.is_rejection(header[at]) for at in adverse) and any(_has_both_sides(profile, at) for at in general):
        adverse = []  # a status says more than a Rejection Date does
    found = adverse or sorted(general, key=lambda at: (at in marked, -_decided_rows(profile, at)))
    return _unrivaled_outcome(profile, found[0], [*adverse, *marked]) if found else []


def _unrivaled_stages(profile: Profile, ranks: dict[int, int], adverse: list[int], marked: list[int]) -> list[int]:
    stages = sorted(ranks, key=ranks.__getitem__)
    rivals = [at for at in adverse if not headers.is_rejection(profile.table.header[at])]
    rivals += [at for at in marked if not go_together(profile, stages[-1], at)]
    is_unclear = headers.order_is_unclear(list(ranks.values()))
    if is_unclear and all(go_together(profile, stages[0], at) for at in stages[1:]):
        stages, is_unclear = stages[:1], False
    if rivals or is_unclear:
        ask_which(profile, stages + rivals, "Each of {} could be the decision.", funnel=stages)
    return stages


def _unrivaled_outcome(profile: Profile, column: int, others: list[int]) -> list[int]:
    if rivals := [at for at in dict.fromkeys(others) if at != column and not go_together(profile, column, at)]:
        ask_which(profile, [column, *rivals], "Each of {} could be the decision.")
    return [column]


def _has_both_sides(profile: Profile, column: int) -> bool:
    return set(WORDS) <= set(map(verdict, profile.filled(column)))


def _decided_rows(profile: Profile, column: int) -> int:
    return sum(rows for value, rows in profile.values(column).items() if verdict(value) in WORDS)


def _only_named_like_one(scan: Scan, free: Sequence[int], decisions: Decisions) -> dict[str, Any]:
    """A lone column with a decision's header is read, and its odd values are then asked about."""
    table = scan.table
    named = [
        at for at in free if headers.is_kind(table.header[at], Header.OUTCOME) or headers.stage_rank(table.header[at])
    ]
    plain = [at for at in free if could_decide(table.header[at])]
    few = [
        at
        for at in plain
        if 1 < len(scan.values(at)) <= _FEW_VALUES and not headers.is_kind(table.header[at], Header.STRATUM)
    ]
    likely = [at for at in few if _is_understood(scan, at)]
    if len(named) == 1 and set(likely) <= set(named):
        return {"outcome": table.title(named[0])}
    scores = [
        Answer(f"Audit the scores in {table.title(at)}", {"score": table.title(at)})
        for at in table.of_kind(Header.SCORE)[:2]
    ]
    text = (
        f"No outcome, such as Selected or Hired, was recognized in {table.name}. Name a column of decisions with "
        f"--outcome, or the columns of counts or stages in order with --stages A,B. {table.columns_text()}"
    )
    # A column of yes and no may be a bystander, with the decision beside it in unfamiliar words.
    if any(_states_outcomes(scan, at) for at in likely):
        few = [at for at in few if _could_rival_a_status(scan, at)]
    offered = list(dict.fromkeys([*named, *likely, *sorted(few, key=lambda at: len(scan.values(at)))]))
    return ask_which(
        scan, offered, text, nested_steps(scan, likely), more=scores, likelier=as_logs(scan, few, decisions)
    )


def _states_outcomes(profile: Profile, column: int) -> bool:
    """As a Worker Status of Active and Terminated does."""
    is_status = headers.is_kind(profile.table.header[column], Header.STATUS)
    return is_status and Verdict.UNFAVORABLE in map(verdict, profile.filled(column))


def _could_rival_a_status(profile: Profile, column: int) -> bool:
    """Neither the reasons for a status nor a list of names, such as departments."""
    title, filled = profile.table.header[column], profile.filled(column)
    if headers.is_kind(title, Header.REASON) and "" in map(str.strip, profile.values(column)):
        return False
    has_statuses = headers.is_kind(title, Header.STATUS) or any(verdict(value) or hint(value) for value in filled)
    return has_statuses or len(filled) <= 2
