"""What stands on the board: Pacmans, fruits and ghosts."""

# `rule` makes a field, not a default.
# ruff: noqa: RUF009

from collections.abc import Iterator, Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from datetime import time
from functools import cache
from typing import Any, NamedTuple

from pacroute.errors import PacrouteError, quoted
from pacroute.geometry.points import Position
from pacroute.geometry.ranges import ABOVE_ZERO, ALTITUDE, LATITUDE, LONGITUDE, Range
from pacroute.model.rule_values import (
    Words,
    number,
    rule,
    rule_cell,
    rules_of,
    skill_words,
    trip_count,
    words,
)
from pacroute.model.rule_values import clean_text as clean_text
from pacroute.model.times import Time, duration_s, is_before, time_of

SPEED = Range("speed", "metres a second, above 0 and up to 1e9", ABOVE_ZERO, 1e9, "m/s")
RADIUS = Range("radius", "metres, from 0 up", 0, unit="m")
WEIGHT = Range("weight", "a finite number")
DWELL = Range("dwell", "seconds, from 0 up", 0, unit="s")
MAX_TIME = Range("longest trip", "seconds, above 0", ABOVE_ZERO, unit="s")
TURNAROUND = Range("turnaround", "seconds, from 0 up", 0, unit="s")
EVERY = Range("time between departures", "seconds, from 1 up", 1, unit="s")
CAPACITY = Range("capacity", "a number from 0 up", 0)

_TIME = "a time such as 09:30 or 2030-06-01 09:30, or the time from the plan's start, such as 90min"
_WORDS = "words with ; between them"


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
    own = (each for each in fields(kind) if "valid" in each.metadata)
    return {each.name: Quantity(each.metadata["valid"], each.default) for each in own}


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
        for name, its_rule in rules_of(kind).items():
            if own[name] is not its_rule.unset:
                own[name] = its_rule.checked(own[name])

    @property
    def rules(self) -> dict[str, Any]:
        """Those that it has, by name."""
        kind: type = type(self)
        own = vars(self)
        return {name: own[name] for name, each in rules_of(kind).items() if own[name] != each.unset}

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

    `is_player` marks the course's `M` rows; it changes nothing in a plan. Where a rule is None,
    the plan's holds. A rule may be given as in a cell: `"25min"`, `"09:30"`, `"soil;water"`.
    """

    speed: float = quantity(SPEED)
    radius: float = quantity(RADIUS, 0.0)
    is_player: bool = False
    start: Time | None = rule(Range("start", _TIME, 0, unit="s"), time_of)
    max_time: float | None = rule(MAX_TIME, duration_s)
    trips: float | None = rule(
        Range("number of trips", "a whole number from 1 up, or any", 1), trip_count
    )
    turnaround: float | None = rule(TURNAROUND, duration_s)
    every: float | None = rule(EVERY, duration_s)
    end_lat: float | None = rule(replace(LATITUDE, name="end's latitude"), number)
    end_lon: float | None = rule(replace(LONGITUDE, name="end's longitude"), number)
    capacity: float | None = rule(CAPACITY, number)
    skills: Words = rule(Range("skill", _WORDS), skill_words, ())

    def __post_init__(self) -> None:
        super().__post_init__()
        check_end(self.end_lat, self.end_lon)


@dataclass(frozen=True, kw_only=True)
class Fruit(Piece):
    """A target. Its weight costs nothing; `dwell`, in seconds, overrides the plan's.

    Eating begins from `earliest` to `latest`. Each of its `needs` is its eater's skill or id.
    """

    weight: float = quantity(WEIGHT, 1.0)
    dwell: float | None = quantity(DWELL, None)
    earliest: Time | None = rule(Range("earliest time", _TIME, 0, unit="s"), time_of)
    latest: Time | None = rule(Range("latest time", _TIME, 0, unit="s"), time_of)
    load: float | None = rule(Range("load", "a number from 0 up", 0), number)
    needs: Words = rule(Range("need", _WORDS), words, ())

    def __post_init__(self) -> None:
        super().__post_init__()
        check_window(self.earliest, self.latest)


@dataclass(frozen=True, kw_only=True)
class Ghost(Piece):
    """A `G` row of the course's files: kept when a game is saved, and no part of a plan."""

    speed: float | None = quantity(Range("speed", "a number"), None)  # it may well stand still
    radius: float | None = quantity(Range("radius", "a number"), None)


def check_end(lat: float | None, lon: float | None) -> None:
    """Refuse half of one."""
    if (lat is None) != (lon is None):
        given, lacking = ("lon", "lat") if lat is None else ("lat", "lon")
        message = f"This Pacman has an end_{given}, but no end_{lacking}. Give both, or neither."
        raise PacrouteError("missing-value", message)


def check_window(earliest: Time | None, latest: Time | None) -> None:
    """Refuse one that ends before it starts."""
    if earliest is not None and latest is not None and is_before(latest, earliest):
        raise backward_window(earliest, latest)


def backward_window(earliest: Time | None, latest: Time | None) -> PacrouteError:
    """The error for such a window."""
    opens, closes = (
        f"{at:.10g} s" if isinstance(at, float) else rule_cell(at) for at in (earliest, latest)
    )
    remedy = "Swap or mend them"
    if isinstance(latest, time):
        remedy += "; past midnight, give each its date, and write midnight itself as 24:00"
    message = f"The window ends at {closes}, before it starts at {opens}. {remedy}."
    return PacrouteError("bad-window", message)


RULES = rules_of(Pacman) | rules_of(Fruit)
ROLES = ("type", "id", "label", *quantities(Pacman) | quantities(Fruit), "latlon", "lonlat", *RULES)
"""What a user may name a column as."""
