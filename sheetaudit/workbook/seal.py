"""A zip comment that no spreadsheet program keeps, which shows that a workbook was not saved since it was built."""

import hashlib
import zipfile
from pathlib import Path


def seal(archive: zipfile.ZipFile) -> bytes:
    contents = repr([(member.filename, member.CRC) for member in archive.infolist()])
    return b"sheetaudit " + hashlib.sha256(contents.encode()).hexdigest().encode()


def is_untouched(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == seal(archive)
    except zipfile.BadZipFile:
        return False
