"""From a Game to named cells that read back as that Game."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from pacroute.model.colors import FRUIT_COLOR, pacman_colors
from pacroute.model.game import Game
from pacroute.model.obstacles import Zone, Zones
from pacroute.model.pieces import Ghost, Pacman
from pacroute.records.names import as_extra, extra_key

if TYPE_CHECKING:
    from shapely import MultiPolygon


_FRUITS_AT_ONCE = 10_000

TYPE_WORDS = {"P": "pacman", "M": "player", "F": "fruit", "G": "ghost", "B": "zone"}
GHOST_COLOR = "#c8c8c8"
BOX = "box"
"""The cell that holds a `B` row's seven numbers, so that it comes back as it was."""

STYLE_NAMES = frozenset(
    {
        "marker-color", "marker-size", "marker-symbol", "fill", "fill-opacity",
        "stroke", "stroke-opacity", "stroke-width", "styleUrl", "styleHash", "styleMapHash",
        "altitudeMode", "drawOrder", "extrude", "tessellate", "visibility",
    }
)  # fmt: skip
"""Cells in which geojson.io and GDAL say how a thing looks. Readers leave them out."""

GDAL_PREFIX = "pacroute_"
"""What GDAL puts before the names of our GPX extensions. Readers take it off."""

Json = dict[str, Any]


def game_to_records(game: Game) -> Iterator[dict[str, Any]]:
    """The Pacmans, the fruits, then the ghosts; not the zones.

    Each has `type` (P, M, F or G), `id`, `lat`, `lon` and `alt`, then what it has of `speed`,
    `radius`, `weight` and `dwell`, then its extra cells as text, each under its `extra_key`.
    """
    for pacman in game.pacmans:
        yield _mover_record("M" if pacman.is_player else "P", pacman)
    yield from _fruit_records(game)
    for ghost in game.ghosts:
        yield _mover_record("G", ghost)


def extra_keys(game: Game) -> list[str]:
    """The keys of the game's extra columns."""
    names = [
        *game.source.extra_columns,
        *(name for pacman in game.pacmans for name in pacman.extra),
        *(name for name, cells in game.fruits.extra.items() if any(cells)),
        *(name for ghost in game.ghosts for name in ghost.extra),
    ]
    return [extra_key(name) for name in dict.fromkeys(names)]


def _mover_record(kind: str, mover: Pacman | Ghost) -> dict[str, Any]:
    own = {name: getattr(mover, name) for name in ("id", "lat", "lon", "alt", "speed", "radius")}
    return {
        "type": kind,
        **{name: value for name, value in own.items() if value is not None},
        **{extra_key(name): cell for name, cell in mover.extra.items()},
    }


def _fruit_records(game: Game) -> Iterator[dict[str, Any]]:
    fruits = game.fruits
    keys = [extra_key(name) for name in fruits.extra]
    columns = [fruits.ids, fruits.lat, fruits.lon, fruits.alt, fruits.weight, fruits.dwell]
    columns += fruits.extra.values()
    for start in range(0, len(fruits), _FRUITS_AT_ONCE):
        parts = (column[start : start + _FRUITS_AT_ONCE].tolist() for column in columns)
        for name, lat, lon, alt, weight, dwell, *extra in zip(*parts, strict=True):
            record = {"type": "F", "id": name, "lat": lat, "lon": lon, "alt": alt, "weight": weight}
            if not math.isnan(dwell):
                record["dwell"] = dwell
            if keys:
                record.update((key, cell) for key, cell in zip(keys, extra, strict=True) if cell)
            yield record


def pin_records(game: Game) -> Iterator[tuple[Json, str]]:
    """`game_to_records` with types as words, each with its `#rrggbb`."""
    colors = iter(pacman_colors(len(game.pacmans)))
    for record in game_to_records(game):
        kind = record["type"]
        record["type"] = TYPE_WORDS[kind]
        record = {_guarded(key): cell for key, cell in record.items()}
        yield record, {"F": FRUIT_COLOR, "G": GHOST_COLOR}.get(kind) or next(colors)


def area_records(game: Game) -> Iterator[tuple[Json, "MultiPolygon"]]:
    """Each obstacle's cells and its shape, which is empty for a box with no area."""
    if isinstance(game.obstacles, Zones):
        for zone in game.obstacles:
            yield _zone_record(zone), zone.shape
    elif game.obstacles:
        for name, shape in game.obstacles.outlines():
            yield {"type": TYPE_WORDS["B"], "id": name}, shape


def _zone_record(zone: Zone) -> Json:
    record = {"type": TYPE_WORDS["B"], "id": zone.id}
    if zone.box:
        corner, opposite, weight = zone.box
        numbers = [number for at in (corner, opposite) for number in (at.lat, at.lon, at.alt)]
        record[BOX] = ",".join(map(repr, [*numbers, weight]))
    for name, cell in zone.extra.items():
        record[as_extra(name) if name == BOX else _guarded(extra_key(name))] = cell
    return record


@lru_cache(maxsize=1024)
def _guarded(key: str) -> str:
    """A key that readers leave as it is."""
    return as_extra(key) if key in STYLE_NAMES or key.startswith(GDAL_PREFIX) else key


def with_extra(own: Json, extra: Mapping[str, str]) -> Json:
    """Add a user's cells. One whose name is taken gets `_` behind it, as often as needed."""
    merged = dict(own)
    taken = {name.lower() for name in own}  # GDAL's field names ignore letter case
    for name, cell in extra.items():
        while name.lower() in taken:
            name += "_"
        taken.add(name.lower())
        merged[name] = cell
    return merged
