"""The private folder that holds the uploads, and its removal however the app ends."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Its input closes when the app ends, even if that was killed or its window was closed. Windows frees files slowly.
_SWEEPER = """
import os, shutil, sys, time
sys.stdin.read()
for _ in range(120):
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    if not os.path.exists(sys.argv[1]):
        break
    time.sleep(0.5)
"""


def start_python(*arguments: str, environment: dict[str, str] | None = None) -> "subprocess.Popen[bytes]":
    """Apart from the terminal: it neither gets its Ctrl-C nor can print people's rows on it."""
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=environment,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


@contextmanager
def private_folder() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="sheetaudit-app-"))
    with start_python("-I", "-c", _SWEEPER, str(folder)):
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
