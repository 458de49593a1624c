"""How things look in KML: their styles, their balloons, and the opening view."""

from collections.abc import Iterable, Mapping
from html import escape

import numpy as np
import simplekml

from pacroute.formats.kml.adapter import kml_color
from pacroute.geometry.frames import middle_and_reach
from pacroute.geometry.geodesic import Floats
from pacroute.model.obstacles import Obstacles
from pacroute.model.route import Route
from pacroute.records.columns import COLUMNS_BY_ROLE
from pacroute.records.flatten import pacman_facts

_MOST_LABELLED_FRUITS = 200  # more labels than that hide the routes

_RANGE_PER_REACH = 3.2  # Earth's 60° view is narrower from top to bottom
_NEAREST_M, _FARTHEST_M = 60, 20_000_000


def pacman_style(color: str, icon_address: str) -> simplekml.Style:
    """For a Pacman and its line. The label has the colour too, in case the icon fails."""
    return _style(
        iconstyle=_icon(color, icon_address, scale=1.1),
        labelstyle=simplekml.LabelStyle(color=kml_color(color), scale=0.9),
        linestyle=simplekml.LineStyle(color=kml_color(color), width=4),
    )


def line_style(color: str) -> simplekml.Style:
    """For a whole route; thinner than the trail that the moving Pacman draws over it."""
    return _style(linestyle=simplekml.LineStyle(color=kml_color(color), width=2.5))


def fruit_style(color: str, icon_address: str, fruit_count: int) -> simplekml.Style:
    """For the fruits of one colour, in a file with `fruit_count` in all."""
    label_scale = 0.7 if fruit_count <= _MOST_LABELLED_FRUITS else 0
    return _style(
        iconstyle=_icon(color, icon_address, scale=0.6),
        labelstyle=simplekml.LabelStyle(color=kml_color(color), scale=label_scale),
    )


def obstacle_style(obstacles: Obstacles) -> simplekml.Style:
    """For zones or walls."""
    return simplekml.Style(
        linestyle=simplekml.LineStyle(color=kml_color(obstacles.color), width=1.5),
        polystyle=simplekml.PolyStyle(color=kml_color(obstacles.color, obstacles.opacity)),
    )


def _icon(color: str, address: str, scale: float) -> simplekml.IconStyle:
    icon = simplekml.Icon(href=address)
    return simplekml.IconStyle(color=kml_color(color), scale=scale, icon=icon)


def _style(**parts: object) -> simplekml.Style:
    # The default balloon would show a placemark's name as HTML.
    return simplekml.Style(balloonstyle=simplekml.BalloonStyle(text="$[description]"), **parts)


def balloon(title: str, facts: Iterable[tuple[str, str]]) -> str:
    """A title, and a line for each named fact. Every part stays text."""
    lines = (f"<br>{escape(name)}: {escape(value)}" for name, value in facts)
    return f"<b>{escape(title)}</b>{''.join(lines)}"


def labelled(numbers: Mapping[str, float]) -> dict[str, str]:
    """A piece's numbers for its balloon. Its altitude shows in where it is."""
    columns = (COLUMNS_BY_ROLE[role] for role in numbers if role != "alt")
    return {column.label: column.text(numbers[column.role]) for column in columns}


def route_balloon(route: Route) -> str:
    """What a Pacman is, and what it does."""
    pacman = route.pacman
    facts = {
        **labelled(pacman_facts(pacman)),
        "Fruits": str(len(route.fruit_indices)),
        "Distance": f"{route.distance_m:.1f} m",
        "Time": f"{route.time_s:.1f} s",
    }
    return balloon(f"Pacman {pacman.id}", [*facts.items(), *pacman.extra.items()])


def framing_view(
    lat: Floats, lon: Floats, alt: Floats, times: tuple[str, str] | None = None
) -> simplekml.LookAt:
    """Look straight down on all these points. With `times`, the time slider opens over them."""
    middle, reach_m = middle_and_reach(lat, lon)
    range_m = np.clip(_RANGE_PER_REACH * reach_m + max(alt.max(), 0), _NEAREST_M, _FARTHEST_M)
    return simplekml.LookAt(
        longitude=f"{middle.lon:.6f}",
        latitude=f"{middle.lat:.6f}",
        altitude=0,
        heading=0,
        tilt=0,
        range=round(range_m),
        gxtimespan=times and simplekml.GxTimeSpan(begin=times[0], end=times[1]),
    )
