"""Which values could point to a person. It goes by the values, whatever the column is called."""

import re
from collections import Counter
from collections.abc import Mapping

from sheetaudit.errors import InputError, people, quoted
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.groups import is_a_sex, is_not_recorded, is_usual_word, kinds_named
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.model import limits
from sheetaudit.model.text import fold, words

_NEARLY_ALL, _MANY = 0.8, 20


def _folded(seen: Mapping[str, int]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for value, number in seen.items():
        totals[fold(value)] += number
    return totals


def describes_single_people(title: str, seen: Mapping[str, int]) -> bool:
    """`seen` has the number of people with each value."""
    if headers.names_people(title):
        return True
    held = +_folded({value: number for value, number in seen.items() if not is_not_recorded(value)})
    is_job = headers.is_kind(title, Header.STRATUM)
    if len(held) > _MANY:
        return len(held) > held.total() * (_NEARLY_ALL if is_job else 1 / 3)
    unusual = [value for value in seen if len(fold(value)) > 2 and not (kinds_named(value) or statuses.is_usual(value))]
    return not is_job and len(unusual) > 3 and len(held) > held.total() * _NEARLY_ALL


def refuse_single_people(title: str, seen: Mapping[str, int], option: str) -> None:
    if describes_single_people(title, seen):
        advice = "the job or site" if option == "--by" else "another column, or cut a number into --bands"
        raise InputError(
            f"{quoted(title)} seems to describe single people, with {len(_folded(seen)):,} values for "
            f"{people(sum(seen.values()))}, and a workbook holds no names or ids. For {option}, choose {advice}."
        )


def unquotable(seen: Mapping[str, int]) -> set[str]:
    """Values that few people have, but for usual words and short codes."""
    held = _folded(seen)
    rare = (value for value in seen if held[fold(value)] < limits.FEW_PEOPLE and len(fold(value)) > 3)
    return {value for value in rare if not (statuses.is_usual(value) or _is_usual_label(value))}


def _is_usual_label(value: str) -> bool:
    said = words(value).split()
    is_one_word = len(said) == 1 and (is_not_recorded(value) or headers.stage_rank(value) is not None)
    return is_one_word or (all(map(is_usual_word, said)) and not re.search(r"\d\D*\d\D*\d\D*\d\D*\d", value))


def stray_words(sizes: Mapping[str, int]) -> set[str]:
    """Rare words, such as a surname typed into the wrong field, where most people have a usual category."""
    total = sum(sizes.values())
    unusual = [label for label in sizes if not _is_a_usual_category(label)]
    if 2 * sum(sizes[label] for label in unusual) >= total:
        return set()
    most = min(limits.FEW_PEOPLE - 1, max(1, total // 10))
    return {label for label in unusual if sizes[label] <= most and len(label.split()) == 1}


def _is_a_usual_category(label: str) -> bool:
    if kinds_named(label) or is_a_sex(label) or statuses.is_usual(label):
        return True
    if len(label) == 2 and label.isalpha() and label.istitle():  # Li is a name, and AS a code
        return False
    return _is_usual_label(label) or (len(label) <= 4 and label.isupper())


def free_text(seen: Mapping[str, int], fewer_than: int = limits.FEW_PEOPLE) -> set[str]:
    """Rare values that read like a remark, a name or an id, where the others are categories."""
    held = _folded(seen)
    most = min(fewer_than - 1, held.total() // 10)
    common = {word for value in seen if held[fold(value)] > most for word in words(value).split()}

    def is_a_category(value: str) -> bool:
        said = words(value).split()
        if "@" in value or re.search(r"\d{5}", value):
            return False
        return len(said) < 2 or all(word in common or is_usual_word(word) or word.isdigit() for word in said)

    return {value for value in seen if held[fold(value)] <= most and not is_a_category(value)}
