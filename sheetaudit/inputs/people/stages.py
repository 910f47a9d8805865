"""A column that names stages: their order, and what its other values mean."""

import re
from collections.abc import Collection, Mapping

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.people import order
from sheetaudit.inputs.people.order import Order
from sheetaudit.inputs.people.roles import EITHER
from sheetaudit.inputs.people.scan import Scan
from sheetaudit.inputs.reading.selectors import BLANK, assignment, value_key
from sheetaudit.inputs.vocabulary import headers, reports
from sheetaudit.inputs.vocabulary.statuses import UNDECIDED, Hint, Verdict, hint, is_a_rejection, is_negative, verdict
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question, asking
from sheetaudit.model.text import tidy, words

Names = Mapping[str, str]  # each value after merges
_NO_STAGE = (*UNDECIDED, Verdict.ACTIVE, Verdict.UNFAVORABLE, Verdict.DECLINED_OFFER)
_ENDINGS = (Hint.LEFT, Hint.DECLINED_OFFER, Hint.LET_GO, Hint.REJECTED)
_BARE_ENDINGS = ("declined", "decline", "refused", "archived", "closed")


def is_a_stage(value: str) -> bool:
    is_an_ending = verdict(value) in _NO_STAGE or hint(value) in _ENDINGS or words(value) in _BARE_ENDINGS
    return not (is_an_ending or reports.is_total(value) or headers.is_kind(value, headers.Header.FIGURE))


def stage_names(seen: Mapping[str, int]) -> dict[str, int]:
    spelled: dict[str, str] = {}
    names: dict[str, int] = {}
    for value, rows in seen.items():
        if is_a_stage(value):
            name = spelled.setdefault(value_key(value), tidy(value))
            names[name] = names.get(name, 0) + rows
    return names


def hides_the_stage(value: str) -> bool:
    """Most people end as Rejected or the like, so a column with such a value does not say how far they got."""
    return is_a_rejection(value) or words(value) in _BARE_ENDINGS


def is_on_the_way(value: str) -> bool:
    """Whether a value is one that people have before their decision, unlike a withdrawal."""
    if verdict(value) in (Verdict.BLANK, Verdict.FAVORABLE, Verdict.NO) or hint(value) is Hint.PENDING:
        return True
    return headers.stage_rank(value) is not None and not headers.names_people(value)  # as in Closed By: Candidate


def endings_among(values: Collection[str], waiting: Collection[str]) -> set[str]:
    """Where a blank or a no means waiting, as under Rejected On, any other value is an end."""
    is_by_a_mark = any(verdict(value) in (Verdict.BLANK, Verdict.NO) for value in waiting)
    endings = {value for value in values if is_negative(value) or hint(value) is Hint.DECLINED_OFFER}
    return endings | {value for value in values if is_by_a_mark and not is_on_the_way(value)}


def usual_order(seen: Mapping[str, int]) -> Order:
    """Empty unless every stage has a usual place of its own, and no number says otherwise."""
    ranks = {name: rank for name in stage_names(seen) if (rank := headers.stage_rank(name)) is not None}
    is_clear = len(ranks) == len(stage_names(seen)) > 1 and not headers.order_is_unclear(list(ranks.values()))
    usual = tuple(sorted(ranks, key=ranks.__getitem__))
    return usual if is_clear and _by_their_numbers(usual) in ((), usual) else ()


def likely_order(seen: Mapping[str, int], is_log: bool = False) -> Order:
    """By the stages' own numbers. Else by rows, with the usual stages in their usual order, but for a log's steps."""
    names = stage_names(seen)
    if numbered := _by_their_numbers(names):
        return numbered
    ranks = {name: rank for name in names if (rank := _rank_of_any_word(name)) is not None}
    by_rows = sorted(names, key=lambda name: (_part_of_the_process(ranks.get(name)), -names[name]))
    usual = iter(sorted(ranks, key=ranks.__getitem__))
    likely = tuple(next(usual) if name in ranks else name for name in by_rows)
    if is_log:
        return order.with_steps(likely, sorted(filter(order.is_a_step, likely), key=lambda name: -names[name]))
    return likely


