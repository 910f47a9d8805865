"""Labels whose counts are the sum of others', in any table where a row stands for many people."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate
from operator import add, sub

from sheetaudit.errors import listed, quoted
from sheetaudit.inputs.reading.selectors import BLANK, assignment, value_key
from sheetaudit.inputs.vocabulary import groups, reports
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question
from sheetaudit.model.text import words

Sums = tuple[float, ...]
_LARGE = 50  # smaller counts add up to a neighbor's by chance
_ROLLUP_LEVELS = 4


def totals_in_disguise(
    title: str, sums: Mapping[str, Sums], decisions: Decisions, is_group: bool, excluding: str = ""
) -> Iterator[Question]:
    """`sums` has each label's counts over all its rows, as listed. `excluding` is the header to filter on."""
    vouched_for = {value_key(item.rpartition("=")[2]) for item in decisions.merge} if is_group else set()
    for label, parts in _sums_of_others({label: counts for label, counts in sums.items() if any(counts)}):
        if value_key(label) in vouched_for:
            continue
        if not is_group:
            kept = Answer("These are other people", {"ignore": (title,)})
        elif groups.is_not_recorded(label):
            kept = Answer("These people are not recorded", {"merge": (f"{title}:{label or BLANK}={label or BLANK}",)})
        else:
            kept = Answer("It is a group of its own", {"merge": (f"{title}:{label}={label}",)})
        text = f"In {quoted(title)}, {quoted(label or BLANK)} may be the total of {listed(parts)}."
        left_out = Answer("It is a total", {"exclude": (assignment(excluding or title, label),)})
        yield Question(
            Ask.TOTAL, title, text, [left_out, kept], {name: int(max(sums[name])) for name in [label, *parts]}
        )


def _sums_of_others(sums: Mapping[str, Sums]) -> Iterator[tuple[str, Sequence[str]]]:
    labels = list(sums)
    if len(labels) < 2:
        return
    zeros: Sums = (0,) * len(sums[labels[0]])
    running = list(accumulate(sums.values(), _plus, initial=zeros))
    places, by_counts = {total: at for at, total in enumerate(running)}, {sums[label]: label for label in labels}
    for at, label in enumerate(labels):
        own, others = sums[label], _minus(running[-1], sums[label])
        if reports.is_total(label) or (len(labels) > 2 and _is_sum_of_all(label, own, others)):
            yield label, labels[:at] + labels[at + 1 :]
        elif max(own) >= _LARGE and _could_be_a_total(label):
            above = labels[places.get(_minus(running[at], own), at) : at]
            below = labels[at + 1 : places.get(_plus(running[at + 1], own), 0)]
            spared = by_counts.get(_minus(others, own))  # as when "Minority" is everyone but White
            rest: Collection[str] = [other for other in labels if other not in (label, spared)] if spared else ()
            yield from [(label, list(parts)) for parts in (above, below, rest) if len(parts) > 1 and spared != label][
                :1
            ]


def _is_sum_of_all(label: str, own: Sums, others: Sums) -> bool:
    if value_key(label) in ("", "null"):  # SQL's ROLLUP gives one total for each level
        return any(own == tuple(times * each for each in others) for times in range(1, _ROLLUP_LEVELS + 1))
    return own == others and _could_be_a_total(label)


def _could_be_a_total(label: str) -> bool:
    """A sex, one race or a letter adds up to others only by chance."""
    said = words(label).split()
    is_of_many = bool({"all", "non", "not", "total", "minority"} & set(said))
    is_specific = bool(groups.kinds_named(label) & {"sex", "race"}) and not is_of_many
    return not is_specific and not groups.is_not_recorded(label) and len(label) > 1


def _plus(first: Sums, second: Sums) -> Sums:
    return tuple(map(add, first, second))


def _minus(first: Sums, second: Sums) -> Sums:
    return tuple(map(sub, first, second))
