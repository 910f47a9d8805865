"""Model."""

from sheetaudit.model.counts import BlockKind

PERIODS = BlockKind("periods")
