"""The flags that say what the outputs show."""

from functools import partial
from typing import Annotated

from typer import Option

from pacroute.cli.flags.background import (
    Attribution,
    BottomRight,
    Image,
    Tiles,
    TopLeft,
    background_flags,
)
from pacroute.settings.table import AltitudeMode, WriteOptions

_Option = partial(Option, rich_help_panel="Writing")


def writing_flags(
    altitude_mode: Annotated[
        AltitudeMode | None,
        _Option(
            metavar="MODE",
            help="KML's clampToGround, relativeToGround or absolute. "
            "By default the first if all altitudes are 0, else the second.",
        ),
    ] = None,
    no_fruit: Annotated[
        bool, _Option("--no-fruit", help="Draw the routes without the fruits.")
    ] = False,
    split: Annotated[
        bool,
        _Option("--split", help="One file for each Pacman, with its stops numbered: OUT-NAME.gpx."),
    ] = False,
    tiles: Tiles = None,
    attribution: Attribution = "",
    image: Image = None,
    top_left: TopLeft = None,
    bottom_right: BottomRight = None,
) -> WriteOptions:
    """What the outputs show."""
    return WriteOptions(
        altitude_mode=altitude_mode,
        no_fruit=no_fruit,
        split=split,
        background=background_flags(tiles, attribution, image, top_left, bottom_right),
    )
