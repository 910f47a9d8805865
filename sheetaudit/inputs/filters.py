"""--only and --exclude, and the cohort, for counts and people alike."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from sheetaudit.errors import InputError
from sheetaudit.inputs import headers
from sheetaudit.inputs.selectors import WITHHELD, by_column, matching, names_people
from sheetaudit.inputs.table import Table
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.study import BASE, COHORT, Note

OUTSIDE_COHORT, NO_DATE = "dated outside the cohort", "no date, so in no cohort"


class Selector(NamedTuple):
    option: str
    column: int
    title: str
    wanted: list[str]
    is_personal: bool

    def matches(self, seen: Collection[str], inherited: frozenset[str]) -> set[str]:
        return matching(seen, self.wanted, self.option, self.title, self.option in inherited)

    @property
    def values(self) -> list[str]:
        """What may be shown of the values."""
        return [WITHHELD] if self.is_personal else self.wanted

    @property
    def condition(self) -> str:
        shown = " or ".join(value or "blank" for value in self.values)
        return f"{self.title} is {'not ' * (self.option == 'only')}{shown}"

    @property
    def note(self) -> Note:
        what = "Withdrawn or still waiting, and out of that step's base" if self.option == "withdrawn" else "Left out"
        return BASE, f"{what}: rows where {self.condition}."


def selectors(table: Table, decisions: Decisions, option: str) -> list[Selector]:
    id_column = table.find(decisions.id) if decisions.id else None
    return [
        Selector(option, column, table.title(column), wanted, column == id_column or names_people(table.title(column)))
        for column, wanted in by_column(table, option, getattr(decisions, option)).items()
    ]


def row_filters(table: Table, decisions: Decisions) -> list[Selector]:
    return selectors(table, decisions, "only") + selectors(table, decisions, "exclude")


def without_names(decisions: Decisions, chosen: list[Selector]) -> Decisions:
    """The decisions as a workbook may record them."""
    for option in {selector.option for selector in chosen if selector.is_personal}:
        items = [f"{each.title}={value}" for each in chosen if each.option == option for value in each.values]
        decisions = replace(decisions, **{option: tuple(items)})  # type: ignore[arg-type]
    return decisions


def cohort_column(table: Table, decisions: Decisions) -> int | None:
    first, last = decisions.from_, decisions.to
    if first and last and first > last:
        raise InputError(f"--from ({first}) is after --to ({last}).")
    if decisions.date:
        column = table.column(decisions.date, "--date")
        return column if first or last else None
    if first or last:
        dated = table.where(lambda title: headers.is_kind(title, "date"))
        if len(dated) != 1:
            raise InputError(
                f"--from and --to need --date, to say which column dates the cohort. {table.columns_text()}"
            )
        return dated[0]
    return None


def cohort_note(decisions: Decisions, title: str, spelling: str, is_log: bool = False) -> Note:
    period = " ".join(f"{word} {day}" for word, day in (("from", decisions.from_), ("through", decisions.to)) if day)
    later = " The first stage's date decides, and later events count whenever they fell." * is_log
    return COHORT, f"Applications dated {period} by {title}, read as {spelling}.{later}"
