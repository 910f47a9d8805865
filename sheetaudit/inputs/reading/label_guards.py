"""Labels that may not be the groups they seem to be."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.reading.selectors import assignment, holds_sexes
from sheetaudit.inputs.vocabulary import groups, headers, reports
from sheetaudit.model import limits
from sheetaudit.model.questions import Answer, Ask, Question
from sheetaudit.model.text import fold, words

EVERYONE_ELSE = "Everyone else"
_UNKNOWN_CODES = ("u", "9", "99", "999", "-1", "-9", "?", "d")
_DITTO = ('"', "''", "〃", "ditto")
_MISSPELLED = 0.8  # difflib's likeness, from which a rare label may be a common one mistyped


class Column(NamedTuple):
    title: str
    sizes: Mapping[str, int]  # by recorded label
    settled: Collection[str] = ()  # named by an option
    kept_apart: Collection[str] = ()  # merged into themselves
    bands: Sequence[str] | None = None

    def ask(self, label: str, text: str, *answers: Answer) -> Question:
        evidence = {label: self.sizes[label]} if self.bands else self.sizes
        return Question(
            Ask.LABEL, self.title, f"In {quoted(self.title)}, {quoted(label)} {text}.", answers, evidence, label
        )

    def unknown(self, label: str) -> Answer:
        return Answer("It means not recorded", {"not-recorded": (f"{self.title}:{label}",)})

    def merged(self, label: str, into: str) -> Answer:
        meaning = "It is a group of its own" if label == into else f"It is {into}"
        return Answer(meaning, {"merge": (f"{self.title}:{label}={into}",)})


def is_about_minorities(label: str) -> bool:
    return re.search(r"\b(?:(?:non)?minorit(?:y|ies)|urm|poc|bipoc|bame|of colou?r)\b", words(label)) is not None


def attributes_named(label: str) -> frozenset[str]:
    """With the umbrella terms of an affirmative-action plan, which name no single group."""
    umbrellas = {"race": is_about_minorities(label), "disability": words(label) in ("iwd", "iwds", "pwd")}
    return groups.kinds_named(label) | {kind for kind, is_named in umbrellas.items() if is_named}


def questions(column: Column) -> Iterator[Question]:
    for label in column.sizes:
        if len(label) > limits.LABEL_LENGTH:
            raise InputError(
                f"In {quoted(column.title)}, {quoted(label)} is longer than {limits.LABEL_LENGTH} characters. "
                "Shorten it."
            )
        if label not in column.settled and fold(label) in _DITTO:
            raise InputError(f"{quoted(column.title)} has ditto marks. Write each row's own value in their place.")
        if label not in column.settled:
            asked = (guard(column, label) for guard in (_outside_bands, _unclear, _total, _stray_code, _misspelled))
            yield from [question for question in asked if question][:1]
    for label, other in groups.synonyms(column.sizes).items():
        if label not in column.kept_apart:
            answers = column.merged(label, other), column.merged(label, label)
            yield column.ask(label, f"and {quoted(other)} may be one group", *answers)


def several_races(column: Column) -> Question | None:
    """Where people may tick several, each combination would be a small group of its own."""
    races = {label: groups.races_in(label) for label in column.sizes if groups.kinds_named(label) == {"race"}}
    alone = {race for named in races.values() if len(named) == 1 for race in named}
    labels = [label for label, named in races.items() if len(named & alone) > 1 and label not in column.settled]
    if not labels:
        return None
    into = next((label for label in column.sizes if words(label).startswith("two or more")), groups.MULTIRACIAL)
    answers = [
        Answer(f"They are {into}", {"merge": tuple(f"{column.title}:{label}={into}" for label in labels)}),
        Answer("Each is a group of its own", {"merge": tuple(f"{column.title}:{label}={label}" for label in labels)}),
    ]
    text = f"In {quoted(column.title)}, people with {listed(labels, 3)} have more than one race."
    return Question(Ask.LABEL, column.title, text, answers, {label: column.sizes[label] for label in labels})


def _outside_bands(column: Column, label: str) -> Question | None:
    if column.bands is None or label in column.bands:
        return None
    answers = [column.unknown(label), *(column.merged(label, band) for band in column.bands)]
    return column.ask(label, "is not a number that fits a band", *answers)


def _unclear(column: Column, label: str) -> Question | None:
    if fold(label) == "na":
        answers = column.unknown(label), column.merged(label, "Native American")
        return column.ask(label, 'may mean "not available" or "Native American"', *answers)
    if re.fullmatch(r"#(?:REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)", label):
        return column.ask(
            label, "is a spreadsheet error. Correct it, or say that it is not known", column.unknown(label)
        )
    return None


def _total(column: Column, label: str) -> Question | None:
    part = reports.totaled(label)
    if not reports.is_total(label) and not (part and part in map(words, column.sizes)):
        return None
    left_out = Answer("It is a total", {"exclude": (assignment(column.title, label),)})
    return column.ask(label, "looks like a total, not a group", left_out, column.merged(label, label))


def _stray_code(column: Column, label: str) -> Question | None:
    sexes = [other for other in column.sizes if groups.sex_of(other)]
    if sexes and holds_sexes(column.title, column.sizes):
        is_stray = not groups.is_a_sex(label) and label != EVERYONE_ELSE
    else:
        is_sex = headers.attribute_kind(column.title) == "sex"
        has_words = groups.kind_of_labels(column.sizes) is not None
        is_stray = fold(label) in _UNKNOWN_CODES and (has_words or (is_sex and len(column.sizes) > 2))
        is_stray = is_stray or (has_words and (label.isdigit() or groups.may_be_no_answer(label)))
    if not is_stray:
        return None
    if sexes and attributes_named(label) - {"sex"}:
        left_out = Answer("They are under their sex too", {"exclude": (assignment(column.title, label),)})
        text = "is a group of another attribute. To audit it, give it a column or a table of its own"
        unknown = Answer("They are in no other row, and their sex is not recorded", column.unknown(label).options)
        return column.ask(label, text, left_out, unknown)
    answers = [column.unknown(label), *(column.merged(label, sex) for sex in sexes), column.merged(label, label)]
    return column.ask(label, "is not a usual category", *answers)


def _misspelled(column: Column, label: str) -> Question | None:
    common = {fold(other): other for other, size in column.sizes.items() if size >= 5 * column.sizes[label]}
    common = {key: other for key, other in common.items() if groups.kinds_named(other) == {"race"}}
    if not common or all(map(groups.is_usual_word, words(label).split())):
        return None
    from difflib import get_close_matches

    for near in get_close_matches(fold(label), common, 1, _MISSPELLED):
        answers = column.merged(label, common[near]), column.merged(label, label)
        return column.ask(label, f"may be {quoted(common[near])} mistyped", *answers)
    return None
