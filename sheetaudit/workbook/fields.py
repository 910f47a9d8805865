"""How a column or a single cell is described, before it has an address."""

from dataclasses import dataclass, replace
from typing import Any, Self

EMPTY = '""'


class Live(str):
    """A formula template where plain text could also stand. Users' text is never one."""


@dataclass(frozen=True)
class Field:
    """A named column or cell. Its formula reads like the formula bar, with `{names}` for addresses.

    See `references.py` for the forms that a name can take.
    """

    name: str
    label: str
    formula: str = ""  # empty for typed or fixed values
    style: str = "text"
    meaning: str = ""
    guard: str = ""
    otherwise: str = EMPTY
    bare: str = ""  # stands for guard and formula together where the data need no guard
    total: str = ""  # the formula of the row under the column
    live_label: str = ""
    names_in_label: int = 0  # how many groups the live label names, to leave room for
    width: float = 11
    length: int = 0  # the longest text to leave room for

    def template(self, bare: bool) -> str:
        if bare and self.bare:
            return self.bare
        return f"IF({self.guard},{self.formula},{self.otherwise})" if self.guard else self.formula

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)
