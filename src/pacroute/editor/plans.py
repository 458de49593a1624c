"""The page's plans: those that a solver made, by their keys, and those of an order made by hand."""

import json
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from secrets import token_hex
from threading import Lock

from pacroute.editor.answers import problem_json
from pacroute.editor.uploads import upload_in
from pacroute.errors import PacrouteError
from pacroute.formats.plan_rows import PlanRows, read_visits
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.player.scene import scene_of
from pacroute.records.flatten import Json
from pacroute.run.job import run_job
from pacroute.services import Progress
from pacroute.settings.table import JobOptions, WriteOptions
from pacroute.solvers.orders import Draft, Drafter, Visit

_MOST_PLANS = 8
_PARTS_OF_A_JOB = ("game", "file", "rules", "beside")
_FAULTS_OF_TRIPS = ("trip-too-long", "overloaded", "too-late", "too-many-trips")


class Plans:
    """`job_of` gives a request's game, on its ground and with its team, and its options."""

    def __init__(self, job_of: Callable[[Json], tuple[Game, JobOptions]]) -> None:
        self._job_of = job_of
        self._plans: OrderedDict[str, Plan] = OrderedDict()
        self._drafters: dict[bytes, Drafter] = {}
        self._lock, self._drafting = Lock(), Lock()

    def named_in(self, request: Json) -> Plan:
        """The plan to hand out. An order names its own, so it outlives the server."""
        if "order" in request:
            return self.draft_in(request).sound_plan()
        if (plan := self._plans.get(request["plan"])) is None:
            raise PacrouteError("no-plan", "The server no longer has this plan. Solve again.")
        return plan

    def draft_in(self, request: Json) -> Draft:
        """The plan of a request's order, whatever rules it breaks."""
        with self._drafter_for(request) as drafter:
            return drafter.draft(_visits(drafter.play.game, request))

    def solve(self, request: Json, progress: Progress) -> Json:
        """Solve the game, and keep the plan for downloads."""
        plan = run_job(*self._job_of(request), progress=progress).plan
        key = token_hex(8)
        with self._lock:
            self._plans[key] = plan
            if len(self._plans) > _MOST_PLANS:
                self._plans.popitem(last=False)
        return {"plan": key, "scene": scene_of(plan, WriteOptions()), "summary": plan.summary()}

    def reorder(self, request: Json) -> Json:
        """Time an order as `pacroute export` does, and tell of each rule that it breaks."""
        with self._drafter_for(request) as drafter:
            plan, problems = drafter.draft(_visits(drafter.play.game, request))
        lines = plan.game.source.fruit_line
        on_repeated_trips = {
            lines(fruit)
            for route, shift in zip(plan.routes, drafter.play.terms.shifts, strict=True)
            if problems and shift.trips > 1
            for fruit in route.fruit_indices.tolist()
        }
        broken = [
            problem_json(problem, request)
            | {"may_recut": problem.code in _FAULTS_OF_TRIPS and problem.line in on_repeated_trips}
            for problem in problems
        ]
        return {"scene": scene_of(plan, WriteOptions()), "broken": broken}

    def read_order(self, request: Json) -> Json:
        """The order in a list of stops, which is read as `pacroute export` reads it."""
        stops = upload_in(request["stops"])
        with self._drafter_for(request) as drafter:
            try:
                plan, _ = drafter.draft(read_visits(PlanRows(stops), drafter.play.game))
            except PacrouteError as error:
                raise error.at(file=stops.file) from None
        trips = ([trip.fruit_indices.tolist() for trip in route.trips] for route in plan.routes)
        return {"order": list(trips)}

    @contextmanager
    def _drafter_for(self, request: Json) -> Iterator[Drafter]:
        job = sha256(json.dumps(list(map(request.get, _PARTS_OF_A_JOB))).encode()).digest()
        with self._drafting:  # a terrain learns its ways as it goes
            if job not in self._drafters:
                game, options = self._job_of(request)
                self._drafters = {job: Drafter(game, options.solving)}
            yield self._drafters[job]


def _visits(game: Game, request: Json) -> Iterator[Visit]:
    """`order` has each Pacman's trips, as fruits' indices. Rules divide those of the `recut`."""
    order, ids = request["order"], game.fruits.ids.tolist()
    if len(order) != len(game.pacmans):
        raise PacrouteError("wrong-pacmans", "This order is for another team. Solve again.")
    for index, (pacman, trips) in enumerate(zip(game.pacmans, order, strict=True)):
        for number, fruits in enumerate(trips, 1):
            trip = "" if index in request.get("recut", ()) else str(number)
            for fruit in fruits:
                yield Visit(pacman.id, ids[fruit], game.source.fruit_line(fruit), trip)
