"""The commands, and the flags that come before them."""

from typing import Annotated

import typer

from pacroute import __version__
from pacroute.cli.batch import batch
from pacroute.cli.check import check
from pacroute.cli.convert import convert
from pacroute.cli.edit import edit
from pacroute.cli.generate import generate
from pacroute.cli.maze import maze
from pacroute.cli.solve import solve

app = typer.Typer(add_completion=False, context_settings={"help_option_names": ["-h", "--help"]})
for _command in (solve, batch, convert, check, generate, edit):
    app.command()(_command)
app.add_typer(maze, name="maze")


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"pacroute {__version__}")
        raise typer.Exit


@app.callback()
def pacroute(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Plan who goes where, so that the last fruit is eaten early, and export the routes."""
