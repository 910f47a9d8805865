"""`@dataclass(frozen=True)` at a third of the cost. Defining those took longer than counting a small export."""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: Class) -> Class:
    """Only `__init__` is compiled. It is mypy that keeps the fields from being assigned to."""
    made: Any = dataclass(cls, eq=False, repr=False)
    compared = attrgetter(*(each.name for each in fields(made) if each.compare))
    made.__eq__ = lambda self, other: type(other) is type(self) and compared(self) == compared(other)
    made.__hash__ = lambda self: hash(compared(self))
    made.__repr__ = lambda self: f"{cls.__name__}({vars(self)})"
    return cls
