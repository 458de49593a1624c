"""From a game's path, and perhaps its routes', to everything that is wrong with them."""

from dataclasses import dataclass, field

from pacroute.errors import MissingExtraError, PacrouteError, UsageError
from pacroute.files.inputs import read_input
from pacroute.formats.plan_rows import PlanRows
from pacroute.formats.routes import read_routes
from pacroute.model.game import Game
from pacroute.model.plan import SECOND_DECIMALS
from pacroute.model.rules import Rules
from pacroute.records.table import every_error
from pacroute.run.opening import parse_game
from pacroute.settings.table import ReadOptions
from pacroute.solvers.given import trail_errors
from pacroute.solvers.reachability import reachability_problems
from pacroute.solvers.solve import check_playable
from pacroute.terrain import terrain_for
from pacroute.terrain.ground import Terrain


@dataclass
class Findings:
    """The errors, and the figures of whatever could be read, under their `--json` keys."""

    errors: list[PacrouteError] = field(default_factory=list)
    figures: dict[str, float] = field(default_factory=dict)


def check_files(
    game_path: str, routes_path: str | None, reading: ReadOptions, rules: Rules
) -> Findings:
    """Routes are judged only against a game that has no error."""
    findings = Findings()
    try:
        game = parse_game(read_input(game_path), reading)
        findings.figures.update(pacmans=len(game.pacmans), fruits=len(game.fruits))
        check_playable(game)
        terrain = terrain_for(game, rules.clearance)
        findings.errors += reachability_problems(game, terrain, rules)
        if routes_path is not None and not findings.errors:
            _check_routes(routes_path, game, terrain, rules, findings)
    except (UsageError, MissingExtraError):
        raise
    except PacrouteError as error:
        findings.errors += every_error(error)
    return findings


def _check_routes(
    path: str, game: Game, terrain: Terrain, rules: Rules, findings: Findings
) -> None:
    given = read_input(path)
    try:
        trails, errors = read_routes(PlanRows(given), game, rules)
    except PacrouteError as error:
        raise error.at(file=given.file) from None
    findings.errors += [error.at(file=given.file) for error in errors] or trail_errors(
        game, trails, terrain, rules, given.file
    )
    if not findings.errors:
        makespan_s = max(float(trail.waypoints.elapsed_s[-1]) for trail in trails)
        findings.figures["makespan_s"] = round(makespan_s, SECOND_DECIMALS)
