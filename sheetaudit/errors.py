"""The errors that users see, and how their own text is quoted in them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sheetaudit.model.questions import Question


class InputError(ValueError):
    """The input or an option cannot be used. `questions` holds whatever an option could settle."""

    def __init__(self, message: str, questions: Iterable["Question"] = ()):
        super().__init__(message)
        self.questions = list(questions)


class VerificationError(RuntimeError):
    """A built workbook disagreed with the evaluator, so it was not handed over."""


def quoted(text: object, most: int = 80) -> str:
    shown = str(text)
    return f'"{shown[: most - 3]}..."' if len(shown) > most else f'"{shown}"'


def listed(texts: Iterable[object], most: int = 12) -> str:
    everything = list(texts)
    shown = ", ".join(map(quoted, everything[:most]))
    return shown if len(everything) <= most else f"{shown} and {len(everything) - most:,} more"


def plural(number: int, noun: str, nouns: str = "") -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {nouns or noun + 's'}"


def people(number: int) -> str:
    return plural(number, "person", "people")
