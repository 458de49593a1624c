"""The greedy: whoever can finish its nearest fruit first, eats it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from heapq import heappop, heappush

import numpy as np

from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position
from pacroute.model.game import Game
from pacroute.model.pieces import Pacman
from pacroute.services import Progress, no_progress
from pacroute.solvers.crowd import Crowd
from pacroute.solvers.timing import Itinerary, walk_m
from pacroute.terrain.fruit_index import Lookout
from pacroute.terrain.ground import Terrain

_FRUITS_PER_REPORT = 512

# Work is counted in the index's steps. These decide when there is a crowd, never the plan.
_PAIRS_PER_STEP = 1000
_USUAL_STEPS_PER_MEAL = 4
_USUAL_SPOTS_PER_MEAL = 15
_COST_OF_CROWDED_STEP = 4
_LEAST_PATIENCE, _PATIENCE_PER_PAIR = 100, 0.25 / _PAIRS_PER_STEP


def greedy(
    game: Game, terrain: Terrain, dwell_s: Floats, progress: Progress = no_progress
) -> list[Itinerary]:
    """Each Pacman's stops. `dwell_s` is for each fruit; one that nobody can reach is left out."""
    if not game.fruits:
        return list(map(Itinerary, game.pacmans))
    auction = _Auction(game, terrain, dwell_s)
    with np.errstate(over="ignore"):  # an endless route is refused later, with its reason
        for eaten in range(1, len(game.fruits) + 1):
            if not (winner := auction.lowest_bidder()):
                break
            auction.award(winner)
            if eaten % _FRUITS_PER_REPORT == 0:
                progress("Planning", eaten / len(game.fruits))
    return [bidder.itinerary for bidder in auction.bidders]


class _Bidder:
    """A Pacman during the greedy, with its standing offer for its nearest fruit.

    twin: the next in the file with the same start, speed and radius, until this one has eaten.
    """

    def __init__(self, rank: int, pacman: Pacman, lookout: Lookout) -> None:
        self.rank, self.pacman, self.lookout = rank, pacman, lookout
        self.itinerary = Itinerary(pacman)
        self.clock_s = self.offer_s = 0.0
        self.distance_m = self.last_corner_m = self.walk_m = 0.0
        self.fruit: int | None = None
        self.twin: _Bidder | None = None
        self.spot = 0


