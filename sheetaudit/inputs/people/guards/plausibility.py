"""Results that are seldom true, and scores that may be the wrong way round or on another scale."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from sheetaudit.errors import people, quoted
from sheetaudit.inputs.people.coding import Coding
from sheetaudit.inputs.people.outcomes import Mark, OutcomeColumn
from sheetaudit.inputs.people.progression import Standing
from sheetaudit.inputs.people.roles import Roles
from sheetaudit.inputs.people.scan import Scan
from sheetaudit.inputs.reading.selectors import BLANK, assignment
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import verdict
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question
from sheetaudit.model.text import words

_MOST_OFFERED = 4


Standings = Mapping[Standing, int]


class _Step(NamedTuple):
    """The people at one step, in all the rows or in one file's."""

    unsaid: int
    refused: int
    passed: int
    file: str = ""


def blanks(
    columns: Sequence[OutcomeColumn], standings: Standings, by_file: Mapping[str, Standings] = {}
) -> Iterator[Question]:
    """A blank beside noes is taken for no decision, which is unlikely where the blanks are the more.

    Each of several files may have its own way to write a no.
    """
    doubtful: dict[int, _Step] = {}
    for at, column in enumerate(columns):
        steps = (_step(at, found, file) for file, found in [("", standings), *by_file.items()])
        if step := next((step for step in steps if _are_blanks_doubtful(column, step)), None):
            doubtful[at] = step
    # --adverse holds for every step, so those that are in no doubt are kept as they are.
    kept = tuple(
        assignment(column.title, "")
        for at, column in enumerate(columns)
        if at not in doubtful and _step(at, standings).unsaid
    )
    for at, step in doubtful.items():
        yield _about_blanks(columns[at], step, kept)


def _step(at: int, standings: Standings, file: str = "") -> _Step:
    return _Step(
        unsaid=sum(n for each, n in standings.items() if each.is_unsaid and each.reached == at),
        refused=sum(n for each, n in standings.items() if each.is_refused and each.reached == at),
        passed=sum(n for each, n in standings.items() if each.reached > at),
        file=file,
    )


def _written_out(column: OutcomeColumn, step: _Step) -> int:
    return step.passed if column.is_inverted else step.refused


def _has_only_noes(column: OutcomeColumn, step: _Step) -> bool:
    if column.is_stage:
        return False
    return bool(step.refused and not step.passed) if step.file else not column.spelled(Mark.YES)


def _are_blanks_doubtful(column: OutcomeColumn, step: _Step) -> bool:
    return step.unsaid > _written_out(column, step) or (step.unsaid > 0 and _has_only_noes(column, step))


def _about_blanks(column: OutcomeColumn, step: _Step, kept: tuple[str, ...]) -> Question:
    if column.is_inverted or _has_only_noes(column, step):
        likely = Answer("A blank is the favorable outcome", {"selected": (BLANK,)})
    else:
        waiting_elsewhere = {"withdrawn": kept} if kept else {}
        likely = Answer("A blank is the unfavorable outcome", {"adverse": (BLANK,), **waiting_elsewhere})
    waiting = Answer("A blank means no decision yet", {"withdrawn": (assignment(column.title, ""),)})
    where = f" in {step.file}" if step.file else ""
    text = (
        f"{quoted(column.title)} is blank for {people(step.unsaid)}{where}, against "
        f"{_written_out(column, step):,} with that written out. Blanks would be left out."
    )
    if step.file:
        text += " The answer holds for every file, so if their blanks differ in meaning, fill them in first."
    return Question(Ask.BLANKS, column.title, text, [likely, waiting], column.seen)


def hires_beside_applicants(coding: Coding, by_file: Mapping[str, Standings], is_inferred: bool) -> Iterator[Question]:
    """A list of all applicants holds the hires too. With ids or names, they would show as repeats."""
    plan, last = coding.scan.plan, len(coding.progression.stages) - 1
    if not is_inferred or last != 1 or plan.ids or plan.names or not coding.roles.decided:
        return
    reached = {file: {each.reached for each, rows in found.items() if rows} for file, found in by_file.items()}
    hires = [file for file in reached if reached[file] == {last}]
    everyone = [file for file in reached if reached[file] == {0} and _says_all_applicants(file)]
    if hires and everyone:
        title = coding.table.title(coding.roles.decided[0])
        text = (
            f"Everyone in {hires[0]} was selected, and nobody in {everyone[0]}. If that one lists all who applied, "
            "the selected would count twice: give it alone, with each person's outcome, or add ids to both."
        )
        sizes = {file: sum(by_file[file].values()) for file in (everyone[0], hires[0])}
        yield Question(Ask.IDS, title, text, [Answer("Nobody is in both files", {"outcome": title})], sizes)


