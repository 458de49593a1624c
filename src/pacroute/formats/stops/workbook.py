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
    overview,
    route_summary,
    title_of,
)
from pacroute.settings.table import WriteOptions

_ROUTE_HEADER = ("Stop", "Name", "Arrive", "Leave", "Leg (m)", "Lat", "Lon", "Map")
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
    above = [[sheet.cell(title, font=TITLE)], [], *facts, []]
    sheet.fill(above, _TEAM_HEADER[:width], [row[:width] for row in rows], first_column_chars=22)


def _add_route(sheet: Sheet, plan: Plan, route: Route, title: str) -> None:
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
        [sheet.cell(pacman.id, font=TITLE)],
        [f"{title}: {route_summary(route)}. {times}."],
        [],
    ]
    sheet.fill(above, [*_ROUTE_HEADER, *users_header], rows)


def _add_left_out(sheet: Sheet, plan: Plan) -> None:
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
    above = [[sheet.cell(f"{_LEFT_OUT}: {left_out_reason(plan)}", font=TITLE)], []]
    sheet.fill(above, [*header, *extra_names(plan, header)], rows)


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
