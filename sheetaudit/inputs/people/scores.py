"""The median and the bands of people's scores. No figure here is one person's score."""

import math
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from sheetaudit.errors import InputError
from sheetaudit.inputs.files.database import Database
from sheetaudit.inputs.reading.selectors import splits
from sheetaudit.model import limits
from sheetaudit.model.pass_marks import label_of
from sheetaudit.model.text import fold

as_text = label_of
_MOST_EXACT_BANDS = 12
_A_GLANCE = 10_000  # rows
_TENTHS = [Fraction(tenth, 10) for tenth in range(1, 10)]


class Bands(NamedTuple):
    names: list[str]
    sql: str  # a score's position among the names


class Scores:
    """Of those counted in the table `people`."""

    def __init__(self, database: Database, is_weighted: bool):
        self._database, self._is_weighted = database, is_weighted
        self._source = "(SELECT score, people FROM people WHERE reason IS NULL AND score IS NOT NULL AND people > 0)"
        query = f"SELECT sum(people), min(score), max(score) FROM {self._source}"
        ((self._size, self.lowest, self.highest),) = database.rows(query)
        if not self._size:
            raise InputError("Nobody who was counted has a score. Check the column named by --score.")
        tail = min(self._size // 100 + 2, self._size)
        ranks = [(self._size + 1) // 2, self._size // 2 + 1, tail, self._size + 1 - tail]
        self._lower_middle, self._upper_middle, low, high = self._ranked(ranks)
        self.bulk = (low, high) if low < high else (self.lowest, self.highest)  # the range, without stray scores
        self.median = (self._lower_middle + self._upper_middle) / 2

    def beats_median(self, low_is_better: bool) -> str:
        """Past the nearer of two middle scores is past their mean, and needs no arithmetic that could round."""
        return f"score < {as_sql(self._upper_middle)}" if low_is_better else f"score > {as_sql(self._lower_middle)}"

    def median_in_words(self) -> str:
        middles = f"score IN ({as_sql(self._lower_middle)}, {as_sql(self._upper_middle)})"
        ((sharing,),) = self._database.rows(f"SELECT sum(people) FROM {self._source} WHERE {middles}")
        if sharing >= limits.FEW_PEOPLE:
            return f"{self.median:.12g}"
        return f"about {as_text(self._rounded(self.median, self.highest - self.lowest))}"

    def _ranked(self, ranks: list[int]) -> list[float]:
        """The scores at these places, counted from 1 at the lowest."""
        if not self._is_weighted:
            shares = ", ".join(f"{(rank - 0.5) / self._size!r}::DOUBLE" for rank in ranks)
            return list(self._database.rows(f"SELECT quantile_disc(score, [{shares}]) FROM {self._source}")[0][0])
        running = f"SELECT score, sum(sum(people)) OVER (ORDER BY score) AS place FROM {self._source} GROUP BY score"
        picks = ", ".join(f"min(score) FILTER (place >= {rank})" for rank in ranks)
        return list(self._database.rows(f"SELECT {picks} FROM ({running})")[0])

    @staticmethod
    def _rounded(score: float, spread: float) -> float:
        """To between a tenth and a hundredth of the spread."""
        return round(score, 1 - math.floor(math.log10(spread or abs(score) or 1)))

    def shared_scores(self, most: int) -> list[float]:
        """All the scores, if there are few and each is widely shared."""
        # The first rows usually show that there are too many, which saves a pass.
        for source in (f"(FROM {self._source} LIMIT {_A_GLANCE})", self._source):
            if len(self._database.rows(f"SELECT DISTINCT score FROM {source} LIMIT {most + 1}")) > most:
                return []
        held = self.people_by("score")
        return sorted(held) if min(held.values()) >= limits.FEW_PEOPLE else []

    def people_by(self, sql: str) -> dict[Any, int]:
        return dict(self._database.rows(f"SELECT {sql}, sum(people) FROM {self._source} GROUP BY 1"))

    def bands(self) -> Bands:
        if scores := self.shared_scores(_MOST_EXACT_BANDS):
            return Bands(list(map(as_text, scores)), marks_passed(scores[1:]))
        if self.lowest >= 0 and self.highest <= 1:
            edges = list(map(float, _TENTHS))
            first, last = f"0 to under {edges[0]}", f"{edges[-1]} to 1"
        else:
            deciles = self._ranked([int(tenth * self._size) + 1 for tenth in _TENTHS])
            edges = sorted({self._rounded(decile, deciles[-1] - deciles[0]) for decile in deciles})
            edges = [edge for edge in edges if edge > self.lowest] or edges
            first, last = f"Under {as_text(edges[0])}", f"{as_text(edges[-1])} and over"
        between = [f"{as_text(low)} to under {as_text(high)}" for low, high in pairwise(edges)]
        return Bands([first, *between, last], marks_passed(edges))


def named_scores(title: str, items: Iterable[str]) -> dict[str, float | None]:
    """What items such as Score:999 name in this column: each text, and the number that it is, if any."""
    texts = (text.strip() for item in items for name, text in splits(item, ":") if fold(name) == fold(title))
    return {text: _number(text) for text in texts}


def _number(text: str) -> float | None:
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def as_sql(score: float | Fraction) -> str:
    return f"'{float(score)!r}'::DOUBLE"


def marks_passed(marks: list[float], low_is_better: bool = False) -> str:
    """SQL for how many of them a score passes."""
    passed = " + ".join(f"(score {'<=' if low_is_better else '>='} {as_sql(mark)})::INTEGER" for mark in marks)
    return passed or "CASE WHEN score IS NOT NULL THEN 0 END"
