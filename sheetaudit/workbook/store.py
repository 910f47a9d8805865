"""A written file with its formulas: alone for the engine, then with its results for viewers that do not calculate."""

import hashlib
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from html import escape, unescape
from pathlib import Path

from sheetaudit.workbook.engine import ERRORS, Calculated, Engine
from sheetaudit.workbook.formula_cells import Endings, with_formulas
from sheetaudit.workbook.layout import Book, Sheet
from sheetaudit.workbook.references import Area, Run

# Some programs that only read a file show a shared formula in its first cell alone, so a small workbook shares none.
_MOST_SPELLED_OUT = 20_000
_CHART_CACHE = re.compile(r"<c:(num|str)Ref><c:f>([^<]*)</c:f>.*?</c:\1Ref>", re.DOTALL)
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


class Package:
    def __init__(self, written: bytes, book: Book):
        self._written = written
        self._sheets = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(book.sheets, 1)}
        self._shares = book.formula_count > _MOST_SPELLED_OUT
        self.doubtful: list[Area] = []  # cells whose result is spelled like an error

    def without_results(self) -> bytes:
        # The engine prints a warning for a cell with no value.
        return self._filled(lambda sheet: lambda run, tags: (f">{tag}<v>0</v>" for tag in tags), None)

    def with_results(self, engine: Engine) -> bytes:
        return self._filled(lambda sheet: partial(self._results, engine, sheet), engine)

    def _results(self, engine: Engine, sheet: Sheet, run: Run, tags: Iterator[str]) -> list[str]:
        area = Area(sheet.name, run.top, run.left, run.height)
        values = engine.column(area)
        if not ERRORS.isdisjoint(values):
            self.doubtful += [area.cell(row) for row, value in enumerate(values) if value in ERRORS]
        return [
            f' t="str">{tag}<v>{_text(value)}</v>' if isinstance(value, str) else f">{tag}<v>{_number(value)}</v>"
            for tag, value in zip(tags, values, strict=True)
        ]

    def _filled(self, endings: Callable[[Sheet], Endings], engine: Engine | None) -> bytes:
        stored = io.BytesIO()
        method = zipfile.ZIP_DEFLATED if engine else zipfile.ZIP_STORED
        with (
            zipfile.ZipFile(io.BytesIO(self._written)) as source,
            zipfile.ZipFile(stored, "w") as target,
            ThreadPoolExecutor(1) as packer,  # compresses one part while the next is filled in
        ):
            packed = []
            for member in source.infolist():
                text = source.read(member).decode()
                if (sheet := self._sheets.get(member.filename)) and sheet.runs:
                    text = with_formulas(text, sheet.runs, endings(sheet), self._shares)
                elif engine and member.filename.startswith("xl/charts/chart"):
                    text = _CHART_CACHE.sub(lambda found: _chart_cache(found, engine), text)
                packed.append(packer.submit(target.writestr, member, text, method, 5))
            for part in packed:
                part.result()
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


@lru_cache(maxsize=1024)
def _text(value: Calculated) -> str:
    return _LOOKS_ESCAPED.sub("_x005F_", escape(str(value), quote=False)) if value else ""


def _number(value: Calculated) -> str:
    return repr(value).removesuffix(".0") if value else "0"
