"""Several lanes anneal side by side, and those that fall behind go on from the leaders' routes."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from pacroute.progress import Progress
from pacroute.solvers.search.board import Board
from pacroute.solvers.search.budget import Budget
from pacroute.solvers.search.lanes import Runner

# Temperatures are in mean legs, and softnesses in makespans.
_HOT, _COOL, _FROZEN = 0.7, 0.03, 1e-5
_SOFT, _FIRM, _HARD, _RIGID = 1.0, 0.005, 1e-5, 1e-13
_TIDYING_HEAT = 0.3  # if all routes but the longest were empty

# Shares of the budget.
_COOLED_BY, _FROZEN_BY = 0.92, 0.96
_FREE_RUN = 0.15  # of the cooling: until then the standings are mostly noise

_STEPS_PER_CULL = 5
_CULLED_SHARE = 0.25
_LANE_WORK_PER_FRUIT = 1.5e6  # beyond it, another lane gains more than slower cooling
_MOST_LANES = 16
_OPTIMAL = 1 + 2e-6  # times the lower bound


class Race:
    """Cools the lanes, freezes the best routes found, and then tidies them.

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
        stop, stages = threading.Event(), self._stages()
        with ThreadPoolExecutor(min(workers, len(self._runners))) as pool:
            try:
                for step in self._budget.steps():
                    self._spent, work = step.spent, step.work / len(self._runners)
                    next(stages)
                    for running in [pool.submit(lane.run, work, stop) for lane in self._runners]:
                        running.result()
                    if not self._is_tidying:
                        self._makespan_s = self._leader().best_score
                    progress(f"Searching, best {self._makespan_s:,.1f} s", self._spent)
            finally:
                stop.set()

    def _leader(self) -> Runner:
        return min(self._runners, key=lambda runner: runner.best_score)

    def _stages(self) -> Iterator[None]:
        """Sets the lanes up for one step each time it is resumed."""
        yield from self._cool()
        yield from self._freeze()
        yield from self._tidy()

    def _shares_until(self, end: float) -> Iterator[float]:
        """How far on a stage is at each step. It ends early once no plan can be faster."""
        start = self._spent
        while self._spent < end and self._makespan_s > self._lower_bound_s * _OPTIMAL:
            yield (self._spent - start) / (end - start)

    def _cool(self) -> Iterator[None]:
        for step, share in enumerate(self._shares_until(_COOLED_BY)):
            if step % _STEPS_PER_CULL == 0 and share > _FREE_RUN:
                ranked = sorted(self._runners, key=lambda runner: runner.standing_s)
                for rank in range(max(1, int(len(ranked) * _CULLED_SHARE))):
                    ranked[-1 - rank].follow(ranked[rank])
            for runner in self._runners:
                runner.set_heat(_between(_HOT, _COOL, share), _between(_SOFT, _FIRM, share))
                runner.rebalance()
            yield

    def _freeze(self) -> Iterator[None]:
        for share in self._shares_until(_FROZEN_BY):
            best = self.best_stops().copy()
            for runner in self._runners:
                runner.restart(best)
                runner.set_heat(_between(_COOL, _FROZEN, share), _between(_FIRM, _HARD, share))
            yield

    def _tidy(self) -> Iterator[None]:
        best, start = self.best_stops().copy(), self._spent
        self._is_tidying = True
        for runner in self._runners:
            runner.restart(best, tidy_within_s=self._makespan_s)
        # Only routes with time to spare have anything to gain from heat.
        spare = 1 - float(self._runners[0].times_s.mean()) / max(self._makespan_s, 1e-30)
        heat = _FROZEN + _TIDYING_HEAT * max(0.0, spare)
        while True:
            share = (self._spent - start) / (1 - start)
            for runner in self._runners:
                runner.set_heat(_between(heat, _FROZEN, share**3), _RIGID)
            yield


def _between(first: float, last: float, share: float) -> float:
    return float(first * (last / first) ** share)
