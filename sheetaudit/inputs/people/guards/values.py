"""Values of a decision whose side is not known."""

from collections.abc import Iterator, Mapping, Sequence

from sheetaudit.errors import listed, quoted
from sheetaudit.inputs.people.outcomes import UNDECIDED, Mark, OutcomeColumn, rank_of
from sheetaudit.inputs.reading.selectors import BLANK, assignment
from sheetaudit.inputs.vocabulary import reports, statuses
from sheetaudit.inputs.vocabulary.statuses import MARKS, WORDS, Hint, Verdict
from sheetaudit.model.questions import Answer, Ask, Question
from sheetaudit.model.text import tidy, words

Sides = tuple[tuple[str, ...], tuple[str, ...]]
_MOST_ASKED = 12


def direction(column: OutcomeColumn) -> Question | None:
    """For yes and no under an unfamiliar header, or two values that are not known."""
    unknown = column.spelled(None)
    marks = [value for value in unknown if statuses.verdict(value) in MARKS and column.yes_means is None]
    sides = _two_unknown_sides(column) or _sides_of_marks(marks)
    if not sides:
        return None
    answers = [
        Answer(f"{' or '.join(good)} is the favorable outcome", {"selected": good, "adverse": bad})
        for good, bad in (sides, sides[::-1])
    ]
    if len(unknown) == 1 and not marks:
        answers.append(_no_decision(column, unknown[0]))
    text = (
        f"It is not known which of {listed([*sides[0], *sides[1]])} in {quoted(column.title)} is the favorable outcome."
    )
    return Question(Ask.DIRECTION, column.title, text, answers, column.seen)


def _two_unknown_sides(column: OutcomeColumn) -> Sides | None:
    both = column.spelled(None, Mark.YES, Mark.NO)
    has_words = any(verdict in (*WORDS, Verdict.DECLINED_OFFER, Verdict.ACTIVE) for verdict in column.verdicts.values())
    if not column.spelled(None) or len(both) != 2 or has_words or column.named:
        return None
    first, second = sorted(both, key=lambda value: statuses.verdict(value) is Verdict.NO)
    return (first,), (second,)


def _sides_of_marks(marks: Sequence[str]) -> Sides | None:
    noes = tuple(value for value in marks if statuses.verdict(value) is Verdict.NO)
    yeses = tuple(value for value in marks if value not in noes)
    return (yeses or (BLANK,), noes or (BLANK,)) if marks else None


def _no_decision(column: OutcomeColumn, value: str) -> Answer:
    return Answer(f"{value} means withdrawn or still waiting", {"withdrawn": (assignment(column.title, value),)})


def unknown_values(column: OutcomeColumn) -> Iterator[Question]:
    unknown = column.spelled(None)
    singly = unknown
    if len(unknown) > _MOST_ASKED:
        singly = tuple(
            value for value in unknown if column.may_be_no_rejection(value) or _is_like_a_hire(column, value)
        )
        if rest := tuple(value for value in unknown if value not in singly):
            yield _many_unknown(column, rest, is_alone=not singly and not column.named)
    sides = _sides_to_keep(column, len(unknown))
    for value in singly[: 4 * _MOST_ASKED]:
        yield _one_unknown(column, value, sides)


def written_blanks(column: OutcomeColumn) -> Iterator[Question]:
    """Where an empty cell is one side of the decision, N/A beside it was written to say something else."""
    empty = [value for value in column.seen if not value.strip() and column.marks[value] not in UNDECIDED]
    for value in column.seen if empty and not column.is_stage else ():
        if words(value) in ("n a", "na") and value not in column.named:
            side = "selected" if column.marks[empty[0]] is Mark.YES else "adverse"
            answers = [
                Answer("They were not in the running", {"withdrawn": (assignment(column.title, value),)}),
                Answer("It is the same as a blank", {side: (BLANK, tidy(value))}),
            ]
            text = f"{quoted(column.title)} has both blanks and {quoted(value)}, which may mean that it does not apply."
            yield Question(Ask.VALUE, column.title, text, answers, column.seen, value)


def _is_like_a_hire(column: OutcomeColumn, value: str) -> bool:
    favorable = (other for other, verdict in column.verdicts.items() if verdict is Verdict.FAVORABLE)
    return not statuses.is_negative(value) and any(statuses.is_variant(value, other) for other in (*favorable, "Hire"))


def _sides_to_keep(column: OutcomeColumn, unknown: int) -> Sides:
    """What an answer must name beside its own value, so that the others stay as they are."""
    favorable, unfavorable = column.spelled(Mark.YES), column.spelled(Mark.NO)
    if column.otherwise:  # with both options, nothing is implied any more
        return favorable, unfavorable
    # Either option alone would also settle the other unknown values, unseen.
    return (favorable, unfavorable[:1]) if unknown > 1 else ((), ())


def _many_unknown(column: OutcomeColumn, values: tuple[str, ...], is_alone: bool) -> Question:
    favorable = column.spelled(Mark.YES)
    text = (
        f"{len(values):,} values in {quoted(column.title)} are not understood. Name all the favorable ones with "
        "--selected, and those that mean no decision with --withdrawn. Without --adverse, the rest are then "
        "unfavorable."
    )
    if is_alone:
        answer = Answer(f"Only {listed(favorable)} is favorable", {"selected": favorable})
    else:
        unfavorable = (*column.spelled(Mark.NO), *values)
        answer = Answer(f"All {len(values):,} are unfavorable", {"selected": favorable, "adverse": unfavorable})
    return Question(Ask.VALUE, column.title, text, [answer] if favorable else [], column.seen)


def _one_unknown(column: OutcomeColumn, value: str, sides: Sides) -> Question:
    good, bad = sides
    answers = [
        Answer("It is favorable", _without_empty({"selected": (*column.spelled(Mark.YES), value), "adverse": bad})),
        Answer("It is unfavorable", _without_empty({"selected": good, "adverse": (*bad, value)})),
        _no_decision(column, value),
    ]
    if statuses.is_negative(value) and not statuses.verdict(value):  # the likeliest comes first
        answers.insert(0, answers.pop(1))
    elif Hint.UNCLEAR < statuses.hint(value) <= Hint.LEFT:
        answers.insert(0, answers.pop())
    if reports.is_total(value):
        answers = [Answer("It is a total", {"exclude": (assignment(column.title, value),)})]
    is_earlier = statuses.verdict(value) is Verdict.FAVORABLE and rank_of(value)
    doubt = "is an earlier stage than others there" if is_earlier else "is not understood"
    text = f"In {quoted(column.title)}, {quoted(value)} {doubt}."
    return Question(Ask.VALUE, column.title, text, answers, column.seen, value)


def _without_empty(options: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    return {key: values for key, values in options.items() if values}
