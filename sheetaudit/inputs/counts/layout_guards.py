"""Questions on which columns of counts to use, and which way is good."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.counts.breakdown import (
    Breakdown,
    adds_up_by_chance,
    are_opposites,
    as_sides,
    breakdown_question,
    counts_those_left,
    is_plain,
    keeps_its_ends,
    says_one_stage_each,
    stages_among,
    sum_across,
)
from sheetaudit.inputs.counts.columns import (
    MOST_OFFERED,
    YES_OR_NO,
    Candidates,
    are_counts,
    has_one_row_a_group,
    is_bare_total,
    is_nested,
    is_within,
    period_in,
    sums_of,
    titles_of,
    without_period,
)
from sheetaudit.inputs.counts.reshaping import captions
from sheetaudit.inputs.counts.unused import PLUS
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.vocabulary import groups, headers
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question, asking
from sheetaudit.model.text import words

_CHOSEN = (
    r"hire[sd]?\b|\b(?:select|transfer|conver[st]|promot|appoint|place[dm]|recall|reinstat|reemploy|returne|boomerang)"
)
_PLANNED = (
    r"\b(?:expected|needed|target|goal|planned|shortfall|extra|days|(?<!part )(?<!full )time|cost|per|to|not|non)\b"
)
_SAID_OF_THOSE_LEFT = r"\b(?:head ?count|employees|staff) (?:\w+ )?(?:remaining|after|post)\b"
_COUNT_AND_SHARE = r"[\d,]+ ?[(/] ?[\d.,]+ ?%\)?|[\d.,]+ ?% ?\((?:n ?= ?)?[\d,]+\)"
_AFTERWARDS = (
    r"\b(?:(?:active|current|ending|closing|final|end) (?:employees?|head ?count|staff|workforce)"
    r"|(?:post|after) (?:the )?(?:rif|layoffs?|reduction)|(?:employees|head ?count|staff) after)\b"
)


def may_be_a_layoff(table: Table) -> bool:
    """Whether anything in the file hints that to be selected was to lose a job."""
    others = [title for title in table.header if not headers.says_only_chosen(title)]
    return (
        headers.lists_employees(table.header)
        or speaks_of_a_layoff(table)
        or any(map(counts_those_left, others))
        or _is_by_age_alone(table)
    )


def speaks_of_a_layoff(table: Table) -> bool:
    names = [part.name.rpartition(".")[0] for part in table.parts]
    is_titled_so = any(map(headers.mentions_harm, [*captions(table), *names]))
    return is_titled_so or any(map(headers.mentions_layoff, [*table.header, *_texts(table)]))


def _texts(table: Table) -> set[str]:
    """Notes, and the names of rows, such as Terminations under Action."""
    return {cell for line in table.sample for cell in line.filled if not cell.isdecimal()}


def _is_by_age_alone(table: Table) -> bool:
    kinds = {kind for line in table.sample for cell in line.filled for kind in groups.kinds_named(cell)}
    return kinds == {"age"} and not any(headers.is_kind(title, Header.OF_APPLICANTS) for title in table.header)


def refuse_unread_shapes(table: Table, found: Candidates) -> None:
    """Any answer to a question about their columns would be wrong."""
    across = [title for title in titles_of(table, found.unfamiliar) if groups.kinds_named(title) & {"sex", "race"}]
    sides = (set(table.sampled(at)) for at in table.where(bool) if at not in found.every)
    if len(across) > 1 and any(len(set(map(headers.stage_rank, names)) - {None}) > 1 for names in sides):
        raise InputError(
            f"{table.name} has the groups across, as in {listed(across, 2)}, and stages down the side, but not one row "
            "for each stage. Give each group a row for each job, and each stage a column."
        )
    for at in table.where(bool):
        if (cells := table.sampled(at)) and all(re.fullmatch(_COUNT_AND_SHARE, cell) for cell in cells):
            raise InputError(
                f"{quoted(table.title(at))} has a count and a percentage in one cell, as in {quoted(cells[0])}. "
                "Leave only the counts."
            )
    rates = table.of_kind(Header.FIGURE)
    if rates and found.bases and found.every == found.bases and has_one_row_a_group(table):
        raise InputError(
            f"{listed(titles_of(table, rates))} holds rates, and an audit needs the number of people selected. Add a "
            "column with those counts."
        )


def ask_about_breakdown(table: Table, found: Candidates, decisions: Decisions) -> None:
    """Before any column is taken for the base of another."""
    across = sum_across(table, found)
    if across and not is_plain(table, across.parts) and _count_people(table, across.parts):
        is_named = decisions.outcome or decisions.selected or decisions.adverse
        if not is_named or (len(stages_among(table, across.parts)) > 1 and not are_opposites(table, across.parts)):
            raise asking(breakdown_question(table, across, decisions))
    elif not across and _is_said_to_be_a_breakdown(table, found):
        raise asking(breakdown_question(table, Breakdown(found.every), decisions))


def _count_people(table: Table, columns: Sequence[int]) -> bool:
    """In a list of people, numbers that add up are the parts of a score."""
    usual = [at for at in columns if headers.familiarity(table.header[at])]
    if usual and not are_counts(table, usual):
        return False
    return has_one_row_a_group(table) or (bool(usual) and not table.where(headers.names_people))


def _is_said_to_be_a_breakdown(table: Table, found: Candidates) -> bool:
    return says_one_stage_each(table) and len(found.bases + found.later) > 1 and _count_people(table, found.every)


def ask_about_named_stages(table: Table, found: Candidates, columns: Sequence[int], decisions: Decisions) -> None:
    """Two stages that a total adds together may not be the same people."""
    across = sum_across(table, found)
    if across and len(set(columns) & set(across.parts)) > 1 and not adds_up_by_chance(table, across, columns):
        raise asking(breakdown_question(table, across, decisions))


def ask_about_sides(table: Table, found: Candidates, decisions: Decisions) -> None:
    """With no base, the columns are the outcomes of one decision only if they are plainly all of them."""
    columns = sorted(at for at in found.every if not _is_an_answer(table, at) or at in found.later + found.adverse)
    if found.bases or len(columns) < 2 or not are_counts(table, columns):
        return
    if found.has_both_sides:
        is_clear = _are_two_sides(*titles_of(table, found.later + found.adverse))
        is_clear = is_clear and not any(_is_more_people(table, at, found) for at in found.unfamiliar)
    else:
        is_clear = not (found.later and found.adverse) and not are_opposites(table, columns)
    if not is_clear and _count_people(table, columns):
        raise asking(breakdown_question(table, Breakdown(columns), decisions))


def ask_about_those_left(table: Table, found: Candidates, decisions: Decisions) -> None:
    """A headcount taken after a layoff leaves out those who were laid off, so it is not their base."""
    left = [at for at in found.every if at not in found.later and _may_count_those_left(table.header[at])]
    if not left and any(re.search(_SAID_OF_THOSE_LEFT, words(text)) for text in captions(table)):
        left = found.bases
    others = [at for at in found.every if at not in left]
    if len(left) != 1 or len(others) != 1 or others[0] not in found.adverse or decisions.selected:
        return
    _ask_whether_within(table, left + others, decisions)


def ask_about_a_step_beside_rejections(table: Table, found: Candidates, decisions: Decisions) -> None:
    """Those under Rejected may have been turned away before they were Interviewed, or after."""
    columns = found.later + found.adverse
    if found.bases or not found.has_both_sides:
        return
    is_a_step = (headers.stage_rank(table.header[found.later[0]]) or 0) < headers.OFFERED
    if is_a_step and is_within(table, found.adverse[0], found.later[0]):
        _ask_whether_within(table, columns, decisions)


def _ask_whether_within(table: Table, columns: list[int], decisions: Decisions) -> None:
    if not are_counts(table, columns) or not _count_people(table, columns):
        return
    kept, lost = titles_of(table, columns)
    answers = [Answer("Each is under one column, and the base is their sum", {"selected": (kept,), "adverse": (lost,)})]
    text = f"{quoted(kept)} may or may not include the people under {quoted(lost)}."
    if decisions.outcome:
        text += " If it counts everyone, name both columns with --stages in place of --outcome."
    elif is_within(table, columns[1], columns[0]):
        answers.append(Answer(f"{kept} is everyone, including those under {lost}", {"stages": (kept, lost)}))
    raise asking(Question(Ask.STAGES, lost, text, answers, sums_of(table, columns)))


def _may_count_those_left(title: str) -> bool:
    return counts_those_left(title) or re.search(_AFTERWARDS, words(title)) is not None


def _is_an_answer(table: Table, column: int) -> bool:
    return set(table.sampled(column)) <= YES_OR_NO


def _is_more_people(table: Table, column: int, found: Candidates) -> bool:
    across = sum_across(table, found)
    return is_within(table, column, column) and not (across and across.whole == column)


def _are_two_sides(favorable: str, unfavorable: str) -> bool:
    """Hires and terminations are not: nobody was either hired or let go."""
    return headers.is_rejection(unfavorable) or counts_those_left(favorable) or headers.says_only_chosen(favorable)


def direction(table: Table, columns: Sequence[int], base: int | None = None) -> Question:
    answers = []
    for title in map(table.title, columns):
        stages = {} if base is None else {"stages": (table.title(base), title)}
        answers.append(Answer(f"{title} counts the favorable outcome", stages | {"selected": (title,)}))
        answers.append(Answer(f"{title} counts the unfavorable one", stages | {"adverse": (title,)}))
    text = f"It is not known whether being counted under {listed(map(table.title, columns))} is good or bad."
    return Question(Ask.DIRECTION, table.title(columns[0]), text, answers, sums_of(table, columns))


def ask_about_unfamiliar_counts(table: Table, found: Candidates) -> None:
    counts = [at for at in found.unfamiliar if not _is_an_answer(table, at)][: MOST_OFFERED * 4]
    if counts and found.bases:
        _ask_within_base(table, counts, found.bases[0])
    elif counts and has_one_row_a_group(table):
        _ask_for_base(table, counts, found)


def _ask_within_base(table: Table, counts: Sequence[int], base: int) -> None:
    within = [at for at in counts if is_within(table, at, base)]
    if not within or not are_counts(table, [base, within[0]]):
        return
    question = direction(table, within[:MOST_OFFERED])
    answers, text = list(question.answers), question.text
    if len(within) > 1:
        text += " To add columns together, name each with --selected, or each with --adverse."
    are_all_chosen = len(within) > 1 and all(map(_names_people_chosen, titles_of(table, within)))
    if are_all_chosen or len(_by_period(table, within)) > 1:
        titles = titles_of(table, within)
        answers.insert(0, Answer("Together they count the favorable outcome", {"selected": titles}))
        answers.insert(1, Answer("Together they count the unfavorable one", {"adverse": titles}))
    elif len(within) > 1 and is_nested(table, _by_size(table, within)):
        answers.append(Answer("They are the stages of a funnel", _in_order(table, [base, *within])))
    raise asking(replace(question, text=text, answers=answers))


def _ask_for_base(table: Table, counts: list[int], found: Candidates) -> None:
    columns = sorted(counts + found.later + found.adverse)
    if len(periods := _by_period(table, columns)) > 1 and all(len(each) > 1 for each in periods):
        raise asking(_about_periods(table, periods))
    base, *others = _by_size(table, columns)
    within = [at for at in others if is_within(table, at, base)]
    if not within:
        return
    if len(within) == 1 and within[0] in counts:
        question = direction(table, within, base)
    else:
        choices = [[base, *(at for at in within if at not in found.adverse)], *([base, at] for at in found.adverse)]
        choices += [[base, at] for at in within if len(within) > 1 and _names_people_chosen(table.header[at])]
        choices = [choice for choice in choices if len(choice) > 1]
        question = _stages_question(table, choices, "No column of applicants was recognized.")
    for at in within:  # an answer with --stages would pass over the later question
        if is_a_pivot_count(table.title(at)) and is_within(table, base, at):
            warning = why_a_count_is_everyone(table.title(at), table.title(base))
            question = replace(question, about=Ask.IMPLAUSIBLE, text=f"{question.text} {warning}")
            break
    raise asking(question if _names_a_base(table.header[base]) else _with_sides(table, question, base, columns))


def _about_periods(table: Table, periods: Sequence[Sequence[int]]) -> Question:
    text = "Each period has its own columns. For a trend, give each its rows, and add --period."
    question, orders = _stages_question(table, periods, text), [_by_size(table, each) for each in periods]
    named = {tuple(without_period(title) for title in titles_of(table, order)) for order in orders}
    sizes = sorted(sums_of(table, [order[0] for order in orders]).values())
    if len(named) > 1 or (len(sizes) > 2 and sizes[-1] == sum(sizes[:-1])):  # a year beside its quarters
        return question
    added = tuple(PLUS.join(titles_of(table, stage)) for stage in zip(*orders, strict=True))
    together = Answer("The periods share nobody, so add them up", {"stages": added})
    return replace(question, answers=[*question.answers, together])


def is_a_pivot_count(title: str) -> bool:
    return re.match(r"counta? of\b", words(title)) is not None


def why_a_count_is_everyone(title: str, base: str) -> str:
    return (
        f"{quoted(title)} equals {quoted(base)} in every group. A pivot table's Count counts every filled cell, Yes "
        "and No alike. If that happened here, use none of these answers: audit the list of people that the pivot was "
        "made from, or make it count only Yes."
    )


def _names_a_base(title: str) -> bool:
    is_the_rest = re.search(r"\b(?:other|rest|remaining|additional)\b", words(title))
    return not is_the_rest and headers.is_kind(title, Header.COUNT, Header.OF_APPLICANTS, Header.OF_EMPLOYEES)


def _with_sides(table: Table, question: Question, base: int, columns: Sequence[int]) -> Question:
    """The largest column may be everyone, or only the rest."""
    everyone = [replace(each, meaning=f"{table.title(base)} is everyone. {each.meaning}") for each in question.answers]
    text = f"{question.text} {quoted(table.title(base))} may count everyone, or only those in no other column."
    return replace(
        question, text=text, answers=[*everyone, *as_sides(table, columns)], evidence=sums_of(table, columns)
    )


def _by_period(table: Table, columns: Sequence[int]) -> list[list[int]]:
    periods: dict[tuple[str, ...], list[int]] = {}
    for at in columns:
        periods.setdefault(period_in(table.header[at]), []).append(at)
    return [] if () in periods else list(periods.values())


def _by_size(table: Table, columns: Sequence[int]) -> list[int]:
    sums = sums_of(table, columns)
    return sorted(columns, key=lambda at: -sums[table.title(at)])


def _in_order(table: Table, columns: Sequence[int]) -> dict[str, tuple[str, ...]]:
    return {"stages": titles_of(table, _by_size(table, columns))}


def ask_for_stages(table: Table, choices: Sequence[Sequence[int]], text: str) -> None:
    raise asking(_stages_question(table, choices, text))


def _stages_question(table: Table, choices: Sequence[Sequence[int]], text: str) -> Question:
    orders = [_in_order(table, choice) for choice in choices]
    answers = [Answer(", then ".join(order["stages"]), order) for order in orders]
    columns = sorted({at for choice in choices for at in choice})
    text += " Name the columns to use, in order."
    return Question(Ask.STAGES, table.title(columns[-1]), text, answers, sums_of(table, columns))


def insist_on_one_base(table: Table, bases: Sequence[int], later: Sequence[int]) -> None:
    if len({tuple(table.sampled(at)) for at in bases}) > 1:
        text = f"Each of {listed(map(table.title, bases))} could be the base."
        ask_for_stages(table, [*([base, *later] for base in bases), [*bases, *later]], text)


def in_their_order(table: Table, columns: list[int]) -> list[int]:
    """The file's own order if its counts bear that out, else the usual one. A hire never comes before an interview."""
    is_a_base = headers.stage_rank(table.header[columns[0]]) == headers.APPLIED or is_bare_total(table, columns[0])
    base = columns[:1] if is_a_base else []
    later = [at for at in columns if at not in base]
    as_written = base + sorted(later)
    if _is_borne_out(table, as_written):
        return as_written
    by_size = _by_size(table, columns)
    is_other_order = not is_nested(table, columns) and _is_borne_out(table, by_size)
    if is_other_order or _ranks_are_unclear(titles_of(table, later)):
        text = f"The order of {listed(titles_of(table, later))} is not clear."
        ask_for_stages(table, [columns, *([columns[0], at] for at in columns[1:] if len(columns) > 2)], text)
    return columns


