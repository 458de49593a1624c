"""Places that are valid, but are probably not what the user meant.

Far places are often right: a depot, an ocean crossing, a buoy in the Gulf of Guinea. So each rule
asks for more than distance.
"""

import math
from collections.abc import Sequence

import numpy as np

from pacroute.errors import quoted, warn
from pacroute.geometry.frames import middle_and_reach
from pacroute.geometry.geodesic import WGS84, Floats, distance
from pacroute.geometry.map import pixels_of
from pacroute.geometry.sphere import RADIUS_M, direction, dots
from pacroute.model.arrays import Bools, Indices
from pacroute.model.game import Game
from pacroute.settings.table import Background, named

_FAR_M = 100_000
_GULF_OF_GUINEA_M = 1_500_000  # from 0, 0 to beyond its shores
_LEAST_CROWD, _LONE_SPREADS, _MOST_LONE_FRUITS = 10, 100, 10
_FEW = 1 / 4  # as a share of the others: more than that are no slips, but a part of the game
_HIGH_M = 300
_SAMPLED_FRUITS = 200

PLACEHOLDER_REMEDY = "That often stands for no position. Give the real one, or delete it."


def warn_of_doubtful_places(game: Game, team: Game | None = None) -> None:
    """Judge a whole game. Its last Pacmans are those of the `team`, if it has one."""
    places = _Places(game, team)
    _warn_of_altitudes(places)
    if places.lie_close():
        return
    points = _points(places.lat, places.lon)
    is_zero = (places.lat == 0) & (places.lon == 0)
    rest = np.flatnonzero(~is_zero)
    _warn_of_zeros(places, points, is_zero)
    middle = _middle(points, rest, places.fruit_count)
    off_m = _metres(points, points[middle])
    swapped = _swapped(places, rest, off_m, points[middle])
    _warn_of_swapped(places, swapped, middle)
    rest = np.delete(rest, np.searchsorted(rest, swapped))
    _warn_of_lone_fruits(places, points, rest, off_m)


def warn_of_image_elsewhere(game: Game, background: Background) -> None:
    """An image may show only a part of the game; but one that shows none of it is never seen."""
    if not (background.image and (image := background.image_map())):
        return
    places = _Places(game, None)
    across, down = pixels_of(image, places.lat, places.lon)
    if not len(down) or ((np.abs(across - 0.5) <= 0.5) & (np.abs(down - 0.5) <= 0.5)).any():
        return
    middle, reach_m = middle_and_reach(places.lat, places.lon)
    if distance(middle, image.to_position((0.5, 0.5))) > reach_m:
        message = (
            f"The game lies outside this image. Check that {named('top_left')} is its north-west "
            f"corner and {named('bottom_right')} its south-east one, latitude first."
        )
        warn("image-elsewhere", message, background.image.file)


def at_a_far_origin(lat: Floats, lon: Floats, is_origin: Bools) -> Indices:
    """Those at the 0, 0 of another coordinate system, if it is far from all the rest."""
    found = np.flatnonzero(is_origin & ((lat != 0) | (lon != 0)))  # else the whole game tells
    if not len(found) or is_origin.all():
        return found[:0]
    points = _points(lat, lon)
    return found if _metres(points[~is_origin], points[found[0]]).min() > _FAR_M else found[:0]


class _Places:
    """The fruits and then the Pacmans, as columns."""

    def __init__(self, game: Game, team: Game | None) -> None:
        self._game, self._team = game, team
        self.fruit_count = len(game.fruits)
        self.lat, self.lon, self.alt = (
            np.append(game.fruits.numbers(name), [getattr(each, name) for each in game.pacmans])
            for name in ("lat", "lon", "alt")
        )

    def lie_close(self) -> bool:
        """Whether none can be far from another, which spares most games all further work."""
        if not len(self.lat):
            return True
        return RADIUS_M * math.radians(math.hypot(np.ptp(self.lat), np.ptp(self.lon))) < _FAR_M

    def km(self, a: int, b: int) -> str:
        """The distance between two of them, for a message."""
        return f"{WGS84.inv(self.lon[a], self.lat[a], self.lon[b], self.lat[b])[2] / 1000:,.0f} km"

    def warn(self, code: str, indices: Sequence[int] | Indices, fault: str, remedy: str) -> None:
        """Warn at the row of the first of these, and count the others."""
        subject, file, line = self._row(int(indices[0]))
        more = f" The same goes for {len(indices) - 1:,} more." if len(indices) > 1 else ""
        warn(code, f"{subject} {fault}.{more} {remedy}", file, line)

    def _row(self, index: int) -> tuple[str, str | None, int | None]:
        game, source = self._game, self._game.source
        if index < self.fruit_count:
            subject = f"The fruit {quoted(game.fruits[index].shown_name)}"
            return subject, source.file, source.fruit_line(index)
        index -= self.fruit_count
        subject = f"The Pacman {quoted(game.pacmans[index].shown_name)}"
        if self._team and (mate := index - len(game.pacmans) + len(self._team.pacmans)) >= 0:
            return subject, self._team.source.file, self._team.source.pacman_line(mate)
        if index >= len(source.pacman_lines):
            subject += f" of {named('pacmans')}"
        return subject, source.file, source.pacman_line(index)


