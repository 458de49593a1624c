"""`pacroute convert`."""

from dataclasses import MISSING
from typing import TYPE_CHECKING

from click import Argument

from pacroute.cli import console
from pacroute.cli.flags import obeying_command, row
from pacroute.formats.registry import format_names
from pacroute.settings.table import (
    JobOptions,
    ReadOptions,
    ReportOptions,
    Strictness,
)

if TYPE_CHECKING:
    from pacroute.run.settings import Settings


@obeying_command(
    [Argument(["game"])],
    row("outputs", format_names("write_game"), default=MISSING),
    row("output_format"),
    row("annotations"),
    Strictness,
    ReadOptions,
)
def convert(game: str, settings: "Settings") -> None:
    """Write a game in another format, unsolved.

    GAME is the game's file, or - for standard input.
    """
    from pacroute.run.job import convert_file
    from pacroute.run.saving import choose_outputs

    in_force = settings.of_game(game)
    console.report_as(in_force.group(ReportOptions))
    console.uses_standard_output(in_force["outputs"], as_json=False)
    options = in_force.group(JobOptions)
    outputs = choose_outputs(in_force["outputs"], in_force["output_format"], "write_game")
    with console.reporting(options.strictness) as progress:
        convert_file(game, options, outputs, progress)
