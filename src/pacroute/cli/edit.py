"""`pacroute edit`."""

import threading
from typing import TYPE_CHECKING

from click import Argument, echo
from click.exceptions import Exit

from pacroute.cli import console
from pacroute.cli.flags import obeying_command
from pacroute.errors import UsageError
from pacroute.files.inputs import read_input
from pacroute.services import require_extra
from pacroute.settings.table import (
    EditorOptions,
    JobOptions,
    ReadOptions,
    SolveOptions,
    WriteOptions,
    settings_of,
)

if TYPE_CHECKING:
    from pacroute.run.settings import Settings


@obeying_command(
    [Argument(["game"], required=False)], EditorOptions, ReadOptions, SolveOptions, WriteOptions
)
def edit(game: str | None, settings: "Settings") -> None:
    """Make, solve and watch a game on a map, in your browser.

    GAME is a game to begin with.
    """
    require_extra("editor", "pacroute edit")
    import webbrowser

    from pacroute.editor import EditorServer, editor_app
    from pacroute.model.game import Game
    from pacroute.run.opening import parse_game

    in_force = settings.of_game(game)
    if game is None:
        in_force = in_force.passing_over(*(row.name for row in settings_of(ReadOptions)))
    options, editor = in_force.group(JobOptions), in_force.group(EditorOptions)
    if game is None and options.reading != ReadOptions():
        raise UsageError("The reading flags are for a GAME. Name one, or drop them.")
    with console.reporting():
        first_game = Game() if game is None else parse_game(read_input(game), options.reading)
    server = EditorServer(editor_app(first_game, options), editor.port)
    try:
        echo(f"The editor is at {server.url} until you press Ctrl-C.")
        if not editor.no_browser:
            # With a text browser, `open` returns only when that ends.
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.run()
    except KeyboardInterrupt:
        raise Exit(console.EXIT_INTERRUPTED) from None
