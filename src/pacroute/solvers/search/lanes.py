"""Set a lane's dials, run it, and read how it stands; and first, get its kernel ready."""

import threading
from typing import Any, cast

import numpy as np

from pacroute.geometry.geodesic import Floats
from pacroute.services import Progress
from pacroute.solvers.annealing.records import records
from pacroute.solvers.search.barriers import no_zones
from pacroute.solvers.search.board import new_lane
from pacroute.solvers.search.kernel import anneal
from pacroute.solvers.search.kernel.records import Lane, Site, Stop, Tour

_DISTANCE_WEIGHT = 0.01  # of a metre, where the makespan's share of it weighs 1
_EXCHANGE_SHARE = 0.3  # of the work; the rest ruins and recreates
_ROUND_WORK_PER_STOP = 300
_LEAST_ROUND_WORK = 1e5
_WORK_PER_CALL = 2e7  # short calls, so that Ctrl-C gets through
_WEIGHT_STEP = 0.6
_WEIGHT_MEMORY = 0.99
_STANDING_MEMORY = 0.7


class Runner:
    """A lane, as Python sees it. `standing_s` is a steadied measure of its present routes."""

    def __init__(self, lane: Lane) -> None:
        self._anneal = anneal.on(lane)
        self._state = cast("Any", lane.state)
        self._tours: Any = lane.tours
        self._stops: Any = lane.stops
        self.best_stops: Any = lane.best
        self.standing_s = 0.0
        self._state["distance_weight"] = _DISTANCE_WEIGHT
        self.restart(self._stops)

    @property
    def best_score(self) -> float:
        """The makespan of `best_stops`, or while tidying their distance."""
        return float(self._state["best_score"])

    @property
    def times_s(self) -> Floats:
        """How long each route takes now."""
        tours = self._tours
        dwell_s = tours["dwell_s"] * tours["dwell_factor"]
        seconds: Floats = tours["length_m"] * tours["pace_s_per_m"] + dwell_s
        return seconds

    def set_heat(self, temperature: float, softness: float) -> None:
        """Set the temperature in mean legs, and the softness in makespans."""
        legs = np.count_nonzero(self._stops["host"] == self._stops["index"]) - len(self._tours)
        self._state["temperature_m"] = temperature * self._tours["length_m"].sum() / legs
        self._state["softness_s"] = max(softness * self.times_s.max(), 1e-30)

    def rebalance(self) -> None:
        """Make the routes that keep finishing early cheaper, as the method of multipliers does.

        Otherwise a soft makespan would let a Pacman whose fruit is out of the way do less.
        """
        times_s, speeds = self.times_s, 1 / self._tours["pace_s_per_m"]
        lead = np.minimum((times_s.max() - times_s) / self._state["softness_s"], 1)
        factors = (self._tours["weight"] / speeds) ** _WEIGHT_MEMORY * np.exp(-_WEIGHT_STEP * lead)
        self._tours["weight"] = speeds * factors / np.average(factors, weights=speeds)
        now_s = (np.average(times_s, weights=self._tours["weight"]) + times_s.max()) / 2
        self.standing_s = now_s + _STANDING_MEMORY * ((self.standing_s or now_s) - now_s)

    def follow(self, leader: "Runner") -> None:
        """Carry on from another lane's routes."""
        self._stops[:], self._tours[:] = leader._stops, leader._tours
        self.standing_s = leader.standing_s

    def restart(self, stops: Any, *, tidy_within_s: float | None = None) -> None:
        """Carry on from these routes; to tidy is to shorten them without passing a makespan."""
        self._stops[:] = self.best_stops[:] = stops
        self._state["is_measured"], self._state["best_score"] = False, np.inf
        if tidy_within_s is not None:
            self._state["is_tidying"], self._state["floor_s"] = True, tidy_within_s
            self._state["distance_weight"] = 1.0
        self._anneal(0, 0, 0)

    def run(self, work: float, stop: threading.Event) -> None:
        """Anneal for about so much work, unless told to stop."""
        rounds = round(work / max(_LEAST_ROUND_WORK, _ROUND_WORK_PER_STOP * len(self._stops))) or 1
        round_work = max(1.0, work / rounds)
        exchange_work = int(round_work * _EXCHANGE_SHARE)
        while rounds > 0 and not stop.is_set():
            now = min(rounds, max(1, int(_WORK_PER_CALL / round_work)))
            self._anneal(now, int(round_work) - exchange_work, exchange_work)
            rounds -= now


def load_kernel(progress: Progress) -> float:
    """Compile it, or take it from the cache. Gives the seconds that this took."""
    sites, zones = records(Site, 0), no_zones()
    lane = new_lane(sites, np.zeros(0, np.uint32), zones, records(Stop, 0), records(Tour, 0), 0)
    return anneal.load(lane, progress)
