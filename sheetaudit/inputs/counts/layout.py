"""Which columns of a table of counts hold what."""

from dataclasses import dataclass, field, replace

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.counts.columns import (
    Candidates,
    are_counts,
    candidates,
    has_one_row_a_group,
    is_weight,
    larger_than,
    sums_of,
)
from sheetaudit.inputs.counts.layout_guards import (
    ask_about_unfamiliar_counts,
    ask_for_stages,
    direction,
    insist_on_one_base,
    insist_on_one_reading,
)
from sheetaudit.inputs.counts.reshaping import Transposed, is_numeric, reshaped
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading.request import ignored
from sheetaudit.inputs.reading.selectors import splits
from sheetaudit.inputs.vocabulary import headers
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

    @property
    def columns(self) -> list[int]:
        rejected = [] if self.rejected is None else [self.rejected]
        return [*self.stages, *self.withdrawn.values(), *self.confusion, *rejected]


def holds_counts(table: Table, decisions: Decisions) -> bool:
    """Otherwise it lists people. Raises the question, if its counts can be read in several ways."""
    is_weighted = decisions.count is not None and table.find(decisions.count) is not None
    if is_weighted or any(getattr(decisions, option) for option in _NEED_PEOPLE):
        return False
    return layout_of(reshaped(table), decisions) is not None


def layout_of(table: Table, decisions: Decisions) -> Layout | None:
    directed = [table.find(name) for name in decisions.selected + decisions.adverse]
    if not all(at is not None and is_numeric(table, at) for at in directed):
        return None
    cells = {headers.confusion_cell(table.header[at]): at for at in table.where(headers.confusion_cell)}
    if len(cells) == len(CONFUSION) and not (decisions.stages or decisions.outcome or directed):
        return _with_confusion(table, [cells[name] for name in CONFUSION])
    layout = _named(table, decisions) if decisions.stages else _recognized(table, decisions)
    if layout:
        _add_withdrawals(table, layout, decisions)
    return layout


def _named(table: Table, decisions: Decisions) -> Layout | None:
    found = [table.find(name) for name in decisions.stages]
    if len(found) < 2 or found[0] is None or not are_counts(table, [at for at in found if at is not None]):
        return None
    return _with_stages(table, [table.column(name, "--stages") for name in decisions.stages], decisions)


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
    is_of_employees = headers.lists_employees(table.header)
    if headers.is_favorable(title):
        is_known = not (is_of_employees and headers.says_only_chosen(title))
    else:  # a stage is something that people go on to
        is_known = bool(decisions.stages) and not (is_of_employees or headers.mentions_loss(title))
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
    if decisions.outcome or decisions.selected or decisions.adverse:
        return _around_named_outcome(table, found, decisions)
    if isinstance(table, Transposed) and found.unfamiliar and len(found.later + found.unfamiliar) > 1:
        # Every row that is not a rate or a loss is a stage, so with an unfamiliar one they keep their own order.
        return _with_stages(table, sorted(found.bases + found.later + found.unfamiliar), decisions)
    is_both_sides = len(found.later) == len(found.adverse) == 1
    if not found.bases and is_both_sides and are_counts(table, found.later + found.adverse):
        return _from_both_sides(table, found.later[0], found.adverse[0], decisions)
    columns = found.bases[:1] + (found.later or found.adverse[:1])
    if len(columns) < 2 or (not found.bases and larger_than(table, found.unfamiliar, columns[0])):
        ask_about_unfamiliar_counts(table, found)
    if len(columns) < 2 or not are_counts(table, columns) or (found.bases and is_weight(table, columns)):
        return None
    insist_on_one_reading(table, found, columns)
    layout = _with_stages(table, columns, decisions)
    if is_both_sides and found.bases:
        layout.rejected = found.adverse[0]
    return layout


def _from_both_sides(table: Table, favorable: int, unfavorable: int, decisions: Decisions) -> Layout:
    title, other = table.title(favorable), table.title(unfavorable)
    if (
        headers.says_only_chosen(title)
        and headers.lists_employees(table.header)
        and not decisions.selected + decisions.adverse
    ):
        answers = [
            Answer(f"{title} is the favorable outcome", {"selected": (title,), "adverse": (other,)}),
            Answer(f"{title} is the unfavorable one, as in a layoff", {"selected": (other,), "adverse": (title,)}),
        ]
        text = f"Employees under {quoted(title)} may have been selected for something good or for a layoff."
        raise asking(Question(Ask.DIRECTION, title, text, answers, sums_of(table, [favorable, unfavorable])))
    return Layout(Process(("Applicants", title)), [favorable], rejected=unfavorable)


def _around_named_outcome(table: Table, found: Candidates, decisions: Decisions) -> Layout | None:
    named = [
        table.column(name, "--outcome")
        for name in filter(None, [decisions.outcome, *decisions.selected, *decisions.adverse])
    ]
    named = list(dict.fromkeys(named))
    bases = [at for at in found.bases if at not in named]
    if len(named) == 2 and len(decisions.selected) == len(decisions.adverse) == 1 and are_counts(table, named):
        return _from_both_sides(
            table, table.column(decisions.selected[0], ""), table.column(decisions.adverse[0], ""), decisions
        )
    if not is_numeric(table, named[0]):
        return None
    if not bases and (larger := larger_than(table, found.unfamiliar, named[0])) and has_one_row_a_group(table):
        ask_for_stages(table, [[at, named[0]] for at in larger], "No column of applicants was recognized.")
    if not bases or not are_counts(table, [bases[0], named[0]]) or is_weight(table, [bases[0], named[0]]):
        return None
    if len(named) > 1:
        raise InputError(
            f"In counts, --outcome, --selected and --adverse name one column, not {listed(map(table.title, named))}."
        )
    insist_on_one_base(table, bases, named)
    return _with_stages(table, [bases[0], named[0]], decisions)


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
        if layout.withdrawn.setdefault(names.index(found[1]), found[0]) != found[0]:
            raise InputError(
                f"--withdrawn names two columns for one stage. Add {quoted(item)} to the other in the file."
            )
    if layout.withdrawn:
        layout.process = replace(layout.process, withdrawals=True)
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
