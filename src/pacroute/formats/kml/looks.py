"""How things look in KML: their styles, and the opening view."""

import numpy as np
import simplekml

from pacroute.formats.kml.adapter import Style, kml_color
from pacroute.formats.kml.icons import IconAddress, figure_icon, light_tint, pin_icon
from pacroute.geometry.frames import middle_and_reach
from pacroute.geometry.geodesic import Floats
from pacroute.model.obstacles import Obstacles

_MOST_LABELLED_FRUITS = 200  # more labels than that hide the routes
_MOST_LABELLED_STOPS = 30  # more than that cover the numbers on the pins
_WHITE = kml_color("#ffffff")

_RANGE_PER_REACH = 3.2  # Earth's 60° view is narrower from top to bottom
_NEAREST_M, _FARTHEST_M = 60, 20_000_000


def summary_style() -> Style:
    """For the document's own balloon."""
    return Style(_with_balloon)


def pacman_style(color: str, icon_address: IconAddress) -> Style:
    """For a Pacman and its trail. The label has the colour too, in case the icon fails."""
    address = icon_address(figure_icon("pacman"))
    return Style(_mover, (kml_color(color), address, kml_color(light_tint(color))))


def end_style(color: str, icon_address: IconAddress) -> Style:
    """For the place where a Pacman's work ends."""
    icon = kml_color(color), icon_address(figure_icon("end")), 0.8
    return Style(_pin, (*icon, kml_color(light_tint(color)), 0.9))


def line_style(color: str, width_px: float) -> Style:
    """For a whole route."""
    return Style(_line, (kml_color(color), width_px))


def fruit_style(color: str, icon_address: IconAddress, fruit_count: int) -> Style:
    """For the fruits of one colour, in a file with `fruit_count` in all."""
    icon = kml_color(color), icon_address(figure_icon("fruit")), 0.6
    label_scale = 0.7 if fruit_count <= _MOST_LABELLED_FRUITS else 0
    return Style(_pin, (*icon, kml_color(light_tint(color)), label_scale))


def stop_style(
    color: str, number: int | None, icon_address: IconAddress, fruit_count: int
) -> Style:
    """For a pin that shows its number, or for those whose label has to."""
    tint, address = kml_color(light_tint(color)), icon_address(pin_icon(number, color))
    label_scale = 0.85 if not number or fruit_count <= _MOST_LABELLED_STOPS else 0
    return Style(_pin, (tint, address, 0.9 if number else 0.5, _WHITE, label_scale))


def obstacle_style(obstacles: Obstacles) -> Style:
    """For zones or walls."""
    return Style(_area, (kml_color(obstacles.color), kml_color(obstacles.color, obstacles.opacity)))


def _pin(
    color: str, address: str, scale: float, label_color: str, label_scale: float
) -> simplekml.Style:
    return _with_balloon(
        iconstyle=simplekml.IconStyle(color=color, scale=scale, icon=simplekml.Icon(href=address)),
        labelstyle=simplekml.LabelStyle(color=label_color, scale=label_scale),
    )


def _mover(color: str, address: str, label_color: str) -> simplekml.Style:
    style = _pin(color, address, 1.1, label_color, 0.9)
    style.linestyle = simplekml.LineStyle(color=color, width=4)
    return style


def _line(color: str, width_px: float) -> simplekml.Style:
    return _with_balloon(linestyle=simplekml.LineStyle(color=color, width=width_px))


def _area(edge_color: str, fill_color: str) -> simplekml.Style:
    return simplekml.Style(
        linestyle=simplekml.LineStyle(color=edge_color, width=1.5),
        polystyle=simplekml.PolyStyle(color=fill_color),
    )


def _with_balloon(**parts: object) -> simplekml.Style:
    # The default balloon would show a placemark's name as HTML.
    return simplekml.Style(balloonstyle=simplekml.BalloonStyle(text="$[description]"), **parts)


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
