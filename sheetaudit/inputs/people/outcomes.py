"""What each value of an outcome, a stage or a truth column means."""

from collections.abc import Callable, Collection, Mapping
from enum import IntEnum

from sheetaudit.errors import InputError, listed, plural, quoted
from sheetaudit.inputs import headers, values
from sheetaudit.inputs.dates import looks_like_date
from sheetaudit.inputs.people.raw import Seen
from sheetaudit.inputs.people.reducing import A_DATE
from sheetaudit.inputs.selectors import matching, same
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.text import tidy, words

Refuse = Callable[[str, str], InputError]
_COMMON, _MOST_SHOWN = 10, 12


class Answer(IntEnum):
    """In rising order of what it settles, so that the greatest among an application's rows holds."""

    BLANK = 0
    WAITING = 1
    LEFT = 2
    NO = 3
    YES = 4


def answers(
    title: str,
    seen: Mapping[str, Seen],
    named: Mapping[str, Answer],
    otherwise: Answer | None,
    is_stage: bool,
    refuse: Refuse,
) -> dict[str, Answer]:
    """YES is the favorable outcome. `named` holds what the options say, and `otherwise` what they imply of the rest."""
    verdicts = {value: "date" if value == A_DATE or looks_like_date(value) else values.verdict(value) for value in seen}
    is_adverse = headers.is_adverse(title)
    yes, no = (Answer.NO, Answer.YES) if is_adverse else (Answer.YES, Answer.NO)
    is_about_hiring = any(
        word in words(value) for value in [title, *seen] for word in ("hire", "reject", "offer", "select")
    )
    is_after_offer = is_stage and (headers.stage_rank(title) or 0) > headers.OFFERED
    decided = {"yes": yes, "no": no, "favorable": Answer.YES, "unfavorable": Answer.NO}
    regardless = {"withdrawn": Answer.LEFT, "pending": Answer.WAITING, "blank": Answer.BLANK, "date": yes}
    regardless["declined offer"] = Answer.LEFT if is_after_offer else Answer.YES
    (regardless if is_about_hiring else decided)["active"] = Answer.WAITING if is_about_hiring else Answer.YES
    meant = {}
    for value, verdict in verdicts.items():
        if words(value) == "declined" and headers.stage_rank(title) == headers.OFFERED:
            verdict = "declined offer"
        answer = named.get(value, regardless.get(verdict or "", otherwise or decided.get(verdict or "")))
        if answer is None and seen[value].deciding:
            known = listed(tidy(other) for other in seen if other != A_DATE and seen[other].rows)
            advice = "Name the favorable values with --selected, or the others with --adverse"
            raise refuse(value, f"is not understood as yes or no. {advice}. The values are {known}")
        meant[value] = Answer.WAITING if answer is None else answer
    # Where only one side is ever written, a blank is the other side. Beside both, it is no decision.
    is_inverted = is_adverse if otherwise is None else otherwise is Answer.YES
    if (Answer.YES if is_inverted else Answer.NO) in meant.values():
        blank = Answer.WAITING
    else:
        blank = Answer.YES if is_inverted else Answer.BLANK
    return {value: blank if answer is Answer.BLANK else answer for value, answer in meant.items()}


def named_answers(
    seen: Mapping[str, Seen], title: str, decisions: Decisions, inherited: frozenset[str]
) -> tuple[dict[str, Answer], Answer | None]:
    favorable = matching(seen, decisions.selected, "selected", title, "selected" in inherited)
    unfavorable = matching(seen, decisions.adverse, "adverse", title, "adverse" in inherited)
    if both := favorable & unfavorable:
        raise InputError(f"{quoted(min(both))} is named by both --selected and --adverse.")
    named = dict.fromkeys(favorable, Answer.YES) | dict.fromkeys(unfavorable, Answer.NO)
    if bool(decisions.selected) == bool(decisions.adverse):
        return named, None
    return named, Answer.NO if decisions.selected else Answer.YES


