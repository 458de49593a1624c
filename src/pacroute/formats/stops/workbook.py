"""A plan as a workbook: a summary and a sheet to print for each Pacman, or just the stop list."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import count, islice
from typing import Any, BinaryIO

from openpyxl.styles import PatternFill
from openpyxl.utils import quote_sheetname

from pacroute.formats.registry import PLAN_CATEGORY
from pacroute.formats.stops.listing import Cell, entries, extra_names, own_columns, stop_rows
from pacroute.formats.stops.sheet import BOLD, TITLE, Sheet, saved_workbook
from pacroute.model.plan import Plan, clock_of, credit_of, last_leg_m
from pacroute.model.route import Route
from pacroute.records.briefing import (
    left_out_reasons,
    name_column,
    names_of,
    overview,
    route_summary,
    title_of,
)
from pacroute.records.rule_words import rule_label, rule_text
from pacroute.records.trips import trip_count
from pacroute.settings.table import WriteOptions

_ROUTE_HEADER = (
    "Trip", "Stop", "Name", "Arrive", "Wait", "Begin", "Leave", "Leg (m)", "Lat", "Lon", "Map",
)  # fmt: skip
_LEFT_OUT_HEADER = ("Name", "Reason", "Lat", "Lon", "Map")
_TEAM_HEADER = ("Pacman", "Colour", "Stops", "Trips", "Distance (m)", "Time", "Done")
_SUMMARY, _LEFT_OUT = "Summary", "Left out"

# What Excel takes as a sheet's name.
_LONGEST_SHEET_NAME_BYTES = 62
_NOT_IN_SHEET_NAME = re.compile(r"[\[\]:*?/\\\x00-\x1f\ufffe\uffff]")

_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,10}|-?(0|[1-9][0-9]{0,6})\.[0-9]{0,7}[1-9]")


def write_stops(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the stop list as one sheet."""
    header, *rows = stop_rows(plan)
    with saved_workbook(stream, credit_of(plan.game)) as book:
        sheet = Sheet(book, "Stops")
        own = len(own_columns(plan))
        sheet.fill([], header, [[*row[:own], *map(_users_cell, row[own:])] for row in rows])


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the summary, the Pacmans' sheets, and one of the fruits left out."""
    title, names = title_of(plan, options), _sheet_names(plan)
    with saved_workbook(stream, credit_of(plan.game)) as book:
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
            trip_count(route),
            sheet.cell(route.distance_m, number_format="#,##0"),
            timedelta(seconds=round(sum(trip.end_s - trip.start_s for trip in route.trips))),
            end,
        ]
        for route, name, end in zip(plan.routes, names, ends, strict=True)
    ]
    # With no clock and no time at home, Done would repeat Time.
    has_done = plan.has_work_rules or clock_of(plan).zone is not None
    header = _Header(_TEAM_HEADER, Trips=plan.has_work_rules, Done=has_done)
    above = [[sheet.cell(title, font=TITLE)], [], *facts, []]
    sheet.fill(above, header.names, header.fitted(rows), first_column_chars=22)


def _add_route(sheet: Sheet, plan: Plan, route: Route, title: str) -> None:
    waits = any(trip.wait_s for trip in route.trips)
    header = _Header(_ROUTE_HEADER, Trip=len(route.trips) > 1, Wait=waits, Begin=waits)
    users, zone = _UsersColumns(plan, header.names), clock_of(plan).zone
    times = f"Times are in {zone}" if zone else "Times count from the start"
    above = [
        [sheet.cell(route.pacman.shown_name, font=TITLE)],
        [f"{title}: {route_summary(route)}. {times}."],
        [],
    ]
    rows = header.fitted(_route_rows(sheet, plan, route, users))
    sheet.fill(above, [*header.names, *users.header], rows)


def _route_rows(
    sheet: Sheet, plan: Plan, route: Route, users: "_UsersColumns"
) -> Iterator[list[Any]]:
    """For each trip its start, its stops, and its home or end."""
    clock, pacman, coming = clock_of(plan), route.pacman, entries(plan, route)
    looks = {"font": BOLD} if len(route.trips) > 1 else {}
    for trip in route.trips:
        start, end = clock.times([trip.start_s, trip.end_s])
        opening = trip.number, "", "Start", "", "", "", start, ""
        yield [*(sheet.cell(c, **looks) for c in opening), *sheet.place(pacman.lat, pacman.lon)]
        for entry in islice(coming, len(trip.fruit_indices)):
            number, fruit_index, wait_s, leg_m, name, arrive, begin, leave, lat, lon, extra = entry
            wait = (timedelta(seconds=round(wait_s)), begin) if wait_s else ("", "")
            leg = sheet.cell(leg_m, number_format="#,##0")
            own = trip.number, number, name, arrive, *wait, leave, leg
            yield [*own, *sheet.place(lat, lon), *users.cells(fruit_index, extra)]
        if goal := trip.goal:
            leg = sheet.cell(last_leg_m(trip), number_format="#,##0")
            place = goal.position if goal.event == "end" else pacman.position
            closing = trip.number, "", goal.event.title(), end, "", "", "", leg
            yield [*closing, *sheet.place(place.lat, place.lon)]


def _add_left_out(sheet: Sheet, plan: Plan) -> None:
    fruits, reasons = plan.game.fruits, left_out_reasons(plan)
    names, distinct = names_of(fruits), set(reasons.values())
    header = _Header(_LEFT_OUT_HEADER, Reason=plan.has_work_rules or len(distinct) > 1)
    users = _UsersColumns(plan, header.names)
    rows = [
        [
            names[at],
            reason,
            *sheet.place(fruits.lat.item(at), fruits.lon.item(at)),
            *users.cells(at, [cells[at] for cells in fruits.extra.values()]),
        ]
        for at, reason in reasons.items()
    ]
    title = _LEFT_OUT if "Reason" in header.names else f"{_LEFT_OUT}: {distinct.pop()}"
    above = [[sheet.cell(title, font=TITLE)], []]
    sheet.fill(above, [*header.names, *users.header], header.fitted(rows))


class _Header:
    """The columns that a sheet may have, less those that this plan has no use for."""

    def __init__(self, names: Sequence[str], **is_shown: bool) -> None:
        self.names = [name for name in names if is_shown.get(name, True)]
        self._hidden = {at for at, name in enumerate(names) if name not in self.names}

    def fitted(self, rows: Iterable[Sequence[Any]]) -> list[list[Any]]:
        """The rows without their cells in the hidden columns."""
        return [[cell for at, cell in enumerate(row) if at not in self._hidden] for row in rows]


class _UsersColumns:
    """The fruits' rules, their extra columns, and the ids too where Name shows something else."""

    def __init__(self, plan: Plan, own_header: Sequence[str]) -> None:
        self._fruits = fruits = plan.game.fruits
        self._clock, rule_labels = clock_of(plan), list(map(rule_label, fruits.rules))
        own_header = (*own_header, *rule_labels)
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
        self.header[:0] = rule_labels

    def cells(self, fruit_index: int, extra: list[str]) -> list[Cell]:
        if self._id_at:
            extra[self._id_at] = [self._fruits.ids[fruit_index]]
        rules = self._fruits.rules.items()
        texts = [rule_text(role, values[fruit_index], self._clock) for role, values in rules]
        return list(map(_users_cell, texts + extra))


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
