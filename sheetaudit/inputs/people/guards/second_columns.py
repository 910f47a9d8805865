"""Unused columns that may record the same decision again, or a later one."""

import re
from collections import Counter
from collections.abc import Iterator

from sheetaudit.errors import people, quoted
from sheetaudit.inputs.people import witnesses
from sheetaudit.inputs.people.coding import Coding
from sheetaudit.inputs.people.outcomes import Mark, OutcomeColumn
from sheetaudit.inputs.people.stages import stage_number
from sheetaudit.inputs.reading.selectors import assignment
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.dates import A_DATE
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import Verdict
from sheetaudit.model.questions import Answer, Ask, Question
from sheetaudit.model.text import words

_OF_NO_SUCH_EVENT = (
    r"\b(?:not?|non|never|reason|eligib|exempt|protect|withdr|declin|cancel|reject|request|nominat|schedul|previous"
    r"|prior|original|last(?! day)|former|risk|wish|interest|appl|volunt|resign|retire)"
)
_OF_A_LATER_DECISION = r"\b(?:final(?! round)|after|revised|appeal\w*|re ?test|retake|actual|updated|overturned)\b"
_OF_A_LAST_DAY = r"\b(?:term|termination|separation|exit|leaving|end) date\b|\blast day\b"
_OF_AN_EVENT = r"hire|promot|interview|offer|screen|select|terminat|lay ?off|laid off|rif\b|separat|assess|test"


def questions(coding: Coding, is_inferred: bool) -> Iterator[Question]:
    if coding.roles.stage is not None and coding.decisions.furthest:
        yield from _later_stages(coding, coding.roles.stage)
    columns = dict(zip(coding.roles.decided, coding.progression.outcomes, strict=True))
    settled = {each.column for each in coding.roles.selectors}
    for at in witnesses.unused_columns(coding) if columns else ():
        title = coding.table.title(at)
        if at in settled or headers.is_kind(title, Header.SOMEONE_ELSE) or re.search(_OF_NO_SUCH_EVENT, words(title)):
            continue
        asked = [_more_of_the_same(coding, decided, column, at) for decided, column in columns.items()]
        asked += [_left_anyway(coding, decided, column, at) for decided, column in columns.items() if column.loss]
        if is_inferred and len(columns) == 1 and re.search(_OF_A_LATER_DECISION, words(title)):
            asked.append(_later_decision(coding, *next(iter(columns.items())), at))
        yield from list(filter(None, asked))[:1]


def _later_stages(coding: Coding, stage: int) -> Iterator[Question]:
    """An Interview Date shows an interview, though the stage may since have been set back."""
    stages = coding.progression.stages
    numbers = {headers.stage_rank(name): at for at, name in enumerate(stages[:-1]) if headers.stage_rank(name)}
    for at in witnesses.unused_columns(coding):
        title = coding.table.title(at)
        if (number := numbers.get(headers.stage_rank(title))) is None:
            continue
        marked = {pair: rows for pair, rows in coding.scan.together(stage, at).items() if statuses.is_yes(pair[1])}
        reached = ((stage_number(name, stages), rows) for (name, _), rows in marked.items())
        if further := sum(rows for own, rows in reached if own is not None and own < number):
            text = (
                f"{quoted(title)} shows that {people(further)} got further than {quoted(coding.table.title(stage))} "
                "says. If so, correct their stage, or give a column for each stage with --stages, without --furthest."
            )
            yield Question(Ask.CONTRADICTION, title, text, [Answer("The stages are right", {"ignore": (title,)})])


def _events_in(title: str) -> set[str]:
    return set(re.findall(_OF_AN_EVENT, words(title).replace("laid off", "layoff")))


def _more_of_the_same(coding: Coding, decided: int, column: OutcomeColumn, other: int) -> Question | None:
    """As Rehire Date is beside Hire Date: it names the same event, for other people."""
    title, happened = coding.table.title(other), Mark.NO if column.is_inverted else Mark.YES
    if not _events_in(title) & _events_in(column.title):
        return None
    pairs = coding.scan.together(decided, other)
    marked = {pair: rows for pair, rows in pairs.items() if statuses.verdict(pair[1]) in (Verdict.YES, Verdict.DATE)}
    if not marked or any(column.marks.get(own) is happened for own, _ in marked):
        return None
    names = sorted({A_DATE if statuses.verdict(value) is Verdict.DATE else value for _, value in marked})
    text = f"{quoted(title)} marks {people(sum(marked.values()))} whom {quoted(column.title)} does not."
    answers = [Answer(f"{title} is about something else", {"ignore": (title,)})]
    if decided == coding.roles.decided[-1]:
        side = "adverse" if column.is_inverted else "selected"
        answers.insert(0, Answer("They had that outcome too", {side: tuple(assignment(title, name) for name in names)}))
    else:
        text += " If they reached that stage too, put the two columns together in the file."
    return Question(Ask.CONTRADICTION, title, text, answers, coding.scan.values(other))


def _left_anyway(coding: Coding, decided: int, column: OutcomeColumn, other: int) -> Question | None:
    """A last day that those let go have, and some of the others too. Leaving out all who have one would be wrong."""
    title = coding.table.title(other)
    if not re.search(_OF_A_LAST_DAY, words(title)):
        return None
    dated: Counter[Mark | None] = Counter()
    for (own, value), rows in coding.scan.together(decided, other).items():
        dated[column.marks.get(own)] += rows if value == A_DATE else 0
    if not (dated[Mark.YES] and dated[Mark.NO]):
        return None
    text = (
        f"{people(dated[Mark.YES])} count as kept, but have a {quoted(title)}. If they had left before the decision, "
        "take their rows out of the file."
    )
    return Question(Ask.CONTRADICTION, title, text, [Answer("They were there, and were kept", {"ignore": (title,)})])


def _later_decision(coding: Coding, decided: int, column: OutcomeColumn, other: int) -> Question | None:
    title, pairs = coding.table.title(other), coding.scan.together(decided, other)
    sides = (Verdict.YES, Verdict.NO, *statuses.WORDS)
    if _events_in(title) - _events_in(column.title) - {"test"} or headers.is_kind(title, Header.STAGE, Header.WAVE):
        return None  # such as Final Interview, which is a step on the way
    differing = {
        (own, value): rows
        for (own, value), rows in pairs.items()
        if statuses.verdict(value) in sides and statuses.is_yes(own) != statuses.is_yes(value)
    }
    if not differing:
        return None
    answers = [Answer(f"The decision is in {column.title}", {"outcome": column.title})]
    if all(value.strip() for _, value in pairs):
        answers.insert(0, Answer(f"The decision is in {title}", {"outcome": title}))
    else:
        changes: dict[str, tuple[str, ...]] = {}
        for value in sorted({value for _, value in differing}):
            side = "selected" if statuses.is_yes(value) != column.is_inverted else "adverse"
            changes[side] = (*changes.get(side, ()), assignment(title, value))
        answers.insert(0, Answer(f"Where {title} differs, it has the last word", changes))
    text = f"For {people(sum(differing.values()))}, {quoted(title)} may overturn {quoted(column.title)}."
    return Question(Ask.DECISION, title, text, answers, coding.scan.values(other))
