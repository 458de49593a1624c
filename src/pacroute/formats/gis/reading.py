"""A layer's rows as a game or as zones. A line in a message is a row's number, from 1."""

import math
from collections.abc import Set
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import shapely

from pacroute.errors import PacrouteError
from pacroute.files.layers import gis_format
from pacroute.files.limits import CORNERS, ROWS
from pacroute.formats.gis.cut_names import with_whole_names
from pacroute.formats.gis.layers import Layer, read_layer
from pacroute.model.arrays import objects
from pacroute.model.game import Game
from pacroute.model.obstacles import Zone
from pacroute.records.entries import Entries
from pacroute.records.features import Features, Shapes, Vertex
from pacroute.records.literals import Literals
from pacroute.records.long_edges import settle_long_edges
from pacroute.records.maps import game_from_features, zones_from_features
from pacroute.records.projection import Projection
from pacroute.settings.table import ReadOptions


def read_game(data: bytes, file: str, options: ReadOptions) -> Game:
    """`--crs` outranks a game's own system, but not that of its team."""
    outranking = options.crs if options.first_team_index is None else None
    layer = read_layer(
        data, file, "points", crs=outranking, default_crs=options.crs, encoding=options.encoding
    )
    if gis_format(data) == "shp":
        layer = layer._replace(columns=with_whole_names(layer.columns, file, options))
    features, literal_columns = _features(layer)
    if _is_in_degrees(layer) and not (options.swap_lat_lon or options.ignore_polygons):
        settle_long_edges(features, file)
    game = game_from_features([features], file, replace(options, crs=layer.crs), may_be_empty=True)
    return game.with_source(replace(game.source, literal_columns=literal_columns))


def read_zones(data: bytes, file: str, default_crs: str | None = None) -> list[Zone]:
    """The polygons of a layer."""
    layer = read_layer(data, file, "polygons", default_crs=default_crs)
    features, _ = _features(layer)
    if _is_in_degrees(layer):
        settle_long_edges(features, file)
    return zones_from_features([features], file, layer.crs)


def _is_in_degrees(layer: Layer) -> bool:
    return not layer.crs or bool(Projection(layer.crs).in_degrees)


def _features(layer: Layer) -> tuple[Features, dict[str, Set[str]]]:
    """The features, and their `Source.literal_columns`."""
    sizes, dimensions = (
        shapely.get_num_coordinates(layer.shapes),
        shapely.get_dimensions(layer.shapes),
    )
    ROWS.check(sizes[dimensions == 0].sum())
    CORNERS.check(sizes[dimensions == 2].sum())
    count, columns, shapes = len(layer.shapes), layer.columns, Shapes()
    modes = columns.get("altitudeMode", [None] * count)  # from KML
    for row, (shape, mode) in enumerate(zip(layer.shapes, modes, strict=True)):
        _add_shape(shapes, row, shape, mode == "relativeToGround")
    values = chain.from_iterable(zip(*columns.values(), strict=True))
    properties = Entries.of(
        np.arange(count).repeat(len(columns)), [*columns] * count, objects(values)
    )
    literals, lines = Literals(), range(1, count + 1)
    features = Features(lines, literals.cells(properties, lines), shapes)
    if columns.keys() >= {"pacman_id", "kind"}:
        features.shows_plan[:] = [kind in ("route", "start") for kind in columns["kind"]]
    return features, literals.columns()


def _add_shape(shapes: Shapes, row: int, shape: Any, is_above_ground: bool) -> None:
    if isinstance(shape, shapely.Point):
        for x, y, z in shapely.get_coordinates(shape, include_z=True).tolist():
            shapes.points.append((row, x, y, z if math.isfinite(z) else 0.0, is_above_ground))
    elif shape is None or shape.is_empty:
        return
    elif isinstance(shape, shapely.Polygon):
        rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(shape)]
        if not all(np.isfinite(ring).all() for ring in rings):
            message = "A corner of this polygon is no position. Draw it again."
            raise PacrouteError("bad-geometry", message, line=row + 1)
        shapes.add_polygons(row, [[[Vertex(x, y) for x, y in ring.tolist()] for ring in rings]])
    elif isinstance(shape, shapely.LineString | shapely.MultiLineString):
        shapes.add_unused(row, "line")
    else:
        for part in shape.geoms:
            _add_shape(shapes, row, part, is_above_ground)
