"""From a Game to named cells that read back as that Game."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, time
from functools import lru_cache
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from pacroute.model.colors import FRUIT_COLOR, pacman_colors
from pacroute.model.fruits import Fruits
from pacroute.model.game import Game, zones_of
from pacroute.model.obstacles import Zone
from pacroute.model.pieces import Fruit, Pacman, Piece
from pacroute.model.rule_values import rule_cell
from pacroute.records.columns import COLUMNS_BY_ROLE, Column, numbers_of
from pacroute.records.names import as_extra, extra_key

if TYPE_CHECKING:
    from shapely import MultiPolygon


_FRUITS_AT_ONCE = 10_000
_LABEL_KEY = COLUMNS_BY_ROLE["label"].key
_FRUIT_FACTS = [column for column in numbers_of(Fruit) if column.is_in_plans]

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

    Each has `type` (P, M, F or G) and `id`, then its numbers and rules under their keys, then
    its extra cells as text, each under its `extra_key`, and its label if it has one.
    """
    for pacman in game.pacmans:
        yield _mover_record("M" if pacman.is_player else "P", pacman)
    yield from _fruit_records(game)
    for ghost in game.ghosts:
        yield _mover_record("G", ghost)


def written_columns(game: Game) -> list[Column]:
    """The columns of the game's table, but for the extra ones."""
    used = {
        each.role
        for each in numbers_of(Fruit)
        if each.is_written(game.fruits.numbers(each.role)).any()
    }
    used.update(role for pacman in game.pacmans for role in (*_numbers(pacman), *pacman.rules))
    used.update(game.fruits.rules)
    rows = COLUMNS_BY_ROLE.values()
    return [each for each in rows if each.header and (each.is_always_written or each.role in used)]


def pacman_facts(pacman: Pacman) -> dict[str, float]:
    """The numbers that a plan shows of a Pacman, by role."""
    return {role: n for role, n in _numbers(pacman).items() if COLUMNS_BY_ROLE[role].is_in_plans}


def fruit_facts(fruits: Fruits, index: int) -> dict[str, float]:
    """The same for a fruit."""
    facts = {}
    for column in _FRUIT_FACTS:
        number = getattr(fruits, column.role).item(index)
        if column.is_always_written or column.is_written(number):
            facts[column.role] = number
    return facts


def extra_keys(game: Game) -> list[str]:
    """The keys of the game's extra columns."""
    names = [
        *game.source.extra_columns,
        *(name for pacman in game.pacmans for name in pacman.extra),
        *(name for name, cells in game.fruits.extra.items() if any(cells)),
        *(name for ghost in game.ghosts for name in ghost.extra),
    ]
    return [extra_key(name) for name in dict.fromkeys(names)]


def _numbers(piece: Piece) -> dict[str, float]:
    kind: type = type(piece)
    numbers = ((column, getattr(piece, column.role)) for column in numbers_of(kind))
    return {column.role: n for column, n in numbers if n is not None and column.is_written(n)}


def _mover_record(kind: str, mover: Piece) -> Json:
    numbers = {COLUMNS_BY_ROLE[role].key: number for role, number in _numbers(mover).items()}
    rules = {COLUMNS_BY_ROLE[role].key: rule_cell(value) for role, value in mover.rules.items()}
    extra = {extra_key(name): cell for name, cell in mover.extra.items()}
    label = {_LABEL_KEY: mover.label} if mover.label else {}
    return {"type": kind, "id": mover.id, **numbers, **rules, **extra, **label}


def _fruit_records(game: Game) -> Iterator[Json]:
    fruits = game.fruits
    numbers = ((column, fruits.numbers(column.role)) for column in numbers_of(Fruit))
    columns = [(column.key, cells, column.is_written(cells)) for column, cells in numbers]
    for role, values in fruits.rules.items():
        cells = np.fromiter(map(rule_cell, values), object, len(values))
        columns.append((COLUMNS_BY_ROLE[role].key, cells, np.not_equal(cells, np.array(None))))
    columns += [(extra_key(name), cells, cells != "") for name, cells in fruits.extra.items()]
    if fruits.labels is not None:
        columns.append((_LABEL_KEY, fruits.labels, fruits.labels != ""))
    for start in range(0, len(fruits), _FRUITS_AT_ONCE):
        part = slice(start, start + _FRUITS_AT_ONCE)
        records: list[Json] = [{"type": "F", "id": name} for name in fruits.ids[part].tolist()]
        for key, cells, is_written in columns:
            filled = zip(records, cells[part].tolist(), strict=True)
            for record, cell in compress(filled, is_written[part].tolist()):
                record[key] = cell
        yield from records


def pin_records(game: Game) -> Iterator[tuple[Json, str]]:
    """`game_to_records` with types as words, each with its `#rrggbb`."""
    colors = iter(pacman_colors(len(game.pacmans)))
    on_clock = _keys_on_clock(game)
    for record in game_to_records(game):
        # In a column with numbers too, GDAL would read `08:00` as 8.
        for key in filter(record.__contains__, on_clock):
            record[key] = str(record[key])
        kind = record["type"]
        record["type"] = TYPE_WORDS[kind]
        record = {_guarded(key): cell for key, cell in record.items()}
        yield record, {"F": FRUIT_COLOR, "G": GHOST_COLOR}.get(kind) or next(colors)


def named_pins(game: Game) -> Iterator[tuple[str, Json, str]]:
    """`pin_records`, each after the name that a map shows. Beside labels, the ids stay cells."""
    are_labelled = has_labels(game)
    for record, color in pin_records(game):
        name = (record.get(_LABEL_KEY) or record["id"]) if are_labelled else record.pop("id")
        yield name, record, color


def has_labels(game: Game) -> bool:
    """Whether any of its pieces has one."""
    movers = (*game.pacmans, *game.ghosts)
    return game.fruits.labels is not None or any(each.label for each in movers)


def _keys_on_clock(game: Game) -> list[str]:
    """Those of the rules that have a time of day or a date."""
    columns: dict[str, Iterable[object]] = dict(game.fruits.rules)
    columns["start"] = (pacman.start for pacman in game.pacmans)
    return [
        COLUMNS_BY_ROLE[role].key
        for role, values in columns.items()
        if any(isinstance(value, time | date) for value in values)
    ]


def area_records(game: Game) -> Iterator[tuple[Json, "MultiPolygon"]]:
    """Each obstacle's cells and its shape, which is empty for a box with no area."""
    for zone in zones_of(game):
        yield _zone_record(zone), zone.shape
    if game.obstacles and not zones_of(game):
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


def with_extra(own: Json, extra: Mapping[str, Any], key: Callable[[str], str] = str.lower) -> Json:
    """Add a user's cells. One whose name is taken gets `_` behind it, as often as needed.

    Names are the same if their `key` is: GDAL's field names ignore letter case.
    """
    merged, taken = dict(own), set(map(key, own))
    for name, cell in extra.items():
        while key(name) in taken:
            name += "_"
        taken.add(key(name))
        merged[name] = cell
    return merged
