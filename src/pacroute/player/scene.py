"""What the player draws, as plain data: a plan, its scenery, and the background under both."""

import math
from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta
from typing import TYPE_CHECKING, Any

import numpy as np

from pacroute.geometry.geodesic import Floats, wrapped_deg
from pacroute.geometry.map import Map
from pacroute.geometry.points import Position
from pacroute.model.arrays import Indices
from pacroute.model.colors import FRUIT_COLOR
from pacroute.model.game import zones_of
from pacroute.model.obstacles import Obstacles, Outline
from pacroute.model.plan import (
    METRE_DECIMALS,
    SECOND_DECIMALS,
    Plan,
    Stops,
    clock_of,
    credit_of,
    last_leg_m,
    rounded,
    trip_figures,
)
from pacroute.model.route import Event, Route, Trip
from pacroute.model.scenery import BOUNDS, STREETS, Scenery, is_vast
from pacroute.model.tracks import dense_track, from_time_zero, lulls_s
from pacroute.model.wall_clock import WallClock
from pacroute.player import data_url
from pacroute.records.briefing import left_out_reasons, names_of
from pacroute.settings.backgrounds import NO_TILES, image_type, is_osm_server, shows_osm
from pacroute.settings.table import Background, WriteOptions

if TYPE_CHECKING:
    from shapely import MultiPolygon, Polygon


_DEGREE_DECIMALS = 8  # about a millimetre
_SCENERY_DECIMALS = 6
_MOST_STREET_EDGES = 100_000  # about 1.5 MB, which a phone still pans
_NOBODY = -1
_STOP_FIELDS = ("trip", "wait_s", "dwell_s", "leg_m")

OPENSTREETMAP = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"

# An image is linear in degrees and the screen is not, so it is laid down in cells that are
# small enough to be flat.
_CELL_HEIGHT_DEG, _MOST_ROWS = 0.02, 64
_CELL_WIDTH_DEG, _MOST_COLUMNS = 2.0, 36


def scene_of(plan: Plan, options: WriteOptions) -> dict[str, Any]:
    """The routes, the fruits as columns, and the obstacles' outlines. Each `id` is for people."""
    obstacles = None if is_vast(zones_of(plan.game)) else plan.game.obstacles  # they are scenery
    shown = shown_fruits(plan, options)
    scene: dict[str, Any] = {
        "makespan_s": round(plan.makespan, SECOND_DECIMALS),
        "distance_m": round(plan.distance_m, METRE_DECIMALS),
        "calendar": _calendar(plan),
        "routes": [_route(plan, route, shown) for route in plan.routes],
        "fruits": _fruits(plan, shown, options),
        "obstacles": None if obstacles is None else _obstacles(obstacles, obstacles.outlines()),
    }
    if plan.has_work_rules:
        scene["lulls_s"] = _spans_s(lulls_s(plan))
    return scene


def shown_fruits(plan: Plan, options: WriteOptions) -> Indices:
    """Those of the game that a scene has, in order. Under a split, the others' are not there."""
    eaten = (route.fruit_indices for route in plan.routes)
    shown = np.sort(np.concatenate([np.array(plan.skipped_fruits, np.int64), *eaten]))
    return shown[:0] if options.no_fruit else shown


def _calendar(plan: Plan) -> dict[str, Any] | None:
    """The user's clock, as a WallClock that counts from 1970: a browser may lack the zone.

    It starts at the whole second, `part_s` before the plan does.
    """
    if not (zone := clock_of(plan).zone):
        return None
    start = plan.start_time.replace(microsecond=0)
    wall = WallClock.of(start, zone)
    changes_s = [change_s for change_s in wall.changes_s if change_s <= plan.makespan + 1]
    midnight_s = datetime.combine(start.astimezone(zone), time(), UTC).timestamp()
    return {
        "zone": str(zone),
        "start_s": plan.start_time.timestamp(),
        "part_s": plan.start_time.microsecond / 1e6,
        "changes_s": changes_s,
        "leads_s": [midnight_s + lead_s for lead_s in wall.leads_s[: len(changes_s) + 1]],
        "names": [
            (start + timedelta(seconds=since_s)).astimezone(zone).tzname()
            for since_s in (0, *changes_s)
        ],
    }


