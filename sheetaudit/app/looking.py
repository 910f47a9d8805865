"""Describing files and studies for the pages. Nothing here bears on a figure."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from sheetaudit.app.tasks import Columns, Options, Outcome, Role, Upload
from sheetaudit.draft import has_few_values
from sheetaudit.errors import InputError, plural
from sheetaudit.inputs.files.sources import open_table, open_tables
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.people.joined import complements
from sheetaudit.inputs.people.listing import values_of
from sheetaudit.inputs.reading.selectors import BLANK
from sheetaudit.inputs.vocabulary import headers
from sheetaudit.inputs.vocabulary.numbers import looks_numeric
from sheetaudit.model.decisions import OPTIONS, Decisions
from sheetaudit.model.study import Study, Topic
from sheetaudit.stored.decisions_file import from_toml, from_workbook
from sheetaudit.stored.own import is_own

_OF_A_TABLE = (Role.DATA, Role.JOIN, Role.VERIFY)
_OF_A_WORKBOOK = (Role.VERIFY, Role.REBUILD, Role.DECISIONS)
_SHORT_TABLE, _MOST_VALUES = 60, 500


def sorted_out(uploads: list[Upload]) -> list[Upload]:
    """With a first guess at what each is for, which the user sees and can change."""
    tables = {upload.path: table for upload in uploads if (table := _opened(upload))}
    has_table = any(upload.roles == _OF_A_TABLE for upload in uploads)
    for upload in uploads:
        if upload.is_chosen:
            continue
        upload.role = upload.roles[0]
        own, others = tables.get(upload.path), [table for path, table in tables.items() if path != upload.path]
        if upload.roles == _OF_A_WORKBOOK and has_table:
            upload.role = Role.DECISIONS
        elif own and others and all(complements(own, other) for other in others):
            upload.role = Role.JOIN
    if not any(upload.role is Role.DATA for upload in uploads):
        _keep_the_widest_as_data([each for each in uploads if each.role is Role.JOIN and not each.is_chosen])
    return uploads


def _keep_the_widest_as_data(guessed: list[Upload]) -> None:
    """Each of two files may have groups that the other lacks."""
    if guessed:
        max(guessed, key=lambda upload: len(upload.headers)).role = Role.DATA


def _opened(upload: Upload) -> Table | None:
    upload.roles, upload.error = _OF_A_TABLE, ""
    try:
        if upload.name.lower().endswith((".toml", ".toml.txt")):
            upload.roles = (Role.DECISIONS,)
            from_toml(upload.path)
        elif is_own(upload.path):
            upload.roles = _OF_A_WORKBOOK
        else:
            table = open_table(upload.path, Decisions())
            upload.headers = tuple(filter(None, table.header))
            return table if table.sample else None
    except InputError as error:
        upload.error = str(error)
    return None


def columns(sources: Sequence[Path], join: Path | None, decisions: Decisions) -> Columns:
    if any(map(is_own, sources)):
        return {}
    found = _columns(open_tables(sources, decisions))
    if join:
        joined = _columns(open_table(join, Decisions(encoding=decisions.encoding)))
        found |= {title: values for title, values in joined.items() if title not in found}
    return found


def _columns(table: Table) -> Columns:
    named = table.where(bool)
    try:
        seen = values_of(table, [at for at in named if _is_listed(table, at)])
    except InputError:
        seen = {}  # if it matters, the reading itself will say so
    return {table.title(at): _tidied(seen.get(at, Counter())) for at in named}


def _is_listed(table: Table, column: int) -> bool:
    title, sampled = table.header[column], table.sampled(column)
    if has_few_values(title, sampled) or headers.is_kind(title, headers.Header.STRATUM):
        return True
    # In a table of counts each group stands once.
    return len(sampled) <= _SHORT_TABLE and not headers.names_people(title) and not any(map(looks_numeric, sampled))


def _tidied(seen: Counter[str]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for value, rows in seen.items():
        totals[value.strip() or BLANK] += rows
    return dict(totals.most_common(_MOST_VALUES))


def columns_of_counts(study: Study) -> Columns:
    return {each.name: dict.fromkeys(each.groups, 0) for each in study.counts.attributes if len(each.parts) == 1}


def decisions_of(workbook: Path) -> Options:
    """Without its merges, which are already in its counts."""
    return {key: value for key, value in (from_workbook(workbook) or {}).items() if key != "merge"}


def defaults(keys: Iterable[str]) -> Options:
    return {key: OPTIONS[key].default for key in keys}


def roles_in(study: Study, outcome: Outcome) -> Options:
    """What a study shows of the options that a reading does not report."""
    names = [each.name for each in study.counts.attributes if len(each.parts) == 1]
    roles: Options = {"group": names} if set(names) <= set(outcome.columns or ()) else {}
    if study.counts.process.funnel:
        roles["stages"] = list(study.counts.process.stages)
    return roles


def facts(study: Study) -> dict[str, list[str]]:
    source, process = study.source, study.counts.process
    left_out = [f"Left out: {plural(rows, 'row')} ({reason})." for reason, rows in source.left_out.items()]
    found = {
        "Files": [file.name for file in source.files],
        "Rows": [f"{source.rows_read:,} read, {source.rows_counted:,} counted.", *left_out],
        "Groups": [f"{name}: {'; '.join(groups)}" for name, groups in columns_of_counts(study).items()],
        "Order of stages": [" → ".join(process.stages)] if process.funnel else [],
    }
    found |= {str(topic): [note.text for note in source.notes if note.topic is topic] for topic in Topic}
    return {topic: texts for topic, texts in found.items() if texts}
