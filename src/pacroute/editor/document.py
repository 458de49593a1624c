"""A game as the JSON that the page edits, and back, with nothing lost on the way.

A document has a list for each kind of piece. Extra cells are pairs, since JavaScript reorders an
object's keys. On the way they may be packed, so that a wide table's names come only once: the
document then has `names`, and a piece has the number of a name and its cell by turns.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import MISSING, fields
from typing import Any

from pacroute.editor.fields import with_unit
from pacroute.editor.guard import require_room
from pacroute.errors import PacrouteError
from pacroute.files.limits import Limit
from pacroute.geometry.points import Position
from pacroute.model.fruits import Fruits
from pacroute.model.game import Game, Source, zones_of
from pacroute.model.obstacles import Zone, Zones
from pacroute.model.pieces import RULES, Fruit, Ghost, Pacman, Piece, quantities
from pacroute.model.rule_values import rule_cell, rules_of
from pacroute.records.columns import COLUMNS_BY_ROLE, RULE_COLUMNS, Column, numbers_of
from pacroute.records.flatten import Json

PIECE_TYPES: dict[str, type] = {"pacman": Pacman, "fruit": Fruit, "ghost": Ghost}
KINDS = (*PIECE_TYPES, "zone")
ORIGIN = "origin"
"""The page marks a piece with the file that added it to the game, to take it out again."""
_PARTNERS = {"end_lat": "end_lon", "end_lon": "end_lat", "earliest": "latest", "latest": "earliest"}
_PIECES = Limit(200_000, "Pacmans and fruits for the editor to show", "Use pacroute solve.")


def document_of(game: Game, is_packed: bool = False) -> Json:
    """What the page holds. A game that it could not send back is refused."""
    _PIECES.check(len(game.pacmans) + len(game.fruits))
    document = {
        "pacman": [piece_json(pacman) for pacman in game.pacmans],
        "fruit": [piece_json(fruit) for fruit in game.fruits],
        "ghost": [piece_json(ghost) for ghost in game.ghosts],
        "zone": [piece_json(zone) for zone in zones_of(game)],
        "fruit_columns": list(game.fruits.extra),
        "extra_columns": game.source.extra_columns,
    }
    packed = _packed(document)
    require_room(json.dumps(packed, separators=(",", ":"), ensure_ascii=False).encode())
    return packed if is_packed else document


def _packed(document: Json) -> Json:
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))

    def packed(piece: Json) -> Json:
        return {
            **piece,
            "extra": [x for name, cell in piece["extra"] for x in (numbers[name], cell)],
        }

    pieces = {kind: list(map(packed, document[kind])) for kind in KINDS}
    return {**document, **pieces, "names": [*numbers]}


def _unpacked(piece: Json, names: Sequence[str] | None) -> Json:
    if names is None:
        return piece
    extra = piece["extra"]
    return {**piece, "extra": zip(map(names.__getitem__, extra[::2]), extra[1::2], strict=True)}


def inspector_fields() -> list[Json]:
    """For each field: its label, and the default for each kind of piece that has one."""
    found = [{"name": "id", "label": COLUMNS_BY_ROLE["id"].label, "defaults": {}}]
    # The altitude fills the id's row, so that the coordinates share the next.
    for column in sorted(numbers_of(*PIECE_TYPES.values()), key=lambda each: each.role != "alt"):
        own = {kind: quantities(piece).get(column.role) for kind, piece in PIECE_TYPES.items()}
        defaults = {
            kind: it.default for kind, it in own.items() if it and it.default is not MISSING
        }
        label = with_unit(column.label, column.quantity.valid)
        found.append({"name": column.role, "label": label, "defaults": defaults})
    found.append({"name": "label", "label": COLUMNS_BY_ROLE["label"].label, "defaults": {}})
    return [*found, *map(_rule_field, RULE_COLUMNS)]


def _rule_field(column: Column) -> Json:
    """A piece holds only the rules that it has. A rule is checked together with its partner."""
    [kind] = (kind for kind, piece in PIECE_TYPES.items() if column.role in rules_of(piece))
    return {
        "name": column.role,
        "label": with_unit(column.label, column.valid),
        "defaults": {},
        "rule_of": kind,
        "partner": _PARTNERS.get(column.role),
    }


def game_of(document: Json, file: str) -> Game:
    """The game in a document. Its pieces stand on made-up lines, which `culprit` reads."""
    _PIECES.check(len(document["pacman"]) + len(document["fruit"]))
    lines = _lines(document)
    pieces: dict[str, list[Any]] = {kind: [] for kind in KINDS}
    for kind in KINDS:
        for given, line in zip(document[kind], lines[kind], strict=True):
            with _blaming(line):
                pieces[kind].append(piece_of(kind, _unpacked(given, document.get("names")), line))
    fruits = Fruits.of(pieces["fruit"])
    in_file_order = {
        name: fruits.extra.get(name, [""] * len(fruits)) for name in document["fruit_columns"]
    }
    return Game(
        pacmans=pieces["pacman"],
        fruits=fruits.replace(extra={**in_file_order, **fruits.extra}),
        ghosts=pieces["ghost"],
        obstacles=Zones(pieces["zone"]) if pieces["zone"] else None,
        source=Source(
            file=file,
            pacman_lines=lines["pacman"],
            fruit_lines=lines["fruit"],
            extra_columns=tuple(document["extra_columns"]),
        ),
    )


def culprit(document: Json, line: int | None) -> Json | None:
    """The kind and index of the piece that `game_of` put on a line."""
    if line is None:
        return None
    for kind, lines in _lines(document).items():
        if line in lines:
            return {"kind": kind, "index": lines.index(line)}
    return None


def piece_json(piece: Piece | Zone) -> Json:
    """One piece of a document."""
    extra = list(piece.extra.items())
    if isinstance(piece, Piece):
        own = {each.name: getattr(piece, each.name) for each in fields(piece)}
        plain = {name: value for name, value in own.items() if name not in RULES}
        rules = {name: rule_cell(value) for name, value in piece.rules.items()}
        return {**plain, **rules, "extra": extra}
    rings = [piece.box[:2]] if piece.box else [piece.outline, *piece.holes]
    return {
        "id": piece.id,
        "is_box": piece.box is not None,
        "rings": [[_corner_json(corner) for corner in ring] for ring in rings],
        "weight": piece.box.weight if piece.box else None,
        "extra": extra,
    }


def piece_of(kind: str, given: Json, line: int | None = None) -> Piece | Zone:
    """One checked piece. Its numbers may be text, as the user typed them."""
    extra = dict(given["extra"])
    if kind != "zone":
        own = {name: value for name, value in given.items() if name != ORIGIN}
        piece: Piece = PIECE_TYPES[kind](**{**own, "extra": extra})
        return piece
    outline, *holes = ([Position(**corner) for corner in ring] for ring in given["rings"])
    if given["is_box"]:
        corner, opposite = outline
        return Zone.from_box(
            id=given["id"], corner=corner, opposite=opposite, weight=given["weight"], line=line
        )
    return Zone(id=given["id"], outline=outline, holes=holes, extra=extra, line=line)


def _corner_json(corner: Position) -> Json:
    return {"lat": corner.lat, "lon": corner.lon, "alt": corner.alt}


def _lines(document: Json) -> dict[str, Sequence[int]]:
    lines: dict[str, Sequence[int]] = {}
    first = 1
    for kind in KINDS:
        lines[kind] = range(first, first + len(document[kind]))
        first += len(document[kind])
    return lines


@contextmanager
def _blaming(line: int) -> Iterator[None]:
    try:
        yield
    except PacrouteError as error:
        raise error.at(line=line) from None
