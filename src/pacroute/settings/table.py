"""The table of settings."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import combinations
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from pacroute.errors import PacrouteError, PacrouteWarning, UsageError, quoted
from pacroute.geometry.points import Position
from pacroute.geometry.ranges import Range
from pacroute.model.pieces import DWELL, RADIUS, SPEED, Pacman

if TYPE_CHECKING:
    from pacroute.geometry.map import Map


_CLEARANCE = Range("clearance", "metres, from 0 up", 0)

ROLES = ("type", "id", "lat", "lon", "alt", "speed", "weight", "radius", "dwell")

_MAY_SHARE = ("id", "weight")  # a weight stands where a Pacman has its speed

NO_TILES = "none"

_TILE_URL = re.compile(r"https?://[^\s/]+/\S+")
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_KNOWN_PLACEHOLDERS = {"z", "x", "y", "-y", "s", "r"}
_IMAGE_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"(?s)RIFF....WEBP",
}

AltitudeMode = Literal["clampToGround", "relativeToGround", "absolute"]

Layout = Literal["plain", "spaced", "wide", "line-art"]
ShortRows = Literal["wall", "open"]
RowColumn = tuple[int, int]

Walker = Literal["shortest", "right-hand", "dead-reckoning", "dead-end-remembering"]

WALKERS: tuple[Walker, ...] = get_args(Walker)

DEFAULT_START_TIME = datetime(2000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, kw_only=True)
class SolveOptions:
    """The keywords of `pacroute.solve`, which documents them."""

    start_time: datetime | str | None = None
    return_home: bool = False
    dwell: float = 0.0
    clearance: float = 0.0
    skip_unreachable: bool = False
    optimize: bool = False
    effort: float | None = None
    time_limit: float | None = None
    seed: int = 0
    workers: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "dwell", DWELL.checked(self.dwell))
        object.__setattr__(self, "clearance", _CLEARANCE.checked(self.clearance))
        budgets = {"--effort": self.effort, "--time-limit": self.time_limit}
        for flag, budget in budgets.items():
            if budget is not None and not 0 < budget < math.inf:
                raise UsageError(f"{flag} is {budget}. Give a number above 0.")
            if budget is not None and not self.optimize:
                raise UsageError(f"{flag} is a budget for the search. Add --optimize.")
        if None not in budgets.values():
            raise UsageError("--effort and --time-limit are two budgets. Give only one.")
        if self.seed < 0:
            raise UsageError(f"--seed is {self.seed}. Give a whole number from 0 up.")
        if self.workers is not None and self.workers < 1:
            raise UsageError(f"workers is {self.workers}. Give a whole number from 1 up.")


@dataclass(frozen=True, kw_only=True)
class RecordOptions:
    """The keywords of `pacroute.read_game` that hold for every format."""

    columns: Mapping[str, str] = field(default_factory=dict, hash=False)
    swap_lat_lon: bool = False
    crs: str | None = None
    speed: float | None = None
    radius: float | None = None
    pacmans: tuple[Pacman | str, ...] = ()

    def __post_init__(self) -> None:
        for role in self.columns:
            if role not in ROLES:
                raise UsageError(f"--columns has no {quoted(role)}. Use {', '.join(ROLES)}.")
        names = [name for role, name in self.columns.items() if name and role not in _MAY_SHARE]
        if len(set(names)) < len(names):
            raise UsageError("--columns gives one column two roles. Name another for one of them.")
        for valid, value in ((SPEED, self.speed), (RADIUS, self.radius)):
            try:
                if value is not None:
                    object.__setattr__(self, valid.name, valid.checked(value))
            except PacrouteError as error:
                raise UsageError(f"--{valid.name}: {error.message}") from None
        self.added_pacmans()

    def added_pacmans(self) -> list[tuple[Pacman, bool]]:
        """The Pacmans of `--pacman`, each with whether anything gives it a radius."""
        return [
            (given, True) if isinstance(given, Pacman) else self._parse_pacman(given)
            for given in self.pacmans
        ]

    def _parse_pacman(self, text: str) -> tuple[Pacman, bool]:
        name, _, listed = str(text).rpartition("=")
        parts = [part.strip().replace("−", "-") for part in listed.split(",")]
        if not 2 <= len(parts) <= 4:
            raise UsageError(
                f"--pacman is {quoted(text)}. "
                "Give [NAME=]LAT,LON[,SPEED[,RADIUS]], such as Walker=48.5,11.2,1.4."
            )
        lat, lon, own_speed, own_radius = (*parts, "", "")[:4]
        speed, radius = own_speed or self.speed, own_radius or self.radius
        if speed is None:
            raise PacrouteError(
                "missing-speed",
                f"--pacman {quoted(text)} has no speed. Give LAT,LON,SPEED, or add --speed M/S.",
            )
        numbers: dict[str, Any] = {"lat": lat, "lon": lon, "speed": speed, "radius": radius or 0}
        try:
            return Pacman(id=name, **numbers), radius is not None
        except PacrouteError as error:
            raise UsageError(f"--pacman {quoted(text)}: {error.message}") from None


def listed_pacmans(given: Iterable[Pacman | str]) -> tuple[Pacman | str, ...]:
    """The keyword `pacmans` as a tuple. A lone text is one Pacman, not a row of letters."""
    return (given,) if isinstance(given, Pacman | str) else tuple(given)


class ZonesFile(NamedTuple):
    """A file of `--zones`. Its bytes come along, for workers that share no disk with us."""

    file: str
    data: bytes


@dataclass(frozen=True, kw_only=True)
class ReadOptions(RecordOptions):
    """The keywords of `pacroute.read_game`, which documents them."""

    format: str | None = None
    sheet: str | int | None = None
    encoding: str | None = None
    zones: tuple[ZonesFile, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise UsageError(
                f"The encoding {quoted(self.encoding)} is unknown. "
                "Give one such as utf-8, cp1251 or shift_jis."
            ) from None

    def inputs(self, path: str) -> list[str]:
        """Every file that reading `path` takes in, and that no output may replace."""
        return [path, *(zones.file for zones in self.zones)]


@dataclass(frozen=True, kw_only=True)
class BackgroundImage:
    """A north-up image's bytes and its two corners. `file` is its name in messages."""

    file: str
    data: bytes = field(repr=False)
    top_left: Position
    bottom_right: Position

    def __post_init__(self) -> None:
        self.media_type()
        self.as_map(1, 1)

    def media_type(self) -> str:
        """The kind of image, from its first bytes."""
        for media_type, signature in _IMAGE_SIGNATURES.items():
            if re.match(signature, self.data):
                return media_type
        message = "This is no image that a browser shows. Give a PNG, JPEG, GIF or WebP file."
        raise PacrouteError("bad-image", message, self.file)

    def as_map(self, width: int, height: int) -> "Map":
        """The image as a Map of so many cells."""
        from pacroute.geometry.map import Map

        return Map(
            width=width, height=height, top_left=self.top_left, bottom_right=self.bottom_right
        )


