"""Taking in files, under their own names, since a name is evidence and is recorded in the workbook."""

import os
import re
import tempfile
from pathlib import Path
from typing import IO, Any

from flask import Request

LIMIT = 2 * 2**30
TOO_LARGE = "That is more than 2 GB, the most that can be added at once. Add fewer files, or export fewer columns."
_FORBIDDEN = r'[\x00-\x1f<>:"|?*]' if os.name == "nt" else r"[\x00-\x1f]"
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_LONGEST = 140 if os.name == "nt" else 240  # bytes; Windows allows 260 for the whole path


def request_class(folder: Path) -> type[Request]:
    class PrivateRequest(Request):
        def _get_file_stream(self, *_: Any, **__: Any) -> IO[bytes]:
            return tempfile.TemporaryFile(dir=folder)

    return PrivateRequest


def safe_name(given: str) -> str:
    name = re.sub(_FORBIDDEN, "_", re.split(r"[/\\]", given)[-1]).rstrip(". ") or "file"
    if len(name.encode(errors="replace")) > _LONGEST:
        name = name.encode(errors="replace")[: _LONGEST - 40].decode(errors="ignore") + Path(name).suffix[:10]
    return f"_{name}" if _DEVICE.match(name) else name
