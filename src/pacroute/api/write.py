"""`pacroute.write`."""

import os

from pacroute.formats.write_options import AltitudeMode, WriteOptions
from pacroute.formats.writing import ability_to_write, choose_outputs, save
from pacroute.model.game import Game
from pacroute.model.plan import Plan


def write(
    subject: Plan | Game,
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    altitude_mode: AltitudeMode | None = None,
    no_fruit: bool = False,
) -> None:
    """Write a plan or a game, whole or not at all. `format` overrides the extension."""
    outputs = choose_outputs([os.fspath(path)], format, ability_to_write(subject))
    save(subject, outputs, WriteOptions(altitude_mode=altitude_mode, no_fruit=no_fruit))
