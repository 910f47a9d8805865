"""Labels whose counts are the sum of others', in any table where a row stands for many people."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, combinations, pairwise
from operator import add, le, sub

from sheetaudit.errors import listed, quoted
from sheetaudit.inputs.reading.label_guards import is_about_minorities
from sheetaudit.inputs.reading.selectors import BLANK, assignment, merged_into, value_key
from sheetaudit.inputs.vocabulary import groups, headers, reports, statuses
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question
from sheetaudit.model.text import words

Sums = tuple[float, ...]
_LARGE = 50  # smaller counts add up to a neighbor's by chance
_ROLLUP_LEVELS = 4
_MOST_SEARCHED, _MOST_LABELS = 14, 60
# How many sums may be expected to match by chance, with nothing else to go by, and for an odd name among usual ones.
_RARELY, _AT_TIMES = 0.01, 0.5


def totals_in_disguise(
    title: str, sums: Mapping[str, Sums], decisions: Decisions, is_group: bool, excluding: str = ""
) -> Iterator[Question]:
    """`sums` has each label's counts over all its rows, as listed. `excluding` is the header to filter on."""
    vouched_for = merged_into(decisions) if is_group else set()
    filled = {label: counts for label, counts in sums.items() if any(counts)}
    found = dict(_sums_of_others(filled))
    if headers.is_kind(title, headers.Header.STRATUM) and (
        found or any(item.startswith(f"{title}=") for item in decisions.exclude)
    ):
        # Where there are subtotals, one with a single part is that part again.
        pairs = pairwise(filled)
        found |= {one: [other] for one, other in pairs if filled[one] == filled[other] and max(filled[one]) >= _LARGE}
    for label, parts in found.items():
        if value_key(label) in vouched_for:
            continue
        if not is_group:
            kept = Answer("These are other people", {"ignore": (title,)})
        elif groups.is_not_recorded(label):
            kept = Answer("These people are not recorded", {"merge": (f"{title}:{label or BLANK}={label or BLANK}",)})
        else:
            kept = Answer("It is a group of its own", {"merge": (f"{title}:{label}={label}",)})
        text = f"In {quoted(title)}, {quoted(label or BLANK)} may be a total that includes {listed(parts)}."
        item = (assignment(excluding or title, label),)
        answers = [Answer("It is a total", {"exclude": item}), kept]
        if not is_group and max(sums[label]) > sum(max(sums[part]) for part in parts):
            answers.insert(0, Answer("It is a total with more people than those, so audit it alone", {"only": item}))
        yield Question(Ask.TOTAL, title, text, answers, {name: int(max(sums[name])) for name in [label, *parts]})


def _sums_of_others(sums: Mapping[str, Sums]) -> Iterator[tuple[str, Sequence[str]]]:
    labels = list(sums)
    if len(labels) < 2:
        return
    zeros: Sums = (0,) * len(sums[labels[0]])
    running = list(accumulate(sums.values(), _plus, initial=zeros))
    places, by_counts = {total: at for at, total in enumerate(running)}, {sums[label]: label for label in labels}
    for at, label in enumerate(labels):
        own, others = sums[label], _minus(running[-1], sums[label])
        is_wider = reports.may_take_in_others(label) and all(map(le, others, own))
        if reports.is_total(label) or is_wider or (len(labels) > 2 and _is_sum_of_all(label, own, others)):
            yield label, labels[:at] + labels[at + 1 :]
            continue
        choices: list[list[str]] = []
        if max(own) >= _LARGE and _could_be_a_total(label):
            above = labels[places.get(_minus(running[at], own), at) : at]
            below = labels[at + 1 : places.get(_plus(running[at + 1], own), 0)]
            choices = [above, below, _all_but(by_counts.get(_minus(others, own)), label, labels)]
        if parts := next((parts for parts in choices if len(parts) > 1), None) or _scattered_parts(label, sums):
            yield label, parts


def _all_but(spared: str | None, label: str, labels: Sequence[str]) -> list[str]:
    """As when "Minority" is everyone but White."""
    return [other for other in labels if other not in (label, spared)] if spared and spared != label else []


