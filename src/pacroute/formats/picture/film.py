"""A plan as a short, looping film. It is a stack of layers, so no mark is drawn twice."""

import math
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import product
from typing import BinaryIO

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from pacroute.formats.picture import canvas
from pacroute.formats.picture.board import Board
from pacroute.formats.picture.captions import LEGEND_GAP_PT
from pacroute.formats.picture.gif import write_gif
from pacroute.formats.picture.ground import Trail
from pacroute.formats.picture.marks import OPEN_MOUTH_DEG, casing
from pacroute.geometry.geodesic import Floats
from pacroute.model.colors import FRUIT_COLOR
from pacroute.model.plan import Plan, clock_of
from pacroute.model.tracks import lulls_s
from pacroute.settings.table import WriteOptions

_DOTS_PER_INCH = 110
_MOVING_FRAMES, _FADING_FRAMES = 80, 5
_FIRST_FRAME_MS, _FRAME_MS, _LAST_FRAME_MS = 600, 70, 2500
_EATEN_OPACITY = 0.3
_CHEWING_DEG = (OPEN_MOUTH_DEG, 45, 25, 6, 20)
_CLOCK_FONT_PT, _CLOCK_ROOM_PT = 12, 24


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the film as a GIF. It takes as long for every plan, unless nobody moves."""
    look = canvas.LOOKS[options.theme]
    times_s = np.append(_moving_times_s(plan), [plan.makespan] * _FADING_FRAMES)
    durations_ms = [_FIRST_FRAME_MS, *[_FRAME_MS] * (len(times_s) - 2), _LAST_FRAME_MS]
    clock = clock_of(plan)
    readings = clock.phrases(times_s) if clock.zone else clock.texts(times_s)
    with canvas.blank_figure(look, _DOTS_PER_INCH) as figure:
        board = Board(figure, plan, options, _CLOCK_ROOM_PT)
        film = _Film(board, times_s, readings)
        colors = [FRUIT_COLOR, *board.colors]
        rims = filter(None, (casing(color, look) for color in colors))
        with canvas.missing_glyphs() as missing:
            write_gif(film.frames(), durations_ms, [*look, *colors, *rims], stream)
    if missing:
        canvas.warn_of_missing_glyphs("gif")


def _moving_times_s(plan: Plan) -> Floats:
    """Evenly spread over the time in which somebody is on a trip."""
    lulls = lulls_s(plan)
    busy_s = max(plan.makespan - sum(to_s - from_s for from_s, to_s in lulls), 0)
    times_s = np.linspace(0, busy_s, _MOVING_FRAMES + 1 if busy_s else 1)
    for from_s, to_s in lulls:
        times_s[times_s > from_s] += to_s - from_s
    times_s[-1] = plan.makespan
    return times_s


class _Layer:
    """A clear sheet as large as the figure, which keeps what is drawn on it."""

    def __init__(self, figure: Figure) -> None:
        size_px = figure.canvas.get_width_height()
        self._renderer = RendererAgg(*size_px, figure.dpi)  # type: ignore[no-untyped-call]

    def draw(self, artists: Iterable[Artist]) -> "_Layer":
        for artist in artists:
            artist.draw(self._renderer)
        return self

    def move_here(self, artists: Iterable[Artist]) -> "_Layer":
        """Draw marks, and take them off the figure."""
        for artist in artists:
            artist.draw(self._renderer)
            artist.remove()
        return self

    @property
    def pixels(self) -> NDArray[np.uint8]:
        return np.asarray(self._renderer.buffer_rgba())  # type: ignore[no-untyped-call]


class _Film:
    def __init__(self, board: Board, times_s: Floats, readings: list[str]) -> None:
        self._board, self._times_s, self._readings = board, times_s, readings
        self._figure, self._axes = board.ground.figure, board.ground.axes
        width_pt, height_pt = board.ground.size_pt
        self._clock = self._axes.text(
            width_pt + LEGEND_GAP_PT + 4,
            height_pt - _CLOCK_FONT_PT,
            max(readings, key=len),
            size=_CLOCK_FONT_PT,
            weight="bold",
        )
        self._fit_figure()

    def frames(self) -> Iterator[Image.Image]:
        """One picture for each of the times."""
        board, marks, figure = self._board, self._board.marks, self._figure
        dots = _Layer(figure).move_here(each.drawn for each in board.dots)
        labels = _Layer(figure).move_here(board.labels)
        self._clock.set_text("")
        paper, lines, arrows = _Layer(figure).draw([figure]), _Layer(figure), _Layer(figure)
        inked = np.nonzero(dots.pixels[..., 3])
        full_opacity, eaten_frames = dots.pixels[..., 3][inked], self._eaten_frames()[inked]
        places_pt = np.empty((len(self._times_s), len(board.trails), 2))
        for index, trail in enumerate(board.trails):
            places_pt[:, index] = trail.at(self._times_s)
        headings_rad, before_s = np.zeros(len(board.trails)), -math.inf
        for frame, now_s in enumerate(self._times_s):
            was_pt, now_pt = places_pt[max(frame - 1, 0)], places_pt[frame]
            grown = marks.lines(list(self._growth(before_s, now_s, was_pt, now_pt)))
            paper.move_here([grown.casing])
            lines.move_here([grown.color])
            if passed := [each for each in board.arrows if before_s < each.elapsed_s <= now_s]:
                heads = marks.arrows(passed)
                (arrows if marks.is_crowded else paper).move_here([heads.casing])
                arrows.move_here([heads.color])
            faded = np.clip((frame - eaten_frames) / _FADING_FRAMES, 0, 1)
            dots.pixels[..., 3][inked] = full_opacity * (1 - faded * (1 - _EATEN_OPACITY))
            east_pt, north_pt = (now_pt - was_pt).T
            is_moving = np.hypot(east_pt, north_pt) > 0
            headings_rad = np.where(is_moving, np.arctan2(north_pt, east_pt), headings_rad)
            mouths_deg = np.where(
                is_moving, _CHEWING_DEG[frame % len(_CHEWING_DEG)], OPEN_MOUTH_DEG
            )
            self._clock.set_text(self._readings[frame])
            movers = _Layer(figure).draw([self._clock])
            movers.move_here([marks.pacmans(now_pt, board.colors, headings_rad, mouths_deg)])
            reaches = _Layer(figure).move_here([marks.reaches(now_pt, board.radii_m, board.colors)])
            yield self._stacked(paper, [reaches, lines, dots, arrows, labels], movers)
            before_s = now_s

    def _stacked(self, paper: _Layer, on_map: list[_Layer], top: _Layer) -> Image.Image:
        """Only the map's part of the middle layers is blended, as a legend can be half the page."""
        left, bottom, right, above = map(round, self._axes.bbox.extents)
        pixels = paper.pixels.copy()
        area = np.s_[len(pixels) - above : len(pixels) - bottom, left:right]
        parts = (Image.fromarray(layer.pixels[area]) for layer in (paper, *on_map))
        pixels[area] = np.asarray(reduce(Image.alpha_composite, parts))
        return Image.alpha_composite(Image.fromarray(pixels), Image.fromarray(top.pixels))

    def _growth(
        self, before_s: float, now_s: float, was_pt: Floats, now_pt: Floats
    ) -> Iterator[Trail]:
        """The part of each trail between two frames."""
        for trail, start_pt, end_pt in zip(self._board.trails, was_pt, now_pt, strict=True):
            if 0 <= before_s < trail.elapsed_s[-1]:
                between = slice(*np.searchsorted(trail.elapsed_s, (before_s, now_s), side="right"))
                points_pt = np.vstack((start_pt, trail.points_pt[between], end_pt))
                elapsed_s = np.hstack((before_s, trail.elapsed_s[between], now_s))
                yield Trail(points_pt, elapsed_s, trail.color)

    def _eaten_frames(self) -> NDArray[np.intp]:
        """For each pixel, the frame in which the last fruit that covers it is eaten."""
        width_px, height_px = self._figure.canvas.get_width_height()
        frames = np.full((height_px, width_px), -1)
        never, dots = len(self._times_s), self._board.dots
        if dots:
            x_px, y_px = self._axes.transData.transform(np.vstack([d.points_pt for d in dots])).T
            rows, columns = (height_px - y_px).astype(int), x_px.astype(int)
            eaten_s = [
                np.full(len(each.indices), np.inf) if each.eaten_s is None else each.eaten_s
                for each in dots
            ]
            eaten = np.searchsorted(self._times_s, np.concatenate(eaten_s))
            radius_px = (
                0.57 * self._board.marks.dot_pt * _DOTS_PER_INCH / canvas.POINTS_PER_INCH + 2
            )
            steps = range(-int(radius_px), int(radius_px) + 1)
            for down, right in product(steps, steps):
                if math.hypot(down, right) <= radius_px:
                    np.maximum.at(frames, (rows + down, columns + right), eaten)
        return np.where(frames < 0, never, frames)

    def _fit_figure(self) -> None:
        """Grow the figure round the map, to hold the words too."""
        map_in = self._figure.get_size_inches()
        page = self._figure.get_tightbbox().padded(canvas.MARGIN_IN)
        page_in = np.ceil(page.size * _DOTS_PER_INCH) / _DOTS_PER_INCH
        self._figure.set_size_inches(*page_in)
        (left, bottom), (width, height) = -page.p0 / page_in, map_in / page_in
        self._axes.set_position((left, bottom, width, height))
