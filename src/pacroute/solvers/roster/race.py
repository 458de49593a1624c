"""Several lanes anneal side by side, and those that fall behind go on from the leaders' trips."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from pacroute.services import Progress
from pacroute.solvers.annealing.budget import Budget, Step
from pacroute.solvers.annealing.threads import side_by_side
from pacroute.solvers.roster.board import Board, Script
from pacroute.solvers.roster.kernel import SAME_SHARE
from pacroute.solvers.roster.lanes import Q, Runner

_LEAST_STEP_WORK = 2e5  # less would take longer to hand out than to do


def _between(first: float, last: float, share: float) -> float:
    return float(first * (last / first) ** share)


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
        self.board, self._budget, self._warmth, self._floor_s = board, budget, warmth, floor_s
        count = budget.lane_multiple * max(1, round(Q["lanes"] / budget.lane_multiple))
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

    def _leader(self) -> Runner:
        return reduce(lambda a, b: b if b.best.beats(a.best) else a, self._runners)

    def _eats_all(self) -> bool:
        return self._leader().best.worth == self._whole_worth

    def _stages(self) -> Iterator[None]:
        """Sets the lanes up for one step each time it is resumed."""
        yield from self._gather()
        yield from self._hurry()
        yield from self._tidy()

    def _gather(self) -> Iterator[None]:
        for round_ in range(int(Q["rounds"])):
            for share in self._culling(0.93 * (round_ + 1) / Q["rounds"]):
                if self._eats_all():
                    return
                for runner in self._runners:
                    runner.gather(
                        _between(self._warmth * Q["g0"], Q["g1"], share),
                        _between(Q["lam0"], Q["lam1"], share),
                    )
                yield

    def _hurry(self) -> Iterator[None]:
        self._regroup()
        for share in self._culling(0.98):
            if self._eats_all() and self._leader().best.makespan_s <= self._floor_s * (
                1 + SAME_SHARE
            ):
                return
            for runner in self._runners:
                runner.hurry(
                    _between(self._warmth * Q["h0"], Q["h1"], share),
                    _between(Q["s0"], Q["s1"], share),
                )
            yield

    def _tidy(self) -> Iterator[None]:
        self._regroup()
        start = self._spent
        while True:
            within_s, share = self._leader().best.makespan_s, (self._spent - start) / (1 - start)
            for runner in self._runners:
                runner.tidy(_between(0.3, 0.01, share), within_s)
            yield

    def _culling(self, end: float) -> Iterator[float]:
        """How far on a stage is, which ends when this share of the budget is spent."""
        start, step = self._spent, 0
        while self._spent < end:
            share, step = (self._spent - start) / (end - start), step + 1
            if step % Q["cull"] == 0 and share > Q["free"]:
                ranked = sorted(self._runners, key=lambda runner: runner.standing or 0.0)
                for rank in range(int(len(ranked) * Q["ratio"])):
                    ranked[-1 - rank].follow(ranked[rank])
            yield share

    def _regroup(self) -> None:
        script = self.best_script()
        for runner in self._runners:
            runner.restart(script)
