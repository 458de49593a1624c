"""PyVRP and OR-Tools on a game. Neither knows a radius, so they choose only who goes where."""

import time
import warnings
from pathlib import Path

import numpy as np

import pacroute
from pacroute.geometry.geodesic import WGS84
from pacroute.model.rules import Rules
from pacroute.settings.table import SolveOptions
from pacroute.solvers.search.kernel.records import points_at, positions_at
from pacroute.solvers.search.polish import taut_points
from pacroute.solvers.timing import Itinerary, assemble_plan
from pacroute.terrain.ground import OpenGround

BISECTIONS = 6
SPAN_COST = 100
UNITS_PER_MAKESPAN = 1e6  # both peers count in integers

Orders = list[list[int]]


class Problem:
    """The places are the homes, the ends of the routes, and the fruits."""

    def __init__(self, game: pacroute.Game, return_home: bool) -> None:
        self.game, self.return_home = game, return_home
        self.speeds = [pacman.speed for pacman in game.pacmans]
        self.first_fruit = 2 * len(self.speeds)
        pieces = [*game.pacmans, *game.pacmans, *game.fruits]
        self.places = np.array([(piece.lat, piece.lon, piece.alt) for piece in pieces])
        lat, lon, alt = self.places.T
        a, b = np.indices((len(pieces), len(pieces)))
        self.metres = np.hypot(WGS84.inv(lon[a], lat[a], lon[b], lat[b])[2], alt[a] - alt[b])
        if not return_home:
            self.metres[:, len(self.speeds) : self.first_fruit] = 0
        greedy = pacroute.solve(game, return_home=return_home)
        self.greedy = [route.fruit_indices.tolist() for route in greedy.routes]

    def makespan_s(self, orders: Orders) -> float:
        """From fruit to fruit, as the peers see it."""
        times_s = []
        for home, (order, speed) in enumerate(zip(orders, self.speeds, strict=True)):
            way = [home, *(self.first_fruit + fruit for fruit in order), home + len(orders)]
            times_s.append(self.metres[way[:-1], way[1:]].sum() / speed)
        return max(times_s)

    def walked(self, orders: Orders) -> pacroute.Plan:
        """Follow the orders through the best touch points, which pacroute's polish finds."""
        itineraries = [Itinerary(pacman) for pacman in self.game.pacmans]
        for home, (itinerary, order) in enumerate(zip(itineraries, orders, strict=True)):
            way = [home, *(self.first_fruit + fruit for fruit in order), home]
            places = self.places[way]
            if order and itinerary.pacman.radius:
                radii_m = np.array([0, *[itinerary.pacman.radius] * len(order), 0])
                is_walked = np.array([True] * len(order) + [self.return_home])
                points = taut_points(points_at(*places.T), radii_m, is_walked)
                places = np.column_stack(positions_at(points))
            for fruit, (lat, lon, alt) in zip(order, places[1:-1].tolist(), strict=True):
                itinerary.eat_from(pacroute.Position(lat=lat, lon=lon, alt=alt), fruit)
        options = SolveOptions(rules=Rules(return_home=self.return_home))
        return assemble_plan(self.game, OpenGround(), itineraries, options)


