"""Storing the engine's results beside the formulas, so that viewers which do not calculate show them.

The results go into the very file that the engine calculated, which is also quicker than writing it twice.
"""

import hashlib
import io
import re
import zipfile
from html import escape, unescape
from pathlib import Path

from sheetaudit.workbook.engine import Calculated, Engine
from sheetaudit.workbook.layout import Book, Sheet
from sheetaudit.workbook.references import Area

_FORMULA_CELL = re.compile(r"(><f>[^<]*</f>)<v>0</v>")
_CHART_CACHE = re.compile(r"<c:(num|str)Ref><c:f>([^<]*)</c:f>.*?</c:\1Ref>", re.DOTALL)
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def with_results(draft: bytes, book: Book, engine: Engine) -> bytes:
    sheets = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(book.sheets, 1)}
    stored = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(draft)) as source, zipfile.ZipFile(stored, "w") as target:
        for member in source.infolist():
            text = source.read(member).decode()
            if member.filename in sheets:
                text = _fill_cells(text, sheets[member.filename], engine)
            elif member.filename.startswith("xl/charts/chart"):
                text = _CHART_CACHE.sub(lambda found: _chart_cache(found, engine), text)
            target.writestr(member, text, zipfile.ZIP_DEFLATED, 3)
        target.comment = _seal(target)
    return stored.getvalue()


def is_untouched(path: Path) -> bool:
    """Whether sheetaudit wrote this file and no program has saved it since."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _seal(archive)
    except zipfile.BadZipFile:
        return False


def _seal(archive: zipfile.ZipFile) -> bytes:
    contents = repr([(member.filename, member.CRC) for member in archive.infolist()])
    return b"sheetaudit " + hashlib.sha256(contents.encode()).hexdigest().encode()


def _fill_cells(xml: str, sheet: Sheet, engine: Engine) -> str:
    pieces = _FORMULA_CELL.split(xml)
    values = (engine.value(sheet.name, row, column) for row, column in sorted(sheet.formulas))
    pieces[1::2] = [
        f' t="str"{formula}<v>{_text(value)}</v>' if isinstance(value, str) else f"{formula}<v>{_number(value)}</v>"
        for formula, value in zip(pieces[1::2], values, strict=True)
    ]
    return "".join(pieces)


def _chart_cache(found: re.Match[str], engine: Engine) -> str:
    area = Area.parse(unescape(found[2]))
    assert area, found[2]
    is_values = found.string.endswith("<c:val>", 0, found.start())
    kind, spell = ("num", _number) if is_values else ("str", _text)
    points = "".join(
        f'<c:pt idx="{index}"><c:v>{spell(value)}</c:v></c:pt>'
        for index, value in enumerate(engine.column(area))
        if not (is_values and isinstance(value, str))
    )
    cache = f'<c:{kind}Cache><c:ptCount val="{area.height}"/>{points}</c:{kind}Cache>'
    return f"<c:{kind}Ref><c:f>{found[2]}</c:f>{cache}</c:{kind}Ref>"


def _text(value: Calculated) -> str:
    return _LOOKS_ESCAPED.sub("_x005F_", escape(str(value), quote=False)) if value else ""


def _number(value: Calculated) -> str:
    return repr(value).removesuffix(".0") if value else "0"
