"""One layer of a GeoPackage, a Shapefile or a FlatGeobuf file, as shapes and columns."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import time
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
import pyogrio
import shapely
from numpy.typing import NDArray
from pyogrio.errors import DataLayerError, DataSourceError
from pyproj import CRS
from pyproj.exceptions import ProjError

from pacroute.errors import PacrouteError, UsageError, note, quoted
from pacroute.files.layers import LayerPath, gis_format
from pacroute.files.limits import CELLS, ROWS
from pacroute.formats.gis.gdal import quiet_gdal
from pacroute.formats.gis.sources import Source, damaged, sources_in
from pacroute.records.projection import Projection
from pacroute.settings.table import named

Wanted = Literal["points", "lines", "polygons"]

PLAN_MARK = {"PACROUTE": "plan"}
"""In a layer's metadata, tells a plan from a game."""
LARGEST_EXACT_WHOLE = 2**53

_TYPE_WORDS = {
    "points": ("Point",),
    "lines": ("LineString", "Curve"),
    "polygons": ("Polygon", "Surface"),
}
_MIXED_TYPES = ("Unknown", "GeometryCollection")
_STYLE_TABLES = ("layer_styles", "qgis_projects")
# pyogrio lets the last ones out at a header that it does not expect.
_FAULTS_OF_A_FILE = (
    DataSourceError,
    DataLayerError,
    ValueError,
    LookupError,
    UnboundLocalError,
    MemoryError,
)
_BYTE_FOR_BYTE = "ISO-8859-1"
_MOST_LISTED = 20


class Layer(NamedTuple):
    """shapes: for each row, a Shapely geometry or None. x is east, or the longitude.
    columns: for each name, a str, int, float, bool or None for each row.
    crs: as `Projection` takes it, or None for WGS84.
    """

    shapes: NDArray[np.object_]
    columns: dict[str, list[Any]]
    crs: str | None


class _Listed(NamedTuple):
    """A layer that is not read yet. One that is computed has no source."""

    name: str
    geometry_type: str | None
    source: Source | None = None
    own_name: str | None = None


def read_layer(
    data: bytes,
    file: str,
    wanted: Wanted,
    *,
    crs: str | None = None,
    default_crs: str | None = None,
    encoding: str | None = None,
    takes_column: Callable[[str], bool] = lambda _: True,
) -> Layer:
    """The layer that `file` names, or else the only one that can hold what is wanted.

    `crs` outranks the layer's own system, and `default_crs` serves if it has none.
    """
    with _reading():
        layer = _choose(list(_listed(data, file)), file, wanted)
        assert layer.source
        is_shapefile = gis_format(data) == "shp"  # the others are always in UTF-8
        encoding = (encoding or layer.source.encoding(file)) if is_shapefile else None
        where = {"layer": layer.own_name, "encoding": encoding and _BYTE_FOR_BYTE}
        info = pyogrio.read_info(layer.source.data, **where)
        names = list(filter(takes_column, info["fields"]))
        ROWS.check(info["features"])
        CELLS.check(info["features"] * len(names))
        read = partial(pyogrio.raw.read, layer.source.data, **where, datetime_as_string=True)
        meta, fids, wkb, arrays = read(columns=names, return_fids=True)
        if len(fids) < info["features"] and not is_shapefile:  # a .dbf keeps deleted rows
            raise damaged(f"only {len(fids):,} of its {info['features']:,} rows can be read")
        columns = {
            name: _values(_exact(array, dtype, name, read), dtype)
            for name, dtype, array in zip(meta["fields"], meta["dtypes"], arrays, strict=True)
        }
        columns = _decoded(columns, encoding) if encoding else columns
    shapes = _shapes(np.full(len(fids), None) if wkb is None else wkb)
    if shapely.is_missing(shapes).all():  # a table, whose columns may hold positions
        return Layer(shapes, columns, crs)
    crs = crs or _own_system(meta["crs"]) or default_crs or _refuse_no_system()
    return Layer(shapes, columns, None if _is_wgs84(crs) else crs)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with quiet_gdal():
            yield
    except UnicodeError:
        message = (
            "Its text is not in the encoding that is stated. Export it as UTF-8, or name a "
            f"Shapefile's encoding, as in {named('encoding', 'cp1251')}."
        )
        raise PacrouteError("bad-encoding", message) from None
    except _FAULTS_OF_A_FILE:
        # GDAL's own words name a file in its memory, and advise on drivers.
        raise damaged("GDAL cannot read it") from None


def _listed(data: bytes, file: str) -> Iterator[_Listed]:
    sources, computed = sources_in(data, file.layer if isinstance(file, LayerPath) else None)
    for source in sources:
        layers, is_geopackage = pyogrio.list_layers(source.data), gis_format(data) == "gpkg"
        if not (len(layers) or is_geopackage):
            raise damaged("its header is not whole")
        for name, geometry_type in layers:
            is_of_index = name.startswith("rtree_") and geometry_type is None
            if not (is_of_index or name in computed or name in _STYLE_TABLES):
                # A FlatGeobuf file that states no name gets another each time it is opened.
                own_name = name if is_geopackage else None
                yield _Listed(source.name or name, geometry_type, source, own_name)
    yield from (_Listed(name, "Unknown") for name in computed)


