"""From a Maze to a Plan, by the greedy or by a walker."""

from scipy.ndimage import label

from pacroute.errors import PacrouteError
from pacroute.maze.maze import Maze
from pacroute.maze.walkers import Walk, walk_blind
from pacroute.model.plan import Plan
from pacroute.settings.table import SolveOptions, Walker
from pacroute.solvers.solve import plan_game
from pacroute.solvers.timing import Itinerary, assemble_plan
from pacroute.terrain.grid import GridTerrain


def plan_maze(
    maze: Maze, options: SolveOptions, walker: Walker = "shortest", max_moves: int | None = None
) -> Plan:
    """The shortest path to the nearest cheese, or a walker's whole walk to the first it finds."""
    if walker != "right-hand" and not _has_path(maze):
        raise maze.error_at(
            maze.start,
            "no-path",
            "There is no path from the mouse, here, to the cheese. Open a wall between them; "
            "diagonal moves do not count.",
        )
    if walker == "shortest":
        nearest = maze.nearest_goal() if len(maze.goals) > 1 else None
        return plan_game(maze.game(nearest[1] if nearest else maze.goals[0]), options)
    walk = walk_blind(maze, walker, options.seed, max_moves)
    if not walk.found_cheese:
        raise _gave_up(maze, walker, walk)
    game = maze.game(int(walk.cells[-1]))
    itinerary = Itinerary(game.pacmans[0])
    itinerary.turn_at(maze.grid.corners_of(walk.cells))
    itinerary.eat_from(game.fruits.position(0), 0)
    return assemble_plan(game, GridTerrain(maze.grid), [itinerary], options)


def _has_path(maze: Maze) -> bool:
    """Labelling the hallways costs far less than the search."""
    regions, _ = label(~maze.grid.is_wall)
    if maze.grid.has_thin_walls:
        regions = regions[1::2, 1::2]
    return regions.flat[maze.start] in regions.take(maze.goals)


def _gave_up(maze: Maze, walker: Walker, walk: Walk) -> PacrouteError:
    if walker == "right-hand":
        remedy = (
            "The cheese is not on the wall that it follows. Give another --walker."
            if _has_path(maze)
            else "There is no path to the cheese at all. Open a wall between them."
        )
        code, message = (
            "stuck-in-loop",
            f"The right-hand walker is stuck in a loop: after {walk.moves:,} moves it is here "
            f"again, heading the same way. {remedy}",
        )
    else:
        code, message = (
            "move-limit",
            f"The {walker} walker has reached its move limit, {walk.moves:,}, here, without the "
            "cheese. Give a higher --max-moves, or another --seed.",
        )
    return maze.error_at(int(walk.cells[-1]), code, message)
