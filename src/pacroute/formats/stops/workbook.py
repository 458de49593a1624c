"""A plan as a workbook: a summary and a sheet to print for each Pacman, or just the stop list."""

import re
from collections.abc import Sequence
from datetime import timedelta
from itertools import count
from typing import Any, BinaryIO

from openpyxl.styles import PatternFill
from openpyxl.utils import quote_sheetname

from pacroute.formats.registry import PLAN_CATEGORY
from pacroute.formats.stops import STOP_COLUMNS
from pacroute.formats.stops.listing import Cell, entries, extra_names, stop_rows
from pacroute.formats.stops.sheet import BOLD, TITLE, Sheet, saved_workbook
from pacroute.model.plan import Plan, clock_of, way_home_m
from pacroute.model.route import Route
from pacroute.records.briefing import (
    left_out_reason,
    name_column,
    names_of,
    overview,
    route_summary,
    title_of,
)
from pacroute.settings.table import WriteOptions

_ROUTE_HEADER = ("Stop", "Name", "Arrive", "Leave", "Leg (m)", "Lat", "Lon", "Map")
_LEFT_OUT_HEADER = ("Name", "Lat", "Lon", "Map")
_TEAM_HEADER = ("Pacman", "Colour", "Stops", "Distance (m)", "Time", "Done")
_SUMMARY, _LEFT_OUT = "Summary", "Left out"

# What Excel takes as a sheet's name.
_LONGEST_SHEET_NAME_BYTES = 62
_NOT_IN_SHEET_NAME = re.compile(r"[\[\]:*?/\\\x00-\x1f\ufffe\uffff]")

_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,10}|-?(0|[1-9][0-9]{0,6})\.[0-9]{0,7}[1-9]")


def write_stops(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the stop list as one sheet."""
    header, *rows = stop_rows(plan)
    with saved_workbook(stream) as book:
        sheet = Sheet(book, "Stops")
        own = len(STOP_COLUMNS)
        sheet.fill([], header, [[*row[:own], *map(_users_cell, row[own:])] for row in rows])


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the summary, the Pacmans' sheets, and one of the fruits left out."""
    title, names = title_of(plan, options), _sheet_names(plan)
    with saved_workbook(stream) as book:
        book.properties.category = PLAN_CATEGORY
        _add_summary(Sheet(book, _SUMMARY), plan, title, names)
        for route, name in zip(plan.routes, names, strict=True):
            _add_route(Sheet(book, name, route.color), plan, route, title)
        if plan.skipped_fruits:
            _add_left_out(Sheet(book, _LEFT_OUT), plan)


def _add_summary(sheet: Sheet, plan: Plan, title: str, names: Sequence[str]) -> None:
    facts = [[sheet.cell(label, font=BOLD), text] for label, text in overview(plan).items()]
    ends = clock_of(plan).times([route.time_s for route in plan.routes])
    rows = [
        [
            sheet.link(route.pacman.shown_name, location=f"{quote_sheetname(name)}!A1"),
            sheet.cell("", fill=PatternFill("solid", fgColor=route.color[1:])),
            len(route.fruit_indices),
            sheet.cell(route.distance_m, number_format="#,##0"),
            timedelta(seconds=round(route.time_s)),
            end,
        ]
        for route, name, end in zip(plan.routes, names, ends, strict=True)
    ]
    width = len(_TEAM_HEADER) - (clock_of(plan).zone is None)  # else Done would repeat Time
    above = [[sheet.cell(title, font=TITLE)], [], *facts, []]
    sheet.fill(above, _TEAM_HEADER[:width], [row[:width] for row in rows], first_column_chars=22)


def _add_route(sheet: Sheet, plan: Plan, route: Route, title: str) -> None:
    clock, pacman = clock_of(plan), route.pacman
    start, end = clock.times([0, route.time_s])
    home = pacman.lat, pacman.lon
    rows = [["", "Start", "", start, "", *sheet.place(*home)]]
    users = _UsersColumns(plan, _ROUTE_HEADER)
    for stop, fruit_id, name, arrive, leave, lat, lon, extra in entries(plan, route):
        leg = sheet.cell(stop.leg_m, number_format="#,##0")
        own = stop.number, name, arrive, leave, leg, *sheet.place(lat, lon)
        rows.append([*own, *users.cells(fruit_id, extra)])
    if (home_m := way_home_m(route)) is not None:
        leg = sheet.cell(home_m, number_format="#,##0")
        rows.append(["", "Home", end, "", leg, *sheet.place(*home)])
    times = f"Times are in {clock.zone}" if clock.zone else "Times count from the start"
    above = [
        [sheet.cell(pacman.shown_name, font=TITLE)],
        [f"{title}: {route_summary(route)}. {times}."],
        [],
    ]
    sheet.fill(above, [*_ROUTE_HEADER, *users.header], rows)


def _add_left_out(sheet: Sheet, plan: Plan) -> None:
    fruits, users = plan.game.fruits, _UsersColumns(plan, _LEFT_OUT_HEADER)
    names = names_of(fruits)
    rows = [
        [
            names[at],
            *sheet.place(fruits.lat.item(at), fruits.lon.item(at)),
            *users.cells(fruits.ids[at], [cells[at] for cells in fruits.extra.values()]),
        ]
        for at in plan.skipped_fruits
    ]
    above = [[sheet.cell(f"{_LEFT_OUT}: {left_out_reason(plan)}", font=TITLE)], []]
    sheet.fill(above, [*_LEFT_OUT_HEADER, *users.header], rows)


class _UsersColumns:
    """The extra columns, and the ids too where Name shows something else."""

    def __init__(self, plan: Plan, own_header: Sequence[str]) -> None:
        fruits = plan.game.fruits
        self.header = extra_names(plan, own_header)
        self._id_at: slice | None = None
        if fruits.labels is not None:
            self.header = extra_names(plan, (*own_header, "Id"))
            self._id_at = slice(len(self.header), len(self.header) + 1)
        elif name_header := name_column(fruits):  # shown under Name, so the id takes its place
            at = list(fruits.extra).index(name_header)
            self._id_at = slice(at, at + 1)
        if self._id_at:
            self.header[self._id_at] = ["Id"]

    def cells(self, fruit_id: str, extra: list[str]) -> list[Cell]:
        if self._id_at:
            extra[self._id_at] = [fruit_id]
        return list(map(_users_cell, extra))


def _users_cell(text: Any) -> Cell:
    """A number is one if that changes none of its digits: `007` and `1.50` stay text."""
    return float(text) if _PLAIN_NUMBER.fullmatch(text) else str(text)


def _sheet_names(plan: Plan) -> list[str]:
    """The Pacmans' names, as far as Excel takes them, and distinct whatever their letter case."""
    taken, names = {_SUMMARY.lower(), _LEFT_OUT.lower(), "history"}, []
    for route in plan.routes:
        wanted = " ".join(_NOT_IN_SHEET_NAME.sub(" ", route.pacman.shown_name).split())
        for number in count(1):
            ending = f" ({number})" if number > 1 else ""
            fitting = wanted.encode("utf-16-le")[: _LONGEST_SHEET_NAME_BYTES - 2 * len(ending)]
            name = (fitting.decode("utf-16-le", "ignore").strip("' ") or "Pacman") + ending
            if name.casefold() not in taken:
                break
        taken.add(name.casefold())
        names.append(name)
    return names
