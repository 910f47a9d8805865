"""Scores set against the result that the file gives for the same people."""

from collections.abc import Iterator
from typing import NamedTuple

from sheetaudit.errors import InputError, people, quoted
from sheetaudit.inputs.people.applications import Applications
from sheetaudit.inputs.people.outcomes import Mark
from sheetaudit.inputs.people.progression import MARKS_A_STAGE
from sheetaudit.inputs.reading.selectors import BLANK, assignment
from sheetaudit.model.questions import Answer, Ask, Question

_FEWEST, _NEARLY_NONE, _ROUNDING = 5, 0.02, 0.5


class _Side(NamedTuple):
    unscored: int = 0
    scored: int = 0
    lowest: float = 0
    highest: float = 0


def questions(applications: Applications, is_inferred: bool) -> Iterator[Question]:
    roles = applications.coding.roles
    if roles.score is None or not roles.decided or roles.is_funnel:
        return
    figures = "sum(people * (score IS NULL)::INT), sum(people * (score IS NOT NULL)::INT), min(score), max(score)"
    decided = f"reason IS NULL AND NOT withdrew AND state IN ({Mark.ABSENT:d}, {Mark.NO:d}, {MARKS_A_STAGE})"
    rows = applications.database.rows(
        f"SELECT state = {MARKS_A_STAGE}, {figures} FROM people WHERE {decided} GROUP BY 1"
    )
    sides = {is_favorable: _Side(*side) for is_favorable, *side in rows}
    passed, failed = sides.get(True, _Side()), sides.get(False, _Side())
    _refuse_scores_of_those_who_passed(applications, passed, failed)
    if is_inferred and passed.scored and failed.scored:
        yield from _rounded_up(applications, passed, failed)


def _refuse_scores_of_those_who_passed(applications: Applications, passed: _Side, failed: _Side) -> None:
    """Among them alone, every group would clear every mark."""
    if min(failed.unscored, passed.scored) >= _FEWEST and failed.scored <= _NEARLY_NONE * failed.unscored:
        coding, (column,) = applications.coding, applications.coding.progression.outcomes
        only = assignment(column.title, next(iter(column.spelled(Mark.YES)), BLANK))
        raise InputError(
            f"{quoted(coding.decisions.score)} is blank for {people(failed.unscored)} who were turned away, going by "
            f"{quoted(column.title)}, so the scores would hide those who failed. Audit {quoted(column.title)} without "
            f"--score and --cutoff. To compare the scores of the others alone, add --only {quoted(only)}."
        )


def _rounded_up(applications: Applications, passed: _Side, failed: _Side) -> Iterator[Question]:
    """69.6 shows as 70, and may have passed as that."""
    coding, cutoff = applications.coding, applications.coding.decisions.cutoff
    if cutoff is None or cutoff.denominator != 1 or cutoff < 10 or coding.decisions.better == "low":
        return
    if failed.highest < cutoff - _ROUNDING <= passed.lowest < cutoff:
        title = coding.progression.outcomes[0].title
        answers = [
            Answer("Scores were rounded, so give this in its place", {"cutoff": f"{float(cutoff) - _ROUNDING:g}"}),
            Answer("The mark is exact", {"outcome": title}),
        ]
        text = f"In {quoted(title)}, scores from {passed.lowest:.4g} pass, which the cutoff of {cutoff} would fail."
        yield Question(Ask.SCALE, title, text, answers)
