"""`pacroute edit`."""

from typing import Annotated

import typer

from pacroute.cli import console
from pacroute.cli.flags.background import background_flags
from pacroute.cli.flags.groups import with_flags
from pacroute.cli.flags.reading import reading_flags
from pacroute.errors import UsageError
from pacroute.services import require_extra
from pacroute.settings.table import Background, ReadOptions, Strictness


@with_flags(reading=reading_flags, background=background_flags)
def edit(
    *,
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="A game to begin with.")
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="By default, any free port.")
    ] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the editor's address.")
    ] = False,
    reading: ReadOptions,
    background: Background,
) -> None:
    """Make, solve and watch a game on a map, in your browser."""
    require_extra("editor", "pacroute edit")
    import threading
    import webbrowser

    from pacroute.editor import EditorServer, editor_app
    from pacroute.model.game import Game
    from pacroute.run.opening import load_game

    if game is None and reading != ReadOptions():
        raise UsageError("The reading flags are for a GAME. Name one, or drop them.")
    first_game = Game()
    if game is not None:
        with console.reporting_warnings(Strictness()):
            first_game = load_game(game, reading)
    server = EditorServer(editor_app(first_game, background), port)
    try:
        typer.echo(f"The editor is at {server.url} until you press Ctrl-C.")
        if not no_browser:
            # With a text browser, `open` returns only when that ends.
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.run()
    except KeyboardInterrupt:
        raise typer.Exit(console.EXIT_INTERRUPTED) from None
