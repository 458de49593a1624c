"""The stop list's rows, and its CSV."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import BinaryIO, NamedTuple

import numpy as np

from pacroute.files.escaping import text_cell
from pacroute.files.limits import LINE_CHARS
from pacroute.formats.stops import STOP_COLUMNS, plain_name
from pacroute.formats.table.writing import require_readable
from pacroute.model.clock import clock_text
from pacroute.model.plan import Plan, Stop, clock_of, stops
from pacroute.model.route import Route
from pacroute.model.rule_values import rule_cell
from pacroute.records.briefing import names_of
from pacroute.records.columns import COLUMNS_BY_ROLE
from pacroute.records.flatten import with_extra
from pacroute.settings.table import WriteOptions

Cell = str | float | datetime | timedelta

_WORK_COLUMNS = ("wait_s", "begin", "trip_start", "trip_end")


class Entry(NamedTuple):
    """One stop for people. `extra` has a cell for each of `extra_names`."""

    stop: Stop
    fruit_id: str
    name: str
    arrive: datetime | timedelta
    begin: datetime | timedelta
    leave: datetime | timedelta
    lat: float
    lon: float
    extra: list[str]


def entries(plan: Plan, route: Route) -> Iterator[Entry]:
    """A route's stops in order."""
    fruits, eaten, clock = plan.game.fruits, route.fruit_indices, clock_of(plan)
    made = list(stops(plan, route))
    begins = clock.times([stop.elapsed_s for stop in made])
    extra = [cells[eaten].tolist() for cells in fruits.extra.values()]
    return map(
        Entry,
        made,
        fruits.ids[eaten].tolist(),
        names_of(fruits, eaten).tolist(),
        clock.times([s.elapsed_s - s.wait_s for s in made]) if plan.has_work_rules else begins,
        begins,
        clock.times([stop.elapsed_s + stop.dwell_s for stop in made]),
        fruits.lat[eaten].tolist(),
        fruits.lon[eaten].tolist(),
        ([cells[at] for cells in extra] for at in range(len(made))),
    )


def extra_names(plan: Plan, taken: Sequence[str]) -> list[str]:
    """The headers of the user's columns. One whose name is taken gets `_` behind it."""
    own = dict.fromkeys(taken, "")
    return list(with_extra(own, dict.fromkeys(plan.game.fruits.extra, ""), plain_name))[len(own) :]


def own_columns(plan: Plan) -> tuple[str, ...]:
    """The list's columns before those of the user."""
    rules = (COLUMNS_BY_ROLE[role].header for role in plan.game.fruits.rules)
    return (*STOP_COLUMNS, *_WORK_COLUMNS, *rules) if plan.has_work_rules else STOP_COLUMNS


def stop_rows(plan: Plan) -> Iterator[list[Cell]]:
    """The header, then each visit. A column `event` would make the list pass for routes."""
    own, clock = own_columns(plan), clock_of(plan)
    header = [*own, *extra_names(plan, (*own, "event"))]
    has_labels = any(pacman.label for pacman in plan.game.pacmans)
    last = {"pacman_label": ""} if has_labels else {}  # so that no other column moves
    yield list(with_extra(dict.fromkeys(header), last, plain_name))
    for route in plan.routes:
        label = [route.pacman.shown_name] if has_labels else []
        spans = [clock.times([trip.start_s, trip.end_s]) for trip in route.trips]
        for stop, fruit_id, name, arrive, begin, leave, lat, lon, extra in entries(plan, route):
            who = route.pacman.id, stop.trip, stop.number, fruit_id, name
            row: list[Cell] = [*who, arrive, leave, stop.elapsed_s, stop.leg_m, lat, lon]
            if plan.has_work_rules:
                rules = (values[stop.fruit_index] for values in plan.game.fruits.rules.values())
                row += [stop.wait_s, begin, *spans[stop.trip - 1]]
                row += ["" if value is None else rule_cell(value) for value in rules]
            yield [*row, *extra, *label]


def write_csv(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the list."""
    for row in stop_rows(plan):
        text = f"{','.join(cells := list(map(_csv_cell, row)))}\n"
        if len(text) > LINE_CHARS.most:
            require_readable(text, cells, cells[STOP_COLUMNS.index("name")], plan.game)
        stream.write(text.encode())


def _csv_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return text_cell(cell)
    if isinstance(cell, float):
        return np.format_float_positional(cell, trim="0")
    return str(cell) if isinstance(cell, int) else clock_text(cell)
