"""Model."""

from sheetaudit.model.counts import BlockKind

MARKS = BlockKind("marks")
