"""The main job, from a game's path to its outputs, as `solve` and `batch` both do it."""

from dataclasses import dataclass, field

from pacroute.formats.registry import Output
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.run.opening import load_game
from pacroute.run.saving import check_outputs, save
from pacroute.services import Progress, no_progress
from pacroute.settings.table import ReadOptions, SolveOptions, WriteOptions
from pacroute.solvers.solve import SearchInterrupted, plan_game


@dataclass(frozen=True, kw_only=True)
class Job:
    """Read one game, solve it and write it."""

    path: str
    outputs: tuple[Output, ...]
    reading: ReadOptions = field(default_factory=ReadOptions)
    solving: SolveOptions = field(default_factory=SolveOptions)
    writing: WriteOptions = field(default_factory=WriteOptions)


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """A finished job. `interrupted` means that Ctrl-C cut the search short."""

    plan: Plan
    written: list[str]
    interrupted: bool = False


def run_job(job: Job, progress: Progress = no_progress) -> Outcome:
    """Do the job. If it raises, nothing has been written."""
    inputs = [*job.reading.inputs(job.path), *job.writing.inputs()]
    check_outputs(job.outputs, inputs, split=job.writing.split)
    progress("Reading", 0)
    plan, interrupted = best_plan(load_game(job.path, job.reading), job.solving, progress)
    progress("Writing", 0)
    written = save(plan, job.outputs, job.writing, inputs)
    return Outcome(plan=plan, written=written, interrupted=interrupted)


def best_plan(
    game: Game, options: SolveOptions, progress: Progress = no_progress
) -> tuple[Plan, bool]:
    """The game's plan, and whether Ctrl-C cut its search short."""
    try:
        return plan_game(game, options, progress), False
    except SearchInterrupted as interruption:
        return interruption.plan, True
