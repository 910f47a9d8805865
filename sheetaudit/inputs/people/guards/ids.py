"""Ids that repeat, and ids that are nobody's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.people import witnesses
from sheetaudit.inputs.people.applications import Applications
from sheetaudit.inputs.people.coding import Coding
from sheetaudit.inputs.people.scan import NAMES, Repeats
from sheetaudit.inputs.people.stage_column import as_logs
from sheetaudit.inputs.reading.request import ignored
from sheetaudit.inputs.reading.selectors import BLANK, assignment
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question, asking

_ENOUGH_REPEATS, _CROWD, _MOST_LISTED = 8, 6, 200
_MANY_WITHOUT = 50
_MOST_NAMESAKES = 0.03  # of the rows
_NAMESAKES = " Counting each once takes people of the same name for one."


def ask_about_repeats(coding: Coding, given: Decisions) -> None:
    scan, table = coding.scan, coding.table
    if coding.roles.id is not None or coding.roles.count is not None:
        return
    skipped = ignored(table, given)
    requisitions = [at for at in table.of_kind(Header.REQUISITION)[:1] if at not in skipped]
    within = list(dict.fromkeys([*requisitions, *coding.roles.by]))
    found = {
        table.title(at): scan.repeats(at, within, coding.groups.columns[0], coding.kept)
        for at in scan.plan.ids
        if at not in skipped and at not in coding.roles.taken
    }
    requisition = table.title(requisitions[0]) if requisitions and not given.by else None
    names = None if scan.plan.name is None else table.title(scan.plan.name)
    if question := repeated(found, requisition, bool(within), names, has_scores=coding.roles.score is not None):
        raise asking(question if given.outcome or given.stages else _with_a_log(coding, question))
    if scan.plan.names and skipped.isdisjoint(scan.plan.names):
        repeats = scan.repeats(NAMES, within, coding.groups.columns[0], coding.kept)
        if question := repeated_names(list(map(table.title, scan.plan.names)), repeats, requisition):
            raise asking(question)


def _with_a_log(coding: Coding, question: Question) -> Question:
    columns = [*witnesses.unused_columns(coding), *coding.roles.decided[:1]]
    logs = as_logs(coding.scan, columns, replace(coding.decisions, outcome=None))
    return replace(question, answers=[*logs[:2], *question.answers])


def repeated_names(titles: Sequence[str], repeats: Repeats, requisition: str | None) -> Question | None:
    """Namesakes are few. Many repeats that agree on the group are rows for each interview or attempt."""
    if not _is_of_people(repeats) or repeats.repeated < repeats.rows * _MOST_NAMESAKES:
        return None
    text = f"In {listed(titles)}, many names stand on more than one row, and would count each time."
    answers = [Answer("Each row is an application of its own", {"ignore": tuple(titles)})]
    if len(titles) == 1:
        answers.insert(0, _count_once(titles[0], repeats, requisition))
        text += _NAMESAKES
    else:
        text += " To count each once, add a column with an id or the whole name, and name it with --id."
    return Question(Ask.IDS, titles[-1], text, answers, {"rows": repeats.rows, "names that repeat": repeats.repeated})


def _is_of_people(repeats: Repeats) -> bool:
    """Under an unfamiliar header, a code is a person's only if its rows agree on the group."""
    return repeats.repeated >= _ENOUGH_REPEATS and repeats.mixed <= repeats.repeated / 20


def _count_once(title: str, repeats: Repeats, requisition: str | None) -> Answer:
    by = {"by": (requisition,)} if requisition and repeats.spanning else {}
    return Answer("Count each once, by the furthest stage and best score among its rows", {"id": title, **by})


def repeated(
    found: Mapping[str, Repeats],
    requisition: str | None,
    has_requisitions: bool,
    names: str | None = None,
    has_scores: bool = False,
) -> Question | None:
    """`names` is the column, if any, that has names alone."""
    applications = [title for title in found if headers.is_kind(title, Header.APPLICATION_ID)]
    # With no job to go by, someone's several applications are each their own.
    for title in applications if applications and not has_requisitions else [*applications, *found]:
        repeats = found[title]
        if repeats.repeated and (headers.is_kind(title, Header.ID, Header.WHOLE_NAME) or _is_of_people(repeats)):
            answers = [
                _count_once(title, repeats, requisition),
                Answer("Each row is an application of its own", {"ignore": (title,)}),
            ]
            where = " of one job" if has_requisitions else ""
            text = f"In {quoted(title)}, some ids stand on more than one row{where}, and would count each time."
            if has_scores:
                text += " For an average of each person's scores, work it out in the file, with one row each."
            if title == names:
                text += _NAMESAKES
            return Question(
                Ask.IDS, title, text, answers, {"rows with an id": repeats.rows, "ids that repeat": repeats.repeated}
            )
    return None


def unusable(applications: Applications) -> Iterator[Question]:
    coding = applications.coding
    assert coding.roles.id is not None
    title = coding.table.title(coding.roles.id)
    odd = "id < '0' OR (id >= 'A' AND id[-1] >= 'A') OR contains(id, '+')"
    crowded = (
        f"is_mixed AND n >= {_CROWD}" if coding.roles.id not in ignored(coding.table, coding.decisions) else "false"
    )
    rows = applications.database.rows(
        f"SELECT id, sum(n) AS rows, bool_or({crowded}) FROM people WHERE (({odd}) OR {crowded}) AND id[1] <> chr(1) "
        f"GROUP BY id ORDER BY rows DESC, id LIMIT {_MOST_LISTED}"
    )
    suspects = {
        id_: rows
        for id_, rows, is_crowded in rows
        if is_crowded or statuses.is_placeholder(id_) or statuses.is_mangled(id_)
    }
    yield from filter(None, [nobodys(title, suspects, applications.is_log)])


def nobodys(title: str, suspects: Mapping[str, int], is_log: bool) -> Question | None:
    if not suspects:
        return None
    if is_log and suspects.get("", 0) >= _MANY_WITHOUT:
        raise InputError(
            f"{quoted(title)} is blank in {suspects['']:,} events. If an id is written only on its first row, fill it "
            f"in on the others. To leave those rows out, add --exclude {quoted(assignment(title, ''))}."
        )
    answers = [Answer("Leave these rows out", {"exclude": tuple(assignment(title, id_) for id_ in suspects)})]
    if not is_log:
        own = tuple(f"{title}:{id_ or BLANK}" for id_ in suspects)
        answers.insert(0, Answer("Each of these rows is a person of its own", {"not-recorded": own}))
    if not any(statuses.is_placeholder(id_) or statuses.is_mangled(id_) for id_ in suspects):
        answers.append(Answer("Each is one person, though its rows differ in their group", {"ignore": (title,)}))
    first = next(iter(suspects))
    cause = (
        "was cut short by a spreadsheet. Best export the ids again, as text"
        if statuses.is_mangled(first)
        else "seems to be no id"
    )
    text = f"In {quoted(title)}, {quoted(first or BLANK)} {cause}. All its rows would count as one person."
    return Question(Ask.IDS, title, text, answers, suspects, first)
