"""The routes CSV: one row a waypoint. What is read may come from any program."""

import math
from array import array
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, BinaryIO

import numpy as np

from pacroute.errors import PacrouteError, quoted
from pacroute.files.escaping import text_cells
from pacroute.files.stamping import Cells, decimal_texts
from pacroute.formats.plan_rows import PlanRows
from pacroute.formats.table.writing import text_lines
from pacroute.geometry.geodesic import odometer_m
from pacroute.geometry.ranges import ALTITUDE, LATITUDE, LONGITUDE, Range
from pacroute.model.arrays import frozen
from pacroute.model.game import Game
from pacroute.model.plan import (
    DEGREE_DECIMALS,
    METRE_DECIMALS,
    ROUTE_COLUMNS,
    SECOND_DECIMALS,
    Plan,
    route_columns,
)
from pacroute.model.route import NO_FRUIT, Event, Waypoints
from pacroute.model.rules import Rules
from pacroute.records.numbers import parse_decimal
from pacroute.settings import values
from pacroute.settings.table import WriteOptions, named
from pacroute.solvers.given import not_in_game
from pacroute.solvers.verify.trail import Trail

_REQUIRED = ("pacman_id", "elapsed_s", "lat", "lon", "event", "fruit_id")
_NUMBERS = {
    "lat": LATITUDE,
    "lon": LONGITUDE,
    "alt": ALTITUDE,
    "elapsed_s": Range("time", "seconds, from 0 up", 0),
    "distance_m": Range("distance", "metres, from 0 up", 0),
}
_DECIMALS = {
    "elapsed_s": SECOND_DECIMALS,
    **dict.fromkeys(("lat", "lon"), DEGREE_DECIMALS),
    **dict.fromkeys(("alt", "distance_m"), METRE_DECIMALS),
}
_WHEN_EMPTY = {"alt": 0.0, "distance_m": math.nan}
_EVENTS = {event.name.lower(): event for event in Event}
_MOST_ERRORS = 100  # past it, the file is for another game


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the routes."""
    stream.write(f"{','.join(ROUTE_COLUMNS)}\n".encode())
    for columns in route_columns(plan):
        stream.write("".join(text_lines(_texts(columns))).encode())


def _texts(columns: dict[str, Any]) -> list[Cells]:
    for name, decimals in _DECIMALS.items():
        columns[name] = decimal_texts(columns[name], decimals, fewest=decimals)
    for name in ("pacman_id", "fruit_id"):
        columns[name] = text_cells([cell or "" for cell in columns[name]])
    for name in ("step", "fruit_index"):
        columns[name] = ["" if number is None else str(number) for number in columns[name]]
    return list(columns.values())


def holds_routes(rows: PlanRows) -> bool:
    """Whether a table means whole routes, and not just an order of visits."""
    return "event" in rows.names and not {"elapsed_s", "time"}.isdisjoint(rows.names)


def read_routes(
    rows: PlanRows, game: Game, rules: Rules
) -> tuple[list[Trail | None], list[PacrouteError]]:
    """Each Pacman's trail, or None if it has no row; or else what is wrong with the rows."""
    rows.require(_REQUIRED, "routes CSV", "-o routes.csv", optional=_NUMBERS)
    table = _Table(game)
    errors = []
    for line, cells in rows:
        try:
            table.add(line, cells)
        except PacrouteError as error:
            errors.append(error.at(line=line))
        if len(errors) == _MOST_ERRORS:
            message = f"Reading stops after {_MOST_ERRORS} errors. Are these this game's routes?"
            return [], [*errors, PacrouteError("too-many-errors", message, line=line)]
    if not (errors or rules.partial):
        errors += table.absentees()
    return ([], errors) if errors else (table.trails(), [])


