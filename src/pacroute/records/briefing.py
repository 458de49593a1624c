"""What a team is told about a plan as a whole, in whichever format."""

from pathlib import PurePath

from pacroute.files.inputs import STANDARD_INPUT_NAME
from pacroute.model.plan import Plan, clock_of
from pacroute.model.route import Route
from pacroute.model.rules import Rules
from pacroute.services import counted, duration, length
from pacroute.settings.table import WriteOptions, settings_of


def title_of(plan: Plan, options: WriteOptions) -> str:
    """The title given, or else the name of the game's file; under a split, with its Pacman."""
    file = plan.game.source.file
    stem = "" if file in (None, STANDARD_INPUT_NAME) else PurePath(file or "").stem
    title = options.title or stem.encode(errors="replace").decode() or "Pacman routes"
    return f"{title}: {plan.routes[0].pacman.id}" if options.split else title


def overview(plan: Plan) -> dict[str, str]:
    """The plan's totals and its rules, each under its label."""
    facts = {"Fruits": f"{sum(len(route.fruit_indices) for route in plan.routes):,}"}
    if plan.skipped_fruits:
        facts["Left out"] = f"{len(plan.skipped_fruits):,}"
    facts |= {"Makespan": duration(plan.makespan), "Distance": length(plan.distance_m)}
    if (clock := clock_of(plan)).zone:
        facts["Start"], facts["End"] = clock.phrases([0, plan.makespan])
    for row in settings_of(Rules):
        value = getattr(plan.rules, row.name)
        text = f"{value:.10g} {row.valid.unit}" if row.valid else "yes" if value else "no"
        if value or row.name in ("return_home", "dwell"):  # those two shape every plan
            facts[row.label] = text
    return facts


def route_summary(route: Route) -> str:
    """`12 stops, 1.25 km, 14 min 3 s`."""
    stops = counted(len(route.fruit_indices), "stop")
    return f"{stops}, {length(route.distance_m)}, {duration(route.time_s)}"


def left_out_reason(plan: Plan) -> str:
    """Why the plan has skipped fruits."""
    return "not in this plan" if plan.rules.partial else "out of reach"


def map_link(lat: float, lon: float) -> str:
    """An address that a phone opens in its map."""
    return f"https://www.google.com/maps/search/?api=1&query={lat:.7f}%2C{lon:.7f}"