def _is_borne_out(table: Table, order: Sequence[int]) -> bool:
    ends = list(filter(headers.is_final, titles_of(table, order)))
    return is_nested(table, order) and keeps_its_ends(table, order) and not _ranks_are_unclear(ends)


def _ranks_are_unclear(titles: Sequence[str]) -> bool:
    return headers.order_is_unclear([headers.stage_rank(title) or 0 for title in titles])


def insist_on_one_reading(table: Table, found: Candidates, columns: list[int]) -> None:
    insist_on_one_base(table, found.bases, found.later or found.adverse[:1])
    if not found.later and len(found.adverse) > 1:
        titles = list(map(table.title, found.adverse))
        answers = [Answer(f"Audit {title}", {"outcome": title}) for title in titles]
        text = f"Each of {listed(titles)} could be the outcome."
        raise asking(Question(Ask.DECISION, titles[0], text, answers, sums_of(table, found.adverse)))
    _ask_about_unfamiliar_stages(table, found, columns)
    _ask_about_others_chosen(table, found, columns)


def _ask_about_others_chosen(table: Table, found: Candidates, columns: list[int]) -> None:
    """Rehires beside Hires may be some of them, or more people who got the job."""
    others = [
        at
        for at in found.unfamiliar
        if _names_people_chosen(table.header[at]) and sums_of(table, [at])[table.title(at)]
    ]
    others = [at for at in others if is_within(table, at, columns[0])]
    if not others or not found.later:
        return
    last, titles = table.title(columns[-1]), titles_of(table, others)
    answers = [
        Answer(f"They were chosen too, and are not under {last}", {"selected": (last, *titles)}),
        Answer(f"They are already under {last}, or are not among these applicants", {"ignore": titles}),
    ]
    text = f"{listed(titles)} may count more people who were chosen, besides those under {quoted(last)}."
    raise asking(Question(Ask.DECISION, titles[0], text, answers, sums_of(table, [columns[-1], *others])))


def _names_people_chosen(title: str) -> bool:
    text = words(title)
    is_planned = re.search(_PLANNED, text)
    return re.search(_CHOSEN, text) is not None and not is_planned and not headers.mentions_loss(title)


def _ask_about_unfamiliar_stages(table: Table, found: Candidates, columns: list[int]) -> None:
    """Passing over one would merge two steps, or stop short of the decision."""
    is_whole = not found.later or headers.is_final(table.header[columns[-1]])
    near = [at for at in found.unfamiliar if min(columns) < at and (at < max(columns) or not is_whole)]
    stages = [at for at in near if is_within(table, at, columns[0]) and not headers.mentions_loss(table.header[at])]
    if stages := [at for at in stages if is_within(table, *sorted((at, columns[-1]), reverse=True))]:
        text = f"{listed(map(table.title, stages))} may be a stage too."
        ask_for_stages(table, [sorted(columns + stages), columns], text)
