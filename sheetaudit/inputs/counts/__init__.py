"""Tables in which a row counts a group's people."""

from sheetaudit.inputs.counts.layout import holds_counts
from sheetaudit.inputs.counts.tally import read_counts

__all__ = ["holds_counts", "read_counts"]
