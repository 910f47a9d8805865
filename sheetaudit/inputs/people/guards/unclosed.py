"""People counted as turned away whom nothing marks so, in a file that marks most of the others."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from sheetaudit.errors import listed, people, quoted
from sheetaudit.inputs.people import witnesses
from sheetaudit.inputs.people.applications import Applications
from sheetaudit.inputs.people.guards.contradictions import Account
from sheetaudit.inputs.people.guards.one_sided import not_yet_in_doubt
from sheetaudit.inputs.people.outcomes import Mark, OutcomeColumn
from sheetaudit.inputs.reading.selectors import BLANK, assignment
from sheetaudit.inputs.vocabulary import causes, headers, statuses
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import MARKS, Hint, Verdict
from sheetaudit.model.questions import Answer, Ask, Question

_FEWEST, _MOSTLY, _OFTEN, _MOST_NAMED = 3, 2 / 3, 1 / 10, 30


class _Kind(NamedTuple):
    values: dict[int, str]  # by column
    people: int


def questions(applications: Applications, account: Account) -> Iterator[Question]:
    """In a log, by each application's last event. Elsewhere, an id's rows do not show which of them is the last."""
    coding = applications.coding
    if account.is_loss or (not applications.is_log and _has_rows_to_merge(applications)):
        return
    unused = list(applications.endings) if applications.is_log else witnesses.unused_columns(coding)
    found = {at: _closing(coding.table.title(at), coding.scan.values(at)) for at in unused}
    found |= dict(zip(coding.roles.decided, map(_written_rejections, coding.progression.outcomes), strict=True))
    closing = {at: values for at, values in found.items() if values}
    if closing.keys().isdisjoint(unused):
        return
    closed, unmarked = list[_Kind](), list[_Kind]()
    for standing, values, number in not_yet_in_doubt(applications, list(closing)):
        if standing.reached < len(account.stages) - 1 and Hint.HIRED not in map(statuses.hint, values):
            kind = _Kind(dict(zip(closing, values, strict=True)), number)
            (closed if any(kind.values[at] in closing[at] for at in closing) else unmarked).append(kind)
    # A reason may go unrecorded, but a status is there to say how each application ended.
    is_status = any(_is_a_status(coding.table.title(at), closing[at]) for at in closing.keys() & unused)
    if _size(unmarked) >= _FEWEST and _size(closed) >= (_OFTEN if is_status else _MOSTLY) * _size(closed + unmarked):
        column = min(closing.keys() & unused, key=lambda at: (_size(_alike(closed, unmarked, at)), at))
        yield _question(coding.table.title(column), column, closed, unmarked)


def _has_rows_to_merge(applications: Applications) -> bool:
    is_by_id = applications.coding.roles.id is not None
    return is_by_id and bool(applications.database.rows("SELECT 1 FROM people WHERE n > 1 LIMIT 1"))


def _is_a_status(title: str, closing: Collection[str]) -> bool:
    is_named_so = headers.is_kind(title, Header.OUTCOME, Header.OUTCOME_OF_A_STAGE)
    return is_named_so and any(map(statuses.is_a_rejection, closing))


def _closing(title: str, values: Collection[str]) -> set[str]:
    """The values that say that an application is over."""
    if causes.is_beside_the_point(title) and not headers.is_kind(title, Header.STAGE):
        return set()
    verdicts = {value: statuses.verdict(value) for value in values if statuses.verdict(value) is not Verdict.BLANK}
    if set(verdicts.values()) <= set(MARKS):
        is_a_mark = headers.mentions_loss(title) or headers.is_kind(title, Header.CLOSED, Header.REASON)
        return set(filter(statuses.is_yes, verdicts)) if is_a_mark else set()
    if headers.is_kind(title, Header.REASON):
        return {value for value in verdicts if headers.stage_rank(value) is None}
    if any(statuses.hint(value) is Hint.REJECTED or verdicts[value] is Verdict.UNFAVORABLE for value in verdicts):
        return {value for value in verdicts if statuses.is_negative(value) or verdicts[value] is Verdict.UNFAVORABLE}
    return set()


def _written_rejections(column: OutcomeColumn) -> set[str]:
    """A bare No under Hired may be only "not yet"."""
    noes = (value for value, mark in column.marks.items() if mark is Mark.NO)
    return {value.strip() for value in noes if column.verdicts[value] is not Verdict.NO}


def _size(kinds: Collection[_Kind]) -> int:
    return sum(kind.people for kind in kinds)


def _alike(closed: Collection[_Kind], unmarked: Collection[_Kind], column: int) -> list[_Kind]:
    """Those who were turned away, and whom an option on this column would name too."""
    values = {kind.values[column] for kind in unmarked}
    return [kind for kind in closed if kind.values[column] in values]


def _question(title: str, column: int, closed: Collection[_Kind], unmarked: Collection[_Kind]) -> Question:
    values: Counter[str] = Counter()
    for kind in sorted(unmarked, key=lambda kind: kind.values[column]):
        values[kind.values[column]] += kind.people
    names = [value for value, _ in values.most_common(_MOST_NAMED)]
    text = (
        f"Of those who got no further, {_size(closed):,} are marked as turned away. {people(values.total())} with "
        f"{listed((name or BLANK for name in names), 3)} in {quoted(title)} are not, and may still be waiting."
    )
    answers = [Answer("They were turned away too", {"ignore": (title,)})]
    if _alike(closed, unmarked, column):
        text += " If so, give them a status of their own in the file, since others have the same there."
    else:
        items = tuple(assignment(title, name) for name in names)
        answers.insert(0, Answer("They had no decision, so leave them out of that step's base", {"withdrawn": items}))
        text += " If only some are, give --withdrawn for those, and --ignore too." if len(names) > 1 else ""
    return Question(Ask.CONTRADICTION, title, text, answers, values)
