"""`pacroute maze` and its commands."""

import typer

from pacroute.cli.maze.compare import compare
from pacroute.cli.maze.generate import generate
from pacroute.cli.maze.solve import solve

maze = typer.Typer(help="Solve and generate mazes, and compare ways to walk them blind.")
maze.command()(solve)
maze.command()(generate)
maze.command()(compare)


@maze.callback(invoke_without_command=True)
def _show_help_if_alone(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())
