"""What stands on the board: Pacmans, fruits and ghosts."""

from collections.abc import Iterator, Mapping
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from typing import Any, NamedTuple

from pacroute.errors import PacrouteError, quoted
from pacroute.geometry.points import Position
from pacroute.geometry.ranges import ABOVE_ZERO, ALTITUDE, LATITUDE, LONGITUDE, Range

SPEED = Range("speed", "metres a second, above 0 and up to 1e9", ABOVE_ZERO, 1e9, "m/s")
RADIUS = Range("radius", "metres, from 0 up", 0, unit="m")
WEIGHT = Range("weight", "a finite number")
DWELL = Range("dwell", "seconds, from 0 up", 0, unit="s")
MAX_TIME = Range("longest trip", "seconds, above 0", ABOVE_ZERO, unit="s")
TURNAROUND = Range("turnaround", "seconds, from 0 up", 0, unit="s")
EVERY = Range("time between departures", "seconds, from 1 up", 1, unit="s")
CAPACITY = Range("capacity", "a number from 0 up", 0)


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


def quantity(valid: Range, default: Any = MISSING) -> Any:
    """A field that holds a number, and None if that is its default. It has a column in a file."""
    return field(default=default, metadata={"valid": valid})


class Quantity(NamedTuple):
    """A number of a piece. With a MISSING default, it must be given."""

    valid: Range
    default: Any


@cache
def quantities(kind: type) -> dict[str, Quantity]:
    """The numbers that a kind of piece has, by name."""
    return {f.name: Quantity(f.metadata["valid"], f.default) for f in fields(kind) if f.metadata}


@dataclass(frozen=True, kw_only=True)
class Piece:
    """Something with a name and a place: degrees, and metres above the ground.

    A Game gives a piece with no id its index as one. People read its label, if it has one, in
    place of its id; that is no part of its value.
    """

    id: str = ""
    lat: float = quantity(LATITUDE)
    lon: float = quantity(LONGITUDE)
    alt: float = quantity(ALTITUDE, 0.0)
    extra: Mapping[str, str] = field(default_factory=dict, hash=False)
    label: str = field(default="", compare=False, repr=False)

    def __post_init__(self) -> None:
        kind: type = type(self)
        own = vars(self)
        own.update(id=clean_text(self.id), label=clean_text(self.label), extra=Extra(self.extra))
        for name, (valid, default) in quantities(kind).items():
            if not (own[name] is default is None):
                own[name] = valid.checked(own[name])

    @property
    def shown_name(self) -> str:
        """What people call it."""
        return self.label or self.id

    @property
    def mention(self) -> str:
        """For a message about a file that goes by ids: `'Oak' (id '3')`, or just `'3'`."""
        return f"{quoted(self.label)} (id {quoted(self.id)})" if self.label else quoted(self.id)

    @property
    def position(self) -> Position:
        """Where it is at the start."""
        return Position(lat=self.lat, lon=self.lon, alt=self.alt)


@dataclass(frozen=True, kw_only=True)
class Pacman(Piece):
    """An agent that moves at `speed` m/s and eats from `radius` metres away.

    `is_player` marks the course's `M` rows; it changes nothing in a plan.
    """

    speed: float = quantity(SPEED)
    radius: float = quantity(RADIUS, 0.0)
    is_player: bool = False


@dataclass(frozen=True, kw_only=True)
class Fruit(Piece):
    """A target. Its weight costs nothing; `dwell`, in seconds, overrides the plan's."""

    weight: float = quantity(WEIGHT, 1.0)
    dwell: float | None = quantity(DWELL, None)


@dataclass(frozen=True, kw_only=True)
class Ghost(Piece):
    """A `G` row of the course's files: kept when a game is saved, and no part of a plan."""

    speed: float | None = quantity(Range("speed", "a number"), None)  # it may well stand still
    radius: float | None = quantity(Range("radius", "a number"), None)


ROLES = ("type", "id", "label", *quantities(Pacman) | quantities(Fruit), "latlon", "lonlat")
"""What a user may name a column as."""
