"""Which columns of an export hold the decision. Where two readings could give different numbers, the user is asked."""

import re
from collections.abc import Collection, Sequence
from typing import Any, NoReturn

from sheetaudit.errors import listed, people, quoted
from sheetaudit.inputs.people import order
from sheetaudit.inputs.people.employees import is_everyones_hire_date
from sheetaudit.inputs.people.scan import Scan
from sheetaudit.inputs.people.stage_column import (
    as_logs,
    could_be_furthest,
    holds_only_outcomes,
    names_stages,
    refuse_stage_names_as_a_stage,
    shape_of_stages,
    ways_to_read,
)
from sheetaudit.inputs.people.stages import stage_names
from sheetaudit.inputs.reading.profile import Profile
from sheetaudit.inputs.reading.request import ignored
from sheetaudit.inputs.vocabulary import headers
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import MARKS, UNDECIDED, WORDS, Hint, Verdict, hint, is_yes, verdict
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question, asking
from sheetaudit.model.text import words

_MOST_OFFERED, _FEW_VALUES, _UNLIKELY = 8, 20, 0.001
_OF_GAINS = re.compile(r"(?<!last )\b(?:appl(?:ica|ied)|hiring|hires|recruit|promo|offer|start|doh\b|first day)")
_NOT_DECISIONS = (Header.WITHDRAWN, Header.ELIGIBLE, Header.INELIGIBLE, Header.HISPANIC, Header.OTHER_STATUS)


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
        _ask_about_a_last_day(scan, found[0], others)
        _ask_about_later_stages(scan, found, others, staged, decisions)
        return {"outcome": title(found[0])}
    columns = {title(at): at for at in found}
    usual, evidence = tuple(columns), order.of_columns(scan, found)
    likely = order.settled(usual, evidence) or usual
    _ask_about_later_stages(scan, [columns[name] for name in likely], others, staged, decisions)
    return {"stages": list(order.insist(usual[0], usual, evidence))}


def _ask_about_a_last_day(profile: Profile, column: int, others: Sequence[int]) -> None:
    """Reports on hires and promotions carry a Termination Date too."""
    table = profile.table
    title, is_dated = table.header[column], Verdict.DATE in map(verdict, profile.filled(column))
    is_of_any_leaving = is_dated or re.search(r"term|separat", words(title))
    if not (is_of_any_leaving and headers.is_adverse(title)) or headers.is_rejection(title):
        return
    marked = [at for at in others if _could_decide(table.header[at]) and _marks_only_some(profile, at)]
    titles = [text for part in table.parts for text in (part.name, part.sheet, *part.captions)]
    is_titled_so = any(map(_OF_GAINS.search, map(words, titles))) and not any(map(headers.mentions_harm, titles))
    rivals = [at for at in marked if _OF_GAINS.search(words(table.header[at]))]
    if table.of_kind(Header.OF_APPLICANTS):  # only those who were hired can have left
        rivals += [at for at in marked if at not in rivals and is_nested(profile, at, column)]
    if rivals or is_titled_so:
        text = f"By {quoted(title)}, this would be an audit of who was let go. It may be about hiring or "
        _ask_which(profile, [*(rivals or marked), column], text + "promotion instead.")


def _marks_only_some(profile: Profile, column: int) -> bool:
    return _could_mark_a_stage(profile, column) and len(set(map(is_yes, profile.values(column)))) > 1


def _is_understood(profile: Profile, column: int) -> bool:
    filled = profile.filled(column)
    return 2 * sum(rows for value, rows in filled.items() if verdict(value)) >= filled.total()


def _yeses(profile: Profile, column: int) -> int:
    return sum(rows for value, rows in profile.values(column).items() if is_yes(value))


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
    rivals += [at for at in marked if not _go_together(profile, stages[-1], at)]
    is_unclear = headers.order_is_unclear(list(ranks.values()))
    if is_unclear and all(_go_together(profile, stages[0], at) for at in stages[1:]):
        stages, is_unclear = stages[:1], False
    if rivals or is_unclear:
        _ask_which(profile, stages + rivals, "Each of {} could be the decision.", funnel=stages)
    return stages


