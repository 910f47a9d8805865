"""Which columns of a table of counts hold what."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs import headers, hints
from sheetaudit.inputs.dates import looks_like_date
from sheetaudit.inputs.numbers import Notation, looks_numeric
from sheetaudit.inputs.selectors import names_people, splits
from sheetaudit.inputs.table import Line, Table
from sheetaudit.inputs.values import is_report_note
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.process import CONFUSION, Process
from sheetaudit.model.text import fold, words

_YES_OR_NO = {"0", "1", "0.0", "1.0"}
_NEED_PEOPLE = ("id", "furthest", "event", "score", "truth", "selected", "adverse")


@dataclass
class CountsLayout:
    process: Process
    stages: list[int] = field(default_factory=list)  # columns; for an adverse decision the second is the unfavorable
    withdrawn: dict[int, int] = field(default_factory=dict)  # by the number of the step
    confusion: list[int] = field(default_factory=list)
    rejected: int | None = None  # beside Selected, to be added to it or checked against it

    @property
    def columns(self) -> list[int]:
        rejected = [] if self.rejected is None else [self.rejected]
        return [*self.stages, *self.withdrawn.values(), *self.confusion, *rejected]


class Transposed(Table):
    """Stages down the side and groups across, turned the usual way."""

    line_word = "column"

    def __init__(self, source: Table, side: int):
        def is_row(line: Line) -> bool:
            has_figures = any(map(looks_numeric, line.cells[side + 1 :])) and not is_report_note(line.cell(side))
            return has_figures or headers.stage_rank(line.cell(side)) is not None

        self._rows = rows = list(filter(is_row, source.lines()))
        super().__init__(source.name, ["Group", *(line.cell(side) for line in rows)])
        self.european, self.sheet = source.european, source.sheet
        self._columns = [
            Line(at + 1, [title, *(line.cell(at) for line in rows)])
            for at, title in enumerate(source.header)
            if at > side and not headers.is_kind(title, "figure") and any(looks_numeric(line.cell(at)) for line in rows)
        ]

    def lines(self) -> Iterator[Line]:
        return iter(self._columns)

    def position(self, line: Line, column: int) -> tuple[int, int]:
        return self._rows[max(0, column - 1)].number - 1, line.number - 1


def as_counts(table: Table, decisions: Decisions) -> tuple[Table, CountsLayout] | None:
    """The table and its layout if it holds counts, or None if it lists people."""
    counted_by = decisions.count and table.find(decisions.count) is not None
    if counted_by or any(getattr(decisions, option) for option in _NEED_PEOPLE):
        return None
    if (side := _stage_column(table)) is not None:
        table = Transposed(table, side)
    layout = _layout(table, decisions)
    return (table, layout) if layout else None


def _is_numeric(table: Table, column: int) -> bool:
    sampled = table.sampled(column)
    return sum(looks_numeric(value) and not _is_written_date(value) for value in sampled) * 2 >= len(sampled) > 0


def _is_written_date(value: str) -> bool:
    return looks_like_date(value) and not value.replace(",", "").isdigit() and sum(map(value.count, "-/.")) > 1


def _stage_column(table: Table) -> int | None:
    side = next((at for at in range(len(table.header)) if table.sampled(at)), None)
    if side is None or _is_numeric(table, side) or headers.attribute_kind(table.header[side]):
        return None
    names = [line.cell(side) for line in table.sample if len(line.filled) > 1]
    known = sum(headers.stage_rank(name) is not None or headers.is_adverse(name) for name in names)
    others = [
        at
        for at in range(side + 1, len(table.header))
        if table.sampled(at) and not headers.is_kind(table.header[at], "reason")
    ]
    is_across = sum(_is_numeric(table, at) for at in others) >= max(2, len(others) - 1)
    is_across = is_across and not any(headers.attribute_kind(table.header[at]) for at in others)
    is_down = headers.is_kind(table.header[side], "stage") or known >= 2
    return side if is_down and is_across and len(set(map(fold, names))) == len(names) else None


def _layout(table: Table, decisions: Decisions) -> CountsLayout | None:
    cells = {headers.confusion_cell(table.header[at]): at for at in table.where(headers.confusion_cell)}
    if len(cells) == len(CONFUSION) and not decisions.stages and not decisions.outcome:
        return _with_confusion(table, [cells[name] for name in CONFUSION])
    if decisions.stages:
        stages = [table.find(name) for name in decisions.stages]
        if len(stages) < 2 or stages[0] is None or not _holds_counts(table, [at for at in stages if at is not None]):
            return None
        layout = _with_stages(table, [table.column(name, "--stages") for name in decisions.stages])
    elif not (recognized := _recognized(table, decisions)):
        return None
    else:
        layout = recognized
    _add_withdrawals(table, layout, decisions)
    return layout


def _holds_counts(table: Table, columns: Sequence[int]) -> bool:
    """Columns of 0 and 1, or of dates as serial numbers, are people's."""
    if not _is_numeric(table, columns[0]):
        return False
    rows = [[line.cell(at).strip() for at in columns] for line in table.sample if len(line.filled) > 1]
    found = {cell for row in rows for cell in row if looks_numeric(cell)}
    if found <= _YES_OR_NO:
        return words(table.header[columns[0]]).endswith("s")
    is_funnel = all("" not in row and row == sorted(row, reverse=True) for row in rows)
    return is_funnel or not all(map(looks_like_date, found))


