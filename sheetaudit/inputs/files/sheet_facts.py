"""What a spreadsheet's XML says of a sheet, beyond its values."""

import posixpath
import re
import zipfile
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from xlsxwriter.utility import xl_cell_to_rowcol

_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row [^>]*hidden="(?:1|true)"')
_FORMULA_CELL = re.compile(
    rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+\d+)"[^>/]*>\s*<(?:\w+:)?f\b(?:[^>]*/>|.*?</(?:\w+:)?f>)\s*'
    rb"(<(?:\w+:)?v>[^<]*)?",
    re.DOTALL,
)
_HIDDEN_IN_ODS = re.compile(rb'<table:table-row [^>]*table:visibility="(?:collapse|filter)"')


class SheetFacts(NamedTuple):
    hidden_rows: int = 0
    uncalculated: tuple[tuple[int, int], ...] = ()


def sheet_facts(path: Path, sheet: str) -> SheetFacts:
    if not zipfile.is_zipfile(path):
        return SheetFacts()
    with zipfile.ZipFile(path) as archive:
        if "content.xml" in archive.namelist():
            return SheetFacts(len(_HIDDEN_IN_ODS.findall(archive.read("content.xml"))))
        if "xl/workbook.xml" not in archive.namelist():
            return SheetFacts()
        xml = archive.read(_part_of(archive, sheet))
    hidden = len(_HIDDEN_ROW.findall(xml)) if b"hidden=" in xml else 0
    return SheetFacts(hidden, _uncalculated(xml) if b"f>" in xml else ())


def _part_of(archive: zipfile.ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    attributes = next(each.attrib for each in sheets if each.get("name") == sheet)
    link = next(value for key, value in attributes.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _uncalculated(xml: bytes) -> tuple[tuple[int, int], ...]:
    """Every formula, if none has a value but 0. Otherwise those with no value at all."""
    formulas = _FORMULA_CELL.findall(xml)
    has_results = any(value.partition(b">")[2] not in (b"", b"0") for _, value in formulas)
    return tuple(xl_cell_to_rowcol(address.decode()) for address, value in formulas if not (has_results and value))