def _unrivaled_outcome(profile: Profile, column: int, others: list[int]) -> list[int]:
    if rivals := [at for at in dict.fromkeys(others) if at != column and not _go_together(profile, column, at)]:
        _ask_which(profile, [column, *rivals], "Each of {} could be the decision.")
    return [column]


def _has_both_sides(profile: Profile, column: int) -> bool:
    return set(WORDS) <= set(map(verdict, profile.filled(column)))


def _decided_rows(profile: Profile, column: int) -> int:
    return sum(rows for value, rows in profile.values(column).items() if verdict(value) in WORDS)


def _go_together(profile: Profile, first: int, second: int) -> bool:
    """Whether two columns split the people in the same way."""
    pairs = {(is_yes(one), is_yes(other)) for one, other in profile.together(first, second)}
    return pairs in ({(True, True), (False, False)}, {(True, False), (False, True)})


def _ask_which(
    profile: Profile,
    columns: Sequence[int],
    text: str,
    funnel: Sequence[int] = (),
    more: Sequence[Answer] = (),
    likelier: Sequence[Answer] = (),
) -> NoReturn:
    title = profile.table.title
    answers = [Answer(f"The decision is in {title(at)}", {"outcome": title(at)}) for at in columns[:_MOST_OFFERED]]
    if len(funnel) > 1:
        stages = tuple(map(title, sorted(funnel, key=lambda at: -_yeses(profile, at))))
        answers.insert(0, Answer(f"It is a funnel: {', then '.join(stages)}", {"stages": stages}))
    evidence = {
        f"{title(at)}: {value or '(blank)'}": rows
        for at in columns[:_MOST_OFFERED]
        for value, rows in profile.values(at).most_common(4)
    }
    column = title(columns[0]) if columns else ""
    text = text.replace("{}", listed(map(title, columns)), 1)
    raise asking(Question(Ask.DECISION, column, text, [*likelier, *answers, *more], evidence))


def _ask_about_later_stages(
    scan: Scan, found: list[int], others: Sequence[int], staged: Sequence[int], decisions: Decisions
) -> None:
    """Passing over an unfamiliar stage would merge two steps, or stop short of the decision."""
    header, last = scan.table.header, found[-1]
    others = [at for at in others if _could_decide(header[at])]
    marked = [at for at in others if _could_mark_a_stage(scan, at)]
    _ask_about_stages_between(scan, found, marked)
    if len(found) > 1 and (fuller := [at for at in staged if len(stage_names(scan.filled(at))) > len(found) + 1]):
        text = f"{quoted(header[fuller[0]])} names more stages than have a column of their own."
        _ask_which(scan, [last], text, found, ways_to_read(scan, fuller, decisions))
    if headers.stage_rank(header[last]) and not headers.is_final(header[last]):
        later = [at for at in others if at not in staged and _could_follow(scan, last, at)]
        _ask_about_a_step(scan, last, later, staged, found + [at for at in later if at in marked], decisions)
    elif staged and not _is_conclusive(scan, last):
        text = f"{{}} may be the result of a row's stage in {quoted(header[staged[0]])}, and not the final one."
        ways = ways_to_read(scan, staged, decisions)
        if headers.is_rejection(header[last]):
            text = (
                f"The decision may be in {quoted(header[staged[0]])} or in {{}}. By the second alone, everyone who "
                "has not been rejected would count as selected."
            )
            _ask_which(scan, [last], text, likelier=ways)
        _ask_which(scan, [last], text, more=ways)
    elif len(found) == 1:
        _ask_about_offers(scan, last, [at for at in staged if could_be_furthest(scan, at)], decisions)


def _ask_about_offers(scan: Scan, outcome: int, staged: Sequence[int], decisions: Decisions) -> None:
    """By the final status alone, whoever had an offer and did not take it up would be left out."""
    for at in staged:
        pairs = scan.together(at, outcome).items()
        offers = [(status, rows) for (stage, status), rows in pairs if headers.stage_rank(stage) == headers.OFFERED]
        if unseen := sum(rows for status, rows in offers if verdict(status) in (*UNDECIDED, Verdict.ACTIVE)):
            text = f"{quoted(scan.table.title(at))} shows an offer for {people(unseen)} whom {{}} alone leaves out."
            # Whoever was hired has no stage before their rejection, so the status must give theirs.
            columns = [outcome, at] if headers.is_kind(scan.table.header[at], Header.EARLIER_STAGE) else [at]
            ways = [answer for answer in ways_to_read(scan, columns, decisions) if "outcome" not in answer.options]
            _ask_which(scan, [outcome], text, likelier=ways)


