"""What the user adds to a table, or corrects in it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pacroute.errors import PacrouteError, UsageError, quoted
from pacroute.model.pieces import Pacman
from pacroute.model.quantities import RADIUS, SPEED

ROLES = ("type", "id", "lat", "lon", "alt", "speed", "weight", "radius", "dwell")

_MAY_SHARE = ("id", "weight")  # a weight stands where a Pacman has its speed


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
