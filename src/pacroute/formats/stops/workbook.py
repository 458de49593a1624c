"""A plan as a workbook: a summary and a sheet to print for each Pacman, or just the stop list."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from io import BytesIO
from itertools import count
from textwrap import wrap
from typing import Any, BinaryIO
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.properties import PageSetupProperties

from pacroute.files.escaping import xml_safe
from pacroute.files.limits import COLUMNS, SHEET_CELL_CHARS, SHEET_ROWS
from pacroute.formats.registry import PLAN_CATEGORY
from pacroute.formats.stops import STOP_COLUMNS
from pacroute.formats.stops.listing import Cell, entries, extra_names, stop_rows
from pacroute.formats.table.xlsx_writing import undated
from pacroute.model.clock import clock_text
from pacroute.model.plan import Plan, clock_of, way_home_m
from pacroute.model.route import Route
from pacroute.records.briefing import (
    left_out_reason,
    map_link,
    name_column,
    overview,
    route_summary,
    title_of,
)
from pacroute.settings.table import WriteOptions

_ROUTE_HEADER = ("Stop", "Name", "Arrive", "Leave", "Leg (m)", "Lat", "Lon", "Map")
_TEAM_HEADER = ("Pacman", "Colour", "Stops", "Distance (m)", "Time", "Done")
_SUMMARY, _LEFT_OUT = "Summary", "Left out"

# What Excel takes.
_MOST_LINKS, _LONGEST_SHEET_NAME_BYTES, _FIRST_YEAR, _TALLEST_ROW_PT = 65_000, 62, 1901, 409
_NOT_IN_SHEET_NAME = re.compile(r"[\[\]:*?/\\\x00-\x1f\ufffe\uffff]")

_NARROWEST_CHARS, _WIDEST_CHARS, _MARGIN_CHARS = 6, 45, 3
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,10}|-?(0|[1-9][0-9]{0,6})\.[0-9]{0,7}[1-9]")
_STAMP = re.compile(rb"<dcterms:(created|modified) .*?</dcterms:\1>")
_TITLE, _BOLD = Font(name="Calibri", size=16, bold=True), Font(name="Calibri", size=11, bold=True)
_LINK = Font(name="Calibri", size=11, color="0563C1", underline="single")
_HEADER_FILL = PatternFill("solid", fgColor="E4E8EE")
_RULED = Border(bottom=Side("thin", color="BFC5CE"))
_AS_TEXT = Alignment("left", "top", wrap_text=True, indent=1)
_AS_NUMBER = Alignment("right", "top")
_TITLE_HEIGHT_PT, _LINE_PT = 24, 15


def write_stops(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the stop list as one sheet."""
    header, *rows = stop_rows(plan)
    with _workbook(stream) as book:
        sheet = _Sheet(book, "Stops")
        own = len(STOP_COLUMNS)
        sheet.fill([], header, [[*row[:own], *map(_users_cell, row[own:])] for row in rows])


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the summary, the Pacmans' sheets, and one of the fruits left out."""
    title, names = title_of(plan, options), _sheet_names(plan)
    with _workbook(stream) as book:
        book.properties.category = PLAN_CATEGORY
        _add_summary(_Sheet(book, _SUMMARY), plan, title, names)
        for route, name in zip(plan.routes, names, strict=True):
            _add_route(_Sheet(book, name, route.color), plan, route, title)
        if plan.skipped_fruits:
            _add_left_out(_Sheet(book, _LEFT_OUT), plan)


def _add_summary(sheet: "_Sheet", plan: Plan, title: str, names: Sequence[str]) -> None:
    facts = [[sheet.cell(label, font=_BOLD), text] for label, text in overview(plan).items()]
    ends = clock_of(plan).times([route.time_s for route in plan.routes])
    rows = [
        [
            sheet.link(route.pacman.id, location=f"{quote_sheetname(name)}!A1"),
            sheet.cell("", fill=PatternFill("solid", fgColor=route.color[1:])),
            len(route.fruit_indices),
            sheet.cell(route.distance_m, number_format="#,##0"),
            timedelta(seconds=round(route.time_s)),
            end,
        ]
        for route, name, end in zip(plan.routes, names, ends, strict=True)
    ]
    width = len(_TEAM_HEADER) - (clock_of(plan).zone is None)  # else Done would repeat Time
    above = [[sheet.cell(title, font=_TITLE)], [], *facts, []]
    sheet.fill(above, _TEAM_HEADER[:width], [row[:width] for row in rows], first_column_chars=22)


