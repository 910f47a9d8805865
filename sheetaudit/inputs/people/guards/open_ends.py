"""Applications with no closing event, in a log that gives most others one."""

from collections.abc import Iterator

from sheetaudit.errors import people, quoted
from sheetaudit.inputs.people.applications import Applications
from sheetaudit.inputs.people.roles import OPEN
from sheetaudit.inputs.people.stages import is_a_rejection
from sheetaudit.model.questions import Answer, Ask, Question

_FEWEST = 5


def questions(applications: Applications) -> Iterator[Question]:
    coding, stage = applications.coding, applications.coding.roles.stage
    assert stage is not None
    if OPEN in coding.decisions.withdrawn + coding.decisions.adverse or not any(
        map(is_a_rejection, coding.scan.filled(stage))
    ):
        return
    last, ended = len(coding.progression.stages) - 1, {True: 0, False: 0}
    for (standing, is_closed), number in applications.standings("is_closed").items():
        if standing.reached < last and not standing.is_waiting:
            ended[bool(is_closed)] += number
    if _FEWEST <= ended[False] < ended[True]:
        title = coding.table.title(stage)
        answers = [
            Answer("They are still waiting", {"withdrawn": (OPEN,)}),
            Answer("They were turned away", {"adverse": (OPEN,)}),
        ]
        text = (
            f"In {quoted(title)}, most who got no further have an event such as Rejected. {people(ended[False])} have "
            "none, and would count as turned away."
        )
        yield Question(Ask.CONTRADICTION, title, text, answers, {"closed": ended[True], "not closed": ended[False]})
