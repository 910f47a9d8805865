"""Model."""

from sheetaudit.model.counts import BlockKind

AVAILABILITY = BlockKind("availability")
