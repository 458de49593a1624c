"""`pacroute.write`."""

import os

from pacroute.formats.background import Background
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
    split: bool = False,
    tiles: str | None = None,
) -> list[str]:
    """Write a plan or a game, whole or not at all, and return the paths written.

    format: overrides the extension.
    altitude_mode: for KML; by default on the ground if all altitudes are 0, else above it.
    no_fruit: draw the routes without the fruits.
    split: one file for each Pacman of a plan, with its id added to the name.
    tiles: for the HTML replay, a URL with {z}, {x} and {y}, or "none".
    """
    outputs = choose_outputs([os.fspath(path)], format, ability_to_write(subject))
    options = WriteOptions(
        altitude_mode=altitude_mode,
        no_fruit=no_fruit,
        split=split,
        background=Background(tiles=tiles),
    )
    return save(subject, outputs, options)
