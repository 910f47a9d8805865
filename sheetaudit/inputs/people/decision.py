"""Which columns of an export hold the decision. Where two readings could give different numbers, the user is asked."""

from collections.abc import Collection, Sequence
from typing import Any, NoReturn

from sheetaudit.errors import listed, quoted
from sheetaudit.inputs.people.scan import Scan
from sheetaudit.inputs.people.stages import likely_order, usual_order
from sheetaudit.inputs.reading.profile import Profile
from sheetaudit.inputs.reading.request import ignored
from sheetaudit.inputs.vocabulary import headers
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import MARKS, WORDS, Hint, Verdict, hint, verdict
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question, asking

_MOST_OFFERED, _FEW_VALUES, _UNLIKELY = 5, 20, 0.001
_NOT_DECISIONS = (Header.WITHDRAWN, Header.ELIGIBLE, Header.INELIGIBLE, Header.HISPANIC, Header.OTHER_STATUS)


def recognize(scan: Scan, decisions: Decisions, taken: Collection[int]) -> dict[str, Any]:
    """The options that the file itself settles. None are needed where the user has named the decision."""
    table = scan.table
    if decisions.outcome or decisions.furthest or decisions.event:
        return {}
    free = [at for at in scan.plan.texts if at not in taken and at not in ignored(table, decisions) and scan.filled(at)]
    staged = [at for at in free if _names_stages(scan, at)]
    if decisions.stages:
        if staged and any(table.find(name) is None for name in decisions.stages[1:]):
            return _shape_of_stages(scan, staged, decisions)
        return {}
    if found := _recognized(scan, [at for at in free if at not in staged]):
        _ask_about_later_stages(scan, found, [at for at in free if at not in found], staged, decisions)
        titles = list(map(table.title, found))
        return {"outcome": titles[0]} if len(found) == 1 else {"stages": titles}
    if decisions.score:
        return {}
    if staged:
        return _shape_of_stages(scan, staged, decisions)
    return _only_named_like_one(scan, free, decisions)


def is_yes(value: str) -> bool:
    return verdict(value) in (Verdict.YES, Verdict.DATE, Verdict.FAVORABLE)


def _is_understood(profile: Profile, column: int) -> bool:
    filled = profile.filled(column)
    return 2 * sum(rows for value, rows in filled.items() if verdict(value)) >= filled.total()


def _yeses(profile: Profile, column: int) -> int:
    return sum(rows for value, rows in profile.values(column).items() if is_yes(value))


def _names_stages(profile: Profile, column: int) -> bool:
    title, filled = profile.table.header[column], profile.filled(column)
    if len(filled) < 2 or any(verdict(value) in MARKS for value in filled):
        return False
    if headers.is_kind(title, Header.STAGE):
        return True
    ranks = {headers.stage_rank(value) for value in filled}
    has_rejections = any(verdict(value) is Verdict.UNFAVORABLE for value in filled)
    return headers.APPLIED in ranks and len(ranks - {None}) > 1 and not has_rejections


def _recognized(profile: Profile, free: Sequence[int]) -> list[int]:
    """One outcome or a column for each stage, or none."""
    header = profile.table.header
    understood = [at for at in free if _is_understood(profile, at)]
    stages = sorted(
        (at for at in understood if headers.stage_rank(header[at])), key=lambda at: headers.stage_rank(header[at]) or 0
    )
    adverse = [at for at in understood if headers.is_adverse(header[at])]
    general = [at for at in understood if headers.is_kind(header[at], Header.OUTCOME)]
    # Columns of statuses and rejections are set against the reading later, row by row.
    marked = [at for at in general if all(verdict(value) not in WORDS for value in profile.filled(at))]
    marked = [at for at in marked if any(verdict(value) in MARKS for value in profile.filled(at))]
    if stages:
        rivals = [at for at in adverse if not headers.is_rejection(header[at])]
        rivals += [at for at in marked if not _go_together(profile, stages[-1], at)]
        is_unclear = headers.order_is_unclear([headers.stage_rank(header[at]) or 0 for at in stages])
        if is_unclear and all(_go_together(profile, stages[0], at) for at in stages[1:]):
            stages, is_unclear = stages[:1], False
        if rivals or is_unclear:
            _ask_which(profile, stages + rivals, "Each of {} could be the decision.", funnel=stages)
        return stages
    found = adverse or sorted(general, key=lambda at: (at in marked, -_decided_rows(profile, at)))
    rivals = (
        [at for at in dict.fromkeys(found[1:] + marked) if at != found[0] and at in adverse + marked] if found else []
    )
    if rivals := [at for at in rivals if not _go_together(profile, found[0], at)]:
        _ask_which(profile, [found[0], *rivals], "Each of {} could be the decision.")
    return found[:1]


def _decided_rows(profile: Profile, column: int) -> int:
    return sum(rows for value, rows in profile.values(column).items() if verdict(value) in WORDS)


def _go_together(profile: Profile, first: int, second: int) -> bool:
    """Whether two columns split the people in the same way."""
    pairs = {(is_yes(one), is_yes(other)) for one, other in profile.together(first, second)}
    return pairs in ({(True, True), (False, False)}, {(True, False), (False, True)})