def with_pyvrp(problem: Problem, seconds: float) -> Orders:
    """Bisect on a cap for each vehicle's distance, scaled by its speed."""
    import pyvrp
    from pyvrp.exceptions import PenaltyBoundWarning
    from pyvrp.stop import MaxRuntime

    warnings.simplefilter("ignore", PenaltyBoundWarning)  # bisection tries caps that nothing meets

    best, count = problem.greedy, len(problem.speeds)
    best_s = problem.makespan_s(best)
    unit_m = best_s * max(problem.speeds) / UNITS_PER_MAKESPAN
    distances = np.round(problem.metres / unit_m).astype(np.int64)
    failed_s, rounds = 0.6 * best_s, BISECTIONS if count > 1 else 1
    deadline = time.monotonic() + seconds
    for left in range(rounds, 0, -1):
        cap_s = (failed_s + best_s) / 2 if count > 1 else best_s
        data = pyvrp.ProblemData(
            locations=[pyvrp.Location(0, 0)] * len(distances),
            clients=[pyvrp.Client(place) for place in range(2 * count, len(distances))],
            depots=[pyvrp.Depot(place) for place in range(2 * count)],
            vehicle_types=[
                pyvrp.VehicleType(
                    start_depot=home,
                    end_depot=count + home,
                    max_distance=int(cap_s * speed / unit_m),
                )
                for home, speed in enumerate(problem.speeds)
            ],
            distance_matrices=[distances],
            duration_matrices=[np.zeros_like(distances)],
        )
        start = [pyvrp.Route(data, order, home) for home, order in enumerate(best) if order]
        stop = MaxRuntime(max(0.0, deadline - time.monotonic()) / left)
        found = pyvrp.solve(
            data, stop, collect_stats=False, initial_solution=pyvrp.Solution(data, start)
        ).best
        orders: Orders = [[] for _ in range(count)]
        for route in found.routes():
            orders[route.vehicle_type()] = [visit.idx for visit in route if visit.is_client()]
        if found.is_complete() and problem.makespan_s(orders) < best_s:
            best, best_s = orders, problem.makespan_s(orders)
        failed_s = min(failed_s, 0.95 * best_s) if found.is_feasible() else cap_s
    return best


def with_ortools(problem: Problem, seconds: float) -> Orders:
    """Guided local search on the span of the routes' times, from the greedy's routes."""
    from ortools.constraint_solver import pywrapcp, routing_enums_pb2

    count, unit_s = len(problem.speeds), problem.makespan_s(problem.greedy) / UNITS_PER_MAKESPAN
    homes, ends = list(range(count)), list(range(count, 2 * count))
    manager = pywrapcp.RoutingIndexManager(len(problem.metres), count, homes, ends)
    model = pywrapcp.RoutingModel(manager)
    transit = {
        speed: model.RegisterTransitMatrix((problem.metres / speed / unit_s).astype(int).tolist())
        for speed in set(problem.speeds)
    }
    for vehicle, speed in enumerate(problem.speeds):
        model.SetArcCostEvaluatorOfVehicle(transit[speed], vehicle)
    transits = [transit[speed] for speed in problem.speeds]
    model.AddDimensionWithVehicleTransits(transits, 0, int(10 * UNITS_PER_MAKESPAN), True, "time")
    model.GetDimensionOrDie("time").SetGlobalSpanCostCoefficient(SPAN_COST)
    settings = pywrapcp.DefaultRoutingSearchParameters()
    settings.local_search_metaheuristic = (
        routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    )
    settings.time_limit.FromMilliseconds(round(1000 * seconds))
    model.CloseModelWithParameters(settings)
    start = [[manager.NodeToIndex(2 * count + f) for f in order] for order in problem.greedy]
    found = model.SolveFromAssignmentWithParameters(
        model.ReadAssignmentFromRoutes(start, True), settings
    )
    if found is None:
        return problem.greedy
    orders: Orders = [[] for _ in range(count)]
    for vehicle, order in enumerate(orders):
        index = model.Start(vehicle)
        while not model.IsEnd(index := found.Value(model.NextVar(index))):
            order.append(manager.IndexToNode(index) - 2 * count)
    return orders


PEERS = {"PyVRP": with_pyvrp, "OR-Tools": with_ortools}


def run_peer(name: str, game: Path, return_home: bool, seconds: float, routes: Path) -> None:
    """Write the peer's routes, or the greedy's if those are faster. Setting up is not timed."""
    problem = Problem(pacroute.read_game(game), return_home)
    plans = map(problem.walked, (PEERS[name](problem, seconds), problem.greedy))
    pacroute.write(min(plans, key=lambda plan: plan.makespan), routes)
