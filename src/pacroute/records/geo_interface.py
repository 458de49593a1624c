"""Games and plans as GeoJSON features (RFC 7946). In a plan, the property `kind` tells them apart.

Colours are in the simplestyle properties, which geojson.io, GitHub and Mapbox draw.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from pacroute.geometry.points import Position
from pacroute.model.clock import time_stamps
from pacroute.model.colors import FRUIT_COLOR
from pacroute.model.game import Game
from pacroute.model.obstacles import Obstacles
from pacroute.model.plan import (
    DEGREE_DECIMALS,
    METRE_DECIMALS,
    SECOND_DECIMALS,
    Plan,
    rounded,
    stops,
    trip_figures,
)
from pacroute.model.route import Route, Trip
from pacroute.model.scenery import BOUNDS, Scenery
from pacroute.model.tracks import Track, dense_track, split_at_date_line
from pacroute.records.briefing import PinNames, leftover_codes
from pacroute.records.flatten import (
    TYPE_WORDS,
    Json,
    area_records,
    fruit_facts,
    pacman_facts,
    pin_records,
    with_extra,
)
from pacroute.records.literals import with_literals
from pacroute.records.rule_words import rule_cells
from pacroute.records.trips import Stretch, each_trip
from pacroute.settings.table import WriteOptions

if TYPE_CHECKING:
    from shapely import MultiPolygon


def features_of(subject: Any) -> Iterator[Json]:
    """Those of a Game or of a Plan."""
    if isinstance(subject, Plan):
        return plan_features(subject, WriteOptions())
    return game_features(subject)


def game_features(game: Game) -> Iterator[Json]:
    """The obstacles, which are drawn first, and then the pins."""
    literals = game.source.literal_columns
    if game.obstacles:
        for record, shape in area_records(game):
            geometry = None if shape.is_empty else area(shape)
            yield feature(
                geometry, {**with_literals(record, literals), **area_style(game.obstacles)}
            )
    for record, color in pin_records(game):
        place = point(record.pop("lat"), record.pop("lon"))
        size = "small" if record["type"] == TYPE_WORDS["F"] else "large"
        cells = with_literals(record, literals)
        yield feature(place, {**cells, "marker-color": color, "marker-size": size})


def plan_features(plan: Plan, options: WriteOptions) -> Iterator[Json]:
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
        for route in plan.routes:
            yield from _stops(plan, route, names)
        reasons = leftover_codes(plan)
        for index in plan.skipped_fruits:
            own = {"kind": "skipped", "name": names.plain[index]}
            if index in reasons:
                own["reason"] = reasons[index]
            yield _fruit(plan.game, index, own, FRUIT_COLOR)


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


def _stops(plan: Plan, route: Route, names: PinNames) -> Iterator[Json]:
    for stop in stops(plan, route):
        own = {
            "kind": "fruit",
            **_pacman(route),
            "name": names.of_stop(stop.number, stop.fruit_index),
            "stop": stop.number,
            "time": stop.time,
            "end_time": stop.leave_time,
            "elapsed_s": stop.elapsed_s,
            "dwell_s": stop.dwell_s,
        }
        if plan.has_work_rules:
            own |= {"trip": stop.trip, "wait_s": stop.wait_s}
        yield _fruit(plan.game, stop.fruit_index, own, route.color)


def _fruit(game: Game, index: int, own: Json, color: str) -> Json:
    fruits = game.fruits
    own = {
        **own,
        "fruit_id": fruits.ids[index],
        "fruit_index": index,
        **fruit_facts(fruits, index),
        **rule_cells(fruits.rules_at(index)),
        "marker-color": color,
        "marker-size": "small",
    }
    extra = with_literals(fruits.extra_at(index), game.source.literal_columns)
    place = point(fruits.lat.item(index), fruits.lon.item(index))
    return feature(place, with_extra(own, extra) if extra else own)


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
