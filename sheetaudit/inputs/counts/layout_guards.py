"""Questions on which columns of counts to use, and which way is good."""

from collections.abc import Sequence
from dataclasses import replace

from sheetaudit.errors import listed
from sheetaudit.inputs.counts.columns import (
    MOST_OFFERED,
    YES_OR_NO,
    Candidates,
    are_counts,
    has_one_row_a_group,
    is_within,
    sums_of,
)
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.vocabulary import headers
from sheetaudit.model.questions import Answer, Ask, Question, asking


def direction(table: Table, columns: Sequence[int], base: int | None = None) -> Question:
    answers = []
    for title in map(table.title, columns):
        stages = {} if base is None else {"stages": (table.title(base), title)}
        answers.append(Answer(f"{title} counts the favorable outcome", stages | {"selected": (title,)}))
        answers.append(Answer(f"{title} counts the unfavorable one", stages | {"adverse": (title,)}))
    text = f"It is not known whether being counted under {listed(map(table.title, columns))} is good or bad."
    return Question(Ask.DIRECTION, table.title(columns[0]), text, answers, sums_of(table, columns))


def ask_about_unfamiliar_counts(table: Table, found: Candidates) -> None:
    counts = [at for at in found.unfamiliar if not set(table.sampled(at)) <= YES_OR_NO][: MOST_OFFERED * 4]
    if not counts or not (found.bases or has_one_row_a_group(table)):
        return
    if found.bases:
        within = [at for at in counts if is_within(table, at, found.bases[0])]
        if within and are_counts(table, [found.bases[0], within[0]]):
            question = direction(table, within[:MOST_OFFERED])
            funnel = [Answer("They are the stages of a funnel", _in_order(table, [found.bases[0], *within]))]
            raise asking(replace(question, answers=[*question.answers, *(funnel if len(within) > 1 else [])]))
        return
    columns = counts + found.later + found.adverse
    sums = sums_of(table, columns)
    base = max(columns, key=lambda at: sums[table.title(at)])
    within = [at for at in columns if at != base and is_within(table, at, base)]
    if len(within) == 1 and within[0] in counts:
        raise asking(direction(table, within, base))
    if within:
        choices = [[base, *(at for at in within if at not in found.adverse)], *([base, at] for at in found.adverse)]
        ask_for_stages(
            table, [choice for choice in choices if len(choice) > 1], "No column of applicants was recognized."
        )


def _in_order(table: Table, columns: Sequence[int]) -> dict[str, tuple[str, ...]]:
    sums = sums_of(table, columns)
    return {"stages": tuple(sorted(sums, key=lambda title: -sums[title]))}


def ask_for_stages(table: Table, choices: Sequence[Sequence[int]], text: str) -> None:
    orders = [_in_order(table, choice) for choice in choices]
    answers = [Answer(", then ".join(order["stages"]), order) for order in orders]
    columns = sorted({at for choice in choices for at in choice})
    text += " Name the columns to use, in order."
    raise asking(Question(Ask.STAGES, table.title(columns[-1]), text, answers, sums_of(table, columns)))


def insist_on_one_base(table: Table, bases: Sequence[int], later: Sequence[int]) -> None:
    if len({tuple(table.sampled(at)) for at in bases}) > 1:
        text = f"Each of {listed(map(table.title, bases))} could be the base."
        ask_for_stages(table, [*([base, *later] for base in bases), [*bases, *later]], text)


def insist_on_one_reading(table: Table, found: Candidates, columns: list[int]) -> None:
    insist_on_one_base(table, found.bases, found.later or found.adverse[:1])
    if headers.order_is_unclear([headers.stage_rank(table.header[at]) or 0 for at in found.later]):
        text = f"The order of {listed(map(table.title, found.later))} is not clear."
        ask_for_stages(table, [columns, *([columns[0], at] for at in found.later)], text)
    if not found.later and len(found.adverse) > 1:
        titles = list(map(table.title, found.adverse))
        answers = [Answer(f"Audit {title}", {"outcome": title}) for title in titles]
        text = f"Each of {listed(titles)} could be the outcome."
        raise asking(Question(Ask.DECISION, titles[0], text, answers, sums_of(table, found.adverse)))
    # Passing over an unfamiliar stage would merge two steps, or stop short of the decision.
    is_whole = not found.later or headers.is_final(table.header[columns[-1]])
    near = [at for at in found.unfamiliar if min(columns) < at and (at < max(columns) or not is_whole)]
    stages = [at for at in near if is_within(table, at, columns[0]) and not headers.mentions_loss(table.header[at])]
    if stages := [at for at in stages if is_within(table, *sorted((at, columns[-1]), reverse=True))]:
        text = f"{listed(map(table.title, stages))} may be a stage too."
        ask_for_stages(table, [sorted(columns + stages), columns], text)
