"""Mazes: the whole command, the solve against networkx's, and the walkers' comparison.

python benchmarks/maze.py [SIZE...]
"""

import sys
import tempfile
import time
from pathlib import Path

import networkx as nx
import numpy as np
from measure import PACROUTE, Cost, measure, print_table

from pacroute.formats.maze import classic_text
from pacroute.maze.generator import generate_maze
from pacroute.maze.maze import Maze
from pacroute.maze.solve import plan_maze
from pacroute.model.grid import Grid
from pacroute.settings.table import SolveOptions


def serpentine(size: int) -> Maze:
    """The longest path that fits: it passes every hallway."""
    is_wall = np.ones((size, size), bool)
    is_wall[1:-1:2, 1:-1] = is_wall[2:-1:4, -2] = is_wall[4:-1:4, 1] = False
    goal = (size - 2) * size + size // 2
    return Maze(grid=Grid(is_wall=is_wall), start=size + 1, goals=(goal,))


def pacroute_moves(maze: Maze) -> int:
    return len(maze.grid.walk_of(plan_maze(maze, SolveOptions()).routes[0])) - 1


def networkx_moves(maze: Maze) -> int:
    """Its quickest way: integer nodes, edges found by NumPy, and a search from both ends."""
    is_open = ~maze.grid.is_wall
    cells = np.arange(is_open.size).reshape(is_open.shape)
    graph = nx.Graph()
    for near, far in ((np.s_[:, :-1], np.s_[:, 1:]), (np.s_[:-1], np.s_[1:])):
        both = is_open[near] & is_open[far]
        graph.add_edges_from(
            zip(cells[near][both].tolist(), cells[far][both].tolist(), strict=True)
        )
    return len(nx.shortest_path(graph, maze.start, maze.goals[0])) - 1


def timed(solve, maze: Maze) -> tuple[int, float]:
    fresh = Maze(grid=Grid(is_wall=maze.grid.is_wall), start=maze.start, goals=maze.goals)
    started = time.perf_counter()
    return solve(fresh), time.perf_counter() - started


def command_costs(sizes: list[int]) -> list[Cost]:
    """A child's peak memory starts from its parent's, so this must run while that is small."""
    with tempfile.TemporaryDirectory() as folder:
        questions = [Path(folder, f"{size}.in") for size in (*sizes, "serpentine")]
        for size, question in zip(sizes, questions, strict=False):
            measure(*PACROUTE, "maze", "generate", "--size", size, "-o", question)
        questions[-1].write_bytes(classic_text(serpentine(sizes[-1])))
        answer = Path(folder, "maze.out")
        return [measure(*PACROUTE, "maze", "solve", q, "-o", answer, repeats=2) for q in questions]


def main(sizes: list[int]) -> None:
    costs = command_costs(sizes)
    mazes = [(f"random, {size:,}", generate_maze(size, 0, seed=0)) for size in sizes]
    mazes.append((f"serpentine, {sizes[-1]:,}", serpentine(sizes[-1])))
    pacroute_moves(generate_maze(5, 0, seed=0))  # loads the modules
    rows = []
    for (name, maze), cost in zip(mazes, costs, strict=True):
        moves, ours_s = timed(pacroute_moves, maze)
        peer_moves, peer_s = timed(networkx_moves, maze)
        if moves != peer_moves:
            raise SystemExit(f"{name}: {moves} moves, but networkx needs {peer_moves}")
        command = f"{cost.seconds:.2f}", f"{cost.peak_mb:.0f}"
        solves = f"{ours_s:.3f}", f"{peer_s:.2f}", f"{peer_s / ours_s:.1f}"
        rows.append((name, f"{moves:,}", *command, *solves))
    header = "Maze, size", "Moves", "Command (s)", "Peak (MB)", "Solve (s)", "networkx (s)"
    print_table((*header, "Times faster"), rows)

    print()
    costs = {n: measure(*PACROUTE, "maze", "compare", "--trials", n).seconds for n in (1, 1000)}
    print_table(
        ("Trials at size 21", "Command (s)", "Against one trial"),
        [(f"{n:,}", f"{seconds:.2f}", f"{seconds / costs[1]:.1f}") for n, seconds in costs.items()],
    )


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [501, 1001, 2001])
