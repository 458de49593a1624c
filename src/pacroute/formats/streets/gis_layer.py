"""The lines of a layer of a GeoPackage, a Shapefile or a FlatGeobuf file, through pyogrio."""

import numpy as np
import shapely

from pacroute.formats.gis.layers import read_layer
from pacroute.formats.streets.lines import is_one_way_field
from pacroute.records.features import AddLine

_SINGLE_TYPES = 4  # Shapely numbers the collections from here on


def read_lines(data: bytes, file: str, add: AddLine, default_crs: str | None) -> str | None:
    """Add every line, and return the coordinate system if it is a foreign one."""
    layer = read_layer(data, file, "lines", default_crs=default_crs, takes_column=is_one_way_field)
    shapes, rows = layer.shapes, np.arange(len(layer.shapes))
    while (shapely.get_type_id(shapes) >= _SINGLE_TYPES).any():
        shapes, wholes = shapely.get_parts(shapes, return_index=True)
        rows = rows[wholes]
    is_line = shapely.get_dimensions(shapes) == 1
    for shape, row in zip(shapes[is_line], rows[is_line].tolist(), strict=True):
        cells = {name: column[row] for name, column in layer.columns.items()}
        add(shapely.get_coordinates(shape).tolist(), cells, row + 1)
    return layer.crs
