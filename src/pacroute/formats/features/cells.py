"""Which of a feature's cells say what it is and what it is called."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from pacroute.model.game_features import GDAL_PREFIX, STYLE_NAMES
from pacroute.model.records.kinds import Kind, kind_of
from pacroute.model.records.names import EXACT, meaning


def without_programs_marks(cells: dict[str, Any]) -> dict[str, Any]:
    """Without the styling, and with the names that they had before GDAL read them from our GPX."""
    return {
        key if (bare := key.removeprefix(GDAL_PREFIX)) in cells else bare: cell
        for key, cell in cells.items()
        if key not in STYLE_NAMES
    }


def keys_with_role(keys: Iterable[str], role: str, rank: int = EXACT) -> list[str]:
    """The names that give a role, at least as surely as `rank`."""
    return [key for key in keys if (it := meaning(key)) and it.role == role and it.rank <= rank]


def stated_kind(cells: dict[str, Any]) -> Kind:
    """What its type says."""
    words = [str(cells[key]) for key in keys_with_role(cells, "type") if cells[key]]
    return kind_of(words[0]) if words else Kind.UNSAID


@lru_cache(maxsize=1024)
def folder_kind(folder: str) -> Kind:
    """What a folder such as `Pacmans` or `No-go zones` holds. `P` may be a letter of an index."""
    singular = folder.lower().removesuffix("s").replace("no-go zone", "zone")
    return kind_of(singular) if len(singular) > 2 else Kind.UNKNOWN
