"""Native charts, which follow their cells."""

from typing import Any

from sheetaudit.workbook import styles
from sheetaudit.workbook.layout import Chart
from sheetaudit.workbook.references import Area, sheet_prefix

_FONT = {"name": "Calibri", "size": 9, "color": styles.INK}
_MOST_LABELS = 16
_THRESHOLD = {"color": styles.AMBER, "width": 2, "dash_type": "dash"}
_MARKERS = ("circle", "square", "diamond", "triangle")  # to tell series apart in black and white


def draw(workbook: Any, chart: Chart) -> Any:
    drawn = _with_lines(workbook, chart) if chart.lines else _with_series(workbook, chart)
    _dress(drawn, chart)
    return drawn


def _with_lines(workbook: Any, chart: Chart) -> Any:
    drawn = workbook.add_chart({"type": "line"})
    paths = []
    for number, series in enumerate(chart.series):
        data = {"name": _cells(series.name), "categories": _cells(chart.categories), "values": _cells(series.values)}
        if series.role == "line":
            drawn.add_series(data | {"line": _THRESHOLD, "marker": {"type": "none"}})
            continue
        color = styles.OCHRE if series.role == "flagged" else styles.SERIES[number % len(styles.SERIES)]
        line, paint = {"color": color, "width": 1.5}, {"color": color}
        marker = {"type": _MARKERS[number % len(_MARKERS)], "size": 7, "fill": paint, "border": paint}
        is_joined = series.path == series.values
        drawn.add_series(data | {"marker": marker, "line": line if is_joined else paint | {"none": True}})
        if series.path and not is_joined:
            paths.append(data | {"values": _cells(series.path), "line": line, "marker": {"type": "none"}})
    for path in paths:
        drawn.add_series(path)
    return drawn


def _with_series(workbook: Any, chart: Chart) -> Any:
    drawn = workbook.add_chart({"type": "bar" if chart.horizontal else "column"})
    bars = [series for series in chart.series if series.role != "line"]
    labeled = chart.categories.height * (1 if chart.overlapping else len(bars)) <= _MOST_LABELS
    # A chart draws words as zero. Zero gets no label, so that "undefined" never reads as 0.
    labels = {"value": labeled, "num_format": f"{chart.number_format};;;", "font": _FONT}
    if not chart.horizontal:  # clear of the threshold's line
        labels |= {"position": "inside_base", "font": _FONT | {"color": "#FFFFFF", "bold": True}}
    for number, series in enumerate(chart.series):
        data = {"name": _cells(series.name), "categories": _cells(chart.categories), "values": _cells(series.values)}
        if series.role == "line":
            line = workbook.add_chart({"type": "line"})
            line.add_series(data | {"line": _THRESHOLD})
            drawn.combine(line)
        else:
            color = styles.OCHRE if series.role == "flagged" else styles.SERIES[number % len(styles.SERIES)]
            look = {"fill": {"color": color}, "gap": 70, "overlap": 100 if chart.overlapping else 0}
            drawn.add_series(data | look | ({"data_labels": labels} if labeled else {}))
    return drawn


def _dress(drawn: Any, chart: Chart) -> None:
    grid = {"visible": True, "line": {"color": styles.PALE}}
    values = {
        "min": 0,
        "max": chart.highest,
        "num_font": _FONT,
        "num_format": chart.number_format,
        "major_gridlines": grid,
    }
    values |= {"line": {"none": True}, "visible": not chart.horizontal}
    categories = {"num_font": _FONT, "line": {"color": styles.RULE}, "reverse": chart.horizontal}
    drawn.set_x_axis(values if chart.horizontal else categories)
    drawn.set_y_axis(categories if chart.horizontal else values)
    drawn.set_title({"name": chart.title, "name_font": _FONT | {"size": 11, "bold": True, "color": styles.NAVY}})
    legend: dict[str, Any] = {"position": "bottom", "font": _FONT}
    if paths := list(range(len(chart.series), len(drawn.series))):  # they come last, and repeat a name
        legend["delete_series"] = paths
    drawn.set_legend(legend if len(chart.series) > 1 else {"none": True})
    drawn.set_chartarea({"border": {"color": styles.RULE}})


def _cells(area: Area) -> str:
    return f"={sheet_prefix(area.sheet)}{area.absolute}"
