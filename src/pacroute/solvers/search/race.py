"""Several lanes anneal side by side, and those that fall behind go on from the leaders' routes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from pacroute.services import Progress
from pacroute.solvers.annealing.budget import Budget
from pacroute.solvers.annealing.threads import side_by_side
from pacroute.solvers.search.board import Board
from pacroute.solvers.search.lanes import Runner


class _Heat(NamedTuple):
    temperature: float  # in mean legs
    softness: float  # in makespans

    def toward(self, other: "_Heat", share: float) -> "_Heat":
        return _Heat(*(a * (b / a) ** share for a, b in zip(self, other, strict=True)))


# Each stage goes from one heat to another, and ends when a share of the budget is spent.
_EXPLORING = _Heat(0.7, 1.0), _Heat(0.03, 0.01), 0.6
_REFINING = _Heat(0.3, 0.02), _Heat(0.015, 0.001), 0.93
_FREEZING = _Heat(0.03, 0.005), _Heat(1e-5, 1e-5), 0.96
_TIDY = _Heat(1e-5, 1e-13)
_TIDYING_TEMPERATURE = 0.3  # at first, if all routes but the longest were empty

_FREE_RUN = 0.15  # of the exploring: until then the standings are mostly noise
_STEPS_PER_CULL = 5
_CULLED_SHARE = 0.25
_LANE_WORK_PER_FRUIT = 1.5e6  # beyond it, another lane gains more than slower cooling
_MOST_LANES = 16
_OPTIMAL = 1 + 2e-6  # times the lower bound


class Race:
    """Explores, refines and freezes the routes for their makespan, then tidies their distance.

    Lanes meet only between steps, so the result does not depend on how many threads run them.
    """

    def __init__(self, board: Board, budget: Budget, seed: int, lower_bound_s: float) -> None:
        self.board, self._budget, self._lower_bound_s = board, budget, lower_bound_s
        wanted = min(_MOST_LANES, budget.work / len(board.fruits) / _LANE_WORK_PER_FRUIT)
        count = budget.lane_multiple * max(1, round(wanted / budget.lane_multiple))
        seeds = np.random.SeedSequence(seed).generate_state(count, np.uint64)
        self._runners = [Runner(lane) for lane in board.lanes(seeds.tolist())]
        self._spent, self._makespan_s = 0.0, self._leader().best_score
        self._is_tidying = False

    def best_stops(self) -> Any:
        """The best routes so far."""
        return self._leader().best_stops

    def run(self, workers: int, progress: Progress) -> None:
        """Spend the budget. If this raises, as on Ctrl-C, `best_stops` still holds."""
        stages = self._stages()
        with side_by_side(self._runners, workers) as run_lanes:
            for step in self._budget.steps():
                self._spent = step.spent
                next(stages)
                run_lanes(step.work)
                if not self._is_tidying:
                    self._makespan_s = self._leader().best_score
                progress(f"Searching, best {self._makespan_s:,.1f} s", self._spent)

    def _leader(self) -> Runner:
        return min(self._runners, key=lambda runner: runner.best_score)

    def _stages(self) -> Iterator[None]:
        """Sets the lanes up for one step each time it is resumed."""
        yield from self._explore()
        yield from self._refine()
        yield from self._freeze()
        yield from self._tidy()

    def _cooling(self, first: _Heat, last: _Heat, end: float) -> Iterator[tuple[float, _Heat]]:
        """How far on a stage is, and its heat. It ends early once no plan can be faster."""
        start = self._spent
        while self._spent < end and self._makespan_s > self._lower_bound_s * _OPTIMAL:
            share = (self._spent - start) / (end - start)
            yield share, first.toward(last, share)

    def _explore(self) -> Iterator[None]:
        """Under a soft makespan, routes can trade whole regions."""
        for step, (share, heat) in enumerate(self._cooling(*_EXPLORING)):
            if step % _STEPS_PER_CULL == 0 and share > _FREE_RUN:
                ranked = sorted(self._runners, key=lambda runner: runner.standing_s)
                for rank in range(max(1, int(len(ranked) * _CULLED_SHARE))):
                    ranked[-1 - rank].follow(ranked[rank])
            self._set_and_rebalance(heat)
            yield

    def _refine(self) -> Iterator[None]:
        """Warm the best routes again, under a firmer makespan."""
        self._gather_at_best()
        for _, heat in self._cooling(*_REFINING):
            self._set_and_rebalance(heat)
            yield

    def _freeze(self) -> Iterator[None]:
        for _, heat in self._cooling(*_FREEZING):
            self._gather_at_best()
            for runner in self._runners:
                runner.set_heat(*heat)
            yield

    def _tidy(self) -> Iterator[None]:
        self._gather_at_best(tidy_within_s=self._makespan_s)
        self._is_tidying, start = True, self._spent
        # Only routes with time to spare have anything to gain from heat.
        spare = 1 - float(self._runners[0].times_s.mean()) / max(self._makespan_s, 1e-30)
        first = _TIDY._replace(temperature=max(_TIDY.temperature, _TIDYING_TEMPERATURE * spare))
        while True:
            share = (self._spent - start) / (1 - start)
            for runner in self._runners:
                runner.set_heat(*first.toward(_TIDY, share**3))
            yield

    def _set_and_rebalance(self, heat: _Heat) -> None:
        for runner in self._runners:
            runner.set_heat(*heat)
            runner.rebalance()

    def _gather_at_best(self, tidy_within_s: float | None = None) -> None:
        best = self.best_stops().copy()
        for runner in self._runners:
            runner.restart(best, tidy_within_s=tidy_within_s)
