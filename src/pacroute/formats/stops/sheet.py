"""Tables that print well, in a workbook whose bytes never vary."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from io import BytesIO
from textwrap import wrap
from typing import Any, BinaryIO
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.properties import PageSetupProperties

from pacroute.files.escaping import sheet_safe
from pacroute.files.limits import COLUMNS, SHEET_CELL_CHARS, SHEET_ROWS
from pacroute.formats.stops.listing import Cell
from pacroute.formats.table.xlsx_writing import undated
from pacroute.model.clock import clock_text
from pacroute.records.briefing import (
    map_link,
)

# What Excel takes.
_MOST_LINKS, _FIRST_YEAR, _TALLEST_ROW_PT = 65_000, 1901, 409

_NARROWEST_CHARS, _WIDEST_CHARS, _MARGIN_CHARS = 6, 45, 3
_STAMP = re.compile(rb"<dcterms:(created|modified) .*?</dcterms:\1>")
TITLE, BOLD = Font(name="Calibri", size=16, bold=True), Font(name="Calibri", size=11, bold=True)
_LINK = Font(name="Calibri", size=11, color="0563C1", underline="single")
_HEADER_FILL = PatternFill("solid", fgColor="E4E8EE")
_RULED = Border(bottom=Side("thin", color="BFC5CE"))
_AS_TEXT = Alignment("left", "top", wrap_text=True, indent=1)
_AS_NUMBER = Alignment("right", "top")
_TITLE_HEIGHT_PT, _LINE_PT = 24, 15


@contextmanager
def saved_workbook(stream: BinaryIO, credit: str) -> Iterator[Any]:
    """Saved after the block. Without the times that openpyxl stamps, its bytes never vary."""
    book, saved = Workbook(write_only=True), BytesIO()
    book.properties.creator, book.properties.description = "pacroute", credit or None
    yield book
    book.save(saved)
    with ZipFile(saved) as stamped, ZipFile(stream, "w") as archive:
        for name in stamped.namelist():
            part = stamped.read(name)
            archive.writestr(
                undated(name), _STAMP.sub(b"", part) if name == "docProps/core.xml" else part
            )


class Sheet:
    """One table under a few lines, as wide as a page, with its header on every page."""

    def __init__(self, book: Any, name: str, color: str | None = None) -> None:
        self._sheet, self._links = book.create_sheet(name), 0
        self._sheet.sheet_properties.tabColor = color and color[1:]
        self._sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
        self._sheet.page_setup.orientation, self._sheet.page_setup.fitToHeight = "landscape", 0
        self._sheet.oddFooter.center.text = "&A, page &P of &N"
        if credit := book.properties.description:  # a sheet is printed on its own
            self._sheet.oddFooter.center.text += f"\n{credit}"

    def cell(self, value: Cell, **looks: Any) -> Any:
        """Text stays text, whatever it begins with."""
        if isinstance(value, datetime):
            value = value.replace(tzinfo=None) if value.year >= _FIRST_YEAR else clock_text(value)
        if isinstance(value, str):
            SHEET_CELL_CHARS.check(len(value := sheet_safe(value)))
        cell = WriteOnlyCell(self._sheet, None if value == "" else value)
        if isinstance(value, str) and value:
            cell.data_type, cell.quotePrefix = "s", value[0] in "=+-@"
        for name, look in looks.items():
            setattr(cell, name, look)
        return cell

    def link(self, text: str, **destination: str) -> Any:
        """A cell that leads to a `target` address, or to a `location` in the workbook."""
        self._links += 1
        if self._links > _MOST_LINKS:
            return destination.get("target", text)
        return self.cell(text, font=_LINK, hyperlink=Hyperlink(ref="", **destination))

    def place(self, lat: float, lon: float) -> list[Any]:
        """The cells of Lat, Lon and Map."""
        degrees = [self.cell(each, number_format="0.000000") for each in (lat, lon)]
        return [*degrees, self.link("Map", target=map_link(lat, lon))]

    def fill(
        self,
        above: Sequence[Sequence[Any]],
        header: Sequence[Any],
        rows: Sequence[Sequence[Any]],
        first_column_chars: int = 0,
    ) -> None:
        """Write it all. Rows hold values or cells."""
        SHEET_ROWS.check(len(above) + 1 + len(rows))
        COLUMNS.check(len(header))
        sheet, line = self._sheet, len(above) + 1
        head = [self.cell(name, font=BOLD, fill=_HEADER_FILL) for name in header]
        padded = ([*row, *[""] * (len(header) - len(row))] for row in rows)
        table = [head, *([self._as_cell(each) for each in row] for row in padded)]
        for index, column in enumerate(zip(*table, strict=True), 1):
            chars = max(map(_shown_chars, column))
            chars = max(
                chars + _MARGIN_CHARS, first_column_chars if index == 1 else _NARROWEST_CHARS
            )
            sheet.column_dimensions[get_column_letter(index)].width = min(chars, _WIDEST_CHARS)
            is_text = any(cell.data_type == "s" for cell in column[1:])
            for cell in column:
                cell.alignment, cell.border = _AS_TEXT if is_text else _AS_NUMBER, _RULED
        for number, row in enumerate(table, line):  # LibreOffice would not fit them on its own
            if (lines := max(map(_shown_lines, row))) > 1:
                sheet.row_dimensions[number].height = min(lines * _LINE_PT, _TALLEST_ROW_PT)
        sheet.print_title_rows = f"{line}:{line}"
        if above:
            sheet.row_dimensions[1].height = _TITLE_HEIGHT_PT
        if line < 5:  # more lines would fill a phone's screen
            sheet.freeze_panes = f"A{line + 1}"
        for row in (*([self._as_cell(each) for each in row] for row in above), *table):
            sheet.append(row)
        sheet.close()

    def _as_cell(self, value: Any) -> Any:
        return self.cell(value) if isinstance(value, Cell | int) else value


def _shown_chars(cell: Any) -> int:
    if isinstance(cell.value, float):
        return 11 if cell.number_format == "0.000000" else min(len(f"{cell.value:g}"), 11)
    return max(map(len, str(cell.value or "").splitlines()), default=0)


def _shown_lines(cell: Any) -> int:
    lines = cell.value.splitlines() if isinstance(cell.value, str) else ()
    return sum(len(wrap(line, _WIDEST_CHARS - _MARGIN_CHARS)) or 1 for line in lines)