class _Table:
    """Each Pacman's rows so far, as numbers: those of _NUMBERS, the event, the fruit, the line."""

    def __init__(self, game: Game) -> None:
        self._pacmans = game.pacmans
        self._first_rows: dict[str, dict[str, str]] = {}
        self._pacmans = game.pacmans
        self._rows = {pacman.id: array("d") for pacman in game.pacmans}
        self._fruits = {name: index for index, name in enumerate(game.fruits.ids.tolist())}

    def add(self, line: int, cells: dict[str, str]) -> None:
        pacman = cells.get("pacman_id", "")
        if pacman not in self._rows:
            raise not_in_game("Pacman", pacman, "pacman_id")
        numbers = [_number(column, cells.get(column, "")) for column in _NUMBERS]
        event = _event(cells.get("event", ""))
        names_fruit = event == Event.EAT or (event == Event.LEAVE and cells.get("fruit_id"))
        fruit = self._fruit(cells) if names_fruit else NO_FRUIT
        self._rows[pacman].extend((*numbers, event, fruit, line))
        self._first_rows.setdefault(pacman, cells)

    def absentees(self) -> Iterator[PacrouteError]:
        if absent := [each for each in self._pacmans if not self._rows[each.id]]:
            others = f" (and {len(absent) - 1:,} more)" if len(absent) > 1 else ""
            message = (
                f"Pacman {absent[0].mention}{others} has no row. Each needs at least a start, "
                f"unless {named('partial')} is given."
            )
            yield PacrouteError("no-route", message)

    def trails(self) -> list[Trail | None]:
        return [
            _trail(self._rows[pacman.id], self._first_rows[pacman.id])
            if self._rows[pacman.id]
            else None
            for pacman in self._pacmans
        ]

    def _fruit(self, cells: dict[str, str]) -> int:
        name = cells.get("fruit_id", "")
        if (index := self._fruits.get(name)) is None:
            raise not_in_game("fruit", name, "fruit_id")
        if (stated := cells.get("fruit_index")) and parse_decimal(stated) != index:
            message = (
                f"Fruit {quoted(name)} has the index {index} in the game, not {quoted(stated)}. "
                "If the game has changed, solve it again."
            )
            raise PacrouteError("wrong-index", message, column="fruit_index")
        return index


def _trail(rows: "array[float]", first: dict[str, str]) -> Trail:
    columns = np.reshape(rows, (-1, len(_NUMBERS) + 3)).T
    lat, lon, alt, elapsed_s, distance_m, event, fruit, line = columns
    if np.isnan(distance_m).any():
        distance_m = odometer_m(lat, lon, alt)
    waypoints = Waypoints(
        lat=frozen(lat),
        lon=frozen(lon),
        alt=frozen(alt),
        elapsed_s=frozen(elapsed_s),
        distance_m=frozen(distance_m),
        event=frozen(event, np.int8),
        fruit_index=frozen(fruit, np.int64),
    )
    return Trail(
        waypoints, line.astype(int).tolist(), _color(first), _start_time(first, elapsed_s[0])
    )


def _color(first_row: dict[str, str]) -> str | None:
    with suppress(ValueError):
        return values.color(first_row.get("color", ""))
    return None


def _start_time(first_row: dict[str, str], elapsed_s: float) -> datetime | None:
    with suppress(ValueError, OverflowError):
        time = datetime.fromisoformat(first_row.get("time", ""))
        return values.start_time(time - timedelta(milliseconds=round(elapsed_s * 1000)))
    return None


def _number(column: str, text: str) -> float:
    if not text and column in _WHEN_EMPTY:
        return _WHEN_EMPTY[column]
    if _NUMBERS[column].holds(number := parse_decimal(text)):
        return number
    raise _NUMBERS[column].error(text if math.isnan(number) else number).at(column=column)


def _event(text: str) -> Event:
    if text.lower() not in _EVENTS:
        message = f"The event {quoted(text)} is unknown. Give one of {', '.join(_EVENTS)}."
        raise PacrouteError("unknown-event", message, column="event")
    return _EVENTS[text.lower()]
