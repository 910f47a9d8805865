"""Columns with too many values to be groups or strata."""

from collections.abc import Mapping
from itertools import islice

from sheetaudit.inputs.assemble import too_many_strata
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.people.roles import Roles
from sheetaudit.inputs.reading import attributes, privacy
from sheetaudit.inputs.reading.labels import too_many_groups
from sheetaudit.model import limits
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.text import fold


def refuse_from_first_rows(table: Table, roles: Roles, decisions: Decisions) -> None:
    """Where those are enough, since counting by a column of unique values takes much time and memory."""
    for at in roles.by:
        if (found := _distinct(table, at, limits.STRATA)) > limits.STRATA:
            raise too_many_strata(table.title(at), found)
    banded = attributes.banded_columns(table, decisions)
    for at in attributes.named_columns(table, decisions) or table.where(attributes.is_sex_or_race):
        if at not in banded and (found := _distinct(table, at, limits.GROUPS)) > 2 * limits.GROUPS + len(
            decisions.merge
        ):
            raise too_many_groups(table.title(at), found, is_all=False)


def _distinct(table: Table, column: int, limit: int) -> int:
    sampled = table.sampled(column)
    if len(set(sampled)) < 0.8 * len(sampled):
        return 0
    return len({fold(line.cell(column)) for line in islice(table.lines(), 4 * limit)})


def refuse_groups(
    table: Table, groups: attributes.Attributes, seen: Mapping[int, Mapping[str, int]], decisions: Decisions
) -> None:
    banded = attributes.banded_columns(table, decisions)
    for at in (at for at in groups.columns if at not in banded):
        if len(seen[at]) > 10 * limits.GROUPS + len(decisions.merge):
            raise too_many_groups(table.title(at), len(seen[at]))
        privacy.refuse_single_people(table.title(at), seen[at], "--group")
