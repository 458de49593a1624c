"""Cells hold text. GeoJSON's numbers, booleans, lists and objects get their types back here."""

import json
from collections import defaultdict
from collections.abc import Mapping, Set
from typing import Any

from pacroute.records.names import extra_name

_JSON_STARTS = (*"-0123456789[{", "true", "false")


class Literals:
    """Gathers `Source.literal_columns` from a file's properties."""

    def __init__(self) -> None:
        self._names: set[str] = set()
        self._strings: dict[str, set[str]] = defaultdict(set)

    def add(self, properties: Mapping[str, Any]) -> None:
        """Take note of one feature's."""
        for name, value in properties.items():
            if not isinstance(value, str):
                if value is not None:
                    self._names.add(name)
            elif (text := value.strip()).startswith(_JSON_STARTS):
                self._strings[name].add(text)

    def columns(self) -> dict[str, Set[str]]:
        """Each column that had other values than strings, with its strings that look like such."""
        return {extra_name(name): self._strings[name] for name in self._names}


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
