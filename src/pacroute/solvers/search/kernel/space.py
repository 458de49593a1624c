"""Distances and touch points in a frame that has no seam and no pole.

A point is the Earth-centred position of the ground, with the altitude as a fourth axis. Over short
ways the game's distance is then Euclid's; over long ones the chord is bent back onto the globe.
"""

import math

from pacroute.solvers.annealing.compiling import compiled, inlined

from .records import Located

Point = tuple[float, float, float, float]

EARTH_RADIUS_M = 6_371_008.8
FLAT_M = 20_000.0  # up to here a chord is within a centimetre of its arc
_TINY = 1e-30


@inlined
def point_of(record: Located) -> Point:
    return record.x, record.y, record.z, record.alt


@inlined
def move_to(record: Located, point: Point) -> None:
    record.x, record.y, record.z, record.alt = point


@inlined
def shifted(a: Point, b: Point, share: float) -> Point:
    """a + share * b."""
    return a[0] + share * b[0], a[1] + share * b[1], a[2] + share * b[2], a[3] + share * b[3]


@inlined
def scaled(a: Point, factor: float) -> Point:
    return a[0] * factor, a[1] * factor, a[2] * factor, a[3] * factor


@inlined
def dot(a: Point, b: Point) -> float:
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])


@inlined
def norm(a: Point) -> float:
    return math.sqrt(dot(a, a))


@inlined
def span_m(a: Point, b: Point) -> float:
    """The distance over open ground."""
    step = shifted(b, a, -1.0)
    straight_m = norm(step)
    return straight_m if straight_m < FLAT_M else _curved_m(step)


@compiled
def _curved_m(step: Point) -> float:
    half_chord = norm((step[0], step[1], step[2], 0.0)) / (2 * EARTH_RADIUS_M)
    arc_m = 2 * EARTH_RADIUS_M * math.asin(min(1.0, half_chord))
    return math.sqrt(arc_m * arc_m + step[3] * step[3])


@inlined
def _flattened(centre: Point, point: Point) -> Point:
    """The point on a flat map that keeps distances and bearings from `centre`, its origin."""
    step = shifted(point, centre, -1.0)
    return step if dot(step, step) < FLAT_M * FLAT_M else _unbent(centre, step)


@compiled
def _unbent(centre: Point, step: Point) -> Point:
    up, chord = (centre[0], centre[1], centre[2], 0.0), (step[0], step[1], step[2], 0.0)
    level = shifted(chord, (1.0, 2.0, 3.0, 0.0), 1e-6)  # gives even the antipode a bearing
    level = shifted(level, up, -dot(level, up) / dot(up, up))
    return shifted((0.0, 0.0, 0.0, step[3]), level, _curved_m(chord) / (norm(level) + _TINY))


@inlined
def _placed(centre: Point, offset: Point) -> Point:
    """The inverse of `_flattened`."""
    if dot(offset, offset) < FLAT_M * FLAT_M:
        return shifted(centre, offset, 1.0)
    return _bent(centre, offset)


@compiled
def _bent(centre: Point, offset: Point) -> Point:
    level = (offset[0], offset[1], offset[2], 0.0)
    angle = norm(level) / EARTH_RADIUS_M + _TINY
    x, y, z, _ = shifted(scaled(centre, math.cos(angle)), level, math.sin(angle) / angle)
    return x, y, z, centre[3] + offset[3]


@inlined
def _nearest_to_origin(a: Point, leg: Point) -> Point:
    return shifted(a, leg, min(1.0, max(0.0, -dot(a, leg) / (dot(leg, leg) + _TINY))))


@inlined
def _is_short_way_round(leg: Point) -> bool:
    """Whether a line on the flat map is the real leg, and not the way round the other side."""
    return dot(leg, leg) < (3 * EARTH_RADIUS_M) ** 2


@inlined
def passing_point(before: Point, fruit: Point, after: Point) -> tuple[Point, float]:
    """Where a leg comes nearest to a fruit, and how near in metres."""
    a = _flattened(fruit, before)
    leg = shifted(_flattened(fruit, after), a, -1.0)
    nearest = _nearest_to_origin(a, leg)
    return _placed(fruit, nearest), norm(nearest) if _is_short_way_round(leg) else math.inf


@compiled
def touch_point(before: Point, fruit: Point, after: Point, radius_m: float) -> tuple[Point, bool]:
    """The point within reach of a fruit that makes the way from `before` to `after` shortest.

    Also tells whether that point lies on the straight way, so that the fruit is free.
    """
    a, b = _flattened(fruit, before), _flattened(fruit, after)
    leg = shifted(b, a, -1.0)
    aim = _nearest_to_origin(a, leg)
    aim_m = norm(aim)
    if aim_m <= radius_m:
        return _placed(fruit, aim), _is_short_way_round(leg)
    # As in a mirror, the normal at the best point bisects the bend, and so cuts the straight way
    # in the ratio of the two legs. One step of that rule is close; later moves refine it.
    touch = scaled(aim, radius_m / aim_m)
    in_m, out_m = norm(shifted(touch, a, -1.0)), norm(shifted(touch, b, -1.0))
    aim = shifted(a, leg, in_m / (in_m + out_m + _TINY))
    return _placed(fruit, scaled(aim, radius_m / norm(aim))), False


@compiled
def best_share(before: Point, origin: Point, ray: Point, after: Point) -> float:
    """How far along a ray, in its own length, the way from `before` to `after` best touches it."""
    a, b, squared = shifted(before, origin, -1.0), shifted(after, origin, -1.0), dot(ray, ray)
    a_share, b_share = dot(a, ray) / squared, dot(b, ray) / squared
    a_off_m, b_off_m = norm(shifted(a, ray, -a_share)), norm(shifted(b, ray, -b_share))
    return a_share + (b_share - a_share) * a_off_m / (a_off_m + b_off_m + _TINY)
