"""Cells hold text. GeoJSON's numbers, booleans, lists and objects get their types back here."""

import json
from collections.abc import Callable, Mapping, Sequence, Set
from types import NoneType
from typing import Any

import numpy as np

from pacroute.files.limits import NESTING
from pacroute.model.arrays import Objects, coded, mapped, objects
from pacroute.records.entries import Entries
from pacroute.records.names import extra_name

_JSON_STARTS = (*"-0123456789[{", "true", "false")
_TEXT_OF: dict[type, Callable[[Any], str]] = {str: str.strip, int: str, NoneType: lambda _: ""}


class Literals:
    """Makes cells of a file's properties, and gathers `Source.literal_columns` on the way."""

    def __init__(self) -> None:
        self._names: set[str] = set()
        self._strings: list[Entries] = []

    def cells(self, properties: Entries, lines: Sequence[int]) -> Entries:
        """A fraction stays a number. Other values become their JSON text, with every digit."""
        types, codes = coded(list(map(type, properties.values.tolist())))
        values = properties.values.copy()
        for code, kind in enumerate(types):
            own = properties.where(at := np.flatnonzero(codes == code))
            values[at] = _cells_of(kind, own, lines)
            if kind is str:
                self._strings.append(own._replace(values=values[at]))
            elif kind is not NoneType:
                self._names.update(
                    own.keys[code] for code in np.flatnonzero(np.bincount(own.codes))
                )
        return properties._replace(values=values)

    def columns(self) -> dict[str, Set[str]]:
        """Each column that had other values than strings, with its strings that look like such."""
        found = {name: set[str]() for name in sorted(self._names)}
        for strings in self._strings:
            own = strings.where(strings.have_key(*found))
            for code, text in zip(own.codes.tolist(), own.values.tolist(), strict=True):
                if text.startswith(_JSON_STARTS):
                    found[own.keys[code]].add(text)
        return {extra_name(name): texts for name, texts in found.items()}


def _cells_of(kind: type, own: Entries, lines: Sequence[int]) -> Objects:
    """Equal texts become one object, which saves much memory."""
    if kind is float:
        return np.where(np.isnan(own.values.astype(float)), "", own.values)
    if kind in (list, dict):
        return objects(map(as_json, own.values, [lines[row] for row in own.rows.tolist()]))
    return mapped(_TEXT_OF.get(kind, as_json), own.values)


def as_json(value: Any, line: int | None = None) -> str:
    """Its text, unless it is nested too deeply."""
    _check_nesting(value, 1, line)
    return json.dumps(value, ensure_ascii=False)


def _check_nesting(value: Any, depth: int, line: int | None) -> None:
    if isinstance(value, list | dict):
        NESTING.check(depth, line)
        for part in value.values() if isinstance(value, dict) else value:
            _check_nesting(part, depth + 1, line)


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
