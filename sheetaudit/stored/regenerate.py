"""A study from the counts and decisions in a workbook."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sheetaudit.errors import InputError
from sheetaudit.inputs.assemble import study_of
from sheetaudit.inputs.availability import check_retyped
from sheetaudit.inputs.files.on_disk import sha256
from sheetaudit.model.counts import NOT_RECORDED, Counts
from sheetaudit.model.decisions import OPTIONS, Decisions
from sheetaudit.model.record import JUSTIFICATION
from sheetaudit.model.study import Note, Source, SourceFile, Study, Topic
from sheetaudit.model.text import fold
from sheetaudit.stored.edits import edits
from sheetaudit.stored.pasted_rows import source_of, under_header
from sheetaudit.stored.read_back import read_back
from sheetaudit.stored.relabel import relabeled, relabeled_people, without_strata
from sheetaudit.stored.reopen import reopen

_JUSTIFICATION_MOVED = "The justification for a group that was renamed or merged is kept under Your notes."
_JOBS_TOGETHER = "All jobs are now taken together, since --spare is given. That can hide or invent a gap."


def regenerate(path: Path, given: Mapping[str, Any]) -> Study:
    """In the current format, whichever the workbook has."""
    built, now = _as_built_and_now(path)
    stored = replace(now.decisions, spare=0) if built.blank else now.decisions
    decisions = stored.updated(given)
    _refuse_changes_that_need_rows(stored, decisions)
    # Earlier merges are already in the counts, and applying them again could swap names back.
    new_merges = _added(stored.merge, decisions.merge)
    not_recorded = stored.not_recorded + _added(stored.not_recorded, decisions.not_recorded)
    _refuse_changes_to_scores(stored, [*new_merges, *not_recorded[len(stored.not_recorded) :]])
    relabeling = Decisions(merge=new_merges, not_recorded=not_recorded)
    if now.pasted:
        counts, notes = relabeled_people(under_header(now.counts, now.pasted), now.pasted.chosen_names, relabeling)
    else:
        counts, notes = relabeled(built.counts, now.counts, relabeling)
    if new_merges and any(key.startswith(JUSTIFICATION) for key in now.texts):
        notes.append(Note(Topic.ALSO, _JUSTIFICATION_MOVED))
    if decisions.spare and counts.has_jobs and not decisions.by:
        notes.append(Note(Topic.TOGETHER, _JOBS_TOGETHER))
        counts = without_strata(counts)
    check_retyped(counts, decisions)
    source = built.source
    if now.pasted:
        source = source_of(now.pasted, SourceFile(path.name, sha256(path)))
    elif built.blank or edits(built.counts, now.counts):
        source = _typed_source(path, built, now.counts)
    source = replace(source, notes=tuple(dict.fromkeys([*source.notes, *notes])))
    decisions = replace(decisions, merge=stored.merge + new_merges, not_recorded=not_recorded)
    return replace(study_of(counts, decisions, source), texts=now.texts)


def _as_built_and_now(path: Path) -> tuple[Study, Study]:
    workbook = reopen(path)
    now = read_back(workbook)
    workbook.refuse(now.faults)
    if not any(any(row.counts) for block in now.study.counts.blocks for row in block.rows):
        step = "Follow the steps on its Start sheet" if now.study.paste_words else "Type them in the yellow cells"
        raise InputError(f"{path.name} holds no counts yet. {step}, save, and try again.")
    return workbook.as_built, now.study


def _added(before: tuple[str, ...], after: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(item for item in after if item not in before)


def _refuse_changes_that_need_rows(stored: Decisions, decisions: Decisions) -> None:
    for key, option in OPTIONS.items():
        if option.metadata["rows"] and getattr(stored, option.name) != getattr(decisions, option.name):
            raise _needs_rows(f"--{key}")


def _refuse_changes_to_scores(stored: Decisions, labels: Sequence[str]) -> None:
    if stored.score and any(fold(label).startswith(f"{fold(stored.score)}:") for label in labels):
        raise _needs_rows("A change to the scores")


def _needs_rows(what: str) -> InputError:
    return InputError(
        f"{what} needs the source's rows, and a workbook holds only counts. "
        "Build from the source again, with this workbook as --decisions."
    )


def _typed_source(path: Path, built: Study, counts: Counts) -> Source:
    notes = [Note(Topic.READ_AS, f"Counts typed into {path.name}.")]
    if not built.blank:
        notes += _notes_that_still_apply(built.source)
    rows = sum(any(row.counts) or set(row.labels) != {NOT_RECORDED} for block in counts.blocks for row in block.rows)
    return Source((SourceFile(path.name, sha256(path)),), rows, {}, tuple(notes))


def _notes_that_still_apply(first: Source) -> Iterator[Note]:
    files = ", ".join(f"{name} (SHA-256 {sha256})" if sha256 else name for name, sha256 in first.files)
    yield Note(
        Topic.READ_AS,
        f"That workbook was built from {files}. The decisions below were made then, and the typed counts are taken "
        "to follow them.",
    )
    for topic, text in first.notes:
        if topic in (Topic.COHORT, Topic.ALSO):
            yield Note(topic, f"For the first counts, before these were typed: {text}")
        elif topic not in (Topic.READ_AS, Topic.MEDIAN):
            yield Note(topic, text)
