"""A laid-out book as the parts of an .xlsx file, with one cell of each kind. sheet_xml.py adds the others."""

import io
from collections.abc import Callable
from functools import cache
from typing import Any

import xlsxwriter
from xlsxwriter.packager import Packager

from sheetaudit.workbook import charts, geometry, styles
from sheetaudit.workbook.layout import Book, Sheet
from sheetaudit.workbook.references import resolve, sheet_prefix
from sheetaudit.workbook.sheet_xml import originals

Formats = Callable[[str], Any]
_ALLOWED = dict.fromkeys(("format_cells", "format_columns", "format_rows", "autofilter", "objects"), True)
_LETTER_PAPER = 1


class _Unzipped(Packager):  # type: ignore[misc]
    """Keeps the parts, which XlsxWriter would compress only for them to be unpacked again."""

    def _create_package(self) -> list[Any]:
        self.parts = {name: text.getvalue() for text, name, _ in super()._create_package()}
        return []


def write(book: Book) -> dict[str, str]:
    """The text of each part, by its name in the package."""
    workbook, packager = xlsxwriter.Workbook(io.BytesIO(), {"in_memory": True}), _Unzipped()
    workbook._get_packager = lambda: packager
    workbook.set_properties({"title": book.title, "comments": "Built by sheetaudit"})
    formats = cache(lambda style: workbook.add_format(styles.properties(style)))
    pages = [workbook.add_worksheet(sheet.name) for sheet in book.sheets]
    for sheet, page in zip(book.sheets, pages, strict=True):
        if sheet.is_for_pasting:
            _set_up_for_pasting(page)
            continue
        _write_cells(sheet, page, formats)
        _size(sheet, page)
        _validate(sheet, page)
        _set_up(sheet, page)
        for (condition, scope, area), style in sheet.highlights:
            look = workbook.add_format(styles.HIGHLIGHTS[style])
            rule = {
                "type": "formula",
                "criteria": resolve(condition, scope, area.cell(0)).first,
                "format": look,
            }
            _must(page.conditional_format(*area.corners, rule))
        for row, chart in sheet.charts.items():
            drawn = charts.draw(workbook, chart)
            drawn.set_size(geometry.chart_size(sheet))
            _must(page.insert_chart(row, 0, drawn, {"description": chart.description, "object_position": 2}))
    for name, area in (book.bookmarks | book.defined).items():
        _must(workbook.define_name(name, f"={sheet_prefix(area.sheet)}{area.absolute}"))
    workbook.close()
    return packager.parts


def _must(status: int | None) -> None:
    """XlsxWriter reports failure by a return value."""
    if status:
        raise RuntimeError(f"XlsxWriter refused part of the workbook (status {status}).")


def _write_cells(sheet: Sheet, page: Any, formats: Formats) -> None:
    for row, left in sheet.spans:
        right = sheet.right_edge((row, left))
        if right > left:
            _must(page.merge_range(row, left, row, right, "", formats(sheet.styles[row, left])))
    for at, target in sheet.links.items():
        address = f"internal:{sheet_prefix(target.sheet)}{target.absolute.replace('$', '')}"
        _must(page.write_url(*at, address, formats(sheet.styles[at]), sheet.values[at]))
    for (value, style), at in originals(sheet).items():
        if value is None or value == "":
            _must(page.write_blank(*at, None, formats(style)))
        elif isinstance(value, str):
            _must(page.write_string(*at, value, formats(style)))
        else:
            _must(page.write_number(*at, value, formats(style)))


def _size(sheet: Sheet, page: Any) -> None:
    if not sheet.fits_typing:
        page.set_default_row(geometry.ROW_POINTS)
    for column, width in sheet.widths.items():
        page.set_column(column, column, width)
    heights = geometry.row_heights(sheet)
    for row, height in heights.items():
        page.set_row(row, height)
    page.set_h_pagebreaks(geometry.page_breaks(sheet, heights))


def _validate(sheet: Sheet, page: Any) -> None:
    runs: list[tuple[str, list[int]]] = []
    for column, row in sorted((at[1], at[0]) for at in sheet.values if sheet.is_input(at)):
        kind = sheet.styles[row, column].split()[0]
        if runs and runs[-1][0] == kind and runs[-1][1][2:] == [row - 1, column]:
            runs[-1][1][2] = row
        elif kind in styles.VALIDATIONS:
            runs.append((kind, [row, column, row, column]))
    for kind, corners in runs:
        _must(page.data_validation(*corners, dict(styles.VALIDATIONS[kind])))
    for at, listed in sheet.choices.items():
        rule = {"validate": "list", "source": f"={listed.absolute}", "error_message": "Pick one from the list."}
        _must(page.data_validation(*at, *at, rule))


def _set_up_for_pasting(page: Any) -> None:
    page.set_tab_color(styles.AMBER)
    page.set_column(0, 25, 16)
    page.fit_to_pages(1, 0)
    prompt = {"input_title": "Paste here", "input_message": "With the header row. The file then holds people's rows."}
    _must(page.data_validation(0, 0, 0, 0, {"validate": "any", **prompt}))


def _set_up(sheet: Sheet, page: Any) -> None:
    page.hide_gridlines(2)
    page.set_tab_color(styles.RULE if sheet.workings else styles.NAVY)
    page.protect("", _ALLOWED)
    if any(sheet.frozen):
        page.freeze_panes(*sheet.frozen)
    if sheet.filtered:
        page.autofilter(*sheet.filtered.corners)
    if sheet.repeated_row is not None:
        page.repeat_rows(sheet.repeated_row)
    if not sheet.portrait:
        page.set_landscape()
    page.set_paper(_LETTER_PAPER)
    page.set_margins(*geometry.MARGINS)
    page.print_area(*sheet.printed.corners)
    page.fit_to_pages(1, int(sheet.one_page))
    if sheet.printed_title:
        page.set_header(f"&L&B&14{sheet.printed_title}", {"margin": geometry.TITLE_MARGIN})
    page.set_footer("&L&8&A&R&8Page &P of &N" if sheet.numbered else "&L&8&A")
