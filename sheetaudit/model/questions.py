"""What is asked when a file can be read in more than one way."""

import re
import shlex
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from sheetaudit.errors import InputError, plural, quoted
from sheetaudit.model.decisions import OPTIONS, as_key, repeats

Options = Mapping[str, str | tuple[str, ...]]
_MOST_EVIDENCE, _MOST_FOLLOWING, _WIDTH = 12, 12, 110


class Ask(StrEnum):
    """What a question is about."""

    GROUPS = "groups"
    HISPANIC = "hispanic"
    LABEL = "label"
    DECISION = "decision"
    DIRECTION = "direction"
    VALUE = "value"
    STAGES = "stages"
    BLANKS = "blanks"
    CONTRADICTION = "contradiction"
    IMPLAUSIBLE = "implausible"
    IDS = "ids"
    COUNT = "count"
    TOTAL = "total"
    TABLES = "tables"
    DATES = "dates"
    SCALE = "scale"
    STORED = "stored"


@dataclass(frozen=True)
class Answer:
    """One possible reading, and the options to add for it, keyed as in a decisions file."""

    meaning: str
    options: Options

    @property
    def arguments(self) -> list[str]:
        """The options as words of a command line."""
        arguments = []
        for key, value in self.options.items():
            values = [value] if isinstance(value, str) else value
            for each in values if repeats(OPTIONS[key]) else [",".join(values)]:
                arguments += [f"--{key}", each]
        return arguments

    def added_to(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """Keywords for `audit`: the given ones, with this answer."""
        merged = {OPTIONS[as_key(key)].name if as_key(key) in OPTIONS else key: value for key, value in options.items()}
        for key, value in self.options.items():
            option = OPTIONS[key]
            if repeats(option):
                parse = option.metadata["parse"]
                value = tuple(dict.fromkeys([*parse(merged.get(option.name, ())), *parse(value)]))
            merged[option.name] = value
        return merged

    def __str__(self) -> str:
        return " ".join(map(_for_shell, self.arguments))


@dataclass(frozen=True)
class Question:
    about: Ask
    column: str
    text: str
    answers: Sequence[Answer]
    evidence: Mapping[str, int] = field(default_factory=dict)  # values, and how many have each
    value: str | None = None  # the one value that it is about, if so
    place: str = ""  # a row that has that value
    after: tuple[Answer, ...] = ()  # it arises only with these answers to earlier questions

    def lines(self) -> list[str]:
        """The question and its evidence, without the answers."""
        condition = f"If you add {' '.join(map(str, self.after))}: " if self.after else ""
        found = sorted(self.evidence.items(), key=lambda item: (-item[1], item[0]))
        shown = [f"{quoted(value) if value else '(blank)'} {number:,}" for value, number in found[:_MOST_EVIDENCE]]
        if len(found) > len(shown):
            shown.append(f"and {plural(len(found) - len(shown), 'other value')}")
        text = condition + self.text + (f" See {self.place}." if self.place else "")
        return [text, f"Found: {', '.join(shown)}."] if shown else [text]


def asking(*questions: Question) -> InputError:
    opening = f"{plural(len(questions), 'question')} to settle first. Add the options of one answer to each."
    if any(question.after for question in questions):
        opening += '\nSkip one that starts with "If you add" unless you chose that answer.'
    parts = [opening]
    shown = _worth_printing(questions)
    for number, question in enumerate(shown, 1):
        text, *evidence = question.lines()
        if number > 1 and shown[number - 2].lines()[1:] == evidence:
            evidence = []
        lines = [_wrapped(text, f"{number}. "), *(_wrapped(line, "   ") for line in evidence)]
        lines += [f"   - {answer.meaning}: {answer}" for answer in question.answers]
        parts.append("\n".join(lines))
    if len(shown) < len(questions):
        parts.append(f"And {len(questions) - len(shown):,} more that arise only with some of these answers.")
    return InputError("\n\n".join(parts), questions)


def _worth_printing(questions: Sequence[Question]) -> list[Question]:
    """All that are open now, and the first of those that an answer would lead to."""
    following = [question for question in questions if question.after][:_MOST_FOLLOWING]
    return [question for question in questions if not question.after or question in following]


def _wrapped(text: str, start: str) -> str:
    """Never inside quotation marks, where a name is to be found or copied."""
    joined = re.sub(r'"[^"]*"', lambda found: found[0].replace(" ", "\0"), text)
    lines = textwrap.fill(joined, _WIDTH, initial_indent=start, subsequent_indent="   ", break_on_hyphens=False)
    return lines.replace("\0", " ")


def _for_shell(word: str) -> str:
    """Double quotes work in every shell, but let these characters act."""
    if re.search(r'["$`\\!]', word):
        return shlex.quote(word)
    return word if re.fullmatch(r"[\w./-]+", word, re.ASCII) else f'"{word}"'
