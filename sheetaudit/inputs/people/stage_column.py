"""A column that names stages may be how far each person got, a log of events, or an outcome."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.people import order
from sheetaudit.inputs.people.roles import EITHER
from sheetaudit.inputs.people.scan import Scan
from sheetaudit.inputs.people.stages import (
    found_order,
    hides_the_stage,
    is_a_stage,
    likely_order,
    stage_names,
    usual_order,
)
from sheetaudit.inputs.reading.profile import Profile
from sheetaudit.inputs.vocabulary import headers
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import MARKS, Verdict, verdict
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question, asking


def names_stages(profile: Profile, column: int) -> bool:
    title, filled = profile.table.header[column], profile.filled(column)
    if len(filled) < 2 or any(verdict(value) in MARKS for value in filled):
        return False
    if headers.is_kind(title, Header.STAGE, Header.EARLIER_STAGE, Header.NEW_STATUS):
        return not holds_only_outcomes(profile, column)
    ranks = {headers.stage_rank(value) for value in filled}
    has_rejections = any(verdict(value) is Verdict.UNFAVORABLE for value in filled)
    return headers.APPLIED in ranks and len(ranks - {None}) > 1 and not has_rejections


def holds_only_outcomes(profile: Profile, column: int) -> bool:
    """As Hired, Rejected and Withdrawn are, whatever the header says."""
    names = stage_names(profile.filled(column))
    return len(names) == 1 and all(map(headers.is_final, names))


def could_be_furthest(profile: Profile, column: int) -> bool:
    """Whether a column names several stages, and no rejection that hides how far someone got."""
    filled = profile.filled(column)
    return names_stages(profile, column) and len(stage_names(filled)) > 1 and not any(map(hides_the_stage, filled))


def refuse_stage_names_as_a_stage(scan: Scan, decisions: Decisions) -> None:
    """Read as one step, such a column would have each of its stages asked about as an outcome."""
    column = scan.table.find(decisions.stages[0]) if len(decisions.stages) == 1 else None
    if column is None or decisions.selected or decisions.adverse or not names_stages(scan, column):
        return
    if len(names := stage_names(scan.filled(column))) > 1:
        title = quoted(scan.table.title(column))
        raise InputError(
            f"--stages takes a column for each stage, but {title} holds the names of stages: {listed(names, 6)}. "
            f"In place of --stages, give --furthest {title} if it says how far each person got, --event {title} "
            f"with --id if there is a row for every stage reached, or --outcome {title} if it holds the decision."
        )


def ways_to_read(scan: Scan, staged: Sequence[int], decisions: Decisions) -> list[Answer]:
    earlier = [at for at in staged if _is_earlier(scan, at)]
    current = [at for at in staged if at not in earlier]
    ways = [answer for at in (current or earlier)[:2] for answer in _ways_to_read_one(scan, at, decisions)]
    if not (earlier and current):
        return ways
    others = [answer for answer in ways if "furthest" not in answer.options]
    both = _both_columns(scan, current[0], earlier[0], decisions)
    return [*others, both] if _repeating_id(scan) else [both, *others]


def _is_earlier(profile: Profile, column: int) -> bool:
    return headers.is_kind(profile.table.header[column], Header.EARLIER_STAGE)


def _both_columns(scan: Scan, current: int, earlier: int, decisions: Decisions) -> Answer:
    """As where a Current Stage of Rejected has a Previous Stage beside it."""
    reached: Counter[str] = Counter()
    for (now, before), rows in scan.together(current, earlier).items():
        reached[(now if is_a_stage(now) else before).strip()] += rows
    first, second = scan.table.title(current), scan.table.title(earlier)
    options = {"furthest": f"{first}{EITHER}{second}", **_order_to_offer(reached, decisions, is_log=False)}
    return Answer(
        f"Audit each step: {first} is how far each person got, or {second} where that names no stage", options
    )


def as_logs(scan: Scan, columns: Sequence[int], decisions: Decisions) -> list[Answer]:
    """For columns in which the rows of one id are at different stages, whatever else those columns hold."""
    id_ = _repeating_id(scan)
    if id_ is None or decisions.outcome or decisions.stages:
        return []
    return [
        answer
        for at in columns
        if _has_stages(scan, at) and scan.repeats(scan.table.column(id_, "--id"), [at]).spanning
        for answer in _ways_to_read_one(scan, at, decisions)
        if "event" in answer.options
    ]


def _has_stages(profile: Profile, column: int) -> bool:
    ranks = {headers.stage_rank(value) for value in profile.filled(column)} - {None, headers.SELECTED}
    return not _is_earlier(profile, column) and (len(ranks) > 2 or names_stages(profile, column))


def _ways_to_read_one(scan: Scan, column: int, decisions: Decisions) -> list[Answer]:
    title, filled = scan.table.title(column), scan.filled(column)
    as_outcome = Answer(
        f"Audit one decision: {title} is each person's outcome, or where they stand now", {"outcome": title}
    )
    if len(stage_names(filled)) < 2 and not decisions.stages:
        return [as_outcome]
    as_furthest = {"furthest": title, **_order_to_offer(filled, decisions, is_log=False)}
    as_log = {"event": title, **_order_to_offer(filled, decisions, is_log=True)}
    answers = [
        Answer(
            f"Audit each step: {title} is how far each person got (any who are waiting must be marked elsewhere)",
            as_furthest,
        )
    ]
    if decisions.count and scan.table.find(decisions.count) is not None:
        answers.append(Answer("Each row counts everyone who reached its stage", as_log))
    elif id_ := decisions.id or _repeating_id(scan):
        answers.append(
            Answer(
                "Each row is one event of an application",
                {"event": title, "id": id_, **as_log, **_by_job(scan, id_, decisions)},
            )
        )
    if decisions.stages or not any(map(hides_the_stage, filled)):
        return answers
    return [as_outcome, *answers] if len(answers) == 1 else [*answers, as_outcome]


def _by_job(scan: Scan, id_: str, decisions: Decisions) -> dict[str, tuple[str, ...]]:
    """A candidate's applications to two jobs are two applications."""
    column, jobs = scan.table.find(id_), scan.table.of_kind(Header.REQUISITION)[:1]
    if decisions.by or column not in scan.plan.ids or not jobs or jobs[0] not in scan.plan.texts:
        return {}
    return {"by": (scan.table.title(jobs[0]),)} if scan.repeats(column, jobs).spanning else {}


