"""What lies on a picture's ground, under the routes: streets, obstacles and bounds."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from pacroute.formats.picture.captions import Key
from pacroute.formats.picture.ground import Ground
from pacroute.geometry.geodesic import Floats
from pacroute.model.obstacles import Obstacles, Outline
from pacroute.model.plan import credit_of
from pacroute.model.scenery import BOUNDS, STREETS, Scenery

_LONGEST_EDGE_DEG = 0.5  # an edge that is straight in degrees bends in the projection
_FINEST_DETAIL_PT, _SEAM_PT = 0.2, 0.01
_MOST_VECTOR_STREET_POINTS = 30_000  # beyond this an SVG holds the streets as an image
_MOST_STREET_EDGES = 2_000_000
_LONGEST_STROKE_POINTS = 20_000  # Agg runs out of cells on a long, tangled line
_STREETS_COVER = 0.1  # the share of the map that their ink may take
_FINEST_STREET_PT, _WIDEST_STREET_PT = 0.1, 1.4
_STREETS_Z = 0.5


def draw_scenery(ground: Ground, scenery: Scenery) -> Iterator[Key]:
    """Draw each layer that there is, and yield its key for the legend."""
    if len(streets := scenery.streets(_MOST_STREET_EDGES)):
        yield _draw_streets(ground, streets), STREETS.title
    if (obstacles := scenery.game.obstacles) and (outlines := scenery.drawn_outlines()):
        shapes = _on_page(ground, outlines)
        if scenery.has_vast_zones:
            shapes = _as_seen(ground, shapes)
        yield _draw_obstacles(ground, obstacles, shapes), obstacles.title
    if bounds := scenery.drawn_bounds():
        yield _draw_bounds(ground, _on_page(ground, bounds)), BOUNDS.title
    if credit := credit_of(scenery.game):
        ground.add_footnote(credit, is_wide=True)


def _draw_streets(ground: Ground, places: Floats) -> Artist:
    """The more there are, the finer, so that a city is no grey sheet."""
    points_pt = ground.points_pt(*places.T)
    length_pt = np.nansum(np.hypot(*np.diff(points_pt.clip(0, ground.size_pt), axis=0).T))
    width_pt = min(_STREETS_COVER * ground.size_pt.prod() / (length_pt + 1), _WIDEST_STREET_PT)
    color = to_rgba(STREETS.color, 0.6)
    for start in range(0, len(places), _LONGEST_STROKE_POINTS):
        stroke = Line2D(
            *points_pt[start : start + _LONGEST_STROKE_POINTS + 1].T,
            color=color,
            snap=False,
            linewidth=max(width_pt, _FINEST_STREET_PT),
            zorder=_STREETS_Z,
            rasterized=len(places) > _MOST_VECTOR_STREET_POINTS,
            in_layout=False,
        )
        ground.axes.add_artist(stroke)
    return Line2D([], [], color=color, linewidth=_WIDEST_STREET_PT)


def _draw_obstacles(ground: Ground, obstacles: Obstacles, shapes: list[shapely.Polygon]) -> Artist:
    patch = PathPatch(
        _path(shapes),
        facecolor=to_rgba(obstacles.color, obstacles.opacity),
        edgecolor=obstacles.color,
        linewidth=0.8 * (1 - obstacles.opacity),
    )
    return ground.axes.add_artist(patch)


def _draw_bounds(ground: Ground, shapes: list[shapely.Polygon]) -> Artist:
    """A tint tells on which side of the line routes may go."""
    uncut = shapely.union_all(shapely.buffer(shapes, _SEAM_PT, join_style="mitre"))  # at ±180°
    patch = PathPatch(
        _path(_as_seen(ground, [uncut])),
        facecolor=to_rgba(BOUNDS.color, 0.1),
        edgecolor=BOUNDS.color,
        linewidth=1.1,
        linestyle=(0, (4, 2)),
        zorder=_STREETS_Z / 2,
    )
    return ground.axes.add_artist(patch)


def _on_page(ground: Ground, outlines: Sequence[Outline]) -> list[shapely.Polygon]:
    # matplotlib leaves a hole open only if it winds against its outer ring.
    shapes = shapely.orient_polygons([outline.shape for outline in outlines])
    polygons = shapely.get_parts(shapely.segmentize(shapes, _LONGEST_EDGE_DEG))
    return list(shapely.transform(polygons, lambda at: ground.points_pt(at[:, 1], at[:, 0])))


def _as_seen(ground: Ground, shapes: list[shapely.Polygon]) -> list[shapely.Polygon]:
    """Without what is off the map, or too fine to see."""
    on_map = shapely.clip_by_rect(shapes, -5, -5, *(ground.size_pt + 5))
    coarse = shapely.simplify(on_map, _FINEST_DETAIL_PT, preserve_topology=False)
    return list(shapely.get_parts(shapely.orient_polygons(coarse)))


def _path(polygons: list[shapely.Polygon]) -> Path:
    rings = map(shapely.get_coordinates, shapely.get_rings(np.array(polygons, dtype=object)))
    return Path.make_compound_path(*(Path(ring, closed=True) for ring in rings if len(ring)))
