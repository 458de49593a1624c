"""Games and plans as GeoJSON, one feature a line, so that files diff well."""

import json
from collections.abc import Iterable, Mapping
from typing import BinaryIO

from pacroute.files.stamping import Part, escaped, filled, stamped, tagged
from pacroute.model.game import Game
from pacroute.model.plan import Plan, attribution_of
from pacroute.records.flatten import Json
from pacroute.records.geo_interface import Points, game_features, plan_features
from pacroute.settings.table import WriteOptions

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode
_POINT = (
    '{{"type":"Feature","properties":{{{0}}},'
    '"geometry":{{"type":"Point","coordinates":[{1},{2}]}}}}'
)


def write_game(game: Game, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the pins and the obstacles, with every digit and every extra cell."""
    _write(game_features(game), stream)


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the routes with their times, the fruits and the obstacles."""
    _write(plan_features(plan, options), stream, attribution_of(plan.game))


def _write(
    features: Iterable[Json | Points], stream: BinaryIO, members: Mapping[str, str] = {}
) -> None:
    stream.write(b'{"type":"FeatureCollection","features":[')
    for index, each in enumerate(features):
        text = ",\n".join(_lines(each)) if isinstance(each, Points) else _encode(each)
        stream.write(f"{',' if index else ''}\n{text}".encode())
    others = "".join(f",{_encode(name)}:{_encode(text)}" for name, text in members.items())
    stream.write(f"\n]{others}}}\n".encode())


def _lines(points: Points) -> list[str]:
    """Every point has the first property, so each later one can bring its own comma."""
    properties: list[Part] = []
    for name, field in points.properties:
        key = f"{',' if properties else ''}{_encode(name)}:"
        properties += tagged(key, field.texts(_strings, _literal))
    lon, lat = (tagged("", field.texts()) for field in (points.lon, points.lat))
    return stamped(filled(_POINT, properties, lon, lat), len(points.lat.given))


def _strings(texts: list[str]) -> list[str]:
    return [f'"{text}"' for text in escaped(texts, lambda text: _encode(text)[1:-1])]


def _literal(value: object) -> str:
    """For a number, the encoder would take far longer to say the same."""
    return repr(value) if type(value) in (int, float) else _encode(value)
