"""`pacroute edit`."""

import threading

from click import Argument, echo
from click.exceptions import Exit

from pacroute.cli import console
from pacroute.cli.flags import command, row
from pacroute.errors import UsageError
from pacroute.files.inputs import read_input
from pacroute.services import require_extra
from pacroute.settings.table import Background, ReadOptions


@command(
    Argument(["game"], required=False),
    port=row("port"),
    no_browser=row("no_browser"),
    reading=ReadOptions,
    background=Background,
)
def edit(
    game: str | None, port: int, no_browser: bool, reading: ReadOptions, background: Background
) -> None:
    """Make, solve and watch a game on a map, in your browser.

    GAME is a game to begin with.
    """
    require_extra("editor", "pacroute edit")
    import webbrowser

    from pacroute.editor import EditorServer, editor_app
    from pacroute.model.game import Game
    from pacroute.run.opening import parse_game

    if game is None and reading != ReadOptions():
        raise UsageError("The reading flags are for a GAME. Name one, or drop them.")
    with console.reporting():
        first_game = Game() if game is None else parse_game(read_input(game), reading)
    server = EditorServer(editor_app(first_game, background), port)
    try:
        echo(f"The editor is at {server.url} until you press Ctrl-C.")
        if not no_browser:
            # With a text browser, `open` returns only when that ends.
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.run()
    except KeyboardInterrupt:
        raise Exit(console.EXIT_INTERRUPTED) from None
