"""What verifying found."""

from dataclasses import dataclass, field

from sheetaudit.errors import quoted


@dataclass(frozen=True)
class Problem:
    cell: str
    kind: str
    message: str


@dataclass
class Verification:
    formulas: int = 0  # how many were checked; in anyone else's table, the printed figures
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.problems


def shown(value: str | float | None) -> str:
    if value is None or value == "":
        return "nothing"
    return f"{value:.10g}" if isinstance(value, int | float) else quoted(value)