def _spans_s(spans_s: Iterable[tuple[float, float]]) -> list[list[float]]:
    return [[round(time_s, SECOND_DECIMALS) for time_s in span_s] for span_s in spans_s]


def _work(route: Route) -> dict[str, Any]:
    """From when to when it is on a trip, and it waits."""
    points = route.waypoints
    is_wait = points.event == Event.WAIT
    from_s, stays_s = points.elapsed_s[is_wait], points.stays_s[is_wait]
    return {
        "trips_s": _spans_s((t.start_s, t.end_s) for t in route.trips if not t.is_idle),
        "waits_s": _spans_s(zip(from_s.tolist(), (from_s + stays_s).tolist(), strict=True)),
        "has_end": route.end is not None,
    }


def _trip(plan: Plan, trip: Trip) -> dict[str, Any]:
    return {
        **trip_figures(plan, trip),
        "goal": goal.event if (goal := trip.goal) else None,
        "last_leg_m": round(last_leg_m(trip), METRE_DECIMALS),
    }


def _stops(route: Route, shown: Indices) -> dict[str, Any]:
    """The stop list's numbers, as columns. `fruit` is an index into the scene's fruits."""
    made = Stops.of([route] if len(shown) else [])
    return {
        "fruit": np.searchsorted(shown, made.fruit_index).tolist(),
        **{name: getattr(made, name).tolist() for name in _STOP_FIELDS},
    }


def _route(plan: Plan, route: Route, shown: Indices) -> dict[str, Any]:
    track = from_time_zero(dense_track(route))
    return {
        "id": route.pacman.shown_name,
        "color": route.color,
        "radius_m": route.pacman.radius,
        "distance_m": round(route.distance_m, METRE_DECIMALS),
        "fruits": len(route.fruit_indices),
        "lat": rounded(track.lat, _DEGREE_DECIMALS),
        "lon": rounded(track.lon, _DEGREE_DECIMALS),
        "elapsed_s": rounded(track.elapsed_s, SECOND_DECIMALS),
        "trips": [_trip(plan, trip) for trip in route.trips if not trip.is_idle],
        "stops": _stops(route, shown),
        **(_work(route) if plan.has_work_rules else {}),
    }


def _fruits(plan: Plan, shown: Indices, options: WriteOptions) -> dict[str, Any]:
    """In the game's order. `stop` counts from 1 along the eater's route."""
    fruits = plan.game.fruits
    eater = np.full(len(fruits), _NOBODY)
    stop, eaten_s = np.zeros(len(fruits), dtype=int), np.zeros(len(fruits))
    for index, route in enumerate(plan.routes):
        eaten = route.fruit_indices
        eater[eaten], eaten_s[eaten] = index, route.eat_times_s
        stop[eaten] = np.arange(len(eaten)) + 1
    columns = {
        "color": FRUIT_COLOR,
        "id": names_of(fruits, shown).tolist(),
        "lat": rounded(fruits.lat[shown], _DEGREE_DECIMALS),
        "lon": rounded(fruits.lon[shown], _DEGREE_DECIMALS),
        "eater": eater[shown].tolist(),
        "eaten_s": rounded(eaten_s[shown], SECOND_DECIMALS),
        "stop": stop[shown].tolist() if options.split else None,
    }
    if reasons := left_out_reasons(plan):
        columns["reason"] = [reasons.get(at) for at in shown.tolist()]
    return columns


def scenery_of(scenery: Scenery) -> dict[str, Any]:
    """The layers that there are. Of all this, a view frames only `corners`."""
    game = scenery.game
    layers: dict[str, Any] = {"credit": credit_of(game), "corners": _corners(scenery)}
    if game.streets:
        layers["streets"] = {**STREETS._asdict(), **_lines(scenery.streets(_MOST_STREET_EDGES))}
    if game.obstacles and scenery.has_vast_zones:
        layers["zones"] = _obstacles(game.obstacles, scenery.drawn_outlines(), _SCENERY_DECIMALS)
    if bounds := scenery.drawn_bounds():
        layers["bounds"] = {**BOUNDS._asdict(), "polygons": _polygons(bounds, _SCENERY_DECIMALS)}
    return layers


