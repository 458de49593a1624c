"""The ways between stops: straight over open ground, and from corner to corner round zones.

Among zones, every length is that of a way which can really be walked.
"""

from pacroute.solvers.annealing.compiling import compiled, inlined
from pacroute.solvers.annealing.records import NOBODY, Array

from .records import Detour, Lane, State, Stop, Wall
from .space import (
    Point,
    best_share,
    dot,
    move_to,
    norm,
    point_of,
    scaled,
    shifted,
    span_m,
    touch_point,
)

NO_WAY_M = 1e10  # finite, so that sums stay numbers
_WALL_GAP_M = 0.005  # a touch point keeps this far from the wall that stops it

WALL_SPHERE_M = 6_378_137.0  # walls lie on a sphere of this radius


@inlined
def way_m(lane: Lane, a: Stop, b: Stop) -> float:
    """The length of the way between two stops."""
    if a.is_open_end or b.is_open_end:
        return 0.0
    if lane.state.has_zones:
        return _zoned_way_m(lane, a, b)
    return span_m(point_of(a), point_of(b))


@inlined
def visit(
    lane: Lane, before: Stop, fruit: Stop, after: Stop, radius_m: float
) -> tuple[float, bool]:
    """Move `fruit` to its best touch point between two stops.

    Gives the length of the way through it, and whether the straight leg passes it anyway.
    """
    if lane.state.has_zones:
        return _zoned_visit(lane, before, fruit, after, radius_m)
    lane.state.work += 50
    return _open_visit(before, fruit, after, point_of(lane.sites[fruit.index]), radius_m)


@compiled
def _open_visit(
    before: Stop, fruit: Stop, after: Stop, centre: Point, radius_m: float
) -> tuple[float, bool]:
    a = point_of(before)
    b = a if after.is_open_end else point_of(after)
    touch, is_free = touch_point(a, centre, b, radius_m)
    move_to(fruit, touch)
    return span_m(a, touch) + (0.0 if after.is_open_end else span_m(touch, b)), is_free


@compiled
def _zoned_visit(
    lane: Lane, before: Stop, fruit: Stop, after: Stop, radius_m: float
) -> tuple[float, bool]:
    site = lane.sites[fruit.index]
    centre, other = point_of(site), before if after.is_open_end else after
    move_to(fruit, centre)
    if radius_m == 0:
        return _through_m(lane, before, fruit, after), False
    a, b = _heading(lane, fruit, before), _heading(lane, fruit, other)
    touch, is_free = touch_point(a, centre, b, radius_m)
    is_free = is_free and a == point_of(before) and b == point_of(other)
    is_free = is_free and _is_clear(lane, before, other)
    share = (
        1.0 if radius_m < site.clear_m else clear_share(lane.zones.walls, lane.state, centre, touch)
    )
    if share < 1:
        share = max(0.0, share - _WALL_GAP_M / span_m(centre, touch))
        touch, is_free = shifted(centre, shifted(touch, centre, -1.0), share), False
    move_to(fruit, touch)
    lane.state.work += 50
    through_m = _through_m(lane, before, fruit, after)
    if radius_m > site.clear_m and not is_free:
        through_m = _peek(lane, before, fruit, after, radius_m, through_m)
    return through_m, is_free


@compiled
def _peek(
    lane: Lane, before: Stop, fruit: Stop, after: Stop, radius_m: float, best_m: float
) -> float:
    """Try eating from the lines of sight that graze the corners within reach; the best length."""
    site, best = lane.sites[fruit.index], point_of(fruit)
    centre, a = point_of(site), point_of(before)
    b = a if after.is_open_end else point_of(after)
    for entry in range(site.first_sight, site.end_sight):
        sight = lane.zones.sights[entry]
        if not 0 < sight.metres < radius_m:
            continue
        x, y, z, _ = point_of(lane.zones.corners[sight.corner])
        ray = scaled(shifted((x, y, z, site.alt), centre, -1.0), radius_m / sight.metres)
        share = max(sight.metres / radius_m, min(1.0, best_share(a, centre, ray, b)))
        touch = shifted(centre, ray, share)
        lane.state.work += 25
        if span_m(a, touch) + (0.0 if after.is_open_end else span_m(touch, b)) >= best_m:
            continue
        if clear_share(lane.zones.walls, lane.state, centre, touch) == 1:
            move_to(fruit, touch)
            through_m = _through_m(lane, before, fruit, after)
            if through_m < best_m:
                best, best_m = touch, through_m
    move_to(fruit, best)
    return best_m


@compiled
def _through_m(lane: Lane, before: Stop, fruit: Stop, after: Stop) -> float:
    return way_m(lane, before, fruit) + way_m(lane, fruit, after)


@compiled
def _heading(lane: Lane, a: Stop, b: Stop) -> Point:
    """What one makes for on the way from a to b: the first corner, or b itself."""
    if not _is_clear(lane, a, b):
        detour = _detour(lane, a.index, b.index)
        if detour.first != NOBODY:
            return point_of(lane.zones.corners[detour.first if a.index < b.index else detour.last])
    return point_of(b)


