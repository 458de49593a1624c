"""One thing on a map as its file has it, and which of its cells say what it is."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from pacroute.records.flatten import GDAL_PREFIX, STYLE_NAMES
from pacroute.records.kinds import Kind, kind_of
from pacroute.records.names import EXACT, meaning


class Vertex(NamedTuple):
    """Longitude and latitude, or a projection's east and north. No range is checked yet.

    Unless it `is_above_ground`, the height is above sea level, and so no altitude.
    A point with half a position has NaN for the other half.
    """

    x: float
    y: float
    height: float = 0.0
    is_above_ground: bool = False


Rings = list[list[Vertex]]
"""A polygon's outline, then its holes."""

AddLine = Callable[[Iterable[tuple[float, float]], Mapping[str, object], int], None]
"""Takes a line's (x, y), its cells, and the line of the file that it stands in."""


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
    unused: list[str] = field(default_factory=list)
    is_plan: bool = False

    def add_point(self, point: Vertex) -> None:
        """One with no coordinate at all is an empty geometry, which stands for none."""
        if not (math.isnan(point.x) and math.isnan(point.y)):
            self.points.append(point)

    def add_cell(self, name: str, text: str) -> None:
        """`add_cells` for one."""
        self.add_cells([(name, text)])

    def add_cells(self, names_and_texts: Iterable[tuple[str, str]]) -> None:
        """XML may repeat a name. Then its different texts are joined."""
        later: dict[str, list[str]] = {}
        for name, text in names_and_texts:
            if text and not self.cells.get(name):
                self.cells[name] = text
            elif text and (name in later or text != self.cells[name]):
                later.setdefault(name, []).append(text)
        for name, texts in later.items():
            self.cells[name] = "; ".join([str(self.cells[name]), *texts])


def without_programs_marks(cells: dict[str, Any]) -> dict[str, Any]:
    """Without the styling, and with the names that they had before GDAL read them from our GPX."""
    return {
        key if (bare := _before_gdal(key)) in cells else bare: cell
        for key, cell in cells.items()
        if key not in STYLE_NAMES
    }


def _before_gdal(key: str) -> str:
    """A rule's colon is a code in GPX, and the rule would be lost under that name."""
    return key.replace(f"{GDAL_PREFIX}rule_x003A_", "rule:").removeprefix(GDAL_PREFIX)


def keys_with_role(keys: Iterable[str], role: str, rank: int = EXACT) -> list[str]:
    """The names that give a role, at least as surely as `rank`."""
    return [key for key in keys if (it := meaning(key)) and it.role == role and it.rank <= rank]


def stated_kind(cells: dict[str, Any]) -> Kind:
    """What its type says."""
    words = [str(cells[key]) for key in keys_with_role(cells, "type") if cells[key]]
    return kind_of(words[0]) if words else Kind.UNSAID


@lru_cache(maxsize=1024)
def folder_kind(folder: str) -> Kind:
    """What a folder such as `Pacmans` or `No-go zones` holds. `P` may be a letter of an index."""
    singular = folder.lower().removesuffix("s").replace("no-go zone", "zone")
    return kind_of(singular) if len(singular) > 2 else Kind.UNKNOWN
