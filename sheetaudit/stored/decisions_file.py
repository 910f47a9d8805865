"""--decisions: a TOML file, or an earlier workbook."""

import tomllib
from pathlib import Path
from typing import Any

from sheetaudit.errors import InputError
from sheetaudit.inputs.files.sources import is_spreadsheet
from sheetaudit.model.decisions import Decisions
from sheetaudit.stored.own import is_own
from sheetaudit.stored.read_back import read_settings
from sheetaudit.stored.reopen import reopen

# These describe how one file was saved, not how to audit the next.
_OF_THE_FILE = ("sheet", "encoding", "join")


def from_workbook(path: Path) -> dict[str, Any] | None:
    """The options that a workbook was built with, and its settings as they are now. None for any other file."""
    if not is_spreadsheet(path):
        return None
    if not is_own(path):
        raise InputError(
            f"--decisions needs a TOML file or a workbook built by sheetaudit, and {path.name} is neither."
        )
    workbook = reopen(path)
    decisions, faults = read_settings(workbook)
    workbook.refuse(faults)
    dropped = (*_OF_THE_FILE, "spare") if workbook.as_built.blank else _OF_THE_FILE
    return {key: value for key, value in decisions.given().items() if key not in dropped}


def from_toml(path: Path) -> dict[str, Any]:
    try:
        given = tomllib.loads(path.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise InputError(f"{path.name} is not TOML in UTF-8: {error}. Text goes in straight double quotes.") from None
    Decisions().updated(given, f"{path.name}: ")
    return given | ({"join": path.parent / given["join"]} if "join" in given else {})
