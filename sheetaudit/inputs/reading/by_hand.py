"""Statuses written by hand where no option can name them. Each is refused, with how to write it instead."""

import re
from collections.abc import Iterable
from itertools import pairwise

from sheetaudit.errors import InputError, quoted
from sheetaudit.inputs.files.table import Line, Table
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.headers import Header

_ADVICE = "Write each person's status in a column, and remove"
_WITHDRAWALS_WITHIN = (
    r"(?i)(?:^\s*[*†]|\binclud(?:es|ing)\b)(?!.*\b(?:exclud|not includ|omit|removed|left out)).*\bwithdr"
)
_WITHOUT_THE_HIRED = r"(?i)\bapplicants\W+(?:exclud\w+|do(?:es)? not include) (?:those |the )?(?:hire[sd]|selected)"


def may_be_a_heading(table: Table, line: Line) -> bool:
    """In a list kept by hand, a line such as "Withdrawn applicants" speaks of all the rows under it."""
    if len(table.header) <= 2 or not line.cell(0).strip() or len(line.filled) != 1:
        return False
    text, firsts = line.filled[0], table.sampled(0)
    if not (statuses.hint(text) or headers.mentions_loss(text) or "not count" in text.lower()):
        return False
    is_a_value = len(set(firsts)) < len(table.sample) / 4 and firsts.count(text.strip()) > 1
    return not is_a_value


def refuse_headings(table: Table) -> None:
    for line, below in pairwise(line for line in table.lines() if line.filled):
        if len(below.filled) > 1 and line.part == below.part and may_be_a_heading(table, line):
            raise InputError(
                f"{table.place(line)}: {quoted(line.filled[0])} seems to be a heading for the rows under it. "
                f"{_ADVICE} the heading."
            )


def refuse_remarks_in_names(table: Table) -> None:
    names = table.of_kind(Header.WHOLE_NAME)
    for line in table.lines():
        for at in names:
            remark = re.search(statuses.REMARK_OF_LEAVING, line.cell(at))
            if remark and statuses.hint(remark[1]) is statuses.Hint.LEFT:
                raise InputError(f"{table.place(line)} says {quoted(remark[1])} after the name. {_ADVICE} the remark.")


def refuse_footnotes(table: Table, later: Iterable[Line] = ()) -> None:
    """Such as "* withdrew", or "Includes 20 who withdrew". `later` are lines past the first rows."""
    alone = (line.filled[0] for line in [*table.sample, *later, *table.footer] if len(line.filled) == 1)
    for text in (*table.captions, *alone):
        if re.search(_WITHDRAWALS_WITHIN, text):
            raise InputError(
                f"A note in {table.name} says that some people withdrew, and they would count as turned away. Give "
                "them a status, or in counts a column headed Withdrawn, and remove the note."
            )
        if re.search(_WITHOUT_THE_HIRED, text):
            raise InputError(
                f"A note in {table.name} says that the base leaves out those hired. Add them, and remove it."
            )
