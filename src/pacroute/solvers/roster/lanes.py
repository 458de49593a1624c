"""Set a lane's dials, run it, and read how it stands."""

import threading
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from pacroute.geometry.geodesic import Floats
from pacroute.solvers.roster.board import Board, Script
from pacroute.solvers.roster.kernel import SAME_SHARE, anneal

_DISTANCE_WEIGHT = 0.05  # of a metre, where the makespan's share of it weighs 1
_STANDING_MEMORY = 0.7
_WORK_PER_CALL = 10_000_000  # short calls, so that Ctrl-C gets through
_LIGHTEST = 1e-3
_TINY = 1e-9


@dataclass(frozen=True)
class Score:
    """How good a plan is. The better one is the lesser."""

    worth: int
    makespan_s: float
    length_m: float

    def __lt__(self, other: "Score") -> bool:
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
        self.restart(np.array(leader._lane.script)[: leader._state["script_size"]])
        self.standing = leader.standing

    def gather(self, temperature: float, thrift: float, fineness: float) -> None:
        """Seek worth. The temperature is in usual fruits, as is `thrift`, the price of one's time.

        With a `fineness` of 0 the usual fruit is an eaten one, and with 1 one that is left: where
        weights differ widely, the light ones are chosen well only at a far lower temperature.
        """
        state, workers = self._state, self._workers
        count = int(state["eaten_count"])
        usual = float(state["appeal"]) / count if count else 0.0
        if usual > 0 and len(left := np.asarray(self._lane.roll)[count:]):
            lighter = np.median(self._board.fruits["appeal"][left]) / usual
            usual *= float(np.clip(lighter, _LIGHTEST, 1)) ** fineness
        state["is_hurrying"], state["metre_cost"], workers["urgency"] = False, 0, 0
        state["temperature"] = temperature * usual
        state["second_cost"] = thrift * usual * count / max(workers["busy_s"].sum(), _TINY)
        self._stand(-float(state["appeal"]))

    def hurry(self, temperature: float, softness: float) -> None:
        """Seek a low makespan. The temperature is in usual legs, and the softness in makespans."""
        finish_s, speeds = self._workers["finish_s"], 1 / self._workers["pace_s_per_m"]
        softness_s = softness * max(finish_s.max(), _TINY)
        self._press(
            temperature, _level_s(finish_s, speeds, softness_s), softness_s, _DISTANCE_WEIGHT
        )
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
        self._kernel = anneal.on(self._lane)
        self._state, self._workers = cast("Any", self._lane.state), cast("Any", self._lane.workers)
        self._state["random"] = seed
        self._anneal(0)

    def _anneal(self, work: int) -> None:
        self._kernel(work)
        state = self._state
        legs = max(1, state["eaten_count"] + state["trip_count"])
        state["leg_m"] = max(self._workers["length_m"].sum() / legs, _TINY)
        best = Score(int(state["best_worth"]), state["best_makespan_s"], state["best_length_m"])
        if best < self.best:
            self.best, self.best_script = best, np.array(self._lane.best)[: state["best_size"]]

    def _press(self, heat: float, pressed_s: float, softness_s: float, metre_cost: float) -> None:
        state, workers = self._state, self._workers
        state["is_hurrying"], state["temperature"] = True, heat * state["leg_m"]
        state["metre_cost"], state["second_cost"], state["softness_s"] = metre_cost, 0, softness_s
        workers["urgency"], workers["pressed_s"] = 1 / workers["pace_s_per_m"], pressed_s

    def _stand(self, now: float) -> None:
        before = now if self.standing is None else self.standing
        self.standing = now + _STANDING_MEMORY * (before - now)


def _level_s(finish_s: Floats, speeds: Floats, softness_s: float) -> float:
    """The time that the workers pass by the softness on average, those before it counting as 0."""
    order = np.argsort(-finish_s)
    weights = np.cumsum(speeds[order])
    return float(
        ((np.cumsum((speeds * finish_s)[order]) - softness_s * weights[-1]) / weights).max()
    )
