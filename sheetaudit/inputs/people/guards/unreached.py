"""Rows of an event log that list a stage without anyone having reached it."""

import re
from collections.abc import Iterator

from sheetaudit.errors import listed, plural, quoted
from sheetaudit.inputs.people import witnesses
from sheetaudit.inputs.people.coding import Coding
from sheetaudit.inputs.reading.request import ignored
from sheetaudit.inputs.reading.selectors import BLANK, assignment
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.statuses import Verdict
from sheetaudit.model.questions import Answer, Ask, Question
from sheetaudit.model.text import words

_NOT_REACHED = (
    r"not (?:yet )?(?:started|reached|entered|required|attempted|applicable|scheduled|begun|initiated|taken|visited)"
    r"|skipped|bypassed|waived|upcoming|future|locked|to ?do|planned"
)
_FEWEST_BLANKS = 10
_OF_WHAT_FOLLOWS = r"\b(?:exit|left|leav|end|clos|reject|hire|start date|offer|pass|advanc|current|latest|active|final)"


def questions(coding: Coding) -> Iterator[Question]:
    """Everyone reaches the first stage, so only a value that no first event has can say so."""
    is_first, is_stage, dated = coding.columns["is_first"], coding.columns["is_stage"], coding.roles.date
    names = {at: f"v{at}" for at in witnesses.unused_columns(coding)}
    if dated is not None and dated not in ignored(coding.table, coding.decisions):
        names[dated] = "day"
    for at, name in names.items():
        title = coding.table.title(at)
        if headers.attribute_kind(title):
            continue
        first, later = (
            coding.scan.seen(at, f"{coding.kept} AND {where}", name=name)
            for where in (is_first, f"{is_stage} AND NOT {is_first}")
        )
        if doubtful := {value: later[value] for value in later.keys() - first.keys() if _denies(title, value, later)}:
            yield _question(title, dict(sorted(doubtful.items())))


def _denies(title: str, value: str, later: dict[str, int]) -> bool:
    if re.fullmatch(_NOT_REACHED, words(value)):
        return True
    if re.search(rf"\b(?:{_NOT_REACHED})\b", words(title)) and statuses.verdict(value) is Verdict.YES:
        return True
    if statuses.verdict(value) not in (Verdict.NO, Verdict.BLANK) or re.search(_OF_WHAT_FOLLOWS, words(title)):
        return False
    if not value.strip() and later[value] < max(_FEWEST_BLANKS, sum(later.values()) / 20):  # a few dates go missing
        return False
    # A log may give an application's details on its first row alone.
    return any(statuses.verdict(other) in (Verdict.YES, Verdict.DATE) for other in later)


def _question(title: str, rows: dict[str, int]) -> Question:
    answers = [
        Answer("Those stages were not reached", {"exclude": tuple(assignment(title, value) for value in rows)}),
        Answer("Every row is a stage reached", {"ignore": (title,)}),
    ]
    text = (
        f"{plural(sum(rows.values()), 'row')} with {listed((value or BLANK for value in rows), 3)} in {quoted(title)} "
        "would count as a stage reached."
    )
    return Question(Ask.CONTRADICTION, title, text, answers, rows)
