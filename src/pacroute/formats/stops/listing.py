"""The stop list's rows, and its CSV."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import BinaryIO, NamedTuple

import numpy as np

from pacroute.files.escaping import text_cells
from pacroute.formats.stops import STOP_COLUMNS, plain_name
from pacroute.formats.table.writing import Block, text_lines, too_long, unreadable_rows
from pacroute.geometry.geodesic import Floats
from pacroute.model.plan import Plan, Stops, clock_of
from pacroute.model.route import Route
from pacroute.records.briefing import names_of
from pacroute.records.columns import COLUMNS_BY_ROLE
from pacroute.records.fields import Field
from pacroute.records.flatten import extra_fields, fruit_batches, rule_fields, with_extra
from pacroute.settings.table import WriteOptions

Cell = str | float | datetime | timedelta

_WORK_COLUMNS = ("wait_s", "begin", "trip_start", "trip_end")


class Entry(NamedTuple):
    """One stop for people. `extra` has a cell for each of `extra_names`."""

    number: int
    fruit_index: int
    wait_s: float
    leg_m: float
    name: str
    arrive: datetime | timedelta
    begin: datetime | timedelta
    leave: datetime | timedelta
    lat: float
    lon: float
    extra: list[str]


def entries(plan: Plan, route: Route) -> Iterator[Entry]:
    """A route's stops in order."""
    fruits, stops, clock = plan.game.fruits, Stops.of([route]), clock_of(plan)
    eaten = stops.fruit_index
    extra = [cells[eaten].tolist() for cells in fruits.extra.values()]
    return map(
        Entry,
        *(each.tolist() for each in (stops.number, eaten, stops.wait_s, stops.leg_m)),
        names_of(fruits, eaten).tolist(),
        *map(clock.times, _times_s(plan, stops)),
        fruits.lat[eaten].tolist(),
        fruits.lon[eaten].tolist(),
        ([cells[at] for cells in extra] for at in range(len(stops))),
    )


def _times_s(plan: Plan, stops: Stops) -> tuple[Floats, Floats, Floats]:
    """When each is reached, begun and left."""
    begin_s = stops.elapsed_s
    return begin_s - stops.wait_s * plan.has_work_rules, begin_s, begin_s + stops.dwell_s


def extra_names(plan: Plan, taken: Sequence[str]) -> list[str]:
    """The headers of the user's columns. One whose name is taken gets `_` behind it."""
    own = dict.fromkeys(taken, "")
    return list(with_extra(own, dict.fromkeys(plan.game.fruits.extra, ""), plain_name))[len(own) :]


def own_columns(plan: Plan) -> tuple[str, ...]:
    """The list's columns before those of the user."""
    rules = (COLUMNS_BY_ROLE[role].header for role in plan.game.fruits.rules)
    return (*STOP_COLUMNS, *_WORK_COLUMNS, *rules) if plan.has_work_rules else STOP_COLUMNS


def stop_rows(plan: Plan) -> Iterator[list[Cell]]:
    """The header, then each visit."""
    times = clock_of(plan).times
    for block in _blocks(plan, lambda elapsed_s: Field.of_objects(times(elapsed_s))):
        for row in zip(*(field.cells() for field in block), strict=True):
            yield ["" if cell is None else cell for cell in row]


def write_csv(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the list."""
    texts = clock_of(plan).texts
    for block in _blocks(plan, lambda elapsed_s: Field.full(texts(elapsed_s))):
        columns = [field.texts(text_cells, _number_cell) for field in block]
        lines = text_lines(columns)
        for row in unreadable_rows(lines, columns):
            raise too_long(columns[STOP_COLUMNS.index("name")][row], plan.game)
        stream.write("".join(lines).encode())


def _blocks(plan: Plan, on_clock: Callable[[Floats], Field]) -> Iterator[Block]:
    """A column `event` would make the list pass for routes."""
    own, stops = own_columns(plan), Stops.of(plan.routes)
    header = [*own, *extra_names(plan, (*own, "event"))]
    has_labels = any(pacman.label for pacman in plan.game.pacmans)
    last = {"pacman_label": ""} if has_labels else {}  # so that no other column moves
    yield [Field.full([name]) for name in with_extra(dict.fromkeys(header), last, plain_name)]
    labels = [route.pacman.shown_name for route in plan.routes]
    for rows in fruit_batches(plan.game.fruits, len(stops)):
        block = _block(plan, some := stops[rows], on_clock)
        yield [*block, Field.full(some.of_routes(labels))] if has_labels else block


def _block(plan: Plan, stops: Stops, on_clock: Callable[[Floats], Field]) -> Block:
    fruits, eaten, routes = plan.game.fruits, stops.fruit_index, stops.of_routes(plan.routes)
    arrive_s, begin_s, leave_s = _times_s(plan, stops)
    block = [
        Field.full([route.pacman.id for route in routes]),
        *map(Field.full, (stops.trip, stops.number)),
        *map(Field.of_texts, (fruits.ids[eaten], names_of(fruits, eaten))),
        *map(on_clock, (arrive_s, leave_s)),
        *map(Field.full, (begin_s, stops.leg_m, fruits.lat[eaten], fruits.lon[eaten])),
    ]
    if plan.has_work_rules:
        trips = (r.trips[n - 1] for r, n in zip(routes, stops.trip.tolist(), strict=True))
        spans_s = np.array([(trip.start_s, trip.end_s) for trip in trips]).T
        block += [Field.full(stops.wait_s), *map(on_clock, (begin_s, *spans_s))]
        block += rule_fields(fruits, eaten).values()
    return [*block, *extra_fields(fruits, eaten).values()]


def _number_cell(number: float) -> str:
    """Every digit, and no exponent."""
    text = repr(number)
    return np.format_float_positional(number, trim="0") if "e" in text else text
