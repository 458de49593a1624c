"""Set a lane's dials, run it, and read how it stands."""

import threading
from typing import Any, NamedTuple, cast

import numpy as np

from pacroute.geometry.geodesic import Floats
from pacroute.solvers.roster.board import Board, Script
from pacroute.solvers.roster.kernel import SAME_SHARE, anneal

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
    a=0,
    b=0,
    c=0,
)
_WORK_PER_CALL = 10_000_000  # short calls, so that Ctrl-C gets through
_TINY = 1e-9


class Score(NamedTuple):
    """How good a plan is."""

    worth: int
    makespan_s: float
    length_m: float

    def beats(self, other: "Score") -> bool:
        """The most worth wins, then the least makespan, then the least distance."""
        if self.worth != other.worth:
            return self.worth > other.worth
        if abs(self.makespan_s - other.makespan_s) > SAME_SHARE * self.makespan_s:
            return self.makespan_s < other.makespan_s
        return self.length_m < other.length_m


class Runner:
    """A lane, as Python sees it. `standing` is a steadied measure of its trips; less is better."""

    def __init__(self, board: Board, script: Script, seed: int) -> None:
        self._board, self.best_script, self.best = board, script, Score(-1, 0.0, 0.0)
        self.standing: float | None = None
        self._take_up(script, seed)

    def restart(self, script: Script) -> None:
        """Carry on from these trips."""
        self._take_up(script, self._state["random"])
        self.standing = None

    def follow(self, leader: "Runner") -> None:
        """Carry on from another lane's trips."""
        self.restart(leader._lane_script("script", "script_size"))
        self.standing = leader.standing

    def gather(self, temperature: float, thrift: float) -> None:
        """Seek worth. The temperature is in usual fruits, and `thrift` prices the time they take."""
        state, workers = self._state, self._workers
        appeal = float(state["appeal"]) * bool(state["eaten_count"])
        state["is_hurrying"], workers["urgency"] = False, 0
        state["temperature"] = temperature * appeal / max(1, state["eaten_count"])
        state["second_cost"] = Q["dwell"] * thrift * appeal / max(workers["busy_s"].sum(), _TINY)
        state["metre_cost"] = (
            (1 - Q["dwell"]) * thrift * appeal / max(workers["length_m"].sum(), _TINY)
        )
        self._stand(-appeal)

    def hurry(self, temperature: float, softness: float) -> None:
        """Seek a low makespan. The temperature is in usual legs, and the softness in makespans."""
        finish_s, speeds = self._workers["finish_s"], 1 / self._workers["pace_s_per_m"]
        softness_s = softness * max(finish_s.max(), _TINY)
        self._press(temperature, _level_s(finish_s, speeds, softness_s), softness_s, Q["dw"])
        self._stand((finish_s.max() + np.average(finish_s, weights=speeds)) / 2)

    def tidy(self, temperature: float, within_s: float) -> None:
        """Seek a short distance, without passing a makespan."""
        self._press(temperature, within_s, SAME_SHARE**2 * max(within_s, _TINY), 1.0)

    def run(self, work: float, stop: threading.Event) -> None:
        """Anneal for about so much work, unless told to stop."""
        while work > 0 and not stop.is_set():
            self._anneal(int(min(work, _WORK_PER_CALL)) + 1)
            work -= _WORK_PER_CALL

    def _take_up(self, script: Script, seed: int) -> None:
        self._lane = self._board.lane(script)
        self._state, self._workers = cast("Any", self._lane.state), cast("Any", self._lane.workers)
        self._state["random"] = seed
        self._anneal(0)

    def _anneal(self, work: int) -> None:
        anneal(self._lane, work)
        state = self._state
        legs = max(1, state["eaten_count"] + state["trip_count"])
        state["leg_m"] = max(self._workers["length_m"].sum() / legs, _TINY)
        best = Score(*(state[f"best_{name}"].item() for name in Score._fields))
        if best.beats(self.best):
            self.best, self.best_script = best, self._lane_script("best", "best_size")

    def _lane_script(self, name: str, size: str) -> Script:
        return np.array(getattr(self._lane, name)[: self._state[size]])

    def _press(self, heat: float, pressed_s: float, softness_s: float, metre_cost: float) -> None:
        state, workers = self._state, self._workers
        state["is_hurrying"], state["temperature"] = True, heat * state["leg_m"]
        state["metre_cost"], state["second_cost"], state["softness_s"] = metre_cost, 0, softness_s
        workers["urgency"], workers["pressed_s"] = 1 / workers["pace_s_per_m"], pressed_s

    def _stand(self, now: float) -> None:
        before = now if self.standing is None else self.standing
        self.standing = now + Q["mem"] * (before - now)


def _level_s(finish_s: Floats, speeds: Floats, softness_s: float) -> float:
    """The time that the workers pass by the softness on average, those before it counting as 0."""
    order = np.argsort(-finish_s)
    weights = np.cumsum(speeds[order])
    return float(
        ((np.cumsum((speeds * finish_s)[order]) - softness_s * weights[-1]) / weights).max()
    )
