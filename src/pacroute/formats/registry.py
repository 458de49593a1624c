"""The one table from a file's extension to its reader and writers."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from pacroute.errors import UsageError, quoted
from pacroute.extras import require_extra

Ability = Literal["read_game", "write_game", "write_plan", "read_zones"]

_ABILITY_PHRASES = {
    "read_game": "read a game from",
    "write_game": "write a game as",
    "write_plan": "write a plan as",
    "read_zones": "read zones from",
}


@dataclass(frozen=True)
class Format:
    """A format, and the module in this package that has a function for each of its abilities:

    read_game(data: bytes, file: str, options: ReadOptions) -> Game
    write_game(game: Game, stream: BinaryIO, options: WriteOptions) -> None
    write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None
    read_zones(data: bytes, file: str) -> list[Zone]

    `needs` is an extra's name, then the modules that it installs.
    """

    name: str
    extensions: tuple[str, ...]
    module: str
    abilities: tuple[Ability, ...]
    needs: tuple[str, ...] = ()

    def require(self, ability: Ability) -> None:
        """Raise unless this format has the ability, and its extra is installed."""
        if ability not in self.abilities:
            raise _cannot(ability, self.name)
        if self.needs:
            require_extra(self.needs[0], f"The format {self.name}", *self.needs[1:])

    def load(self, ability: Ability) -> Callable[..., Any]:
        """Import the function for an ability."""
        self.require(ability)
        function: Callable[..., Any] = getattr(
            import_module(f"pacroute.formats.{self.module}"), ability
        )
        return function


_GAMES: tuple[Ability, ...] = ("read_game", "write_game")
_GAMES_AND_PLANS: tuple[Ability, ...] = (*_GAMES, "write_plan")
_PICTURES: tuple[Ability, ...] = ("write_game", "write_plan")

FORMATS = (
    Format("csv", (".csv",), "csv", _GAMES_AND_PLANS),
    Format("tsv", (".tsv", ".tab"), "tsv", _GAMES),
    Format("xlsx", (".xlsx", ".xlsm"), "xlsx", _GAMES, needs=("xlsx", "openpyxl")),
    Format("kml", (".kml",), "kml", (*_GAMES_AND_PLANS, "read_zones")),
    Format("kmz", (".kmz",), "kmz", (*_GAMES_AND_PLANS, "read_zones")),
    Format("geojson", (".geojson", ".json"), "geojson", (*_GAMES_AND_PLANS, "read_zones")),
    Format("gpx", (".gpx",), "gpx", _GAMES_AND_PLANS),
    Format("html", (".html", ".htm"), "html", ("write_plan",)),
    Format("png", (".png",), "png", _PICTURES, needs=("plot", "matplotlib")),
    Format("svg", (".svg",), "svg", _PICTURES, needs=("plot", "matplotlib")),
    Format("maze", (), "maze_text", ("write_plan",)),
)


class Output(NamedTuple):
    """A path, or `-` for standard output, and the format to write there."""

    path: str
    format: Format


def format_of(path: str) -> Format | None:
    """The format that a path's extension names, if any."""
    extension = PurePath(path).suffix.lower()
    return next((known for known in FORMATS if extension in known.extensions), None)


def format_named(name: str, ability: Ability) -> Format:
    """The format with this name or extension, which must have the ability."""
    wanted = name.lower().lstrip(".")
    for known in FORMATS:
        if wanted == known.name or f".{wanted}" in known.extensions:
            known.require(ability)
            return known
    raise _cannot(ability, name)


def format_names(ability: Ability) -> str:
    """The formats with an ability, listed for a message."""
    return ", ".join(known.name for known in FORMATS if ability in known.abilities)


def _cannot(ability: Ability, name: str) -> UsageError:
    return UsageError(
        f"pacroute cannot {_ABILITY_PHRASES[ability]} {quoted(name)}. "
        f"Use one of {format_names(ability)}."
    )
