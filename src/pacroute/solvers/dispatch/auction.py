"""One pass of the greedy: whoever can be done with its best fruit first, eats it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from copy import copy
from heapq import heappop, heappush
from itertools import count, tee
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
    offer_s: float
    may_fall: bool


def auction(workers: Sequence[Worker], stock: Stock, progress: Progress) -> list[Work]:
    """Each Pacman's work, which is taken out of the stock.

    The offers are kept as in the plain greedy, so that both agree where no rule binds. They leave
    out waiting: otherwise all who are idle would bid for each fruit that opens.
    """
    bidders = _bidders(workers, stock)
    offers: list[tuple[float, int, int, _Bid]] = []
    may_fall: defaultdict[int, list[tuple[int, _Bid]]] = defaultdict(list)
    serials = count()

    def renew(rank: int) -> None:
        if bid := bidders[rank].next_bid():
            heappush(offers, (bid.offer_s, rank, next(serials), bid))
            if bid.may_fall:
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
                progress("Planning", 1 - stock.count / len(stock.is_left))
        renew(rank)
    return [bidder.work for bidder in bidders]


class _Bidder:
    """A Pacman during a pass, with its standing bid."""

    def __init__(self, worker: Worker, stock: Stock, shortest_dwell_s: float) -> None:
        self._worker, self._stock, self._shortest_dwell_s = worker, stock, shortest_dwell_s
        self.work: Work = []
        self.bid: _Bid | None = None
        self._bids = self._all_bids(None, None)

    def share_bids_with(self, twin: "_Bidder") -> None:
        """Until it eats, one that is just like this has the same bids, which are found once."""
        self._bids, twin._bids = tee(self._bids)

    def next_bid(self) -> _Bid | None:
        """Give up the standing bid for the next best."""
        while (bid := next(self._bids, None)) and not self._stock.is_left[bid.fruit]:
            pass
        self.bid = bid
        return bid

    def take(self, bid: _Bid) -> bool:
        """Eat the fruit, if the rules allow it after all."""
        if stand := self._worker.eat(bid.stand, bid.fruit, bid.way):
            # Its twins go on with the scout of its first bids.
            self._bids = self._all_bids(stand, bid.scout if self.work else copy(bid.scout))
            self.work.append(stand)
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
        pacman, dwell_s = self._worker.pacman, self._stock.field.terms.dwell_s
        for fruit, way in scout.prospects(stand):
            walked_m, stay_s = walk_m(pacman, *way), dwell_s.item(fruit)
            offer_s = stand.clock_s + walked_m / pacman.speed + stay_s
            may_fall = 0 < way[1] == walked_m or stay_s > self._shortest_dwell_s
            yield _Bid(stand, scout, fruit, way, offer_s, may_fall)


def _bidders(workers: Sequence[Worker], stock: Stock) -> list[_Bidder]:
    shortest_dwell_s = float(stock.field.terms.dwell_s.min())
    bidders = [_Bidder(worker, stock, shortest_dwell_s) for worker in workers]
    firsts: dict[Hashable, _Bidder] = {}
    for worker, bidder in zip(workers, bidders, strict=True):
        if (first := firsts.setdefault(worker.kind, bidder)) is not bidder:
            first.share_bids_with(bidder)
    return bidders
