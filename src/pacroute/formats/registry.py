"""The one table from a file's extension to its reader and writers."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath
from typing import Any, Literal

from pacroute.errors import UsageError, quoted
from pacroute.extras import require_extra

Ability = Literal["read_game", "write_game", "write_plan"]

_ABILITY_PHRASES = {
    "read_game": "read a game from",
    "write_game": "write a game as",
    "write_plan": "write a plan as",
}


@dataclass(frozen=True)
class Format:
    """A format, and the module in this package that has a function for each of its abilities:

    read_game(data: bytes, file: str, options: ReadOptions) -> Game
    write_game(game: Game, stream: BinaryIO, options: WriteOptions) -> None
    write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None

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


_ALL: tuple[Ability, ...] = ("read_game", "write_game", "write_plan")

FORMATS = (
    Format("csv", (".csv",), "csv", _ALL),
    Format("kml", (".kml",), "kml", ("write_plan",)),
    Format("kmz", (".kmz",), "kmz", ("write_plan",)),
)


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
