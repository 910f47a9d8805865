"""From a file or a DataFrame to a study: the file's form, the table's shape, labels and counting."""

from os import PathLike
from pathlib import Path
from typing import Any

from sheetaudit.inputs.assemble import assemble
from sheetaudit.inputs.counts_layout import as_counts
from sheetaudit.inputs.counts_shape import tally_counts
from sheetaudit.inputs.files import Digest
from sheetaudit.inputs.sources import open_table
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.study import Study


def read(source: Any, decisions: Decisions, inherited: frozenset[str] = frozenset()) -> Study:
    """`inherited` names the options that come from an earlier workbook, whose values may not recur in this data."""
    digest = Digest(Path(source)) if isinstance(source, str | PathLike) else None
    table = open_table(source, decisions)
    if counts := as_counts(table, decisions):
        tallied = tally_counts(*counts, decisions, inherited)
    else:
        # DuckDB takes longer to load than a table of counts takes to audit.
        from sheetaudit.inputs.people import tally_people

        tallied = tally_people(table, decisions, inherited)
    return assemble(tallied, table.name, digest.result() if digest else "")
