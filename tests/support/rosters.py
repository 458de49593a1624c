"""Random games with every mix of rules, and their exact answers, by trying everything.

The answers share no code with the solvers: they work from a Sketch's plain numbers.
"""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import pairwise, permutations, product
from zoneinfo import ZoneInfo

import numpy as np

from pacroute import Fruit, Game, Pacman, Position
from pacroute.model.wall_clock import DAY_S, WallClock
from pacroute.solvers.terms import Shift, Terms, Windows
from tests.support.games import reference_distance
from tests.support.optimum import WGS84

HOUR_S = 3600
ZONE = ZoneInfo("Europe/Zurich")
START = datetime(2026, 3, 28, 7, tzinfo=ZONE).astimezone(UTC)  # the clocks change that night
DAYS = 12
SLACK_S = 1e-6


@dataclass(frozen=True, kw_only=True)
class Limits:
    """One Pacman's."""

    start_s: float = 0
    max_time_s: float = math.inf
    trips: float = 1
    turnaround_s: float = 0
    every_s: float = 0
    capacity: float = math.inf
    end: Position | None = None
    returns_home: bool = False
    lift_m: float = 0
    climb_s: float = 0
    barred: frozenset = frozenset()


@dataclass(frozen=True, kw_only=True)
class Demand:
    """One fruit's. `hours_s` are on the wall clock, each day."""

    earliest_s: float = 0
    latest_s: float = math.inf
    hours_s: tuple = (0, DAY_S)
    load: float = 0


@dataclass(frozen=True, eq=False)
class Sketch:
    game: Game
    limits: list
    demands: list

    def terms(self):
        def column(value):
            return np.array([value(demand) for demand in self.demands], float)

        windows = Windows(
            column(lambda demand: demand.earliest_s),
            column(lambda demand: demand.latest_s),
            column(lambda demand: demand.hours_s[0]),
            column(lambda demand: demand.hours_s[1]),
            WallClock.of(START, ZONE),
        )
        shifts = []
        for pacman, limits in zip(self.game.pacmans, self.limits, strict=True):
            own = dict(vars(limits))
            may_eat = ~np.isin(np.arange(len(self.demands)), list(own.pop("barred")))
            shifts.append(Shift(pacman=pacman, may_eat=may_eat, windows=windows, **own))
        return Terms(
            shifts=tuple(shifts),
            dwell_s=self.game.fruits.dwell_s(0),
            load=column(lambda demand: demand.load),
            worth=np.maximum(self.game.fruits.weight, 1e-9),
            is_plain=False,
        )


def random_sketch(seed, pacmans, fruits, radii=(0,)):
    """Legs take about an hour. Each rule is in about half of the games."""
    rng = np.random.default_rng(seed)
    has = dict(enumerate(rng.random(12) < 0.5))

    def some(rule, value, otherwise):
        return value if has[rule] and rng.random() < 0.7 else otherwise

    def place():
        lon, lat, _ = WGS84.fwd(7.4, 46.9, rng.uniform(0, 360), 4000 * rng.random() ** 0.5)
        return {"lat": lat, "lon": lon, "alt": some(0, rng.uniform(0, 500), 0)}

    def hours(low, high):
        return HOUR_S * rng.uniform(low, high)

    def limits(pacman):
        trips, lift_m = some(1, rng.choice([2, 3, math.inf]), 1), 40 * (has[2] and has[3])
        end = some(4, Position(**place() | {"alt": pacman.alt}), None)
        way_s = reference_distance(pacman, end or pacman) / pacman.speed
        return Limits(
            start_s=some(5, HOUR_S * int(rng.integers(4)), 0),
            max_time_s=some(6, max(hours(1.5, 6), way_s + 500), math.inf),
            trips=trips,
            turnaround_s=some(3, hours(0, 1), 0),
            every_s=some(7, rng.choice([2 * HOUR_S, DAY_S]), 0),
            capacity=some(8, int(rng.integers(2, 7)), math.inf),
            end=end,
            returns_home=bool(trips > 1 or lift_m or seed % 2),
            lift_m=lift_m,
            climb_s=5 * lift_m,
            barred=some(
                9, frozenset(np.flatnonzero(rng.random(fruits) < 0.3).tolist()), frozenset()
            ),
        )

    def demand():
        earliest_s, opens_s = some(10, hours(0, 6), 0), hours(7, 14)
        return Demand(
            earliest_s=earliest_s,
            latest_s=some(10, earliest_s + hours(0.5, 4) + DAY_S * (rng.random() < 0.3), math.inf),
            hours_s=some(11, (opens_s, opens_s + hours(0.5, 4)), (0, DAY_S)),
            load=int(rng.integers(4)),
        )

    game = Game(
        pacmans=[
            Pacman(**place(), speed=rng.uniform(1, 3), radius=radii[n % len(radii)])
            for n in range(pacmans)
        ],
        fruits=[
            Fruit(**place(), weight=int(rng.integers(1, 4)), dwell=some(2, hours(0, 0.5), 0))
            for _ in range(fruits)
        ],
    )
    return Sketch(game, list(map(limits, game.pacmans)), [demand() for _ in range(fruits)])


