"""`pacroute convert`."""

from dataclasses import MISSING
from typing import TYPE_CHECKING

from click import Argument

from pacroute.cli import console
from pacroute.cli.flags import obeying_command, row
from pacroute.errors import note
from pacroute.formats.registry import format_names
from pacroute.settings.table import (
    SETTINGS,
    JobOptions,
    ReadOptions,
    ReportOptions,
    Strictness,
    named,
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
        for name in filter(in_force.is_from_file, ("pacmans", "team")):
            note(
                f"The Pacmans of its key {SETTINGS[name].key} are written into the new game, and "
                f"would be added again. To leave them out, give {named('no_settings')}.",
                in_force.levels[name].file,
            )
        convert_file(game, options, outputs, progress)