def in_words(meant: Mapping[str, Answer], seen: Mapping[str, Seen], named: Collection[str]) -> str:
    def shown(value: str) -> str | None:
        """Free text may name people, so only usual words, common values and those in the options are given."""
        if value == A_DATE or looks_like_date(value):
            return "a date"
        is_usual = values.verdict(value) not in (None, "withdrawn", "pending") or words(value) in (
            "withdrawn",
            "pending",
        )
        return (tidy(value) or "blank") if is_usual or value in named or seen[value].rows >= _COMMON else None

    parts = []
    kinds = {"Favorable": [Answer.YES], "Not": [Answer.NO, Answer.BLANK], "No decision": [Answer.WAITING, Answer.LEFT]}
    for kind, wanted in kinds.items():
        found = [shown(value) for value, answer in meant.items() if answer in wanted and seen[value].deciding]
        names = sorted({same(name): name for name in found if name}.values())[:_MOST_SHOWN]
        others = len({same(name) for name in found if name}) - len(names) + found.count(None)
        names += [plural(others, "other value")] * bool(others)
        parts += [f"{kind}: {', '.join(names)}."] * bool(names)
    return " ".join(parts)


def stage_order(
    names: Mapping[str, str], seen: Mapping[str, Seen], decisions: Decisions, title: str
) -> tuple[str, ...]:
    if decisions.stages:
        if len(decisions.stages) < 2:
            raise InputError("--stages must name at least two stages, starting with the one that everybody is in.")
        if unfavorable := list(filter(headers.is_adverse, decisions.stages)):
            raise InputError(f"{quoted(unfavorable[0])} is not a stage reached. Leave it out of --stages.")
        return tuple(map(tidy, decisions.stages))
    found = {names[value] for value in seen if seen[value].deciding and values.verdict(value) != "declined offer"}
    ranks = {name: rank for name in found if (rank := headers.stage_rank(name)) is not None}
    if len(set(ranks.values())) < max(2, len(found)):
        raise InputError(
            f"Give the order of the stages with --stages A,B,C. {quoted(title)} holds {listed(sorted(found), 30)}."
        )
    return tuple(sorted(ranks, key=ranks.__getitem__))


def stage_numbers(
    names: Mapping[str, str], seen: Mapping[str, Seen], stages: tuple[str, ...], title: str, refuse: Refuse
) -> dict[str, int | None]:
    numbers = {same(stage): number for number, stage in enumerate(stages)}
    offer = next((number for number, stage in enumerate(stages) if headers.stage_rank(stage) == headers.OFFERED), None)
    meant = {}
    for value, name in names.items():
        meant[value] = numbers.get(same(name), offer if values.verdict(name) == "declined offer" else None)
        if meant[value] is None and seen[value].deciding:
            pair = quoted(f"{title}={tidy(value)}")
            raise refuse(
                value,
                f"is not one of the stages ({listed(stages, 20)}). Add it to --stages, count it as one of them with "
                f"--merge {quoted(f'{title}:{tidy(value)}={stages[0]}')}, or add --withdrawn {pair} or "
                f"--exclude {pair}",
            )
    return meant


def truths(
    title: str, seen: Mapping[str, Seen], decisions: Decisions, inherited: frozenset[str], refuse: Refuse
) -> dict[str, int | None]:
    """1 for qualified, 0 for not, and None for not known."""
    qualified = matching(seen, decisions.qualified, "qualified", title, "qualified" in inherited)
    meant: dict[str, int | None] = {}
    for value in seen:
        said = values.truth(value)
        if decisions.qualified and (value in qualified or said != "blank"):
            said = "yes" if value in qualified else "no"
        if said is None and seen[value].rows:
            known = listed(tidy(other) for other in seen if seen[other].rows)
            raise refuse(
                value,
                f"is not understood. Name the values that mean qualified with --qualified. The values are {known}",
            )
        meant[value] = {"yes": 1, "no": 0}.get(said or "")
    return meant
