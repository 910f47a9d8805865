"""How an export was read, in words for the Decisions sheet."""

from sheetaudit.errors import listed, plural, quoted
from sheetaudit.inputs.people.roles import Roles
from sheetaudit.inputs.table import Table
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.process import Process
from sheetaudit.model.study import ALSO, BASE, OUTCOME, READ_AS, Note


def read_as(table: Table, roles: Roles, decisions: Decisions) -> Note:
    shape = (
        "One row a person"
        if roles.count is None
        else f"Rows that each stand for {quoted(table.title(roles.count))} people"
    )
    parts = [
        "An event log" if decisions.event else shape,
        f"groups in {listed(map(table.title, roles.groups.columns))}",
    ]
    if roles.decided:
        parts.append(
            f"{'stages' if roles.is_funnel else 'the outcome'} in {listed(map(table.title, roles.decided), 20)}"
        )
    named = {
        "the stage": roles.stage,
        "the id": roles.id,
        "strata": roles.by,
        "scores": roles.score,
        "the truth": roles.truth,
    }
    parts += [f"{role} in {quoted(table.title(column))}" for role, column in named.items() if column is not None]
    return READ_AS, "; ".join(parts) + "."


def explanations(table: Table, process: Process) -> list[Note]:
    notes = []
    if process.stages and not process.funnel:
        notes.append(
            (BASE, "Everyone with a decision. People whose category is not recorded are in no group and no ratio.")
        )
    if process.scored:
        notes.append((BASE, "For scores, everyone who has one."))
        notes.append(
            (OUTCOME, "For scores: strictly above the median" + ", or at or above the cutoff" * process.cutoff + ".")
        )
    if process.judged:
        notes.append((OUTCOME, f"Error rates describe the step {quoted(process.step(process.judged).name)}."))
    if table.subtotals:
        notes.append((ALSO, f"Taken for subtotals, and not read as people: {plural(table.subtotals, 'row')}."))
    if table.footer:
        notes.append((ALSO, f"A footer of {plural(len(table.footer), 'line')} was not read as people."))
    return notes
