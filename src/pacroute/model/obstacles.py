"""What Pacmans must go round. A zone is a polygon whose edges are straight in degrees."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from pacroute.errors import PacrouteError, UsageError, quoted, warn
from pacroute.geometry.points import Position
from pacroute.geometry.ranges import LATITUDE, LONGITUDE
from pacroute.model.arrays import LazySequence, frozen
from pacroute.model.pieces import WEIGHT, Extra, clean_text

if TYPE_CHECKING:
    from shapely import MultiPolygon

    from pacroute.geometry.polygons import Flaw


class Outline(NamedTuple):
    """A named shape to draw: x is longitude and y latitude, cut in two at the date line."""

    name: str
    shape: "MultiPolygon"


@runtime_checkable
class Obstacles(Protocol):
    """No-go zones, or the walls of a grid."""

    @property
    def title(self) -> str:
        """What a legend calls them."""

    @property
    def color(self) -> str:
        """Their `#rrggbb` in every format."""

    @property
    def opacity(self) -> float:
        """How much of the ground they hide, from 0 to 1."""

    def outlines(self) -> Sequence[Outline]:
        """Their shapes."""


def checked_obstacles(given: object) -> Obstacles | None:
    """What a Game may hold. Anything else would be walked through."""
    if given is None or isinstance(given, Obstacles):
        return given
    if isinstance(given, Sized) and not len(given):
        return None
    raise UsageError(
        f"`obstacles=` takes only those of another Game, and no {type(given).__name__}. "
        "Give polygons as zones: solve(game, zones=...)."
    )


class Box(NamedTuple):
    """A `B` row as it was read."""

    corner: Position
    opposite: Position
    weight: float


class Corners(LazySequence[Position]):
    """A ring, from rows of (lon, lat). A coast has too many corners for an object each."""

    def __init__(self, lon_lat: NDArray[np.float64]) -> None:
        is_valid = LONGITUDE.holds(lon_lat[:, 0]) & LATITUDE.holds(lon_lat[:, 1])
        for lon, lat in lon_lat[~is_valid][:1]:
            Position(lat=lat, lon=lon)  # which words the refusal
        is_closed = len(lon_lat) > 1 and (lon_lat[0] == lon_lat[-1]).all()
        self.lon_lat = frozen(lon_lat[:-1] if is_closed else lon_lat)

    def _item(self, index: int) -> Position:
        lon, lat = self.lon_lat[index]
        return Position(lat=lat, lon=lon)

    def __len__(self) -> int:
        return len(self.lon_lat)

    def __hash__(self) -> int:
        return hash(tuple(self))


@dataclass(frozen=True, kw_only=True)
class Zone:
    """A place that blocks at every altitude. Each edge takes the shorter way round the globe.

    Rings may run either way, and are kept without a closing repeat of their first corner.
    `line` and `file` are for messages; with no file of its own, it came from the game's.
    One that `may_be_flawed` is refused for its `flaw` only once a way comes near that.
    """

    id: str = ""
    outline: Sequence[Position]
    holes: Sequence[Sequence[Position]] = ()
    extra: Mapping[str, str] = field(default_factory=dict, hash=False)
    box: Box | None = None
    line: int | None = field(default=None, compare=False)
    file: str | None = field(default=None, compare=False)
    may_be_flawed: bool = field(default=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", clean_text(self.id))
        object.__setattr__(self, "extra", Extra(self.extra))
        if self.box is None:
            object.__setattr__(self, "outline", _open_ring(self.outline))
            object.__setattr__(self, "holes", tuple(map(_open_ring, self.holes)))
            if not self.may_be_flawed and self.flaw:
                raise self.refusal(self.flaw)

    @classmethod
    def from_box(
        cls,
        *,
        id: str = "",
        corner: Position,
        opposite: Position,
        weight: float = 1.0,
        line: int | None = None,
        file: str | None = None,
    ) -> "Zone":
        """The zone between two opposite corners, given in either order."""
        outline = tuple(
            Position(lat=a.lat, lon=b.lon)
            for a, b in ((corner, corner), (corner, opposite), (opposite,) * 2, (opposite, corner))
        )
        box = Box(corner, opposite, WEIGHT.checked(weight))
        zone = cls(id=id, outline=outline, box=box, line=line, file=file)
        if corner.lat == opposite.lat or (corner.lon - opposite.lon) % 360 == 0:
            message = f"{zone._title} has no area, so it blocks nothing. Give two opposite corners."
            warn("empty-zone", message, file, line)
        return zone

    @property
    def shape(self) -> "MultiPolygon":
        """Its area: x is longitude and y latitude, cut in two at the date line."""
        return self._shape_and_flaw[0]

    @property
    def flaw(self) -> "Flaw | None":
        """What makes it no polygon. A box may have no area."""
        return None if self.box else self._shape_and_flaw[1]

    def refusal(self, flaw: "Flaw") -> PacrouteError:
        """What to raise for its flaw."""
        return PacrouteError("bad-zone", f"{self._title} {flaw.fault}", self.file, self.line)

    def as_box(self) -> Box | None:
        """The `B` row that blocks the same area, if there is one."""
        if self.box or self.holes or len(self.outline) != 4:
            return self.box
        lats, lons = ({getattr(at, axis) for at in self.outline} for axis in ("lat", "lon"))
        return Box(self.outline[0], self.outline[2], 1.0) if len(lats) == len(lons) == 2 else None

    def covers(self, place: Position) -> bool:
        """Whether the place is in the zone or on its edge."""
        from shapely import intersects_xy

        return bool(intersects_xy(self.shape, place.lon, place.lat))

    def mention(self, file: str | None) -> str:
        """Its name and line for a message, and the file if that needs saying."""
        place = ", ".join(part for part in (file, self.line and f"line {self.line}") if part)
        return f"zone {quoted(self.id)}" + (f" ({place})" if place else "")

    @property
    def _title(self) -> str:
        return f"Zone {quoted(self.id)}" if self.id else "A zone"

    @cached_property
    def _shape_and_flaw(self) -> "tuple[MultiPolygon, Flaw | None]":
        from pacroute.geometry.polygons import shape_and_flaw

        return shape_and_flaw(_lon_lat(self.outline), [_lon_lat(hole) for hole in self.holes])


class Zones(LazySequence[Zone]):
    """A game's zones, as its Obstacles. One with no id gets its index; ids may repeat.

    If there are polygons `within` which routes must stay, all outside them is blocked too. They
    are no items and no `outlines`, so there may be no zone at all.
    """

    title: ClassVar[str] = "No-go zones"
    color: ClassVar[str] = "#d62728"
    opacity: ClassVar[float] = 0.35
    within: tuple[Zone, ...] = ()

    def __init__(self, zones: Iterable[Zone], within: Iterable[Zone] = ()) -> None:
        self._zones = tuple(_named(zone, str(index)) for index, zone in enumerate(zones))
        self.within = tuple(_named(zone, str(index)) for index, zone in enumerate(within))

    @property
    def blocks(self) -> bool:
        """Whether any ground is closed."""
        return bool(self.within) or any(zone.shape.area or zone.flaw for zone in self)

    def outlines(self) -> Sequence[Outline]:
        """Their shapes, without those that have no area."""
        return _outlines(self)

    def __eq__(self, other: object) -> bool:
        if self.within != getattr(other, "within", ()):
            return False
        return super().__eq__(other)

    def __hash__(self) -> int:
        return len(self)

    def __bool__(self) -> bool:
        return bool(self._zones or self.within)

    def _item(self, index: int) -> Zone:
        return self._zones[index]

    def __len__(self) -> int:
        return len(self._zones)


def bounds_of(obstacles: Obstacles | None) -> list[Outline]:
    """The polygons that routes must stay inside, if there are any. They may touch or overlap."""
    return _outlines(obstacles.within) if isinstance(obstacles, Zones) else []


def outlines_near(
    outlines: Iterable[Outline], west: float, south: float, east: float, north: float
) -> list[Outline]:
    """Their parts in a box, for drawing. Over the date line, `west` or `east` is beyond ±180."""
    from pacroute.geometry.polygons import part_in_box

    parts = (
        Outline(name, part_in_box(shape, west, south, east, north)) for name, shape in outlines
    )
    return [part for part in parts if not part.shape.is_empty]


def _outlines(zones: Iterable[Zone]) -> list[Outline]:
    return [Outline(zone.id, zone.shape) for zone in zones if not zone.shape.is_empty]


def _named(zone: Zone, default_id: str) -> Zone:
    named = copy(zone)  # `replace` would check the polygon once more
    object.__setattr__(named, "id", zone.id or default_id)
    return named


def _open_ring(corners: Sequence[Position]) -> Sequence[Position]:
    if isinstance(corners, Corners):
        return corners
    ring = tuple(corners)
    return ring[:-1] if len(ring) > 1 and ring[0] == ring[-1] else ring


def _lon_lat(ring: Sequence[Position]) -> NDArray[np.float64]:
    if isinstance(ring, Corners):
        return ring.lon_lat
    return np.reshape([(corner.lon, corner.lat) for corner in ring], (-1, 2))
