"""Values of unused columns whose people all ended alike. The burden is on the column, whatever it is called."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sheetaudit.errors import listed, people, quoted
from sheetaudit.inputs.people import witnesses
from sheetaudit.inputs.people.applications import OF_STANDING, Applications
from sheetaudit.inputs.people.coding import Coding
from sheetaudit.inputs.people.guards.contradictions import Account
from sheetaudit.inputs.people.progression import Standing
from sheetaudit.inputs.people.stages import is_on_the_way
from sheetaudit.inputs.reading.selectors import BLANK, assignment
from sheetaudit.inputs.vocabulary import causes, headers, statuses
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.numbers import looks_numeric
from sheetaudit.inputs.vocabulary.statuses import MARKS, Hint, Verdict
from sheetaudit.model.questions import Answer, Ask, Question

Reached = Counter[int]  # people with a decision, by the last stage that they reached
_UNLIKELY, _FEW_VALUES, _MOST_VALUES, _MOST_ASKED = 0.001, 12, 2_000, 12
_ASKED_ALREADY = (Hint.UNCLEAR, Hint.PENDING, Hint.INELIGIBLE, Hint.LEFT, Hint.DECLINED_OFFER)


class Column(NamedTuple):
    title: str
    rows: Mapping[str, int]  # by value, with a decision or not
    reached: Mapping[str, Reached]  # by value
    everybody: Reached
    is_mixed: bool  # so that an unfamiliar reason may be either side's


def questions(applications: Applications, account: Account) -> Iterator[Question]:
    """In a log, each application is judged by its last event."""
    coding = applications.coding
    for at in applications.endings if applications.is_log else witnesses.unused_columns(coding):
        title = coding.table.title(at)
        if causes.is_beside_the_point(title) or (causes.explains_outcomes(title) and not causes.holds_reasons(title)):
            continue
        if witnesses.is_where_they_stopped(coding, at):
            continue
        reached, is_mixed = _reached(applications, at), _mixes_both_sides(coding, at)
        column = Column(title, coding.scan.values(at), reached, sum(reached.values(), Reached()), is_mixed)
        named = {value.strip() for each in coding.overruling if each.column == at for value in each.matched}
        doubts = {value: fate for value, fate in _doubts(column, account) if value not in named}
        values = sorted(doubts, key=lambda value: (-column.reached[value].total(), value))
        yield from (_question(column, [value], doubts[value], account) for value in values[:_MOST_ASKED])
        for fate in sorted({doubts[value] for value in values[_MOST_ASKED:]}):
            yield _question(column, [value for value in values[_MOST_ASKED:] if doubts[value] == fate], fate, account)


def _mixes_both_sides(coding: Coding, column: int) -> bool:
    """Whether candidates' own reasons may stand among the employer's, with no other column to tell them apart."""
    if any(each.column == column and not all(map(is_on_the_way, each.matched)) for each in coding.withdrawn):
        return True
    scan, title = coding.scan, coding.table.title
    for at in scan.plan.texts:
        is_status = at != column and (at in coding.roles.taken or headers.is_kind(title(at), Header.STATUS))
        says_left = is_status and any(statuses.hint(value) is Hint.LEFT for value in scan.filled(at))
        if says_left or (at != column and headers.is_kind(title(at), Header.WITHDRAWN, Header.WHY_THEY_LEFT)):
            return False
    reasons = [value for value in scan.filled(column) if not is_on_the_way(value)]
    return any(map(causes.may_be_own_choice, reasons)) or any(map(causes.is_about_terms, reasons))


def _reached(applications: Applications, column: int) -> dict[str, Reached]:
    found: dict[str, Reached] = {}
    if 1 < len(applications.coding.scan.together(column)) <= _MOST_VALUES:
        for standing, (value,), number in not_yet_in_doubt(applications, [column]):
            found.setdefault(value, Reached())[standing.reached] += number
    return found


def not_yet_in_doubt(applications: Applications, columns: Sequence[int]) -> Iterator[tuple[Standing, list[str], int]]:
    """People with a decision, by their values. Without those whom a column's words already put in doubt."""
    coding, is_log = applications.coding, applications.is_log
    sql = {name: name for name in applications.columns} if is_log else applications.columns
    conditions = [
        f"coalesce({sql[each.name]} NOT IN ({', '.join(codes)}), true)"
        for each in applications.witnesses
        if (codes := [str(each.codes[value]) for value, hint in each.hints.items() if hint in _ASKED_ALREADY])
    ]
    keys = [*(sql[name] for name in OF_STANDING), *(f"ending{at}" if is_log else f"v{at}" for at in columns)]
    weight, source, kept = ("people", "people", "reason IS NULL") if is_log else (coding.weight, "kinds", coding.kept)
    query = f"SELECT sum({weight}), {', '.join(keys)} FROM {source} WHERE {' AND '.join([kept, *conditions])}"
    for number, *row in applications.database.rows(f"{query} GROUP BY ALL"):
        standing, values = coding.progression.standing(*row[: len(OF_STANDING)]), row[len(OF_STANDING) :]
        if number and not standing.is_waiting and None not in values:
            if is_log:
                values = [applications.endings[at][code] for at, code in zip(columns, values, strict=True)]
            yield standing, [value.strip() for value in values], number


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
    if (verdict := statuses.verdict(value)) is None:
        return column.is_mixed and not causes.is_ground_for_rejection(value)
    return verdict in (Verdict.YES, Verdict.NO) and _is_shut_out(column, value)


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


def _question(column: Column, values: Sequence[str], fate: str, account: Account) -> Question:
    items = tuple(assignment(column.title, value) for value in values)
    sizes = {value: column.reached[value].total() for value in values}
    if account.is_loss:
        out = Answer("They left by themselves, or the decision was not about them", {"exclude": items})
    else:
        out = Answer("They left, are waiting or were never in the running", {"withdrawn": items})
    stays = Answer(f"They were {fate} by the employer", {"ignore": (column.title,)})
    who = (
        f"{people(sum(sizes.values()))} with {listed((each or BLANK for each in values), 3)} in {quoted(column.title)}"
    )
    text = f"{account.going_by}, {who} all count as {fate}, without exception. There may have been no decision on them."
    if causes.holds_reasons(column.title):
        text = f"{account.going_by}, {who} count as {fate}. That may have been the employer's decision, or their own."
    if len(values) > 1:
        text += " If that holds only for some of these values, name those, and give --ignore too."
    evidence = column.rows if len(column.rows) <= _FEW_VALUES else sizes
    return Question(Ask.CONTRADICTION, column.title, text, [out, stays], evidence, values[0])
