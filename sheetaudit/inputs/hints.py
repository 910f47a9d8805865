"""Columns that went unused, and the options that would use them."""

from collections.abc import Callable, Collection, Sequence

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs import headers
from sheetaudit.inputs.table import Table
from sheetaudit.inputs.values import verdict
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.study import ALSO, Note


def unused_columns(table: Table, used: Collection[int], decisions: Decisions) -> list[Note]:
    unused = [at for at in table.where(bool) if at not in used and table.sampled(at)]
    notes = [f"Columns not used: {listed(map(table.title, unused))}."] if unused else []
    strata = [at for at in unused if headers.is_kind(table.header[at], "stratum") and len(set(table.sampled(at))) > 1]
    if strata and not decisions.by:
        title = quoted(table.title(strata[0]))
        notes.append(
            f"All of {title} is taken together, which can hide or invent a gap. Add --by {title} to compare like "
            "with like."
        )
    for at in unused:
        title, sampled = quoted(table.title(at)), table.sampled(at)
        if headers.is_kind(table.header[at], "id") and not decisions.id and len(set(sampled)) < len(sampled):
            notes.append(f"{title} repeats, and each row was counted. Add --id {title} to count each once.")
    if withdrawal := unused_withdrawal(table, used):
        notes.append(
            f"Some rows seem withdrawn, and were counted as turned away. Add --withdrawn {quoted(withdrawal)} if so."
        )
    return [(ALSO, note) for note in notes]


def ask_about_stages_between(table: Table, stages: Sequence[int], could_be_stage: Callable[[int], bool]) -> None:
    """Passing over an unfamiliar stage would merge two steps, and a bottom line can hide a step."""
    between = [at for at in table.where(bool) if min(stages) < at < max(stages) and at not in stages]
    if unfamiliar := list(filter(could_be_stage, between)):
        titles = ",".join(map(table.title, sorted([*stages, *unfamiliar])))
        raise InputError(
            f"{listed(map(table.title, unfamiliar))} may be a stage too. Name the stages to use, in order, "
            f"as in --stages {quoted(titles, 400)}."
        )


def unused_withdrawal(table: Table, used: Collection[int]) -> str | None:
    """COL=VALUE for a status that says someone withdrew, in a column that is not being read."""
    for at in table.where(lambda title: headers.is_kind(title, "reason") or headers.is_kind(title, "withdrawn")):
        sign = "yes" if headers.is_kind(table.header[at], "withdrawn") else "withdrawn"
        found = sorted(value for value in set(table.sampled(at)) if verdict(value) == sign and len(value) < 30)
        if found and at not in used:
            return f"{table.title(at)}={found[0]}"
    return None
