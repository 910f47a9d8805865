"""Where an application begins in an event log, and whether an id holds only one."""

from collections.abc import Iterator

from sheetaudit.errors import plural, quoted
from sheetaudit.inputs.people.applications import SEVERAL_JOBS, Applications
from sheetaudit.inputs.vocabulary import headers
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.model.questions import Answer, Ask, Question

_FEWEST = 5


def questions(applications: Applications, is_inferred: bool) -> Iterator[Question]:
    yield from _without_an_event_for_applying(applications, is_inferred)
    yield from _in_several_requisitions(applications)


def _without_an_event_for_applying(applications: Applications, is_inferred: bool) -> Iterator[Question]:
    """A log of moves has no row for applying, so whoever was turned away at once has only that row."""
    coding, stages = applications.coding, applications.coding.progression.stages
    if (coding.decisions.stages and not is_inferred) or headers.stage_rank(stages[0]) == headers.APPLIED:
        return
    ((ended,),) = applications.database.rows(
        "SELECT count(*) FROM people WHERE is_closed AND NOT is_first AND state = 0"
    )
    if ended >= _FEWEST:
        assert coding.decisions.event and coding.decisions.id
        shape = {"event": coding.decisions.event, "id": coding.decisions.id}
        answers = [
            Answer("Everyone applied first, though no row says so", shape | {"stages": ("Applied", *stages)}),
            Answer(f"Audit only from {stages[0]} on", shape | {"stages": stages}),
        ]
        text = f"{plural(ended, 'application')} ended without reaching {quoted(stages[0])}, and would be left out."
        yield Question(Ask.STAGES, coding.decisions.event, text, answers, {"ended before it": ended})


def _in_several_requisitions(applications: Applications) -> Iterator[Question]:
    """One application's offer would make up for another's rejection."""
    coding = applications.coding
    if coding.roles.by or headers.is_kind(coding.decisions.id or "", Header.APPLICATION_ID):
        return
    for at in [at for at in coding.jobs if at in coding.table.of_kind(Header.REQUISITION)][:1]:
        if f"job{at}" not in coding.columns:
            continue
        ((several,),) = applications.database.rows(f"SELECT count(*) FROM people WHERE job{at} = {SEVERAL_JOBS}")
        if several:
            title = coding.table.title(at)
            answers = [
                Answer("Each is an application of its own", {"by": (title,)}),
                Answer("Count each person once, by the furthest that they got", {"ignore": (title,)}),
            ]
            text = f"The events of {plural(several, 'id')} are under more than one {quoted(title)}."
            yield Question(Ask.IDS, title, text, answers, {"ids": several})
