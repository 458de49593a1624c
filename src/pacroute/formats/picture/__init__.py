"""A game or a plan as a map with a legend, on matplotlib (the extra `plot`)."""

from collections.abc import Sequence
from functools import partial
from typing import Any, BinaryIO

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Wedge
from numpy.typing import NDArray

from pacroute.errors import PacrouteError
from pacroute.files.escaping import xml_safe
from pacroute.formats.picture.canvas import GROUND, INK, PAPER, ImageFormat, picture
from pacroute.formats.picture.ground import Ground
from pacroute.model.colors import FRUIT_COLOR, pacman_colors
from pacroute.model.game import Game
from pacroute.model.obstacles import Outline
from pacroute.model.pieces import Pacman
from pacroute.model.plan import Plan, stop_name
from pacroute.model.route import Route
from pacroute.model.tracks import dense_track, drawn_points, game_points
from pacroute.services import counted, duration
from pacroute.settings.table import WriteOptions

_PACMAN_MARKER = Wedge((0, 0), 1, 35, 325).get_path()
_MOST_LEGEND_ROWS, _MOST_LEGEND_PACMANS = 26, 50
_MOST_NAMED_FRUITS, _MOST_NUMBERED_STOPS = 15, 100
_MOST_VECTOR_FRUITS = 20_000  # beyond this an SVG holds the dots as an image
_LONGEST_NAME_CHARS = 28


def _write_board(
    subject: Game | Plan, stream: BinaryIO, options: WriteOptions, image_format: ImageFormat
) -> None:
    """Draw a plan's routes, or an unsolved game's pieces."""
    game = subject.game if isinstance(subject, Plan) else subject
    outlines = game.obstacles.outlines() if game.obstacles else ()
    lat, lon, _ = (
        drawn_points(subject, outlines)
        if isinstance(subject, Plan)
        else game_points(game, outlines)
    )
    if not len(lat):
        raise PacrouteError("empty", "There is nothing to draw. Add a row.", game.source.file)
    with picture(stream, image_format, (9, 7)) as figure:
        board = _Board(Ground(figure.add_subplot(), lat, lon), game, options)
        title = board.draw_plan(subject) if isinstance(subject, Plan) else board.draw_game()
        board.finish(title, outlines)


write_png = partial(_write_board, image_format="png")
write_svg = partial(_write_board, image_format="svg")


