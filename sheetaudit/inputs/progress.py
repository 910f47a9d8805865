"""A progress bar for long reads, shown only where the command line has asked for one."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

wanted: ContextVar[bool] = ContextVar("progress", default=False)
_PATIENCE, _REFRESH = 0.7, 0.1  # seconds


@contextmanager
def watching(connection: Any) -> Iterator[None]:
    if not wanted.get():
        yield
        return
    connection.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
    done = threading.Event()
    watcher = threading.Thread(target=_show, args=(connection, done), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _show(connection: Any, done: threading.Event) -> None:
    if done.wait(_PATIENCE):
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Counting rows", total=100)
        while not done.wait(_REFRESH):
            bar.update(task, completed=max(0, connection.query_progress()))