def _could_decide(title: str) -> bool:
    is_of_leaving = hint(title) in (Hint.LEFT, Hint.DECLINED_OFFER)
    return not (is_of_leaving or headers.is_kind(title, *_NOT_DECISIONS) or headers.attribute_kind(title))


def _could_mark_a_stage(profile: Profile, column: int) -> bool:
    has_marks = all(verdict(value) in (*MARKS, Verdict.BLANK) for value in profile.filled(column))
    return has_marks and not headers.mentions_loss(profile.table.header[column])


def _is_conclusive(profile: Profile, column: int) -> bool:
    title = profile.table.header[column]
    if headers.is_rejection(title):  # those with no mark may be at any stage
        return False
    return headers.is_adverse(title) or any(map(headers.is_final, [title, *profile.filled(column)]))


def _ask_about_stages_between(scan: Scan, found: list[int], marked: Sequence[int]) -> None:
    inside = [at for at in marked if min(found) < at < max(found)]
    if between := [at for at in inside if is_nested(scan, max(other for other in found if other < at), at)]:
        text = f"{listed(map(scan.table.title, between))} may be a stage too."
        _ask_which(scan, found[-1:], text, sorted(found + between))


def _ask_about_a_step(
    scan: Scan, step: int, later: Sequence[int], staged: Sequence[int], funnel: Sequence[int], decisions: Decisions
) -> None:
    if later or staged:
        title = scan.table.title
        text = (
            f"{quoted(title(step))} may be only a step on the way, with the decision in "
            f"{listed(map(title, [*later, *staged]))}."
        )
        _ask_which(scan, [*later, step], text, funnel, ways_to_read(scan, staged, decisions))


def is_nested(profile: Profile, earlier: int, later: int) -> bool:
    pairs = {(is_yes(first), is_yes(second)) for first, second in profile.together(earlier, later)}
    return (True, True) in pairs and (False, True) not in pairs


def _could_follow(profile: Profile, stage: int, column: int) -> bool:
    """A column of statuses, or one with a value that only some of those who reached the stage have."""
    filled = profile.filled(column)
    if not 0 < len(filled) <= _FEW_VALUES or _go_together(profile, stage, column):
        return False
    if headers.is_kind(profile.table.header[column], Header.OUTCOME) or any(
        hint(value) >= Hint.REJECTED for value in filled
    ):
        return len(profile.values(column)) > 1
    share = _yeses(profile, stage) / profile.values(stage).total()
    elsewhere = {value.strip() for mark, value in profile.together(stage, column) if not is_yes(mark)}
    is_some = len(filled) <= 3 and not headers.is_kind(profile.table.header[column], Header.SOMEONE_ELSE)
    return is_some and any(
        value not in elsewhere and share**rows < _UNLIKELY for value, rows in profile.values(column).items()
    )


def _only_named_like_one(scan: Scan, free: Sequence[int], decisions: Decisions) -> dict[str, Any]:
    """A lone column with a decision's header is read, and its odd values are then asked about."""
    table = scan.table
    named = [
        at for at in free if headers.is_kind(table.header[at], Header.OUTCOME) or headers.stage_rank(table.header[at])
    ]
    plain = [at for at in free if _could_decide(table.header[at])]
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
    _ask_which(scan, offered, text, nested_steps(scan, likely), more=scores, likelier=as_logs(scan, few, decisions))


def nested_steps(profile: Profile, columns: Sequence[int]) -> list[int]:
    """Columns of which each marks only some of those whom the one before does."""
    steps = list[int]()
    for at in sorted(columns, key=lambda at: -_yeses(profile, at)):
        is_a_step = (
            not headers.mentions_loss(profile.table.header[at]) and len(set(map(is_yes, profile.values(at)))) > 1
        )
        if is_a_step and (not steps or is_nested(profile, steps[-1], at)):
            steps.append(at)
    return steps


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
