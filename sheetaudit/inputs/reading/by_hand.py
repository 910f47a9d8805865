"""Statuses written by hand where no option can name them. Each is refused, with how to write it instead."""

import re
from itertools import pairwise

from sheetaudit.errors import InputError, quoted
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.headers import Header

_ADVICE = "Write each person's status in a column, and remove"
_WITHDRAWALS_WITHIN = (
    r"(?i)(?:^\s*[*†]|\binclud(?:es|ing)\b)(?!.*\b(?:exclud|not includ|omit|removed|left out)).*\bwithdr"
)
_WITHOUT_THE_HIRED = r"(?i)\bapplicants\W+(?:exclud\w+|do(?:es)? not include) (?:those |the )?(?:hire[sd]|selected)"


def refuse_headings(table: Table) -> None:
    """In a list kept by hand, a line such as "Withdrawn applicants" speaks of all the rows under it."""
    for line, below in pairwise(table.sample if len(table.header) > 2 else ()):
        if line.cell(0).strip() and len(line.filled) == 1 < len(below.filled) and line.part == below.part:
            text = line.filled[0]
            is_a_value = len(set(table.sampled(0))) < len(table.sample) / 4 and table.sampled(0).count(text.strip()) > 1
            if not is_a_value and (statuses.hint(text) or headers.mentions_loss(text) or "not count" in text.lower()):
                raise InputError(
                    f"{table.place(line)}: {quoted(text)} seems to be a heading for the rows under it. "
                    f"{_ADVICE} the heading."
                )


def refuse_remarks_in_names(table: Table) -> None:
    for at in table.of_kind(Header.WHOLE_NAME):
        for line in table.sample:
            remark = re.search(r"(?:\(| - )([^\d()]+)\)?\s*$", line.cell(at))
            if remark and statuses.hint(remark[1]) is statuses.Hint.LEFT:
                raise InputError(f"{table.place(line)} says {quoted(remark[1])} after the name. {_ADVICE} the remark.")


def refuse_footnotes(table: Table) -> None:
    """Such as "* withdrew", or "Includes 20 who withdrew"."""
    alone = (line.filled[0] for line in [*table.sample, *table.footer] if len(line.filled) == 1)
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
