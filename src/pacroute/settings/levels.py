"""What is in force for one game: default < top level < matching tables, in order < flag."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from pacroute.settings.globs import Glob
from pacroute.settings.table import SETTINGS

TABLES = "games"


@dataclass(frozen=True, eq=False)
class Level:
    """Values by setting's name, as their flags would give them, and where they stand.

    The flags have no `file`. A table of `[games]` has its `pattern`.
    """

    values: Mapping[str, Any]
    file: str | None = None
    pattern: str | None = None

    @property
    def folder(self) -> str:
        """Where its paths and globs start."""
        return os.path.dirname(self.file or "")

    @property
    def source(self) -> str:
        """For people: `flag`, or the file with its table."""
        table = "" if self.pattern is None else f" {table_heading(self.pattern)}"
        return f"{self.file}{table}" if self.file else "flag"

    def globs(self, name: str) -> list[Glob]:
        """The patterns that it gives a setting."""
        patterns = SETTINGS[name].checked(self.values[name])
        return [
            Glob(pattern, self.folder if self.file else PurePath(pattern).anchor)
            for pattern in patterns
        ]


def table_heading(pattern: str) -> str:
    """`[games."park*"]`."""
    return f"[{TABLES}.{json.dumps(pattern, ensure_ascii=False)}]"


def deciding_levels(levels: Iterable[Level]) -> dict[str, Level]:
    """For each setting that is given, the level that has the last word."""
    deciding: dict[str, Level] = {}
    for level in levels:
        for name in level.values:
            for rival in SETTINGS[name].rivals:
                deciding.pop(rival, None)
        deciding.update(dict.fromkeys(level.values, level))

    def is_on(switch: str) -> bool:
        return switch in deciding and bool(deciding[switch].values[switch])

    # A file may hold a budget for the times when the search is on; a flag is meant for this run.
    return {
        name: level
        for name, level in deciding.items()
        if not (level.file and (switch := SETTINGS[name].needs)) or is_on(switch)
    }
