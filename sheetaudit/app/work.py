"""One task, in its own process: where the app reads files and builds."""

import gc
import pickle
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from sheetaudit import api
from sheetaudit.app import looking
from sheetaudit.app.jobs import OUTCOME, PROGRESS
from sheetaudit.app.tasks import Check, Outcome, Report, Result, Role, Task
from sheetaudit.draft import as_used
from sheetaudit.errors import InputError, VerificationError
from sheetaudit.inputs.files import progress
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.study import Study
from sheetaudit.studies import Inputs, study_from

Tell = Callable[[str], None]


def perform(task: Task, folder: Path) -> Outcome:
    outcome, tell = Outcome(), partial(_tell, folder)
    progress.listener.set(lambda percent: tell(f"Counting rows\t{percent:.0f}" if percent > 0 else "Counting rows"))
    tell("Reading the files")
    try:
        if task.only_sort:
            outcome.uploads = looking.sorted_out(task.uploads)
        elif _paths(task, Role.VERIFY):
            _verify(task, outcome, tell)
        else:
            _audit(task, outcome, tell, folder)
    except InputError as error:
        outcome.questions, outcome.error = error.questions, "" if error.questions else str(error)
    except VerificationError as error:
        outcome.error = str(error)
    except MemoryError:
        outcome.error = "There is not enough memory for this file. Save it as CSV or Parquet, which take less."
    except OSError as error:
        outcome.error = f"A file could not be read or written ({error.strerror}). Is the disk full?"
    except Exception as error:
        outcome.error = f"sheetaudit met a fault of its own ({type(error).__name__}). Please report it."
    return outcome


def _tell(folder: Path, doing: str) -> None:
    with (folder / PROGRESS).open("a", encoding="utf-8") as file:
        file.write(f"{doing}\n")


def _paths(task: Task, *roles: Role) -> list[Path]:
    return [upload.path for upload in task.uploads if upload.role in roles]


def _verify(task: Task, outcome: Outcome, tell: Tell) -> None:
    (path,) = _paths(task, Role.VERIFY)
    outcome.columns = task.columns or looking.columns([path], None, Decisions().updated(task.options))
    tell("Calculating and checking every figure")
    found = api.verify(path, **task.options)
    outcome.check = Check(
        found.formulas, [(each.cell, each.kind, each.message) for each in found.problems], found.notes
    )


def _inputs(task: Task, outcome: Outcome) -> Inputs:
    sources = _paths(task, Role.DATA, Role.REBUILD)
    decisions, join = (next(iter(_paths(task, role)), None) for role in (Role.DECISIONS, Role.JOIN))
    earlier = Inputs.of(sources, decisions, None, {})
    outcome.stored = earlier.request.decisions.given()
    if earlier.join is not None and join is None:
        # The app reads only what was dropped in, wherever a decisions file may point.
        raise InputError(
            f"{decisions and decisions.name} was made with demographics from {Path(earlier.join).name}. "
            "Add that file, or this year's, too."
        )
    if earlier.workbook:
        outcome.stored = looking.decisions_of(earlier.workbook)
    given = Inputs.of(sources, decisions, join, task.options)
    cleared = {key for key, value in task.options.items() if value is None}
    kept = {key: value for key, value in given.options.items() if key not in cleared}
    if earlier.workbook:
        kept |= {key: value for key, value in looking.defaults(cleared).items() if key in outcome.stored}
    return replace(given, options=kept, stored=given.stored - cleared)


def _audit(task: Task, outcome: Outcome, tell: Tell, folder: Path) -> None:
    from sheetaudit.building import build

    given = _inputs(task, outcome)
    outcome.columns = task.columns or looking.columns(given.sources, given.join, given.request.decisions)
    study = study_from(given, observer=lambda reading: outcome.recognized.update(reading.recognized))
    decisions = as_used(given.request.decisions.given(), outcome.recognized)
    outcome.recognized = looking.roles_in(study, outcome) | outcome.recognized
    if given.workbook:
        outcome.columns = looking.columns_of_counts(study)
    tell("Calculating the workbook, and checking it against exact arithmetic")
    audit = api.Audit(build(study), given.files)
    if texts := {label: text for label, text in task.texts.items() if label in audit.text_labels}:
        audit = audit.with_texts(texts)
    tell("Writing the report")
    downloads = {"audit.xlsx": audit.to_excel(folder / "audit.xlsx").read_bytes()}
    if not given.workbook:  # which holds its own decisions
        downloads["decisions.toml"] = decisions.encode()
    outcome.result = _result(audit, study, downloads)


def _result(audit: api.Audit, study: Study, downloads: dict[str, bytes]) -> Result:
    steps = [None, *audit.report_steps] if len(audit.report_steps) > 1 else [None]
    reports = {step or "": Report(audit.report(step), audit.report_warnings(step)) for step in steps}
    facts = looking.facts(study)
    return Result(audit.verdict, audit.findings, facts, audit.texts, bool(study.ll144), reports, downloads)


if __name__ == "__main__":
    gc.disable()
    scratch = Path(sys.argv[1])
    (scratch / OUTCOME).write_bytes(pickle.dumps(perform(pickle.load(sys.stdin.buffer), scratch)))
    gc.freeze()
