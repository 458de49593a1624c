"""The greedy: whoever can finish its nearest fruit first, eats it."""

from collections import defaultdict
from heapq import heappop, heappush

from pacroute.geometry.geodesic import Floats
from pacroute.model.game import Game
from pacroute.model.pieces import Pacman
from pacroute.services import Progress, no_progress
from pacroute.solvers.timing import Itinerary, walk_m
from pacroute.terrain.ground import Terrain

_FRUITS_PER_REPORT = 512


def greedy(
    game: Game, terrain: Terrain, dwell_s: Floats, progress: Progress = no_progress
) -> list[Itinerary]:
    """Each Pacman's stops. `dwell_s` is for each fruit; one that nobody can reach is left out."""
    auction = _Auction(game, terrain, dwell_s)
    eaten = 0
    while winner := auction.lowest_bidder():
        auction.award(winner)
        eaten += 1
        if eaten % _FRUITS_PER_REPORT == 0:
            progress("Planning", eaten / len(game.fruits))
    return [bidder.itinerary for bidder in auction.bidders]


class _Bidder:
    """A Pacman during the greedy, with its standing offer for its nearest fruit."""

    def __init__(self, rank: int, pacman: Pacman) -> None:
        self.rank, self.pacman = rank, pacman
        self.itinerary = Itinerary(pacman)
        self.clock_s = self.offer_s = 0.0
        self.distance_m = self.last_corner_m = self.walk_m = 0.0
        self.fruit: int | None = None


class _Auction:
    """The standing offers, lowest first, with ties going to the first Pacman in the file.

    Losing a fruit to a rival usually raises a Pacman's offer, so the old one can stand until it is
    the lowest. Only one that includes a corner or a long dwell may fall, and is renewed at once.
    """

    def __init__(self, game: Game, terrain: Terrain, dwell_s: Floats) -> None:
        self.bidders = [_Bidder(rank, pacman) for rank, pacman in enumerate(game.pacmans)]
        self._fruits, self._terrain = game.fruits, terrain
        self._fruits_left = terrain.fruit_index(game.fruits)
        self._lookouts = [self._fruits_left.lookout(pacman.position) for pacman in game.pacmans]
        self._dwell_s: list[float] = dwell_s.tolist()
        self._shortest_dwell_s = min(self._dwell_s, default=0.0)
        self._offers: list[tuple[float, int, int]] = []
        self._may_fall: defaultdict[int, list[_Bidder]] = defaultdict(list)
        for bidder in self.bidders:
            self._offer(bidder)

    def lowest_bidder(self) -> _Bidder | None:
        """Who eats next, or None when no fruit can be reached."""
        while self._offers:
            _, rank, fruit = heappop(self._offers)
            bidder = self.bidders[rank]
            if fruit in self._fruits_left:
                return bidder
            if fruit == bidder.fruit:  # otherwise it has been renewed already
                self._offer(bidder)
        return None

    def award(self, winner: _Bidder) -> None:
        """The winner goes to its fruit and eats it."""
        fruit = winner.fruit
        assert fruit is not None
        winner.itinerary.approach(
            self._terrain, self._fruits, fruit, winner.distance_m, winner.last_corner_m
        )
        if winner.walk_m > 0:
            self._lookouts[winner.rank] = self._fruits_left.lookout(winner.itinerary.here)
        winner.clock_s = winner.offer_s
        self._fruits_left.remove(fruit)
        self._offer(winner)
        for rival in self._may_fall.pop(fruit, ()):
            if rival.fruit == fruit:
                self._offer(rival)

    def _offer(self, bidder: _Bidder) -> None:
        nearest = next(self._lookouts[bidder.rank], None)
        if nearest is None:
            bidder.fruit = None
            return
        bidder.distance_m, fruit, bidder.last_corner_m = nearest
        bidder.walk_m = walk_m(bidder.pacman, bidder.distance_m, bidder.last_corner_m)
        bidder.fruit, dwell_s = fruit, self._dwell_s[fruit]
        bidder.offer_s = bidder.clock_s + bidder.walk_m / bidder.pacman.speed + dwell_s
        heappush(self._offers, (bidder.offer_s, bidder.rank, fruit))
        if 0 < bidder.last_corner_m == bidder.walk_m or dwell_s > self._shortest_dwell_s:
            self._may_fall[fruit].append(bidder)
