"""Files of a GIS, written by pyogrio from plain values."""

import warnings
from pathlib import Path

import numpy as np
import pyogrio
import shapely
from pyproj import Transformer

UTM = "EPSG:32632"
PLOTS = ["POINT (662000 5374000)", "POINT (662400 5374000)"]
POND = "POLYGON ((662150 5373950, 662250 5373950, 662250 5374050, 662150 5374050, 662150 5373950))"
WALKER = ("--pacman", "Walker=48.498,11.19,1.4")


def put_layer(path, shapes=PLOTS, columns=None, layer=None, crs=UTM, **options):
    """Add a layer of WKT shapes. A gap in a column is None."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    columns = columns or {"name": [f"n{row}" for row in range(len(shapes))]}
    geometries = shapely.from_wkt(shapes)
    kinds = {shape.geom_type for shape in geometries if shape}
    with warnings.catch_warnings(action="ignore"):
        pyogrio.raw.write(
            str(path),
            shapely.to_wkb(geometries),
            [_array(cells) for cells in columns.values()],
            list(columns),
            field_mask=[np.array([cell is None for cell in cells]) for cells in columns.values()],
            layer=layer,
            geometry_type=kinds.pop() if len(kinds) == 1 else "Unknown",
            crs=crs,
            **options,
        )
    return path


def _array(cells):
    filler = next(cell for cell in cells if cell is not None)
    filled = [filler if cell is None else cell for cell in cells]
    return np.array(filled, object if isinstance(filler, str) else None)


def put_farm(path="farm.gpkg"):
    """Two layers of points, and one of polygons."""
    put_layer(path, layer="plots")
    team = {"name": ["Ana"], "speed": [1.4], "radius": [0]}
    put_layer(path, ["POINT (661900 5374000)"], team, layer="team")
    return put_layer(path, [POND], layer="pond")


def lon_lat(wkt, crs=UTM):
    to_degrees = Transformer.from_crs(crs, "EPSG:4326", always_xy=True)
    return [to_degrees.transform(x, y) for x, y in shapely.get_coordinates(shapely.from_wkt(wkt))]
