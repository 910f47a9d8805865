"""The median and the bands of a table of people's scores."""

from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from sheetaudit.errors import InputError
from sheetaudit.inputs.database import Database

_MOST_EXACT_BANDS = 12
_TENTHS = [Fraction(tenth, 10) for tenth in range(1, 10)]


class Bands(NamedTuple):
    names: list[str]
    sql: str  # a score's position among the names


class Scores:
    """Of the people in `source`, which has `score` and `people`."""

    def __init__(self, database: Database, source: str, is_weighted: bool):
        self._database, self._is_weighted = database, is_weighted
        self._source = f"(SELECT score, people FROM {source} AND score IS NOT NULL AND people > 0)"
        self._size, self._lowest, self._highest = database.rows(
            f"SELECT sum(people), min(score), max(score) FROM {self._source}"
        )[0]
        if not self._size:
            raise InputError("Nobody who was counted has a score. Check the column named by --score.")
        # Above the lower of two middle scores is above their mean, and needs no arithmetic that could round.
        self.lower_middle, upper_middle = self._ranked([(self._size + 1) // 2, self._size // 2 + 1])
        self.median = (self.lower_middle + upper_middle) / 2

    def _ranked(self, ranks: list[int]) -> list[float]:
        """The scores at these places, counted from 1 at the lowest."""
        if not self._is_weighted:
            shares = ", ".join(f"{(rank - 0.5) / self._size!r}::DOUBLE" for rank in ranks)
            return list(self._database.rows(f"SELECT quantile_disc(score, [{shares}]) FROM {self._source}")[0][0])
        running = f"SELECT score, sum(sum(people)) OVER (ORDER BY score) AS place FROM {self._source} GROUP BY score"
        picks = ", ".join(f"min(score) FILTER (place >= {rank})" for rank in ranks)
        return list(self._database.rows(f"SELECT {picks} FROM ({running})")[0])

    def bands(self) -> Bands:
        distinct = self._database.rows(f"SELECT DISTINCT score FROM {self._source} LIMIT {_MOST_EXACT_BANDS + 1}")
        if len(distinct) <= _MOST_EXACT_BANDS:
            scores = sorted(score for (score,) in distinct)
            return Bands(list(map(as_text, scores)), _position(scores[1:]))
        edges = [0.0, *map(float, _TENTHS), 1.0]
        if self._lowest < 0 or self._highest > 1:
            deciles = self._ranked([int(tenth * self._size) + 1 for tenth in _TENTHS])
            edges = [*sorted({self._lowest, *deciles}), self._highest]
        names = [f"{as_text(low)} to under {as_text(high)}" for low, high in pairwise(edges[:-1])]
        last = " to ".join(dict.fromkeys(map(as_text, edges[-2:])))
        return Bands([*names, last], _position(edges[1:-1]))


def as_text(score: float) -> str:
    return repr(score + 0.0).removesuffix(".0")


def as_sql(score: float | Fraction) -> str:
    return f"'{float(score)!r}'::DOUBLE"


def _position(edges: list[float]) -> str:
    return (
        " + ".join(f"(score >= {as_sql(edge)})::INTEGER" for edge in edges) or "CASE WHEN score IS NOT NULL THEN 0 END"
    )