def _ask_which(
    profile: Profile, columns: Sequence[int], text: str, funnel: Sequence[int] = (), more: Sequence[Answer] = ()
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
    raise asking(Question(Ask.DECISION, column, text, [*answers, *more], evidence))


def _ask_about_later_stages(
    scan: Scan, found: list[int], others: Sequence[int], staged: Sequence[int], decisions: Decisions
) -> None:
    """Passing over an unfamiliar stage would merge two steps, or stop short of the decision."""
    header, last = scan.table.header, found[-1]
    others = [
        at
        for at in others
        if not headers.is_kind(header[at], *_NOT_DECISIONS) and not headers.attribute_kind(header[at])
    ]
    marked = [at for at in others if all(verdict(value) in (*MARKS, Verdict.BLANK) for value in scan.filled(at))]
    marked = [at for at in marked if not headers.mentions_loss(header[at])]
    between = [
        at for at in marked if min(found) < at < max(found) and _is_nested(scan, max(o for o in found if o < at), at)
    ]
    if between:
        _ask_which(
            scan, [last], f"{listed(map(scan.table.title, between))} may be a stage too.", sorted(found + between)
        )
    if len(found) > 1 and (fuller := [at for at in staged if len(likely_order(scan.filled(at))) > len(found) + 1]):
        text = f"{quoted(header[fuller[0]])} names more stages than have a column of their own."
        _ask_which(scan, [last], text, found, _ways_to_read(scan, fuller, decisions))
    if headers.stage_rank(header[last]) and not headers.is_final(header[last]):
        later = [at for at in others if at not in staged and _could_follow(scan, last, at)]
        if later or staged:
            text = (
                f"{quoted(header[last])} may be only a step on the way, with the decision in "
                f"{listed(map(scan.table.title, [*later, *staged]))}."
            )
            funnel = found + [at for at in later if at in marked]
            _ask_which(scan, [*later, last], text, funnel, _ways_to_read(scan, staged, decisions))
    elif (
        staged
        and not any(map(headers.is_final, [header[last], *scan.filled(last)]))
        and not headers.is_adverse(header[last])
    ):
        text = (
            f"{{}} may be the result of whichever stage a row has in {quoted(header[staged[0]])}, and not the final "
            "one."
        )
        _ask_which(scan, [last], text, more=_ways_to_read(scan, staged, decisions))


def _is_nested(profile: Profile, earlier: int, later: int) -> bool:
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


def _ways_to_read(scan: Scan, staged: Sequence[int], decisions: Decisions) -> list[Answer]:
    answers = []
    for at in staged[:2]:
        title, filled = scan.table.title(at), scan.filled(at)
        order: dict[str, str | tuple[str, ...]] = (
            {} if decisions.stages or usual_order(filled) else {"stages": likely_order(filled)}
        )
        answers.append(Answer(f"{title} is how far each person got", {"furthest": title, **order}))
        if decisions.count and scan.table.find(decisions.count) is not None:
            answers.append(Answer("Each row counts everyone who reached its stage", {"event": title, **order}))
        elif decisions.id or (ids := [each for each in scan.plan.ids if scan.repeats(each).repeated]):
            options = {"event": title, "id": decisions.id or scan.table.title(ids[0]), **order}
            answers.append(Answer("Each row is one event of an application", options))
    return answers


def _shape_of_stages(scan: Scan, staged: Sequence[int], decisions: Decisions) -> dict[str, Any]:
    """Ids tell a log from a list of how far each person got."""
    table = scan.table
    # A column where people end as Rejected no longer says how far they got.
    whole = [at for at in staged if not any(verdict(value) is Verdict.UNFAVORABLE for value in scan.filled(at))]
    candidates = whole or staged
    title, filled = table.title(candidates[0]), scan.filled(candidates[0])
    order = decisions.stages or usual_order(filled)
    named = [at for at in scan.plan.ids if headers.is_kind(table.header[at], Header.ID)]
    finest = [at for at in named if headers.is_kind(table.header[at], Header.APPLICATION_ID)] or named
    if len(candidates) == 1 and order and len(finest) == 1:
        stages = {} if decisions.stages else {"stages": list(order)}
        if not scan.repeats(finest[0]).repeated:
            return {"furthest": title, **stages}
        is_one_a_stage = not scan.repeats(finest[0], within=candidates).repeated
        if is_one_a_stage and (
            headers.is_kind(table.header[finest[0]], Header.APPLICATION_ID) or not table.of_kind(Header.REQUISITION)
        ):
            return {"event": title, "id": table.title(finest[0]), **stages}
    text = (
        f"{listed(map(table.title, candidates))} names stages. It may say how far each person got (--furthest), or "
        "have a row for every stage reached (--event, with --id or --count)."
    )
    raise asking(Question(Ask.DECISION, title, text, _ways_to_read(scan, candidates, decisions), filled))


def _only_named_like_one(scan: Scan, free: Sequence[int], decisions: Decisions) -> dict[str, Any]:
    """A lone column with a decision's header is read, and its odd values are then asked about."""
    table = scan.table
    named = [
        at for at in free if headers.is_kind(table.header[at], Header.OUTCOME) or headers.stage_rank(table.header[at])
    ]
    plain = [
        at
        for at in free
        if not headers.attribute_kind(table.header[at]) and not headers.is_kind(table.header[at], *_NOT_DECISIONS)
    ]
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
    offered = list(dict.fromkeys(named + likely)) or sorted(few, key=lambda at: len(scan.values(at)))
    _ask_which(scan, offered, text, more=scores)
