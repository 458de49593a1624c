"""Cells hold text. GeoJSON's numbers, booleans, lists and objects get their types back here."""

import json
from collections.abc import Callable, Mapping, Set
from types import NoneType
from typing import Any

import numpy as np

from pacroute.model.arrays import coded, objects
from pacroute.records.entries import Entries
from pacroute.records.names import extra_name


class JsonText(str):
    """The JSON of a list or an object, which takes far less memory than they do."""

    __slots__ = ()


_JSON_STARTS = (*"-0123456789[{", "true", "false")
_CELL_OF: dict[type, Callable[[Any], str | float]] = {
    str: str.strip,
    JsonText: str,
    int: str,
    bool: lambda flag: "true" if flag else "false",
    float: lambda number: number if number == number else "",
    NoneType: lambda _: "",
}


def as_cells(properties: Entries) -> tuple[Entries, dict[str, Set[str]]]:
    """The cells of some properties, and their `Source.literal_columns`.

    A fraction stays a number. Other values become their JSON text, with every digit. The columns
    are those that had other values than strings, each with its strings that look like such.
    """
    types, codes = coded(list(map(type, properties.values.tolist())))
    values = properties.values.copy()
    for code, kind in enumerate(types):
        is_of_kind = codes == code
        values[is_of_kind] = objects(map(_CELL_OF.get(kind, _as_json), values[is_of_kind].tolist()))
    cells = properties._replace(values=values)
    is_literal = np.array([kind not in (str, NoneType) for kind in types], bool)[codes]
    has_literals = np.bincount(cells.codes[is_literal], minlength=len(cells.keys)) > 0
    strings = {code: set[str]() for code in np.flatnonzero(has_literals).tolist()}
    others = cells.where(~is_literal & has_literals[cells.codes])
    for code, text in zip(others.codes.tolist(), others.values.tolist(), strict=True):
        if text.startswith(_JSON_STARTS):
            strings[code].add(text)
    return cells, {extra_name(cells.keys[code]): texts for code, texts in strings.items()}


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def with_literals(cells: Mapping[str, Any], columns: Mapping[str, Set[str]]) -> Mapping[str, Any]:
    """The cells, with the values that they had in GeoJSON."""
    if not columns:
        return cells
    typed = dict(cells)
    for key, cell in cells.items():
        strings = columns.get(extra_name(key))
        if strings is not None and isinstance(cell, str) and cell not in strings:
            typed[key] = _value(cell)
    return typed


def _value(text: str) -> Any:
    """The text stays unless it is just what that value gives."""
    try:
        value = json.loads(text)
        is_same = json.dumps(value, ensure_ascii=False, allow_nan=False) == text
    except (ValueError, RecursionError):
        return text
    return value if is_same and text.startswith(_JSON_STARTS) else text