def _with_stages(table: Table, columns: list[int]) -> CountsLayout:
    if len(set(columns)) < len(columns):
        raise InputError("--stages names a column twice.")
    names = tuple(map(table.title, columns))
    is_funnel = len(columns) > 2
    adverse = not is_funnel and headers.is_adverse(names[1])
    if is_funnel and (unfavorable := [name for name in names if headers.is_adverse(name)]):
        raise InputError(
            f"{quoted(unfavorable[0])} counts people turned away, not a stage reached. Leave it out of --stages."
        )
    return CountsLayout(Process(names, is_funnel, adverse=adverse), columns)


def _with_confusion(table: Table, columns: list[int]) -> CountsLayout:
    ranks = {
        headers.stage_rank(table.header[at]): at
        for at in table.where(lambda title: headers.stage_rank(title) is not None)
    }
    if ranks.keys() >= {headers.APPLIED, headers.SELECTED}:
        stages = [ranks[headers.APPLIED], ranks[headers.SELECTED]]
        return CountsLayout(Process(tuple(map(table.title, stages)), judged="step1"), stages, confusion=columns)
    return CountsLayout(Process(judged="confusion"), confusion=columns)


def _recognized(table: Table, decisions: Decisions) -> CountsLayout | None:
    ranked = table.where(lambda title: headers.stage_rank(title) is not None and not names_people(title))
    ranked = [at for at in ranked if _is_numeric(table, at) or not table.sampled(at)]
    ranks = {at: headers.stage_rank(table.header[at]) or 0 for at in ranked}
    bases = [at for at in ranks if ranks[at] == headers.APPLIED and table.sampled(at)]
    later = sorted((at for at in ranks if ranks[at] != headers.APPLIED), key=ranks.__getitem__)
    adverse = [at for at in table.where(headers.is_adverse) if _is_numeric(table, at)]
    if decisions.outcome:
        outcome = table.column(decisions.outcome, "--outcome")
        later, adverse = [outcome] * _is_numeric(table, outcome), []
    if isinstance(table, Transposed) and not decisions.outcome:
        # Every row that is not a rate or a loss is a stage, so with an unfamiliar one they keep their own order.
        others = adverse + table.where(
            lambda title: headers.is_kind(title, "withdrawn") or headers.is_kind(title, "figure")
        )
        stages = [at for at in range(1, len(table.header)) if at not in others]
        if len(stages) > len(bases + later):
            return _with_stages(table, stages)
    named = [at for at in bases if words(table.header[at]) not in ("total", "n", "count")]
    bases = named or bases
    if not bases and len(later) == len(adverse) == 1 and _holds_counts(table, later + adverse):
        return CountsLayout(Process(("Applicants", table.title(later[0]))), later, rejected=adverse[0])
    columns = bases[:1] + (later or adverse[:1])
    if len(columns) < 2 or not _holds_counts(table, columns) or (bases and _is_weight(table, columns, bool(named))):
        return None
    _insist_on_one_reading(table, bases, later, ranks)
    if not later and len(adverse) > 1:
        raise InputError(f"Each of {listed(map(table.title, adverse))} could be the outcome. Name one with --outcome.")
    hints.ask_about_stages_between(table, columns, lambda at: _lies_between(table, at, columns))
    layout = _with_stages(table, columns)
    if len(later) == len(adverse) == 1 and bases:
        layout.rejected = adverse[0]
    return layout


