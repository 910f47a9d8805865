"""The counts for the pass marks: who passes each, and the sums that give each group's mean and spread."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from sheetaudit.errors import InputError, quoted
from sheetaudit.inputs.people.scores import Scores, as_sql, marks_passed
from sheetaudit.inputs.people.slices import Kind, Slices, Source
from sheetaudit.model.limits import FEW_PEOPLE
from sheetaudit.model.pass_marks import MARKS, SCORE_SUMS, label_of
from sheetaudit.model.study import Topic

_MOST_MARKS = 21  # 0 to 100 by fives
_IF_SCORED = marks_passed([])
_WIDEST = 1e100  # squares of more could overflow
_NO_MARKS = "There is no sheet of pass marks, since the scores give no mark with enough people on each side."
_SUMS = (
    "For mean scores, Counts sums each score's distance from {origin}, and its square. A group's sums are "
    f"withheld, as 0, if it has fewer than {FEW_PEOPLE} people, is not recorded, or would give away someone's score."
)


def slices(source: Source) -> list[Slices]:
    coding, scores = source.applications.coding, source.scores
    if scores is None:
        return []
    if scores.lowest == scores.highest:
        raise InputError(
            f"Everyone scored has the same {quoted(coding.decisions.score or '')}, so the scores have no spread and "
            "nobody can be compared. Check the column named by --score."
        )
    is_low, cutoff = coding.decisions.better == "low", coding.decisions.cutoff
    marks = _marks(scores, None if cutoff is None else float(cutoff), is_low)
    origin = min(marks, key=lambda mark: abs(mark - scores.median), default=math.inf)
    if max(scores.highest - origin, origin - scores.lowest) > _WIDEST:
        coding.remarks.note(Topic.SCORES, _NO_MARKS)
        return []
    if not coding.decisions.spare:
        coding.remarks.note(Topic.SCORES, _SUMS.format(origin=label_of(origin)))
    return [_passing(marks, is_low), _summing(origin)]


def _passing(marks: Sequence[float], is_low: bool) -> Slices:
    """Every mark is counted in a group's first row. As keys, marks would multiply the kinds of people in each job."""
    tests = (f"score {'<=' if is_low else '>='} {as_sql(mark)}" for mark in marks)
    # Doubles hold any count exactly, and add up in less than half the time.
    sums = {f"passing{at}": f"sum(({test})::DOUBLE * people)" for at, test in enumerate(tests)}
    labels = list(map(label_of, marks))
    return Slices(MARKS, "Pass mark", labels, _IF_SCORED, lambda kind: tuple(int(kind[name]) for name in sums), sums)


def _summing(origin: float) -> Slices:
    distance = f"(score - {as_sql(origin)})"
    sums = {"distances": f"fsum({distance} * people)", "squares": f"fsum({distance} * {distance} * people)"}
    return Slices(SCORE_SUMS, "Center of the sums", [label_of(origin)], _IF_SCORED, _sums, sums)


def _sums(kind: Kind) -> tuple[float, ...]:
    return kind["people"], kind["people"], kind["distances"], kind["squares"]


def _marks(scores: Scores, cutoff: float | None, is_low: bool) -> list[float]:
    """From the easiest to the hardest."""
    shared = scores.shared_scores(_MOST_MARKS)
    marks = sorted({*(shared or _round_marks(*scores.bulk)), *([] if cutoff is None else [cutoff])}, reverse=is_low)
    return marks if shared else _well_apart(marks, scores.people_by(marks_passed(marks, is_low)), cutoff)


def _round_marks(low: float, high: float) -> list[float]:
    start, end = Fraction(repr(low)), Fraction(repr(high))
    unit = Fraction(10) ** math.floor(math.log10((end - start) / _MOST_MARKS))
    step = next(unit * each for each in (1, 2, 5, 10, 20) if (end - start) / (unit * each) < _MOST_MARKS)
    return [float(step * at) for at in range(math.ceil(start / step), math.floor(end / step) + 1)]


def _well_apart(marks: Sequence[float], people: Mapping[int, int], cutoff: float | None) -> list[float]:
    """With only a few people between two marks, the counts would come close to giving their scores."""
    kept: list[float] = []
    between = 0
    for number, mark in reversed(list(enumerate(marks, 1))):
        between += people.get(number, 0)
        if mark == cutoff and 0 < between < FEW_PEOPLE:
            del kept[-1:]
        if mark == cutoff or between >= FEW_PEOPLE:
            kept.append(mark)
            between = 0
    if 0 < between + people.get(0, 0) < FEW_PEOPLE and kept[-1:] != [cutoff]:
        del kept[-1:]
    # A mark that everyone passes is no help alone.
    return [] if len(kept) == 1 and cutoff is None and not between + people.get(0, 0) else kept[::-1]
