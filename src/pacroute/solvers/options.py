"""How a game is to be solved."""

import math
from dataclasses import dataclass
from datetime import datetime

from pacroute.errors import UsageError
from pacroute.geometry.ranges import Range
from pacroute.model.quantities import DWELL

_CLEARANCE = Range("clearance", "metres, from 0 up", 0)


@dataclass(frozen=True, kw_only=True)
class SolveOptions:
    """The keywords of `pacroute.solve`, which documents them."""

    start_time: datetime | str | None = None
    return_home: bool = False
    dwell: float = 0.0
    clearance: float = 0.0
    skip_unreachable: bool = False
    optimize: bool = False
    effort: float | None = None
    time_limit: float | None = None
    seed: int = 0
    workers: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "dwell", DWELL.checked(self.dwell))
        object.__setattr__(self, "clearance", _CLEARANCE.checked(self.clearance))
        budgets = {"--effort": self.effort, "--time-limit": self.time_limit}
        for flag, budget in budgets.items():
            if budget is not None and not 0 < budget < math.inf:
                raise UsageError(f"{flag} is {budget}. Give a number above 0.")
            if budget is not None and not self.optimize:
                raise UsageError(f"{flag} is a budget for the search. Add --optimize.")
        if None not in budgets.values():
            raise UsageError("--effort and --time-limit are two budgets. Give only one.")
        if self.seed < 0:
            raise UsageError(f"--seed is {self.seed}. Give a whole number from 0 up.")
        if self.workers is not None and self.workers < 1:
            raise UsageError(f"workers is {self.workers}. Give a whole number from 1 up.")
