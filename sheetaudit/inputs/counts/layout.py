"""Which columns of a table of counts hold what."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.counts.breakdown import (
    COLUMNS,
    are_opposites,
    ask_about_count_beside_statuses,
    is_furthest_in_columns,
    marks_each_row,
    refuse_counts_beside_an_outcome,
    sum_across,
)
from sheetaudit.inputs.counts.columns import (
    Candidates,
    are_counts,
    candidates,
    has_one_row_a_group,
    is_weight,
    larger_than,
    sums_of,
    titles_of,
)
from sheetaudit.inputs.counts.layout_guards import (
    ask_about_a_step_beside_rejections,
    ask_about_breakdown,
    ask_about_named_stages,
    ask_about_sides,
    ask_about_those_left,
    ask_about_unfamiliar_counts,
    ask_for_stages,
    direction,
    in_their_order,
    insist_on_one_base,
    insist_on_one_reading,
    may_be_a_layoff,
    refuse_unread_shapes,
    speaks_of_a_layoff,
)
from sheetaudit.inputs.counts.reshaping import Transposed, is_numeric, reshaped
from sheetaudit.inputs.counts.unused import PLUS, ask_about_unused_counts
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading.request import ignored
from sheetaudit.inputs.reading.selectors import splits
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.process import CONFUSION, Process
from sheetaudit.model.questions import Answer, Ask, Question, asking
from sheetaudit.model.text import fold

_NEED_PEOPLE = ("id", "furthest", "event", "score", "truth")


@dataclass
class Layout:
    process: Process
    stages: list[int] = field(default_factory=list)  # columns; for an adverse decision the second is the unfavorable
    withdrawn: dict[int, int] = field(default_factory=dict)  # by the number of the step
    confusion: list[int] = field(default_factory=list)
    rejected: int | None = None  # beside Selected, to be added to it or checked against it
    added: dict[int, list[int]] = field(default_factory=dict)  # for a column, others whose people belong in it too

    @property
    def columns(self) -> list[int]:
        rejected = [] if self.rejected is None else [self.rejected]
        own = [*self.stages, *self.withdrawn.values(), *self.confusion, *rejected]
        return own + [at for others in self.added.values() for at in others if at not in own]


def holds_counts(table: Table, decisions: Decisions) -> bool:
    """Otherwise it lists people. Raises the question, if its counts can be read in several ways."""
    if is_furthest_in_columns(decisions):
        return True
    is_weighted = decisions.count is not None and table.find(decisions.count) is not None
    if is_weighted or any(getattr(decisions, option) for option in _NEED_PEOPLE):
        return False
    return layout_of(reshaped(table), decisions) is not None


def layout_of(table: Table, decisions: Decisions) -> Layout | None:
    if is_furthest_in_columns(decisions):
        return _by_furthest_stage(table, decisions)
    directed = [table.find(name) for name in decisions.selected + decisions.adverse]
    if not all(at is not None and is_numeric(table, at) for at in directed):
        return None
    cells = {headers.confusion_cell(table.header[at]): at for at in table.where(headers.confusion_cell)}
    if len(cells) == len(CONFUSION) and not (decisions.stages or decisions.outcome or directed):
        return _with_confusion(table, [cells[name] for name in CONFUSION])
    layout = _named(table, decisions) if decisions.stages else _recognized(table, decisions)
    if layout:
        _add_withdrawals(table, layout, decisions)
    if layout and len(layout.stages) > 1 and layout.rejected is None:
        stages = [[at, *layout.added.get(at, ())] for at in layout.stages]
        ask_about_unused_counts(table, layout.process, stages, layout.columns, decisions)
    return layout


def _named(table: Table, decisions: Decisions) -> Layout | None:
    names = [[name] if table.find(name) is not None else name.split(PLUS) for name in decisions.stages]
    found = [table.find(parts[0]) for parts in names]
    if len(found) < 2 or found[0] is None or not are_counts(table, [at for at in found if at is not None]):
        return None
    stages = [[table.column(name, "--stages") for name in parts] for parts in names]
    columns = [parts[0] for parts in stages]
    if len({at for parts in stages for at in parts}) < sum(map(len, stages)):
        raise InputError("--stages names a column twice.")
    ask_about_named_stages(table, candidates(table, decisions), columns, decisions)
    layout = _with_stages(table, columns, decisions)
    titles = tuple(_title_of_sum(table, parts) for parts in stages)
    added = {parts[0]: parts[1:] for parts in stages}
    return replace(layout, process=replace(layout.process, stages=titles), added=added)


def _by_furthest_stage(table: Table, decisions: Decisions) -> Layout:
    """Whoever stands under a stage has reached the earlier ones too."""
    option = f'--furthest "{COLUMNS}"'
    if len(decisions.stages) < 2 or decisions.withdrawn:
        raise InputError(f"{option} needs --stages, with each stage's column in order, and cannot go with --withdrawn.")
    columns, found = [table.column(name, "--stages") for name in decisions.stages], candidates(table, decisions)
    across = sum_across(table, found)
    whole = across.whole if across else None
    if whole is not None and whole in columns:
        raise InputError(f"{quoted(table.title(whole))} is the sum of the stages. Leave it out of --stages.")
    if missed := [at for at in found.every if at not in columns and at != whole]:
        raise InputError(
            f"With {option}, the people under {listed(titles_of(table, missed))} would not be counted. Name each "
            "stage in --stages, and in the file add those who left to the furthest stage that they reached. For a "
            "column that counts nobody else, add --ignore."
        )
    added = {at: columns[place + 1 :] for place, at in enumerate(columns)}
    return replace(_with_stages(table, columns, decisions), added=added)


def _with_stages(table: Table, columns: list[int], decisions: Decisions) -> Layout:
    if len(set(columns)) < len(columns):
        raise InputError("--stages names a column twice.")
    names = tuple(map(table.title, columns))
    if len(columns) == 2:
        return Layout(Process(names, adverse=_is_adverse(table, columns[1], decisions)), columns)
    if unfavorable := [*decisions.adverse, *filter(headers.mentions_loss, names)]:
        raise InputError(
            f"{quoted(unfavorable[0])} counts people turned away, not a stage reached. Leave it out of --stages."
        )
    return Layout(Process(names, funnel=True), columns)


def _is_adverse(table: Table, column: int, decisions: Decisions) -> bool:
    title = table.title(column)
    if column in map(table.find, decisions.adverse):
        return True
    if column in map(table.find, decisions.selected):
        return False
    if headers.is_adverse(title):
        return True
    if headers.is_favorable(title):
        is_relative = headers.says_only_chosen(title) or (
            headers.says_only_approved(title) and speaks_of_a_layoff(table)
        )
        is_known = not (is_relative and may_be_a_layoff(table))
    else:  # a stage is something that people go on to, which a Yes or a No is not
        is_doubtful = (
            may_be_a_layoff(table) or headers.mentions_loss(title) or statuses.verdict(title) in statuses.MARKS
        )
        is_known = bool(decisions.stages) and not is_doubtful
    if not is_known:
        raise asking(direction(table, [column]))
    return False


def _with_confusion(table: Table, columns: list[int]) -> Layout:
    ranks = {headers.stage_rank(table.header[at]): at for at in table.where(bool)}
    if ranks.keys() >= {headers.APPLIED, headers.SELECTED}:
        stages = [ranks[headers.APPLIED], ranks[headers.SELECTED]]
        return Layout(Process(tuple(map(table.title, stages)), judged="step1"), stages, confusion=columns)
    return Layout(Process(judged="confusion"), confusion=columns)


def _recognized(table: Table, decisions: Decisions) -> Layout | None:
    found = candidates(table, decisions)
    if decisions.selected and decisions.adverse and (layout := _from_named_sides(table, decisions)):
        return layout
    refuse_unread_shapes(table, found)
    refuse_counts_beside_an_outcome(table, found, decisions)
    ask_about_count_beside_statuses(table, found, decisions)
    is_named = decisions.outcome or decisions.selected or decisions.adverse
    if not is_named and marks_each_row(table):
        return None
    ask_about_breakdown(table, found, decisions)
    ask_about_those_left(table, found, decisions)
    if is_named:
        return _around_named_outcome(table, found, decisions)
    if _has_unfamiliar_stages_down_the_side(table, found):
        return _with_stages(table, sorted(found.bases + found.later + found.unfamiliar), decisions)
    ask_about_sides(table, found, decisions)
    ask_about_a_step_beside_rejections(table, found, decisions)
    if not found.bases and found.has_both_sides and are_counts(table, found.later + found.adverse):
        return _from_both_sides(table, found.later[0], found.adverse[0])
    return _from_base(table, found, decisions)


def _has_unfamiliar_stages_down_the_side(table: Table, found: Candidates) -> bool:
    """Every row that is not a rate or a loss is a stage, so with an unfamiliar one they keep their own order."""
    stages = found.later + found.unfamiliar
    if not isinstance(table, Transposed) or not found.unfamiliar or len(stages) < 2:
        return False
    if any(map(statuses.says_left, titles_of(table, found.unfamiliar))):
        return False
    are_outcomes = are_opposites(table, stages) or bool(found.adverse and not found.bases)
    return not (are_outcomes or sum_across(table, found) or may_be_a_layoff(table))


def _from_base(table: Table, found: Candidates, decisions: Decisions) -> Layout | None:
    columns = found.bases[:1] + (found.later or found.adverse[:1])
    if len(columns) < 2 or (not found.bases and larger_than(table, found.unfamiliar, columns[0])):
        ask_about_unfamiliar_counts(table, found)
    if len(columns) < 2 or not are_counts(table, columns) or (found.bases and is_weight(table, columns)):
        return None
    insist_on_one_reading(table, found, columns)
    layout = _with_stages(table, in_their_order(table, columns), decisions)
    if found.has_both_sides and found.bases:
        layout.rejected = found.adverse[0]
    return layout


def _from_named_sides(table: Table, decisions: Decisions) -> Layout | None:
    """The base is everyone under a column that --selected or --adverse names."""
    favorable, unfavorable = _columns_named(table, decisions.selected), _columns_named(table, decisions.adverse)
    if both := set(favorable) & set(unfavorable):
        raise InputError(f"--selected and --adverse both name {listed(titles_of(table, both))}. Choose one.")
    if not are_counts(table, favorable + unfavorable):
        return None
    process = Process(("Applicants", _title_of_sum(table, favorable)))
    added = {favorable[0]: favorable[1:], unfavorable[0]: unfavorable[1:]}
    return Layout(process, favorable[:1], rejected=unfavorable[0], added=added)


def _columns_named(table: Table, names: Iterable[str | None]) -> list[int]:
    return list(dict.fromkeys(table.column(name, "--outcome") for name in names if name))


def _title_of_sum(table: Table, columns: list[int]) -> str:
    return " or ".join(titles_of(table, columns))


def _from_both_sides(table: Table, favorable: int, unfavorable: int) -> Layout:
    title, other = table.title(favorable), table.title(unfavorable)
    if headers.says_only_chosen(title) and may_be_a_layoff(table):
        answers = [
            Answer(f"{title} is the favorable outcome", {"selected": (title,), "adverse": (other,)}),
            Answer(f"{title} is the unfavorable one, as in a layoff", {"selected": (other,), "adverse": (title,)}),
        ]
        text = f"Employees under {quoted(title)} may have been selected for something good or for a layoff."
        raise asking(Question(Ask.DIRECTION, title, text, answers, sums_of(table, [favorable, unfavorable])))
    return Layout(Process(("Applicants", title)), [favorable], rejected=unfavorable)


def _around_named_outcome(table: Table, found: Candidates, decisions: Decisions) -> Layout | None:
    named = _columns_named(table, [decisions.outcome, *decisions.selected, *decisions.adverse])
    bases = [at for at in found.bases if at not in named]
    if not is_numeric(table, named[0]):
        return None
    if (
        not bases
        and (larger := larger_than(table, found.unfamiliar + found.later, named[0]))
        and has_one_row_a_group(table)
    ):
        ask_for_stages(table, [[at, named[0]] for at in larger], "No column of applicants was recognized.")
    if not bases or not are_counts(table, [bases[0], named[0]]) or is_weight(table, [bases[0], named[0]]):
        return None
    if len(named) > 1 and decisions.outcome:
        raise InputError(
            f"In counts, --outcome names one column, not {listed(titles_of(table, named))}. To add columns together, "
            "name each with --selected or --adverse, without --outcome."
        )
    insist_on_one_base(table, bases, named)
    layout = _with_stages(table, [bases[0], named[0]], decisions)
    process = replace(layout.process, stages=(table.title(bases[0]), _title_of_sum(table, named)))
    return replace(layout, process=process, added={named[0]: named[1:]})


def _add_withdrawals(table: Table, layout: Layout, decisions: Decisions) -> None:
    names = [fold(name) for name in layout.process.stages]
    for item in decisions.withdrawn:
        cuts = [(item, names[-1]), *splits(item)] if len(names) == 2 else splits(item)
        found = next(((at, fold(stage)) for name, stage in cuts if (at := table.find(name)) is not None), None)
        if found is None or found[1] not in names[1:]:
            raise InputError(
                f"--withdrawn is {quoted(item)}. For counts, write COL=STAGE: the column that counts those who "
                f"withdrew before the decision on that stage, which is one of {listed(layout.process.stages[1:])}."
            )
        first = layout.withdrawn.setdefault(names.index(found[1]), found[0])
        if found[0] not in (first, *layout.added.get(first, ())):
            if found[0] in layout.columns:
                raise InputError(f"--withdrawn is {quoted(item)}, but that column is already in use.")
            layout.added.setdefault(first, []).append(found[0])
    if layout.withdrawn:
        layout.process = replace(layout.process, withdrawals=True)
    _ask_about_withdrawals(table, layout, decisions)


def _ask_about_withdrawals(table: Table, layout: Layout, decisions: Decisions) -> None:
    settled = {*layout.columns, *ignored(table, decisions)}
    for at in table.of_kind(Header.WITHDRAWN):
        title = table.title(at)
        if (
            at in settled
            or headers.is_kind(title, Header.FIGURE)
            or not is_numeric(table, at)
            or not sums_of(table, [at])[title]
        ):
            continue
        answers = [
            Answer(
                f"They are in the counts, and left before the decision on {stage}", {"withdrawn": (f"{title}={stage}",)}
            )
            for stage in layout.process.stages[1:]
        ]
        answers.append(Answer("They are not in the other counts, or stay in the base", {"ignore": (title,)}))
        text = f"The people under {quoted(title)} may or may not be in the other counts."
        raise asking(Question(Ask.CONTRADICTION, title, text, answers, sums_of(table, [at])))
