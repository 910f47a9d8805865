"""The app as a user starts it, on a loopback port of its own."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

from samples import ROOT


@contextmanager
def running(temporary, cwd=ROOT, **environment):
    """The process, with the `address` that it printed. Its private folder is in `temporary`."""
    environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary)) | environment
    words = [sys.executable, "-m", "sheetaudit", "app", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(words, cwd=cwd, env=environment, **pipes) as process:
        try:
            process.address = next(found[0] for line in process.stdout if (found := re.search(r"http://\S+", line)))
            yield process
        finally:
            process.terminate()
