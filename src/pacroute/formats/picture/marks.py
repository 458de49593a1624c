"""How a route, an arrow, a fruit and a Pacman look, standing still or in a film."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_hex, to_rgb
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from pacroute.formats.picture.canvas import Look
from pacroute.formats.picture.ground import Ground, Trail
from pacroute.geometry.geodesic import Floats
from pacroute.model.game import Game

OPEN_MOUTH_DEG = 35

_ARROW_CORNERS = np.array([0.68, -0.55 + 0.46j, -0.22, -0.55 - 0.46j])
_LEAST_CONTRAST = 3  # what WCAG asks of a graphic
_CASING_CONTRAST = 4
_LONGEST_STROKE_POINTS = 1000  # Agg runs out of cells on a long, tangled line
_MOST_VECTOR_FRUITS = 20_000  # beyond this an SVG holds the dots as an image
_REACH_Z, _CASING_Z, _COLOR_Z, _DOT_Z, LABEL_Z, _PACMAN_Z = 1.1, 1.5, 2, 3, 6, 7

_Mark = TypeVar("_Mark", bound=Artist)


class Arrow(NamedTuple):
    """A place on a trail, the way it runs there, and when its Pacman passes."""

    x_pt: float
    y_pt: float
    heading_rad: float
    elapsed_s: float
    color: str


class Cased(NamedTuple):
    """Marks in their exact colours, and under them a rim for those that the ground would hide."""

    casing: Artist
    color: Artist


class Marks:
    """Adds marks to the ground. They shrink as the board fills up."""

    def __init__(self, ground: Ground, game: Game) -> None:
        self._ground, self._game, self._look = ground, game, ground.look
        self._scale = float(np.clip((150 / max(len(game.fruits), 1)) ** 0.3, 0.12, 1))
        self._line_pt = 1.9 * self._scale
        self._rim_pt = 0.65 * self._scale
        self.dot_pt = 7 * self._scale
        self.cross_pt = 10 * self._scale
        self.arrow_pt = max(8.5 * self._scale**0.5, 7)
        self.pacman_pt = 15 * float(np.clip((40 / max(len(game.pacmans), 1)) ** 0.3, 0.4, 1))
        self.is_crowded = self._scale < 0.6

    def lines(self, trails: Sequence[Trail]) -> Cased:
        """The trails, or parts of them."""
        strokes, colors = [], []
        for points_pt, _, color in trails:
            for first in range(0, len(points_pt) - 1, _LONGEST_STROKE_POINTS):
                strokes.append(points_pt[first : first + _LONGEST_STROKE_POINTS + 1])
                colors.append(color)
        is_on_image = bool(self._ground.axes.images)  # which may have any colour
        cased = [at for at, color in enumerate(colors) if is_on_image or casing(color, self._look)]
        rounded: dict[str, Any] = {"capstyle": "round", "joinstyle": "round", "snap": False}
        under = LineCollection(
            [strokes[index] for index in cased],
            colors=[self._rim(colors[index]) for index in cased],
            linewidths=self._line_pt + 2 * self._rim_pt,
            **rounded,
        )
        over = LineCollection(strokes, colors=colors, linewidths=self._line_pt, **rounded)
        return Cased(self._add(under, _CASING_Z), self._add(over, _COLOR_Z))

    def arrows(self, arrows: Sequence[Arrow]) -> Cased:
        """Arrowheads that grow out of their lines."""
        heads = []
        for x_pt, y_pt, heading_rad, *_ in arrows:
            corners = _ARROW_CORNERS * self.arrow_pt * np.exp(1j * heading_rad)
            heads.append(np.column_stack((x_pt + corners.real, y_pt + corners.imag)))
        colors = [arrow.color for arrow in arrows]
        # In a crowd, an arrow is lost unless it lies on the dots and has a rim of ink.
        rims = [self._look.ink if self.is_crowded else self._rim(color) for color in colors]
        under = PolyCollection(heads, color=rims, linewidths=1.3, joinstyle="round")
        over = PolyCollection(heads, facecolors=colors, linewidths=0)
        lift = _DOT_Z if self.is_crowded else 0
        return Cased(self._add(under, _CASING_Z + lift), self._add(over, _COLOR_Z + lift))

    def dots(self, points_pt: Floats, color: str, crossed: bool = False) -> Line2D:
        """Fruits, which are crosses if nobody eats them."""
        dots = Line2D(
            *points_pt.T,
            linestyle="",
            marker="X" if crossed else "o",
            color=color,
            markersize=self.cross_pt if crossed else self.dot_pt,
            markeredgecolor=self._rim(color),
            markeredgewidth=0.9 * self._scale,
            rasterized=len(self._game.fruits) > _MOST_VECTOR_FRUITS,
        )
        return self._add(dots, _DOT_Z)

    def end(self, point_pt: Floats, color: str) -> Line2D:
        """A frame where a Pacman's work ends, wide enough to show round it."""
        frame = _frame(point_pt[None], self.pacman_pt + 1, casing(color, self._look) or color)
        return self._add(frame, _DOT_Z)

    def end_key(self) -> Line2D:
        """An end for the legend."""
        return _frame(np.empty((0, 2)), 9, self._look.ink)

    def pacmans(
        self,
        points_pt: Floats,
        colors: Sequence[str],
        headings_rad: Floats | float = 0,
        mouths_deg: Floats | float = OPEN_MOUTH_DEG,
    ) -> Artist:
        """One Pacman for each row. Headings run anticlockwise from the map's right."""
        poses = np.column_stack(np.broadcast_arrays(*points_pt.T, headings_rad, mouths_deg))
        bodies = [
            _body(mouth_deg).transformed(
                Affine2D().scale(self.pacman_pt / 2).rotate(heading_rad).translate(x_pt, y_pt)
            )
            for x_pt, y_pt, heading_rad, mouth_deg in poses.tolist()
        ]
        rims = [self._rim(color) for color in colors]
        drawn = PathCollection(bodies, facecolors=colors, edgecolors=rims, joinstyle="round")
        return self._add(drawn, _PACMAN_Z)

    def reaches(self, points_pt: Floats, radii_m: Floats, colors: Sequence[str]) -> Artist:
        """A faint disc round each Pacman that eats from further off than its own mark."""
        radii_pt = np.minimum(radii_m * self._ground.pt_per_m, 2 * self._ground.size_pt.max())
        shown = np.flatnonzero(radii_pt > self.pacman_pt / 4).tolist()
        discs = PathCollection(
            [Path.circle(points_pt[index], radii_pt[index]) for index in shown],
            facecolors=[casing(colors[index], self._look) or colors[index] for index in shown],
            linewidths=0,
            alpha=0.15,
        )
        return self._add(discs, _REACH_Z, clipped=True)

    def pacman_key(self, color: str) -> Line2D:
        """A Pacman for the legend."""
        body, rim = _body(OPEN_MOUTH_DEG), self._rim(color)
        return Line2D([], [], linestyle="", marker=body, markersize=12, color=color, mec=rim)

    def _rim(self, color: str) -> str:
        return casing(color, self._look) or self._look.ground

    def _add(self, mark: _Mark, zorder: float, clipped: bool = False) -> _Mark:
        self._ground.axes.add_artist(mark)
        mark.set(zorder=zorder, clip_on=clipped, in_layout=False)
        return mark


def _frame(points_pt: Floats, side_pt: float, color: str) -> Line2D:
    return Line2D(*points_pt.T, ls="", marker="s", ms=side_pt, fillstyle="none", mec=color, mew=1.6)


@cache
def casing(color: str, look: Look) -> str | None:
    """A darker or lighter shade of a colour that is too like the ground. Others need none."""
    rgb, ground = np.array(to_rgb(color)), np.array(to_rgb(look.ground))
    if _contrast(rgb, ground) >= _LEAST_CONTRAST:
        return None
    shades = np.linspace(rgb, to_rgb(look.ink), 21)
    return to_hex(next(shade for shade in shades if _contrast(shade, ground) >= _CASING_CONTRAST))


def _contrast(*pair: Floats) -> float:
    """WCAG's ratio, from 1 to 21."""
    srgb = np.array(pair)
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    luminances = linear @ (0.2126, 0.7152, 0.0722) + 0.05
    return float(luminances.max() / luminances.min())


@cache
def _body(mouth_deg: float) -> Path:
    return Path.wedge(mouth_deg, 360 - mouth_deg)
