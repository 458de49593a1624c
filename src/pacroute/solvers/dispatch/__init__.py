"""The greedy under the rules of real work.

Its first pass takes the nearest fruit that fits. If that leaves some, further passes rank the
fruits in other ways, for as long as the answer stays instant.
"""

from collections.abc import Iterator

import numpy as np

from pacroute.model.game import Game
from pacroute.services import Progress, no_progress
from pacroute.solvers.dispatch.auction import auction
from pacroute.solvers.dispatch.prospects import Field, Ranking, Stock
from pacroute.solvers.dispatch.stands import Stand, Worker
from pacroute.solvers.terms import Terms
from pacroute.solvers.timetable import Trips
from pacroute.terrain.ground import Terrain, places_of

_MEALS_IN_ALL_PASSES = 4000


def dispatch(
    game: Game, terrain: Terrain, terms: Terms, progress: Progress = no_progress
) -> list[Trips]:
    """Each Pacman's trips, which keep every rule. Fruits that it cannot fit in are left out."""
    workers = [Worker(shift, game.fruits, terrain, terms) for shift in terms.shifts]
    is_wanted = terrain.can_reach(places_of(game.pacmans), game.fruits.places)
    if not is_wanted.any():
        return [worker.trips([]) for worker in workers]
    field, meals = Field(game.fruits, terms), 0
    passes: list[tuple[float, float, int, list[list[Stand]]]] = []
    for ranking in _rankings(field):
        stock = Stock(field, ranking, is_wanted)
        works = auction(workers, stock, no_progress if passes else progress)
        end_s = max(worker.end_s(work) for worker, work in zip(workers, works, strict=True))
        passes.append((terms.worth[stock.is_left].sum(), end_s, len(passes), works))
        meals += sum(map(len, works))
        if not stock.count or (meals > _MEALS_IN_ALL_PASSES and len(passes) > 1):
            break
    return [worker.trips(work) for worker, work in zip(workers, min(passes)[-1], strict=True)]


def _rankings(field: Field) -> Iterator[Ranking]:
    worth = field.terms.worth
    yield Ranking(np.ones(len(worth)))
    for power in (1, 0, 2):
        for urgency in (0, 0.1, 1) if field.has_deadlines else (0,):
            yield Ranking((worth / worth.mean()) ** -power, urgency=urgency, effort=1)
