"""A task in a process of its own. The engine holds the interpreter, so in a thread it would freeze the pages."""

import os
import pickle
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sheetaudit.app.folder import start_python
from sheetaudit.app.tasks import Outcome, Task

PROGRESS, OUTCOME = "progress", "outcome"
_ENDED = "The work ended unexpectedly. If the file is large, memory may have run out: save it as CSV and try again."


class Job:
    def __init__(self, task: Task, parent: Path, finish: Callable[[Outcome], None]):
        self._folder, self._is_stopped = Path(tempfile.mkdtemp(dir=parent)), False
        # Whatever the work spills to disk stays in the private folder.
        environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self._folder))
        environment["PYTHONPATH"] = os.pathsep.join(sys.path)
        self._process = start_python("-P", "-m", "sheetaudit.app.work", str(self._folder), environment=environment)
        self._thread = threading.Thread(target=self._run, args=[pickle.dumps(task), finish], daemon=True)
        self._thread.start()

    def _run(self, task: bytes, finish: Callable[[Outcome], None]) -> None:
        self._process.communicate(task)
        try:
            outcome = pickle.loads((self._folder / OUTCOME).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            outcome = Outcome(error=_ENDED)
        shutil.rmtree(self._folder, ignore_errors=True)
        if not self._is_stopped:
            finish(outcome)

    def is_done(self, within: float = 0) -> bool:
        self._thread.join(within)
        return not self._thread.is_alive()

    def progress(self) -> tuple[str, int | None]:
        """What is being done, and the percentage where that is known."""
        with suppress(OSError, IndexError):
            doing, _, percent = (self._folder / PROGRESS).read_text("utf-8").splitlines()[-1].partition("\t")
            return doing, int(percent) if percent else None
        return "Starting", None

    def stop(self) -> None:
        self._is_stopped = True
        self._process.kill()
        self._thread.join()
