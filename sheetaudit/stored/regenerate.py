"""A study from the counts and decisions in a workbook."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sheetaudit.errors import InputError, plural
from sheetaudit.inputs.assemble import study_of
from sheetaudit.inputs.files import Digest
from sheetaudit.inputs.labels import Labels
from sheetaudit.model.counts import NOT_RECORDED, Block, Counts, Row, summed
from sheetaudit.model.decisions import OPTIONS, Decisions
from sheetaudit.model.record import JUSTIFICATION
from sheetaudit.model.study import ALSO, COHORT, MERGES, READ_AS, Note, Source, Study, gives_median
from sheetaudit.stored.reopen import reopen
from sheetaudit.stored.typed import Typed, edits, read_typed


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
    counts, notes = _relabeled(path, typed, replace(fresh, not_recorded=stored.not_recorded + fresh.not_recorded))
    decisions = replace(
        decisions, merge=stored.merge + fresh.merge, not_recorded=stored.not_recorded + fresh.not_recorded
    )
    source = built.source
    if built.blank or edits(built.counts, typed.study.counts):
        source = _typed_source(path, built, typed.study.counts)
    if fresh.merge and any(key.startswith(JUSTIFICATION) for key in typed.study.texts):
        notes.append((ALSO, "The justification for a group that was renamed or merged is kept under Your notes."))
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
    origin = built.source
    notes: list[Note] = [(READ_AS, f"Counts typed into {path.name}.")]
    if not built.blank:
        first = f"That workbook was built from {origin.name}" + f" (SHA-256 {origin.sha256})" * bool(origin.sha256)
        notes.append(
            (READ_AS, f"{first}. The decisions below were made then, and the typed counts are taken to follow them.")
        )
        for topic, text in origin.notes:
            if topic != READ_AS and not gives_median(topic, text):
                notes.append(
                    (
                        topic,
                        f"For the first counts, before these were typed: {text}" if topic in (COHORT, ALSO) else text,
                    )
                )
    rows = sum(any(row.counts) or set(row.labels) != {NOT_RECORDED} for block in counts.blocks for row in block.rows)
    return Source(path.name, Digest(path).result(), rows, {}, tuple(notes))


def _relabeled(path: Path, typed: Typed, decisions: Decisions) -> tuple[Counts, list[Note]]:
    """Typed names go through the same rules as those in any input."""
    counts = typed.study.counts

    def refuse(column: str, label: str, advice: str) -> InputError:
        return InputError(f'{path.name}, cell {typed.label_cells[column, label]}: "{label}" {advice}.')

    seen = {
        name: Counter(
            row.labels[block.keys.index(name)]
            for block in counts.blocks
            if name in block.attributes
            for row in block.rows
        )
        for name in counts.names
    }
    labels = Labels(seen, decisions, frozenset({"not-recorded"}))
    meanings = {name: labels.groups(name, refuse) for name in counts.names}
    blocks = tuple(_renamed(block, meanings) for block in counts.blocks)
    repeats = sum(len(block.rows) - len({row.labels for row in block.rows}) for block in counts.blocks)
    said = [(MERGES, f"Rows of the same group were summed: {plural(repeats, 'repeated row')}.")] * bool(repeats)
    return replace(counts, blocks=blocks), labels.notes + said


def _renamed(block: Block, meanings: Mapping[str, Mapping[str, str]]) -> Block:
    def renamed(row: Row) -> Row:
        pairs = zip(block.keys, row.labels, strict=True)
        labels = (meanings[key][label] if key in block.attributes else label for key, label in pairs)
        return Row(tuple(labels), row.counts)

    rows = (row for row in map(renamed, block.rows) if block.kind != "bands" or row.labels[0] != NOT_RECORDED)
    return replace(block, rows=tuple(Row(*item) for item in summed(rows).items()))
