"""Which sentences there are, and their order."""

from collections import defaultdict
from dataclasses import dataclass

from sheetaudit.evaluator.records import Quote, Result, Results, in_steps
from sheetaudit.model.keys import FINDINGS, WHOLE_STUDY
from sheetaudit.model.tellings import HEAVIEST, Telling


@dataclass
class Listed:
    tone: str
    finding: Quote


def evaluate(results: Results) -> None:
    candidates: dict[Telling, list[tuple[int, Quote]]] = defaultdict(list)
    for key, (rows, telling) in results.items():
        if isinstance(telling, Telling):
            weights = ((at, row["weight"]) for at, row in enumerate(rows) if row["weight"] is not None)
            candidates[telling] += [(in_steps(min(weight, HEAVIEST), 10), Quote(key, at)) for at, weight in weights]
    listed = [
        Listed(telling.tone.value, quote)
        for telling in sorted(candidates, key=lambda telling: telling.place)
        for _, quote in sorted(candidates[telling], key=lambda pair: -pair[0])[: telling.most]
    ]
    results[FINDINGS] = Result(listed)
    results[WHOLE_STUDY].head["findings"] = len(listed)
