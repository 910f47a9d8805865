"""What verifying found."""

from dataclasses import dataclass, field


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
