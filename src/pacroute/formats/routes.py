"""The routes CSV: one row a waypoint. What is read may come from any program."""

import math
from array import array
from collections.abc import Iterator, Sequence
from typing import BinaryIO

import numpy as np

from pacroute.errors import PacrouteError, quoted
from pacroute.files.escaping import text_cell, without_formula_guard
from pacroute.formats.table.text_rows import TextRows
from pacroute.geometry.geodesic import leg_lengths_m
from pacroute.geometry.ranges import ALTITUDE, LATITUDE, LONGITUDE, Range
from pacroute.model.game import Game
from pacroute.model.plan import ROUTE_COLUMNS, Plan
from pacroute.model.route import NO_FRUIT, Event, Waypoints
from pacroute.records.numbers import parse_decimal
from pacroute.settings.table import WriteOptions
from pacroute.solvers.verify import Trail

_REQUIRED = ("pacman_id", "elapsed_s", "lat", "lon", "event", "fruit_id")
_NUMBERS = {
    "lat": LATITUDE,
    "lon": LONGITUDE,
    "alt": ALTITUDE,
    "elapsed_s": Range("time", "seconds, from 0 up", 0),
    "distance_m": Range("distance", "metres, from 0 up", 0),
}
_WHEN_EMPTY = {"alt": 0.0, "distance_m": math.nan}
_EVENTS = {event.name.lower(): event for event in Event}
_MOST_ERRORS = 100  # past it, the file is for another game


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the routes."""
    stream.writelines(f"{line}\n".encode() for line in _lines(plan))


def _lines(plan: Plan) -> Iterator[str]:
    yield ",".join(ROUTE_COLUMNS)
    for pacman, color, step, time, elapsed, lat, lon, alt, event, fruit, index, way in plan.rows():
        fruit_cells = "," if index is None else f"{text_cell(fruit)},{index}"
        yield (
            f"{text_cell(pacman)},{color},{step},{time},{elapsed:.3f},"
            f"{lat:.9f},{lon:.9f},{alt:.3f},{event},{fruit_cells},{way:.3f}"
        )


def read_routes(data: bytes, game: Game) -> tuple[list[Trail], list[PacrouteError]]:
    """One trail for each Pacman of the game; or none, and what is wrong with the rows."""
    rows = TextRows(data, _is_header)
    header_line, header = next(rows, (1, []))
    table = _Table(game, _column_names(header, header_line))
    errors = []
    for line, cells in rows:
        try:
            table.add(line, cells)
        except PacrouteError as error:
            errors.append(error.at(line=line))
        if len(errors) == _MOST_ERRORS:
            message = f"Reading stops after {_MOST_ERRORS} errors. Are these this game's routes?"
            return [], [*errors, PacrouteError("too-many-errors", message, line=line)]
    errors = errors or list(table.absentees())
    return ([], errors) if errors else (table.trails(), [])


def _plain(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").split())


def _is_header(cells: Sequence[str]) -> bool:
    return {"pacman_id", "event"} <= set(map(_plain, cells))


def _column_names(header: Sequence[str], line: int) -> list[str]:
    names = list(map(_plain, header))
    if missing := [name for name in _REQUIRED if name not in names]:
        message = (
            f"This is no routes CSV: it lacks {', '.join(missing)}. "
            "Give a file like that of 'pacroute solve GAME -o routes.csv'."
        )
        raise PacrouteError("not-routes", message, line=line)
    for name in (*_REQUIRED, *_NUMBERS):
        if names.count(name) > 1:
            raise PacrouteError(
                "not-routes", "This column comes twice. Keep one.", None, line, name
            )
    return names


class _Table:
    """Each Pacman's rows so far, as numbers: those of _NUMBERS, the event, the fruit, the line."""

    def __init__(self, game: Game, names: Sequence[str]) -> None:
        self._names = names
        self._rows = {pacman.id: array("d") for pacman in game.pacmans}
        self._fruits = {name: index for index, name in enumerate(game.fruits.ids.tolist())}

    def add(self, line: int, row: Sequence[str]) -> None:
        if not any(texts := [cell.strip() for cell in row]):
            return
        cells = dict(zip(self._names, texts, strict=False))
        pacman = without_formula_guard(cells.get("pacman_id", ""))
        if pacman not in self._rows:
            raise _not_in_game("Pacman", pacman, "pacman_id")
        numbers = [_number(column, cells.get(column, "")) for column in _NUMBERS]
        event = _event(cells.get("event", ""))
        names_fruit = event == Event.EAT or (event == Event.LEAVE and cells.get("fruit_id"))
        fruit = self._fruit(cells) if names_fruit else NO_FRUIT
        self._rows[pacman].extend((*numbers, event, fruit, line))

    def absentees(self) -> Iterator[PacrouteError]:
        if absent := [pacman for pacman, rows in self._rows.items() if not rows]:
            others = f" (and {len(absent) - 1:,} more)" if len(absent) > 1 else ""
            message = f"Pacman {quoted(absent[0])}{others} has no row. Each needs at least a start."
            yield PacrouteError("no-route", message)

    def trails(self) -> list[Trail]:
        return [_trail(rows) for rows in self._rows.values()]

    def _fruit(self, cells: dict[str, str]) -> int:
        name = without_formula_guard(cells.get("fruit_id", ""))
        if (index := self._fruits.get(name)) is None:
            raise _not_in_game("fruit", name, "fruit_id")
        if (stated := cells.get("fruit_index")) and parse_decimal(stated) != index:
            message = (
                f"Fruit {quoted(name)} has the index {index} in the game, not {quoted(stated)}. "
                "If the game has changed, solve it again."
            )
            raise PacrouteError("wrong-index", message, column="fruit_index")
        return index


def _trail(rows: "array[float]") -> Trail:
    columns = np.reshape(rows, (-1, len(_NUMBERS) + 3)).T
    lat, lon, alt, elapsed_s, distance_m, event, fruit, line = columns
    if np.isnan(distance_m).any():
        distance_m = np.cumsum(np.append(0.0, leg_lengths_m(lat, lon, alt)))
    waypoints = Waypoints(
        lat=lat,
        lon=lon,
        alt=alt,
        elapsed_s=elapsed_s,
        distance_m=distance_m,
        event=event.astype(np.int8),
        fruit_index=fruit.astype(np.int64),
    )
    return Trail(waypoints, line.astype(int).tolist())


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


def _not_in_game(kind: str, name: str, column: str) -> PacrouteError:
    message = f"The game has no {kind} {quoted(name)}. Check that these are its routes."
    return PacrouteError(f"unknown-{kind.lower()}", message, column=column)
