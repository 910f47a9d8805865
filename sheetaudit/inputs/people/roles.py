"""The columns of an export that the options name."""

from sheetaudit.errors import InputError, quoted
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading import cohort, periods
from sheetaudit.inputs.reading.options import named_column, strata_columns
from sheetaudit.inputs.reading.selectors import Selector, column_and_value, row_filters, selectors, value_key
from sheetaudit.inputs.vocabulary import headers
from sheetaudit.inputs.vocabulary.statuses import Hint, hint
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.frozen import frozen

_LEAVING = (Hint.LEFT, Hint.DECLINED_OFFER)
EITHER = " + "  # between two columns of --furthest
OPEN = "(open)"  # as the value of --withdrawn or --adverse: applications in a log that no event closes


@frozen
class Roles:
    filters: list[Selector]
    withdrawn: list[Selector]
    overruling: list[Selector]  # --selected or --adverse as COL=VALUE, which has the last word on the outcome
    decided: list[int]  # one outcome, or a column for each stage after the first
    first_stage: str
    is_funnel: bool
    stage: int | None  # --furthest or --event
    current: int | None  # with --furthest "A + B", A: its stages go into B, and it still says who left or waits
    id: int | None
    date: int | None
    period: int | None  # a column of their names
    count: int | None
    by: list[int]
    score: int | None
    truth: int | None

    @property
    def selectors(self) -> list[Selector]:
        return self.filters + self.withdrawn + self.overruling

    @property
    def taken(self) -> list[int]:
        single = (self.stage, self.id, self.date, self.period, self.count, self.score, self.truth)
        return [*self.decided, *self.by, *(column for column in single if column is not None)]

    @property
    def used(self) -> list[int]:
        current = [] if self.current is None else [self.current]
        return [*self.taken, *current, *(selector.column for selector in self.selectors)]


def roles_of(table: Table, decisions: Decisions) -> Roles:
    current, stage = _stage_columns(table, decisions)
    first_stage, decided = _decided(table, decisions) if stage is None else ("", [])
    overruling = [
        selector
        for option in ("selected", "adverse")
        for selector in selectors(
            table, option, [item for item in getattr(decisions, option) if column_and_value(table, item)]
        )
    ]
    withdrawn = selectors(table, "withdrawn", [item for item in decisions.withdrawn if item != OPEN])
    if decisions.event and not decisions.id and (withdrawn or overruling):
        raise InputError("Counts of those who reached each stage do not say who left where. Drop --withdrawn.")
    return Roles(
        filters=row_filters(table, decisions),
        withdrawn=withdrawn,
        overruling=overruling,
        decided=decided,
        first_stage=first_stage,
        is_funnel=stage is not None or bool(decisions.stages),
        stage=stage,
        current=current,
        by=strata_columns(table, decisions),
        date=cohort.date_column(table, decisions),
        period=periods.period_column(table, decisions),
        **{option: named_column(table, decisions, option) for option in ("id", "count", "score", "truth")},
    )


def _stage_columns(table: Table, decisions: Decisions) -> tuple[int | None, int | None]:
    first, either, second = (decisions.furthest or "").partition(EITHER)
    if either and table.find(decisions.furthest or "") is None:
        return table.column(first, "--furthest"), table.column(second, "--furthest")
    return None, named_column(table, decisions, "event" if decisions.event else "furthest")


def _decided(table: Table, decisions: Decisions) -> tuple[str, list[int]]:
    if not decisions.stages:
        return "Applicants", [table.column(decisions.outcome, "--outcome")] if decisions.outcome else []
    first, *rest = decisions.stages
    # Every row is in the first stage, whether or not a column says so.
    if not rest or headers.stage_rank(first) != headers.APPLIED:
        first, rest = "Applied", list(decisions.stages)
    if unfavorable := [name for name in rest if headers.mentions_loss(name) or hint(name) in _LEAVING]:
        raise InputError(f"{quoted(unfavorable[0])} is not a stage reached. Name it with --outcome instead.")
    return first, [table.column(name, "--stages") for name in rest]


def means_waiting(selector: Selector, roles: Roles) -> bool:
    """A blank in a column of decisions speaks of that step alone, not of the person."""
    return selector.column in roles.decided and not all(map(value_key, selector.wanted.values()))