def _corners(scenery: Scenery) -> list[list[float]]:
    """The [lat, lon] of the frame's farthest place in each direction, if it frames bounds."""
    if not scenery.bounds:
        return []
    lat, lon, _ = scenery.frame
    east_deg = wrapped_deg(lon - (scenery.window.west + scenery.window.east) / 2)
    farthest = lat.argmin(), lat.argmax(), east_deg.argmin(), east_deg.argmax()
    return [[lat.item(at), lon.item(at)] for at in farthest]


def _lines(places: Floats) -> dict[str, Any]:
    """Each place is whole steps from the one before, which takes a third of the bytes."""
    is_gap = np.isnan(places[:, 0])
    steps = np.round(places[~is_gap] * 10**_SCENERY_DECIMALS).astype(int)
    lat_steps, lon_steps = np.diff(steps, axis=0, prepend=0).T.tolist()
    return {
        "step_deg": 10**-_SCENERY_DECIMALS,
        "lat_steps": lat_steps,
        "lon_steps": lon_steps,
        "sizes": (np.diff(np.flatnonzero(is_gap), prepend=-1) - 1).tolist(),
    }


def _obstacles(
    obstacles: Obstacles, outlines: Iterable[Outline], decimals: int = _DEGREE_DECIMALS
) -> dict[str, Any]:
    return {
        "title": obstacles.title,
        "color": obstacles.color,
        "opacity": obstacles.opacity,
        "polygons": _polygons(outlines, decimals),
    }


def _polygons(outlines: Iterable[Outline], decimals: int) -> list[Any]:
    """Each is a list of rings of [lat, lon]: its outline, then its holes."""
    return [
        [
            (np.round(np.array(ring.coords)[:-1, 1::-1], decimals) + 0.0).tolist()
            for ring in (polygon.exterior, *polygon.interiors)
        ]
        for outline in outlines
        for polygon in _uncut(outline.shape)
    ]


def _uncut(shape: "MultiPolygon") -> list["Polygon"]:
    """The player draws on past 180°, where a cut would show as an edge."""
    from shapely import get_parts, union_all
    from shapely.affinity import translate

    if shape.bounds[::2] != (-180, 180):
        return list(shape.geoms)
    parts = [translate(part, 360) if part.bounds[0] == -180 else part for part in shape.geoms]
    return list(get_parts(union_all(parts)))


def backdrop_of(background: Background) -> dict[str, Any]:
    """The tiles' address, the credit and the image; None for what there is not."""
    image = None
    if background.image and background.top_left and background.bottom_right:
        url = data_url(image_type(background.image), background.image.data)
        image = {"url": url, "mesh": _mesh(background.top_left, background.bottom_right)}
    tiles = background.tiles or (NO_TILES if image else OPENSTREETMAP)
    return {
        "tiles": None if tiles == NO_TILES else tiles,
        "is_osm_server": is_osm_server(tiles),
        "shows_osm": shows_osm(tiles),
        "attribution": background.attribution,
        "image": image,
    }


def _mesh(top_left: Position, bottom_right: Position) -> list[list[tuple[float, float]]]:
    """The (lat, lon) of the cells' corners, row by row from the top."""
    height_deg = top_left.lat - bottom_right.lat
    width_deg = (bottom_right.lon - top_left.lon) % 360 or 360
    rows = min(math.ceil(height_deg / _CELL_HEIGHT_DEG), _MOST_ROWS)
    columns = min(math.ceil(width_deg / _CELL_WIDTH_DEG), _MOST_COLUMNS)
    cells = Map(width=columns, height=rows, top_left=top_left, bottom_right=bottom_right)
    corners = [[cells.to_position((x, y)) for x in range(columns + 1)] for y in range(rows + 1)]
    return [[(corner.lat, corner.lon) for corner in row] for row in corners]
