"""A progress bar for long reads, shown only where the command line has asked for one. The app listens instead."""

from collections.abc import Callable
from contextvars import ContextVar
from threading import Event

wanted: ContextVar[bool] = ContextVar("progress", default=False)
listener: ContextVar[Callable[[float], None] | None] = ContextVar("listener", default=None)
# Something to get on with while a query runs. It is called for each query.
meanwhile: ContextVar[Callable[[], object]] = ContextVar("meanwhile", default=lambda: None)
_PATIENCE, _REFRESH = 0.7, 0.1  # seconds


def is_followed() -> bool:
    return wanted.get() or listener.get() is not None


def wait(done: Event, percent: Callable[[], float]) -> None:
    """In short waits, because on Windows a long one does not notice Ctrl-C."""
    meanwhile.get()()
    if wanted.get() and not done.wait(_PATIENCE):
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("Counting rows", total=100)
            while not done.wait(_REFRESH):
                bar.update(task, completed=max(0, percent()))
    while not done.wait(_REFRESH):
        if tell := listener.get():
            tell(percent())
