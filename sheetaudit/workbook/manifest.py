"""What a workbook says of itself, so that it can be checked without knowing how it was laid out."""

import base64
import json
import string
import zlib
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from sheetaudit.model.frozen import frozen
from sheetaudit.workbook.references import Area, Key, Run
from sheetaudit.workbook.wording import Wording

Position = tuple[int, int]
# Base64 spells short names and ids by chance, which a search of the workbook would find. Braille cells spell nothing.
_LETTERS = f"{string.ascii_letters}{string.digits}+/="
_DOTS = "".join(chr(0x2801 + at) for at in range(len(_LETTERS)))


class Claim(NamedTuple):
    """That a column or a cell shows a figure of the evaluator's, or a wording filled with its figures."""

    area: Area
    field: str
    row_keys: Sequence[Key]  # where each row's record is looked for, in order
    head_keys: Sequence[Key] = ()  # and then the single figures
    wording: Wording = ""
    names: Area | None = None  # a row with nothing in this column has no record
    first_record: int = 0


@frozen
class SheetManifest:
    name: str
    runs: Sequence[Run]
    fixed: Mapping[Position, str | float]  # all that is neither a formula nor for typing

    @cached_property
    def formulas(self) -> dict[Position, str]:
        formulas: dict[Position, str] = {}
        for run in self.runs:
            formulas |= run.formulas()
        return formulas


@frozen
class Manifest:
    sheets: Sequence[SheetManifest]
    claims: Sequence[Claim]
    landmarks: Mapping[str, Area]  # the cells of the workbook's own check
    defined: Mapping[str, Area]  # the names that formulas use
    undefined_words: Sequence[str]  # what may stand where the evaluator has no figure
    has_fixed_settings: bool = False
    record_digest: str = ""

    @property
    def formula_count(self) -> int:
        return sum(run.height for sheet in self.sheets for run in sheet.runs)

    def sheet(self, name: str) -> SheetManifest:
        return next(sheet for sheet in self.sheets if sheet.name == name)

    def to_text(self) -> str:
        sheets = [[each.name, each.runs, [[*at, value] for at, value in each.fixed.items()]] for each in self.sheets]
        text = json.dumps(vars(self) | {"sheets": sheets}, separators=(",", ":"), check_circular=False)
        return packed(text)


def packed(text: str) -> str:
    return base64.b64encode(zlib.compress(text.encode(), 3)).decode().translate(str.maketrans(_LETTERS, _DOTS))


def unpacked(text: str, most_bytes: int) -> bytes:
    compressed = base64.b64decode(text.translate(str.maketrans(_DOTS, _LETTERS)), validate=True)
    return zlib.decompressobj().decompress(compressed, most_bytes)


def from_text(text: str, most_bytes: int) -> Manifest:
    """Raises ValueError if it is damaged."""
    try:
        stored = json.loads(unpacked(text, most_bytes))
        return Manifest(
            [
                SheetManifest(name, [Run(*run) for run in runs], {(row, column): value for row, column, value in fixed})
                for name, runs, fixed in stored["sheets"]
            ],
            list(map(_claim, stored["claims"])),
            {name: Area(*area) for name, area in stored["landmarks"].items()},
            {name: Area(*area) for name, area in stored["defined"].items()},
            stored["undefined_words"],
            stored["has_fixed_settings"],
            stored["record_digest"],
        )
    except (zlib.error, KeyError, TypeError) as error:
        raise ValueError(error) from None


def _claim(stored: Sequence[Any]) -> Claim:
    area, field, row_keys, head_keys, wording, names, first_record = stored
    keys = ([(table, attribute, step) for table, attribute, step in each] for each in (row_keys, head_keys))
    return Claim(Area(*area), field, next(keys), next(keys), wording, names and Area(*names), first_record)