def _by_their_numbers(names: Collection[str]) -> Order:
    """As in "1 - Applied" or "Step 2: Screen". Empty unless each has a number of its own."""
    found = (re.match(r"(?i)(?:stage|step|round|phase)?\W*(\d{1,3})(?![\da-z]{2})", name) for name in names)
    by_number = {int(match[1]): match.string for match in found if match}
    return tuple(by_number[number] for number in sorted(by_number)) if len(by_number) == len(names) else ()


def _rank_of_any_word(name: str) -> int | None:
    """Enough to offer an order, as for "Verbal Offer", though not to settle one."""
    if (rank := headers.stage_rank(name)) is not None:
        return rank
    ranks = {headers.stage_rank(word) for word in words(name).split()}
    return next((rank for rank in (headers.OFFERED, headers.HIRED) if rank in ranks), None)


def _part_of_the_process(rank: int | None) -> int:
    """Applying comes first and offers and hires last, however few people are at the stages between."""
    if rank == headers.APPLIED:
        return 0
    return 2 if rank and headers.OFFERED <= rank <= headers.HIRED else 1


def found_order(scan: Scan, column: int, seen: Mapping[str, int], is_log: bool, id_: int | None, names: Names) -> Order:
    """The order where no option gives it. Raises the question, unless the names and the rows settle it."""
    title, usual, sizes = scan.table.title(column), usual_order(seen), stage_names(seen)
    if scan.plan.fills:
        title = EITHER.join(map(scan.table.title, scan.plan.fills))
    if len(sizes) < 2:
        option = "--event" if is_log else "--furthest"
        raise InputError(
            f"{quoted(title)} names fewer than two stages. If it holds each person's outcome, give "
            f"--outcome {quoted(title)} in place of {option}."
        )
    if not usual or (not is_log and order.has_movable_test(usual)):
        raise asking(order.question(title, usual or likely_order(seen, is_log), sizes, are_totals=is_log))
    if not is_log or not any(map(order.is_a_step, usual)):
        return usual
    if id_ is None:
        return order.insist(title, usual, order.Evidence(order.nested(sizes)))
    spelled = {value_key(stage): stage for stage in usual}
    meant = {value: spelled.get(value_key(name), "") for value, name in names.items()}
    return order.insist(title, usual, order.of_log(scan, column, id_, meant, usual))


def given_order(decisions: Decisions) -> Order:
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
    is_an_ending = verdict(value) in _NO_STAGE or hint(value) in (Hint.LEFT, Hint.REJECTED)
    reachable = stages[:-1] if is_an_ending and verdict(value) is not Verdict.DECLINED_OFFER else stages
    answers = [Answer(f"They got as far as {stage}", {"merge": (f"{title}:{shown}={stage}",)}) for stage in reachable]
    if hides_the_stage(value) and decisions.furthest:
        # Leaving these people out would leave mostly those who were selected.
        text = (
            "does not say how far these people got, so no step can be audited without that. To audit the final "
            f"decision alone, give --outcome {quoted(title)} in place of --furthest and --stages."
        )
        answers = [Answer(f"All were turned away at the first step, before {stages[1]}", answers[0].options)]
    else:
        text = "is not one of the stages. If it is one, add it to --stages."
        if not tidy(value) and decisions.furthest:
            text = "does not say how far these people got."
            text += "" if EITHER in decisions.furthest else ' If another column does, name both: --furthest "A + B".'
        is_past = bool(tidy(value)) and headers.is_kind(title, headers.Header.EARLIER_STAGE)
        if (decisions.id or not decisions.event) and not is_past:
            has_left = verdict(value) is Verdict.PENDING or hint(value) is Hint.LEFT
            waiting = Answer("They withdrew or are still waiting", {"withdrawn": pair})
            answers = [waiting, *answers] if has_left else [*answers, waiting]
            if decisions.event and not has_left:
                rejection = Answer("They were turned away", {"merge": (f"{title}:{shown}=Rejected",)})
                answers.insert(0 if is_negative(value) else len(answers), rejection)
        answers.append(Answer("These rows do not belong in the audit", {"exclude": pair}))
    text = f"In {quoted(title)}, {quoted(shown)} {text} The stages are {listed(stages, 20)}."
    return Question(Ask.VALUE, title, text, answers, {value: rows}, value)
