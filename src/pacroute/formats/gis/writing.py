"""Games and plans as GeoPackages: the features of their GeoJSON, in layers with typed columns."""

import json
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pyogrio
import shapely
from numpy.typing import NDArray
from pyogrio.errors import DataLayerError, DataSourceError
from shapely.geometry import shape

from pacroute.files.limits import Limit
from pacroute.formats.gis.gdal import quiet_gdal
from pacroute.formats.gis.layers import LARGEST_EXACT_WHOLE, PLAN_MARK
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.records.flatten import STYLE_NAMES, Json
from pacroute.records.geo_interface import features_of
from pacroute.records.names import as_extra, extra_name
from pacroute.settings.table import WriteOptions


class _Layer(NamedTuple):
    name: str
    geometry_type: str
    dropped: frozenset[str] = STYLE_NAMES


_MARKERS = frozenset(name for name in STYLE_NAMES if name.startswith("marker-"))
_ALONG_A_LINE = STYLE_NAMES | {"times", "alts"}
_LAYER_OF_KIND = {
    "route": _Layer("routes", "MultiLineString", _ALONG_A_LINE),
    "fruit": _Layer("stops", "Point", _MARKERS),
    "trip": _Layer("trips", "MultiLineString", _ALONG_A_LINE),
    "start": _Layer("starts", "Point", _MARKERS),
    "end": _Layer("ends", "Point", _MARKERS),
    "skipped": _Layer("skipped", "Point", _MARKERS),
    "obstacle": _Layer("obstacles", "MultiPolygon"),
    "bounds": _Layer("bounds", "MultiLineString"),
}
_ALWAYS_WRITTEN = ("route", "fruit")

_COLUMNS = Limit(1_990, "columns for one layer of a GeoPackage", "Write GeoJSON instead.")
_TIME_COLUMNS = ("time", "end_time")
_TIME_STAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{3})?Z")
_GDAL_UTC = 100
_FIXED_DATE = "2000-01-01T00:00:00.000Z"  # or the clock would be in the bytes
_VERSION = "1.2"  # older programs warn of a later one


def write_game(game: Game, stream: BinaryIO, options: WriteOptions) -> None:
    """One layer of pins and zones, so that the file's name alone gives the whole game."""
    _write({_Layer("game", "Unknown"): list(features_of(game))}, stream)


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """A layer for each kind of feature that the plan has."""
    by_kind: dict[str, list[Json]] = {kind: [] for kind in _LAYER_OF_KIND}
    for feature in features_of(plan, options):
        by_kind[feature["properties"]["kind"]].append(feature)
    layers = {
        _LAYER_OF_KIND[kind]: features
        for kind, features in by_kind.items()
        if features or kind in _ALWAYS_WRITTEN
    }
    credit = plan.game.streets.credit if plan.game.streets else ""
    _write(layers, stream, PLAN_MARK, credit)


def _write(
    layers: Mapping[_Layer, list[Json]],
    stream: BinaryIO,
    mark: dict[str, str] | None = None,
    credit: str = "",
) -> None:
    """In memory, pyogrio writes only one layer."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "layers.gpkg")
        try:
            for layer, features in layers.items():
                _add_layer(path, layer, features, mark, credit)
        except (DataSourceError, DataLayerError) as error:
            raise OSError(0, f"in the temporary folder: {error}") from None
        with path.open("rb") as written:
            shutil.copyfileobj(written, stream)


def _add_layer(
    path: Path, layer: _Layer, features: list[Json], mark: dict[str, str] | None, credit: str
) -> None:
    rows = [feature["properties"] for feature in features]
    keys = [key for key in dict.fromkeys(chain.from_iterable(rows)) if key not in layer.dropped]
    _COLUMNS.check(len(keys))
    *names, fid_name, geometry_name = _distinct(keys, own=("fid", "geom"))
    cells = [[row.get(key) for row in rows] for key in keys]
    columns = [_typed(key, values) for key, values in zip(keys, cells, strict=True)]
    shapes = [each["geometry"] and shape(each["geometry"]) for each in features]
    in_utc = np.full(len(rows), _GDAL_UTC)
    with quiet_gdal(OGR_CURRENT_DATE=_FIXED_DATE):
        pyogrio.raw.write(
            str(path),
            shapely.to_wkb(np.array(shapes, object)),
            columns,
            names,
            field_mask=[np.array([value is None for value in values]) for values in cells],
            layer=layer.name,
            driver="GPKG",
            geometry_type=layer.geometry_type,
            promote_to_multi=layer.geometry_type.startswith("Multi"),
            crs="EPSG:4326",
            layer_metadata=mark,
            dataset_options={"VERSION": _VERSION},
            layer_options={"FID": fid_name, "GEOMETRY_NAME": geometry_name, "DESCRIPTION": credit},
            gdal_tz_offsets=dict.fromkeys(_TIME_COLUMNS, in_utc),
        )


def _distinct(keys: Iterable[str], own: Iterable[str]) -> list[str]:
    """SQLite ignores letter case. A key that is taken gets a spelling that reads back as itself."""
    names: dict[str, str] = {}
    for name in keys:
        while name.lower() in names:
            name = f"{name} " if name != extra_name(name) else as_extra(name)
        names[name.lower()] = name
    for name in own:
        while name in names:
            name += "_"
        names[name] = name
    return list(names.values())


def _typed(key: str, values: Sequence[Any]) -> NDArray[Any]:
    """In the narrowest type that holds them all. A gap is filled here, and masked."""
    given = [value for value in values if value is not None]
    types = set(map(type, given))
    if key in _TIME_COLUMNS and given and all(_TIME_STAMP.fullmatch(str(each)) for each in given):
        return np.array([(value or "NaT").removesuffix("Z") for value in values], "datetime64[ms]")
    largest = max((abs(value) for value in given if type(value) is int), default=0)
    for dtype, fitting, bound in (
        (np.bool_, {bool}, 1),
        (np.int64, {int}, 2**63),
        (np.float64, {int, float}, LARGEST_EXACT_WHOLE),
    ):
        if types and types <= fitting and largest < bound:
            return np.array([value or 0 for value in values], dtype)
    texts = [v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in values]
    return np.array(texts, object)
