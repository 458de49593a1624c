"""`pacroute maze` and its commands."""

import typer

from pacroute.cli.maze.compare import compare
from pacroute.cli.maze.generate import generate
from pacroute.cli.maze.solve import solve

maze = typer.Typer(help="Solve and generate mazes, and compare ways to walk them blind.")
maze.command()(solve)
maze.command()(generate)
maze.command()(compare)
