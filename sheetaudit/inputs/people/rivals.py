"""Other columns that could hold the decision, or a stage that the recognized ones leave out."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NoReturn

from sheetaudit.errors import listed, people, quoted
from sheetaudit.inputs.people.marks import (
    could_mark_a_stage,
    go_together,
    is_nested,
    marks_only_some,
    yeses,
)
from sheetaudit.inputs.people.scan import Scan
from sheetaudit.inputs.people.stage_column import (
    could_be_furthest,
    ways_to_read,
)
from sheetaudit.inputs.people.stages import stage_names
from sheetaudit.inputs.reading.profile import Profile
from sheetaudit.inputs.vocabulary import headers
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import UNDECIDED, Hint, Verdict, hint, is_yes, verdict
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question, asking
from sheetaudit.model.text import words

_MOST_OFFERED, _FEW_VALUES, _UNLIKELY = 8, 20, 0.001
_OF_GAINS = re.compile(r"(?<!last )\b(?:appl(?:ica|ied)|hiring|hires|recruit|promo|offer|start|doh\b|first day)")
_NOT_DECISIONS = (Header.WITHDRAWN, Header.ELIGIBLE, Header.INELIGIBLE, Header.HISPANIC, Header.OTHER_STATUS)


def ask_about_a_last_day(profile: Profile, column: int, others: Sequence[int]) -> None:
    """Reports on hires and promotions carry a Termination Date too."""
    table = profile.table
    title, is_dated = table.header[column], Verdict.DATE in map(verdict, profile.filled(column))
    is_of_any_leaving = is_dated or re.search(r"term|separat", words(title))
    if not (is_of_any_leaving and headers.is_adverse(title)) or headers.is_rejection(title):
        return
    possible = [at for at in others if could_decide(table.header[at]) and could_mark_a_stage(profile, at)]
    marked, titles = [at for at in possible if marks_only_some(profile, at)], table.titles
    is_titled_so = any(map(_OF_GAINS.search, map(words, titles))) and not any(map(headers.mentions_harm, titles))
    rivals = [at for at in marked if _OF_GAINS.search(words(table.header[at]))]
    if table.of_kind(Header.OF_APPLICANTS):  # only those who were hired can have left
        rivals += [at for at in marked if at not in rivals and is_nested(profile, at, column)]
    if rivals or is_titled_so:
        text = f"By {quoted(title)}, this would be an audit of who was let go. It may be about hiring or "
        ask_which(profile, [*(rivals or marked), column], text + "promotion instead.")


def ask_which(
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
        stages = tuple(map(title, sorted(funnel, key=lambda at: -yeses(profile, at))))
        answers.insert(0, Answer(f"It is a funnel: {', then '.join(stages)}", {"stages": stages}))
    evidence = {
        f"{title(at)}: {value or '(blank)'}": rows
        for at in columns[:_MOST_OFFERED]
        for value, rows in profile.values(at).most_common(4)
    }
    column = title(columns[0]) if columns else ""
    text = text.replace("{}", listed(map(title, columns)), 1)
    raise asking(Question(Ask.DECISION, column, text, [*likelier, *answers, *more], evidence))


def ask_about_later_stages(
    scan: Scan, found: list[int], others: Sequence[int], staged: Sequence[int], decisions: Decisions
) -> None:
    """Passing over an unfamiliar stage would merge two steps, or stop short of the decision."""
    header, last = scan.table.header, found[-1]
    others = [at for at in others if could_decide(header[at])]
    marked = [at for at in others if could_mark_a_stage(scan, at)]
    _ask_about_stages_between(scan, found, marked)
    if len(found) > 1 and (fuller := [at for at in staged if len(stage_names(scan.filled(at))) > len(found) + 1]):
        text = f"{quoted(header[fuller[0]])} names more stages than have a column of their own."
        ask_which(scan, [last], text, found, ways_to_read(scan, fuller, decisions))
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
            ask_which(scan, [last], text, likelier=ways)
        ask_which(scan, [last], text, more=ways)
    elif len(found) == 1:
        _ask_about_furthest_stages(scan, last, [at for at in staged if could_be_furthest(scan, at)], decisions)


def _ask_about_furthest_stages(scan: Scan, outcome: int, columns: Sequence[int], decisions: Decisions) -> None:
    telling = [at for at in columns if _tells_of_steps(scan, at)]
    for at in dict.fromkeys([*telling, *columns]):
        _ask_about_offers(scan, outcome, at, decisions)
        _ask_about_hires_short_of_an_offer(scan, outcome, at, decisions)
    if telling:
        title = scan.table.header[telling[0]]
        text = f"{quoted(title)} may show each step. A gap at one step can be lost in {{}} alone."
        _ask_stage_or_outcome(scan, outcome, telling[0], text, decisions)


def _tells_of_steps(profile: Profile, column: int) -> bool:
    is_named_so = headers.is_kind(profile.table.header[column], Header.FURTHEST_STAGE)
    return is_named_so and len(stage_names(profile.filled(column))) > 2


def _ask_about_offers(scan: Scan, outcome: int, stage: int, decisions: Decisions) -> None:
    """By the final status alone, whoever had an offer and did not take it up would be left out."""
    pairs = scan.together(stage, outcome).items()
    offers = [(status, rows) for (name, status), rows in pairs if headers.stage_rank(name) == headers.OFFERED]
    if unseen := sum(rows for status, rows in offers if verdict(status) in (*UNDECIDED, Verdict.ACTIVE)):
        text = f"{quoted(scan.table.title(stage))} shows an offer for {people(unseen)} whom {{}} alone leaves out."
        _ask_stage_or_outcome(scan, outcome, stage, text, decisions)


def _ask_about_hires_short_of_an_offer(scan: Scan, outcome: int, stage: int, decisions: Decisions) -> None:
    """A Hire Date may be the person's, and so stand on their other applications too."""
    dated: Counter[bool] = Counter()
    for (name, day), rows in scan.together(stage, outcome).items():
        if verdict(day) is Verdict.DATE and headers.stage_rank(name) is not None:
            dated[headers.is_final(name)] += rows
    if 0 < dated[False] < dated[True]:
        text = (
            f"{{}} is filled for {people(dated[False])} who had no offer, going by {quoted(scan.table.title(stage))}."
        )
        _ask_stage_or_outcome(scan, outcome, stage, text, decisions)


