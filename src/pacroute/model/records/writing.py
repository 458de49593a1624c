"""From a Game to named cells that read back as that Game."""

import math
from collections.abc import Iterator
from typing import Any

from pacroute.model.game import Game
from pacroute.model.pieces import Ghost, Pacman
from pacroute.model.records.names import extra_key

_FRUITS_AT_ONCE = 10_000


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
