"""The flags that say what lies under the routes in the replay and the editor."""

from functools import partial
from typing import Annotated

from typer import Option

from pacroute.cli.flags.numbers import parse_lat_lon
from pacroute.errors import UsageError
from pacroute.settings.table import Background, BackgroundImage

_Option = partial(Option, rich_help_panel="Background of the replay and the editor")

Tiles = Annotated[
    str | None,
    _Option(metavar="URL|none", help="Map tiles, with {z}, {x} and {y}. OpenStreetMap by default."),
]
Attribution = Annotated[str, _Option(metavar="TEXT", help="The credit for your tiles or image.")]
Image = Annotated[
    str | None, _Option("--image", metavar="FILE", help="Your own north-up picture of the area.")
]
TopLeft = Annotated[str | None, _Option(metavar="LAT,LON", help="The image's north-west corner.")]
BottomRight = Annotated[str | None, _Option(metavar="LAT,LON", help="Its south-east corner.")]


def background_flags(
    tiles: Tiles = None,
    attribution: Attribution = "",
    image: Image = None,
    top_left: TopLeft = None,
    bottom_right: BottomRight = None,
) -> Background:
    """What lies under the routes."""
    if (image, top_left, bottom_right) == (None, None, None):
        return Background(tiles=tiles, attribution=attribution)
    if image is None or top_left is None or bottom_right is None:
        raise UsageError("--image, --top-left and --bottom-right go together. Give all three.")
    from pacroute.files.inputs import read_bytes

    placed = BackgroundImage(
        file=image,
        top_left=parse_lat_lon("--top-left", top_left),
        bottom_right=parse_lat_lon("--bottom-right", bottom_right),
        data=read_bytes(image),
    )
    return Background(tiles=tiles, attribution=attribution, image=placed)
