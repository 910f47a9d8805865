"""How an export was read, in words for the Decisions sheet."""

from sheetaudit.errors import listed, plural, quoted
from sheetaudit.inputs.assemble import Tallies
from sheetaudit.inputs.people.coding import Coding
from sheetaudit.inputs.people.marks import is_nested, nested_steps, yeses
from sheetaudit.inputs.people.roles import OPEN
from sheetaudit.inputs.people.stage_column import could_be_furthest
from sheetaudit.inputs.reading.described import note_what_was_passed_over
from sheetaudit.inputs.reading.request import ignored
from sheetaudit.inputs.reading.selectors import BLANK, column_and_value
from sheetaudit.inputs.vocabulary import statuses
from sheetaudit.model.study import Note, Topic

_FEWEST = 20  # fewer may all have a yes by chance


def note_reading(coding: Coding, tallies: Tallies, strata: list[int]) -> None:
    table, remarks, process = coding.table, coding.remarks, tallies.process
    remarks.notes.insert(0, Note(Topic.READ_AS, _read_as(coding)))
    if process.stages and not process.funnel:
        remarks.note(
            Topic.BASE, "Everyone with a decision. People whose category is not recorded are in no group and no ratio."
        )
    if process.scored:
        side = "below" if process.low_is_better else "above"
        cutoff = f", or at or {side} the cutoff" if process.cutoff else ""
        remarks.note(Topic.BASE, "For scores, everyone who has one.")
        remarks.note(Topic.OUTCOME, f"For scores: strictly {side} the median{cutoff}.")
    if process.judged:
        remarks.note(Topic.OUTCOME, f"Error rates describe the step {quoted(process.step(process.judged).name)}.")
    for title in tallies.by:
        if BLANK in tallies.orders[title]:
            remarks.note(Topic.ALSO, f"People with no {title} are one stratum of their own.")
    if subtotals := coding.scan.subtotals + sum(part.subtotals for part in table.parts):
        remarks.note(Topic.ALSO, f"Taken for subtotals, and not read as people: {plural(subtotals, 'row')}.")
    if footer := sum(len(part.footer) for part in table.parts):
        remarks.note(Topic.ALSO, f"A footer of {plural(footer, 'line')} was not read as people.")
    _note_conflicts(coding)
    _note_overruling(coding)
    if coding.roles.stage is not None:
        _note_idle_outcomes(coding, coding.roles.stage)
    elif process.stages and not process.funnel and not process.adverse:
        _note_unused_stages(coding, strata)
    used = [*coding.roles.used, *coding.groups.used, *strata, *table.keys]
    note_what_was_passed_over(table, used, coding.decisions, remarks)


def _note_conflicts(coding: Coding) -> None:
    query = "SELECT count(*) FROM people WHERE conflicts AND reason IS NULL"
    if coding.roles.id is not None and (ids := coding.scan.database.rows(query)[0][0]):
        coding.remarks.note(Topic.UNRECORDED, f"Where the rows of an id differ in a category: {plural(ids, 'id')}.")


def _note_overruling(coding: Coding) -> None:
    """These rows add to one side of the outcome, so their note replaces the one about the base."""
    remarks = coding.remarks
    for each in coding.overruling:
        rows = f"rows where {each.condition}."
        general = f"selected in the end: {rows}"
        remarks.notes[:] = [note for note in remarks.notes if not note.text.casefold().endswith(general.casefold())]
        side = "selected" if each.option == "selected" else "not selected"
        remarks.note(Topic.OUTCOME, f"Also counted as {side}, whatever else they show: {rows}")
    options = {each.option for each in coding.overruling}
    if len(options) > 1:
        remarks.note(Topic.OUTCOME, "Someone under both is not selected, unless they declined an offer.")
    if "adverse" in options and coding.withdrawn and coding.progression.ends_with_an_offer:
        remarks.note(Topic.OUTCOME, "Whoever withdrew after an offer still counts as having had one.")


def _note_idle_outcomes(coding: Coding, stage: int) -> None:
    if OPEN in coding.decisions.withdrawn:
        coding.remarks.note(
            Topic.BASE, "Still waiting, and out of that step's base: applications that no event closes."
        )
    for option in ("selected", "adverse"):
        if any(item != OPEN and not column_and_value(coding.table, item) for item in getattr(coding.decisions, option)):
            coding.remarks.note(
                Topic.OUTCOME,
                f"{quoted(coding.table.title(stage))} says how far each person got, so --{option} has no effect "
                "unless it is written COLUMN=VALUE.",
            )


def _note_unused_stages(coding: Coding, strata: list[int]) -> None:
    skipped = {*coding.roles.taken, *coding.groups.used, *strata, *ignored(coding.table, coding.decisions)}
    for at in coding.scan.plan.texts:
        if at not in skipped and could_be_furthest(coding.scan, at):
            title = quoted(coding.table.title(at))
            coding.remarks.note(
                Topic.ALSO,
                f"Only one decision is audited. If {title} says how far each person got, --furthest {title}, "
                "with no --outcome, would show at which step a gap arises.",
            )
    results = [at for at in coding.scan.plan.texts if at not in skipped and _may_be_a_step(coding, at)]
    steps = nested_steps(coding.scan, [*results, *coding.roles.decided])
    if len(steps) > 1 and steps[-1:] == coding.roles.decided:
        stages = quoted(",".join(map(coding.table.title, steps)))
        coding.remarks.note(
            Topic.ALSO,
            f"Only one decision is audited. Everyone selected passed {listed(map(coding.table.title, steps[:-1]))} "
            f"too, so --stages {stages}, with no --outcome, may show at which step a gap arises.",
        )


def _may_be_a_step(coding: Coding, column: int) -> bool:
    values = coding.scan.values(column)
    is_understood = all(statuses.verdict(value) or statuses.hint(value) for value in values)
    passed, selected = yeses(coding.scan, column), yeses(coding.scan, coding.roles.decided[0])
    return is_understood and passed > selected >= _FEWEST and is_nested(coding.scan, column, coding.roles.decided[0])


def _read_as(coding: Coding) -> str:
    table, roles = coding.table, coding.roles
    shape = "An event log" if coding.decisions.event else "One row a person"
    if roles.count is not None:
        who = "people who reached a stage" if coding.decisions.event else "people"
        shape = f"Rows that each stand for {quoted(table.title(roles.count))} {who}"
    parts = [shape, f"groups in {listed(map(table.title, coding.groups.columns))}"]
    if roles.decided:
        parts.append(
            f"{'stages' if roles.is_funnel else 'the outcome'} in {listed(map(table.title, roles.decided), 20)}"
        )
    named = {
        "the stage": roles.stage if roles.current is None else roles.current,
        "where that names none, the stage": None if roles.current is None else roles.stage,
        "the id": roles.id,
        "scores": roles.score,
        "the truth": roles.truth,
    }
    parts += [f"{role} in {quoted(table.title(column))}" for role, column in named.items() if column is not None]
    if roles.by:
        parts.append(f"strata in {listed(map(table.title, roles.by))}")
    return "; ".join(parts) + "."