@compiled
def _is_clear(lane: Lane, a: Stop, b: Stop) -> bool:
    start, end, one, other = point_of(a), point_of(b), lane.sites[a.index], lane.sites[b.index]
    reach_m = span_m(point_of(one), start) + span_m(start, end) + span_m(end, point_of(other))
    lane.state.work += 12
    return (
        reach_m < one.clear_m + other.clear_m
        or clear_share(lane.zones.walls, lane.state, start, end) == 1
    )


@compiled
def _zoned_way_m(lane: Lane, a: Stop, b: Stop) -> float:
    if _is_clear(lane, a, b):
        return span_m(point_of(a), point_of(b))
    low, high = (a, b) if a.index < b.index else (b, a)
    detour = _detour(lane, a.index, b.index)
    if detour.first == NOBODY:
        return NO_WAY_M
    ground_m = lane.zones.between_m[detour.first * len(lane.zones.corners) + detour.last]
    for stop, corner in ((low, detour.first), (high, detour.last)):
        here, centre = _grounded(point_of(stop)), _grounded(point_of(lane.sites[stop.index]))
        target = point_of(lane.zones.corners[corner])
        if here == centre or clear_share(lane.zones.walls, lane.state, here, target) == 1:
            ground_m += span_m(here, target)
        else:  # a touch point always sees its fruit, and that sees the corner
            ground_m += span_m(here, centre) + span_m(centre, target)
    return float((ground_m * ground_m + (a.alt - b.alt) ** 2) ** 0.5)


@inlined
def _grounded(point: Point) -> Point:
    return point[0], point[1], point[2], 0.0


@compiled
def _detour(lane: Lane, a: int, b: int) -> Detour:
    """The first and last corner of the shortest way that turns, from the lower site on."""
    low, high = min(a, b), max(a, b)
    detour = lane.zones.detours[(low * 1_000_003 + high * 7_919) & (len(lane.zones.detours) - 1)]
    if detour.low == low and detour.high == high:
        return detour
    detour.low, detour.high, detour.first, detour.last = low, high, NOBODY, NOBODY
    target, best_m = _grounded(point_of(lane.sites[high])), NO_WAY_M
    for outward in range(lane.sites[low].first_sight, lane.sites[low].end_sight):
        first = lane.zones.sights[outward]
        if first.metres + span_m(point_of(lane.zones.corners[first.corner]), target) >= best_m:
            continue
        row = first.corner * len(lane.zones.corners)
        for inward in range(lane.sites[high].first_sight, lane.sites[high].end_sight):
            last = lane.zones.sights[inward]
            length_m = first.metres + lane.zones.between_m[row + last.corner] + last.metres
            if length_m < best_m:
                best_m, detour.first, detour.last = length_m, first.corner, last.corner
        lane.state.work += 2 * (lane.sites[high].end_sight - lane.sites[high].first_sight)
    lane.state.work += 3 * (lane.sites[low].end_sight - lane.sites[low].first_sight)
    return detour


@inlined
def _on_sphere(point: Point) -> Point:
    ground = (point[0], point[1], point[2], 0.0)
    return scaled(ground, WALL_SPHERE_M / norm(ground))


@inlined
def _cross(a: Point, b: Point) -> Point:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], 0.0


@compiled
def clear_share(walls: Array[Wall], state: State, start: Point, end: Point) -> float:
    """The share of a leg that lies before the first wall; 1 if there is none.

    Legs and walls are arcs in planes through the Earth's centre, so only the direction of a point
    matters, and neither the poles nor the date line are special.
    """
    a, b = _on_sphere(start), _on_sphere(end)
    chord = shifted(b, a, -1.0)
    left = _cross(a, chord)
    if norm(left) < 1e-6 * WALL_SPHERE_M:  # too short a leg to have a direction
        return 1.0
    left = scaled(left, 1 / norm(left))
    middle, half_m = shifted(a, chord, 0.5), norm(chord) / 2
    onward, backward = _cross(left, a), _cross(b, left)
    share, node = 1.0, 0
    while node < len(walls):
        wall = walls[node]
        here = (wall.x, wall.y, wall.z, 0.0)
        aside_m = dot(left, here)
        state.work += 3
        if wall.skip == node + 1:
            extent = (wall.dx, wall.dy, wall.dz, 0.0)
            turn_m = dot(left, extent)
            if aside_m * (aside_m + turn_m) <= 0 and turn_m != 0:
                crossing = shifted(here, extent, -aside_m / turn_m)
                past, short = dot(onward, crossing), dot(backward, crossing)
                if past >= 0 and short > 0:
                    share = min(share, past / (past + short))
        else:
            apart, reach_m = shifted(here, middle, -1.0), wall.radius_m + half_m
            if abs(aside_m) > wall.radius_m or dot(apart, apart) > reach_m * reach_m:
                node = wall.skip - 1
        node += 1
    state.work += 25
    return share
