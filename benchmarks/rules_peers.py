"""PyVRP and VROOM on a game with rules. Weights are prizes or priorities.

Neither has a makespan, nor trips that each have a limit. So each trip is a vehicle, and the trips
are then packed onto the Pacmans, which must be alike.
"""

import math
import time
import warnings
from collections.abc import Callable
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

import numpy as np

import pacroute
from pacroute.model.rules import Rules
from pacroute.settings.table import SolveOptions
from pacroute.solvers.play import playable
from pacroute.solvers.terms import Shift
from pacroute.solvers.timetable import begin_trip, plan_of_trips
from pacroute.terrain.ground import places_of

UNITS_PER_HORIZON = 5e6  # both peers count in integers
PRIZE_IN_LEGS = 10  # what the least weight is worth, in ways from a fruit to its nearest
CAPS = (1.04, 1.01)  # on a trip, over an even share of the work
TOP_PRIORITY = 100

Trips = list[tuple[int, list[int]]]
"""Each one's vehicle and fruits."""


class Problem:
    """The places are the homes, the ends, and the fruits. Travel is rounded up, limits down."""

    def __init__(self, game: pacroute.Game, rules: Rules) -> None:
        self.options = SolveOptions(rules=rules)
        self.game, _, self.terrain, self.terms = playable(game, self.options)
        self.shifts, self.is_partial = self.terms.shifts, rules.partial
        self.has_trips = any(shift.trips > 1 for shift in self.shifts)
        homes = [shift.pacman.position for shift in self.shifts]
        ends = [shift.goal(is_last_trip=True) for shift in self.shifts]
        self.first_fruit = 2 * len(homes)
        places = np.vstack((places_of([*homes, *ends]), game.fruits.places))
        self.metres = self.terrain.matrix_m(places, places)
        self.speeds = sorted({shift.pacman.speed for shift in self.shifts})
        self.horizon_s = max(shift.start_s + shift.max_time_s for shift in self.shifts)
        self.unit_s = self.horizon_s / UNITS_PER_HORIZON

    def vehicles(self) -> list[tuple[int, Shift]]:
        """One for each trip that may be needed, with its Pacman's number."""
        if not self.has_trips:
            return list(enumerate(self.shifts))
        shift, fruits = self.shifts[0], slice(self.first_fruit, None)
        near_m = np.sort(self.metres[fruits, fruits])[:, 1]
        work_s = self.terms.dwell_s.sum() + 2 * near_m.sum() / shift.pacman.speed
        free_s = shift.max_time_s - 2 * self.metres[0, fruits].mean() / shift.pacman.speed
        return [(0, shift)] * (2 + math.ceil(1.2 * work_s / free_s))

    def travel(self, speed: float) -> np.ndarray:
        return np.ceil(self.metres / speed / self.unit_s).astype(np.int64)

    def up(self, seconds: float) -> int:
        return math.ceil(seconds / self.unit_s)

    def down(self, seconds: float) -> int:
        return math.floor(min(seconds, 2 * self.horizon_s) / self.unit_s)

    def window(self, fruit: int) -> tuple[int, int]:
        windows = self.shifts[0].windows
        return self.up(windows.earliest_s[fruit]), self.down(windows.latest_s[fruit])

    def capacity(self, shift: Shift) -> int:
        return int(min(shift.capacity, self.terms.load.sum()))

    def trip_s(self, fruits: list[int]) -> float:
        way = [0, *(self.first_fruit + fruit for fruit in fruits), 0]
        way_m = sum(self.metres[leg] for leg in pairwise(way))
        return way_m / self.speeds[0] + self.terms.dwell_s[fruits].sum()

    def packed(self, trips: Trips) -> list[list[list[int]]]:
        """The longest first, each to the least busy; then swaps that help the busiest."""
        orders: list[list[list[int]]] = [[] for _ in self.shifts]
        if not self.has_trips:
            for pacman, fruits in trips:
                orders[pacman].append(fruits)
            return orders
        costs_s = [self.trip_s(fruits) + self.shifts[0].turnaround_s for _, fruits in trips]
        costs_s += [0.0] * len(orders)  # to swap with nothing is to move
        shares = [[len(trips) + pacman] for pacman in range(len(orders))]

        def busy_s(share: list[int]) -> float:
            return sum(costs_s[trip] for trip in share)

        for trip in sorted(range(len(trips)), key=lambda trip: -costs_s[trip]):
            min(shares, key=busy_s).append(trip)
        while True:
            top = max(shares, key=busy_s)
            swaps = (
                (a, b, other)
                for other in shares
                for a in range(len(top))
                for b in range(len(other))
                if 1e-6 < costs_s[top[a]] - costs_s[other[b]] < busy_s(top) - busy_s(other) - 1e-6
            )
            if not (swap := next(swaps, None)):
                return [[trips[t][1] for t in share if t < len(trips)] for share in shares]
            a, b, other = swap
            top[a], other[b] = other[b], top[a]

    def plan(self, trips: Trips) -> pacroute.Plan:
        walked = []
        for shift, orders in zip(self.shifts, self.packed(trips), strict=True):
            walked.append([begin_trip(shift) for _ in orders])
            for trip, fruits in zip(walked[-1], orders, strict=True):
                for fruit in fruits:
                    trip.eat_from(self.game.fruits.position(fruit), fruit)
        return plan_of_trips(self.game, self.terrain, self.terms, walked, self.options)


