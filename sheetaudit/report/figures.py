"""A number as Excel shows it. IronCalc's own display rounds a half to even and ignores a format's condition."""

import re
from decimal import ROUND_HALF_UP, Decimal

_FORMAT = re.compile(r'(?:\[<(?P<least>[\d.]+)\]"(?P<below>[^"]*)";)?(?P<comma>#,##)?0(?P<places>\.0+)?(?P<percent>%)?')


def shown(value: float, number_format: str) -> str:
    number, form = Decimal(f"{value:.15g}"), _FORMAT.fullmatch(number_format)
    if not form:
        return f"{value:.15g}"
    if form["least"] and number < Decimal(form["least"]):
        return form["below"]
    scaled = number * 100 if form["percent"] else number
    rounded = scaled.quantize(Decimal(f"0{form['places'] or ''}"), ROUND_HALF_UP)
    return format(rounded, "z,f" if form["comma"] else "zf") + (form["percent"] or "")
