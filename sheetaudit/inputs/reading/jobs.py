"""The columns to compare within, where --by names none.

They are chosen once everything else is read, so that the choice changes no count and raises no question.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from sheetaudit.errors import listed, quoted
from sheetaudit.inputs.assemble import Tallies, estimated_formulas
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading.request import Remarks, ignored
from sheetaudit.inputs.reading.selectors import BLANK
from sheetaudit.inputs.vocabulary.groups import is_not_recorded
from sheetaudit.inputs.vocabulary.headers import UNITS, Header
from sheetaudit.model import limits
from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.study import Topic
from sheetaudit.model.text import fold, words

MOST_STRATA = 500
TOO_MANY = f"it has more than {MOST_STRATA} values"
_NEARLY_ALL, _FEWEST_EXPECTED = 0.8, 3
# The narrower that a column is, the better it compares like with like. Sites come last.
_REQUISITIONS = r".*\b(?:req|requisition|posting|opening|vacancy)\b.*|(?:job|position) (?:id|number|no|ref.*)"
_RANKS = (
    r"decisional unit.*",  # by definition, those among whom the employer chose
    _REQUISITIONS,
    Header.REQUISITION.value,
    r"job (?:group|family|category|profile|function)|eeo .*",
    rf".*\b(?:{UNITS})\b.*",
    r".*division.*",
    r".*",
)

Levels = tuple[int, ...]


class Unfit(Exception):
    """Why a column cannot serve, in words that follow "since"."""


def _rank(table: Table, column: int) -> int:
    return next(rank for rank, pattern in enumerate(_RANKS) if re.fullmatch(pattern, words(table.header[column])))


def recognized(table: Table, taken: Collection[int]) -> list[int]:
    """The best first."""
    return sorted((at for at in table.of_kind(Header.STRATUM) if at not in taken), key=lambda at: _rank(table, at))


def candidates(table: Table, decisions: Decisions, taken: Collection[int]) -> list[int]:
    if decisions.by or decisions.spare:
        return []
    return recognized(table, {*taken, *ignored(table, decisions)})


def choose(
    table: Table,
    offered: Sequence[int],
    taken: Collection[int],
    plain: Tallies,
    split: Callable[[Levels], Tallies],
    remarks: Remarks,
) -> Tallies:
    """The tallies by the best of the `offered` columns that will serve, or else `plain`. `split` may raise Unfit."""
    if plain.by:
        return plain
    reasons = _not_offered(table, offered, taken, plain)
    for levels in _choices(table, offered):
        try:
            tallies = split(levels)
            if len(_strata(tallies)) > 1:
                _insist_on_fit(tallies)
                _note_choice(table, levels, offered, remarks)
                return tallies
        except Unfit as reason:
            if len(levels) == 1:
                reasons[levels[0]] = str(reason)
    for column, why in reasons.items():
        title = quoted(table.title(column))
        advice = "Give each attribute a file of its own" if plain.separate else f"Use --by {title}"
        remarks.note(
            Topic.TOGETHER,
            f"All of {title} is taken together, since {why}. That can hide or invent a gap. {advice} to compare "
            "like with like.",
        )
    return plain


def _not_offered(table: Table, offered: Sequence[int], taken: Collection[int], plain: Tallies) -> dict[int, str]:
    decisions = plain.decisions
    skipped = ignored(table, decisions)
    narrowed = Counter(table.find(item.partition("=")[0]) for item in decisions.only)
    why = "it has too many values, or better columns were tried"
    if decisions.spare or plain.separate:
        why = "--spare is given" if decisions.spare else "the tables are separate"
    return {
        at: "it is ignored" if at in skipped else why
        for at in recognized(table, {*taken, *offered})
        if narrowed[at] != 1 and _varies(table, at)
    }


def _varies(table: Table, column: int) -> bool:
    """The first rows of a long file may all be of one job."""
    values = set(map(fold, set(table.sampled(column))))
    is_long = table.estimated_rows_in_all() > 2 * len(table.sample)
    return len(values) > 1 or (bool(values) and is_long)


def _choices(table: Table, offered: Sequence[int]) -> Iterator[Levels]:
    requisitions = [at for at in offered if _RANKS[_rank(table, at)] == _REQUISITIONS]
    # Many requisitions share one Posting Title.
    requisitions = [at for at in requisitions if not words(table.header[at]).endswith(" title")] or requisitions
    yield from ((job, requisitions[0]) for job in offered if requisitions and job not in requisitions)
    yield from ((at,) for at in offered)


def _strata(tallies: Tallies) -> set[tuple[str, ...]]:
    return {tuple(row.labels[name] for name in tallies.by) for row in tallies.rows}


def _insist_on_fit(tallies: Tallies) -> None:
    strata = _strata(tallies)
    if len(strata) > MOST_STRATA:
        raise Unfit(TOO_MANY)
    if len(tallies.by) > 1 and not _is_nested(strata):
        raise Unfit("its requisitions do not lie within several jobs")
    if len(strata) > _NEARLY_ALL * sum(max(row.counts) for row in tallies.rows):
        raise Unfit("it differs in nearly every row")
    if any(_has_telling_blanks(tallies, name) for name in tallies.by):
        raise Unfit("it is blank for most people, or for those with one outcome")
    if not _has_groups_side_by_side(tallies):
        raise Unfit("none of its values has two groups to compare")
    if estimated_formulas(tallies, len(strata)) > limits.FORMULAS:
        raise Unfit("the workbook would be too large")


def _is_nested(strata: Collection[tuple[str, ...]]) -> bool:
    requisitions = [requisition for _, requisition in strata if requisition != BLANK]
    return len(requisitions) == len(set(requisitions)) > 1 and len({job for job, _ in strata}) > 1


def _has_telling_blanks(tallies: Tallies, name: str) -> bool:
    """A department that is filled in on hiring comes after the decision, and would explain any gap away."""
    blanks = {label for label in {row.labels[name] for row in tallies.rows} if label == BLANK or is_not_recorded(label)}
    if not blanks:
        return False
    entered, passed = _outcomes(tallies)
    blank, blank_passed = _outcomes(replace(tallies, rows=[row for row in tallies.rows if row.labels[name] in blanks]))
    expected = blank * passed / max(entered, 1)
    is_one_sided = blank_passed in (0, blank) and abs(expected - blank_passed) >= _FEWEST_EXPECTED
    return is_one_sided or 2 * blank >= entered


def _outcomes(tallies: Tallies) -> tuple[float, float]:
    """The base from end to end, and those of it who passed."""
    process = tallies.process
    step = process.bottom_line
    entered, withdrawn, passed = (
        sum(row.counts[at] for at in map(process.measures.index, measures) for row in tallies.rows)
        for measures in (step.entered, step.withdrawn, step.passed)
    )
    return entered - withdrawn, passed


def _has_groups_side_by_side(tallies: Tallies) -> bool:
    groups: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    for labels, counts in tallies.rows:
        for name in tallies.names:
            if labels[name] != NOT_RECORDED and any(counts):
                found = groups[name, *(labels[level] for level in tallies.by)]
                found.add(labels[name])
                if len(found) > 1:
                    return True
    return False


def _note_choice(table: Table, levels: Levels, offered: Sequence[int], remarks: Remarks) -> None:
    titles = remarks.recognized["by"] = list(map(table.title, levels))
    text = f"Like is compared with like, within each {', and in it each '.join(map(quoted, titles))}."
    if others := [table.title(at) for at in offered if at not in levels]:
        text += f" A gap within one value of {listed(others)} may not show."
    remarks.note(Topic.READ_AS, f"{text} --by chooses another column, and --ignore passes one over.")
