"""Applications that nothing closes, in a log where most others are closed."""

import re
from collections.abc import Iterator

from sheetaudit.errors import people, quoted
from sheetaudit.inputs.people import witnesses
from sheetaudit.inputs.people.applications import Applications
from sheetaudit.inputs.people.progression import MARKS_A_STAGE
from sheetaudit.inputs.people.roles import OPEN
from sheetaudit.inputs.reading.selectors import assignment
from sheetaudit.inputs.vocabulary.dates import A_DATE
from sheetaudit.inputs.vocabulary.statuses import is_a_rejection
from sheetaudit.model.questions import Answer, Ask, Question
from sheetaudit.model.text import words

_FEWEST, _MOST_OPEN = 5, 9  # open applications for each closed one
_OF_LEAVING_A_STAGE = r"\b(?:exit|complet|left|end)"


def questions(applications: Applications) -> Iterator[Question]:
    yield from _without_a_closing_event(applications)
    yield from _without_an_exit_date(applications)


def has_closing_events(applications: Applications) -> bool:
    coding, stage = applications.coding, applications.coding.roles.stage
    if stage is None or not applications.is_log:
        return False
    return any(map(is_a_rejection, coding.grouping.labels.renamed(coding.table.title(stage)).values()))


def _without_an_exit_date(applications: Applications) -> Iterator[Question]:
    """Where most who were turned away have one for their last stage too."""
    coding, last = applications.coding, len(applications.coding.progression.stages) - 1
    for at in witnesses.unused_columns(coding):
        title = coding.table.title(at)
        if not re.search(_OF_LEAVING_A_STAGE, words(title)) or set(coding.scan.filled(at)) != {A_DATE}:
            continue
        is_open = f"{coding.columns['is_stage']} AND {coding.columns['state']} < {last * MARKS_A_STAGE}"
        blanks = coding.scan.seen(at, f"{coding.kept} AND {is_open}").get("", 0)
        ended = (number for (each, _), number in applications.standings().items() if each.reached < last)
        is_settled = any(each.column == at for each in coding.roles.selectors)
        if not is_settled and _FEWEST <= blanks < sum(ended) / 2:
            answers = [
                Answer("They are still waiting", {"withdrawn": (assignment(title, ""),)}),
                Answer(f"{title} does not matter here", {"ignore": (title,)}),
            ]
            text = f"{quoted(title)} is blank in {blanks:,} events, whose people may still be at that stage."
            yield Question(Ask.CONTRADICTION, title, text, answers, {"": blanks})


def _without_a_closing_event(applications: Applications) -> Iterator[Question]:
    coding, stage = applications.coding, applications.coding.roles.stage
    assert stage is not None
    if OPEN in coding.decisions.withdrawn + coding.decisions.adverse or not has_closing_events(applications):
        return
    last, ended = len(coding.progression.stages) - 1, {True: 0, False: 0}
    for (standing, is_closed), number in applications.standings("is_closed").items():
        if standing.reached < last and not standing.is_waiting:
            ended[bool(is_closed)] += number
    if _FEWEST <= ended[False] < _MOST_OPEN * ended[True]:
        title = coding.table.title(stage)
        answers = [
            Answer("They are still waiting", {"withdrawn": (OPEN,)}),
            Answer("They were turned away", {"adverse": (OPEN,)}),
        ]
        text = (
            f"In {quoted(title)}, {ended[True]:,} who got no further have an event such as Rejected. "
            f"{people(ended[False])} have none, and would count as turned away."
        )
        yield Question(Ask.CONTRADICTION, title, text, answers, {"closed": ended[True], "not closed": ended[False]})
