"""Words and pieces of formulas that many sheets use."""

from sheetaudit.model.tellings import SORT_OFFSET
from sheetaudit.workbook.wording import Wording

UNDEFINED = '"undefined"'
CHECK_COUNTS = '"check counts"'
IS_THE_BENCHMARK = "is the benchmark"
# What may stand where there is no figure.
UNDEFINED_WORDS = (
    *("", "undefined", "no applicants", "nobody", "too few", "not tested", IS_THE_BENCHMARK),
    *("nobody qualified", "none unqualified", "nobody selected", "left out"),
)


def yes_if(condition: str) -> str:
    return f'IF({condition},"yes","no")'


def out_of(part: str, base: str) -> Wording:
    return f"{{{part}:whole}} of {{{base}:whole}}"


def counts_of(prefix: str = "") -> Wording:
    """Women (40 of 160)"""
    return [f"{{{prefix}group}} (", out_of(f"{prefix}selected", f"{prefix}applicants"), ")"]


def share_of(part: str, base: str, share: str) -> Wording:
    """40 of 160 (25.0%)"""
    return [out_of(part, base), f" ({{{share}:percent}})"]


def in_steps(weight: str, steps: int) -> str:
    return f"INT({steps}*{weight}+{SORT_OFFSET})"


def sort_key(weight: str, steps: int) -> str:
    """Of equal weights, the upper row has the larger key."""
    return f"{in_steps(weight, steps)}*10^6-ROW()"
