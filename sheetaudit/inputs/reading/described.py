"""What a reader should know of how any table was read."""

from collections.abc import Collection

from sheetaudit.errors import listed, plural, quoted
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading.request import Remarks, ignored
from sheetaudit.inputs.vocabulary import headers, periods
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.study import Topic


def note_what_was_passed_over(table: Table, used: Collection[int], decisions: Decisions, remarks: Remarks) -> None:
    for part in [table, *table.parts]:
        for remark in part.remarks:
            remarks.note(Topic.ALSO, remark)
    skipped = ignored(table, decisions)
    if skipped:
        remarks.note(Topic.ALSO, f"Ignored on purpose: {listed(map(table.title, sorted(skipped)), 40)}.")
    unused = [at for at in table.where(bool) if at not in used and at not in skipped and table.sampled(at)]
    if unused:
        remarks.note(Topic.ALSO, f"Columns not used: {_by_name_or_number(table, unused)}.")
    for at in () if decisions.period else sorted(set(unused) & set(table.of_kind(Header.PERIOD))):
        if len(texts := set(table.sampled(at))) > 1 and periods.fitting_scales(texts):
            title = quoted(table.title(at))
            remarks.note(Topic.ALSO, f"The periods in {title} are added up. --period {title} shows the trend.")


def _by_name_or_number(table: Table, columns: Collection[int]) -> str:
    """An unfamiliar header could be somebody's name, as where each interviewer has a column."""
    whole = (Header.STRATUM, Header.PERIOD, Header.COUNT)
    titles = [table.title(at) for at in columns]
    usual = [title for title in titles if headers.familiarity(title) or headers.is_kind(title, *whole)]
    if not usual:
        return f"{len(titles):,}"
    return listed(usual) + (f" and {plural(len(titles) - len(usual), 'other')}" if len(usual) < len(titles) else "")
