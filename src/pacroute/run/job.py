"""The one job: from a game to its plan and its outputs.

`solve`, `export`, a batch's workers, the editor and the library all come through `run_job`.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pacroute.errors import PacrouteError, note, warn
from pacroute.files.inputs import read_input
from pacroute.files.outputs import Writer, write_together
from pacroute.formats.mission.flights import refuse_ground_level
from pacroute.formats.plan_rows import PlanRows, read_visits
from pacroute.formats.registry import Output
from pacroute.formats.routes import holds_routes, read_routes
from pacroute.model.game import Game
from pacroute.model.obstacles import bounds_of
from pacroute.model.plan import Plan
from pacroute.run.opening import parse_game, side_inputs, with_ground
from pacroute.run.saving import check_outputs, has_missions, save_files, writers
from pacroute.services import Progress, no_progress
from pacroute.settings.table import JobOptions, SolveOptions, WriteOptions, named
from pacroute.settings.values import InputFile
from pacroute.solvers.given import plan_of_trails
from pacroute.solvers.leftovers import game_of_leftovers
from pacroute.solvers.orders import Visit, plan_of_visits
from pacroute.solvers.solve import SearchInterrupted, plan_game


class Outcome(NamedTuple):
    """A plan, the writer of each of its files, and whether Ctrl-C cut its search short."""

    plan: Plan
    files: list[tuple[str, Writer]]
    interrupted: bool


def run_job(
    game: Game | InputFile,
    options: JobOptions,
    outputs: Sequence[Output] = (),
    progress: Progress = no_progress,
    routes: InputFile | Iterable[Visit] | None = None,
    leftovers: Sequence[Output] = (),
) -> Outcome:
    """Read the game if it is still bytes, and solve it unless `routes` do. It touches no disk."""
    if isinstance(game, InputFile):
        game = parse_game(game, options.reading)
    else:
        game = with_ground(game, options.reading)
    if routes is None and has_missions(outputs):
        refuse_ground_level(game, options.solving.rules)
    try:
        plan, interrupted = _plan(game, options.solving, routes, progress), False
    except SearchInterrupted as interruption:
        plan, interrupted = interruption.plan, True
    files = writers(plan, outputs, options.writing)
    if leftovers:
        files += writers(game_of_leftovers(game, plan), leftovers, WriteOptions())
    return Outcome(plan, files, interrupted)


def solve_file(
    path: str,
    options: JobOptions,
    outputs: Sequence[Output],
    progress: Progress,
    routes_path: str | None = None,
    leftovers: Sequence[Output] = (),
) -> Outcome:
    """The job from paths to files. If it raises, nothing has been written."""
    inputs = [path, routes_path, *side_inputs(options)]
    check_outputs(outputs, inputs, split=options.writing.split)
    check_outputs([*outputs, *leftovers], inputs)
    progress("Reading", 0)
    game, routes = read_input(path), None if routes_path is None else read_input(routes_path)
    outcome = run_job(game, options, outputs, progress, routes, leftovers)
    progress("Writing", 0)
    save_files(outcome.files, outputs, options.writing, inputs)
    return outcome


def convert_file(
    path: str, options: JobOptions, outputs: Sequence[Output], progress: Progress
) -> None:
    """The same without solving."""
    check_outputs(outputs, [path, *side_inputs(options)])
    progress("Reading", 0)
    game = parse_game(read_input(path), options.reading)
    if game.streets:
        note(f"A game's file holds no streets. Give {named('streets')} again when you solve it.")
    if bounds_of(game.obstacles) and any(output.format.read_game for output in outputs):
        message = f"A game's file holds no bounds. Give {named('within')} again when you solve it."
        warn("bounds-dropped", message, game.source.file)
    progress("Writing", 0)
    write_together(writers(game, outputs, options.writing))


def _plan(
    game: Game,
    options: SolveOptions,
    routes: InputFile | Iterable[Visit] | None,
    progress: Progress,
) -> Plan:
    if routes is None:
        return plan_game(game, options, progress)
    if not isinstance(routes, InputFile):
        return plan_of_visits(game, routes, options)
    try:
        rows = PlanRows(routes)
        if not holds_routes(rows):
            return plan_of_visits(game, read_visits(rows, game), options)
        trails, errors = read_routes(rows, game, options.rules)
        for error in errors:
            raise error
        return plan_of_trails(game, trails, options, routes.file)
    except PacrouteError as error:
        raise error.at(file=error.file or routes.file) from None
