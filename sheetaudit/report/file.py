"""A report on disk. Its last line is a seal, which shows that nobody has changed it."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sheetaudit.errors import InputError
from sheetaudit.workbook.save import check_target, save

_LARGEST = 50_000_000  # bytes. A larger file is not read to find out that it is no report


def sealed(html: str) -> str:
    return f"{html}\n{_seal(html.encode()).decode()}"


def _seal(content: bytes) -> bytes:
    return f"<!-- sheetaudit {hashlib.sha256(content).hexdigest()} -->".encode()


def _is_untouched(path: Path) -> bool:
    if not path.is_file() or path.stat().st_size > _LARGEST:
        return False
    content, _, seal = path.read_bytes().rpartition(b"\n")
    return seal == _seal(content)


def check_report_target(path: Path, inputs: Iterable[Path], force: bool) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report's name must end in .html, and {path} does not. Choose another with --report.")
    with _naming_the_option():
        check_target(path, inputs, force or _is_untouched(path))
    if not os.access(folder := path.resolve().parent, os.W_OK):
        raise InputError(f"Cannot write {path}: {folder} cannot be written to. Choose another place with --report.")


def save_report(html: str, path: Path, inputs: Iterable[Path], force: bool) -> None:
    check_report_target(path, inputs, force)
    with _naming_the_option():
        save(html.encode(), path, force=True)


@contextmanager
def _naming_the_option() -> Iterator[None]:
    """The shared checks give their advice in terms of -o."""
    try:
        yield
    except InputError as error:
        raise InputError(re.sub(r"\b(with|Give) -o\b", r"\1 --report", str(error))) from None
