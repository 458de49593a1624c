"""What a team is told about a plan as a whole, in whichever format."""

from pathlib import PurePath
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacroute.files.inputs import STANDARD_INPUT_NAME
from pacroute.model.arrays import Texts
from pacroute.model.fruits import Fruits
from pacroute.model.plan import Plan, Stops, clock_of, credit_of
from pacroute.model.route import Route
from pacroute.records.rule_words import stated_rules
from pacroute.records.trips import in_trips, trip_count
from pacroute.services import counted, duration, length
from pacroute.settings.table import WriteOptions

_REASONS = {
    "unreachable": "out of reach",
    "no-skill": "nobody has the skills that it needs",
    "too-heavy": "too heavy for any trip",
    "too-far": "too far for the longest trip",
    "window-missed": "no trip can meet its window",
}


def title_of(plan: Plan, options: WriteOptions) -> str:
    """The title given, or else the name of the game's file; under a split, with its Pacman."""
    file = plan.game.source.file
    stem = "" if file in (None, STANDARD_INPUT_NAME) else PurePath(file or "").stem
    title = options.title or stem.encode(errors="replace").decode() or "Pacman routes"
    return f"{title}: {plan.routes[0].pacman.shown_name}" if options.split else title


def overview(plan: Plan) -> dict[str, str]:
    """The plan's totals, its rules and any credit, each under its label."""
    facts = {"Fruits": f"{sum(len(route.fruit_indices) for route in plan.routes):,}"}
    if plan.skipped_fruits:
        facts["Left out"] = f"{len(plan.skipped_fruits):,}"
    facts |= {"Makespan": duration(plan.makespan), "Distance": length(plan.distance_m)}
    if any(len(route.trips) > 1 for route in plan.routes):
        facts["Trips"] = f"{sum(map(trip_count, plan.routes)):,}"
    if wait_s := sum(trip.wait_s for route in plan.routes for trip in route.trips):
        facts["Waiting"] = duration(wait_s)
    if (clock := clock_of(plan)).zone:
        facts["Start"], facts["End"] = clock.phrases([0, plan.makespan])
    if streets := plan.game.streets:
        facts["Mode"] = f"{streets.mode}, on streets"
    facts |= stated_rules(plan)
    if credit := credit_of(plan.game):
        facts["Streets"] = credit
    return facts


def route_summary(route: Route) -> str:
    """`12 stops, 1.25 km, 14 min 3 s`; `done after` tells that it spends a part at home."""
    stops = counted(len(route.fruit_indices), "stop") + in_trips(route)
    done = "done after " if route.trips[-1].start_s else ""
    return f"{stops}, {length(route.distance_m)}, {done}{duration(route.time_s)}"


def name_column(fruits: Fruits) -> str | None:
    """The user's column that names the fruits, where their ids come from another."""
    return next((header for header in fruits.extra if header.lower() == "name"), None)


def names_of(fruits: Fruits, indices: NDArray[np.int64] | slice = slice(None)) -> Texts:
    """What people call the fruits: each by its label, or else its name, or else its id."""
    names = fruits.ids[indices]
    header = name_column(fruits)
    for better in (fruits.extra[header] if header else None, fruits.labels):
        if better is not None:
            names = np.where(better[indices] == "", names, better[indices])
    return names


def are_named_apart(fruits: Fruits) -> bool:
    """Whether people call the fruits by something other than their ids."""
    return fruits.labels is not None or name_column(fruits) is not None


class PinNames(NamedTuple):
    """The text beside each fruit on a map."""

    plain: Texts
    are_numbered: bool = False

    @classmethod
    def of(cls, fruits: Fruits, options: WriteOptions) -> "PinNames":
        """Programs find a pin by the id that they gave it, so only an itinerary has its name."""
        plain = names_of(fruits) if options.itinerary else fruits.shown_names
        return cls(plain, options.numbers_stops)

    def of_stop(self, number: int, fruit_index: int) -> str:
        """In an itinerary, or in one Pacman's own file, `3. Oak`."""
        name: str = self.plain[fruit_index]
        return f"{number}. {name}" if self.are_numbered else name

    def of_stops(self, stops: Stops) -> list[str]:
        """`of_stop` for each."""
        names: list[str] = self.plain[stops.fruit_index].tolist()
        if not self.are_numbered:
            return names
        return [f"{n}. {name}" for n, name in zip(stops.number.tolist(), names, strict=True)]


def leftover_codes(plan: Plan) -> dict[int, str]:
    """The reasons for programs, by the fruit's index. Only a plan with rules of work gives them."""
    return {each.fruit_index: each.reason for each in plan.leftovers if plan.has_work_rules}


def left_out_reasons(plan: Plan) -> dict[int, str]:
    """For each skipped fruit, by its index, why in a few words."""
    codes = {each.fruit_index: each.reason for each in plan.leftovers}
    untold = "no-room" if plan.rules.partial else "unreachable"  # in a Plan that a caller built
    possible = "no room in this plan" if plan.has_work_rules else "not in this plan"
    return {at: _REASONS.get(codes.get(at, untold), possible) for at in plan.skipped_fruits}


def map_link(lat: float, lon: float) -> str:
    """An address that a phone opens in its map."""
    return f"https://www.google.com/maps/search/?api=1&query={lat:.7f}%2C{lon:.7f}"
