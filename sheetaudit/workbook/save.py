"""Writing a file whole or not at all, and never over somebody's work."""

import io
import os
import shutil
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from sheetaudit.errors import InputError
from sheetaudit.workbook.seal import is_untouched


def workbook_path(path: str | os.PathLike[str]) -> Path:
    if Path(path).suffix.lower() != ".xlsx" and not Path(path).is_dir():
        raise InputError(f"The workbook's name must end in .xlsx, and {path} does not. Choose another with -o.")
    return Path(path)


def check_target(path: Path, inputs: Iterable[Path], force: bool) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give -o a file name.")
    if not path.parent.is_dir():
        raise InputError(
            f"Cannot write {path}: there is no folder {path.parent}. Create it, or choose another with -o."
        )
    if not path.exists():
        return
    if any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is an input, which is never replaced. Choose another name with -o.")
    if force:
        return
    # Excel and LibreOffice leave a marker beside a file while it is open.
    if any(path.with_name(marker).exists() for marker in (f"~${path.name}", f".~lock.{path.name}#")):
        raise InputError(f"{path} is open in Excel or LibreOffice. Close it and try again, or choose another with -o.")
    if not is_untouched(path):
        raise InputError(
            f"{path} already exists and may hold somebody's work. Choose another name with -o, or replace it with "
            "--force."
        )


def save(content: bytes | IO[bytes], path: Path, inputs: Iterable[Path] = (), force: bool = False) -> None:
    try:
        check_target(path, inputs, force)
        target = path.resolve()
        partial = target.with_name(f".sheetaudit-{os.urandom(6).hex()}.tmp")
        try:
            with partial.open("xb") as file:
                if target.exists():
                    partial.chmod(target.stat().st_mode)
                shutil.copyfileobj(io.BytesIO(content) if isinstance(content, bytes) else content, file)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            if partial.exists():
                partial.chmod(stat.S_IWUSR)  # Windows does not delete a read-only file
                partial.unlink()
    except OSError as error:
        locked = isinstance(error, PermissionError) and path.exists()
        advice = "If it is open in Excel, close it and try again" if locked else "Choose another place with -o"
        raise InputError(f"Cannot write {path}: {error.strerror}. {advice}.") from None
