"""A flat piece of the Earth to draw on: its projection, obstacles and scale bar."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar
from pyproj import Proj

from pacroute.formats.picture.canvas import FAINT_INK, INK
from pacroute.geometry.frames import middle_and_reach
from pacroute.geometry.geodesic import Floats
from pacroute.model.obstacles import Obstacles, Outline

_MARGIN = 0.08
_SMALLEST_SIDE_M = 10
_FLATTEST_SHAPE = 0.5  # the shorter side, as a share of the longer
_WIDEST_TRUE_SCALE_M = 2e6  # up to this, the scale is off by about 1% at most
_LONGEST_EDGE_DEG = 0.5  # an edge that is straight in degrees bends in the projection


class Ground:
    """An azimuthal equidistant map about the points' middle, so no date line or pole tears it."""

    def __init__(self, axes: Axes, lat: Floats, lon: Floats) -> None:
        self.axes = axes
        middle, _ = middle_and_reach(lat, lon)
        self._projection = Proj(proj="aeqd", lat_0=middle.lat, lon_0=middle.lon, ellps="WGS84")
        points_m = self.metres(lat, lon)
        low_m, high_m = points_m.min(axis=0), points_m.max(axis=0)
        self.side_m = max(float(np.max(high_m - low_m)), _SMALLEST_SIDE_M)
        sides_m = np.maximum(high_m - low_m, _FLATTEST_SHAPE * self.side_m)
        half_m = sides_m / 2 + _MARGIN * self.side_m
        limits_m = (low_m + high_m) / 2 + np.array([-half_m, half_m])
        axes.set(xlim=limits_m[:, 0], ylim=limits_m[:, 1], xticks=[], yticks=[], aspect="equal")
        north = f"{abs(middle.lat):.4f}° {'S' if middle.lat < 0 else 'N'}"
        east = f"{abs(middle.lon):.4f}° {'W' if middle.lon < 0 else 'E'}"
        axes.set_xlabel(f"Around {north}, {east}", loc="right", fontsize=8, color=FAINT_INK)
        self._add_scale_bar(2 * half_m[0])

    def metres(self, lat: Floats, lon: Floats) -> Floats:
        """One row (east, north) for each point."""
        return np.column_stack(self._projection(lon.tolist(), lat.tolist()))

    def line_m(self, lat: Floats, lon: Floats) -> Floats:
        """Like `metres`, with a gap where a densified line passes behind the Earth."""
        points_m = self.metres(lat, lon)
        jumps = np.hypot(*np.diff(points_m, axis=0).T) > _WIDEST_TRUE_SCALE_M
        return np.insert(points_m, np.flatnonzero(jumps) + 1, np.nan, axis=0)

    def draw_obstacles(self, obstacles: Obstacles, outlines: Sequence[Outline]) -> PathPatch:
        """Draw the outlines, and return the patch for a legend."""
        # matplotlib leaves a hole open only if it winds against its outer ring.
        shapes = shapely.orient_polygons([outline.shape for outline in outlines])
        polygons = shapely.get_parts(shapely.segmentize(shapes, _LONGEST_EDGE_DEG))
        corners = map(shapely.get_coordinates, shapely.get_rings(polygons))
        rings = (Path(self.metres(ring[:, 1], ring[:, 0]), closed=True) for ring in corners)
        patch = PathPatch(
            Path.make_compound_path(*rings),
            facecolor=to_rgba(obstacles.color, obstacles.opacity),
            edgecolor=obstacles.color,
            linewidth=0.8 * (1 - obstacles.opacity),
        )
        self.axes.add_artist(patch)
        return patch

    def _add_scale_bar(self, width_m: float) -> None:
        power_m = 10 ** math.floor(math.log10(width_m / 5))
        length_m = max(step * power_m for step in (1, 2, 5) if step * power_m <= width_m / 5)
        label = f"{length_m / 1000:,g} km" if length_m >= 1000 else f"{length_m:g} m"
        bar = AnchoredSizeBar(
            self.axes.transData,
            length_m,
            f"{label} at the middle" if self.side_m > _WIDEST_TRUE_SCALE_M else label,
            "upper left",
            bbox_to_anchor=(0, 0),
            bbox_transform=self.axes.transAxes,
            borderpad=0,
            pad=0.7,
            sep=4,
            size_vertical=self.side_m / 400,
            color=INK,
            frameon=False,
            fontproperties=FontProperties(size=8),
        )
        bar.set_clip_on(False)
        self.axes.add_artist(bar)
