"""Results that are seldom true, and scores that may be the wrong way round or on another scale."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from sheetaudit.errors import people, quoted
from sheetaudit.inputs.people.outcomes import Mark, OutcomeColumn
from sheetaudit.inputs.people.progression import Standing
from sheetaudit.inputs.people.roles import Roles
from sheetaudit.inputs.people.scan import Scan
from sheetaudit.inputs.reading.selectors import BLANK, assignment
from sheetaudit.inputs.vocabulary import headers
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import verdict
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question

_MOST_OFFERED = 4


def blanks(columns: Sequence[OutcomeColumn], standings: Mapping[Standing, int]) -> Iterator[Question]:
    """A blank beside noes is taken for no decision, which is unlikely where the blanks are the more."""
    unsaid = [
        sum(n for each, n in standings.items() if each.is_unsaid and each.reached == step)
        for step in range(len(columns))
    ]
    doubtful = {}
    for step, column in enumerate(columns):
        if column.is_inverted:
            explicit = sum(n for each, n in standings.items() if each.reached > step)
        else:
            explicit = sum(n for each, n in standings.items() if each.is_refused and each.reached == step)
        is_one_sided = not column.is_stage and not column.spelled(Mark.YES)
        if unsaid[step] > explicit or (unsaid[step] and is_one_sided):
            doubtful[step] = explicit
    # --adverse holds for every step, so those that are in no doubt are kept as they are.
    kept = tuple(
        assignment(column.title, "") for step, column in enumerate(columns) if unsaid[step] and step not in doubtful
    )
    for step, explicit in doubtful.items():
        column = columns[step]
        unfavorable = Answer(
            "A blank is the unfavorable outcome", {"adverse": (BLANK,), **({"withdrawn": kept} if kept else {})}
        )
        favorable = Answer("A blank is the favorable outcome", {"selected": (BLANK,)})
        waiting = Answer("A blank means no decision yet", {"withdrawn": (assignment(column.title, ""),)})
        is_favorable_likely = column.is_inverted or not (column.is_stage or column.spelled(Mark.YES))
        answers = [favorable if is_favorable_likely else unfavorable, waiting]
        text = (
            f"{quoted(column.title)} is blank for {people(unsaid[step])}, against {explicit:,} with that written out. "
            "Blanks would be left out."
        )
        yield Question(Ask.BLANKS, column.title, text, answers, column.seen)


def everybody_or_nobody(scan: Scan, roles: Roles, decisions: Decisions, selected: int, decided: int) -> Question:
    table = scan.table
    column = roles.stage if roles.stage is not None else roles.decided[-1]
    as_read = {
        key: value for key in ("outcome", "furthest", "event", "id", "stages") if (value := getattr(decisions, key))
    }
    free = [at for at in sorted(scan.plan.undated) if at not in roles.taken and len(scan.values(at)) > 1]
    others = [at for at in free if all(map(verdict, scan.values(at)))][:_MOST_OFFERED]
    answers = [Answer(f"The decision is in {table.title(at)}", {"outcome": table.title(at)}) for at in others]
    answers.append(Answer("That is right", as_read))
    if roles.score is not None:
        answers.append(Answer("Audit only the scores", {"ignore": (table.title(column),)}))
    text = (
        f"Going by {quoted(table.title(column))}, {'everybody' if selected else 'nobody'} of {people(decided)} got the "
        f"favorable outcome. If the decision is in another column, name it with --outcome. {table.columns_text()}"
    )
    return Question(Ask.IMPLAUSIBLE, table.title(column), text, answers, scan.values(column))


def score_direction(title: str, decisions: Decisions) -> Iterator[Question]:
    if not decisions.better and headers.is_kind(title, Header.MAYBE_LOW_IS_BETTER):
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
