"""A maze as it is read or generated, before it is known which cheese the mouse will find."""

from dataclasses import dataclass

from pacroute.errors import PacrouteError
from pacroute.model.game import Game, Source
from pacroute.model.grid import Grid
from pacroute.model.pieces import Fruit, Pacman
from pacroute.terrain.grid import NO_WAY, ShortestWays


@dataclass(frozen=True, kw_only=True)
class Maze:
    """A grid, the mouse's cell, and the cells with cheese in reading order."""

    grid: Grid
    start: int
    goals: tuple[int, ...]
    file: str | None = None

    def game(self, goal: int) -> Game:
        """The game of fetching one cheese, at one move a second."""
        frame = self.grid.frame
        mouse, cheese = frame.positions([self.start, goal])
        return Game(
            pacmans=[Pacman(id="mouse", lat=mouse.lat, lon=mouse.lon, speed=frame.cell_size_m)],
            fruits=[Fruit(id="cheese", lat=cheese.lat, lon=cheese.lon)],
            obstacles=self.grid,
            source=Source(file=self.file),
        )

    def nearest_goal(self) -> tuple[int, int] | None:
        """The fewest moves to any cheese and the first cheese that near, if there is a path."""
        moves = ShortestWays(self.grid, self.start).moves_to(self.goals).tolist()
        ways = zip(moves, self.goals, strict=True)
        return min((way for way in ways if way[0] != NO_WAY), default=None)

    def fewest_moves(self) -> int | None:
        """The length of the shortest path, if there is a path."""
        nearest = self.nearest_goal()
        return nearest[0] if nearest else None

    def error_at(self, cell: int, code: str, message: str) -> PacrouteError:
        """An error that points at a cell of the file."""
        line, column = self.grid.drawing.place(cell) if self.grid.drawing else (None, None)
        return PacrouteError(code, message, self.file, line, column)
