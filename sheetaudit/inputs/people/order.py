"""The order of stages with usual names. Employers differ in it, so what the rows show comes before what is usual."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from itertools import combinations, islice, pairwise, permutations
from typing import NamedTuple

from sheetaudit.errors import listed
from sheetaudit.inputs.files.database import coded
from sheetaudit.inputs.files.table import Line
from sheetaudit.inputs.people import second_look
from sheetaudit.inputs.people.scan import Scan
from sheetaudit.inputs.vocabulary import headers
from sheetaudit.inputs.vocabulary.dates import fitting_formats
from sheetaudit.inputs.vocabulary.statuses import Verdict, is_yes, verdict
from sheetaudit.model.questions import Answer, Ask, Question, asking

Order = tuple[str, ...]
Pair = tuple[str, str]  # the earlier stage, and the later
_CLEAR_LEAD = 10  # so many times more people speak for an order than against it
_MOST_OFFERED = 6


class Evidence(NamedTuple):
    paths: Mapping[frozenset[str], int]  # how many people have each set of stages
    dated: Collection[Pair] = ()
    written: Collection[Pair] = ()  # by the order of the columns, or of an application's rows

    def size(self, stage: str) -> int:
        return sum(people for path, people in self.paths.items() if stage in path)

    def only(self, stage: str, without: str) -> int:
        return sum(people for path, people in self.paths.items() if stage in path and without not in path)

    def narrows(self, earlier: str, later: str) -> bool:
        return self.only(earlier, later) > _CLEAR_LEAD * self.only(later, earlier)

    def shows(self, earlier: str, later: str) -> bool:
        return (earlier, later) in self.dated or self.narrows(earlier, later)


def is_a_step(name: str) -> bool:
    """Neither the application nor the offer and what follows it, which have fixed places."""
    return headers.stage_rank(name) != headers.APPLIED and not headers.is_final(name)


def settled(usual: Order, evidence: Evidence) -> Order | None:
    firsts = [_first(one, other, evidence) for one, other in combinations(usual, 2)]
    wins = Counter(firsts)
    if None in wins or len({wins[stage] for stage in usual}) < len(usual):
        return None
    order = tuple(sorted(usual, key=lambda stage: -wins[stage]))
    # A stage that some people skip is small too, but the stages after it do not lie within it.
    is_borne_out = all(
        pair in evidence.dated or _CLEAR_LEAD * evidence.only(pair[1], pair[0]) <= evidence.size(pair[1])
        for pair in pairwise(order)
    )
    return order if order == usual or is_borne_out else None


def _first(usual: str, other: str, evidence: Evidence) -> str | None:
    """Which of two stages comes first, if that is clear."""
    if not is_a_step(usual) and (not is_a_step(other) or headers.stage_rank(usual) == headers.APPLIED):
        return usual
    if (usual, other) in evidence.dated:
        return usual
    if evidence.shows(other, usual):
        can_be_followed = is_a_step(other) or headers.stage_rank(other) == headers.OFFERED
        return other if can_be_followed and not evidence.narrows(usual, other) else None
    if evidence.narrows(usual, other) or not is_a_step(other):
        return usual
    return None if (other, usual) in evidence.written or evidence.size(other) > evidence.size(usual) else usual


def of_columns(scan: Scan, usual: Sequence[int]) -> Evidence:
    title = scan.table.title
    paths: Counter[frozenset[str]] = Counter()
    query = f"SELECT {', '.join(f'v{at}' for at in usual)}, sum(n) FROM kinds GROUP BY ALL"
    for *values, rows in scan.database.rows(query):
        paths[frozenset(title(at) for at, value in zip(usual, values, strict=True) if is_yes(value))] += rows
    with_dates = [at for at in usual if Verdict.DATE in map(verdict, scan.values(at))]
    lines = second_look.with_dated_decisions(scan) if len(with_dates) > 1 else []
    dated = _by_dates([{title(at): line.cell(at) for at in with_dates} for line in lines])
    return Evidence(paths, dated, set(combinations(map(title, sorted(usual)), 2)))


def of_log(scan: Scan, stage: int, id_: int, names: Mapping[str, str], usual: Order) -> Evidence:
    """`names` has the stage that each value means."""

    def by_application(lines: Iterable[Line]) -> Collection[dict[str, Line]]:
        events: dict[str, dict[str, Line]] = {}
        for line in lines:
            if (name := names.get(line.cell(stage))) in usual and line.cell(id_).strip():
                events.setdefault(line.cell(id_), {}).setdefault(name or "", line)
        return events.values()

    dates, dated = [at for at in second_look.dates_of(scan.table) if at != id_], set[Pair]()
    sampled = by_application(second_look.of_whole_applications(scan, id_, [stage, *dates])) if dates else []
    for at in dates:
        dated |= _by_dates([{name: line.cell(at) for name, line in lines.items()} for lines in sampled])
    first = by_application(scan.first_lines)
    written = _clear_pairs({name: line.number for name, line in lines.items()} for lines in first)
    return Evidence(_paths_of_log(scan, stage, id_, names, usual), dated, written)


def _paths_of_log(
    scan: Scan, stage: int, id_: int, names: Mapping[str, str], usual: Order
) -> Mapping[frozenset[str], int]:
    sizes: Counter[str] = Counter()
    for value, rows in scan.seen(stage).items():
        sizes[names.get(value, "")] += rows
    if all(sizes[earlier] > sizes[later] for earlier, later in pairwise(usual)):
        return nested({name: sizes[name] for name in usual})  # which spares putting each id's rows together
    bit = coded(
        f"v{stage}", {value: 1 << usual.index(name) for value, name in names.items() if name in usual}, "INTEGER"
    )
    key = "id" if id_ == scan.plan.id else f"h{id_}" if scan.plan.keeps_rows else f"unnest(h{id_})"
    events = f"SELECT {key} AS person, coalesce({bit}, 0) AS stage FROM raw"
    people = f"SELECT bit_or(stage) AS path FROM ({events}) WHERE person IS NOT NULL GROUP BY person"
    found = scan.database.rows(f"SELECT path, count(*) FROM ({people}) GROUP BY path")
    return {frozenset(name for at, name in enumerate(usual) if path >> at & 1): number for path, number in found}


def nested(sizes: Mapping[str, int]) -> dict[frozenset[str], int]:
    """The paths that people took, if each stage lies within every larger one."""
    levels = sorted({0, *sizes.values()})
    return {frozenset(name for name in sizes if sizes[name] >= high): high - low for low, high in pairwise(levels)}


def _by_dates(people: Sequence[Mapping[str, str]]) -> set[Pair]:
    """The pairs that hold however the dates may be read."""
    formats = fitting_formats({text for texts in people for text in texts.values()}, None)
    found = [
        _clear_pairs({name: days[text] for name, text in texts.items() if text in days} for texts in people)
        for days in formats.values()
    ]
    return set.intersection(*found)


def _clear_pairs(people: Iterable[Mapping[str, date] | Mapping[str, int]]) -> set[Pair]:
    votes: Counter[Pair] = Counter()
    for moments in people:
        numbers = {name: at.toordinal() if isinstance(at, date) else at for name, at in moments.items()}
        votes.update(pair for pair in permutations(numbers, 2) if numbers[pair[0]] < numbers[pair[1]])
    return {(first, second) for first, second in votes if votes[first, second] > _CLEAR_LEAD * votes[second, first]}


def insist(column: str, usual: Order, evidence: Evidence) -> Order:
    if order := settled(usual, evidence):
        return order
    raise asking(question(column, usual, {stage: evidence.size(stage) for stage in usual}, are_totals=True))


def question(column: str, likely: Order, sizes: Mapping[str, int], are_totals: bool) -> Question:
    """`are_totals` says that a size counts everyone who reached the stage, and not just those who ended there."""
    steps = list(filter(is_a_step, likely))
    orders = [likely, *(with_steps(likely, each) for each in islice(permutations(steps), _MOST_OFFERED))]
    if has_movable_test(likely):
        orders[1:1] = _with_the_test_moved(likely)
    if are_totals:
        orders.insert(1, tuple(sorted(likely, key=lambda stage: -sizes.get(stage, 0))))
    answers = [Answer(", then ".join(order), {"stages": order}) for order in dict.fromkeys(orders)]
    text = (
        f"The rows do not settle the order of the stages {listed(likely, 20)}. If none below is right, give your own."
    )
    return Question(Ask.STAGES, column, text, answers[:_MOST_OFFERED], sizes)


def with_steps(order: Order, steps: Iterable[str]) -> Order:
    remaining = iter(steps)
    return tuple(next(remaining) if is_a_step(stage) else stage for stage in order)


def has_movable_test(stages: Collection[str]) -> bool:
    """A screen comes before an interview nearly everywhere, but a test may come before or after either."""
    return headers.TESTED in map(headers.stage_rank, stages) and sum(map(is_a_step, stages)) > 1


def _with_the_test_moved(order: Order) -> list[Order]:
    test = next(stage for stage in order if headers.stage_rank(stage) == headers.TESTED)
    rest = [stage for stage in order if is_a_step(stage) and stage != test]
    return [with_steps(order, [*rest[:at], test, *rest[at:]]) for at in range(len(rest) + 1)]
