"""Games and plans as GeoJSON features (RFC 7946). In a plan, the property `kind` tells them apart.

Colours are in the simplestyle properties, which geojson.io, GitHub and Mapbox draw.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacroute.geometry.points import Position
from pacroute.model.clock import time_stamps
from pacroute.model.colors import FRUIT_COLOR
from pacroute.model.game import Game
from pacroute.model.obstacles import Obstacles
from pacroute.model.pieces import Fruit
from pacroute.model.plan import (
    DEGREE_DECIMALS,
    METRE_DECIMALS,
    SECOND_DECIMALS,
    Plan,
    Stops,
    rounded,
    trip_figures,
)
from pacroute.model.route import Route, Trip
from pacroute.model.scenery import BOUNDS, Scenery
from pacroute.model.tracks import Track, dense_track, split_at_date_line
from pacroute.records.briefing import PinNames, leftover_codes
from pacroute.records.fields import Field, Fields, NamedFields, records_of, with_extra_fields
from pacroute.records.flatten import (
    Json,
    area_records,
    extra_fields,
    fruit_batches,
    fruit_facts,
    map_pins,
    pacman_facts,
    rule_fields,
    with_extra,
)
from pacroute.records.literals import with_literals
from pacroute.records.names import extra_name
from pacroute.records.rule_words import rule_cells
from pacroute.records.trips import Stretch, each_trip
from pacroute.settings.table import WriteOptions

if TYPE_CHECKING:
    from shapely import MultiPolygon


class Points(NamedTuple):
    """Many Point features, as columns."""

    lat: Field
    lon: Field
    properties: NamedFields

    def features(self) -> Iterator[Json]:
        """One for each."""
        places = map(point, self.lat.cells(), self.lon.cells())
        return map(feature, places, records_of(self.properties, len(self.lat.given)))


def features_of(subject: Any, options: WriteOptions | None = None) -> Iterator[Json]:
    """Those of a Game or of a Plan, one by one."""
    if isinstance(subject, Plan):
        features = plan_features(subject, options or WriteOptions())
    else:
        features = game_features(subject)
    for each in features:
        yield from each.features() if isinstance(each, Points) else [each]


def game_features(game: Game) -> Iterator[Json | Points]:
    """The obstacles, which are drawn first, and then the pins."""
    literals = game.source.literal_columns
    if game.obstacles:
        for record, shape in area_records(game):
            geometry = None if shape.is_empty else area(shape)
            yield feature(
                geometry, {**with_literals(record, literals), **area_style(game.obstacles)}
            )
    for kind, fields, colors in map_pins(game):
        lat, lon = fields.pop("lat"), fields.pop("lon")
        style = _markers(list(colors), "small" if kind is Fruit else "large")
        yield Points(lat, lon, [*_with_literals(fields, game), *style.items()])


def plan_features(plan: Plan, options: WriteOptions) -> Iterator[Json | Points]:
    """The ground, routes, trips, starts, ends and fruits: the order in which to draw them."""
    yield from _ground(plan)
    for route in plan.routes:
        yield _route(plan, route)
    yield from (_trip(plan, each) for each in each_trip(plan) if plan.has_work_rules)
    for route in plan.routes:
        yield _start(plan, route)
    for route in plan.routes:
        if route.end:
            yield _end(plan, route, route.end)
    if not options.no_fruit:
        names = PinNames.of(plan.game.fruits, options)
        yield from _stops(plan, names)
        yield from _skipped(plan, names)


def _ground(plan: Plan) -> Iterator[Json]:
    """Bounds are lines, since `--zones` would take their polygon for a no-go zone."""
    scenery = Scenery.of(plan)
    if obstacles := plan.game.obstacles:
        for name, shape in scenery.outlines:
            yield feature(area(shape), {"kind": "obstacle", "name": name, **area_style(obstacles)})
    if edges := scenery.edges_of(scenery.bounds):
        lines = one_or_many("LineString", [edge.tolist() for edge in edges])
        style = {"stroke": BOUNDS.color, "stroke-width": 2}
        yield feature(lines, {"kind": "bounds", "name": BOUNDS.title, **style})


def _route(plan: Plan, route: Route) -> Json:
    figures = {
        "fruits": len(route.fruit_indices),
        "time_s": round(route.time_s, SECOND_DECIMALS),
        "distance_m": round(route.distance_m, METRE_DECIMALS),
    }
    return _line(plan, route, {"kind": "route", **_pacman(route)}, figures)


def _trip(plan: Plan, stretch: Stretch) -> Json:
    who = {"kind": "trip", **_pacman(stretch.route), "name": stretch.name}
    return _line(plan, stretch.trip, who, trip_figures(plan, stretch.trip))


def _line(plan: Plan, way: Route | Trip, who: Json, figures: Json) -> Json:
    parts = split_at_date_line(dense_track(way))
    times = [time_stamps(plan.start_time, part.elapsed_s) for part in parts]
    along: Json = {"times": times}
    if way.waypoints.alt.any():
        along["alts"] = [rounded(part.alt, METRE_DECIMALS) for part in parts]
    properties = {
        **who,
        "time": times[0][0],
        "end_time": times[-1][-1],
        **figures,
        "stroke": who["color"],
        "stroke-width": 3,
        **{name: values[0] if len(parts) == 1 else values for name, values in along.items()},
    }
    return feature(one_or_many("LineString", [_positions(part) for part in parts]), properties)


def _positions(track: Track) -> list[list[float]]:
    lon, lat = rounded(track.lon, DEGREE_DECIMALS), rounded(track.lat, DEGREE_DECIMALS)
    return [list(position) for position in zip(lon, lat, strict=True)]


def _pacman(route: Route) -> Json:
    return {"name": route.pacman.shown_name, "pacman_id": route.pacman.id, "color": route.color}


def _start(plan: Plan, route: Route) -> Json:
    pacman = route.pacman
    own = {
        "kind": "start",
        **_pacman(route),
        "time": time_stamps(plan.start_time, [route.trips[0].start_s])[0],
        **pacman_facts(pacman),
        **rule_cells(pacman.rules),
        "marker-color": route.color,
        "marker-size": "large",
        "marker-symbol": "star",
    }
    extra = with_literals(pacman.extra, plan.game.source.literal_columns)
    return feature(point(pacman.lat, pacman.lon), with_extra(own, extra))


def _end(plan: Plan, route: Route, end: Position) -> Json:
    own = {
        "kind": "end",
        **_pacman(route),
        "time": time_stamps(plan.start_time, [route.time_s])[0],
        "marker-color": route.color,
        "marker-size": "large",
        "marker-symbol": "square",
    }
    return feature(point(end.lat, end.lon), own)


def _stops(plan: Plan, names: PinNames) -> Iterator[Points]:
    stops = Stops.of(plan.routes)
    for rows in fruit_batches(plan.game.fruits, len(stops)):
        some = stops[rows]
        colors = some.of_routes([route.color for route in plan.routes])
        own: dict[str, Any] = {
            "kind": ["fruit"] * len(some),
            "name": names.of_stops(some),
            "pacman_id": some.of_routes([route.pacman.id for route in plan.routes]),
            "color": colors,
            "stop": some.number,
            "time": time_stamps(plan.start_time, some.elapsed_s),
            "end_time": time_stamps(plan.start_time, some.leave_s),
            "elapsed_s": some.elapsed_s,
            "dwell_s": some.dwell_s,
        }
        if plan.has_work_rules:
            own |= {"trip": some.trip, "wait_s": some.wait_s}
        fields = {name: Field.full(values) for name, values in own.items()}
        yield _fruits(plan.game, some.fruit_index, fields, colors)


def _skipped(plan: Plan, names: PinNames) -> Iterator[Points]:
    reasons = leftover_codes(plan)
    for rows in fruit_batches(plan.game.fruits, len(plan.skipped_fruits)):
        indices = np.array(plan.skipped_fruits[rows])
        own = {
            "kind": Field.full(["skipped"] * len(indices)),
            "name": Field.of_texts(names.plain[indices]),
            "reason": Field.of_objects(map(reasons.get, plan.skipped_fruits[rows])),
        }
        yield _fruits(plan.game, indices, own, [FRUIT_COLOR] * len(indices))


def _fruits(game: Game, indices: NDArray[np.int64], own: Fields, colors: list[str]) -> Points:
    fruits = game.fruits
    own = {
        **own,
        "fruit_id": Field.of_texts(fruits.ids[indices]),
        "fruit_index": Field.full(indices),
        **fruit_facts(fruits, indices),
        **rule_fields(fruits, indices),
        **_markers(colors, "small"),
    }
    properties = with_extra_fields(own, _with_literals(extra_fields(fruits, indices), game))
    return Points(Field.full(fruits.lat[indices]), Field.full(fruits.lon[indices]), properties)


def _markers(colors: list[str], size: str) -> Fields:
    return {"marker-color": Field.full(colors), "marker-size": Field.full([size] * len(colors))}


def _with_literals(fields: Fields, game: Game) -> Iterator[tuple[str, Field]]:
    literals = game.source.literal_columns
    for key, field in fields.items():
        if extra_name(key) in literals:
            typed = (with_literals({key: cell}, literals)[key] for cell in field.cells())
            yield key, Field.of_objects(typed)
        else:
            yield key, field


def feature(geometry: Json | None, properties: Json) -> Json:
    """A Feature."""
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def point(lat: float, lon: float) -> Json:
    """A Point. It has no third number: that is a height above the ellipsoid, and no altitude."""
    return {"type": "Point", "coordinates": [lon, lat]}


def one_or_many(kind: str, parts: list[Any]) -> Json:
    """A LineString or a Polygon, or else their Multi form."""
    if len(parts) == 1:
        return {"type": kind, "coordinates": parts[0]}
    return {"type": f"Multi{kind}", "coordinates": parts}


def area(shape: "MultiPolygon") -> Json:
    """Polygons by the right-hand rule: outlines run anticlockwise, and holes clockwise."""
    from shapely import get_coordinates, get_parts, get_rings, orient_polygons

    polygons = get_parts(orient_polygons(shape))
    rings = [[get_coordinates(ring).tolist() for ring in get_rings(part)] for part in polygons]
    return one_or_many("Polygon", rings)


def area_style(obstacles: Obstacles) -> Json:
    """A translucent fill with a thin edge."""
    color = obstacles.color
    return {"fill": color, "fill-opacity": obstacles.opacity, "stroke": color, "stroke-width": 1}
