"""A rectangle on the gnomonic map, where every line of sight is straight."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from pacroute.errors import PacrouteError
from pacroute.geometry.geodesic import Floats, wrapped_deg
from pacroute.geometry.sphere import RADIUS_M, direction, lat_lon, unit
from pacroute.model.arrays import Bools
from pacroute.settings.table import named
from pacroute.terrain.zones.edges import METRES_PER_DEG
from pacroute.terrain.zones.view import level_axes

_WIDEST_DEG = 60.0  # from the centre
_FARTHEST = np.degrees(np.tan(np.radians(_WIDEST_DEG)))
_OUTWARD = np.array((-1, -1, 1, 1))
_FIRST_SPARE = 0.05
_LEAST_SPARE_M = 200.0


@dataclass(frozen=True, eq=False)
class Window:
    """`axes` point east, north and up at the centre. There, the map's unit is a degree of arc.

    `sides` are west, south, east and north.
    """

    axes: Floats
    sides: Floats

    @classmethod
    def around(cls, points: Floats, clearance_m: float) -> "Window":
        """Round these directions, with some room to spare."""
        middle = points.min(axis=0) + points.max(axis=0)
        if not (points @ middle > RADIUS_M * np.linalg.norm(middle) / 2).all():
            raise too_wide()
        window = cls(np.vstack((level_axes(middle), unit(middle))), np.zeros(4))
        flat = window.flat(points)
        spare = _FIRST_SPARE * np.ptp(flat, axis=0).max()
        spare += (_LEAST_SPARE_M + 2 * clearance_m) / METRES_PER_DEG
        return replace(window, sides=np.append(flat.min(axis=0), flat.max(axis=0))).padded(spare)

    @property
    def stretch(self) -> float:
        """The most by which the map overstates a length."""
        farthest = np.radians(np.abs(self.sides).reshape(2, 2).max(axis=0))
        return 1.01 * (1 + float(farthest @ farthest))

    @property
    def box(self) -> shapely.Polygon:
        """The rectangle itself."""
        return shapely.box(*self.sides)

    def padded(self, margin: float) -> "Window":
        """Larger on all sides."""
        return replace(self, sides=self.sides + margin * _OUTWARD)

    def widened(self, sides: Bools) -> "Window":
        """Larger on these sides, by half its size."""
        sides = sides & (np.abs(self.sides) < _FARTHEST)
        if not sides.any():
            raise too_wide()
        step = (self.sides[2:] - self.sides[:2]).max() / 2
        return replace(self, sides=self.sides + step * _OUTWARD * sides)

    def sides_reached(self, flat: Floats) -> Bools:
        """For each point, which sides it is on or beyond."""
        return np.asarray((np.tile(flat, 2) - self.sides) * _OUTWARD >= 0)

    def shows(self, points: Floats) -> Bools:
        """Which directions are inside."""
        is_shown: Bools = points @ self.axes[2] > 0
        is_shown[is_shown] = ~self.sides_reached(self.flat(points[is_shown])).any(axis=1)
        return is_shown

    def flat(self, points: Floats) -> Floats:
        """Directions as rows of (x, y)."""
        local = points @ self.axes.T
        return np.degrees(local[:, :2] / local[:, 2:])

    def directions(self, flat: Floats) -> Floats:
        """The reverse of `flat`."""
        return RADIUS_M * unit(np.radians(flat) @ self.axes[:2] + self.axes[2])

    def box_in_degrees(self) -> tuple[float, float, float, float]:
        """West, south, east and north of a box that holds it all. It may reach beyond ±180."""
        wider = self.padded(0.01 * (self.sides[2:] - self.sides[:2]).max())
        rim = shapely.get_coordinates(wider.box.exterior.segmentize(wider.box.length / 1000))
        lat, lon = lat_lon(self.directions(rim))
        has_south, has_north = wider.shows(direction((-90, 90), (0, 0)))
        if has_south or has_north:
            return -180, -90 if has_south else lat.min(), 180, 90 if has_north else lat.max()
        lon = np.unwrap(lon, period=360)
        lon += wrapped_deg(lon[:1]) - lon[0]
        return lon.min(), lat.min(), lon.max(), lat.max()


def too_wide() -> PacrouteError:
    """The refusal of ways that no window can hold."""
    return PacrouteError(
        "too-wide",
        f"Among such zones or bounds, the places and the ways between them must lie within "
        f"{_WIDEST_DEG:g} degrees of the game's middle. Split the game, or bound the water with "
        f"{named('within')}.",
    )
