"""One audit in progress. Each has its own address and folder, so two tabs never share files."""

import secrets
import shutil
import tempfile
import threading
from collections import Counter
from pathlib import Path
from typing import IO, Self

from sheetaudit.app.choices import Choices
from sheetaudit.app.jobs import Job
from sheetaudit.app.tasks import Columns, Options, Outcome, Report, Role, Task, Upload
from sheetaudit.app.uploads import safe_name
from sheetaudit.model.questions import Question


class Case:
    def __init__(self, parent: Path):
        self.key, self.folder = secrets.token_urlsafe(12), Path(tempfile.mkdtemp(dir=parent))
        self.lock = threading.Lock()
        self.uploads: list[Upload] = []
        self.choices, self.outcome = Choices(), Outcome()
        self.texts: dict[str, str] = {}
        self.step = ""  # whose Local Law 144 page is the report
        self.refused: dict[str, list[str]] = {}  # a form with a mistake, to show again as it was filled in
        self.columns: Columns | None = None
        self.job: Job | None = None
        self.revision = 0  # a form or link from an earlier one is refused

    @property
    def is_busy(self) -> bool:
        return self.job is not None and not self.job.is_done()

    @property
    def questions(self) -> list[Question]:
        """Those that depend on an answer are asked once it is given."""
        return [question for question in self.outcome.questions if not question.after]

    @property
    def in_force(self) -> Options:
        given = self.outcome.stored | self.choices.options
        return self.outcome.recognized | {key: value for key, value in given.items() if value is not None}

    @property
    def stem(self) -> str:
        return next(each.path.stem for each in self.uploads if each.role not in (Role.JOIN, Role.DECISIONS))

    @property
    def report(self) -> Report | None:
        reports = self.outcome.result.reports if self.outcome.result else {}
        return reports.get(self.step) or reports.get("")

    def has(self, role: Role) -> bool:
        return any(upload.role is role for upload in self.uploads)

    def add(self, name: str, content: IO[bytes]) -> None:
        path = Path(tempfile.mkdtemp(dir=self.folder)) / safe_name(name)
        with path.open("wb") as file:
            shutil.copyfileobj(content, file, 2**20)
        self.uploads.append(Upload(path, path.stat().st_size))

    def remove(self, upload: Upload) -> None:
        self.uploads.remove(upload)
        shutil.rmtree(upload.path.parent, ignore_errors=True)

    def files_changed(self) -> None:
        """An answer was about the files as they were, so it is offered again and not assumed."""
        self.stop()
        self.columns = None
        self.choices.reopen()

    def conflict(self) -> str:
        """Why the files' roles cannot go together. Otherwise a file would be passed over in silence."""
        roles = Counter(upload.role for upload in self.uploads)
        if roles[Role.VERIFY] or roles[Role.REBUILD]:
            alone = "A file is verified or built again by itself. Remove the others, or choose another use for it."
            return alone if len(self.uploads) > 1 else ""
        if not roles[Role.DATA]:
            return "None of these holds the people or counts to audit. Add the export."
        if roles[Role.JOIN] > 1:
            return "Only one file of demographics can be joined. Remove the others."
        return "Only one file of decisions can be used. Remove the others." if roles[Role.DECISIONS] > 1 else ""

    def start(self, only_sort: bool = False) -> None:
        self.stop()
        if not only_sort and (conflict := self.conflict()):
            self.outcome = Outcome(error=conflict)
            return
        task = Task(self.uploads, only_sort, self.choices.options, self.texts, self.columns)
        self.job = Job(task, self.folder, self._finish)

    def _finish(self, outcome: Outcome) -> None:
        self.uploads = outcome.uploads or self.uploads
        self.columns = self.columns if outcome.columns is None else outcome.columns
        self.outcome = outcome

    def stop(self) -> None:
        """Also drops the last outcome, so that no result outlives the choices that gave it."""
        if self.job:
            self.job.stop()
        self.job, self.outcome = None, Outcome(stored=self.outcome.stored)
        self.revision += 1


class Cases:
    def __init__(self, folder: Path):
        self.folder = folder
        self._cases: dict[str, Case] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for case in list(self._cases.values()):
            self.discard(case)

    def new(self) -> Case:
        case = Case(self.folder)
        self._cases[case.key] = case
        return case

    def get(self, key: str) -> Case | None:
        return self._cases.get(key)

    def discard(self, case: Case) -> None:
        self._cases.pop(case.key, None)
        case.stop()
        shutil.rmtree(case.folder, ignore_errors=True)