def _warn_of_altitudes(places: _Places) -> None:
    fruits_m, pacmans_m = np.split(places.alt, [places.fruit_count])
    given = np.flatnonzero(fruits_m)  # an empty cell gives 0
    lacking = len(fruits_m) - len(given)
    if not (len(given) and len(pacmans_m)) or lacking > _FEW * len(given):
        return
    lowest = given[fruits_m[given].argmin()]
    if (climb_m := fruits_m[lowest] - pacmans_m.max()) > _HIGH_M:
        which = "fruit that has an altitude" if lacking else "fruit"
        places.warn(
            "doubtful-altitude",
            [lowest],
            f"is {climb_m:,.6g} m above the highest Pacman, and no {which} is lower",
            "Altitudes count from the ground. If these count from the sea, leave them out with "
            f"{named('columns', {'alt': ''})}, or give the Pacmans theirs.",
        )


def _warn_of_zeros(places: _Places, points: Floats, is_zero: Bools) -> None:
    if not is_zero.any():
        return
    others = points[~is_zero]
    gap_m, spread_m = _metres(others, direction(0, 0)).min(), _spread_m(others)
    if gap_m > _GULF_OF_GUINEA_M:
        is_far = gap_m > spread_m / 2
    else:  # a ship may well sail there from one of its ports
        is_far = len(others) > 2 and gap_m > max(_FAR_M, 10 * spread_m)
    if is_far:
        fault = "is at exactly 0, 0, far from the rest"
        places.warn("doubtful-position", np.flatnonzero(is_zero), fault, PLACEHOLDER_REMEDY)


def _middle(points: Floats, among: Indices, fruit_count: int) -> int:
    """The place amid most fruits, wherever a few others lie. One Pacman breaks a tie."""
    fruits, pacmans = np.split(among, [np.searchsorted(among, fruit_count)])
    voters = fruits if len(fruits) else pacmans
    sample = np.append(voters[:: len(voters) // _SAMPLED_FRUITS + 1], pacmans[:1])
    return int(sample[np.argmin([_metres(points[sample], points[at]).sum() for at in sample])])


def _swapped(places: _Places, among: Indices, off_m: Floats, middle: Floats) -> Indices:
    """Those that are far off, and would lie among the rest with their two numbers swapped."""
    far = among[(off_m[among] > _FAR_M) & (np.abs(places.lon[among]) <= 90)]
    swapped_m = _metres(_points(places.lon[far], places.lat[far]), middle)
    is_nearer = swapped_m < off_m[far] / 5
    far, swapped_m = far[is_nearer], swapped_m[is_nearer]
    if not len(far):
        return far
    rest = np.delete(among, np.searchsorted(among, far))
    fruits = rest[rest < places.fruit_count]  # a far depot is no measure of the game
    reach_m = np.quantile(off_m[fruits if len(fruits) else rest], 0.9, method="higher")
    fits = swapped_m < np.maximum(2 * reach_m, off_m[far] / 50)
    return far[fits & (off_m[far] > 3 * reach_m)]


def _warn_of_swapped(places: _Places, swapped: Indices, middle: int) -> None:
    if not len(swapped):
        return
    first = swapped[0]
    remedy = (
        f"If it belongs at latitude {places.lon[first]}, longitude {places.lat[first]}, swap them."
    )
    if first >= places.fruit_count > 0:
        remedy += f" If the fruits are the wrong way round, see {named('swap_lat_lon')}."
    fault = (
        f"is {places.km(first, middle)} from the rest, "
        "but among them with its latitude and longitude swapped"
    )
    places.warn("doubtful-position", swapped, fault, remedy)


def _warn_of_lone_fruits(places: _Places, points: Floats, among: Indices, off_m: Floats) -> None:
    fruits = among[among < places.fruit_count]
    is_far = off_m[fruits] > _FAR_M
    far, others = fruits[is_far], fruits[~is_far]
    if len(others) < _LEAST_CROWD or not 0 < len(far) <= min(_FEW * len(others), _MOST_LONE_FRUITS):
        return
    crowd = points[others]
    least_gap_m = max(_FAR_M, _LONE_SPREADS * _spread_m(crowd))

    def is_alone(fruit: int) -> bool:
        gap_m = _metres(crowd, points[fruit]).min()
        company = points[np.append(far[far != fruit], among[len(fruits) :])]
        return bool(gap_m > least_gap_m and (_metres(company, points[fruit]) >= gap_m / 10).all())

    if not (lone := list(filter(is_alone, far))):
        return
    nearest = others[_metres(crowd, points[lone[0]]).argmin()]
    fault = (
        f"lies alone, {places.km(lone[0], nearest)} from {len(others):,} that are close together"
    )
    remedy = "Check its digits and signs, or delete it."
    places.warn("doubtful-position", lone, fault, remedy)


def _points(lat: Floats, lon: Floats) -> Floats:
    """In single precision, which is good to a metre or two, and several times as quick."""
    return direction(lat.astype(np.float32), lon.astype(np.float32))


def _metres(points: Floats, origin: Floats) -> Floats:
    """In a straight line, which is near enough, and far quicker than the geodesic."""
    steps = points - origin
    metres: Floats = np.sqrt(dots(steps, steps))
    return metres


def _spread_m(points: Floats) -> float:
    """About the distance between the two that are farthest apart."""
    outermost = points[_metres(points, points[0]).argmax()]
    return float(_metres(points, outermost).max())
