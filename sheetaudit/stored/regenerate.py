"""A study from the counts and decisions in a workbook."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sheetaudit.errors import InputError, listed, plural, quoted
from sheetaudit.inputs.assemble import study_of
from sheetaudit.inputs.counts.sections import runs_of_the_same_people
from sheetaudit.inputs.files.on_disk import Digest
from sheetaudit.inputs.reading.labels import Labels
from sheetaudit.inputs.reading.request import Remarks, Request
from sheetaudit.inputs.reading.sums import totals_in_disguise
from sheetaudit.model.counts import NOT_RECORDED, Attribute, Block, Counts, Row, summed
from sheetaudit.model.decisions import OPTIONS, Decisions
from sheetaudit.model.questions import Answer, Ask, Question, asking
from sheetaudit.model.record import JUSTIFICATION
from sheetaudit.model.study import Note, Source, SourceFile, Study, Topic
from sheetaudit.stored.reopen import reopen
from sheetaudit.stored.typed import edits, read_typed


def regenerate(path: Path, given: Mapping[str, Any]) -> Study:
    workbook = reopen(path)
    built, typed = workbook.as_built, read_typed(workbook)
    for cell, message in typed.faults:
        raise InputError(f"{path.name}, cell {cell}: {message}")
    stored = replace(typed.study.decisions, spare=0) if built.blank else typed.study.decisions
    if not any(any(row.counts) for block in typed.study.counts.blocks for row in block.rows):
        raise InputError(f"{path.name} holds no counts yet. Type them in the yellow cells, save, and try again.")
    decisions = stored.updated(given)
    _refuse_changes_that_need_rows(stored, decisions)
    # Earlier merges are already in the counts, and applying them again could swap names back.
    fresh = Decisions(
        merge=tuple(item for item in decisions.merge if item not in stored.merge),
        not_recorded=tuple(item for item in decisions.not_recorded if item not in stored.not_recorded),
    )
    counts, notes = _relabeled(
        built.counts, typed.study.counts, replace(fresh, not_recorded=stored.not_recorded + fresh.not_recorded)
    )
    decisions = replace(
        decisions, merge=stored.merge + fresh.merge, not_recorded=stored.not_recorded + fresh.not_recorded
    )
    source = built.source
    if built.blank or edits(built.counts, typed.study.counts):
        source = _typed_source(path, built, typed.study.counts)
    if fresh.merge and any(key.startswith(JUSTIFICATION) for key in typed.study.texts):
        notes.append(
            Note(Topic.ALSO, "The justification for a group that was renamed or merged is kept under Your notes.")
        )
    source = replace(source, notes=tuple(dict.fromkeys([*source.notes, *notes])))
    return replace(study_of(counts, decisions, source), texts=typed.study.texts)


def _refuse_changes_that_need_rows(stored: Decisions, decisions: Decisions) -> None:
    for key, option in OPTIONS.items():
        if option.metadata["rows"] and getattr(stored, option.name) != getattr(decisions, option.name):
            raise InputError(
                f"--{key} needs the source's rows, and a workbook holds only counts. "
                "Build from the source again, with this workbook as --decisions."
            )


def _typed_source(path: Path, built: Study, counts: Counts) -> Source:
    notes = [Note(Topic.READ_AS, f"Counts typed into {path.name}.")]
    if not built.blank:
        first = ", ".join(f"{name} (SHA-256 {sha256})" if sha256 else name for name, sha256 in built.source.files)
        text = (
            f"That workbook was built from {first}. The decisions below were made then, and the typed counts are taken "
            "to follow them."
        )
        notes.append(Note(Topic.READ_AS, text))
        for topic, text in built.source.notes:
            if topic in (Topic.COHORT, Topic.ALSO):
                notes.append(Note(topic, f"For the first counts, before these were typed: {text}"))
            elif topic not in (Topic.READ_AS, Topic.MEDIAN):
                notes.append(Note(topic, text))
    rows = sum(any(row.counts) or set(row.labels) != {NOT_RECORDED} for block in counts.blocks for row in block.rows)
    return Source((SourceFile(path.name, Digest(path).result()),), rows, {}, tuple(notes))


def _relabeled(built: Counts, counts: Counts, decisions: Decisions) -> tuple[Counts, list[Note]]:
    """Typed names go through the same rules as those in any input. Those that were there as built are settled."""
    sums = {each.name: _sums_by_label(each) for each in counts.attributes if len(each.parts) == 1}
    settled = {each.name: set(each.groups) for each in built.attributes}
    remarks, request = Remarks(), Request(decisions)
    seen = {name: {label: int(found[0]) for label, found in by_label.items()} for name, by_label in sums.items()}
    labels = Labels(seen, request, remarks, are_people=False)
    meanings = {name: labels.groups(name, settled[name]) for name in counts.names}
    for name, by_label in sums.items():
        if set(by_label) - settled[name] - {NOT_RECORDED}:
            _refuse_rows_of_the_same_people(name, by_label, decisions)
    if remarks.questions:
        raise asking(*remarks.questions)
    blocks = tuple(_renamed(block, meanings) for block in counts.blocks)
    if repeats := sum(len(block.rows) - len({row.labels for row in block.rows}) for block in counts.blocks):
        remarks.note(Topic.MERGES, f"Rows of the same group were summed: {plural(repeats, 'repeated row')}.")
    return replace(counts, blocks=blocks), remarks.notes


def _sums_by_label(attribute: Attribute) -> dict[str, tuple[float, ...]]:
    rows = (Row((attribute.group_of(row),), row.counts) for row in attribute.block.rows)
    return {label: counts for (label,), counts in summed(rows).items()}


def _refuse_rows_of_the_same_people(name: str, sums: Mapping[str, tuple[float, ...]], decisions: Decisions) -> None:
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
        raise asking(
            Question(Ask.TABLES, name, text, [answer], {label: int(found[0]) for label, found in sums.items()})
        )


def _renamed(block: Block, meanings: Mapping[str, Mapping[str, str]]) -> Block:
    def renamed(row: Row) -> Row:
        pairs = zip(block.keys, row.labels, strict=True)
        labels = (meanings[key][label] if key in block.attributes else label for key, label in pairs)
        return Row(tuple(labels), row.counts)

    rows = (row for row in map(renamed, block.rows) if block.kind != "bands" or row.labels[0] != NOT_RECORDED)
    return replace(block, rows=tuple(Row(*item) for item in summed(rows).items()))
