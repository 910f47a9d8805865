"""Numbers as people write them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from sheetaudit.model import limits

_PLAIN = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?")
_LOOKS_NUMERIC = re.compile(r"[+-]?[.,]?\d[\d.,' ]*(?:[eE][+-]?\d+)? ?%?")


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().replace("−", "-").replace("’", "'").removeprefix("'")


def looks_numeric(text: str) -> bool:
    return _LOOKS_NUMERIC.fullmatch(_normal(text)) is not None


def grouped(mark: str) -> str:
    """A pattern for a number whose thousands are set off by `mark`."""
    decimal_marks = ".,".replace(mark, "")
    return rf"[+-]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[{decimal_marks}]\d+)?"


class Notation(NamedTuple):
    """The marks that a column of numbers uses for thousands."""

    commas: bool = False
    points: bool = False

    def parse(self, text: str) -> Decimal | None:
        if text.isascii() and text.isdigit():
            return Decimal(text)
        text = _normal(text)
        for mark, is_used in ((" '", True), (",", self.commas), (".", self.points)):
            if is_used and re.fullmatch(grouped(mark), text):
                text = re.sub(f"[{mark}]", "", text)
                break
        text = text.replace(",", ".")
        return Decimal(text) if _PLAIN.fullmatch(text) else None

    def count(self, text: str) -> int:
        """Raises ValueError with what is wrong."""
        number = self.parse(text)
        if not text.strip():
            raise ValueError("is empty. Type the count, or 0 if there were none")
        if number is None:
            raise ValueError("is not a number. Type a whole number")
        if number < 0:
            raise ValueError("is negative. A count is 0 or more")
        if number > limits.COUNT:
            raise ValueError(f"is above the limit of {limits.COUNT:,}")
        for mark, sets_off_thousands in ((",", self.commas), (".", self.points)):
            if not sets_off_thousands and re.fullmatch(rf"[1-9]\d{{0,2}}[{mark}]\d{{3}}", _normal(text)):
                raise ValueError(f'could be thousands or a fraction. Write it as a whole number without the "{mark}"')
        if number % 1:
            raise ValueError("is not a whole number. Count people, not shares or weights")
        return int(number)


def for_counts(texts: Iterable[str], european: bool) -> Notation:
    """Counts are whole, so three digits after a mark are thousands, unless the mark may be the file's decimal one."""
    if not european:
        return Notation(commas=True)
    with_commas = [text for text in map(_normal, texts) if "," in text]
    return Notation(commas=not all(text.endswith(",000") for text in with_commas), points=True)


def for_measurements(texts: Iterable[str], european: bool) -> Notation:
    """A mark sets off thousands only if every value that has it can be read so."""
    values = [_normal(text).removesuffix("%") for text in texts if looks_numeric(text)]

    def only_groups(mark: str) -> bool:
        return all(re.fullmatch(grouped(mark), value) for value in values if mark in value)

    european = european or any(re.search(r"\d[. ]\d{3},\d", value) for value in values)
    # 3.020 and 1.500 are thousands only beside a decimal comma, or numbers such as 950.
    are_large = any("," in value or re.fullmatch(r"\d{3}", value) for value in values)
    return Notation(commas=not european and only_groups(","), points=european and are_large and only_groups("."))
