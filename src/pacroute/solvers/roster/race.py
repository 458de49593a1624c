"""Several lanes anneal side by side, and those that fall behind go on from the leaders' trips."""

import math
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from pacroute.services import Progress
from pacroute.solvers.annealing.budget import Budget, Step
from pacroute.solvers.annealing.threads import side_by_side
from pacroute.solvers.roster.board import Board, Script
from pacroute.solvers.roster.kernel import SAME_SHARE
from pacroute.solvers.roster.lanes import Runner


class _Fall(NamedTuple):
    """A dial's first and last value in a stage."""

    first: float
    last: float

    def at(self, share: float, warmth: float = 1.0) -> float:
        first = max(self.last, warmth * self.first)
        return float(first * (self.last / first) ** share)


# Each stage ends when a share of the budget is spent. The dials are those of Runner.
_EXPLORED, _GATHERED, _HURRIED = 0.25, 0.92, 0.975
_EXPLORING_HEATS = 10.0, 1.0  # those at which the first lane and the last begin
_EXPLORED_HEAT = 0.2
_GATHERING_HEAT, _THRIFT = _Fall(1.0, 0.15), _Fall(0.2, 0.04)
_HURRYING_HEAT, _SOFTNESS = _Fall(0.7, 0.008), _Fall(0.8, 0.003)
_TIDYING_HEAT = _Fall(0.3, 0.01)

_FREE_RUN = 0.2  # of a stage: until then the standings are mostly noise
_STEPS_PER_CULL = 16
_CULLED_SHARE = 0.25
_LANE_WORK_PER_FRUIT = 1.5e6  # beyond it, another lane gains more than slower cooling
_MOST_LANES = 24
_MELTING_WORK_PER_FRUIT = 1e6  # with less, a lane could not rebuild what the full heat undoes
_LEAST_STEP_WORK = 2e5  # less would take longer to hand out than to do


def _joined(steps: Iterator[Step]) -> Iterator[Step]:
    """Tiny steps taken together. The last share is kept, so that the last stage comes."""
    spent = work = 0.0
    for spent, own in steps:
        work += own
        if work >= _LEAST_STEP_WORK:
            yield Step(spent, work)
            work = 0.0
    if work:
        yield Step(spent, work)


class Race:
    """Gathers worth, then lowers the makespan, then tidies the distance.

    Lanes meet only between steps, so the result does not depend on how many threads run them.
    `warmth` scales the first temperatures, and no plan that eats all is done before `floor_s`.
    """

    def __init__(
        self,
        board: Board,
        script: Script,
        budget: Budget,
        seed: Sequence[int],
        warmth: float,
        floor_s: float,
    ) -> None:
        self.board, self._budget, self._floor_s = board, budget, floor_s
        work_per_fruit = budget.work / len(board.fruits)
        wanted = min(_MOST_LANES, work_per_fruit / _LANE_WORK_PER_FRUIT)
        count = budget.lane_multiple * max(1, round(wanted / budget.lane_multiple))
        self._warmth = warmth * min(1.0, math.sqrt(work_per_fruit / _MELTING_WORK_PER_FRUIT))
        seeds = np.random.SeedSequence(seed).generate_state(count, np.uint64)
        self._runners = [Runner(board, script, seed) for seed in seeds.tolist()]
        self._spent, self._whole_worth = 0.0, int(board.fruits["worth"].sum())

    def best_script(self) -> Script:
        """The best trips so far."""
        return self._leader().best_script

    def run(self, workers: int, progress: Progress) -> None:
        """Spend the budget. If this raises, as on Ctrl-C, `best_script` still holds."""
        stages = self._stages()
        with side_by_side(self._runners, workers) as run_lanes:
            for step in _joined(self._budget.steps()):
                self._spent = step.spent
                next(stages)
                run_lanes(step.work)
                progress(self._news(), self._spent)

    def _news(self) -> str:
        leader = self._leader()
        left = len(self.board.fruits) - np.count_nonzero(leader.best_script >= 0)
        return f"Searching, best {leader.best.makespan_s:,.1f} s" + f", {left:,} left" * bool(left)

    def _ranked(self) -> list[Runner]:
        return sorted(self._runners, key=lambda runner: runner.best)

    def _leader(self) -> Runner:
        return self._ranked()[0]

    def _eats_all(self) -> bool:
        return self._leader().best.worth == self._whole_worth

    def _stages(self) -> Iterator[None]:
        """Sets the lanes up for one step each time it is resumed."""
        yield from self._explore()
        yield from self._gather()
        yield from self._hurry()
        yield from self._tidy()

    def _explore(self) -> Iterator[None]:
        """Each lane from another heat: fruits in clumps need more of it than scattered ones."""
        heats = np.geomspace(*_EXPLORING_HEATS, len(self._runners)).tolist()
        for share in self._stage(_EXPLORED):
            if self._eats_all():
                return
            for runner, heat in zip(self._runners, heats, strict=True):
                runner.gather(_Fall(heat, _EXPLORED_HEAT).at(share, self._warmth), _THRIFT.first, 0)
            yield

    def _gather(self) -> Iterator[None]:
        self._regroup(math.ceil(len(self._runners) / 2))
        for share in self._culling(_GATHERED):
            if self._eats_all():
                return
            for runner in self._runners:
                runner.gather(_GATHERING_HEAT.at(share, self._warmth), _THRIFT.at(share), share)
            yield

    def _hurry(self) -> Iterator[None]:
        """Under a soft makespan, workers can trade whole regions; it hardens as they cool."""
        self._regroup()
        for share in self._culling(_HURRIED):
            is_soonest = self._leader().best.makespan_s <= self._floor_s * (1 + SAME_SHARE)
            if is_soonest and self._eats_all():
                return
            for runner in self._runners:
                runner.hurry(_HURRYING_HEAT.at(share, self._warmth), _SOFTNESS.at(share))
            yield

    def _tidy(self) -> Iterator[None]:
        self._regroup()
        for share in self._stage(1.0):
            within_s = self._leader().best.makespan_s
            for runner in self._runners:
                runner.tidy(_TIDYING_HEAT.at(share, self._warmth), within_s)
            yield

    def _stage(self, end: float) -> Iterator[float]:
        """How far on a stage is, which ends when this share of the budget is spent."""
        start = self._spent
        while self._spent < end:
            yield (self._spent - start) / (end - start)

    def _culling(self, end: float) -> Iterator[float]:
        """A stage in which the last lanes now and then follow the first."""
        for step, share in enumerate(self._stage(end)):
            if step % _STEPS_PER_CULL == 0 and share > _FREE_RUN:
                ranked = sorted(self._runners, key=lambda runner: runner.standing or 0.0)
                for rank in range(max(1, int(len(ranked) * _CULLED_SHARE))):
                    ranked[-1 - rank].follow(ranked[rank])
            yield share

    def _regroup(self, leader_count: int = 1) -> None:
        """All lanes go on from the best trips that so many of them have found."""
        scripts = [runner.best_script for runner in self._ranked()[:leader_count]]
        for runner, script in zip(self._runners, cycle(scripts)):
            runner.restart(script)
