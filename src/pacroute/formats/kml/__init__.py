"""KML 2.2. What only games need is imported on use, so that writing a plan does not wait for it."""

from typing import BinaryIO

from pacroute.formats.kml.icons import IconAddress, embedded_address
from pacroute.formats.kml.plan_writing import write_plan
from pacroute.formats.read_options import ReadOptions
from pacroute.formats.write_options import WriteOptions
from pacroute.model.game import Game
from pacroute.model.zones import Zone

__all__ = ["read_game", "read_zones", "write_game", "write_plan"]


def read_game(data: bytes, file: str, options: ReadOptions) -> Game:
    """The game in a KML or a KMZ."""
    from pacroute.formats.features.reading import game_from_features, in_degrees
    from pacroute.formats.kml.unpacking import file_features

    features = file_features(data, file, options.encoding)
    return game_from_features(features, file, in_degrees(options, file))


def read_zones(data: bytes, file: str) -> list[Zone]:
    """The polygons in a KML or a KMZ."""
    from pacroute.formats.features.reading import zones_from_features
    from pacroute.formats.kml.unpacking import file_features

    return zones_from_features(file_features(data, file), file)


def write_game(
    game: Game,
    stream: BinaryIO,
    options: WriteOptions,
    icon_address: IconAddress = embedded_address,
) -> None:
    """Write the game as pins and polygons."""
    from pacroute.formats.kml.game_writing import write_document

    write_document(game, stream, options, icon_address)
