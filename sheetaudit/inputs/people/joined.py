"""--join: an export with the demographics from another file as further columns. Rows never multiply."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from sheetaudit.errors import InputError, listed, plural, quoted
from sheetaudit.inputs.files.database import Database
from sheetaudit.inputs.files.table import Line, Relation, Table
from sheetaudit.inputs.reading.grouping import ALSO
from sheetaudit.inputs.reading.selectors import splits
from sheetaudit.inputs.vocabulary import groups, headers
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import Hint, hint, is_mangled
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.text import fold

# These are nobody's id, so they match nobody.
_NO_ID = "('', 'null', 'n/a', 'na', 'none', 'nan', 'unknown', '-', '#n/a')"


class JoinedTable(Table):
    def __init__(self, main: Table, other: Table, decisions: Decisions):
        self._main, self._other = main, other
        self._key, self._other_key = _shared_id(main, other, decisions)
        brought = [at for at in demographics(other, decisions) if at != self._other_key]
        if not brought:
            raise InputError(
                f"{other.name} has no column of groups to join. Name it with --group. {other.columns_text()}"
            )
        brought += [at for at in _of_withdrawals(other) if main.find(other.title(at)) is None]
        added = [other.title(at) for at in brought if main.find(other.title(at)) is None]
        super().__init__(main.name, [*main.header, *added])
        self.european, self.keys = main.european, [self._key]
        self._sources = {self.column(other.title(at), "--join"): at for at in brought}
        self._is_loaded = False

    @property
    def parts(self) -> Sequence[Table]:
        return self._main.parts

    @property
    def unjoined(self) -> Table:
        return self._main

    def lines(self) -> Iterator[Line]:
        return self._main.lines()

    @cached_property
    def sample(self) -> list[Line]:
        return self._main.sample

    def sampled(self, column: int) -> list[str]:
        return self._other.sampled(self._sources[column]) if column in self._sources else self._main.sampled(column)

    def place(self, line: Line) -> str:
        return self._main.place(line)

    def check_line(self, line: Line) -> None:
        self._main.check_line(line)

    def relations(self, database: Database, columns: Sequence[int], numbered: bool) -> Iterator[Relation]:
        if not self._is_loaded:
            self._other.query(
                database, sorted({self._other_key, *self._sources.values()}), lambda found: self._load(database, found)
            )
            self._is_loaded = True
        own = sorted({self._key, *(at for at in columns if at < len(self._main.header))})
        for relation in self._main.relations(database, own, numbered):
            self._count_unmatched(database, relation)
            yield relation._replace(sql=self._joined(relation, numbered))

    def _load(self, database: Database, relation: Relation) -> None:
        """One row an id. Values that differ between its rows are kept together, to be judged as labels."""
        texts = ", ".join(f"{relation.text(at)} AS j{column}" for column, at in self._sources.items())
        rows = f"SELECT {_key(relation.text(self._other_key))} AS key, {texts} FROM {relation.sql}"
        database.rows(f"CREATE OR REPLACE TABLE joined AS SELECT * FROM ({rows}) WHERE lower(key) NOT IN {_NO_ID}")
        database.rows("CREATE OR REPLACE TABLE repeated AS SELECT key FROM joined GROUP BY key HAVING count(*) > 1")
        merged = ", ".join(
            f"array_to_string(list_sort(list_distinct(list(j{at}))), chr({ord(ALSO)}))" for at in self._sources
        )
        database.rows(
            f"CREATE OR REPLACE TABLE merged AS SELECT key, {merged} FROM joined SEMI JOIN repeated USING (key) GROUP "
            "BY key"
        )
        database.rows("DELETE FROM joined WHERE key IN (FROM repeated); INSERT INTO joined FROM merged")

    def _joined(self, relation: Relation, numbered: bool) -> str:
        selected = {at: f"c{at}" for at in relation.columns}
        for at in self._sources:
            theirs = f"coalesce(j{at}, '')"
            selected[at] = f"concat({relation.text(at)}, chr({ord(ALSO)}), {theirs})" if at in selected else theirs
        columns = [f"{sql} AS c{at}" for at, sql in selected.items()]
        if numbered or len(self.parts) > 1:
            columns.append("part")
        if numbered:
            columns.append("line")
        return (
            f"(SELECT {', '.join(columns)} FROM {relation.sql} LEFT JOIN joined ON key = "
            f"{_key(relation.text(self._key))})"
        )

    def _count_unmatched(self, database: Database, relation: Relation) -> None:
        rows = f"(SELECT {_key(relation.text(self._key))} AS key FROM {relation.sql})"
        try:
            database.rows(
                f"CREATE OR REPLACE TABLE unmatched AS FROM {rows} ANTI JOIN joined USING (key) WHERE key <> ''"
            )
        except database.REFUSALS:
            return  # the next way of reading will count them
        loosely = "ltrim(lower(key), '0')"
        ((unmatched, near),) = database.rows(
            f"SELECT count(*), count(*) FILTER ({loosely} IN (SELECT {loosely} FROM joined)) FROM unmatched"
        )
        title, name = quoted(self._main.title(self._key)), self._other.name
        if near >= max(2, unmatched / 2):
            raise InputError(
                f"{plural(near, 'id')} in {title} would match {name} but for leading zeros or capitals, which a "
                "spreadsheet may have changed. Export both files with the ids as text."
            )
        if unmatched and not database.rows(f"SELECT 1 FROM {rows} SEMI JOIN joined USING (key) LIMIT 1"):
            raise InputError(f"No id in {title} is in {name}. Check that both files are of the same people.")
        self.remarks = [
            f"Groups were joined from {name} on {title}. Rows with no match there, and so not recorded: {unmatched:,}.",
            *self._other.remarks,
        ]


def complements(other: Table, main: Table) -> bool:
    """Whether `other` looks like the demographics of `main`, and not like more people with a column added."""
    brings_groups = any(main.find(other.title(at)) is None for at in demographics(other, Decisions()))
    shared = [at for at in main.where(bool) if other.find(main.title(at)) is not None]
    decides = any(headers.is_kind(main.header[at], Header.OUTCOME, Header.STAGE) for at in shared)
    return brings_groups and 0 < len(shared) < len(main.where(bool)) and not decides


def _key(text: str) -> str:
    """A whole number that has passed through a column with gaps ends in .0. Capitals change no email address."""
    return (
        f"CASE WHEN ends_with({text}, '.0') THEN {text}[:-3] WHEN contains({text}, '@') THEN lower(trim({text})) "
        f"WHEN contains({text}, ' ') THEN trim({text}) ELSE {text} END"
    )


def _shared_id(main: Table, other: Table, decisions: Decisions) -> tuple[int, int]:
    shared = {at: theirs for at in main.where(bool) if (theirs := other.find(main.title(at))) is not None}
    ids = [at for at in shared if decisions.id and at == main.find(decisions.id)]
    ids = ids or [at for at in shared if headers.is_kind(main.header[at], Header.ID)]
    ids = ids or [at for at in shared if _could_be_an_id(other, shared[at])]
    if not ids or (len(ids) > 1 and not headers.is_kind(main.header[ids[0]], Header.ID)):
        raise InputError(
            f"--join needs one column of ids that both files have under the same header, or --id to name it. "
            f"{main.name} has {listed(main.header, 30)}, and {other.name} has {listed(other.header, 30)}."
        )
    key = max(ids, key=lambda at: (not headers.is_kind(main.header[at], Header.ANYONES), len(set(main.sampled(at)))))
    if not decisions.id and headers.is_kind(main.header[key], Header.ANYONES):
        _refuse_a_row_number(main, other, main.title(key))
    if any(map(is_mangled, main.sampled(key) + other.sampled(shared[key]))):
        raise InputError(
            f"A spreadsheet has cut ids in {quoted(main.title(key))} short, as in 1.23E+11. Export them as text."
        )
    return key, shared[key]


def _refuse_a_row_number(main: Table, other: Table, key: str) -> None:
    """Beside an id that says whose it is, a bare ID may only number each file's own rows."""
    for table in (other, main):
        if others := [title for title in map(table.title, table.of_kind(Header.ID)) if fold(title) != fold(key)]:
            raise InputError(
                f"Both files have {quoted(key)}, but {table.name} also has {listed(others)}, so it is not clear which "
                f"ids match. Give the two columns that do one header, such as Person ID. If {quoted(key)} is right, "
                f"add --id {quoted(key)}."
            )


def _could_be_an_id(table: Table, column: int) -> bool:
    title = table.header[column]
    if headers.familiarity(title) or headers.is_kind(title, Header.DATE):
        return False
    return len(set(table.sampled(column))) > 0.6 * len(table.sample)


def demographics(other: Table, decisions: Decisions) -> list[int]:
    named = [*decisions.group, *(item.rpartition("=")[0] for item in decisions.bands), decisions.hispanic or ""]
    named += [name for pair in decisions.intersect for cut in splits(pair, ",") for name in cut]
    return [
        at
        for at in other.where(bool)
        if at in map(other.find, named)
        or headers.attribute_kind(other.header[at]) not in (None, "group")
        or headers.is_kind(other.header[at], Header.HISPANIC)
        or groups.kind_of_labels(set(other.sampled(at)))
    ]


def _of_withdrawals(table: Table) -> list[int]:
    """Such a column comes along, so that it is set against the reading like any other."""
    said = (at for at in table.of_kind(Header.STATUS) if Hint.LEFT in map(hint, set(table.sampled(at))))
    found = dict.fromkeys([*said, *table.of_kind(Header.WITHDRAWN)])
    return [at for at in found if not headers.attribute_kind(table.header[at])]