class _Auction:
    """The standing offers, lowest first, with ties going to the first Pacman in the file.

    Losing a fruit to a rival usually raises a Pacman's offer, so the old one can stand until it is
    the lowest. Only one that includes a corner or a long dwell may fall, and is renewed at once.
    While there is a crowd, a Pacman waits in it instead, and offers only when it is called.
    """

    def __init__(self, game: Game, terrain: Terrain, dwell_s: Floats) -> None:
        self.bidders: list[_Bidder] = []
        self._fruits, self._terrain = game.fruits, terrain
        self._index = terrain.fruit_index(game.fruits)
        self._dwell_s: list[float] = dwell_s.tolist()
        self._shortest_dwell_s = min(self._dwell_s)
        self._offers: list[tuple[float, int, int]] = []
        self._may_fall: defaultdict[int, list[_Bidder]] = defaultdict(list)
        self._crowd: Crowd | None = None
        all_pairs = len(game.pacmans) * len(game.fruits)
        self._patience = _LEAST_PATIENCE + _PATIENCE_PER_PAIR * all_pairs
        self._open(game.pacmans)
        self._waste, self._index.steps = 0.0, 0

    def _open(self, pacmans: Sequence[Pacman]) -> None:
        """Those on one place share a lookout. A twin would tie, and lose, so it makes no offer."""
        lookouts: dict[Position, Lookout] = {}
        last_twins: dict[tuple[Position, float, float], _Bidder] = {}
        for rank, pacman in enumerate(pacmans):
            if (home := pacman.position) not in lookouts:
                lookouts[home] = Lookout(self._index, home)
            self.bidders.append(bidder := _Bidder(rank, pacman, lookouts[home]))
            if ahead := last_twins.get(kind := (home, pacman.speed, pacman.radius)):
                ahead.twin = bidder
            else:
                self._offer(bidder)
            last_twins[kind] = bidder

    def lowest_bidder(self) -> _Bidder | None:
        """Who eats next, or None when no fruit can be reached."""
        offers, has_advanced = self._offers, False
        while True:
            if crowd := self._crowd:
                lowest, member = offers[0][:2] if offers else (math.inf, 0), crowd.first()
                if min(lowest, member)[0] >= crowd.horizon_s:
                    if has_advanced:  # in vain: its floors are too far below the true offers
                        self._disperse(crowd)
                    else:
                        crowd.advance()
                    has_advanced = True
                    continue
                if member < lowest:
                    crowd.call(member[1], self.bidders[member[1]].lookout)
                    self._offer(self.bidders[member[1]])
                    continue
            if not offers:
                return None
            _, rank, fruit = heappop(offers)
            bidder = self.bidders[rank]
            if self._index.is_left[fruit]:
                return bidder
            if fruit == bidder.fruit:  # otherwise it has been renewed already
                self._renew(bidder)

    def award(self, winner: _Bidder) -> None:
        """The winner goes to its fruit and eats it."""
        fruit, itinerary = winner.fruit, winner.itinerary
        assert fruit is not None
        itinerary.approach(
            self._terrain, self._fruits, fruit, winner.distance_m, winner.last_corner_m
        )
        self._index.remove(fruit)
        winner.clock_s = winner.offer_s
        if winner.walk_m > 0:
            winner.lookout = Lookout(self._index, itinerary.here, winner.lookout)
        if self._crowd:
            self._crowd.clear(winner.spot)
            self._crowd.move(winner.rank, itinerary.here, winner.walk_m, winner.clock_s)
        self._renew(winner)
        if winner.twin:
            self._renew(winner.twin)
            winner.twin = None
        for rival in self._may_fall.pop(fruit, ()):
            if rival.fruit == fruit:
                self._renew(rival)
        self._weigh_work()

    def _weigh_work(self) -> None:
        """Gather a crowd, or disperse it, once enough work has been wasted by not doing so."""
        index, crowd = self._index, self._crowd
        waste: float = index.steps - _USUAL_STEPS_PER_MEAL
        if crowd:
            waste *= _COST_OF_CROWDED_STEP
            waste += (crowd.pairs - _USUAL_SPOTS_PER_MEAL * len(self.bidders)) / _PAIRS_PER_STEP
            crowd.pairs = 0
        waste += self._waste
        self._waste, index.steps = waste if waste > 0 else 0, 0
        if waste < self._patience:
            return
        if crowd:
            self._disperse(crowd)
        else:
            team = [(each.pacman, each.itinerary.here, each.clock_s) for each in self.bidders]
            self._crowd = Crowd(index, self._terrain, team, self._shortest_dwell_s)
            self._waste = self._crowd.pairs = 0

    def _disperse(self, crowd: Crowd) -> None:
        self._crowd, self._patience = None, 2 * self._patience
        for rank in crowd.members:
            self._offer(self.bidders[rank])
        self._waste = self._index.steps = 0

    def _renew(self, bidder: _Bidder) -> None:
        if self._crowd:
            bidder.fruit = None
            self._crowd.join(bidder.rank)
        else:
            self._offer(bidder)

    def _offer(self, bidder: _Bidder) -> None:
        nearest = bidder.lookout.nearest()
        if nearest is None:
            bidder.fruit = None
            return
        bidder.distance_m, fruit, bidder.last_corner_m, bidder.spot = nearest
        bidder.walk_m = walk_m(bidder.pacman, bidder.distance_m, bidder.last_corner_m)
        bidder.fruit, dwell_s = fruit, self._dwell_s[fruit]
        bidder.offer_s = bidder.clock_s + bidder.walk_m / bidder.pacman.speed + dwell_s
        heappush(self._offers, (bidder.offer_s, bidder.rank, fruit))
        if 0 < bidder.last_corner_m == bidder.walk_m or dwell_s > self._shortest_dwell_s:
            self._may_fall[fruit].append(bidder)