@dataclass(frozen=True, kw_only=True)
class Background:
    """`tiles` is a URL template or `none`; by default OpenStreetMap, unless there is an image."""

    tiles: str | None = None
    attribution: str = ""
    image: BackgroundImage | None = None

    def __post_init__(self) -> None:
        if self.tiles is not None and self.tiles != NO_TILES and not _is_template(self.tiles):
            raise UsageError(
                f"--tiles is {quoted(self.tiles)}. Give none, or an http(s) address with "
                "{z}, {x} and {y}, such as https://tiles.example.org/{z}/{x}/{y}.png."
            )


def _is_template(url: str) -> bool:
    names = set(_PLACEHOLDER.findall(url))
    is_complete = {"z", "x"} <= names and not names.isdisjoint({"y", "-y"})
    return bool(_TILE_URL.fullmatch(url)) and is_complete and names <= _KNOWN_PLACEHOLDERS


@dataclass(frozen=True, kw_only=True)
class WriteOptions:
    """What the writers take; each ignores what its format has no use for."""

    altitude_mode: AltitudeMode | None = None
    no_fruit: bool = False
    split: bool = False
    background: Background = field(default_factory=Background)

    def __post_init__(self) -> None:
        if self.altitude_mode not in (None, *get_args(AltitudeMode)):
            raise UsageError(
                f"The altitude mode {quoted(self.altitude_mode)} is unknown. "
                f"Give one of {', '.join(get_args(AltitudeMode))}."
            )

    def inputs(self) -> list[str]:
        """The files that writing takes in, and that no output may replace."""
        return [self.background.image.file] if self.background.image else []


@dataclass(frozen=True, kw_only=True)
class MazeReadOptions:
    """Symbols come as one string for each meaning. What is left empty is told from the text."""

    wall: str = ""
    hallway: str = ""
    start_symbol: str = ""
    goal_symbol: str = ""
    start: RowColumn | None = None
    goals: tuple[RowColumn, ...] = ()
    layout: Layout | None = None
    short_rows: ShortRows | None = None

    def __post_init__(self) -> None:
        by_flag = {
            "--wall": self.wall,
            "--open": self.hallway,
            "--start-symbol": self.start_symbol,
            "--goal-symbol": self.goal_symbol,
        }
        for one, other in combinations(by_flag, 2):
            if shared := set(by_flag[one]) & set(by_flag[other]):
                raise UsageError(
                    f"{one} and {other} both name {quoted(min(shared))}. Give it one meaning."
                )

    @property
    def named_symbols(self) -> set[str]:
        """Those whose meaning the user has given."""
        return set(self.wall + self.hallway + self.start_symbol + self.goal_symbol)


@dataclass(frozen=True, kw_only=True)
class Strictness:
    """The choices of `--strict` and `--allow`."""

    strict: bool = False
    allow: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        codes = (code.strip() for listed in self.allow for code in listed.split(","))
        object.__setattr__(self, "allow", tuple(codes))

    def judge(self, warning: PacrouteWarning) -> None:
        """Raise the warning as an error if it is not allowed. A handler for `recorded_warnings`."""
        if self.strict and warning.code not in self.allow:
            remedy = f"--strict makes this an error; --allow {warning.code} accepts it."
            raise PacrouteError(**{**warning.to_dict(), "message": f"{warning.message} {remedy}"})

    def sort_out(
        self, warnings: Iterable[PacrouteWarning]
    ) -> tuple[list[PacrouteError], list[PacrouteWarning]]:
        """The errors that these warnings become, and those that stay warnings."""
        errors, allowed = [], []
        for warning in warnings:
            try:
                self.judge(warning)
            except PacrouteError as error:
                errors.append(error)
            else:
                allowed.append(warning)
        return errors, allowed


def parse_start_time(value: datetime | str | None) -> datetime:
    """A UTC time from a datetime, ISO 8601 text or `now`. One with no zone is UTC."""
    if value is None:
        return DEFAULT_START_TIME
    if value == "now":
        return datetime.now(UTC).replace(microsecond=0)
    try:
        time = value if isinstance(value, datetime) else datetime.fromisoformat(value)
        time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (TypeError, ValueError, OverflowError):
        raise UsageError(
            f"The start time {quoted(value)} is no ISO 8601 time. "
            "Give one like 2030-06-01T09:30:00Z, or 'now'."
        ) from None
    return time.replace(microsecond=time.microsecond // 1000 * 1000)
