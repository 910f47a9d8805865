"""From files or a DataFrame to a study.

open (files/) -> profile the columns -> Reading (reading/) -> tally (counts/, people/) -> Study (assemble.py)
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sheetaudit.background import Background
from sheetaudit.errors import InputError
from sheetaudit.inputs.assemble import assemble
from sheetaudit.inputs.availability import assemble_availability, holds_availability, read_availability
from sheetaudit.inputs.counts.layout import holds_counts
from sheetaudit.inputs.files.on_disk import sha256
from sheetaudit.inputs.files.sources import open_table, open_tables
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading.exploring import Attempt, Reading, explore
from sheetaudit.inputs.reading.options import check_combination
from sheetaudit.inputs.reading.request import Request
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Question, asking
from sheetaudit.model.study import SourceFile, Study

if TYPE_CHECKING:
    from sheetaudit.inputs.people import People

Observer = Callable[[Reading], None]


def read(sources: Sequence[Any], request: Request, join: Any = None, observer: Observer | None = None) -> Study:
    """Raises InputError with every open question. `observer` is shown the reading either way."""
    given = [*sources] if join is None else [*sources, join]
    digests = [Background(partial(sha256, Path(each))) if isinstance(each, str | PathLike) else None for each in given]
    table = open_tables(sources, request.decisions)
    joined = None if join is None else open_joined(join, request)
    reading = examine(table, request, joined)
    if observer:
        observer(reading)
    names = [part.name for part in table.parts] + ([joined.name] if joined else [])
    files = [SourceFile(name, digest.result() if digest else "") for name, digest in zip(names, digests, strict=True)]
    _refuse_a_file_given_twice(files[: len(sources)])
    if reading.tallies is None:
        raise asking(*reading.questions)
    return (assemble if reading.tallies.process.steps else assemble_availability)(reading.tallies, files)


def open_joined(source: Any, request: Request) -> Table:
    return open_table(source, Decisions(encoding=request.decisions.encoding))


def examine(table: Table, request: Request, joined: Table | None = None) -> Reading:
    with _attempts(table, request, joined) as attempt:
        reading = explore(attempt, request)
    return replace(reading, questions=[_with_place(table, question) for question in reading.questions])


def _with_place(table: Table, question: Question) -> Question:
    """Only among the first rows, since finding a late one would take long."""
    column = table.find(question.column)
    lines = (line for line in table.sample if column is not None and line.cell(column).strip() == question.value)
    return next((replace(question, place=table.place(line)) for line in lines), question)


@contextmanager
def _attempts(table: Table, request: Request, joined: Table | None) -> Iterator[Attempt]:
    """Reads the table under a request. An answer can turn it from one shape into the other."""
    check_combination(table, request.decisions)
    people, stack = None, ExitStack()

    def attempt(asked: Request) -> Reading:
        nonlocal people
        if joined is None and holds_availability(table, asked.decisions):
            return read_availability(table, asked)
        if joined is None and holds_counts(table, asked.decisions):
            from sheetaudit.inputs.counts.tally import read_counts

            return read_counts(table, asked)
        people = people or _people(table, joined, request.decisions, stack)
        return people.read(asked)

    with stack:
        yield attempt


def _people(table: Table, joined: Table | None, decisions: Decisions, stack: ExitStack) -> "People":
    """DuckDB takes longer to load than a table of counts takes to audit. It starts while the rest loads."""
    from sheetaudit.inputs.files.database import Database

    database = stack.enter_context(Database())
    from sheetaudit.inputs.people import People

    return People(database, table, joined, decisions)


def _refuse_a_file_given_twice(files: Sequence[SourceFile]) -> None:
    seen: dict[str, SourceFile] = {}
    for file in files:
        if file.sha256 and (first := seen.setdefault(file.sha256, file)) is not file:
            raise InputError(f"{first.name} and {file.name} are the same, so everyone would count twice. Give one.")