def _ask_stage_or_outcome(scan: Scan, outcome: int, stage: int, text: str, decisions: Decisions) -> None:
    # Whoever was hired has no stage before their rejection, so the status must give theirs.
    columns = [outcome, stage] if headers.is_kind(scan.table.header[stage], Header.EARLIER_STAGE) else [stage]
    ways = [answer for answer in ways_to_read(scan, columns, decisions) if "outcome" not in answer.options]
    ask_which(scan, [outcome], text, likelier=ways)


def could_decide(title: str) -> bool:
    is_of_leaving = hint(title) in (Hint.LEFT, Hint.DECLINED_OFFER)
    return not (is_of_leaving or headers.is_kind(title, *_NOT_DECISIONS) or headers.attribute_kind(title))


def _is_conclusive(profile: Profile, column: int) -> bool:
    title = profile.table.header[column]
    if headers.is_rejection(title):  # those with no mark may be at any stage
        return False
    return headers.is_adverse(title) or any(map(headers.is_final, [title, *profile.filled(column)]))


def _ask_about_stages_between(scan: Scan, found: list[int], marked: Sequence[int]) -> None:
    inside = [at for at in marked if min(found) < at < max(found)]
    if between := [at for at in inside if is_nested(scan, max(other for other in found if other < at), at)]:
        text = f"{listed(map(scan.table.title, between))} may be a stage too."
        ask_which(scan, found[-1:], text, sorted(found + between))


def _ask_about_a_step(
    scan: Scan, step: int, later: Sequence[int], staged: Sequence[int], funnel: Sequence[int], decisions: Decisions
) -> None:
    if later or staged:
        title = scan.table.title
        text = (
            f"{quoted(title(step))} may be only a step on the way, with the decision in "
            f"{listed(map(title, [*later, *staged]))}."
        )
        ask_which(scan, [*later, step], text, funnel, ways_to_read(scan, staged, decisions))


def _could_follow(profile: Profile, stage: int, column: int) -> bool:
    """A column of statuses, or one with a value that only some of those who reached the stage have."""
    filled = profile.filled(column)
    if not 0 < len(filled) <= _FEW_VALUES or go_together(profile, stage, column):
        return False
    if headers.is_kind(profile.table.header[column], Header.OUTCOME) or any(
        hint(value) >= Hint.REJECTED for value in filled
    ):
        return len(profile.values(column)) > 1
    share = yeses(profile, stage) / profile.values(stage).total()
    elsewhere = {value.strip() for mark, value in profile.together(stage, column) if not is_yes(mark)}
    is_some = len(filled) <= 3 and not headers.is_kind(profile.table.header[column], Header.SOMEONE_ELSE)
    return is_some and any(
        value not in elsewhere and share**rows < _UNLIKELY for value, rows in profile.values(column).items()
    )
