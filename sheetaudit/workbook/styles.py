"""The look of a workbook. A cell's style is a few of these words, later ones winning."""

from typing import Any

INK, GRAY, NAVY, RED = "#1F2933", "#5F6B76", "#24405E", "#A8271B"
RULE, PALE, AMBER, OCHRE = "#D5DAE0", "#EEF1F5", "#E09A1B", "#8A5A00"
SERIES = ("#24405E", "#4F86B8", "#4F8A7B", "#8A6FA8", "#7C858E", "#B08D3C", "#9FBBD4", "#7A5C44")
FONT = {"font_name": "Calibri", "font_size": 10, "font_color": INK, "valign": "vcenter"}


def _number(pattern: str) -> dict[str, Any]:
    # Words stand where a number is undefined, and must not be cut off.
    return {"num_format": pattern, "align": "right", "shrink": True}


_HEAD = {"bold": True, "text_wrap": True, "align": "right", "left": 1, "left_color": "#FFFFFF"}
_WORDS: dict[str, dict[str, Any]] = {
    "text": {"text_wrap": True},
    "small": {"text_wrap": True, "font_size": 9, "indent": 1},
    "piece": {"font_size": 9, "font_color": GRAY, "align": "left"},
    "record": {"font_size": 8, "font_color": GRAY},
    "aside": {"font_color": GRAY, "font_size": 9, "indent": 1},
    "word": {"align": "right", "shrink": True},
    "count": _number("#,##0"),
    "index": _number("0"),
    "amount": _number("#,##0.0"),
    "decimal": _number("#,##0.00"),
    "ratio": _number("#,##0.000"),
    "share": _number("0%"),
    "percent": _number("0.0%"),
    "percent2": _number("0.00%"),
    "p": _number('[<0.0001]"< 0.0001";0.0000'),
    "weight": _number("0.0E+00;;"),
    "general": _number("General"),
    "title": {"font_size": 16, "bold": True, "font_color": NAVY},
    "heading": {"font_size": 12, "bold": True, "font_color": NAVY, "text_wrap": True},
    "note": {"text_wrap": True, "font_color": GRAY, "font_size": 9},
    "status": {"text_wrap": True, "bg_color": PALE, "indent": 1},
    "strong": {"bold": True},
    "gray": {"font_color": GRAY},
    "head": _HEAD | {"font_color": "#FFFFFF", "bg_color": NAVY},
    "workhead": _HEAD | {"bg_color": RULE},
    "left": {"align": "left"},
    "indented": {"indent": 1},
    "row": {"bottom": 1, "bottom_color": RULE},
    "verdict": {"text_wrap": True, "font_size": 12, "bold": True, "indent": 1, "left": 5, "left_color": NAVY},
    "sentence": {"text_wrap": True, "indent": 1, "bottom": 2, "bottom_color": "#FFFFFF"},
    "centered": {"align": "center"},
    "total": {"bold": True, "bg_color": PALE},
    "link": {"font_color": "#1A5FA8", "underline": 1},
    "typed": {"num_format": "@"},
    "input": {"locked": False, "font_color": "#0B3FA8", "bg_color": "#FFF9E3", "border": 1, "border_color": RULE},
}

HIGHLIGHTS: dict[str, dict[str, Any]] = {
    "flag": {"font_color": OCHRE, "bold": True},
    "alarm": {"font_color": RED, "bg_color": "#FBEDEA"},
    "noted": {"bg_color": PALE},
    "problem": {"font_color": "#FFFFFF", "bg_color": RED, "bold": True},
    "void": {"font_color": "#A0A7AE", "font_strikeout": True},
    "quiet": {"font_color": GRAY},
    "fine": {"num_format": "0.00%"},
    "nearly": {"num_format": "0.000000"},
}

_WHOLE = {"validate": "integer", "criteria": ">=", "value": 0, "error_message": "Type a whole number, 0 or more."}
_SHARE = {"validate": "decimal", "criteria": "between", "minimum": 0, "maximum": 1}
_SHARE |= {"error_message": "Type a share between 0% and 100%."}
VALIDATIONS: dict[str, dict[str, Any]] = {"count": _WHOLE, "share": _SHARE, "percent": _SHARE, "percent2": _SHARE}


def properties(style: str) -> dict[str, Any]:
    merged = dict(FONT)
    for word in style.split():
        merged |= _WORDS[word]
    return merged
