"""Typed names go through the same rules as those in any input. Those that were there as built are settled."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from sheetaudit.errors import listed, plural, quoted
from sheetaudit.inputs.counts.sections import runs_of_the_same_people
from sheetaudit.inputs.reading.labels import Labels
from sheetaudit.inputs.reading.request import Remarks, Request
from sheetaudit.inputs.reading.sums import totals_in_disguise
from sheetaudit.model.availability import AVAILABILITY, rounded
from sheetaudit.model.counts import NOT_RECORDED, STRATA, Attribute, Block, Counts, Row, summed
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question, asking
from sheetaudit.model.study import Note, Topic

Sums = Mapping[str, tuple[float, ...]]


def relabeled(built: Counts, counts: Counts, decisions: Decisions) -> tuple[Counts, list[Note]]:
    sums = {each.name: _sums_by_label(each) for each in counts.attributes if len(each.parts) == 1}
    settled = {each.name: set(each.groups) for each in built.attributes}
    remarks = Remarks()
    labels = Labels({name: _sizes(sums[name]) for name in sums}, Request(decisions), remarks, are_people=False)
    meanings = {name: labels.groups(name, settled[name]) for name in counts.names}
    for name, by_label in sums.items():
        if set(by_label) - settled[name] - {NOT_RECORDED}:
            _refuse_rows_of_the_same_people(name, by_label, decisions)
    if remarks.questions:
        raise asking(*remarks.questions)
    if repeats := sum(map(_repeated_rows, counts.blocks)):
        remarks.note(Topic.MERGES, f"Rows of the same group were summed: {plural(repeats, 'repeated row')}.")
    return replace(counts, blocks=tuple(_renamed(block, meanings) for block in counts.blocks)), remarks.notes


def relabeled_people(counts: Counts, settled: Collection[str], decisions: Decisions) -> tuple[Counts, list[Note]]:
    """Counts of pasted rows, whose rare free text is kept back as an export's is."""
    (attribute,), remarks = counts.attributes, Remarks()
    labels = Labels({attribute.name: _sizes(_sums_by_label(attribute))}, Request(decisions), remarks, are_people=True)
    meanings = {attribute.name: labels.groups(attribute.name, settled)}
    if remarks.questions:
        raise asking(*remarks.questions)
    return replace(counts, blocks=(_renamed(attribute.block, meanings),)), remarks.notes


def without_strata(counts: Counts) -> Counts:
    blocks: list[Block] = []
    for block in counts.blocks:
        if block.kind != STRATA:
            blocks.append(block)
        elif not any(set(block.attributes) <= set(other.attributes) for other in blocks):
            sums = summed(Row(row.labels[len(block.others) :], row.counts) for row in block.rows)
            blocks.append(Block(block.attributes, tuple(Row(*item) for item in sums.items())))
    return replace(counts, blocks=tuple(blocks))


def _sums_by_label(attribute: Attribute) -> Sums:
    rows = (Row((attribute.group_of(row),), row.counts) for row in attribute.block.rows)
    return {label: counts for (label,), counts in summed(rows).items()}


def _sizes(sums: Sums) -> dict[str, int]:
    return {label: int(counts[0]) for label, counts in sums.items()}


def _repeated_rows(block: Block) -> int:
    return len(block.rows) - len({row.labels for row in block.rows})


def _refuse_rows_of_the_same_people(name: str, sums: Sums, decisions: Decisions) -> None:
    """The options that would leave a row out need a source, so these are put right in the workbook."""
    for question in totals_in_disguise(name, sums, decisions, is_group=True):
        text = f"{question.text} If so, clear its row."
        raise asking(replace(question, text=text, answers=question.answers[1:]))
    if (runs := runs_of_the_same_people(sums)) and not decisions.merge:
        answer = Answer("Each person is in only one of these groups", {"merge": (f"{name}:{runs[0][0]}={runs[0][0]}",)})
        text = (
            f"In {quoted(name)}, {listed(runs[1], 4)} may count the same people as {listed(runs[0], 4)}. "
            "If so, give each attribute a workbook of its own."
        )
        raise asking(Question(Ask.TABLES, name, text, [answer], _sizes(sums)))


def _renamed(block: Block, meanings: Mapping[str, Mapping[str, str]]) -> Block:
    rows = []
    for row in block.rows:
        labels = dict(zip(block.keys, row.labels, strict=True))
        groups = {key: meanings[key][labels[key]] for key in block.attributes}
        # A block of only some of the people gains no rows for those who are now without a category.
        is_dropped = block.kind.within and NOT_RECORDED in groups.values() and NOT_RECORDED not in row.labels
        if not is_dropped:
            rows.append(Row(tuple((labels | groups).values()), row.counts))
    sums = summed(rows)
    return replace(block, rows=tuple(rounded(sums) if block.kind == AVAILABILITY else map(Row._make, sums.items())))
