"""Values of unused columns whose people all ended alike. The burden is on the column, whatever it is called."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sheetaudit.errors import people, quoted
from sheetaudit.inputs.people import witnesses
from sheetaudit.inputs.people.applications import OF_STANDING, Applications
from sheetaudit.inputs.people.guards.contradictions import Account
from sheetaudit.inputs.people.progression import Standing
from sheetaudit.inputs.reading.selectors import BLANK, assignment
from sheetaudit.inputs.vocabulary import causes, statuses
from sheetaudit.inputs.vocabulary.numbers import looks_numeric
from sheetaudit.inputs.vocabulary.statuses import MARKS, Hint, Verdict
from sheetaudit.model.questions import Answer, Ask, Question

Reached = Counter[int]  # people with a decision, by the last stage that they reached
_UNLIKELY, _FEW_VALUES, _MOST_VALUES, _MOST_ASKED = 0.001, 12, 2_000, 8
_ASKED_ALREADY = (Hint.UNCLEAR, Hint.PENDING, Hint.INELIGIBLE, Hint.LEFT, Hint.DECLINED_OFFER)


class Column(NamedTuple):
    title: str
    rows: Mapping[str, int]  # by value, with a decision or not
    reached: Mapping[str, Reached]  # by value
    everybody: Reached


def questions(applications: Applications, account: Account) -> Iterator[Question]:
    """Not for a log, where a row does not say where its person ended."""
    for at in witnesses.unused_columns(applications.coding):
        title = applications.coding.table.title(at)
        if causes.is_beside_the_point(title) or (causes.explains_outcomes(title) and not causes.holds_reasons(title)):
            continue
        reached = _reached(applications, at)
        column = Column(title, applications.coding.scan.values(at), reached, sum(reached.values(), Reached()))
        named = {
            value.strip() for each in applications.coding.overruling if each.column == at for value in each.matched
        }
        doubts = {value: fate for value, fate in _doubts(column, account) if value not in named}
        for value in sorted(doubts, key=lambda value: (-column.reached[value].total(), value))[:_MOST_ASKED]:
            yield _question(column, value, doubts[value], account)


def _reached(applications: Applications, column: int) -> dict[str, Reached]:
    found: dict[str, Reached] = {}
    if 1 < len(applications.coding.scan.together(column)) <= _MOST_VALUES:
        for standing, (value,), number in not_yet_in_doubt(applications, [column]):
            found.setdefault(value, Reached())[standing.reached] += number
    return found


def not_yet_in_doubt(applications: Applications, columns: Sequence[int]) -> Iterator[tuple[Standing, list[str], int]]:
    """Rows with a decision, by their values. Without those whom a column's words already put in doubt."""
    coding = applications.coding
    conditions = [coding.kept] + [
        f"coalesce({applications.columns[each.name]} NOT IN ({', '.join(codes)}), true)"
        for each in applications.witnesses
        if (codes := [str(each.codes[value]) for value, hint in each.hints.items() if hint in _ASKED_ALREADY])
    ]
    keys = [*(applications.columns[name] for name in OF_STANDING), *(f"trim(v{at})" for at in columns)]
    query = f"SELECT sum({coding.weight}), {', '.join(keys)} FROM kinds WHERE {' AND '.join(conditions)} GROUP BY ALL"
    for number, *row in applications.database.rows(query):
        standing = coding.progression.standing(*row[: len(OF_STANDING)])
        if number and not standing.is_waiting:
            yield standing, row[len(OF_STANDING) :], number


def _doubts(column: Column, account: Account) -> Iterator[tuple[str, str]]:
    """Each value in doubt, with how its people are counted."""
    last, everybody = len(account.stages) - 1, column.everybody
    stopped = [value for value, reached in column.reached.items() if max(reached) < last]
    # A column that sets apart all who were turned away only says so again, perhaps with the reasons.
    is_an_echo = sum(column.reached[value].total() for value in stopped) == everybody.total() - everybody[last]
    are_reasons = is_an_echo or causes.holds_reasons(column.title)
    is_a_bare_echo = is_an_echo and len(stopped) == 1
    for value in () if is_a_bare_echo else stopped:
        if _is_a_doubtful_reason(column, value, account) if are_reasons else _is_shut_out(column, value):
            yield value, "let go" if account.is_loss else "turned away"
    spared = [value for value, reached in column.reached.items() if min(reached) == last]
    if account.is_loss and sum(column.reached[value].total() for value in spared) < everybody[last]:
        yield from ((value, "kept") for value in spared if _is_out_of_reach(column, value, last))


def _is_a_doubtful_reason(column: Column, value: str, account: Account) -> bool:
    """Most reasons for a rejection are the employer's, while people leave a job in many ways of their own."""
    if causes.may_be_own_choice(value):
        return True
    if account.is_loss:
        return not causes.explains_outcomes(column.title) and _is_unexplained(column, value)
    return statuses.verdict(value) in (Verdict.YES, Verdict.NO) and _is_shut_out(column, value)


def _is_shut_out(column: Column, value: str) -> bool:
    stage, everybody = max(column.reached[value]), column.everybody
    further = sum(number for reached, number in everybody.items() if reached > stage)
    return _is_beyond_chance(column, value, stage, everybody[stage] / (everybody[stage] + further))


def _is_out_of_reach(column: Column, value: str, last: int) -> bool:
    is_kept = statuses.verdict(value) in (Verdict.FAVORABLE, Verdict.ACTIVE)
    return not is_kept and _is_beyond_chance(column, value, last, column.everybody[last] / column.everybody.total())


def _is_beyond_chance(column: Column, value: str, stage: int, share_ending_there: float) -> bool:
    if len(column.rows) > _FEW_VALUES or causes.explains_outcomes(column.title):
        return False
    return share_ending_there ** column.reached[value][stage] < _UNLIKELY and _is_unexplained(column, value)


def _is_unexplained(column: Column, value: str) -> bool:
    """A blank is a no only beside a yes. Elsewhere it is something that came after the decision."""
    verdict = statuses.verdict(value)
    if verdict is Verdict.BLANK:
        return set(map(statuses.verdict, column.rows)) == {Verdict.YES, Verdict.BLANK}
    if verdict is Verdict.NO and causes.may_be_own_choice(column.title):  # as with Voluntary
        return False
    return verdict in MARKS or not (looks_numeric(value) or causes.is_employers_doing(value))


def _question(column: Column, value: str, fate: str, account: Account) -> Question:
    item, number = (assignment(column.title, value),), column.reached[value].total()
    if account.is_loss:
        out = Answer("They left by themselves, or the decision was not about them", {"exclude": item})
    else:
        out = Answer("They left, are waiting or were never in the running", {"withdrawn": item})
    stays = Answer(f"They were {fate} by the employer", {"ignore": (column.title,)})
    text = (
        f"{account.going_by}, {people(number)} with {quoted(value or BLANK)} in "
        f"{quoted(column.title)} all count as {fate}, without exception. There may have been no decision on them."
    )
    evidence = column.rows if len(column.rows) <= _FEW_VALUES else {value: number}
    return Question(Ask.CONTRADICTION, column.title, text, [out, stays], evidence, value)
