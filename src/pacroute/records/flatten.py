"""From a Game to named cells that read back as that Game."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, time
from functools import lru_cache
from itertools import groupby, islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacroute.files.stamping import batches
from pacroute.model.colors import FRUIT_COLOR, pacman_colors
from pacroute.model.fruits import Fruits
from pacroute.model.game import Game, zones_of
from pacroute.model.obstacles import Zone
from pacroute.model.pieces import Fruit, Ghost, Pacman, Piece
from pacroute.model.rule_values import rule_cell
from pacroute.records.columns import COLUMNS_BY_ROLE, RULE_COLUMNS, Column, numbers_of
from pacroute.records.fields import Field, Fields, in_use
from pacroute.records.names import as_extra, extra_key

if TYPE_CHECKING:
    from shapely import MultiPolygon


_SAMPLED_FRUITS, _CHARS_A_CELL = 100, 30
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
Rows = slice | NDArray[np.int64]


class Pins(NamedTuple):
    """Some pieces of one kind. Each has its `#rrggbb`."""

    kind: type[Piece]
    fields: Fields
    colors: Sequence[str]

    @property
    def row_count(self) -> int:
        """How many they are."""
        return len(self.colors)


def game_pins(game: Game) -> Iterator[Pins]:
    """The Pacmans, the fruits, then the ghosts; not the zones.

    Each has `type` (P, M, F or G) and `id`, then its numbers and rules under their keys, then
    its extra cells as text, each under its `extra_key`, and its label if it has one.
    """
    yield from _mover_pins(game, game.pacmans, pacman_colors(len(game.pacmans)))
    yield from _fruit_pins(game.fruits)
    yield from _mover_pins(game, game.ghosts, [GHOST_COLOR] * len(game.ghosts))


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


def fruit_batches(fruits: Fruits, count: int) -> Iterator[slice]:
    """`batches` for so many of these fruits. A long text counts as several cells."""
    step = len(fruits) // _SAMPLED_FRUITS + 1
    sampled_chars = sum(len("".join(cells[::step].tolist())) for cells in fruits.extra.values())
    chars_a_fruit = sampled_chars * step // max(len(fruits), 1)
    return batches(count, len(fruits.extra) + chars_a_fruit // _CHARS_A_CELL)


def fruit_facts(fruits: Fruits, rows: Rows) -> Fields:
    """The numbers that a plan shows of some fruits, by role."""
    return {column.role: _number_field(fruits, column, rows) for column in _FRUIT_FACTS}


def rule_fields(fruits: Fruits, rows: Rows) -> Fields:
    """Their rules, as in a game's file."""
    return {
        COLUMNS_BY_ROLE[role].header: Field.of_objects(map(rule_cell, values[rows]))
        for role, values in fruits.rules.items()
    }


def extra_fields(fruits: Fruits, rows: Rows) -> Fields:
    """Their extra cells, under the user's own names."""
    return {name: Field.of_texts(cells[rows]) for name, cells in fruits.extra.items()}


def extra_keys(game: Game) -> list[str]:
    """The keys of the game's extra columns."""
    names = [
        *game.source.extra_columns,
        *(name for pacman in game.pacmans for name in pacman.extra),
        *(name for name, cells in game.fruits.extra.items() if (cells != "").any()),
        *(name for ghost in game.ghosts for name in ghost.extra),
    ]
    return [extra_key(name) for name in dict.fromkeys(names)]


def _numbers(piece: Piece) -> dict[str, float]:
    kind: type = type(piece)
    numbers = ((column, getattr(piece, column.role)) for column in numbers_of(kind))
    return {column.role: n for column, n in numbers if n is not None and column.is_written(n)}


def _mover_pins(game: Game, movers: Sequence[Piece], colors: Sequence[str]) -> Iterator[Pins]:
    """Each keeps the order of its cells, so one with an order of its own stands apart."""
    own = (column.key for column in (*numbers_of(Pacman), *RULE_COLUMNS))
    usual = ("type", "id", *own, *extra_keys(game), _LABEL_KEY)
    place = {key: index for index, key in enumerate(usual)}

    def order_of(record: Json) -> tuple[str, ...]:
        return usual if list(record) == sorted(record, key=place.__getitem__) else tuple(record)

    for rows in batches(len(movers), len(usual)):
        coming_colors = iter(colors[rows])
        for order, run in groupby(map(_mover_record, movers[rows]), order_of):
            records = list(run)
            keys = filter(set().union(*records).__contains__, order)
            fields = {key: Field.of_objects(each.get(key) for each in records) for key in keys}
            kind = Pacman if isinstance(movers[0], Pacman) else Ghost
            yield Pins(kind, fields, list(islice(coming_colors, len(records))))


def _mover_record(mover: Piece) -> Json:
    kind = ("M" if mover.is_player else "P") if isinstance(mover, Pacman) else "G"
    numbers = {COLUMNS_BY_ROLE[role].key: number for role, number in _numbers(mover).items()}
    rules = {COLUMNS_BY_ROLE[role].key: rule_cell(value) for role, value in mover.rules.items()}
    extra = {extra_key(name): cell for name, cell in mover.extra.items()}
    label = {_LABEL_KEY: mover.label} if mover.label else {}
    return {"type": kind, "id": mover.id, **numbers, **rules, **extra, **label}


def _fruit_pins(fruits: Fruits) -> Iterator[Pins]:
    texts = {extra_key(name): cells for name, cells in fruits.extra.items()}
    if fruits.labels is not None:
        texts[_LABEL_KEY] = fruits.labels
    for rows in fruit_batches(fruits, len(fruits)):
        ids = fruits.ids[rows].tolist()
        fields = {
            "type": Field.full(["F"] * len(ids)),
            "id": Field.full(ids),
            **{column.key: _number_field(fruits, column, rows) for column in numbers_of(Fruit)},
            **rule_fields(fruits, rows),
            **{key: Field.of_texts(cells[rows]) for key, cells in texts.items()},
        }
        yield Pins(Fruit, in_use(fields), [FRUIT_COLOR] * len(ids))


def _number_field(fruits: Fruits, column: Column, rows: Rows) -> Field:
    numbers = fruits.numbers(column.role)[rows]
    return Field(numbers, column.is_written(numbers))


def map_pins(game: Game) -> Iterator[Pins]:
    """`game_pins` with types as words, and keys that a map's reader leaves as they are."""
    on_clock = _keys_on_clock(game)
    for kind, fields, colors in game_pins(game):
        # In a column with numbers too, GDAL would read `08:00` as 8.
        for key in filter(fields.__contains__, on_clock):
            fields[key] = Field.of_objects(fields[key].texts())
        fields["type"] = Field.full([TYPE_WORDS[letter] for letter in fields["type"].cells()])
        yield Pins(kind, {_guarded(key): field for key, field in fields.items()}, colors)


def named_pins(game: Game) -> Iterator[tuple[list[str], Pins]]:
    """`map_pins`, after the names that a map shows. Beside labels, the ids stay cells."""
    are_labelled = has_labels(game)
    for pins in map_pins(game):
        names = (pins.fields["id"] if are_labelled else pins.fields.pop("id")).cells()
        if labels := pins.fields.get(_LABEL_KEY):
            names = [label or name for label, name in zip(labels.cells(), names, strict=True)]
        yield names, pins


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
