"""Tallies from rows of people. DuckDB counts raw values, and each distinct one is interpreted once, in Python."""

import duckdb

from sheetaudit.errors import InputError
from sheetaudit.inputs.assemble import Tallied
from sheetaudit.inputs.database import Database
from sheetaudit.inputs.people.counting import count
from sheetaudit.inputs.people.roles import assign
from sheetaudit.inputs.table import Table
from sheetaudit.model.decisions import Decisions


def tally_people(table: Table, decisions: Decisions, inherited: frozenset[str]) -> Tallied:
    roles = assign(table, decisions)
    try:
        with Database() as database:
            return count(database, table, roles, decisions, inherited)
    except (duckdb.OutOfMemoryException, duckdb.IOException, OSError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(
            f"{table.name} could not be counted. Is there enough memory and temporary disk space? ({cause})"
        ) from None
