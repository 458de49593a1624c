"""The things on a map as their file has them, in columns, and which cells say what they are."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacroute.model.arrays import Indices, Objects, objects
from pacroute.records.entries import Entries
from pacroute.records.flatten import GDAL_PREFIX, STYLE_NAMES
from pacroute.records.kinds import Kind, kind_of
from pacroute.records.names import EXACT, meaning


class Vertex(NamedTuple):
    """Longitude and latitude, or a projection's east and north. No range is checked yet.

    A point with half a position has NaN for the other half.
    """

    x: float
    y: float
    height: float = 0.0


Rings = list[list[Vertex]]
"""A polygon's outline, then its holes."""

AddLine = Callable[[Iterable[tuple[float, float]], Mapping[str, object], int], None]
"""Takes a line's (x, y), its cells, and the line of the file that it stands in."""

POINT = np.dtype(
    [("row", np.intp), ("x", float), ("y", float), ("height", float), ("is_above_ground", bool)]
)
"""A Vertex of the feature in a row. Unless it is above ground, its height is no altitude."""

Points = NDArray[np.void]


def points_of(*columns: Any) -> Points:
    """From a column, or one value, for each of POINT's fields."""
    points = np.empty(len(columns[0]), POINT)
    for name, column in zip(POINT.names or (), columns, strict=True):
        points[name] = column
    return points


@dataclass(slots=True)
class Shapes:
    """The geometries of some features, each under its feature's row.

    points: the fields of each POINT.
    unused: the kinds of the parts that no game can hold, such as `line`.
    """

    points: list[tuple[int, float, float, float, bool]] = field(default_factory=list)
    polygons: dict[int, list[Rings]] = field(default_factory=dict)
    unused: dict[int, list[str]] = field(default_factory=dict)

    def add_polygons(self, row: int, polygons: Iterable[Rings]) -> None:
        """Give a feature some more."""
        for rings in polygons:
            self.polygons.setdefault(row, []).append(rings)

    def add_unused(self, row: int, kind: str) -> None:
        """Note a part that is left out."""
        self.unused.setdefault(row, []).append(kind)


class Features:
    """GeoJSON's features, placemarks or waypoints: a row for each.

    names: what KML and GPX show beside each; None in GeoJSON, which has no such thing.
    file_ids: GeoJSON's own `id`, which programs mostly fill with a counter or a hash.
    folders: the name of the KML folder that holds each.
    shows_plan: which show that the file is one of our own plans.
    """

    def __init__(
        self,
        lines: Sequence[int] | Indices,
        cells: Entries | None = None,
        shapes: Shapes | None = None,
        points: Points | None = None,
    ) -> None:
        """`points` stand in for those of the shapes, where a reader has them as columns."""
        shapes = shapes or Shapes()
        points = np.array(shapes.points, POINT) if points is None else points
        self.lines = np.asarray(lines, np.intp)
        self.cells = Entries.of([], [], objects([])) if cells is None else cells
        # One with no coordinate at all is an empty geometry, which stands for none.
        points = points[~(np.isnan(points["x"]) & np.isnan(points["y"]))]
        self.points = points[np.argsort(points["row"], kind="stable")]
        self.polygons, self.unused = shapes.polygons, shapes.unused
        self.names: Objects = np.full(len(lines), None)
        self.file_ids, self.folders = np.full((2, len(lines)), "", object)
        self.shows_plan = np.zeros(len(lines), bool)

    @classmethod
    def joined(cls, parts: Iterable["Features"]) -> "Features":
        """One after the other. The parts are used up."""
        parts = list(parts) or [cls([])]
        if len(parts) == 1:
            return parts[0]
        shapes, start = Shapes(), 0
        for part in parts:
            part.cells.rows[:] += start
            part.points["row"] += start
            shapes.polygons |= {start + row: own for row, own in part.polygons.items()}
            shapes.unused |= {start + row: own for row, own in part.unused.items()}
            start += len(part)

        def column(name: str) -> NDArray[Any]:
            return np.concatenate([getattr(part, name) for part in parts])

        cells = Entries.joined([part.cells for part in parts])
        whole = cls(column("lines"), cells, shapes, column("points"))
        for name in ("names", "file_ids", "folders", "shows_plan"):
            setattr(whole, name, column(name))
        return whole

    def __len__(self) -> int:
        return len(self.lines)

    def point_counts(self) -> Indices:
        """How many each has."""
        return np.bincount(self.points["row"], minlength=len(self))

    def area(self, row: int) -> "Area":
        """One of them, to be read as a zone."""
        return Area(
            line=int(self.lines[row]),
            name=self.names[row],
            file_id=self.file_ids[row],
            folder=self.folders[row],
            cells=self.cells.of_row(row),
            polygons=self.polygons.get(row, []),
        )


class Area(NamedTuple):
    """A feature with polygons, or one of our boxes."""

    line: int
    name: str | None
    file_id: str
    folder: str
    cells: dict[str, Any]
    polygons: list[Rings]


def without_idle_styling(cells: Entries) -> Entries:
    """An early saving. Styling stays if `without_programs_marks` needs it to settle a name."""
    idle = (name for name in STYLE_NAMES if f"{GDAL_PREFIX}{name}" not in cells.keys)
    return cells.where(~cells.have_key(*idle))


def without_programs_marks(cells: Entries) -> Entries:
    """Without the styling, and with the names that they had before GDAL read them from our GPX."""
    keys, is_kept = cells.keys, ~cells.have_key(*STYLE_NAMES)
    if (bare_keys := list(map(_before_gdal, keys))) != keys:
        code_of = {key: code for code, key in enumerate(keys)}
        rivals = np.array([code_of.get(bare, len(keys)) for bare in bare_keys])[cells.codes]
        starts = cells.rows * (len(keys) + 1)
        cells = cells.renamed(~np.isin(starts + rivals, starts + cells.codes), bare_keys)
    return cells.where(is_kept)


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
