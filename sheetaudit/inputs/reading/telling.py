"""Whether a single decision is told as a loss, such as a layoff. It changes words, and never a count."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sheetaudit.inputs.files.table import Table
from sheetaudit.model import losses
from sheetaudit.model.process import Process
from sheetaudit.model.text import words

_KEPT = r"retain(?:ed)?|kept|keep|stay(?:s|ed|ing)?|remain(?:s|ed|ing)?|survived|still employed"


def told(process: Process, table: Table, favorable: Sequence[str], unfavorable: Sequence[str]) -> Process:
    """Each side comes as the headers or values that name it."""
    if process.adverse:
        is_vague = not losses.is_known(unfavorable[0]) and _speaks_of_layoff(table)
        return replace(process, loss=losses.LAID_OFF) if is_vague else process
    if any("hire" in words(name) for name in favorable):
        return process
    if unfavorable and all(map(losses.befalls_employees, unfavorable)):
        return replace(process, adverse=True, loss=unfavorable[0])
    if any(re.fullmatch(_KEPT, words(name)) for name in favorable):
        return replace(process, adverse=True, loss=losses.LAID_OFF if _speaks_of_layoff(table) else losses.NOT_RETAINED)
    return process


def _speaks_of_layoff(table: Table) -> bool:
    said = [text for part in table.parts for text in (part.name, part.sheet, *part.captions)]
    return any(map(losses.is_layoff, map(words, [*said, *table.header])))
