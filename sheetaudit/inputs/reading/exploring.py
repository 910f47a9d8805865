"""All of a file's questions at once.

Some questions stop an attempt, since nothing more can be read until they are settled. Each of their answers is then
tried, to learn what would be asked next.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import field, replace
from typing import Any

from sheetaudit.errors import InputError
from sheetaudit.inputs.assemble import Tallies
from sheetaudit.inputs.reading.request import Request
from sheetaudit.model.decisions import NONE, OPTIONS, repeats
from sheetaudit.model.frozen import frozen
from sheetaudit.model.questions import Answer, Ask, Question

_MOST_ATTEMPTS = 40


@frozen
class Reading:
    """How a file was read. It has either tallies or open questions."""

    recognized: dict[str, Any] = field(default_factory=dict)
    questions: Sequence[Question] = ()
    tallies: Tallies | None = None


Attempt = Callable[[Request], Reading]


def explore(attempt: Attempt, request: Request) -> Reading:
    reading = _explored(attempt, request, iter(range(_MOST_ATTEMPTS)))
    lapsed = {item for question in reading.questions if question.about is Ask.STORED for item in question.evidence}
    questions = [
        replace(
            question,
            answers=[_ready_to_add(answer, request, lapsed) for answer in question.answers],
            after=tuple(_ready_to_add(answer, request, lapsed) for answer in question.after),
        )
        for question in reading.questions
    ]
    return replace(reading, questions=questions)


def _explored(attempt: Attempt, request: Request, allowance: Iterator[int]) -> Reading:
    try:
        return attempt(request)
    except InputError as error:
        if not error.questions:
            raise
        (question,) = error.questions
    branches = []
    for answer, _ in zip(question.answers, allowance, strict=False):
        answered = request.answered(answer)
        try:
            if answered.decisions != request.decisions:
                branches.append((answer, _explored(attempt, answered, allowance)))
        except InputError:
            continue  # whoever gives this answer will see the error
    readings = [reading for _, reading in branches]
    recognized = dict(readings[0].recognized) if readings else {}
    agreed = {key: value for key, value in recognized.items() if all(r.recognized.get(key) == value for r in readings)}
    return Reading(agreed, [question, *_following(branches)])


def _following(branches: Sequence[tuple[Answer, Reading]]) -> list[Question]:
    """A question that every answer leads to is asked outright."""
    following = []
    for answer, reading in branches:
        for question in reading.questions:
            if not all(question in other.questions for _, other in branches):
                following.append(replace(question, after=(answer, *question.after)))
            elif question not in following:
                following.append(question)
    return following


def _ready_to_add(answer: Answer, request: Request, lapsed: set[str]) -> Answer:
    """An option replaces a decisions file's, so it must repeat what that file has. What was typed need not be."""
    given, options = request.decisions.given(), dict(answer.options)
    for key, value in answer.options.items():
        if not repeats(OPTIONS[key]):
            if key not in request.stored and given.get(key) == (value if isinstance(value, str) else list(value)):
                del options[key]
            continue
        items = (value,) if isinstance(value, str) else value
        if key in request.stored:
            kept = [item for item in [*given.get(key, []), *items] if item not in lapsed and item != NONE]
            options[key] = tuple(dict.fromkeys(kept)) or (NONE,)
        elif not (fresh := tuple(item for item in items if item not in given.get(key, []))):
            del options[key]
        else:
            options[key] = fresh
    return replace(answer, options=options or answer.options)
