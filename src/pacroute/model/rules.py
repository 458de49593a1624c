"""What a plan must obey.

Each field is also its row in the table of settings, which gives it its flag and its wording.
"""

from dataclasses import MISSING, dataclass, field
from datetime import UTC, datetime
from typing import Any

from pacroute.geometry.points import Position
from pacroute.geometry.ranges import Range
from pacroute.model.pieces import CAPACITY, DWELL, EVERY, MAX_TIME, TURNAROUND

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
        "If not all can be done, eat the most weight and list what is left.",
        False,
        label="Partial plan",
    )
    max_time: float | None = setting(
        "The longest trip, with waiting and dwell.", None, valid=MAX_TIME
    )
    trips: float = setting("How many trips each may make, or any.", 1, metavar="N|any")
    turnaround: float = setting("The least time at home between trips.", 0.0, valid=TURNAROUND)
    every: float | None = setting(
        "Trips set off only at multiples of this: 24h makes working days.", None, valid=EVERY
    )
    end: Position | None = setting(
        "Where each Pacman's last trip ends.", None, metavar="LAT,LON", example="48.5,11.2"
    )
    capacity: float | None = setting(
        "The most load on one trip.", None, valid=CAPACITY, metavar="X"
    )
    fly_at: float | None = setting(
        "Fly so high above the launch, to the fruits at altitude 0 too, and land after each trip.",
        None,
        valid=Range("flying height", "metres, from 1 to 10,000", 1, 1e4, "m"),
    )
    climb_rate: float = setting(
        "The speed straight up and down when it flies, if its own is not lower.",
        2.5,
        valid=Range("climb rate", "metres a second, from 0.01 up", 0.01, unit="m/s"),
    )