def hires_on_the_page_of_a_tool(coding: Coding, success: Sequence[str], is_inferred: bool) -> Iterator[Question]:
    """Beside the tool's scores, the page would publish the employer's hires as the tool's selections."""
    roles, ranks = coding.roles, {headers.stage_rank(name) or headers.APPLIED for name in success}
    is_of_hiring = any(headers.OFFERED <= rank <= headers.HIRED for rank in ranks)
    if coding.decisions.ll144 and roles.score is not None and is_inferred and is_of_hiring and not roles.is_funnel:
        title = coding.table.title(roles.decided[0])
        answers = [
            Answer("The tool only gives the scores, so publish those alone", {"ignore": (title,)}),
            Answer(f"The tool also decides {title}, so publish both", {"outcome": title}),
        ]
        text = f"The Local Law 144 page would show {quoted(title)} as the tool's own selections, beside its scores."
        yield Question(Ask.DECISION, title, text, answers, coding.scan.values(roles.decided[0]))


def _says_all_applicants(file: str) -> bool:
    is_of_all = re.search(r"\b(?:appl|apps|candidates|all|pool)", words(file))
    return bool(is_of_all) and not statuses.is_negative(file) and not headers.mentions_loss(file)


def everybody_or_nobody(scan: Scan, roles: Roles, decisions: Decisions, selected: int, decided: int) -> Question:
    table = scan.table
    column = roles.stage if roles.stage is not None else roles.decided[-1]
    as_read = {
        key: value for key in ("outcome", "furthest", "event", "id", "stages") if (value := getattr(decisions, key))
    }
    free = [at for at in sorted(scan.plan.undated) if at not in roles.taken and len(scan.values(at)) > 1]
    others = [at for at in free if _could_be_the_decision(scan, at)][:_MOST_OFFERED]
    answers = [Answer(f"The decision is in {table.title(at)}", {"outcome": table.title(at)}) for at in others]
    answers.append(Answer("That is right", as_read))
    if roles.score is not None:
        answers.append(Answer("Audit only the scores", {"ignore": (table.title(column),)}))
    text = (
        f"Going by {quoted(table.title(column))}, {'everybody' if selected else 'nobody'} of {people(decided)} got the "
        f"favorable outcome. If the decision is in another column, name it with --outcome. {table.columns_text()}"
    )
    if roles.id is not None and not decisions.event:
        text += " If each row is one event of an application, name the column of events with --event."
    return Question(Ask.IMPLAUSIBLE, table.title(column), text, answers, scan.values(column))


def _could_be_the_decision(scan: Scan, column: int) -> bool:
    title, values = scan.table.header[column], scan.values(column)
    is_named_so = headers.mentions_loss(title) or headers.is_kind(title, Header.STATUS)
    return all(map(verdict, values)) or (is_named_so and len(values) <= _MOST_OFFERED)


def holds_ranks(scan: Scan, column: int) -> bool:
    """Places run from 1 without a gap, and no place is held by more people than the one before it."""
    table = scan.table
    if headers.is_kind(table.header[column], Header.SCORE, Header.MEASUREMENT):
        return False
    if not all(value.removesuffix(".0").isdecimal() for value in table.sampled(column)):
        return False
    held = scan.database.rows("SELECT score, count(*) FROM raw WHERE isfinite(score) GROUP BY 1 ORDER BY 1 LIMIT 1000")
    places, sizes = [place for place, _ in held], [size for _, size in held]
    return len(places) > 2 and places == list(range(1, len(places) + 1)) and sizes == sorted(sizes, reverse=True)


def score_direction(title: str, decisions: Decisions, is_ranks: bool = False) -> Iterator[Question]:
    if not decisions.better and (is_ranks or headers.is_kind(title, Header.MAYBE_LOW_IS_BETTER)):
        answers = [
            Answer("Low scores are the good ones", {"better": "low"}),
            Answer("High ones are", {"better": "high"}),
        ]
        yield Question(Ask.DIRECTION, title, f"In {quoted(title)}, a low score may be better than a high one.", answers)


def scale_of_cutoff(title: str, cutoff: Fraction, lowest: float, median: float, highest: float) -> Question | None:
    """A cell that shows 70% holds 0.7, and a text file has 70."""
    if cutoff > highest and highest <= 2 and lowest <= cutoff / 100 <= highest:
        meant = cutoff / 100
    elif 0 < cutoff < 1 and median >= 10 and lowest <= 100 * cutoff <= highest:
        meant = cutoff * 100
    else:
        return None
    text = (
        f"The scores in {quoted(title)} run from {lowest:.3g} to {highest:.3g}, so a cutoff of {float(cutoff):g} "
        "seems to "
        "be on another scale. Give this in its place."
    )
    return Question(
        Ask.SCALE, title, text, [Answer("The same mark, on the scores' scale", {"cutoff": f"{float(meant):g}"})]
    )
