"""A Game or a Plan as a FeatureCollection, one feature a line, so that files diff well."""

import json
from collections.abc import Iterable
from typing import BinaryIO

from pacroute.formats.write_options import WriteOptions
from pacroute.model.game import Game
from pacroute.model.game_features import game_features
from pacroute.model.geo_interface import Json
from pacroute.model.plan import Plan
from pacroute.model.plan_features import plan_features

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


def write_game(game: Game, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the pins and the obstacles, with every digit and every extra cell."""
    _write(game_features(game), stream)


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the routes with their times, the fruits and the obstacles."""
    _write(plan_features(plan, fruits=not options.no_fruit, numbered=options.split), stream)


def _write(features: Iterable[Json], stream: BinaryIO) -> None:
    stream.write(b'{"type":"FeatureCollection","features":[')
    for index, feature in enumerate(features):
        stream.write(f"{',' if index else ''}\n{_encode(feature)}".encode())
    stream.write(b"\n]}\n")
