"""Games and plans as GeoJSON, one feature a line, so that files diff well."""

import json
from collections.abc import Iterable, Mapping
from typing import BinaryIO

from pacroute.model.game import Game
from pacroute.model.plan import Plan, attribution_of
from pacroute.records.flatten import Json
from pacroute.records.geo_interface import game_features, plan_features
from pacroute.settings.table import WriteOptions

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


def write_game(game: Game, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the pins and the obstacles, with every digit and every extra cell."""
    _write(game_features(game), stream)


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the routes with their times, the fruits and the obstacles."""
    _write(plan_features(plan, options), stream, attribution_of(plan.game))


def _write(features: Iterable[Json], stream: BinaryIO, members: Mapping[str, str] = {}) -> None:
    stream.write(b'{"type":"FeatureCollection","features":[')
    for index, feature in enumerate(features):
        stream.write(f"{',' if index else ''}\n{_encode(feature)}".encode())
    others = "".join(f",{_encode(name)}:{_encode(text)}" for name, text in members.items())
    stream.write(f"\n]{others}}}\n".encode())
