"""Columns that share a group's people out, as in a pivot of their status, so that none of them is within another."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.counts.columns import (
    MOST_OFFERED,
    YES_OR_NO,
    Candidates,
    candidates,
    counts_in,
    is_bare_total,
    is_nested,
    sums_of,
    titles_of,
)
from sheetaudit.inputs.counts.reshaping import Transposed, captions, is_numeric
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.vocabulary import headers, reports, statuses
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import Hint
from sheetaudit.model import limits
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question, asking
from sheetaudit.model.text import fold, words

COLUMNS = "(columns)"  # as the value of --furthest: each person is under one of the columns of stages
_OF_ONE_STAGE_EACH = r"\b(?:current|furthest|farthest|last|latest|final|highest) (?:\w+ )?(?:stage|step|status)\b"
_LEFT_OR_WAITING = (Hint.PENDING, Hint.LEFT, Hint.INELIGIBLE)


class Breakdown(NamedTuple):
    parts: list[int]
    whole: int | None = None  # their sum in every row


def is_furthest_in_columns(decisions: Decisions) -> bool:
    return fold(decisions.furthest or "") == COLUMNS


def sum_across(table: Table, found: Candidates) -> Breakdown | None:
    """The largest column, if it is the sum of all the others or of those next to it."""
    columns = sorted([*found.every, *found.ignored])
    if not 2 < len(columns) <= 2 * limits.STAGES:
        return None
    counts = {at: [number or 0 for number in counts_in(table, at)] for at in columns}
    whole = max(columns, key=lambda at: sum(counts[at]))
    if whole in found.ignored:
        return None
    for run in _runs_beside(columns, whole):
        across = [sum(row) for row in zip(*(counts[at] for at in run), strict=True)]
        if across == counts[whole] and sum(any(counts[at]) for at in run) > 1:
            return Breakdown([at for at in run if at not in found.ignored], whole)
    return None


def _runs_beside(columns: list[int], whole: int) -> Iterator[list[int]]:
    place = columns.index(whole)
    before, after = columns[:place], columns[place + 1 :]
    yield before + after
    yield from (before[start:] for start in range(len(before) - 1))
    yield from (after[:end] for end in range(len(after), 1, -1))


def says_one_stage_each(table: Table) -> bool:
    """As "Current stage" does, above the stages or in a title."""
    if isinstance(table, Transposed) and words(table.side_title).endswith("status"):
        return True
    return any(re.search(_OF_ONE_STAGE_EACH, words(text)) for text in captions(table))


def stages_among(table: Table, columns: Collection[int]) -> list[int]:
    """In their usual order."""
    ranks = {at: rank for at in columns if (rank := headers.stage_rank(table.header[at])) is not None}
    return sorted(ranks, key=ranks.__getitem__)


def are_opposites(table: Table, columns: Sequence[int]) -> bool:
    """As Yes and No are, or Selected and Remaining."""
    titles = titles_of(table, columns)
    if len(titles) != 2:
        return False
    first, second = titles
    return (
        all(statuses.verdict(title) in (statuses.Verdict.YES, statuses.Verdict.NO) for title in titles)
        or statuses.negates(first, second)
        or statuses.negates(second, first)
        or (any(map(headers.says_only_chosen, titles)) and any(map(counts_those_left, titles)))
    )


def counts_those_left(title: str) -> bool:
    return re.search(r"\b(?:remain\w*|retain\w*|kept|stay\w*|surviv\w*|continuing)\b", words(title)) is not None


def is_plain(table: Table, parts: Sequence[int]) -> bool:
    """One outcome beside all the rest, whether those are rejections or stand under one name of their own."""
    stages = stages_among(table, parts)
    if len(stages) != 1:
        return not stages and sum(map(headers.is_adverse, titles_of(table, parts))) == 1 == len(parts) - 1
    others = titles_of(table, [at for at in parts if at not in stages])
    rest = [title for title in others if not headers.is_kind(title, Header.WITHDRAWN)]
    is_one_rest = len(rest) == 1 and statuses.hint(rest[0]) in (Hint.NONE, Hint.REJECTED)
    return is_one_rest or all(map(headers.is_adverse, rest))


def breakdown_question(table: Table, found: Breakdown, decisions: Decisions) -> Question:
    parts, whole = found
    names = listed(titles_of(table, parts), 8)
    if whole is None:
        text = f"Each person may be under only one of {names}, so that none of them is the base."
        text += " If they leave anyone out, add a column headed Total that counts everyone."
    else:
        text = f"{quoted(table.title(whole))} is the sum of {names}, so each person may be under only one of them."
    answers = [*_as_furthest(table, parts), *_as_reached(table, found)]
    if len(stages_among(table, parts)) > 2 and not _could_be_stages(table, parts):
        text += " A funnel needs everyone, even those who left, counted under the furthest stage that they reached."
    if not decisions.stages:
        if not says_one_stage_each(table):
            answers += _as_pairs(table, found, candidates(table, decisions).every)
        answers += [answer for answer in as_sides(table, parts) if _agrees_with(answer, decisions)]
        text += " For any other reading, name each column with --selected or --adverse."
    else:
        text += " To audit one decision, leave out --stages, and name each column with --selected or --adverse."
    columns = [*parts, *([] if whole is None else [whole])]
    about = Ask.DIRECTION if are_opposites(table, parts) else Ask.STAGES
    return Question(about, table.title(columns[-1]), text, answers, sums_of(table, columns))


def _could_be_stages(table: Table, columns: Sequence[int]) -> bool:
    titles = titles_of(table, columns)
    has_an_ending = any(
        headers.mentions_loss(title) or (headers.stage_rank(title) is None and statuses.hint(title)) for title in titles
    )
    return bool(stages_among(table, columns)) and not has_an_ending and not are_opposites(table, columns)


def _as_furthest(table: Table, parts: Sequence[int]) -> Iterator[Answer]:
    if not _could_be_stages(table, parts):
        return
    titles, usual = titles_of(table, parts), stages_among(table, parts)
    if titles != tuple(sorted(titles, key=fold)) and usual[0] == parts[0]:
        order = titles
    elif len(usual) == len(parts):  # a pivot table sorts by name, which says nothing of the order
        order = titles_of(table, usual)
    else:
        return
    meaning = f"Each is under the furthest stage reached, in the order {', '.join(order)}"
    yield Answer(meaning, {"furthest": COLUMNS, "stages": order})


def _as_reached(table: Table, found: Breakdown) -> Iterator[Answer]:
    """A pivot of an event log has a total too, which counts a person once for each stage."""
    parts, whole = found
    stages = stages_among(table, parts)
    if len(stages) < 2 or are_opposites(table, parts):
        return
    sums = sums_of(table, parts)
    stages = sorted(parts if _could_be_stages(table, parts) else stages, key=lambda at: -sums[table.title(at)])
    if not is_nested(table, stages) or not keeps_its_ends(table, stages):
        return
    meaning = f"Each of {', '.join(titles_of(table, stages))} counts everyone who got that far"
    has_a_base = headers.stage_rank(table.header[stages[0]]) == headers.APPLIED
    if whole is None:
        yield Answer(meaning, {"stages": titles_of(table, stages)})
    elif not has_a_base and adds_up_by_chance(table, found, [whole, *stages]):
        yield Answer(meaning, {"stages": titles_of(table, [whole, *stages])})
    else:
        yield Answer(meaning, {"stages": titles_of(table, stages), "ignore": (table.title(whole),)})


def _as_pairs(table: Table, found: Breakdown, every: Sequence[int]) -> list[Answer]:
    """As Beginning Headcount and Terminations are in a roll-forward, or Net Applicants and Hired beside Withdrew."""
    parts, whole = found
    pools, others = parts, parts
    if whole is not None:
        staying = [at for at in parts if not statuses.says_left(table.header[at])]
        pools = staying if len(staying) == 1 else [whole]
        others = [at for at in every if at not in parts]
    bases = [at for at in pools if _names_a_pool(table.header[at])]
    outcomes = [at for at in others if headers.is_adverse(table.header[at]) or headers.is_final(table.header[at])]
    pairs = (titles_of(table, pair) for pair in product(bases, outcomes) if is_nested(table, pair))
    return [
        Answer(f"{outcome} counts some of those under {base}", {"stages": (base, outcome)})
        for base, outcome in pairs
        if headers.is_adverse(outcome) or not headers.is_kind(base, Header.OF_EMPLOYEES)
    ]


def _names_a_pool(title: str) -> bool:
    is_afterwards = re.search(r"\b(?:end|ending|closing|final|after|post|remaining)\b", words(title))
    return headers.is_kind(title, Header.OF_EMPLOYEES, Header.OF_APPLICANTS) and not is_afterwards


def adds_up_by_chance(table: Table, found: Breakdown, stages: Sequence[int]) -> bool:
    """Whether that is believable of a funnel with these stages. A bare Total is seldom a chance sum of three."""
    return stages[0] == found.whole and (len(found.parts) == 2 or not is_bare_total(table, stages[0]))


def keeps_its_ends(table: Table, order: Sequence[int]) -> bool:
    """Screens, tests and interviews come in any order. Applying comes first, and offers and hires last."""
    known = [title for title in titles_of(table, order) if headers.stage_rank(title) is not None]
    places = [headers.stage_rank(title) or 0 if headers.is_final(title) else _early_place(title) for title in known]
    return places == sorted(places)


def _early_place(title: str) -> int:
    return 0 if headers.stage_rank(title) == headers.APPLIED else 1


def as_sides(table: Table, parts: Sequence[int]) -> Iterator[Answer]:
    """Readings as one decision, with each column favorable, unfavorable or undecided."""
    titles = titles_of(table, parts)
    favorable = _favorable_among(titles)
    if not favorable or are_opposites(table, parts):
        yield from _each_against_the_rest(titles)
        return
    rest = [title for title in titles if title not in favorable]
    left = [title for title in rest if statuses.hint(title) is Hint.LEFT]
    waiting = [title for title in rest if _is_undecided(title)]
    for left_out in dict.fromkeys(map(tuple, (waiting, left))):
        if unfavorable := [title for title in rest if title not in left_out]:
            yield _sides(favorable, unfavorable, left_out)


def _favorable_among(titles: Sequence[str]) -> list[str]:
    """An offer is favorable whatever came of it."""
    final = [title for title in titles if headers.is_final(title) or statuses.hint(title) >= Hint.HIRED]
    if not final and any(map(headers.is_rejection, titles)):  # as Passed is beside Failed
        final = [title for title in titles if headers.stage_rank(title) == headers.SELECTED]
    declined = [title for title in titles if statuses.hint(title) is Hint.DECLINED_OFFER]
    return [] if any(map(headers.says_only_chosen, titles)) and len(titles) == 2 else final + declined


def _is_undecided(title: str) -> bool:
    return statuses.hint(title) in _LEFT_OR_WAITING or headers.stage_rank(title) is not None


def _each_against_the_rest(titles: Sequence[str]) -> Iterator[Answer]:
    # Yes before No, and High before Low.
    for title in list(reversed(titles))[: MOST_OFFERED + 1]:
        rest = [other for other in titles if other != title]
        yield _sides([title], rest)
        if len(rest) > 1:
            yield _sides(rest, [title])


def _sides(favorable: Sequence[str], unfavorable: Sequence[str], left_out: Sequence[str] = ()) -> Answer:
    meaning = f"Each is under one column. Favorable: {', '.join(favorable)}. Unfavorable: {', '.join(unfavorable)}"
    options = {"selected": tuple(favorable), "adverse": tuple(unfavorable)}
    if left_out:
        return Answer(f"{meaning}. No decision: {', '.join(left_out)}", options | {"ignore": tuple(left_out)})
    return Answer(meaning, options)


def _agrees_with(answer: Answer, decisions: Decisions) -> bool:
    return all(
        set(map(words, getattr(decisions, side))) <= set(map(words, answer.options[side]))
        for side in ("selected", "adverse")
    )


def refuse_counts_beside_an_outcome(table: Table, found: Candidates, decisions: Decisions) -> None:
    """Rows of Yes and No with a column for each quarter: any one column would leave the others' people out."""
    outcomes = [at for at in table.where(bool) if _holds_outcomes(table, at)]
    figures = [at for at in found.every if at not in outcomes]
    if decisions.count or not outcomes or len(figures) < 2 or not _is_crosstab(table, figures):
        return
    if (across := sum_across(table, found.without(outcomes))) and across.whole is not None:
        title = table.title(across.whole)
        answers = [Answer(f"Each row stands for {title} people", {"count": title})]
        text = f"{quoted(title)} is the sum of {listed(titles_of(table, across.parts))}, and may count people."
        raise asking(Question(Ask.COUNT, title, text, answers, sums_of(table, figures)))
    if all(at in found.unfamiliar and not headers.is_kind(table.header[at], Header.COUNT) for at in figures):
        raise InputError(
            f"{listed(titles_of(table, figures))} may each count some of a row's people. Add a column that sums "
            "them, and name it with --count. If each row is one person, add --count none."
        )


