"""`pacroute convert`."""

from typing import Annotated

import typer

from pacroute.cli import console
from pacroute.cli.flags.common import GamePath, ToFormat, strictness_flags
from pacroute.cli.flags.groups import with_flags
from pacroute.cli.flags.reading import reading_flags
from pacroute.cli.progress_bar import progress_bar
from pacroute.formats.registry import format_names
from pacroute.settings.table import ReadOptions, Strictness, WriteOptions

_OUTPUT_HELP = f"A file to write ({format_names('write_game')}), or - for a pipe. Repeatable."


@with_flags(strictness=strictness_flags, reading=reading_flags)
def convert(
    *,
    game: GamePath,
    output: Annotated[list[str], typer.Option("--output", "-o", metavar="OUT", help=_OUTPUT_HELP)],
    to: ToFormat = None,
    strictness: Strictness,
    reading: ReadOptions,
) -> None:
    """Write a game in another format, unsolved."""
    from pacroute.run.opening import load_game
    from pacroute.run.saving import check_outputs, choose_outputs, save

    outputs = choose_outputs(output, to, "write_game")
    check_outputs(outputs, reading.inputs(game))
    with console.reporting_warnings(strictness), progress_bar() as progress:
        progress("Reading", 0)
        loaded = load_game(game, reading)
        progress("Writing", 0)
        save(loaded, outputs, WriteOptions())
