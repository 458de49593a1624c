"""A flat piece of the Earth to draw on: its projection, footnotes and scale bar."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar
from pyproj import Proj

from pacroute.formats.picture.canvas import POINTS_PER_INCH, Look
from pacroute.geometry.frames import middle_and_reach
from pacroute.geometry.geodesic import WGS84, Floats
from pacroute.model.route import Route
from pacroute.model.tracks import dense_track

_LARGEST_MAP_PT = (504, 388)
_NARROWEST_MAP_PT = 290  # the scale bar and the footnotes need this much
_SCALE_BAR_LINES = 2
_MARGIN = 0.08
_SMALLEST_SIDE_M = 10
_FLATTEST_SHAPE = 0.5  # the shorter side, as a share of the longer
_WIDEST_TRUE_SCALE_M = 2e6  # up to this, the scale is off by about 1% at most


class Trail(NamedTuple):
    """A route on the map. A row of NaN is a gap, where it passes behind the Earth."""

    points_pt: Floats
    elapsed_s: Floats
    color: str

    def at(self, elapsed_s: Floats) -> Floats:
        """Where its Pacman is at each of these times."""
        return np.column_stack([np.interp(elapsed_s, self.elapsed_s, x) for x in self.points_pt.T])


class Ground:
    """An azimuthal equidistant map about the points' middle, so no date line or pole tears it.

    Its axes count in printer's points from the lower left corner, as marks and texts do.
    """

    def __init__(self, figure: Figure, look: Look, lat: Floats, lon: Floats) -> None:
        self.figure, self.look = figure, look
        middle, _ = middle_and_reach(lat, lon)
        self._projection = Proj(proj="aeqd", lat_0=middle.lat, lon_0=middle.lon, ellps="WGS84")
        points_m = self._metres(lat, lon)
        low_m, high_m = points_m.min(axis=0), points_m.max(axis=0)
        self._middle_m = (low_m + high_m) / 2
        self._side_m = max(float(np.max(high_m - low_m)), _SMALLEST_SIDE_M)
        sides_m = np.maximum(high_m - low_m, _FLATTEST_SHAPE * self._side_m)
        sides_m += 2 * _MARGIN * self._side_m
        self.pt_per_m = float(np.min(_LARGEST_MAP_PT / sides_m))
        self.size_pt: Floats = np.maximum(sides_m * self.pt_per_m, (_NARROWEST_MAP_PT, 0))
        width_pt, height_pt = self.size_pt
        figure.set_size_inches(width_pt / POINTS_PER_INCH, height_pt / POINTS_PER_INCH)
        self.axes = figure.add_axes((0, 0, 1, 1))
        self.axes.set(xlim=(0, width_pt), ylim=(0, height_pt), xticks=[], yticks=[])
        north = f"{abs(middle.lat):.4f}° {'S' if middle.lat < 0 else 'N'}"
        east = f"{abs(middle.lon):.4f}° {'W' if middle.lon < 0 else 'E'}"
        self._footnotes = 0
        self.add_footnote(f"Around {north}, {east}")
        self._add_scale_bar(width_pt / self.pt_per_m)

    def points_pt(self, lat: Floats, lon: Floats) -> Floats:
        """One row (right, up) for each place."""
        from_middle_m: Floats = self._metres(lat, lon) - self._middle_m
        return from_middle_m * self.pt_per_m + self.size_pt / 2

    def raster(self, pixels_per_pt: float) -> tuple[Floats, Floats]:
        """The latitude and longitude of each pixel, row by row from the top; NaN off the globe."""
        counts = np.ceil(self.size_pt * pixels_per_pt)
        right_m, up_m = (
            ((np.arange(count) + 0.5) / count - 0.5) * side_pt / self.pt_per_m + middle_m
            for count, side_pt, middle_m in zip(counts, self.size_pt, self._middle_m, strict=True)
        )
        x_m, y_m = np.meshgrid(right_m, up_m[::-1])
        lon, lat = self._projection(x_m, y_m, inverse=True)
        is_on_globe = np.hypot(x_m, y_m) < math.pi * WGS84.b
        return np.where(is_on_globe, lat, np.nan), np.where(is_on_globe, lon, np.nan)

    def trail(self, route: Route) -> Trail:
        """The route as it is drawn."""
        track = dense_track(route)
        points_pt = self.points_pt(track.lat, track.lon)
        steps_m = np.hypot(*np.diff(points_pt, axis=0).T) / self.pt_per_m
        gaps = np.flatnonzero(steps_m > _WIDEST_TRUE_SCALE_M) + 1
        elapsed_s = np.insert(track.elapsed_s, gaps, track.elapsed_s[gaps])
        return Trail(np.insert(points_pt, gaps, np.nan, axis=0), elapsed_s, route.color)

    def add_footnote(self, text: str, is_wide: bool = False) -> None:
        """One more small line under the map's right corner. A wide one goes below the scale bar."""
        self._footnotes = max(self._footnotes, _SCALE_BAR_LINES * is_wide) + 1
        y_pt = -12 * self._footnotes
        self.axes.text(self.size_pt[0], y_pt, text, ha="right", size=8, color=self.look.faint_ink)

    def _metres(self, lat: Floats, lon: Floats) -> Floats:
        return np.column_stack(self._projection(lon.tolist(), lat.tolist()))

    def _add_scale_bar(self, width_m: float) -> None:
        power_m = 10 ** math.floor(math.log10(width_m / 5))
        length_m = max(step * power_m for step in (1, 2, 5) if step * power_m <= width_m / 5)
        label = f"{length_m / 1000:,g} km" if length_m >= 1000 else f"{length_m:g} m"
        bar = AnchoredSizeBar(
            self.axes.transData,
            length_m * self.pt_per_m,
            f"{label} at the middle" if self._side_m > _WIDEST_TRUE_SCALE_M else label,
            "upper left",
            bbox_to_anchor=(0, 0),
            bbox_transform=self.axes.transAxes,
            borderpad=0,
            pad=0.7,
            sep=4,
            size_vertical=1.2,
            color=self.look.ink,
            frameon=False,
            fontproperties=FontProperties(size=8),
        )
        bar.set_clip_on(False)
        self.axes.add_artist(bar)
