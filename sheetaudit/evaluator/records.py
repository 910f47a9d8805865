"""The form of the evaluator's results."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field, fields
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from sheetaudit.model.frozen import frozen
from sheetaudit.model.keys import Key
from sheetaudit.model.tellings import SORT_OFFSET, Telling


class Result(NamedTuple):
    rows: Sequence[Any] = ()
    head: Any = None  # the figures that stand in single cells


Results = dict[Key, Result]


@frozen
class Quote:
    """The sentence that the workbook has for a record."""

    FIELD: ClassVar[str] = "sentence"
    key: Key
    record: int = 0


def tell(
    results: Results, telling: Telling, rows: Iterable[Mapping[str, Any] | None], attribute: str = "", step: str = ""
) -> None:
    """A row with something to tell has a `weight`, and any figures that only its sentence uses."""
    results[telling.topic, attribute, step] = Result([row or {"weight": None} for row in rows], telling)


def in_steps(weight: float | Fraction, steps: int) -> int:
    """For sorting."""
    return int(steps * weight + SORT_OFFSET)


def unpublished(default: Any = None) -> Any:
    """A figure that a sheet shows, but the JSON does not."""
    return field(default=default, metadata={"unpublished": True})


class Published(NamedTuple):
    """A table in the JSON: the rows, or the heads, of every result from `source`."""

    name: str
    source: str
    record: type
    keys: tuple[str, ...] = ("attribute", "stage")
    is_head: bool = False
    worded: tuple[str, ...] = ()  # fields of text, taken from the sheet

    @property
    def fields(self) -> list[str]:
        own = (each.name for each in fields(self.record) if not each.metadata.get("unpublished"))
        return list(dict.fromkeys([*self.keys, *own, *self.worded]))


def quotient(part: int | Fraction | None, whole: int | Fraction | None) -> Fraction | None:
    return Fraction(part, whole) if part is not None and whole else None


def is_below(p_value: float | None, alpha: Fraction) -> bool:
    """To 12 places, since an exact test can give alpha itself, which no two programs round alike."""
    return p_value is not None and round(p_value, 12) < float(alpha)
