"""Sizes past which input is refused."""

GROUPS = 500
STAGES = 20
STRATA = 5_000
FORMULAS = 2_000_000
UNPACKED_BYTES = 2 * 1024**3
LABEL_LENGTH = 200
# Spreadsheets keep 15 digits, and sums of counts must stay whole within them.
COUNT = 10**12
# Text or a mean score of fewer people than this could point to one of them.
FEW_PEOPLE = 5
