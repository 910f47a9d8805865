"""How a column or a single cell is described, before it has an address."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

from sheetaudit.model.frozen import frozen
from sheetaudit.workbook import wording
from sheetaudit.workbook.wording import Wording

EMPTY = '""'


@frozen
class Field:
    """A named column or cell. Its formula reads like the formula bar, with `{names}` for addresses.

    See `references.py` for the forms that a name can take. Unless it is a working, the evaluator must have a figure of
    the same name, or of each name in its wording.
    """

    name: str
    label: str
    formula: str = ""  # empty for typed or fixed values, and for wordings
    style: str = "text"
    meaning: str = ""
    guard: str = ""
    otherwise: str = EMPTY
    wording: Wording = ""  # for live text. Users' text is never part of one
    result: str = ""  # the evaluator's name for it, where that differs
    is_working: bool = False
    bare: str = ""  # stands for guard and formula together where the data need no guard
    total: str = ""  # the formula of the row under the column
    live_label: Wording = ""
    names_in_label: int = 0  # how many groups the live label names, to leave room for
    width: float = 11
    length: int = 0  # the longest text to leave room for

    @property
    def is_live(self) -> bool:
        return bool(self.formula or self.wording)

    def template(self, bare: bool) -> str:
        if bare and self.bare:
            return self.bare
        body = self.formula or wording.formula(self.wording)
        return f"IF({self.guard},{body},{self.otherwise})" if self.guard else body

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)


def say(words: Wording, style: str = "note", length: int = 0) -> Field:
    """Live text that no formula refers to."""
    return Field("", "", style=style, wording=words, length=length)


def workings(*fields: Field | Iterable[Field]) -> tuple[Field, ...]:
    """Steps on the way to a result. They are never printed, and are checked through the results that they give."""
    each = (item for part in fields for item in ([part] if isinstance(part, Field) else part))
    return tuple(item.but(is_working=True) for item in each)
