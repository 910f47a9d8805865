"""Row heights, chart sizes and page breaks."""

import math
from functools import cache
from itertools import pairwise

from sheetaudit.workbook import styles
from sheetaudit.workbook.layout import CHART_ROWS, Sheet

ROW_POINTS = 16.5
MARGINS = (0.5, 0.5, 0.6, 0.7)  # inches: left, right, top, bottom
TITLE_MARGIN = 0.3
_LINE_POINTS, _TALLEST_ROW = 13, 409
_POINTS_PER_PIXEL = 0.75


def row_heights(sheet: Sheet) -> dict[int, float]:
    """Spreadsheets do not refit a row when a formula's text grows, so each gets the room that it may need."""

    @cache
    def points(left: int, right: int, style: str, length: int) -> float:
        look = styles.properties(style)
        characters = sum(sheet.widths.get(column, 8) for column in range(left, right + 1)) - look.get("indent", 0)
        per_line = characters * (1.05 if look.get("bold") else 1.12) * 11 / look["font_size"] - 1
        lines = math.ceil(length / max(per_line, 4)) if look.get("text_wrap") else 1
        return float(min(_TALLEST_ROW, lines * _LINE_POINTS * look["font_size"] / 10 + 3.5))

    heights: dict[int, float] = {}
    cells = [(at, 1, length) for at, length in sheet.lengths.items()]
    for at, rows, length in [
        *cells,
        *(((area.top, area.left), area.height, length) for area, length in sheet.run_lengths),
    ]:
        height = points(at[1], sheet.right_edge(at), sheet.style_at(at), length)
        for row in range(at[0], at[0] + rows):
            if height > heights.get(row, ROW_POINTS):
                heights[row] = height
    return heights


def chart_size(sheet: Sheet) -> dict[str, float]:
    height = (CHART_ROWS - 0.5) * ROW_POINTS / _POINTS_PER_PIXEL
    return {"width": min(_pixels(sheet, sheet.last_text_column) - 4, 1100), "height": height}


def page_breaks(sheet: Sheet, heights: dict[int, float]) -> list[int]:
    """A section that would be cut in two starts a new page."""
    if sheet.one_page:
        return []
    width, height = (8.5, 11) if sheet.portrait else (11, 8.5)
    scale = min(1, (width - sum(MARGINS[:2])) * 72 / (_pixels(sheet, sheet.last_column) * _POINTS_PER_PIXEL))
    room = (height - sum(MARGINS[2:])) * 72 / scale
    end = sheet.printed_rows or sheet.row
    breaks, used = [], 0.0
    for start, stop in pairwise([0, *(row for row in sheet.sections if row < end), end]):
        needed = sum(heights.get(row, ROW_POINTS) for row in range(start, stop))
        # The title is not left alone on a page.
        if used + needed > room and used > room / 5:
            breaks.append(start)
            used = 0
        used = min(used + needed, room)  # where a section runs over a page, programs differ on where it ends
    return breaks


def _pixels(sheet: Sheet, last: int) -> float:
    return sum(7 * sheet.widths.get(column, 8) + 5 for column in range(last + 1))
