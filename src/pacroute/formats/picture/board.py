"""A game or a plan laid out on the page: all that a picture and a film have in common."""

from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from numpy.typing import NDArray

from pacroute.errors import PacrouteError
from pacroute.formats.picture import captions
from pacroute.formats.picture.arrows import place_arrows
from pacroute.formats.picture.backdrop import draw_backdrop
from pacroute.formats.picture.canvas import LOOKS
from pacroute.formats.picture.ground import Ground
from pacroute.formats.picture.labels import Labeller, Surroundings
from pacroute.formats.picture.marks import Marks
from pacroute.formats.picture.room import Room
from pacroute.formats.picture.scenery import draw_scenery
from pacroute.geometry.geodesic import Floats
from pacroute.model.colors import FRUIT_COLOR, pacman_colors
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.model.scenery import Scenery
from pacroute.records.briefing import PinNames, names_of
from pacroute.records.trips import in_trips
from pacroute.services import counted, duration
from pacroute.settings.table import WriteOptions

_MOST_NAMED_FRUITS, _MOST_NUMBERED_STOPS = 15, 100


class Dots(NamedTuple):
    """The fruits of one route in order, or with no times, those that nobody eats."""

    indices: NDArray[np.int64]
    points_pt: Floats
    eaten_s: Floats | None
    drawn: Artist


class Board:
    """Draws what stands still, and holds the trails, arrows and Pacmans for its user to draw.

    In a film, `clock_pt` is kept free above the legend, and labels avoid the routes' ends too.
    """

    def __init__(
        self, figure: Figure, subject: Game | Plan, options: WriteOptions, clock_pt: float = 0
    ) -> None:
        self._options = options
        self._game = game = subject.game if isinstance(subject, Plan) else subject
        scenery = Scenery.of(subject)
        lat, lon, _ = scenery.frame
        if not len(lat):
            raise PacrouteError("empty", "There is nothing to draw. Add a row.", game.source.file)
        self.ground = ground = Ground(figure, LOOKS[options.theme], lat, lon)
        draw_backdrop(ground, options.background)
        self.marks = Marks(ground, game)
        self.dots: list[Dots] = []
        self._keys: list[captions.Key] = []
        self._ends_pt = np.empty((0, 2))
        if isinstance(subject, Plan):
            routes = subject.routes
            pacmans, self.colors = [each.pacman for each in routes], [each.color for each in routes]
            self.trails = [ground.trail(route) for route in routes]
            facts = [
                f"{counted(len(route.fruit_indices), 'fruit')}{in_trips(route)}, "
                f"{duration(route.time_s)}"
                for route in routes
            ]
            for route in routes:
                self._draw_fruits(route.fruit_indices, route.color, route.eat_times_s)
            self._draw_fruits(np.array(subject.skipped_fruits), legend="Left out", crossed=True)
            self._draw_ends(subject)
        else:
            pacmans, self.colors = list(game.pacmans), list(pacman_colors(len(game.pacmans)))
            self.trails = []
            facts = [f"{pacman.speed:g} m/s" for pacman in pacmans]
            self._draw_fruits(np.arange(len(game.fruits)), legend="Fruit")
        self.radii_m = np.array([pacman.radius for pacman in pacmans])
        self.starts_pt = ground.points_pt(*np.reshape([(p.lat, p.lon) for p in pacmans], (-1, 2)).T)
        self._keys += draw_scenery(ground, scenery)
        pacman_keys = [
            (self.marks.pacman_key(color), captions.pacman_caption(pacman.shown_name, fact))
            for pacman, color, fact in zip(pacmans, self.colors, facts, strict=True)
        ]
        width_pt = captions.draw_legend(ground, pacman_keys, self._keys, clock_pt)
        captions.draw_heading(ground, subject, options, width_pt)
        self._place_arrows_and_labels(avoid_ends=clock_pt > 0)

    def _draw_fruits(
        self,
        indices: NDArray[np.int64],
        color: str = FRUIT_COLOR,
        eaten_s: Floats | None = None,
        legend: str = "",
        crossed: bool = False,
    ) -> None:
        if self._options.no_fruit or not len(indices):
            return
        fruits = self._game.fruits
        points_pt = self.ground.points_pt(fruits.lat[indices], fruits.lon[indices])
        drawn = self.marks.dots(points_pt, color, crossed)
        self.dots.append(Dots(indices, points_pt, eaten_s, drawn))
        if legend:
            self._keys.append((drawn, legend))

    def _draw_ends(self, plan: Plan) -> None:
        """An end that Pacmans share has none of their colours."""
        ink, colors = self.ground.look.ink, dict[tuple[float, float], str]()
        for route in plan.routes:
            if end := route.end:
                colors[end.lat, end.lon] = ink if (end.lat, end.lon) in colors else route.color
        self._ends_pt = self.ground.points_pt(*np.reshape(list(colors), (-1, 2)).T)
        for point_pt, color in zip(self._ends_pt, colors.values(), strict=True):
            self.marks.end(point_pt, color)
        if colors:
            self._keys.append((self.marks.end_key(), "End"))

    def _place_arrows_and_labels(self, avoid_ends: bool) -> None:
        marks = self.marks
        around = Surroundings(*(Room(self.ground.size_pt) for _ in Surroundings._fields))
        around.pacmans.take_marks(np.vstack((self.starts_pt, self._ends_pt)), marks.pacman_pt + 1)
        for dots in self.dots:
            around.dots.take_marks(dots.points_pt, marks.dot_pt)
        self.arrows = place_arrows(self.trails, marks, around.dots, around.pacmans)
        self.labels: list[Artist] = []
        noun, points_pt, texts = self._label_texts()
        if not texts:
            return
        if avoid_ends:
            ends_pt = np.array([trail.points_pt[-1] for trail in self.trails])
            around.pacmans.take_marks(ends_pt, marks.pacman_pt + 1)
        around.dots.take_marks(np.array([arrow[:2] for arrow in self.arrows]), marks.arrow_pt - 2)
        around.lines.take_lines(trail.points_pt for trail in self.trails)
        self.labels = Labeller(self.ground, marks, around).draw(np.array(points_pt), texts, noun)

    def _label_texts(self) -> tuple[str, list[Floats], list[str]]:
        """Names if they are asked for or few; failing that, numbers if stops have them."""
        fruits = self._game.fruits
        wants_names = self._options.labels or self._options.itinerary
        names = names_of(fruits) if wants_names else fruits.shown_names
        count = sum(len(dots.indices) for dots in self.dots)
        is_named = self._options.labels or count <= _MOST_NAMED_FRUITS
        points_pt: list[Floats] = []
        texts: list[str] = []
        for dots in self.dots:
            are_stops = self._options.numbers_stops and dots.eaten_s is not None
            stops = enumerate(dots.indices.tolist(), start=1)
            if is_named:
                pins = PinNames(names, are_stops)
                texts += [captions.short(pins.of_stop(*stop)) for stop in stops]
            elif are_stops and count <= _MOST_NUMBERED_STOPS:
                texts += [str(number) for number, _ in stops]
            else:
                continue
            points_pt += list(dots.points_pt)
        return "names" if is_named else "numbers", points_pt, texts
