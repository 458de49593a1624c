"""A route as the list that a person follows: which fruit, from when, until when."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pacroute.model.clock import milliseconds, time_stamps
from pacroute.model.route import Route
from pacroute.model.waypoints import Event

if TYPE_CHECKING:
    from pacroute.model.plan import Plan


class Stop(NamedTuple):
    """One fruit of a route, numbered from 1. Times are rounded as they are written."""

    number: int
    fruit_index: int
    time: str
    leave_time: str
    elapsed_s: float
    dwell_s: float


def stops(plan: "Plan", route: Route) -> Iterator[Stop]:
    """The route's stops in order. With no dwell, a stop is left when it is reached."""
    points = route.waypoints
    eats = np.flatnonzero(points.event == Event.EAT)
    leaves = eats + (np.append(points.event, Event.HOME)[eats + 1] == Event.LEAVE)
    eat_s, leave_s = points.elapsed_s[eats], points.elapsed_s[leaves]
    return map(
        Stop,
        range(1, len(eats) + 1),
        points.fruit_index[eats].tolist(),
        time_stamps(plan.start_time, eat_s),
        time_stamps(plan.start_time, leave_s),
        (milliseconds(eat_s) / 1000).tolist(),
        (milliseconds(leave_s - eat_s) / 1000).tolist(),
    )


def stop_name(number: int, fruit_id: str, numbered: bool) -> str:
    """A fruit's label: in one Pacman's own file, `3. Oak`."""
    return f"{number}. {fruit_id}" if numbered else fruit_id
