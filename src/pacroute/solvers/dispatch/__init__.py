"""The greedy under the rules of real work.

Its first pass takes the nearest fruit that fits. If that leaves some, further passes rank the
fruits in other ways, and the best of them is repaired, for as long as the answer stays instant.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pacroute.model.arrays import Bools
from pacroute.model.game import Game
from pacroute.services import Progress, no_progress
from pacroute.solvers.dispatch.auction import auction
from pacroute.solvers.dispatch.field import Field, Ranking, Stock
from pacroute.solvers.dispatch.repair import repaired
from pacroute.solvers.dispatch.stands import Work, Worker
from pacroute.solvers.terms import Terms
from pacroute.solvers.timetable import Trips
from pacroute.terrain.ground import Terrain, places_of

# All passes together may eat so many fruits, or in a large game so many for each that it has.
_MOST_MEALS, _MOST_MEALS_PER_FRUIT = 4000, 1.5


class _Pass(NamedTuple):
    lost_worth: float
    makespan_s: float
    works: list[Work]
    is_left: Bools


def dispatch(
    game: Game, terrain: Terrain, terms: Terms, progress: Progress = no_progress
) -> list[Trips]:
    """Each Pacman's trips, which keep every rule. Fruits that it cannot fit in are left out."""
    workers = [Worker(shift, game.fruits, terrain, terms) for shift in terms.shifts]
    works: list[Work] = [[] for _ in workers]
    is_wanted = terrain.can_reach(places_of(game.pacmans), game.fruits.places)
    skills = {id(shift.may_eat): shift.may_eat for shift in terms.shifts}
    is_wanted &= np.logical_or.reduce(list(skills.values()))
    is_wanted &= terms.load <= max(worker.most_load for worker in workers)
    if is_wanted.any():
        field = Field(game.fruits, terms)
        best = min(_passes(workers, field, is_wanted, progress), key=lambda each: each[:2])
        works = (
            repaired(workers, best.works, field, best.is_left) if best.lost_worth else best.works
        )
    return [worker.trips(work) for worker, work in zip(workers, works, strict=True)]


def _passes(
    workers: Sequence[Worker], field: Field, is_wanted: Bools, progress: Progress
) -> Iterator[_Pass]:
    spare_meals = max(_MOST_MEALS, _MOST_MEALS_PER_FRUIT * len(is_wanted))
    for ranking in _rankings(field):
        stock = Stock(field, ranking, is_wanted)
        works = auction(workers, stock, progress)
        makespan_s = max(worker.end_s(work) for worker, work in zip(workers, works, strict=True))
        yield _Pass(field.terms.worth[stock.is_left].sum(), makespan_s, works, stock.is_left)
        meals = sum(map(len, works)) + len(workers)
        spare_meals, progress = spare_meals - meals, no_progress
        if not stock.count or meals > spare_meals:
            return


def _rankings(field: Field) -> Iterator[Ranking]:
    worth = field.terms.worth / field.terms.worth.max()  # so that the sum cannot overflow
    worth /= worth.mean()
    yield Ranking(np.ones(len(worth)))
    for urgency in (0, 0.1, 1) if field.has_deadlines else (0,):
        for power in (1, 0, 2) if np.ptp(worth) else (0,):
            yield Ranking(worth**-power, urgency=urgency, effort=1)
