"""`pacroute generate`."""

from typing import Annotated

from typer import Option

from pacroute.cli.console import reporting_warnings
from pacroute.cli.flags.common import Seed, ToFormat
from pacroute.cli.flags.numbers import parse_lat_lon, parse_numbers
from pacroute.cli.progress_bar import progress_bar
from pacroute.geometry.ranges import Range
from pacroute.settings.table import Strictness

_WIDTH = Range("width", "metres, from 0 to 20,000,000", 0, 2e7)


def generate(
    *,
    pacmans: Annotated[int, Option(min=1, max=100_000, metavar="N", help="How many Pacmans.")],
    fruits: Annotated[int, Option(min=0, max=4_000_000, metavar="N", help="How many fruits.")],
    output: Annotated[
        str, Option("--output", "-o", metavar="OUT", help="The file to write, or - for a pipe.")
    ] = "-",
    to: ToFormat = None,
    seed: Seed = 0,
    center: Annotated[
        str, Option(metavar="LAT,LON", help="The middle of the square.")
    ] = "52.4736,13.4018",
    width: Annotated[float, Option(metavar="M", help="The square's side in metres.")] = 1500,
    speeds: Annotated[
        str, Option(metavar="M/S,...", help="The Pacmans take these speeds in turn.")
    ] = "1,2,3,5",
    radius: Annotated[float, Option(metavar="M", help="Every Pacman's eating radius.")] = 1,
) -> None:
    """Make a random game, spread evenly over a square."""
    from pacroute.run.random_game import random_game
    from pacroute.run.saving import choose_outputs, save
    from pacroute.settings.table import WriteOptions

    outputs = choose_outputs([output], to, "write_game")
    with reporting_warnings(Strictness()), progress_bar() as progress:
        progress("Generating", 0)
        game = random_game(
            pacmans=pacmans,
            fruits=fruits,
            center=parse_lat_lon("--center", center),
            width_m=_WIDTH.checked(width),
            speeds=parse_numbers("--speeds", speeds),
            radius_m=radius,
            seed=seed,
        )
        save(game, outputs, WriteOptions())
