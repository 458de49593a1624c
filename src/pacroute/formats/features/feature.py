"""One thing on a map, as its file has it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Vertex(NamedTuple):
    """Longitude and latitude, or a projection's east and north. No range is checked yet.

    Unless it `is_above_ground`, the height is above sea level, and so no altitude.
    """

    x: float
    y: float
    height: float = 0.0
    is_above_ground: bool = False


Rings = list[list[Vertex]]
"""A polygon's outline, then its holes."""


@dataclass(kw_only=True, slots=True)
class Feature:
    """A GeoJSON feature, a placemark or a waypoint.

    name: what KML and GPX show beside it; GeoJSON has no such thing.
    file_id: GeoJSON's own `id`, which programs mostly fill with a counter or a hash.
    folder: the name of the KML folder that holds it.
    unused: the kinds of its parts that no game can hold, such as `line`.
    is_plan: whether it shows that the file is one of our own plans.
    """

    line: int
    name: str | None = None
    file_id: str = ""
    folder: str = ""
    cells: dict[str, Any] = field(default_factory=dict)
    points: list[Vertex] = field(default_factory=list)
    polygons: list[Rings] = field(default_factory=list)
    unused: tuple[str, ...] = ()
    is_plan: bool = False

    def add_cell(self, name: str, text: str) -> None:
        """XML may repeat a name. Then its different texts are joined."""
        if text:
            before = self.cells.get(name) or text
            self.cells[name] = text if before == text else f"{before}; {text}"
