"""People whom the reading counts in one way, while another column says something else of them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from sheetaudit.errors import listed, people, quoted
from sheetaudit.inputs.people.progression import Standing
from sheetaudit.inputs.people.witnesses import Witness
from sheetaudit.inputs.reading.selectors import BLANK, assignment
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.dates import A_DATE
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import Hint, Verdict
from sheetaudit.model.questions import Answer, Ask, Question

Said = Mapping[tuple[Standing, str], int]
_MOST_VALUES = 200


class Account(NamedTuple):
    """What a reading takes the decision to be."""

    stages: Sequence[str]
    success: Sequence[str]  # the last stage, and the favorable words in its column
    is_inferred: bool = False
    is_funnel: bool = False
    is_in_words: bool = False
    is_loss: bool = False  # such as a layoff, where the favorable outcome is to be spared
    is_of_employees: bool = False
    has_ids: bool = False
    marks_rejections: bool = False  # so that to have no mark is favorable

    @property
    def going_by(self) -> str:
        return f"Going by {'the stages up to ' if self.is_funnel else ''}{quoted(self.stages[-1])}"

    @property
    def counts_offers(self) -> bool:
        """Whether an offer is the favorable outcome of a single decision."""
        return not self.is_funnel and headers.OFFERED in map(headers.stage_rank, self.success)

    @property
    def is_final(self) -> bool:
        return any(map(headers.is_final, [*self.success, *self.stages[1:]]))


class Clash(Enum):
    NO_DECISION = "are counted as turned away, but may have left or still be waiting"
    LEFT_AFTER_OFFER = "are counted as turned away after their offer, but seem to have declined it or left"
    INELIGIBLE = "are in the base, but may never have been in the running"
    LEFT_UNHARMED = "are counted as kept, but may have left before the decision"
    NOT_YET_REJECTED = "are counted as selected, but may have left or still be waiting"
    STILL_EMPLOYED = "are counted as let go, but seem to be employed"
    DECLINED = "are not counted as selected, but seem to have had an offer"
    TURNED_AWAY = "are not counted as turned away, but seem to have been"
    SELECTED = "are not counted as selected, but seem to have been"


class Kind(NamedTuple):
    """People who ended alike, and of whom every witness says the same."""

    standing: Standing
    values: Mapping[int, str]  # by the witness's column
    people: int


class Doubt(NamedTuple):
    witness: Witness
    clash: Clash
    kinds: frozenset[int]  # by position
    values: Counter[str]
    is_whole: bool  # nobody else has these values


def questions(account: Account, witnesses: Sequence[Witness], kinds: Sequence[Kind]) -> Iterator[Question]:
    """People are asked about once, though several columns say the same of them."""
    doubts = [doubt for witness in witnesses for doubt in _doubts(account, witness, kinds)]
    echoes: dict[int, list[Doubt]] = {}
    for at in sorted(range(len(doubts)), key=lambda at: -len(doubts[at].kinds)):
        wider = next((other for other in echoes if _settles(account, doubts[other], doubts[at])), None)
        if wider is None:
            echoes[at] = []
        else:
            echoes[wider].append(doubts[at])
    for at in sorted(echoes):
        yield _question(account, doubts[at], echoes[at])


def _settles(account: Account, wider: Doubt, other: Doubt) -> bool:
    are_rivals = _is_rival(account, wider) or _is_rival(account, other)
    return wider.clash is other.clash and other.kinds <= wider.kinds and not are_rivals


def _is_rival(account: Account, doubt: Doubt) -> bool:
    return account.is_inferred and doubt.witness.is_a_decision and doubt.clash in (Clash.TURNED_AWAY, Clash.SELECTED)


def _doubts(account: Account, witness: Witness, kinds: Sequence[Kind]) -> Iterator[Doubt]:
    said = {at: kind.values[witness.column] for at, kind in enumerate(kinds) if witness.column in kind.values}
    clashes = {at: clash for at in said if (clash := _clash(account, witness, kinds[at].standing, said[at]))}
    # A way of leaving that only those with an offer have is a declined offer, which is not like other withdrawals.
    offers = {at for at, stage in enumerate(account.stages) if headers.stage_rank(stage) == headers.OFFERED}
    before_an_offer = {said[at] for at in clashes if kinds[at].standing.reached not in offers}
    for at, clash in clashes.items():
        if clash is Clash.NO_DECISION and witness.hints[said[at]] is Hint.LEFT and said[at] not in before_an_offer:
            clashes[at] = Clash.LEFT_AFTER_OFFER
    for clash in Clash:
        if found := [at for at in clashes if clashes[at] is clash]:
            values: Counter[str] = Counter()
            for at in found:
                values[said[at].strip()] += kinds[at].people
            is_whole = all(at in found for at, value in said.items() if value.strip() in values)
            yield Doubt(witness, clash, frozenset(found), values, is_whole)


def _clash(account: Account, witness: Witness, standing: Standing, value: str) -> Clash | None:
    is_selected = standing.reached == len(account.stages) - 1
    # In the decision's own column a declined offer is favorable, so it must not go unseen in another.
    is_unsettled = account.is_inferred and account.is_final and not (account.is_funnel or account.is_loss)
    if (account.counts_offers or is_unsettled) and not is_selected and _shows_an_offer(witness, value, standing):
        return Clash.DECLINED
    if standing.is_waiting and not standing.is_unsaid:
        return None
    return _of_those_decided(account, witness, standing, value)


def _shows_an_offer(witness: Witness, value: str, standing: Standing) -> bool:
    """For someone turned away, a bare Offer may be one that was rescinded."""
    hint, ranks = witness.hints[value], map(headers.stage_rank, (value, witness.title))
    return hint is Hint.DECLINED_OFFER or (standing.is_waiting and hint is Hint.PASSED and headers.OFFERED in ranks)


def _of_those_decided(account: Account, witness: Witness, standing: Standing, value: str) -> Clash | None:
    hint, is_selected = witness.hints[value], standing.reached == len(account.stages) - 1
    if is_selected and not account.is_loss and hint is Hint.INELIGIBLE and "cancel" in value.casefold():
        return Clash.TURNED_AWAY
    only_if = {
        Hint.HAS_A_REASON: (Clash.TURNED_AWAY, standing.is_unsaid),
        Hint.EMPLOYED: (Clash.STILL_EMPLOYED, account.is_loss and not is_selected and not standing.is_waiting),
        Hint.INELIGIBLE: (Clash.INELIGIBLE, not standing.is_waiting and (account.is_loss or not is_selected)),
    }
    if hint in only_if:
        clash, applies = only_if[hint]
        return clash if applies else None
    if hint in (Hint.REJECTED, Hint.LET_GO):
        is_about_this = (hint is Hint.LET_GO) == account.is_loss
        is_spared = standing.is_unsaid or (is_selected and _is_the_same_decision(account, witness))
        return Clash.TURNED_AWAY if is_about_this and is_spared else None
    if is_selected:
        return _of_those_selected(account, hint)
    if hint in (Hint.HIRED, Hint.PASSED):
        return Clash.SELECTED if _shows_selection(account, witness, value) else None
    return None if standing.is_waiting else _of_those_turned_away(account, witness, standing, value)


def _of_those_selected(account: Account, hint: Hint) -> Clash | None:
    if account.is_loss:
        return Clash.LEFT_UNHARMED if hint is Hint.LEFT else None
    return Clash.NOT_YET_REJECTED if account.marks_rejections and hint in (Hint.LEFT, Hint.PENDING) else None


def _is_the_same_decision(account: Account, witness: Witness) -> bool:
    """Someone who passed a step that the user named may well be rejected later. And naming one rival settles that."""
    if account.is_inferred:
        return True
    return (account.is_final or account.is_loss) and not (account.is_in_words and witness.is_a_decision)


def _shows_selection(account: Account, witness: Witness, value: str) -> bool:
    if account.is_loss:
        return False
    if witness.hints[value] is Hint.PASSED:
        is_rival = headers.is_kind(witness.title, Header.OUTCOME) and witness.is_a_decision
        return account.is_inferred and is_rival and headers.stage_rank(value) != headers.OFFERED
    is_a_step = account.is_funnel or (headers.stage_rank(account.stages[-1]) or headers.SELECTED) < headers.SELECTED
    return is_a_step or _is_the_same_decision(account, witness)


def _of_those_turned_away(account: Account, witness: Witness, standing: Standing, value: str) -> Clash | None:
    hint = witness.hints[value]
    if hint is Hint.DECLINED_OFFER:
        had_offer = (headers.stage_rank(account.stages[standing.reached]) or 0) >= headers.OFFERED
        return None if had_offer else Clash.DECLINED
    if hint is Hint.UNCLEAR:
        return Clash.NO_DECISION if account.is_final and not account.is_loss else None
    if hint is Hint.PENDING and (account.is_loss or _means_employed(account, witness, value)):
        return None
    return Clash.NO_DECISION


def _means_employed(account: Account, witness: Witness, value: str) -> bool:
    """Beside Rejected, Active is the status of an application."""
    is_of_applications = Hint.REJECTED in witness.hints.values()
    is_active = statuses.verdict(value) is Verdict.ACTIVE or headers.is_kind(witness.title, Header.OPEN, Header.CLOSED)
    return account.is_of_employees and is_active and not is_of_applications


def _may_be_hires(doubt: Doubt) -> bool:
    """As with Preboarding, which is neither a stage nor a known way to wait."""
    return all(value and not statuses.hint(value) and headers.stage_rank(value) is None for value in doubt.values)


def _names(doubt: Doubt) -> list[str]:
    common = (value for value, _ in doubt.values.most_common(_MOST_VALUES))
    return list(dict.fromkeys(A_DATE if statuses.verdict(value) is Verdict.DATE else value for value in common))


def _items(doubt: Doubt) -> tuple[str, ...]:
    return tuple(assignment(doubt.witness.title, name) for name in _names(doubt))


def _question(account: Account, doubt: Doubt, echoes: Sequence[Doubt]) -> Question:
    title, clash, values = doubt.witness.title, doubt.clash, doubt.values
    others = [echo.witness.title for echo in echoes]
    names, items = _names(doubt), _items(doubt)
    # In a log, --exclude would take out single events.
    option = "withdrawn" if account.has_ids and not account.is_loss else "exclude"
    left_out = Answer("Leave them out of the audit", {option: items})
    answers = {
        Clash.NO_DECISION: [
            Answer("They had no decision, so leave them out of that step's base", {"withdrawn": items})
        ],
        Clash.LEFT_AFTER_OFFER: [
            Answer("They count as having had an offer, and are left out of the next step's base", {"withdrawn": items})
        ],
        Clash.INELIGIBLE: [left_out],
        Clash.LEFT_UNHARMED: [left_out],
        Clash.NOT_YET_REJECTED: [Answer(left_out.meaning, {"exclude": items})],
        Clash.STILL_EMPLOYED: [Answer("They were kept, or the date is of an earlier job", {"selected": items})],
        Clash.DECLINED: [Answer("An offer is the favorable outcome", {"selected": items}), left_out],
        Clash.TURNED_AWAY: [Answer("They were turned away in the end", {"adverse": items})],
        Clash.SELECTED: [Answer("They were selected in the end", {"selected": items})],
    }[clash]
    if clash is Clash.INELIGIBLE and doubt.is_whole and not (account.is_loss or account.has_ids):
        # Unlike --ignore, this leaves the column's other values to be asked about.
        answers.append(Answer("They were turned away", {"adverse": items}))
    if clash is Clash.NO_DECISION and _may_be_hires(doubt):
        answers.append(Answer("They were selected", {"selected": items}))
    for echo in (echo for echo in echoes if clash is Clash.NO_DECISION and echo.kinds < doubt.kinds):
        meaning = (
            f"Only those with {listed((name or BLANK for name in _names(echo)), 3)} in {echo.witness.title} had none"
        )
        answers.append(Answer(meaning, {"withdrawn": _items(echo), "ignore": (title,)}))
    subject = f"{' and '.join([title, *others])} {'do' if others else 'does'}"
    answers.append(Answer(f"{subject} not matter here", {"ignore": (title, *others)}))
    is_rival = _is_rival(account, doubt)
    if is_rival:
        answers.insert(0, Answer(f"The decision is in {title}", {"outcome": title}))
    text = (
        f"{account.going_by}, {people(values.total())} with "
        f"{listed((name or BLANK for name in names), 3)} in "
        f"{quoted(title)} {clash.value}."
    )
    if others:
        text += f" So it seems from {listed(others)} too, for some or all of them."
    return Question(Ask.DECISION if is_rival else Ask.CONTRADICTION, title, text, answers, values)


def passed_then_rejected(
    account: Account, witness: Witness, said: Said, favorable: tuple[str, ...]
) -> Iterator[Question]:
    """Of applications with several rows, where the decision's own column has both a pass and a no."""
    values: Counter[str] = Counter()
    for (standing, value), number in said.items():
        if standing.reached == len(account.stages) - 1:
            values[value.strip()] += number
    if values:
        noes = tuple(assignment(witness.title, value) for value in witness.hints)
        answers = [
            Answer("A no on any row means not selected", {"adverse": noes}),
            Answer("A pass on any row means selected", {"selected": favorable}),
        ]
        text = (
            f"In {quoted(witness.title)}, {people(values.total())} have {listed(favorable, 3)} on one row and "
            f"{listed(values, 3)} on another."
        )
        yield Question(Ask.CONTRADICTION, witness.title, text, answers, values)
