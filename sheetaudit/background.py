"""Work that lets go of the interpreter, such as a query or a checksum, run beside the rest."""

from collections.abc import Callable
from threading import Event, Thread
from typing import Generic, TypeVar

Result = TypeVar("Result")


class Background(Generic[Result]):
    """Unlike an executor's thread, this one does not hold up the end of the process after an error or Ctrl-C."""

    def __init__(self, work: Callable[[], Result]):
        self.done = Event()
        self._error: BaseException | None = None
        Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[], Result]) -> None:
        try:
            self._result = work()
        except BaseException as error:
            self._error = error
        self.done.set()

    def result(self) -> Result:
        self.done.wait()
        if self._error:
            raise self._error
        return self._result
