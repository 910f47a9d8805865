"""Telling a workbook that sheetaudit built from any other file."""

import zipfile
import zlib
from pathlib import Path

from sheetaudit.errors import InputError
from sheetaudit.inputs.files.on_disk import open_archive, signature
from sheetaudit.inputs.files.sources import ZIP
from sheetaudit.model import record


def is_own(path: Path) -> bool:
    if not signature(path).startswith(ZIP):
        return False
    try:
        with open_archive(path) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                return False
            contents = archive.read("xl/workbook.xml")
    except (zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError):
        raise InputError(f"{path.name} is damaged or encrypted. Save or download it again.") from None
    has_sheets = all(f'name="{name}"'.encode() in contents for name in record.TELLTALE_SHEETS)
    return has_sheets or record.PREFIX.encode() in contents