def with_pyvrp(problem: Problem, seconds: float) -> Trips:
    """Where there are trips: once freely, and twice under caps that even them out."""
    if not problem.has_trips:
        return _pyvrp_run(problem, problem.vehicles(), math.inf, seconds)
    deadline, team = time.monotonic() + seconds, len(problem.shifts)
    found = [free := _pyvrp_run(problem, problem.vehicles(), math.inf, seconds / 3)]
    count = team * math.ceil(len(free) / team)
    even_s = sum(problem.trip_s(fruits) for _, fruits in free) / count
    for done, cap in enumerate(CAPS):
        own_s = max(0.0, deadline - time.monotonic()) / (len(CAPS) - done)
        found.append(_pyvrp_run(problem, problem.vehicles()[:1] * count, cap * even_s, own_s))
    return min(filter(None, found), key=lambda trips: problem.plan(trips).makespan)


def _pyvrp_run(
    problem: Problem, vehicles: list[tuple[int, Shift]], cap_s: float, seconds: float
) -> Trips:
    import pyvrp
    from pyvrp.exceptions import PenaltyBoundWarning
    from pyvrp.stop import MaxRuntime

    warnings.simplefilter("ignore", PenaltyBoundWarning)
    terms, team, first = problem.terms, len(problem.shifts), problem.first_fruit
    # A kind of Pacman is a profile, in which the fruits that it may not eat are too far away.
    kinds = list(dict.fromkeys((s.pacman.speed, s.may_eat.tobytes()) for s in problem.shifts))
    durations = [problem.travel(speed) for speed, _ in kinds]
    costs = [matrix // 100 for matrix in durations]
    for matrix, (_, may_eat) in zip(durations, kinds, strict=True):
        matrix[:, first + np.flatnonzero(~np.frombuffer(may_eat, bool))] = UNITS_PER_HORIZON
        np.fill_diagonal(matrix, 0)
    prize = PRIZE_IN_LEGS * np.sort(costs[0][first:, first:])[:, 1].mean() / terms.worth.min()
    clients = [
        pyvrp.Client(
            first + fruit,
            delivery=[int(terms.load[fruit])],
            service_duration=problem.up(terms.dwell_s[fruit]),
            tw_early=problem.window(fruit)[0],
            tw_late=problem.window(fruit)[1],
            prize=round(prize * terms.worth[fruit]) * problem.is_partial,
            required=not problem.is_partial,
        )
        for fruit in range(len(terms.worth))
    ]
    alike = list(dict.fromkeys(vehicles))
    types = [
        pyvrp.VehicleType(
            vehicles.count((pacman, shift)),
            capacity=[problem.capacity(shift)],
            start_depot=pacman,
            end_depot=team + pacman,
            tw_early=problem.up(shift.start_s),
            tw_late=problem.down(shift.start_s + min(shift.max_time_s, cap_s)),
            fixed_cost=problem.up(shift.turnaround_s) // 100,
            profile=kinds.index((shift.pacman.speed, shift.may_eat.tobytes())),
        )
        for pacman, shift in alike
    ]
    locations = [pyvrp.Location(0, 0)] * len(problem.metres)
    depots = [pyvrp.Depot(place) for place in range(first)]
    data = pyvrp.ProblemData(locations, clients, depots, types, costs, durations)
    best = pyvrp.solve(data, MaxRuntime(seconds), collect_stats=False).best
    return [
        (alike[route.vehicle_type()][0], [visit.idx for visit in route if visit.is_client()])
        for route in best.routes()
        if best.is_feasible()
    ]


def with_vroom(problem: Problem, seconds: float) -> Trips:
    """At its highest level of exploration. It often stops before its time is up."""
    import vroom

    terms, team, vehicles = problem.terms, len(problem.shifts), problem.vehicles()
    task = vroom.Input()
    for speed in problem.speeds:
        task.set_durations_matrix(str(speed), problem.travel(speed).astype(np.uint32))
    for number, (pacman, shift) in enumerate(vehicles):
        hours = problem.up(shift.start_s), problem.down(shift.start_s + shift.max_time_s)
        # A fruit's skill is the set of those who may eat it.
        skills = {_eaters(problem, fruit) for fruit in np.flatnonzero(shift.may_eat)}
        task.add_vehicle(
            vroom.Vehicle(
                number,
                start=pacman,
                end=team + pacman,
                profile=str(shift.pacman.speed),
                capacity=[problem.capacity(shift)],
                skills=skills,
                time_window=vroom.TimeWindow(*hours),
            )
        )
    per_weight = min(1, TOP_PRIORITY / terms.worth.max())
    for fruit, worth in enumerate(terms.worth):
        task.add_job(
            vroom.Job(
                fruit,
                problem.first_fruit + fruit,
                default_service=problem.up(terms.dwell_s[fruit]),
                delivery=vroom.Amount([int(terms.load[fruit])]),
                skills={_eaters(problem, fruit)},
                priority=round(worth * per_weight) * problem.is_partial,
                time_windows=[vroom.TimeWindow(*problem.window(fruit))],
            )
        )
    steps = task.solve(5, nb_threads=1, timeout=timedelta(seconds=seconds)).routes
    jobs = steps[steps["type"] == "job"].groupby("vehicle_id")["id"]
    return [(vehicles[number][0], fruits.tolist()) for number, fruits in jobs]


def _eaters(problem: Problem, fruit: int) -> int:
    return sum(1 << bit for bit, shift in enumerate(problem.shifts) if shift.may_eat[fruit])


PEERS: dict[str, Callable[[Problem, float], Trips]] = {"PyVRP": with_pyvrp, "VROOM": with_vroom}


def run_peer(peer: str, game: Path, rules: Rules, seconds: float, routes: Path) -> None:
    """Write the routes that a peer finds."""
    warnings.simplefilter("ignore", pacroute.PacrouteWarning)
    problem = Problem(pacroute.read_game(game), rules)
    pacroute.write(problem.plan(PEERS[peer](problem, seconds)), routes)
