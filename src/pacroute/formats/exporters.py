"""The two exporter classes of the public interface."""

import os

from pacroute.formats.registry import format_of
from pacroute.formats.write_options import AltitudeMode, WriteOptions
from pacroute.formats.writing import ability_to_write, choose_outputs, render, save
from pacroute.model.game import Game
from pacroute.model.plan import Plan


class _Exporter:
    _formats: tuple[str, ...]  # the first is the default

    def __init__(self, subject: Game | Plan, options: WriteOptions) -> None:
        self._ability = ability_to_write(subject)
        self._subject, self._options = subject, options

    def to_string(self) -> str:
        """The text of the file."""
        return render(self._subject, self._formats[0], self._options).decode()

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write the file, whole or not at all."""
        known = format_of(os.fspath(path))
        name = known.name if known and known.name in self._formats else self._formats[0]
        save(self._subject, choose_outputs([os.fspath(path)], name, self._ability), self._options)


class Game2KML(_Exporter):
    """A Plan as timed, coloured KML, or a Game as pins. A path that ends in .kmz gives KMZ."""

    _formats = ("kml", "kmz")

    def __init__(
        self,
        subject: Plan | Game,
        /,
        *,
        altitude_mode: AltitudeMode | None = None,
        no_fruit: bool = False,
    ) -> None:
        super().__init__(subject, WriteOptions(altitude_mode=altitude_mode, no_fruit=no_fruit))


class GameToCSV(_Exporter):
    """A Plan as the routes CSV, or a Game as the game CSV."""

    _formats = ("csv",)

    def __init__(self, subject: Plan | Game, /) -> None:
        super().__init__(subject, WriteOptions())
