"""Figures as they are printed: rounded or cut off, as fractions or as percentages."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.vocabulary.numbers import Notation
from sheetaudit.model.text import words

_SLACK = Fraction(1, 10**12)  # for figures stored as binary fractions
_FLAGGED = r"flag(?:ged)?|fail(?:s|ed)?|adverse(?: impact)?|violat\w+|below(?: .*)?|not met|potential .*"
_NOT_A_RATE_OR_RATIO = r"odds|share|\bof (?:total|all|applicants|pool|selected|hires|hired)$|\bp value|signific"
_PASSING = r"ok|okay|pass(?:es|ed)?|no adverse(?: impact)?|no flag|not flagged|met|meets|compliant|within .*"


class Printed(NamedTuple):
    text: str
    value: Fraction
    places: int

    def fits(self, exact: Fraction | float | None) -> bool:
        """Whether rounding `exact`, or cutting it off, gives this."""
        if exact is None:
            return False
        unit, excess = Fraction(1, 10**self.places), abs(Fraction(exact)) - abs(self.value)
        return -unit / 2 - _SLACK <= excess < max(unit, _SLACK) and exact * self.value >= 0


def figures(texts: Sequence[str], most: float) -> list[Printed | None]:
    """A column's figures. Past `most`, they are percentages even without the sign."""
    bare = [re.sub(r"(?:[\s*†‡]|(?<=[\d%] )\(.*\))+$", "", text.strip()) for text in texts]
    numbers = [_without_noise(Notation().parse(text.removesuffix("%"))) for text in bare]
    are_percent = _are_percentages(bare, numbers, most)
    found: list[Printed | None] = []
    for text, number in zip(bare, numbers, strict=True):
        shift = 2 if "%" in text or are_percent else 0
        places = 0 if number is None else max(0, -int(number.as_tuple().exponent)) + shift
        found.append(None if number is None else Printed(text, Fraction(number) / 10**shift, places))
    # A spreadsheet drops the zeros from 1.00 and 0.80, and 1 does not mean "about 1".
    least = max(1, min(2, max((figure.places for figure in found if figure), default=0)))
    return [figure and figure._replace(places=max(figure.places, least)) for figure in found]


def _are_percentages(texts: Sequence[str], numbers: Sequence[Decimal | None], most: float) -> bool:
    unsigned = [number for number, text in zip(numbers, texts, strict=True) if number is not None and "%" not in text]
    return sum(number > most for number in unsigned) * 2 > len(unsigned)


def _without_noise(number: Decimal | None) -> Decimal | None:
    """0.8500000000000001 is 0.85, after binary arithmetic."""
    if number is None or len(number.as_tuple().digits) < 16:
        return number
    return Decimal(f"{number:.14g}").normalize()


def is_not_given(text: str) -> bool:
    return (
        re.fullmatch(r"|n a|na|nan|ref|reference(?: group)?|baseline|excluded|not .*|top(?: group)?", words(text))
        is not None
    )


def says_flag(text: str, header: str) -> bool | None:
    said = words(text)
    if re.fullmatch(_FLAGGED, said) or re.fullmatch(_PASSING, said):
        return re.fullmatch(_FLAGGED, said) is not None
    if said in ("yes", "y", "true", "no", "n", "false"):
        if re.search(r"pass|meet|met\b|complian|satisf|\bok\b", words(header)):
            return said[0] in "nf"
        if re.search(r"adverse|flag|violat|below|fail|disparate|under", words(header)):
            return said[0] in "yt"
    return None


class Columns(NamedTuple):
    rates: list[int]
    unfavorable_rates: list[int]
    ratios: list[int]
    flags: list[int]


def _has_figures(texts: Sequence[str]) -> bool:
    """Or errors where figures should be."""
    return any(figures(texts, 1)) or any(text.startswith("#") for text in texts)


def printed_columns(table: Table, taken: Sequence[int]) -> Columns:
    found = Columns([], [], [], [])
    for at in table.where(bool):
        title, sampled = words(table.header[at].replace("%", " percent ")), table.sampled(at)
        if at in taken or re.search(_NOT_A_RATE_OR_RATIO, title):
            continue
        is_numeric = _has_figures(sampled)
        if is_numeric and re.search(r"\b(?:ratio|impact|air|ir|di)\b", title):
            found.ratios.append(at)
        elif is_numeric and re.search(r"\b(?:rate|percent|pct|sr)\b", title):
            is_unfavorable = re.search(r"reject|terminat|lay ?off|laid|denial|fail", title)
            (found.unfavorable_rates if is_unfavorable else found.rates).append(at)
        elif "fifths" in title or any(says_flag(text, title) is not None for text in sampled):
            found.flags.append(at)
    return found
