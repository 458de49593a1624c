"""How far one can see among the walls of zones.

Legs and walls are arcs in planes through the Earth's centre, so that only the direction of a point
matters, and neither the poles nor the date line are special.
"""

from .compiling import compiled, inlined
from .records import Array, State, Wall
from .space import Point, dot, norm, scaled, shifted

WALL_SPHERE_M = 6_378_137.0  # walls lie on a sphere of this radius


@inlined
def _on_sphere(point: Point) -> Point:
    ground = (point[0], point[1], point[2], 0.0)
    return scaled(ground, WALL_SPHERE_M / norm(ground))


@inlined
def _cross(a: Point, b: Point) -> Point:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], 0.0


@compiled
def clear_share(walls: Array[Wall], state: State, start: Point, end: Point) -> float:
    """The share of a leg that lies before the first wall; 1 if there is none."""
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
