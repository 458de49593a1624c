"""How Pacmans, fruits and obstacles look."""

import simplekml

from pacroute.formats.kml.adapter import kml_color
from pacroute.model.obstacles import Obstacles

_MOST_LABELLED_FRUITS = 200  # more labels than that hide the routes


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
