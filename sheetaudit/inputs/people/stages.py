"""A column that names stages: their order, and what its other values mean."""

from collections.abc import Mapping

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.reading.selectors import BLANK, assignment, value_key
from sheetaudit.inputs.vocabulary import headers, reports
from sheetaudit.inputs.vocabulary.statuses import Verdict, verdict
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question, asking
from sheetaudit.model.text import tidy

_NO_STAGE = (Verdict.WITHDRAWN, Verdict.PENDING, Verdict.UNFAVORABLE, Verdict.DECLINED_OFFER, Verdict.BLANK)


def _stage_names(seen: Mapping[str, int]) -> dict[str, int]:
    spelled: dict[str, str] = {}
    names: dict[str, int] = {}
    for value, rows in seen.items():
        if verdict(value) not in _NO_STAGE and not reports.is_total(value):
            name = spelled.setdefault(value_key(value), tidy(value))
            names[name] = names.get(name, 0) + rows
    return names


def usual_order(seen: Mapping[str, int]) -> tuple[str, ...]:
    """Empty unless every stage has a usual place of its own."""
    ranks = {name: rank for name in _stage_names(seen) if (rank := headers.stage_rank(name)) is not None}
    is_clear = len(ranks) == len(_stage_names(seen)) > 1 and not headers.order_is_unclear(list(ranks.values()))
    return tuple(sorted(ranks, key=ranks.__getitem__)) if is_clear else ()


def likely_order(seen: Mapping[str, int]) -> tuple[str, ...]:
    """By number of rows, with the usual stages in their usual order among themselves."""
    names = _stage_names(seen)
    by_rows = sorted(names, key=lambda name: -names[name])
    usual = iter(
        sorted(
            (name for name in names if headers.stage_rank(name) is not None), key=lambda n: headers.stage_rank(n) or 0
        )
    )
    return tuple(name if headers.stage_rank(name) is None else next(usual) for name in by_rows)


def stage_order(title: str, seen: Mapping[str, int], decisions: Decisions) -> tuple[str, ...]:
    if not decisions.stages:
        if order := usual_order(seen):
            return order
        order = likely_order(seen)
        text = (
            f"The order of the stages in {quoted(title)} is not known. Give it with --stages, changing this if need be."
        )
        raise asking(Question(Ask.STAGES, title, text, [Answer(", then ".join(order), {"stages": order})], seen))
    if len(decisions.stages) < 2:
        raise InputError("--stages must name at least two stages, starting with the one that everybody is in.")
    if unfavorable := list(filter(headers.mentions_loss, decisions.stages)):
        raise InputError(f"{quoted(unfavorable[0])} is not a stage reached. Leave it out of --stages.")
    return tuple(map(tidy, decisions.stages))


def stage_number(name: str, stages: tuple[str, ...]) -> int | None:
    if verdict(name) is Verdict.DECLINED_OFFER and value_key(name) not in map(value_key, stages):
        return next((at for at, stage in enumerate(stages) if headers.stage_rank(stage) == headers.OFFERED), None)
    return next((at for at, stage in enumerate(stages) if value_key(stage) == value_key(name)), None)


def unlisted_stage(title: str, value: str, rows: int, stages: tuple[str, ...], decisions: Decisions) -> Question:
    shown, pair = tidy(value) or BLANK, (assignment(title, value),)
    answers = [Answer(f"They got as far as {stage}", {"merge": (f"{title}:{shown}={stage}",)}) for stage in stages]
    if verdict(value) is Verdict.UNFAVORABLE and decisions.furthest:
        # Leaving these people out would leave mostly those who were selected.
        text = "does not say how far these people got, so no step can be audited without that."
        answers = [Answer(f"All were turned away at the first step, before {stages[1]}", answers[0].options)]
    else:
        text = "is not one of the stages. If it is one, add it to --stages."
        if decisions.id or not decisions.event:
            answers.append(Answer("They withdrew or are still waiting", {"withdrawn": pair}))
        answers.append(Answer("These rows do not belong in the audit", {"exclude": pair}))
    text = f"In {quoted(title)}, {quoted(shown)} {text} The stages are {listed(stages, 20)}."
    return Question(Ask.VALUE, title, text, answers, {value: rows}, value)