def _scattered_parts(label: str, sums: Mapping[str, Sums]) -> list[str]:
    """Rows anywhere in the table. They make so many sets that a match needs the names, or its size, to bear it out."""
    if len(sums) > _MOST_LABELS:
        return []
    own = sums[label]
    smaller = {other: counts for other, counts in sums.items() if other != label and all(map(le, counts, own))}
    if parts := _adding_up_to(own, {other: smaller[other] for other in _named_within(label, list(smaller))}):
        return parts
    usual = {other: counts for other, counts in smaller.items() if _is_usual_name(other)}
    stands_out = not _is_usual_name(label) and (_is_of_many(label) or _chance_matches(own, len(usual)) < _AT_TIMES)
    if stands_out and any(map(groups.kinds_named, parts := _adding_up_to(own, usual))):
        return parts
    if _could_be_a_total(label) and len(sums) * _chance_matches(own, len(smaller)) < _RARELY:
        return _adding_up_to(own, smaller)
    return _left_by_negation(label, sums, list(smaller)) or _under_an_umbrella(label, list(smaller))


def _named_within(label: str, others: Sequence[str]) -> list[str]:
    """Black/Hispanic names both Black and Hispanic or Latino. White Male names neither White Female nor Asian Male."""
    own = _naming_words(label)
    shared = {other: own & _naming_words(other) for other in others if groups.kinds_named(other) == {"race"}}
    named = [other for other in shared if shared[other]]
    return named if any(not shared[a] & shared[b] for a, b in combinations(named, 2)) else []


def _naming_words(label: str) -> set[str]:
    return {word for word in words(groups.without_suffixes(label)).split() if groups.kinds_named(word)}


def _left_by_negation(label: str, sums: Mapping[str, Sums], smaller: Sequence[str]) -> list[str]:
    """Beside White, Non-White takes in the other races, even if not all of them are listed."""
    negated = [other for other in sums if statuses.negates(label, other) and groups.kinds_named(other) == {"race"}]
    if not negated:
        return []
    return [other for other in smaller if other not in negated and groups.kinds_named(other) == {"race"}]


def _under_an_umbrella(label: str, smaller: Sequence[str]) -> list[str]:
    """Minority takes in Black and Asian, even if it has more people than the races listed."""
    if not is_about_minorities(label) or {"other", "others", "non", "not", "nonminority"} & set(words(label).split()):
        return []
    races = (other for other in smaller if groups.kinds_named(other) == {"race"})
    return [other for other in races if not _naming_words(other) & {"white", "caucasian"}]


def _adding_up_to(total: Sums, sums: Mapping[str, Sums]) -> list[str]:
    if len(sums) > _MOST_SEARCHED:
        return []
    left: dict[Sums, list[str]] = {total: []}
    for label, counts in sums.items():
        if counts != total:
            left |= {_minus(rest, counts): [*used, label] for rest, used in left.items() if all(map(le, counts, rest))}
    return left.get(_minus(total, total), [])


def _chance_matches(own: Sums, others: int) -> float:
    """Roughly. Once the largest count matches, each other one falls within about its square root."""
    largest, *rest = sorted(set(own), reverse=True)
    return math.ldexp(1, others) / (1 + abs(largest) * math.prod(math.sqrt(abs(count) + 1) for count in rest[:2]))


def _is_usual_name(label: str) -> bool:
    said = words(groups.without_suffixes(label)).split()
    is_known = all(groups.is_usual_word(word) or groups.kinds_named(word) for word in said)
    return groups.is_not_recorded(label) or groups.is_a_sex(label) or (is_known and not _is_of_many(label))


def _is_of_many(label: str) -> bool:
    said = words(groups.without_suffixes(label)).split()
    negates_one = len(said) == 2 and said[0] in ("non", "not") and groups.kinds_named(said[1]) == {"race"}
    return negates_one or bool({"all", "total", "minority", "minorities"} & set(said))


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