def ask_about_count_beside_statuses(table: Table, found: Candidates, decisions: Decisions) -> None:
    """With one row for each group and status, the column Count is hardly about single people."""
    sorting = table.of_kind(Header.STATUS, Header.STAGE)
    if decisions.count or not sorting or len(found.every) != 1 or table.where(headers.names_people):
        return
    if (
        is_bare_total(table, found.every[0])
        and table.where(headers.attribute_kind)
        and _is_crosstab(table, found.every)
    ):
        title = table.title(found.every[0])
        text = f"The column {quoted(title)} may say how many people each row stands for. If not, add --count none."
        answers = [Answer(f"Each row stands for {title} people", {"count": title})]
        raise asking(Question(Ask.COUNT, title, text, answers, {"rows": len(table.sample)}))


def marks_each_row(table: Table) -> bool:
    """Hired with Yes and No in it is about people, so the numbers beside it are their scores and not counts."""
    marked = table.where(lambda title: headers.is_favorable(title) or headers.is_adverse(title))
    return any(_holds_outcomes(table, at) and not is_numeric(table, at) for at in marked)


def _holds_outcomes(table: Table, column: int) -> bool:
    title = table.header[column]
    if not (headers.is_favorable(title) or headers.is_adverse(title) or headers.is_kind(title, Header.OUTCOME)):
        return False
    verdicts = {statuses.verdict(value) for value in set(table.sampled(column)) if not reports.names_a_sum(value)}
    return len(verdicts) > 1 and not verdicts & {None, statuses.Verdict.DATE}


def _is_crosstab(table: Table, figures: Collection[int]) -> bool:
    """Its rows differ in more than their figures, though no one column tells them all apart, as an id would."""
    of_one_person = table.of_kind(Header.FIGURE, Header.MEASUREMENT, Header.DATE)
    keys = [at for at in table.where(bool) if at not in figures and at not in of_one_person]
    rows = [(line.part, *map(line.cell, keys)) for line in table.sample]
    most_kinds = max(len(set(cells)) for cells in zip(*rows, strict=True))
    has_counts = all(set(table.sampled(at)) - YES_OR_NO for at in figures)
    return has_counts and len(set(rows)) == len(rows) >= 2 * (most_kinds - 1)
