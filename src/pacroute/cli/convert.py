"""`pacroute convert`."""

from collections.abc import Sequence
from dataclasses import MISSING

from click import Argument

from pacroute.cli import console
from pacroute.cli.flags import command, row
from pacroute.formats.registry import format_names
from pacroute.settings.table import JobOptions, ReadOptions, Strictness


@command(
    Argument(["game"]),
    paths=row("outputs", format_names("write_game"), default=MISSING),
    to=row("output_format"),
    strictness=Strictness,
    reading=ReadOptions,
)
def convert(
    game: str, paths: Sequence[str], to: str | None, strictness: Strictness, reading: ReadOptions
) -> None:
    """Write a game in another format, unsolved.

    GAME is the game's file, or - for standard input.
    """
    from pacroute.run.job import convert_file
    from pacroute.run.saving import choose_outputs

    outputs = choose_outputs(paths, to, "write_game")
    with console.reporting(strictness) as progress:
        convert_file(game, JobOptions(reading=reading), outputs, progress)