def _repeating_id(scan: Scan) -> str | None:
    return next((scan.table.title(at) for at in scan.plan.ids if scan.repeats(at).repeated), None)


def _order_to_offer(filled: Mapping[str, int], decisions: Decisions, is_log: bool) -> dict[str, str | tuple[str, ...]]:
    """None where it is known, or is to be a question of its own."""
    if decisions.stages or usual_order(filled) or order.has_movable_test(stage_names(filled)):
        return {}
    return {"stages": likely_order(filled, is_log)}


def shape_of_stages(scan: Scan, staged: Sequence[int], decisions: Decisions) -> dict[str, Any]:
    table = scan.table
    candidates = _likeliest(scan, staged)
    title, filled = table.title(candidates[0]), scan.filled(candidates[0])
    is_sole = len(candidates) == 1 and not _is_earlier(scan, candidates[0])
    is_ordered = is_sole and (decisions.stages or usual_order(filled))
    if is_ordered and (options := _shape_by_ids(scan, candidates[0], decisions)):
        return options
    text = (
        f"{listed(map(table.title, candidates))} names stages. It may say how far each person got (--furthest), or "
        "have a row for every stage reached (--event, with --id or --count)."
    )
    if any(map(hides_the_stage, filled)):
        text += " Since it has rejections, it may also hold each person's outcome (--outcome)."
    raise asking(Question(Ask.DECISION, title, text, ways_to_read(scan, candidates, decisions), filled))


def _likeliest(scan: Scan, staged: Sequence[int]) -> Sequence[int]:
    """A log of moves says where each one led. A column where people end as Rejected does not say how far they got."""
    current = [at for at in staged if not _is_earlier(scan, at)]
    if 0 < len(current) < len(staged):
        return current if _repeating_id(scan) else sorted(staged, key=lambda at: at not in current)
    return [at for at in staged if not any(map(hides_the_stage, scan.filled(at)))] or staged


def _shape_by_ids(scan: Scan, column: int, decisions: Decisions) -> dict[str, Any]:
    """Ids tell a log from a list of how far each person got."""
    table, filled = scan.table, scan.filled(column)
    named = [at for at in scan.plan.ids if headers.is_kind(table.header[at], Header.ID)]
    finest = [at for at in named if headers.is_kind(table.header[at], Header.APPLICATION_ID)] or named
    if len(finest) != 1:
        return {}
    is_log = bool(scan.repeats(finest[0]).repeated)
    options: dict[str, Any]
    if is_log and _is_one_row_a_stage(scan, column, finest[0]):
        options = {"event": table.title(column), "id": table.title(finest[0])}
    elif not is_log and (decisions.stages or not any(map(hides_the_stage, filled))):
        options = {"furthest": table.title(column)}
    else:
        return {}
    if not decisions.stages:
        options["stages"] = list(_order_within(options, scan, column, finest[0]))
    return options


def _order_within(shape: Mapping[str, str], scan: Scan, column: int, id_: int) -> Sequence[str]:
    """Alone, --stages names columns, so an answer about the order must give the shape too."""
    names = {value: value for value in scan.seen(column)}
    try:
        return found_order(scan, column, scan.filled(column), "event" in shape, id_, names)
    except InputError as error:
        (question,) = error.questions
        answers = [replace(answer, options={**shape, **answer.options}) for answer in question.answers]
        raise asking(replace(question, answers=answers)) from None


def _is_one_row_a_stage(scan: Scan, stage: int, id_: int) -> bool:
    table = scan.table
    names_applications = headers.is_kind(table.header[id_], Header.APPLICATION_ID)
    if not names_applications and table.of_kind(Header.REQUISITION):
        return False
    return not scan.repeats(id_, within=[stage]).repeated
