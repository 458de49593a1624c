"""What a request may look like. A key has one shape, whichever address it is sent to.

A shape is a type, a tuple of alternatives, a list of one shape, an object of shapes, or a test.
Only the form is judged here: a wrong value is the user's, and gets a message.
"""

from collections.abc import Iterable
from dataclasses import MISSING, fields
from types import NoneType
from typing import Any

from starlette.exceptions import HTTPException

from pacroute.editor.document import KINDS, ORIGIN, PIECE_TYPES
from pacroute.model.pieces import ROLES
from pacroute.records.flatten import Json

_NUMBER = (int, float)
_CELL = (str, int, float, bool, NoneType)
_TEXT = (str, NoneType)


def _fits(value: Any, shape: Any) -> bool:
    match shape:
        case type():
            return isinstance(value, shape)
        case tuple():
            return any(_fits(value, each) for each in shape)
        case list():
            return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
        case dict():
            return isinstance(value, dict) and all(_fits(value.get(k), shape[k]) for k in shape)
    return bool(shape(value))


def _values(shape: Any) -> Any:
    return lambda given: isinstance(given, dict) and _fits([*given.values()], [shape])


def _record(of: type, *more: str) -> Any:
    """An object with a class's fields, which are single values but for `extra`."""
    allowed = {*(each.name for each in fields(of)), *more}
    needed = {each.name for each in fields(of) if each.default is each.default_factory is MISSING}
    return lambda given: (
        isinstance(given, dict)
        and needed <= given.keys() <= allowed
        and all(isinstance(value, _CELL) or name == "extra" for name, value in given.items())
    )


def _is_place(given: Any) -> bool:
    return (
        isinstance(given, dict)
        and {"lat", "lon"} <= given.keys() <= {"lat", "lon", "alt"}
        and all(isinstance(value, _CELL) for value in given.values())
    )


def _is_zone(given: Any) -> bool:
    shape = {"id": str, "is_box": bool, "rings": [[_is_place]], "weight": _CELL}
    if not (_fits(given, shape) and given["rings"]):
        return False
    return not given["is_box"] or ("weight" in given and len(given["rings"][0]) == 2)


def _has_cells(piece: Json, names: list[str] | None) -> bool:
    extra = piece.get("extra")
    if not isinstance(extra, list):
        return False
    if names is None:
        return all(_fits(pair, [str]) and len(pair) == 2 for pair in extra)
    numbers, cells = extra[::2], extra[1::2]
    return (
        len(numbers) == len(cells)
        and set(map(type, numbers)) <= {int}
        and set(map(type, cells)) <= {str}
        and (not extra or 0 <= min(numbers) <= max(numbers) < len(names))
    )


_PIECES = {kind: _record(of, ORIGIN) for kind, of in PIECE_TYPES.items()} | {"zone": _is_zone}
_GAME = {"fruit_columns": [str], "extra_columns": [str], "names": ([str], NoneType)}


def _is_game(given: Any) -> bool:
    return _fits(given, _GAME | {kind: [_PIECES[kind]] for kind in KINDS}) and all(
        _has_cells(piece, given.get("names")) for kind in KINDS for piece in given[kind]
    )


_UPLOAD = {"file": str, "data": str}
_SETTINGS = _values((*_CELL, [str], _values(_TEXT)))
_IMAGE = {**_UPLOAD, "top_left": _is_place, "bottom_right": _is_place}
_SHAPES = {
    **_UPLOAD,
    "files": lambda given: given and _fits(given, [_UPLOAD]),
    "role": lambda given: given in (None, "streets", "team", "zones", "within"),
    "layers": _values(str),
    "open": {"file": _TEXT, "pacmans": lambda given: isinstance(given, int) and given >= 0},
    "game": _is_game,
    "kind": lambda given: given in KINDS,
    "typed": _values(str),
    "text": str,
    "format": str,
    "plan": str,
    "order": [[[int]]],
    "recut": [int],
    "stops": _UPLOAD,
    "options": _SETTINGS,
    "rules": _SETTINGS,
    "writing": _SETTINGS,
    "beside": {"streets": _TEXT, "within": _TEXT, "zones": ([str], NoneType)},
    "background": (NoneType, {"tiles": _TEXT, "attribution": _TEXT, "image": (NoneType, _IMAGE)}),
    "middle": _is_place,
    "reach_m": lambda given: isinstance(given, _NUMBER) and 0 < given < 1e12,
}
_NEEDED_BY = {"order": ("game", "file", "rules"), "leftovers": ("game",)}


def require_shape(request: Json, needs: Iterable[str]) -> None:
    """Raise a status 400 unless it has these keys, and each of its keys has its shape."""
    for key in (*needs, *(other for each in request for other in _NEEDED_BY.get(each, ()))):
        if key not in request:
            raise malformed(key)
    for key, shape in _SHAPES.items():
        if key in request and not _fits(request[key], shape):
            raise malformed(key)
    stops = (fruit for trips in request.get("order", ()) for trip in trips for fruit in trip)
    if not all(0 <= fruit < len(request["game"]["fruit"]) for fruit in stops):
        raise malformed("order")
    if "piece" in request:
        piece, kind = request["piece"], request.get("kind")
        if not (kind and _PIECES[kind](piece) and _has_cells(piece, None)):
            raise malformed("piece")
        typed = request.get("typed", {})
        if not (typed.keys() <= set(ROLES) and _PIECES[kind](piece | typed)):
            raise malformed("typed")


def malformed(key: str) -> HTTPException:
    """The refusal of a request that the page would never send."""
    return HTTPException(400, f"The request's {key!r} is missing or malformed.")
