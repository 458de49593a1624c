"""Solving for the page, and the latest plans, which it names by their keys."""

from collections import OrderedDict
from collections.abc import Callable
from secrets import token_hex
from threading import Lock

from pacroute.errors import PacrouteError
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.player.scene import scene_of
from pacroute.records.flatten import Json
from pacroute.run.job import run_job
from pacroute.services import Progress
from pacroute.settings.table import JobOptions, WriteOptions

_MOST_PLANS = 8


class Plans:
    """`job_of` gives a request's game, on its ground and with its team, and its options."""

    def __init__(self, job_of: Callable[[Json], tuple[Game, JobOptions]]) -> None:
        self._job_of = job_of
        self._plans: OrderedDict[str, Plan] = OrderedDict()
        self._lock = Lock()

    def __getitem__(self, key: str) -> Plan:
        plan = self._plans.get(key)
        if plan is None:
            raise PacrouteError("no-plan", "The server no longer has this plan. Solve again.")
        return plan

    def solve(self, request: Json, progress: Progress) -> Json:
        """Solve the game, and keep the plan for downloads."""
        plan = run_job(*self._job_of(request), progress=progress).plan
        key = token_hex(8)
        with self._lock:
            self._plans[key] = plan
            if len(self._plans) > _MOST_PLANS:
                self._plans.popitem(last=False)
        return {"plan": key, "scene": scene_of(plan, WriteOptions()), "summary": plan.summary()}
