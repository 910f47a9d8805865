"""A written file with its formulas: alone for the engine, then with its results for viewers that do not calculate."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache, partial
from html import escape, unescape
from typing import IO

from sheetaudit.workbook.engine import ERRORS, Calculated, Engine
from sheetaudit.workbook.layout import Book
from sheetaudit.workbook.references import Area, Run
from sheetaudit.workbook.seal import seal
from sheetaudit.workbook.sheet_xml import SheetXml

# Some programs that only read a file show a shared formula in its first cell alone, so a small workbook shares none.
_MOST_SPELLED_OUT = 60_000
_CHART_CACHE = re.compile(r"<c:(num|str)Ref><c:f>([^<]*)</c:f>.*?</c:\1Ref>", re.DOTALL)
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


class Package:
    def __init__(self, parts: Mapping[str, str], book: Book):
        self._parts = parts
        self._sheets = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(book.sheets, 1)}
        self._cells = {
            member: SheetXml(text, sheet)
            for member, text in self._parts.items()
            if (sheet := self._sheets.get(member)) and sheet.styles
        }
        self._shares = book.formula_count > _MOST_SPELLED_OUT
        self.doubtful: list[Area] = []  # cells whose result is spelled like an error

    def without_results(self) -> bytes:
        stored = io.BytesIO()
        with zipfile.ZipFile(stored, "w") as target:
            for member, text in self._parts.items():
                target.writestr(member, self._cells[member].for_the_engine() if member in self._cells else text)
        return stored.getvalue()

    @contextmanager
    def storing_results(self, engine: Engine, stored: IO[bytes]) -> Iterator[None]:
        """The results are read at once. They are compressed into `stored` while the block runs."""
        with zipfile.ZipFile(stored, "w") as target, ThreadPoolExecutor(1) as packer:
            # A small workbook gains little from being squeezed.
            write = partial(target.writestr, compress_type=zipfile.ZIP_DEFLATED, compresslevel=5 if self._shares else 2)
            packed = [
                packer.submit(write, zipfile.ZipInfo(member), self._calculated(member, engine))
                for member in self._parts
            ]
            yield
            for part in packed:
                part.result()
            target.comment = seal(target)

    def _calculated(self, member: str, engine: Engine) -> str:
        if member in self._cells:
            results = partial(self._results, engine, self._sheets[member].name)
            return self._cells[member].with_results(results, self._shares)
        if member.startswith("xl/charts/chart"):
            return _CHART_CACHE.sub(lambda found: _chart_cache(found, engine), self._parts[member])
        return self._parts[member]

    def _results(self, engine: Engine, sheet: str, run: Run) -> Iterator[tuple[str, str]]:
        area = Area(sheet, run.top, run.left, run.height)
        values = engine.column(area)
        if not ERRORS.isdisjoint(values):
            self.doubtful += [area.cell(row) for row, value in enumerate(values) if value in ERRORS]
        return map(_result, values)


@lru_cache(maxsize=1 << 14, typed=True)
def _result(value: Calculated) -> tuple[str, str]:
    return (' t="str"', f"<v>{_text(value)}</v>") if isinstance(value, str) else ("", f"<v>{_number(value)}</v>")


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
