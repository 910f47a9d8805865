"""Scores that may stand for no score, and columns that are not on one scale."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from sheetaudit.errors import InputError, listed, people, quoted
from sheetaudit.inputs.people import witnesses
from sheetaudit.inputs.people.coding import Coding
from sheetaudit.inputs.people.scores import as_sql, named_scores
from sheetaudit.inputs.reading.request import ignored
from sheetaudit.inputs.reading.selectors import BLANK, assignment
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import Verdict
from sheetaudit.model.questions import Answer, Ask, Question
from sheetaudit.model.text import words

_HIGH_CODES = (9, 98, 99, 777, 888, 997, 998, 999, 8888, 9998, 9999, 99999, 999999)
_LOW_CODES = (-1, -7, -8, -9, -88, -98, -99, -999, -9999)
_CODES = (0, *_HIGH_CODES, *_LOW_CODES)
_UNTESTED = re.compile(
    r"\b(?:no ?show\w*|absent|incomplete|expired|invited|untested|unscored|abandoned|timed out|in progress|dns"
    r"|void\w*|invalid\w*|cheat\w*"
    r"|(?:not|never|didn ?t) (?:yet )?(?:start|take|attempt|attend|complete|finish|test|assess|score|sit|show)\w*)\b"
)
_OF_A_TEST = re.compile(r"\b(?:test|testing|assessment|exam|examination|attempt|score)\b")
_FINISHED = re.compile(r"completed?|finished|scored")
_OF_FINISHING = re.compile(r"\b(?:progress|complet\w+|finished)\b")
_OF_COUNTING = re.compile(r"\b(?:of record|official|valid|counts|counted|latest|most recent|(?:final|last) attempt)\b")
_OF_NOT_COUNTING = re.compile(r"\b(?:void\w*|invalid\w*|superseded|cheat\w*|practice (?:test|attempt))\b")
_A_SPIKE, _MANY_SCORES, _MOST_STATUSES, _MOST_OFFERED = 5, 12, 60, 4
_NEARLY_ALL, _BY_CHANCE = 0.8, 0.001


class _Spread(NamedTuple):
    held: dict[float, int]  # the people at the lowest score, at the highest and at each usual code
    low: float  # of the other scores
    high: float
    distinct: int


class _Status(NamedTuple):
    """The values of one column that go with one score."""

    title: str
    values: list[str]
    with_score: int
    scored: int


def questions(coding: Coding, column: int) -> list[Question]:
    title, score = coding.table.title(column), coding.columns["score"]
    source = f"(SELECT * REPLACE ({score} AS score), {coding.weight} AS people FROM raw WHERE {coding.kept})"
    source = f"(FROM {source} WHERE score IS NOT NULL AND people > 0)"
    ((lowest, highest),) = coding.scan.database.rows(f"SELECT min(score), max(score) FROM {source}")
    if lowest == highest:
        return []
    suspects = {lowest, highest, *(code for code in _CODES if lowest < code < highest)}
    spread = _spread(coding, source, suspects)
    accounted = dict(_statuses(coding, source, {lowest, highest, 0}, spread))
    kept = named_scores(title, [item.rpartition("=")[0] for item in coding.score_merges]).values()
    doubtful = sorted({*_strays(spread), *accounted} - set(kept))
    if not doubtful:
        _refuse_two_scales(coding, source, title, highest)
    asked = [_about_score(coding, title, each, spread.held[each], accounted.get(each)) for each in doubtful]
    return [*(asked or _unfinished(coding, source)), *_several_scales(coding, title), *_retests(coding, title)]


def _holds_statuses(coding: Coding, column: int) -> bool:
    said = [value for value in coding.scan.filled(column) if not value.isdigit()]
    return any(statuses.verdict(value) or _UNTESTED.search(words(value)) for value in said)


def _unfinished(coding: Coding, source: str) -> Iterator[Question]:
    """A part of a test gives a low score, which would count as a failure."""
    for at in witnesses.unused_columns(coding):
        title = coding.table.title(at)
        if not (doubtful := _may_not_count(title, coding.scan.values(at))):
            continue
        query = f"SELECT trim(v{at}), sum(people) FROM {source} GROUP BY 1 ORDER BY 1"
        scored = {value: rows for value, rows in coding.scan.database.rows(query) if value in doubtful}
        # Someone may well finish a test and then withdraw.
        if any(statuses.verdict(value) is not Verdict.WITHDRAWN for value in scored):
            answers = [
                Answer(
                    "Those scores do not count, so leave them out",
                    {"exclude": tuple(assignment(title, v) for v in scored)},
                ),
                Answer("Their scores stand", {"ignore": (title,)}),
            ]
            said = listed((value or BLANK for value in scored), 3)
            text = f"{people(sum(scored.values()))} with {said} in {quoted(title)} have a score."
            if coding.progression.stages:
                text += " To keep them in the other steps, make their scores blank in the file."
            yield Question(Ask.CONTRADICTION, title, text, answers, scored)


def _may_not_count(title: str, values: Collection[str]) -> set[str]:
    header, verdicts = words(title), {value: statuses.verdict(value) for value in values}
    if _OF_COUNTING.search(header) and Verdict.NO in verdicts.values():
        return {value for value in values if verdicts[value] is Verdict.NO}
    if _OF_NOT_COUNTING.search(header) and Verdict.YES in verdicts.values():
        return {value for value in values if verdicts[value] is Verdict.YES}
    if _OF_FINISHING.search(header) and "100" in map(words, values):  # as a percentage
        return {value for value in values if value and words(value) != "100"}
    if _OF_FINISHING.search(header) and headers.is_kind(title, Header.SAT_TEST) and any(map(statuses.is_yes, values)):
        return {value for value in values if _is_untested(title, value)}
    if _OF_A_TEST.search(header) or any(_FINISHED.fullmatch(words(value)) for value in values):
        return {value for value in values if value and _is_untested(title, value)}
    return {value for value in values if _OF_NOT_COUNTING.search(words(value))}


def _retests(coding: Coding, title: str) -> Iterator[Question]:
    skipped = {coding.roles.score, *ignored(coding.table, coding.decisions)}
    for at in coding.table.where(lambda other: re.search(r"\bre ?(?:test|take|sit)\b.*score", words(other))):
        if at not in skipped:
            other = coding.table.title(at)
            text = (
                f"{quoted(other)} is not used. If it replaces {quoted(title)}, put the scores that count in one column."
            )
            yield Question(Ask.CONTRADICTION, other, text, [Answer(f"Audit {title} alone", {"ignore": (other,)})])


def _several_scales(coding: Coding, title: str) -> Iterator[Question]:
    table, skipped = coding.table, ignored(coding.table, coding.decisions)
    skipped = {*skipped, *coding.roles.taken}
    for at in table.of_kind(Header.FULL_MARKS) + table.of_kind(Header.WHICH_TEST):
        if at in skipped or at not in coding.scan.plan.texts or _holds_statuses(coding, at):
            continue
        if len(held := {value.strip(): rows for value, rows in coding.people(at).items() if value.strip()}) > 1:
            other = table.title(at)
            answers = [Answer(f"Audit {value} alone", {"only": (assignment(other, value),)}) for value in held]
            answers[_MOST_OFFERED:] = [Answer("The scores are already on one scale", {"ignore": (other,)})]
            text = f"{quoted(other)} differs, so the scores in {quoted(title)} may not be on one scale."
            yield Question(Ask.SCALE, other, text, answers, held)


def _only(scores: set[float]) -> str:
    return f"CASE WHEN score IN ({', '.join(map(as_sql, sorted(scores)))}) THEN score END"


def _spread(coding: Coding, source: str, suspects: set[float]) -> _Spread:
    figures = "sum(people), min(score), max(score), approx_count_distinct(score)"
    rows = coding.scan.database.rows(f"SELECT {_only(suspects)}, {figures} FROM {source} GROUP BY 1")
    held = {score: number for score, number, *_ in rows if score is not None}
    middle = min(held, key=lambda score: (score != 0 and score in _CODES, abs(score)))
    low, high, distinct = next((row[2:] for row in rows if row[0] is None), (middle, middle, 1))
    return _Spread(held, low, high, distinct)


def _strays(spread: _Spread) -> Iterator[float]:
    """Works outward from the other scores, which take in each suspect that is near them."""
    held, low, high, distinct = spread
    has_negatives = low < 0 or any(score < 0 and score not in _LOW_CODES for score in held)
    outside = [score for score in held if not low <= score <= high]
    for score in sorted(outside, key=lambda score: max(low - score, score - high)):
        gap, span = max(low - score, score - high), high - low
        is_past_a_step = distinct > 2 and gap > 2.5 * span / (distinct - 1)
        if score in _LOW_CODES and not has_negatives:
            is_stray = distinct > 2 or score < -1
        elif abs(score) > 90 and score in _CODES and gap > max(span, abs(score) / 2):
            is_stray = True
        else:
            is_far = gap > span / 10 if score in _CODES else gap > span / 2 and distinct > _MANY_SCORES
            is_stray = held[score] >= _A_SPIKE and is_past_a_step and is_far
        if is_stray:
            yield score
        else:
            low, high, distinct = min(low, score), max(high, score), distinct + 1


def _is_untested(title: str, value: str) -> bool:
    verdict = statuses.verdict(value)
    if verdict in (Verdict.NO, Verdict.BLANK) and headers.is_kind(title, Header.SAT_TEST):
        return True
    if verdict in (Verdict.YES, Verdict.DATE):
        return headers.is_kind(title, Header.MISSED_TEST, Header.WITHDRAWN)
    return bool(_UNTESTED.search(words(value))) or verdict in (Verdict.WITHDRAWN, Verdict.PENDING)


def _statuses(coding: Coding, source: str, ends: set[float], spread: _Spread) -> Iterator[tuple[float, _Status]]:
    """Scores at either end that go with a status such as No show."""
    scan, table = coding.scan, coding.table
    ends = {score for score in ends if spread.held.get(score, 0) >= (3 if score else 1)}
    skipped = {*ignored(table, coding.decisions), *coding.groups.used, coding.roles.score}
    for at in scan.plan.texts if ends else ():
        if at in skipped or not (telling := _telling_values(coding, at, spread)):
            continue
        title = table.title(at)
        found: dict[str, Counter[float | None]] = defaultdict(Counter)
        query = f"SELECT v{at}, {_only(ends)}, sum(people) FROM {source} GROUP BY ALL"
        for value, score, number in scan.database.rows(query):
            found[value.strip()][score] += number
        for score in ends:
            if values := [value for value in sorted(telling & found.keys()) if _goes_with(title, value, score, found)]:
                with_score = sum(found[value][score] for value in values)
                yield score, _Status(title, values, with_score, sum(found[v].total() for v in values))


def _telling_values(coding: Coding, column: int, spread: _Spread) -> set[str]:
    title, values = coding.table.title(column), coding.scan.values(column)
    # Among many different scores, a status with only one of them speaks for itself, whatever its words.
    is_any_word = spread.distinct > _MANY_SCORES and headers.is_kind(title, Header.STATUS)
    return {
        value
        for value, _ in (values.most_common(_MOST_STATUSES) if len(values) > 1 else ())
        if _is_untested(title, value) or (is_any_word and statuses.verdict(value) in (None, Verdict.BLANK))
    }


def _goes_with(title: str, value: str, score: float, found: Mapping[str, Counter[float | None]]) -> bool:
    both, with_value = found[value][score], found[value].total()
    with_score, everyone = sum(each[score] for each in found.values()), sum(each.total() for each in found.values())
    if not both or with_value == everyone:
        return False
    is_untested = _is_untested(title, value)
    if both >= _NEARLY_ALL * with_value:
        is_beyond_chance = ((with_score - both) / (everyone - with_value)) ** both < _BY_CHANCE
        return (is_untested and score == 0) or (both >= (3 if is_untested else _A_SPIKE) and is_beyond_chance)
    is_beyond_chance = (with_value / everyone) ** both < _BY_CHANCE
    return is_untested and score == 0 and both >= _NEARLY_ALL * with_score and is_beyond_chance


def _about_score(coding: Coding, title: str, score: float, held: int, status: _Status | None) -> Question:
    shown = repr(float(score)).removesuffix(".0")
    text = f"{quoted(title)} is {shown} for {people(held)}"
    answers = [Answer("It means no score, so leave them unscored", {"not-recorded": (f"{title}:{shown}",)})]
    if status is None:
        text += ", apart from the other scores. It may be a code for no score."
    else:
        values = listed([value or BLANK for value in status.values])
        text += f", {status.with_score:,} of them with {values} in {quoted(status.title)}. They may have no score."
    if status and status.with_score < held:  # the others may have earned it
        answers = []
        if status.with_score == status.scored and not coding.progression.stages:
            items = tuple(assignment(status.title, value) for value in status.values)
            answers.append(Answer("Those were not scored, so leave them out", {"exclude": items}))
        else:
            text += " If so, make their scores blank in the file."
    answers.append(Answer("It is a real score", {"merge": (f"{title}:{shown}={shown}",)}))
    return Question(Ask.VALUE, title, text, answers, {shown: held}, shown)


def _refuse_two_scales(coding: Coding, source: str, title: str, highest: float) -> None:
    """85% is read as 85, so 0.85 beside it would be a hundred times too small."""
    if highest <= 1 and not coding.scan.first("1", "is_percent"):
        return
    rows, bare = coding.scan.database.rows, "NOT is_percent AND score > 0"
    ((shares, fraction),) = rows(f"SELECT sum(people), max(score) FROM {source} WHERE {bare} AND score <= 1")
    if not shares:
        return
    ((least, most),) = rows(f"SELECT min(score), max(score) FROM {source} WHERE {bare} AND score > 1")
    has_signs = coding.scan.first("1", f"is_percent AND {coding.kept}")
    if has_signs and (most is None or most <= 2 or fraction < 1):
        others = "others with a percent sign"
    elif shares >= _A_SPIKE and most is not None and 10 <= least < most <= 100 and _has_fractions(coding, source):
        others = f"others from {least:g} to {most:g}, with none between"
    else:
        return
    raise InputError(
        f"{quoted(title)} seems to be on two scales: it has scores of 1 or less for {people(shares)}, and {others}. "
        "Write them all one way, such as 85 for both 85% and 0.85."
    )


def _has_fractions(coding: Coding, source: str) -> bool:
    return bool(coding.scan.database.rows(f"SELECT 1 FROM {source} WHERE score > 0 AND score < 1 LIMIT 1"))
