"""`pacroute generate`."""

from pacroute.cli import console
from pacroute.cli.flags import command, row
from pacroute.formats.registry import format_names
from pacroute.settings.table import RandomGameOptions, WriteOptions


@command(
    options=RandomGameOptions,
    seed=row("seed"),
    path=row("output", format_names("write_game")),
    to=row("output_format"),
)
def generate(options: RandomGameOptions, seed: int, path: str, to: str | None) -> None:
    """Make a random game, spread evenly over a square."""
    from pacroute.run.random_game import random_game
    from pacroute.run.saving import choose_outputs, save

    outputs = choose_outputs([path], to, "write_game")
    with console.reporting() as progress:
        progress("Generating", 0)
        save(random_game(options, seed), outputs, WriteOptions())
