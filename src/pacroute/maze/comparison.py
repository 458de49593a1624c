"""All walkers on the same random mazes."""

from dataclasses import dataclass
from statistics import fmean
from typing import Any, get_args

from pacroute.maze.generator import generate_maze
from pacroute.maze.maze import Maze
from pacroute.maze.walkers import walk_blind
from pacroute.services import Progress, no_progress
from pacroute.settings.table import Walker

_WALKERS: tuple[Walker, ...] = get_args(Walker)

STATISTICS = ("min", "max", "mean", "failed")
_MEAN_DECIMALS = 2


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """`moves` has each walker's moves in the trials in which it found the cheese."""

    size: int
    trials: int
    loops: float
    seed: int
    moves: dict[str, list[int]]

    @property
    def title(self) -> str:
        """What was compared."""
        mazes = "maze" if self.trials == 1 else "mazes"
        return (
            f"Moves in {self.trials:,} {mazes} of size {self.size}, "
            f"loops {self.loops:g}, seed {self.seed}"
        )

    @property
    def failed(self) -> dict[str, int]:
        """How often each walker gave up."""
        return {walker: self.trials - len(moves) for walker, moves in self.moves.items()}

    def statistics(self) -> dict[str, dict[str, float | None]]:
        """Each walker's STATISTICS. One that always failed has None for the first three."""
        return {
            walker: {
                "min": min(moves, default=None),
                "max": max(moves, default=None),
                "mean": round(fmean(moves), _MEAN_DECIMALS) if moves else None,
                "failed": self.failed[walker],
            }
            for walker, moves in self.moves.items()
        }

    def rows(self) -> list[list[str]]:
        """Each walker and its STATISTICS as text, which is empty where there is no number."""
        return [
            [walker, *(_text(name, numbers[name]) for name in STATISTICS)]
            for walker, numbers in self.statistics().items()
        ]

    def summary(self) -> dict[str, Any]:
        """The object that `pacroute maze compare --json` prints."""
        settings = {key: getattr(self, key) for key in ("size", "trials", "loops", "seed")}
        return {**settings, "walkers": self.statistics()}


def compare_walkers(
    *,
    size: int,
    trials: int,
    loops: float,
    seed: int,
    max_moves: int | None = None,
    progress: Progress = no_progress,
) -> Comparison:
    """Trial i has the seed `seed * trials + i`, so that two seeds share no maze."""
    moves: dict[str, list[int]] = {walker: [] for walker in _WALKERS}
    for trial in range(trials):
        progress("Walking", trial / trials)
        trial_seed = seed * trials + trial
        maze = generate_maze(size, loops, trial_seed)
        for walker in _WALKERS:
            if (count := _moves(maze, walker, trial_seed, max_moves)) is not None:
                moves[walker].append(count)
    return Comparison(size=size, trials=trials, loops=loops, seed=seed, moves=moves)


def _moves(maze: Maze, walker: Walker, seed: int, max_moves: int | None) -> int | None:
    if walker == "shortest":
        return maze.fewest_moves()
    walk = walk_blind(maze, walker, seed, max_moves)
    return walk.moves if walk.found_cheese else None


def _text(name: str, value: float | None) -> str:
    return "" if value is None else f"{value:.{_MEAN_DECIMALS if name == 'mean' else 0}f}"
