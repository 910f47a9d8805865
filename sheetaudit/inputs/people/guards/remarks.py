"""Lines that speak of the people in a list: a legend of codes, or a figure such as Average among their scores."""

import re
from collections.abc import Iterator

from sheetaudit.errors import InputError, people, quoted
from sheetaudit.inputs.people import witnesses
from sheetaudit.inputs.people.coding import Coding
from sheetaudit.inputs.reading.selectors import assignment, value_key
from sheetaudit.inputs.vocabulary import causes, reports, statuses
from sheetaudit.inputs.vocabulary.statuses import Hint
from sheetaudit.model.questions import Answer, Ask, Question

_A_CODE = re.compile(r"(?<!\w)(\w{1,4}) ?= ?(.+?)(?=[,;.|]|\s\w{1,4} ?=|$)")


def legends(coding: Coding) -> Iterator[Question]:
    """As in "3 = Better candidate, 4 = Withdrew", above or below the rows."""
    lines = (" ".join(line.filled) for part in coding.table.parts for line in part.footer)
    notes = [*lines, *(text for part in coding.table.parts for text in part.captions)]
    legend = {value_key(code): meaning for note in notes for code, meaning in _A_CODE.findall(note)}
    doubtful = {
        code for code in legend if statuses.says_left(legend[code]) or statuses.hint(legend[code]) is Hint.PENDING
    }
    settled = {(each.column, value) for each in coding.withdrawn + coding.overruling for value in each.matched}
    for at in witnesses.unused_columns(coding) if doubtful else ():
        title, seen = coding.table.title(at), coding.people(at)
        if not causes.holds_reasons(title) and not {value_key(value) for value in seen} <= {"", *legend}:
            continue
        for value in (value for value in seen if value_key(value) in doubtful and (at, value) not in settled):
            answers = [
                Answer("They had no decision", {"withdrawn": (assignment(title, value),)}),
                Answer(f"{title} does not matter here", {"ignore": (title,)}),
            ]
            meaning = quoted(legend[value_key(value)])
            text = f"{quoted(title)} is {value.strip()} for {people(seen[value])}. A note explains that as {meaning}."
            yield Question(Ask.CONTRADICTION, title, text, answers, seen, value)


def refuse_figures_among_scores(coding: Coding) -> None:
    """Such a row stands in the column of names or ids, and would count as one more person."""
    table, firsts = coding.table, coding.table.sampled(0)
    if coding.roles.score is None or 2 * len(set(firsts)) <= len(firsts):
        return
    in_the_footer = {line.cell(0) for part in table.parts for line in part.footer}
    for line in filter(coding.keeps, coding.scan.first_lines):
        if reports.describes_scores(line.cell(0)) and line.cell(0) not in in_the_footer:
            raise InputError(
                f"{table.place(line)}: {quoted(line.cell(0))} seems to be a figure, and not a person. Delete the row, "
                f"or add --exclude {quoted(assignment(table.title(0), line.cell(0)))}."
            )
