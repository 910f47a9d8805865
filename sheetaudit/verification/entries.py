"""What was typed into a workbook of any format: its faults, its edits, and the results that it should give."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from sheetaudit.errors import quoted
from sheetaudit.evaluator import evaluate
from sheetaudit.evaluator.records import Results
from sheetaudit.inputs.vocabulary.groups import is_not_recorded
from sheetaudit.inputs.vocabulary.reports import is_total
from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.model.decisions import SETTINGS
from sheetaudit.model.frozen import frozen
from sheetaudit.model.study import Study
from sheetaudit.stored.edits import edits
from sheetaudit.stored.read_back import ReadBack, read_back
from sheetaudit.stored.reopen import Fault, Reopened
from sheetaudit.verification.report import Problem
from sheetaudit.workbook.references import Area

UNRELIABLE = "No result can be relied on."


@frozen
class Entries:
    study: Study
    problems: list[Problem]
    notes: list[str]
    results: Results  # empty if there are problems, or no counts yet


def check_entries(workbook: Reopened, *, has_fixed_settings: bool = False) -> Entries:
    built, now = workbook.as_built, read_back(workbook)
    # A fixed setting that was changed is a changed cell, and not a new setting.
    study = replace(now.study, decisions=built.decisions) if has_fixed_settings else now.study
    faults = [*now.faults, *_doubtful_names(built, now)]
    problems = [Problem(str(cell), "impossible_count", f"{message} {UNRELIABLE}") for cell, message in faults]
    notes = []
    if not built.blank and not now.faults:
        notes += [f"Edited counts. {change}" for change in edits(built.counts, study.counts)]
    notes += _changed_settings(built, study)
    return Entries(study, problems, notes, evaluate(study) if _has_counts(study) and not faults else {})


def cell_at_fault(message: str, sheets: Collection[str]) -> Area | None:
    """The row that a message of the workbook's own check names, if it names one."""
    found = re.match(r"(.+?), row (\d+): ", message)
    return Area(found[1], int(found[2]) - 1, 0) if found and found[1] in sheets else None


def _has_counts(study: Study) -> bool:
    has_groups = all(attribute.groups for attribute in study.counts.attributes)
    return has_groups and any(any(row.counts) for row in study.counts.blocks[0].rows)


def _doubtful_names(built: Study, now: ReadBack) -> Iterator[Fault]:
    settled = {group for attribute in built.counts.attributes for group in attribute.groups} | {NOT_RECORDED, ""}
    advice = f'Leave totals out, and count people with no category under "{NOT_RECORDED}".'
    for (key, label), cell in now.label_cells.items():
        if key in built.counts.names and label not in settled and (is_not_recorded(label) or is_total(label)):
            yield Fault(cell, f"{quoted(label)} is not a group. {advice}")


def _changed_settings(built: Study, now: Study) -> Iterator[str]:
    for name in SETTINGS:
        before, after = float(getattr(built.decisions, name)), float(getattr(now.decisions, name))
        if before != after:
            yield f"The setting {name.replace('_', '-')} was changed from {before:g} to {after:g}."
