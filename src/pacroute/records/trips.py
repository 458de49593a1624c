"""What a team is told about each trip, in whichever format."""

from collections.abc import Iterator
from typing import NamedTuple

from pacroute.model.plan import Plan, clock_of, load_of
from pacroute.model.route import Route, Trip
from pacroute.services import counted, duration, length


class Stretch(NamedTuple):
    """What a file draws as one line: a trip, or a whole route as if it were one."""

    route_index: int
    route: Route
    trip: Trip

    @property
    def name(self) -> str:
        """`Ana`, or for one of several trips `Ana, trip 2`."""
        who, number = self.route.pacman.shown_name, self.trip.number
        return f"{who}, trip {number}" if number and len(self.route.trips) > 1 else who


def each_route(plan: Plan) -> Iterator[Stretch]:
    """A stretch for each Pacman. Its trip has the number 0."""
    for index, route in enumerate(plan.routes):
        yield Stretch(index, route, Trip(number=0, waypoints=route.waypoints))


def each_trip(plan: Plan) -> Iterator[Stretch]:
    """A stretch for each trip, route by route."""
    for index, route in enumerate(plan.routes):
        yield from (Stretch(index, route, trip) for trip in route.trips)


def trip_count(route: Route) -> int:
    """To people, staying at home is no trip."""
    return sum(not trip.is_idle for trip in route.trips)


def in_trips(route: Route) -> str:
    """` in 3 trips`, if there are several."""
    return f" in {len(route.trips):,} trips" if len(route.trips) > 1 else ""


def trip_summary(plan: Plan, trip: Trip) -> str:
    """`0:30:00 to 0:54:10, 12 stops, 1.25 km, load 8, waits 4 min 0 s`."""
    load = load_of(plan, trip)
    facts = (
        clock_of(plan).span(trip.start_s, trip.end_s),
        counted(len(trip.fruit_indices), "stop"),
        length(trip.distance_m),
        load and f"load {load:.10g}",
        trip.wait_s and f"waits {duration(trip.wait_s)}",
    )
    return ", ".join(fact for fact in facts if fact)


def trip_lines(plan: Plan, most: int) -> list[str]:
    """A line for each trip, up to so many, if the plan has rules of real work."""
    made = [each for each in each_trip(plan) if plan.has_work_rules and not each.trip.is_idle]
    lines = [f"{each.name}: {trip_summary(plan, each.trip)}" for each in made[:most]]
    return lines + [f"and {counted(len(made) - most, 'more trip')}"] * (len(made) > most)