def optimum(sketch, metres=reference_distance):
    """The most weight, then the least makespan, then the least distance; for no radius."""
    team, fruits = range(len(sketch.limits)), range(len(sketch.demands))
    rounds = [_Rounds(sketch, pacman, metres).outcomes for pacman in team]
    plans = []
    for owners in product((*team, None), repeat=len(fruits)):
        shares = [rounds[p].get(frozenset(f for f in fruits if owners[f] == p)) for p in team]
        if all(shares):
            weight = sum(sketch.game.fruits[f].weight for f in fruits if owners[f] is not None)
            plans.append((weight, max(min(share)[0] for share in shares), shares))
    weight, makespan_s, _ = max(plans, key=lambda plan: (plan[0], -plan[1]))
    by_s = makespan_s + SLACK_S
    distance_m = min(
        sum(min(way_m for end_s, way_m in share if end_s <= by_s) for share in shares)
        for own_weight, own_s, shares in plans
        if own_weight == weight and own_s <= by_s
    )
    return weight, makespan_s, distance_m


@cache
def _elapsed_s(day, hour_s):
    """When the clock in ZONE shows this time of day, so many days after the start."""
    midnight = START.astimezone(ZONE).replace(hour=0)
    return (midnight + timedelta(days=day, seconds=hour_s) - START).total_seconds()


def windows_s(demand):
    """Each stretch of time in which eating may begin."""
    days = [(0, math.inf)]
    if demand.hours_s != (0, DAY_S):
        days = [[_elapsed_s(day, hour_s) for hour_s in demand.hours_s] for day in range(DAYS)]
    cut = [(max(a, demand.earliest_s), min(b, demand.latest_s)) for a, b in days]
    return [(a, b) for a, b in cut if a <= b]


def departures_s(limits):
    """The times at which trips may set off, if not at any."""
    if limits.trips == 1:
        return [limits.start_s]
    if limits.every_s == DAY_S:
        return [_elapsed_s(day, 7 * HOUR_S + limits.start_s) for day in range(DAYS)]
    if limits.every_s:
        return np.arange(limits.start_s, DAYS * DAY_S, limits.every_s).tolist()
    return None


class _Rounds:
    """`outcomes` has, for each set of fruits, every (finish, distance) of one Pacman's trips."""

    def __init__(self, sketch, pacman, metres):
        self._pacman, self._limits = sketch.game.pacmans[pacman], sketch.limits[pacman]
        self._fruits, self._demands = list(sketch.game.fruits), sketch.demands
        self._metres, self._windows = cache(metres), list(map(windows_s, sketch.demands))
        self._departures_s, self._trip = departures_s(self._limits), cache(self._new_trip)
        self._places = [Position(lat=f.lat, lon=f.lon, alt=f.alt) for f in self._fruits]
        self.outcomes = {} if self._limits.end else {frozenset(): [(self._limits.start_s, 0)]}
        self._go_on(frozenset(), self._limits.start_s, 0, 1)

    def _go_on(self, eaten, ready_s, gone_m, number):
        limits = self._limits
        left = set(range(len(self._fruits))) - eaten - limits.barred
        for order in (o for size in range(len(left) + 1) for o in permutations(left, size)):
            if sum(self._demands[fruit].load for fruit in order) > limits.capacity:
                continue
            now_eaten = eaten | set(order)
            if (order or limits.end) and (last := self._trip(order, ready_s, limits.end)):
                self.outcomes.setdefault(now_eaten, []).append((last[0], gone_m + last[1]))
            if order and number < limits.trips and (trip := self._trip(order, ready_s, None)):
                self._go_on(now_eaten, trip[0] + limits.turnaround_s, gone_m + trip[1], number + 1)

    def _new_trip(self, order, ready_s, end):
        limits, home = self._limits, self._pacman.position
        goals = [end] if end else [home] * limits.returns_home
        home, *goals = (
            Position(lat=base.lat, lon=base.lon, alt=base.alt + limits.lift_m)
            for base in (home, *goals)
        )
        way = [home, *(self._places[fruit] for fruit in order), *goals]
        legs_m = [self._metres(a, b) for a, b in pairwise(way)]
        legs_s = [leg_m / self._pacman.speed for leg_m in (*legs_m, 0)][: len(order) + 1]
        legs_s[0] += limits.climb_s
        legs_s[-1] += limits.climb_s
        dwells_s = [self._fruits[fruit].dwell or 0 for fruit in order]
        if not sum(legs_s) + sum(dwells_s) <= min(limits.max_time_s + SLACK_S, 1e30):
            return None
        # A trip is put off only so far that, after its last wait, it just ends in time.
        tried_s = self._departures_s or sorted(
            [ready_s]
            + [
                opens_s + sum(dwells_s[at:]) + sum(legs_s[at + 1 :]) - limits.max_time_s
                for at, fruit in enumerate(order)
                for opens_s, _ in self._windows[fruit]
            ]
        )
        for departure_s in (time_s for time_s in tried_s if time_s >= ready_s - SLACK_S):
            now_s = departure_s
            for fruit, leg_s, dwell_s in zip(order, legs_s, dwells_s, strict=False):
                now_s += leg_s
                opens = (a for a, b in self._windows[fruit] if now_s <= b + SLACK_S)
                now_s = max(now_s, next(opens, math.inf)) + dwell_s
            if now_s == math.inf:
                return None
            if now_s + legs_s[-1] - departure_s <= limits.max_time_s + SLACK_S:
                return now_s + legs_s[-1], sum(legs_m) + 2 * limits.lift_m
        return None
