"""Several lanes anneal side by side, and those that fall behind go on from the leaders' trips."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, cast

import numpy as np

from pacroute.services import Progress
from pacroute.solvers.roster.board import Board, Script
from pacroute.solvers.roster.kernel import anneal
from pacroute.solvers.search.budget import Budget

Q = dict(
    g0=0.5,
    g1=0.03,
    lam0=0.3,
    lam1=0.1,
    h0=0.5,
    h1=0.01,
    s0=0.3,
    s1=0.01,
    dw=0.1,
    lanes=4,
    cull=10,
    free=0.2,
    mem=0.7,
    dwell=1.0,
    rounds=1,
    ratio=0.25,
    adapt=0.0,
)
_WORK_PER_CALL = 10_000_000


class Runner:
    def __init__(self, board: Board, script: Script, seed: int) -> None:
        self.best = (1, 0.0, 0.0)
        self.best_script = script
        self.restart(board, script, seed)

    def restart(self, board: Board, script: Script, seed: int | None = None) -> None:
        seed = self._state["random"] if seed is None else seed
        self._board, self._lane = board, board.lane(script)
        self._state, self._workers = cast("Any", self._lane.state), cast("Any", self._lane.workers)
        self._state["random"] = seed
        self.standing = None
        self._anneal(0)

    def _anneal(self, work: int) -> None:
        anneal(self._lane, work)
        s = self._state
        best = (-int(s["best_worth"]), float(s["best_makespan_s"]), float(s["best_length_m"]))
        if best < self.best:
            self.best, self.best_script = best, self._lane.best[: s["best_size"]].copy()

    @property
    def script(self) -> Script:
        return self._lane.given[: self._state["now_size"]].copy()

    def _leg_m(self):
        s, w = self._state, self._workers
        s["leg_m"] = max(1e-6, w["length_m"].sum() / max(1, s["eaten_count"] + s["trip_count"]))
        return s["leg_m"]

    def gather(self, temperature: float, thrift: float) -> None:
        s, w = self._state, self._workers
        self._leg_m()
        s["is_hurrying"], w["urgency"] = False, 0
        usual = s["appeal"] / s["eaten_count"] if s["eaten_count"] else 1.0
        s["temperature"] = temperature * usual
        s["second_cost"] = Q["dwell"] * thrift * s["appeal"] / max(w["busy_s"].sum(), 1e-6)
        s["metre_cost"] = (1 - Q["dwell"]) * thrift * s["appeal"] / max(w["length_m"].sum(), 1e-6)
        self._stand(-float(s["appeal"]))

    def _stand(self, now):
        self.standing = now if self.standing is None else now + Q["mem"] * (self.standing - now)

    def hurry(self, temperature: float, softness: float) -> None:
        s, w = self._state, self._workers
        s["is_hurrying"], s["temperature"] = True, temperature * self._leg_m()
        finish_s = w["finish_s"]
        s["softness_s"] = soft = max(softness * finish_s.max(), 1e-9)
        w["urgency"] = speeds = 1 / w["pace_s_per_m"]
        w["pressed_s"] = _level_s(finish_s, speeds, soft)
        s["metre_cost"], s["second_cost"] = Q["dw"], 0.0
        self._stand((finish_s.max() + np.average(finish_s, weights=speeds)) / 2)

    def tidy(self, temperature: float, within_s: float) -> None:
        s, w = self._state, self._workers
        s["is_hurrying"], s["temperature"] = True, temperature * self._leg_m()
        s["softness_s"], w["pressed_s"] = max(1e-12 * within_s, 1e-30), within_s
        w["urgency"] = 1 / w["pace_s_per_m"]
        s["metre_cost"], s["second_cost"] = 1.0, 0.0

    def run(self, work: float, stop: threading.Event) -> None:
        while work > 0 and not stop.is_set():
            self._anneal(int(min(work, _WORK_PER_CALL)) + 1)
            work -= _WORK_PER_CALL


def _level_s(finish_s, speeds, softness_s):
    order = np.argsort(-finish_s)
    weights = np.cumsum(speeds[order])
    return ((np.cumsum((speeds * finish_s)[order]) - softness_s * weights[-1]) / weights).max()


def _between(first, last, share):
    return first * (last / first) ** share


class Race:
    def __init__(self, board: Board, script: Script, budget: Budget, seed: int) -> None:
        self.board, self._budget = board, budget
        count = budget.lane_multiple * max(1, round(Q["lanes"] / budget.lane_multiple))
        seeds = np.random.SeedSequence(seed).generate_state(count, np.uint64)
        self._runners = [Runner(board, script, seed) for seed in seeds.tolist()]
        self._spent, self._all = 0.0, int(board.fruits["worth"].sum())

    def best_script(self) -> Script:
        return self._leader().best_script

    def run(self, workers: int, progress: Progress) -> None:
        stop, stages = threading.Event(), self._stages()
        with ThreadPoolExecutor(min(workers, len(self._runners))) as pool:
            try:
                for step in self._budget.steps():
                    self._spent, work = step.spent, step.work / len(self._runners)
                    next(stages)
                    for running in [pool.submit(lane.run, work, stop) for lane in self._runners]:
                        running.result()
                    progress(f"Searching, best {self._leader().best[1]:,.1f} s", self._spent)
            finally:
                stop.set()

    def _leader(self) -> Runner:
        return min(self._runners, key=lambda runner: runner.best)

    def _stage(self, end: float) -> Iterator[float]:
        start, step = self._spent, 0
        while self._spent < end:
            share, step = (self._spent - start) / (end - start), step + 1
            if step % Q["cull"] == 0 and share > Q["free"]:
                ranked = sorted(self._runners, key=lambda runner: runner.standing)
                for rank in range(int(len(ranked) * Q["ratio"])):
                    ranked[-1 - rank].restart(self.board, ranked[rank].script)
            yield share

    def _regroup(self) -> None:
        script = self.best_script()
        for runner in self._runners:
            runner.restart(self.board, script)

    def _stages(self) -> Iterator[None]:
        for round_ in range(int(Q["rounds"])):
            for share in self._stage(0.93 * (round_ + 1) / Q["rounds"]):
                if -self._leader().best[0] == self._all:
                    break
                for runner in self._runners:
                    runner.gather(
                        _between(Q["g0"], Q["g1"], share), _between(Q["lam0"], Q["lam1"], share)
                    )
                yield
        self._regroup()
        for share in self._stage(0.98):
            for runner in self._runners:
                runner.hurry(_between(Q["h0"], Q["h1"], share), _between(Q["s0"], Q["s1"], share))
            yield
        self._regroup()
        while True:
            within_s = self._leader().best[1]
            for runner in self._runners:
                runner.tidy(0.02, within_s)
            yield