class _Board:
    def __init__(self, ground: Ground, game: Game, options: WriteOptions) -> None:
        self._ground, self._axes, self._game, self._options = ground, ground.axes, game, options
        self._legend: list[tuple[Artist, str]] = []
        # Marks shrink as the board fills up.
        self._scale = float(np.clip((150 / max(len(game.fruits), 1)) ** 0.3, 0.12, 1))

    def draw_plan(self, plan: Plan) -> str:
        for route in plan.routes:
            self._draw_route(route)
        self._trim_legend()
        if plan.skipped_fruits:
            skipped = np.array(plan.skipped_fruits)
            self._draw_fruits(skipped, FRUIT_COLOR, marker="X", legend="Left out")
        eaten = sum(len(route.fruit_indices) for route in plan.routes)
        return f"{counted(eaten, 'fruit')} in {duration(plan.makespan)}"

    def draw_game(self) -> str:
        pacmans, fruits = self._game.pacmans, self._game.fruits
        for pacman, color in zip(pacmans, pacman_colors(len(pacmans)), strict=True):
            self._draw_pacman(pacman, color, f"{pacman.speed:g} m/s")
        self._trim_legend()
        self._draw_fruits(np.arange(len(fruits)), FRUIT_COLOR, legend="Fruit")
        return f"{counted(len(pacmans), 'Pacman')}, {counted(len(fruits), 'fruit')}"

    def finish(self, title: str, outlines: Sequence[Outline]) -> None:
        if outlines and (obstacles := self._game.obstacles):
            self._legend.append((self._ground.draw_obstacles(obstacles, outlines), obstacles.title))
        self._axes.set_title(title, loc="left", fontsize=14, fontweight="bold", pad=10)
        self._axes.legend(
            [handle for handle, _ in self._legend],
            [label for _, label in self._legend],
            loc="upper left",
            bbox_to_anchor=(1.01, 1),
            ncols=len(self._legend) // (_MOST_LEGEND_ROWS + 1) + 1,
            fontsize=9,
            labelspacing=0.9 if len(self._legend) < 12 else 0.5,
        )

    def _draw_route(self, route: Route) -> None:
        track = dense_track(route)
        self._axes.plot(
            *self._ground.line_m(track.lat, track.lon).T,
            color=route.color,
            linewidth=1.9 * self._scale,
            solid_capstyle="round",
        )
        facts = f"{counted(len(route.fruit_indices), 'fruit')}, {duration(route.time_s)}"
        self._draw_pacman(route.pacman, route.color, facts)
        self._draw_fruits(route.fruit_indices, route.color)

    def _draw_pacman(self, pacman: Pacman, color: str, facts: str) -> None:
        [[x, y]] = self._ground.metres(np.array([pacman.lat]), np.array([pacman.lon]))
        look: dict[str, Any] = {"marker": _PACMAN_MARKER, "color": color, "markeredgecolor": PAPER}
        if pacman.radius:
            reach_m = min(pacman.radius, 2 * self._ground.side_m)
            self._axes.add_artist(Circle((x, y), reach_m, color=color, alpha=0.15))
        self._axes.plot(x, y, markersize=15, zorder=5, **look)
        handle = Line2D([], [], markersize=12, linestyle="", **look)
        # The marks keep a right-to-left name from turning the whole line round.
        mark = "" if pacman.id.isascii() else "\N{LEFT-TO-RIGHT MARK}"
        self._legend.append((handle, f"{mark}{_short(pacman.id)}{mark}: {facts}"))

    def _draw_fruits(
        self, indices: NDArray[np.int64], color: str, marker: str = "o", legend: str = ""
    ) -> None:
        fruits = self._game.fruits
        if self._options.no_fruit or not len(indices):
            return
        points_m = self._ground.metres(fruits.lat[indices], fruits.lon[indices])
        [dots] = self._axes.plot(
            *points_m.T,
            linestyle="",
            marker=marker,
            color=color,
            markersize=(7 if marker == "o" else 10) * self._scale,
            markeredgecolor=GROUND,
            markeredgewidth=self._scale,
            zorder=3,
            rasterized=len(fruits) > _MOST_VECTOR_FRUITS,
        )
        if legend:
            self._legend.append((dots, legend))
        for label, (x, y) in zip(self._labels(indices), points_m, strict=False):
            self._axes.annotate(
                label,
                (x, y),
                xytext=(0, 8),
                textcoords="offset points",
                horizontalalignment="center",
                fontsize=8,
                color=INK,
                bbox={"facecolor": GROUND, "linewidth": 0, "alpha": 0.75, "pad": 0.5},
                zorder=6,
            )

    def _labels(self, indices: NDArray[np.int64]) -> list[str]:
        """Names if there is room; failing that, in one Pacman's own picture, stop numbers."""
        fruits, split = self._game.fruits, self._options.split
        numbered = list(enumerate(indices.tolist(), start=1))
        if len(indices if split else fruits) <= _MOST_NAMED_FRUITS:
            return [stop_name(stop, _short(fruits.ids[index]), split) for stop, index in numbered]
        has_room = split and len(indices) <= _MOST_NUMBERED_STOPS
        return [str(stop) for stop, _ in numbered] if has_room else []

    def _trim_legend(self) -> None:
        if (hidden := len(self._legend) - _MOST_LEGEND_PACMANS) > 0:
            blank = Line2D([], [], linestyle="")
            self._legend[_MOST_LEGEND_PACMANS:] = [(blank, f"and {hidden:,} more")]


def _short(text: str) -> str:
    line = xml_safe(" ".join(text.split()))
    return line if len(line) <= _LONGEST_NAME_CHARS else line[: _LONGEST_NAME_CHARS - 1] + "…"
