"""How a kind of sentence is described."""

from collections.abc import Sequence
from typing import NamedTuple

from sheetaudit.model.tellings import HEAVIEST, Telling
from sheetaudit.sheets.catalog.phrases import sort_key
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.wording import Wording, if_number


class Finding(NamedTuple):
    """A sentence for each row of a table where `when` holds. The weightiest of its kind are told."""

    telling: Telling
    when: str
    weight: str
    words: Wording
    figures: Sequence[Field] = ()  # that only this sentence uses

    def fields(self) -> list[Field]:
        key = sort_key(f"MIN({{weight}},{HEAVIEST})", 10)
        return [
            Field("sentence", "Sentence", style="piece", wording=if_number("weight", self.words)),
            *workings(
                Field("weight", "Weight", self.weight, "amount", guard=self.when),
                Field("key", "Sort key", key, "index", guard="ISNUMBER({weight})"),
                self.figures,
            ),
        ]