def _add_route(sheet: "_Sheet", plan: Plan, route: Route, title: str) -> None:
    clock, pacman = clock_of(plan), route.pacman
    start, end = clock.times([0, route.time_s])
    home = pacman.lat, pacman.lon
    rows = [["", "Start", "", start, "", *sheet.place(*home)]]
    users_header = extra_names(plan, _ROUTE_HEADER)
    name_header = name_column(plan.game.fruits)
    name_at = list(plan.game.fruits.extra).index(name_header) if name_header else None
    if name_at is not None:  # shown under Name, so the id takes its place
        users_header[name_at] = "Id"
    for stop, fruit_id, name, arrive, leave, lat, lon, extra in entries(plan, route):
        if name_at is not None:
            extra[name_at] = fruit_id
        leg = sheet.cell(stop.leg_m, number_format="#,##0")
        own = stop.number, name, arrive, leave, leg, *sheet.place(lat, lon)
        rows.append([*own, *map(_users_cell, extra)])
    if (home_m := way_home_m(route)) is not None:
        leg = sheet.cell(home_m, number_format="#,##0")
        rows.append(["", "Home", end, "", leg, *sheet.place(*home)])
    times = f"Times are in {clock.zone}" if clock.zone else "Times count from the start"
    above = [
        [sheet.cell(pacman.id, font=_TITLE)],
        [f"{title}: {route_summary(route)}. {times}."],
        [],
    ]
    sheet.fill(above, [*_ROUTE_HEADER, *users_header], rows)


def _add_left_out(sheet: "_Sheet", plan: Plan) -> None:
    fruits = plan.game.fruits
    rows = [
        [
            fruits.ids[at],
            *sheet.place(fruits.lat.item(at), fruits.lon.item(at)),
            *(_users_cell(cells[at]) for cells in fruits.extra.values()),
        ]
        for at in plan.skipped_fruits
    ]
    header = ("Name", "Lat", "Lon", "Map")
    above = [[sheet.cell(f"{_LEFT_OUT}: {left_out_reason(plan)}", font=_TITLE)], []]
    sheet.fill(above, [*header, *extra_names(plan, header)], rows)


class _Sheet:
    """One table under a few lines, as wide as a page, with its header on every page."""

    def __init__(self, book: Any, name: str, color: str | None = None) -> None:
        self._sheet, self._links = book.create_sheet(name), 0
        self._sheet.sheet_properties.tabColor = color and color[1:]
        self._sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
        self._sheet.page_setup.orientation, self._sheet.page_setup.fitToHeight = "landscape", 0
        self._sheet.oddFooter.center.text = "&A, page &P of &N"

    def cell(self, value: Cell, **looks: Any) -> Any:
        """Text stays text, whatever it begins with."""
        if isinstance(value, datetime):
            value = value.replace(tzinfo=None) if value.year >= _FIRST_YEAR else clock_text(value)
        if isinstance(value, str):
            SHEET_CELL_CHARS.check(len(value := xml_safe(value)))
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
        head = [self.cell(name, font=_BOLD, fill=_HEADER_FILL) for name in header]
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


def _users_cell(text: Any) -> Cell:
    """A number is one if that changes none of its digits: `007` and `1.50` stay text."""
    return float(text) if _PLAIN_NUMBER.fullmatch(text) else str(text)


def _sheet_names(plan: Plan) -> list[str]:
    """The ids, as far as Excel takes them, and distinct whatever their letter case."""
    taken, names = {_SUMMARY.lower(), _LEFT_OUT.lower(), "history"}, []
    for route in plan.routes:
        wanted = " ".join(_NOT_IN_SHEET_NAME.sub(" ", route.pacman.id).split())
        for number in count(1):
            ending = f" ({number})" if number > 1 else ""
            fitting = wanted.encode("utf-16-le")[: _LONGEST_SHEET_NAME_BYTES - 2 * len(ending)]
            name = (fitting.decode("utf-16-le", "ignore").strip("' ") or "Pacman") + ending
            if name.casefold() not in taken:
                break
        taken.add(name.casefold())
        names.append(name)
    return names


@contextmanager
def _workbook(stream: BinaryIO) -> Iterator[Any]:
    """Saved after the block. Without the times that openpyxl stamps, its bytes never vary."""
    book, saved = Workbook(write_only=True), BytesIO()
    book.properties.creator = "pacroute"
    yield book
    book.save(saved)
    with ZipFile(saved) as stamped, ZipFile(stream, "w") as archive:
        for name in stamped.namelist():
            part = stamped.read(name)
            archive.writestr(
                undated(name), _STAMP.sub(b"", part) if name == "docProps/core.xml" else part
            )
