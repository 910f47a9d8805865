"""Columns of counts that a reading leaves unused, whose people would pass for rejected."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from sheetaudit.errors import quoted
from sheetaudit.inputs.counts.columns import candidates, counts_in, is_within, period_in, sums_of, titles_of
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import Hint
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.process import Process
from sheetaudit.model.questions import Answer, Ask, Question, asking
from sheetaudit.model.text import words

PLUS = " + "  # between the columns of one stage in --stages
Stages = Sequence[Sequence[int]]  # for each stage, the columns that add up to it
_NOT_PEOPLE = (
    r"\b(?:expected|needed|target|goal|planned|shortfall|extra|days|(?<!part )(?<!full )time|cost"
    r"|per|rank|order|id|code|index|average"
    r"|avg|mean|median|z|p value|openings|vacancies|positions)\b"
)


def ask_about_unused_counts(
    table: Table, process: Process, stages: Stages, used: Sequence[int], decisions: Decisions
) -> None:
    """The burden is on the column: whatever its header, it is a question unless something explains it."""
    reached = [_added_up(table, columns) for columns in stages]
    periods = set(map(period_in, titles_of(table, used)))
    for at in candidates(table, decisions).unfamiliar:
        title, counts = table.title(at), _added_up(table, [at])
        if at in used or not any(counts) or not is_within(table, at, at):
            continue
        if _is_explained(title, counts, reached, process.adverse):
            continue
        if all(periods) and period_in(title) and period_in(title) not in periods:
            continue
        if (answers := _ways_to_count(table, process, stages, at)) is not None:
            base, last = process.stages[0], process.stages[-1]
            answers.append(Answer(f"They are rightly counted already, or are not under {base}", {"ignore": (title,)}))
            text = (
                f"{quoted(title)} is not used, and may count people. Any who are under {quoted(base)} and not under "
                f"{quoted(last)} would count as {'kept' if process.adverse else 'rejected'}."
            )
            if process.adverse:
                text += f" If any under {quoted(last)} left by choice, take them out of that column in the file."
            raise asking(Question(Ask.CONTRADICTION, title, text, answers, sums_of(table, [at])))


def _ways_to_count(table: Table, process: Process, stages: Stages, column: int) -> list[Answer] | None:
    """None if the column's people could be neither among those left over nor more of the base."""
    title, counts = table.title(column), _added_up(table, [column])
    reached = [_added_up(table, columns) for columns in stages]
    names_a_base = headers.is_kind(title, Header.OF_APPLICANTS, Header.OF_EMPLOYEES)
    may_join_base = len(stages) == 2 and names_a_base and statuses.hint(title) is Hint.NONE
    is_second_base = may_join_base and len(stages[-1]) > 1
    if not is_second_base and not _fits(counts, reached[0], reached[-1]):
        return None
    if process.adverse and re.search(r"\b(?:total|all)\b", words(process.stages[-1])):
        return []  # they are in that total, and no option takes them out of it
    waiting = [
        Answer(f"They are under {process.stages[0]}, with no decision on {stage}", {"withdrawn": (f"{title}={stage}",)})
        for stage, (before, after) in zip(process.stages[1:], pairwise(reached), strict=True)
        if _fits(counts, before, after)
    ]
    added = list(_added_to_a_stage(table, process, stages, column, may_join_base)) if len(stages) == 2 else []
    return (
        added + waiting
        if is_second_base or "offer" in words(title) or headers.mentions_loss(title)
        else waiting + added
    )


def _added_up(table: Table, columns: Sequence[int]) -> list[float]:
    return [sum(count or 0 for count in row) for row in zip(*(counts_in(table, at) for at in columns), strict=True)]


def _fits(counts: Sequence[float], before: Sequence[float], after: Sequence[float]) -> bool:
    return all(count <= a - b for count, a, b in zip(counts, before, after, strict=True) if a)


def _is_explained(title: str, counts: list[float], reached: Sequence[list[float]], is_adverse: bool) -> bool:
    """It counts no people, or rejections, or repeats a stage or the drop from one stage to another."""
    hint = statuses.hint(title)
    if re.search(_NOT_PEOPLE, words(title)) and hint is Hint.NONE:
        return True
    is_employed = is_adverse and statuses.verdict(title) is statuses.Verdict.ACTIVE
    if hint in (Hint.PENDING, Hint.INELIGIBLE, Hint.LEFT) and not is_employed:
        return False
    if headers.mentions_loss(title) and "offer" not in words(title) and not is_adverse:
        return True
    drops = [[a - b for a, b in zip(*pair, strict=True)] for pair in combinations(reached, 2)]
    return counts in reached or counts in drops


def _added_to_a_stage(
    table: Table, process: Process, stages: Stages, column: int, may_join_base: bool
) -> Iterator[Answer]:
    base, last = (PLUS.join(titles_of(table, columns)) for columns in stages)
    title = table.title(column)
    if may_join_base:
        yield Answer(f"They are more people, besides those under {base}", {"stages": (base + PLUS + title, last)})
    elif process.adverse and headers.mentions_loss(title):
        yield Answer(f"They had that outcome too, and are not under {last}", {"stages": (base, last + PLUS + title)})
    elif not process.adverse:
        meaning = f"They were chosen too, as with an offer, and are not under {last}"
        yield Answer(meaning, {"stages": (base, last + PLUS + title)})
