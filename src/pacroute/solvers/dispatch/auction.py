"""One pass of the greedy: whoever can be done with its best fruit first, eats it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from pacroute.services import Progress
from pacroute.solvers.dispatch.field import Stock
from pacroute.solvers.dispatch.prospects import Scout
from pacroute.solvers.dispatch.stands import Stand, Way, Work, Worker
from pacroute.solvers.timing import walk_m

_FRUITS_PER_REPORT = 512


class _Bid(NamedTuple):
    stand: Stand
    scout: Scout
    fruit: int
    way: Way


def auction(workers: Sequence[Worker], stock: Stock, progress: Progress) -> list[Work]:
    """Each Pacman's work, which is taken out of the stock.

    The offers are kept as in the plain greedy, so that both agree where no rule binds. They leave
    out waiting: otherwise all who are idle would bid for each fruit that opens.
    """
    bidders = [_Bidder(worker, stock) for worker in workers]
    dwell_s: list[float] = stock.field.terms.dwell_s.tolist()
    shortest_dwell_s = min(dwell_s)
    offers: list[tuple[float, int, int, _Bid]] = []
    may_fall: defaultdict[int, list[tuple[int, _Bid]]] = defaultdict(list)
    serials = count()

    def renew(rank: int) -> None:
        if bid := bidders[rank].next_bid():
            pacman = workers[rank].pacman
            walked_m, stay_s = walk_m(pacman, *bid.way), dwell_s[bid.fruit]
            offer_s = bid.stand.clock_s + walked_m / pacman.speed + stay_s
            heappush(offers, (offer_s, rank, next(serials), bid))
            if 0 < bid.way[1] == walked_m or stay_s > shortest_dwell_s:
                may_fall[bid.fruit].append((rank, bid))

    for rank in range(len(bidders)):
        renew(rank)
    while offers and stock.count:
        _, rank, _, bid = heappop(offers)
        if bid is not bidders[rank].bid:
            continue
        if stock.is_left[bid.fruit] and bidders[rank].take(bid):
            stock.remove(bid.fruit)
            for rival, lost in may_fall.pop(bid.fruit, ()):
                if rival != rank and lost is bidders[rival].bid:
                    renew(rival)
            if stock.count % _FRUITS_PER_REPORT == 0:
                progress("Planning", 1 - stock.count / len(dwell_s))
        renew(rank)
    return [bidder.work for bidder in bidders]


class _Bidder:
    """A Pacman during a pass, with its standing bid."""

    def __init__(self, worker: Worker, stock: Stock) -> None:
        self._worker, self._stock = worker, stock
        self.work: Work = []
        self.bid: _Bid | None = None
        self._bids = self._all_bids(None, None)

    def next_bid(self) -> _Bid | None:
        """Give up the standing bid for the next best."""
        self.bid = next(self._bids, None)
        return self.bid

    def take(self, bid: _Bid) -> bool:
        """Eat the fruit, if the rules allow it after all."""
        if stand := self._worker.eat(bid.stand, bid.fruit, bid.way):
            self.work.append(stand)
            self._bids = self._all_bids(stand, bid.scout)
        return bool(stand)

    def _all_bids(self, stand: Stand | None, scout: Scout | None) -> Iterator[_Bid]:
        """Those on this trip, then on a new one, and then on the way to its end."""
        if stand:
            yield from self._bids_from(stand, scout)
            if stand.is_last:
                return
        fresh = self._worker.next_trip(stand)
        yield from self._bids_from(fresh)
        if self._worker.shift.end and not fresh.is_last:
            for origin in filter(None, (stand, fresh)):
                yield from self._bids_from(origin._replace(is_last=True))

    def _bids_from(self, stand: Stand, scout: Scout | None = None) -> Iterator[_Bid]:
        scout = scout or Scout(self._stock, self._worker, stand)
        return (_Bid(stand, scout, fruit, way) for fruit, way in scout.prospects(stand))
