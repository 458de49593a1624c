"""The HTML that opens on a click."""

from collections.abc import Iterable
from html import escape

from pacroute.model.route import Route


def balloon(title: str, facts: Iterable[tuple[str, str]]) -> str:
    """A title, and a line for each named fact. Every part stays text."""
    lines = (f"<br>{escape(name)}: {escape(value)}" for name, value in facts)
    return f"<b>{escape(title)}</b>{''.join(lines)}"


def route_balloon(route: Route) -> str:
    """What a Pacman is, and what it does."""
    pacman = route.pacman
    facts = {
        "Speed": f"{pacman.speed:.10g} m/s",
        "Radius": f"{pacman.radius:.10g} m",
        "Fruits": str(len(route.fruit_indices)),
        "Distance": f"{route.distance_m:.1f} m",
        "Time": f"{route.time_s:.1f} s",
    }
    return balloon(f"Pacman {pacman.id}", [*facts.items(), *pacman.extra.items()])