def _choose(layers: list[_Listed], file: str, wanted: Wanted) -> _Listed:
    if not layers:
        raise PacrouteError("nothing-to-read", "This holds no layer of features. Export one.")
    if isinstance(file, LayerPath):
        fitting = [each for each in layers if each.name == file.layer] or [
            each for each in layers if each.name.casefold() == file.layer.casefold()
        ]
        fault = f"There is no layer {quoted(file.layer)}"
    else:
        fitting = layers if len(layers) == 1 else [e for e in layers if _may_hold(e, wanted)]
        fault = f"{'Several layers' if fitting else 'No layer'} here may hold the {wanted}"
    if wanted == "points" and fitting and all(map(_is_of_plan, fitting)):
        message = "This is a plan that pacroute wrote, not a game. Give the game's own file."
        raise PacrouteError("not-a-game", message)
    if len(fitting) != 1:
        path = file.path if isinstance(file, LayerPath) else file
        example = f"{path}:{(fitting or layers)[0].name}"
        message = f"{fault}. The file has {_listing(layers)}. Name one, as in {example!r}."
        raise PacrouteError("which-layer", message)
    if (layer := fitting[0]).source is None:
        message = (
            f"The layer {quoted(layer.name)} is a view, or is computed in another way, and "
            "pacroute runs no SQL from a file. Export it as a layer of its own."
        )
        raise PacrouteError("wrong-format", message)
    if len(layers) > 1 and not isinstance(file, LayerPath):
        others = _listing([each for each in layers if each is not layer])
        note(f"The {wanted} are read from the layer {quoted(layer.name)}, not {others}.", file)
    return layer


def _may_hold(layer: _Listed, wanted: Wanted) -> bool:
    words = (*_TYPE_WORDS[wanted], *_MIXED_TYPES)
    return any(word in (layer.geometry_type or "") for word in words)


def _is_of_plan(layer: _Listed) -> bool:
    info = pyogrio.read_info(layer.source.data, layer=layer.own_name) if layer.source else {}
    return PLAN_MARK.items() <= (info.get("layer_metadata") or {}).items()


def _listing(layers: Sequence[_Listed]) -> str:
    described = [f"{quoted(each.name)} ({_content(each)})" for each in layers[:_MOST_LISTED]]
    more = len(layers) - len(described)
    return ", ".join(described) + (f" and {more:,} more" if more else "")


def _content(layer: _Listed) -> str:
    kinds = [kind for kind in ("points", "lines", "polygons") if _may_hold(layer, kind)]
    return "a table" if not kinds else kinds[0] if len(kinds) == 1 else "any shapes"


def _exact(array: NDArray[Any], dtype: str, name: str, read: Callable[..., Any]) -> NDArray[Any]:
    """Whole numbers with a gap among them come as floats, which would round a long id."""
    if dtype != "int64" or array.dtype == dtype or not (abs(array) >= LARGEST_EXACT_WHOLE).any():
        return array
    spelt = name.replace('"', '""')
    *_, (wholes,) = read(columns=[name], where=f'"{spelt}" IS NOT NULL')
    exact = np.full(len(array), None)
    exact[~np.isnan(array)] = wholes.tolist()
    return exact


def _values(array: NDArray[Any], dtype: str) -> list[Any]:
    """As the types that the layer declares."""
    if array.dtype.kind == "M":
        return [None if text == "NaT" else text for text in array.astype(str).tolist()]
    if array.dtype.kind == "f":
        if dtype == "float32":  # or 0.1 would be 0.10000000149
            array = array.astype(str).astype(float)
        kind = bool if dtype == "bool" else int if dtype.startswith("int") else float
        return [kind(value) if value == value else None for value in array.tolist()]
    return list(map(_plain, array.tolist()))


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, time):
        return value.isoformat()
    return value.tolist() if isinstance(value, np.ndarray) else value


def _decoded(columns: dict[str, list[Any]], encoding: str) -> dict[str, list[Any]]:
    """GDAL knows other names for encodings than Python does."""

    def decoded(value: Any) -> Any:
        return value.encode(_BYTE_FOR_BYTE).decode(encoding) if isinstance(value, str) else value

    return {decoded(name): list(map(decoded, values)) for name, values in columns.items()}


def _shapes(wkb: NDArray[np.object_]) -> NDArray[np.object_]:
    try:
        with np.errstate(invalid="ignore"):
            shapes: NDArray[np.object_] = shapely.from_wkb(wkb, on_invalid="fix")
    except NotImplementedError:
        raise damaged("it has a curve that cannot be drawn") from None
    for row in np.flatnonzero(shapely.is_missing(shapes) & wkb.astype(bool))[:1]:
        message = "This shape is no whole point, line or polygon. Draw it again."
        raise PacrouteError("bad-geometry", message, line=int(row) + 1)
    return shapes


def _own_system(stated: str | None) -> str | None:
    """A GeoPackage must state one, so it has names for none."""
    with suppress(ProjError, UsageError):
        if stated and not CRS(stated).name.lower().startswith("undefined"):
            Projection(stated)
            return stated
    return None


def _refuse_no_system() -> str:
    message = (
        "This states no known coordinate system; a Shapefile keeps it in its .prj file. "
        f"Export it with one, or name it, as in {named('crs', 'EPSG:4326')}, which then holds "
        "for the game's own file too."
    )
    raise PacrouteError("no-crs", message)


def _is_wgs84(crs: str) -> bool:
    with suppress(ProjError):
        return CRS(crs).to_2d().equals("EPSG:4326", ignore_axis_order=True)
    return False
