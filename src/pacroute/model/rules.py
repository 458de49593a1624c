"""What a plan must obey.

Each field is also its row in the table of settings, which gives it its flag and its wording.
"""

from dataclasses import MISSING, dataclass, field
from datetime import UTC, datetime
from typing import Any

from pacroute.geometry.ranges import Range
from pacroute.model.pieces import DWELL

DEFAULT_START_TIME = datetime(2000, 1, 1, tzinfo=UTC)


def setting(help: str, default: Any = MISSING, **details: Any) -> Any:
    """A field that a user may set. The `details` are those of `settings.row.Setting`."""
    how = {"default_factory" if callable(default) else "default": default}
    return field(**how, metadata={"help": help, **details})


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A Plan holds those that it was solved under, for the verifier and the writers."""

    return_home: bool = setting("Each Pacman ends where it began.", False)
    dwell: float = setting(
        "Seconds at each fruit that has no dwell of its own.", 0.0, valid=DWELL, is_data=True
    )
    clearance: float = setting(
        "Metres to keep from every zone.",
        0.0,
        valid=Range("clearance", "metres, from 0 up", 0, unit="m"),
        is_data=True,
        label="Zone clearance",
    )
    skip_unreachable: bool = setting(
        "Leave out the fruits that nobody can reach.", False, label="Skip unreachable fruits"
    )
    partial: bool = setting(
        "Let a plan made elsewhere leave fruits out.", False, label="Partial plan"
    )
