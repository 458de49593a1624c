"""`pacroute settings`."""

import json
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from click import Argument

from pacroute.cli import console
from pacroute.cli.flags import obeying_command
from pacroute.errors import PacrouteError
from pacroute.files.layers import file_of
from pacroute.settings.row import Setting
from pacroute.settings.table import FILE_SETTINGS, GameOptions, ReportOptions, ScanOptions

if TYPE_CHECKING:
    from pacroute.run.settings import InForce, Settings

_WIDEST_KEY_AND_VALUE = 44


@obeying_command([Argument(["game"])], *FILE_SETTINGS)
def settings(game: str, settings: "Settings") -> None:
    """Show the settings in force for a game, and where each comes from.

    GAME is the game's file, or - for standard input. Flags count as they do in other commands.
    """
    if game != "-" and not os.path.lexists(file_of(game)):
        raise PacrouteError("no-file", "There is no such file. Check the path.", game)
    in_force = settings.of_folder(game) if os.path.isdir(game) else settings.of_game(game)
    as_json = console.report_as(in_force.group(ReportOptions))
    for group in (GameOptions, ScanOptions):
        in_force.group(group)
    given_first = sorted(FILE_SETTINGS, key=lambda row: row.name not in in_force.levels)
    shown = {row.key: _value_and_source(row, in_force) for row in given_first}
    file = in_force.file and in_force.file.path
    is_excluded = settings.excludes(game)
    if as_json:
        console.print_json({"file": file, "excluded": is_excluded, "settings": shown})
        return
    print(console.printable(f"# Settings file: {file or 'none'}"))
    if is_excluded:
        print("# A scan passes over this game, since exclude matches it.")
    for key, each in shown.items():
        if each["value"] is None:
            line = f"# {key} is not set"
        else:
            line = f"{key} = {json.dumps(each['value'], ensure_ascii=False)}"
        print(console.printable(f"{line:{_WIDEST_KEY_AND_VALUE}} # {each['source']}"))


def _value_and_source(row: Setting, in_force: "InForce") -> dict[str, Any]:
    level = in_force.levels.get(row.name)
    given = level.values[row.name] if level else None
    value = in_force[row.name]
    # Numbers are shown in the flag's own unit. For the rest, the user's text says the most.
    if given is not None and not row.valid and row.type is not bool:
        value = given
    return {
        "value": list(value) if isinstance(value, Mapping | tuple) else value,
        "source": level.source if level else "default",
    }
