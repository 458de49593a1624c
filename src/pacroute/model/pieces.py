"""What stands on the board: Pacmans, fruits and ghosts."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from pacroute.errors import PacrouteError, quoted
from pacroute.geometry.points import Position
from pacroute.geometry.ranges import ALTITUDE, LATITUDE, LONGITUDE, Range

SPEED = Range("speed", "metres a second, above 0", math.ulp(0.0))
RADIUS = Range("radius", "metres, from 0 up", 0)
WEIGHT = Range("weight", "a finite number")
DWELL = Range("dwell", "seconds, from 0 up", 0)


def clean_text(value: object) -> str:
    """Text as a file would give it back: without padding, and empty for None."""
    text = "" if value is None else str(value).strip()
    try:
        text.encode()
    except UnicodeEncodeError:
        raise PacrouteError(
            "bad-text", f"The text {quoted(text)} is not valid Unicode. Retype it."
        ) from None
    return text


class Extra(Mapping[str, str]):
    """The cells of a row's extra columns, read-only. Empty cells are left out."""

    def __init__(self, cells: Mapping[str, object]) -> None:
        texts = ((clean_text(name), clean_text(cell)) for name, cell in cells.items())
        self._cells = {name: text for name, text in texts if text}

    def __getitem__(self, name: str) -> str:
        return self._cells[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._cells)

    def __len__(self) -> int:
        return len(self._cells)

    def __repr__(self) -> str:
        return repr(self._cells)


@dataclass(frozen=True, kw_only=True)
class Piece:
    """Something with a name and a place: degrees, and metres above the ground.

    A Game gives a piece with no id its index as one.
    """

    id: str = ""
    lat: float
    lon: float
    alt: float = 0.0
    extra: Mapping[str, str] = field(default_factory=dict, hash=False)

    _ranges: ClassVar[dict[str, Range]] = {"lat": LATITUDE, "lon": LONGITUDE, "alt": ALTITUDE}

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", clean_text(self.id))
        object.__setattr__(self, "extra", Extra(self.extra))
        for name, valid in self._ranges.items():
            object.__setattr__(self, name, valid.checked(getattr(self, name)))

    @property
    def position(self) -> Position:
        """Where it is at the start."""
        return Position(lat=self.lat, lon=self.lon, alt=self.alt)


@dataclass(frozen=True, kw_only=True)
class Pacman(Piece):
    """An agent that moves at `speed` m/s and eats from `radius` metres away.

    `is_player` marks the course's `M` rows; it changes nothing in a plan.
    """

    speed: float
    radius: float = 0.0
    is_player: bool = False

    _ranges: ClassVar[dict[str, Range]] = {**Piece._ranges, "speed": SPEED, "radius": RADIUS}


@dataclass(frozen=True, kw_only=True)
class Fruit(Piece):
    """A target. Its weight costs nothing; `dwell`, in seconds, overrides the plan's."""

    weight: float = 1.0
    dwell: float | None = None

    _ranges: ClassVar[dict[str, Range]] = {**Piece._ranges, "weight": WEIGHT}

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.dwell is not None:
            object.__setattr__(self, "dwell", DWELL.checked(self.dwell))


@dataclass(frozen=True, kw_only=True)
class Ghost(Piece):
    """A `G` row of the course's files: kept when a game is saved, and no part of a plan."""

    speed: float | None = None
    radius: float | None = None