def _lies_between(table: Table, column: int, stages: list[int]) -> bool:
    """Whether a column's numbers fall between the first stage's and the last's, as another stage's would."""
    rows = [
        [Notation(commas=True).parse(line.cell(at)) for at in (stages[0], column, stages[-1])] for line in table.sample
    ]
    full = [
        (first, middle, last)
        for first, middle, last in rows
        if first is not None and middle is not None and last is not None
    ]
    is_loss = headers.is_adverse(table.header[column]) or any(
        headers.is_kind(table.header[column], kind) for kind in ("withdrawn", "figure")
    )
    return (
        bool(full) and not is_loss and all(first >= middle >= last and not middle % 1 for first, middle, last in full)
    )


def _is_weight(table: Table, columns: list[int], is_named: bool) -> bool:
    """Hired 1 or 0 beside a count, with each group on several rows, is a GROUP BY and not applicants and selected."""
    if not all(set(table.sampled(at)) <= _YES_OR_NO for at in columns[1:]):
        return False
    others = [tuple(cell for at, cell in enumerate(line.cells) if at not in columns) for line in table.sample]
    return len(set(others)) < len(others) or not is_named


def _insist_on_one_reading(table: Table, bases: list[int], later: list[int], ranks: dict[int, int]) -> None:
    differing_bases = len({tuple(table.sampled(at)) for at in bases}) > 1
    if differing_bases or headers.order_is_unclear([ranks.get(at, 0) for at in later]):
        titles = [table.title(at) for at in sorted(bases + later)]
        raise InputError(
            f"The order of {listed(titles)} is not clear. Name the columns to use, in order, "
            f"as in --stages {quoted(','.join(titles))}."
        )


def _add_withdrawals(table: Table, layout: CountsLayout, decisions: Decisions) -> None:
    names = [fold(name) for name in layout.process.stages]
    for item in decisions.withdrawn:
        cuts = [(item, names[-1])] * (len(names) == 2) + list(splits(item))
        found = next(((at, fold(stage)) for name, stage in cuts if (at := table.find(name)) is not None), None)
        if found is None or found[1] not in names[1:]:
            raise InputError(
                f"--withdrawn is {quoted(item)}. For counts, write COL=STAGE: the column that counts those who "
                f"withdrew before the decision on that stage, which is one of {listed(layout.process.stages[1:])}."
            )
        layout.withdrawn[names.index(found[1])] = found[0]
    if layout.withdrawn:
        layout.process = replace(layout.process, withdrawals=True)
    elif not decisions.stages:
        for at in table.where(
            lambda title: headers.is_kind(title, "withdrawn") and not headers.is_kind(title, "figure")
        ):
            if _is_numeric(table, at) and set(table.sampled(at)) != {"0"}:
                stages, example = layout.process.stages, f"{table.title(at)}={layout.process.stages[1]}"
                raise InputError(
                    f"The people under {quoted(table.title(at))} may or may not be in the other counts. To take them "
                    f"out of a step's base, add --withdrawn {quoted(example)}. To leave the column out, add --stages "
                    f"{quoted(','.join(stages))}."
                )
