"""Live text, written once. It becomes a formula, and the same words are held against the evaluator's figures.

A wording is text with slots such as `{selected:whole}`, a `when`, or a list of wordings. All are plain JSON values.
"""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from numbers import Real
from typing import Any, NamedTuple

Wording = str | list[Any] | dict[str, Any]
A_NUMBER = "(a number)"  # as a case of `when`

_SLOT = re.compile(r"\{(\w+)(?::(\w+))?\}")
_FIGURE = re.compile(r"(?:([<=]) )?(-?\d+(?:,\d{3})*(?:\.(\d+))?)(%?)")
_LONGEST_LITERAL = 250
# FIXED does not depend on the locale, and ROUND first makes all engines round alike.
_FORMATS = {
    "whole": "FIXED(ROUND(@,0),0)",
    "tenths": "FIXED(ROUND(@,1),1)",
    "hundredths": "FIXED(ROUND(@,2),2)",
    "percent": 'FIXED(ROUND(100*@,1),1)&"%"',
    "setting": 'ROUND(100*N(@),4)&"%"',
    "plain": 'ROUND(@,6)&""',
    "p": 'IF(@<0.0001,"< 0.0001","= "&FIXED(ROUND(@,4),4))',
    # 0.7996 must not be printed as the threshold.
    "ratio": "IF(AND(@<{threshold},ROUND(@,3)>={threshold}),FIXED(ROUNDDOWN(@,6),6),FIXED(ROUND(@,3),3))",
}


# The decimal places that each may show.
_PLACES = {"whole": [0], "tenths": [1], "hundredths": [2], "percent": [1], "p": [4], "ratio": [3, 6]}


class Figure(NamedTuple):
    value: float
    form: str


def when(name: str, cases: Mapping[str | int, Wording], otherwise: Wording = "") -> Wording:
    """Words that depend on what a cell holds. The case "" is an empty cell."""
    return {"when": name, "cases": list(cases.items()), "otherwise": otherwise}


def if_yes(name: str, then: Wording, otherwise: Wording = "") -> Wording:
    return when(name, {"yes": then}, otherwise)


def if_number(name: str, then: Wording, otherwise: Wording = "") -> Wording:
    return when(name, {A_NUMBER: then}, otherwise)


def if_any(name: str, then: Wording, otherwise: Wording = "") -> Wording:
    return when(name, {"": otherwise}, then)


def counted(name: str, one: str, many: str) -> Wording:
    return [f"{{{name}:whole}} ", when(name, {1: one}, many)]


def reworded(wording: Any, changes: Mapping[str, str]) -> Any:
    """The same wording, with each of these phrases replaced."""
    if isinstance(wording, dict):
        cases = [(case, reworded(words, changes)) for case, words in wording["cases"]]
        return wording | {"cases": cases, "otherwise": reworded(wording["otherwise"], changes)}
    if isinstance(wording, list):
        return [reworded(part, changes) for part in wording]
    for old, new in changes.items():
        wording = wording.replace(old, new)
    return wording


def formula(wording: Wording) -> str:
    """As a template, with names for addresses."""
    joined = "&".join(_terms(wording)) or '""'
    return f'{joined}&""' if _SLOT.fullmatch(joined) else joined


def _terms(wording: Wording) -> Iterator[str]:
    if isinstance(wording, list):
        yield from (term for part in wording for term in _terms(part))
    elif isinstance(wording, dict):
        cell, chosen = f"{{{wording['when']}}}", "&".join(_terms(wording["otherwise"])) or '""'
        for case, words in reversed(wording["cases"]):
            test = (
                f"ISNUMBER({cell})"
                if case == A_NUMBER
                else f'{cell}="{case}"'
                if isinstance(case, str)
                else f"{cell}={case}"
            )
            chosen = f"IF({test},{'&'.join(_terms(words)) or chr(34) * 2},{chosen})"
        yield chosen
    else:
        for text, name, form in _pieces(wording):
            for start in range(0, len(text), _LONGEST_LITERAL):
                yield '"' + text[start : start + _LONGEST_LITERAL].replace('"', '""') + '"'
            if name:
                yield _FORMATS[form].replace("@", f"{{{name}}}") if form else f"{{{name}}}"


def _pieces(text: str) -> Iterator[tuple[str, str, str]]:
    """Each stretch of fixed text, with the name and format of the slot after it."""
    parts = [*_SLOT.split(text), None, None]
    return ((parts[at] or "", parts[at + 1] or "", parts[at + 2] or "") for at in range(0, len(parts), 3))


def filled_in(wording: Wording, value_of: Callable[[str], Any]) -> list[str | Figure]:
    """The text and the figures that a cell should show, in order."""
    if isinstance(wording, list):
        return [piece for part in wording for piece in filled_in(part, value_of)]
    if isinstance(wording, dict):
        value = _as_in_a_cell(value_of(wording["when"]))
        fitting = (
            words for case, words in wording["cases"] if case == value or (case == A_NUMBER and isinstance(value, Real))
        )
        return filled_in(next(fitting, wording["otherwise"]), value_of)
    pieces: list[str | Figure] = []
    for text, name, form in _pieces(wording):
        value = _as_in_a_cell(value_of(name)) if name else ""
        pieces += [text, Figure(float(value), form) if form and isinstance(value, Real) else str(value)]
    return pieces


def _as_in_a_cell(value: Any) -> Any:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else value


def reads_as(text: str, pieces: list[str | Figure]) -> bool:
    """Whether text has these words, and each figure rightly rounded."""
    at = 0
    for piece in pieces:
        if isinstance(piece, str):
            if not text.startswith(piece, at):
                return False
            at += len(piece)
        elif (figure := _FIGURE.match(text, at)) and _is_rounding(figure, piece):
            at = figure.end()
        else:
            return False
    return at == len(text)


def _is_rounding(shown: re.Match[str], figure: Figure) -> bool:
    sign, digits, decimals, percent = shown.groups()
    number, places = float(digits.replace(",", "")), len(decimals or "")
    if sign == "<":
        return figure.form == "p" and number == 0.0001 and figure.value < number * (1 + 1e-7)
    if places not in _PLACES.get(figure.form, range(7)):
        return False
    # Other forms drop their trailing zeros, and a ratio of 6 places is rounded down.
    room = 10.0**-places * (1 if places == 6 else 0.5001) if figure.form in _PLACES else 1e-4
    return math.isclose(number, 100 * figure.value if percent else figure.value, rel_tol=1e-9, abs_tol=room)
