"""From games' paths, or a game's and its routes', to everything that is wrong with them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pacroute.errors import (
    MissingExtraError,
    PacrouteError,
    PacrouteWarning,
    UsageError,
    recorded_warnings,
)
from pacroute.files.inputs import read_input
from pacroute.formats.plan_rows import PlanRows
from pacroute.formats.routes import read_routes
from pacroute.model.plan import SECOND_DECIMALS
from pacroute.records.table import every_error
from pacroute.run.batch.finding import Scan, common_folder
from pacroute.run.opening import parse_game
from pacroute.run.settings import InForce, Settings, is_fault_of_a_named_file, note_unused_zones
from pacroute.services import Progress
from pacroute.settings.table import PlanOptions, ReadOptions, Strictness, named
from pacroute.solvers.given import trail_errors, with_idlers
from pacroute.solvers.leftovers import hopeless_fruits
from pacroute.solvers.play import Play, play_problems, prepared


@dataclass
class Findings:
    """The problems, and the figures of whatever could be read, under their `--json` keys."""

    errors: list[PacrouteError] = field(default_factory=list)
    warnings: list[PacrouteWarning] = field(default_factory=list)
    figures: dict[str, float] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            **self.figures,
            "errors": [error.to_dict() for error in self.errors],
            "warnings": [warning.to_dict() for warning in self.warnings],
        }


def check_games(
    arguments: Sequence[str],
    settings: Settings,
    on_game: Callable[[str, Findings], None],
    progress: Progress,
) -> dict[str, Any]:
    """Check the games in files, folders and globs, and return what `--json` prints."""
    scan, entries = Scan(settings), []
    with recorded_warnings(lambda _: None) as recorded:
        games = scan.games(arguments)
        scan.warn_of_idle_tables(games)
    for done, game in enumerate(games):
        progress(f"{done:,} of {len(games):,} games", done / len(games))
        in_force = settings.of_game(game)
        try:
            findings = check_game(game, None, in_force)
        except PacrouteError as error:
            if not (
                isinstance(error, MissingExtraError) or is_fault_of_a_named_file(error, in_force)
            ):
                raise
            findings = Findings([error.at(file=error.file or game)])
        is_plan = [error.code for error in findings.errors] == ["not-a-game"]
        if not (findings.errors and scan.may_pass_over(game, is_plan)):
            entries.append({"input": game, **findings.to_dict()})
            on_game(game, findings)
    failed = sum(bool(entry["errors"]) for entry in entries)
    strictness = settings.of_folder(common_folder(arguments)).group(Strictness)
    own = Findings(*strictness.sort_out(recorded)).to_dict()
    return {"ok": len(entries) - failed, "failed": failed, "files": entries, **own}


def check_game(path: str, routes_path: str | None, in_force: InForce) -> Findings:
    """Routes are judged only against a game that has no error."""
    reading, planning = in_force.group(ReadOptions), in_force.group(PlanOptions)
    note_unused_zones(path, in_force)
    with recorded_warnings(lambda _: None) as recorded:
        findings = _check_files(path, routes_path, reading, planning)
    refused, findings.warnings = in_force.group(Strictness).sort_out(recorded)
    findings.errors += refused
    return findings


def _check_files(
    game_path: str, routes_path: str | None, reading: ReadOptions, planning: PlanOptions
) -> Findings:
    findings = Findings()
    try:
        game = parse_game(read_input(game_path), reading)
        findings.figures.update(pacmans=len(game.pacmans), fruits=len(game.fruits))
        play = prepared(game, planning)
        findings.errors += play_problems(play)
        if not (findings.errors or routes_path or play.terms.is_plain or play.rules.partial):
            findings.errors += hopeless_fruits(play, range(len(game.fruits)))
        if routes_path is not None and not findings.errors:
            _check_routes(routes_path, play, findings)
    except (UsageError, MissingExtraError):
        raise
    except PacrouteError as error:
        findings.errors += every_error(error)
    return findings


def _check_routes(path: str, play: Play, findings: Findings) -> None:
    given = read_input(path)
    try:
        listed, errors = read_routes(PlanRows(given), play.game, play.rules)
    except PacrouteError as error:
        if error.code == "not-routes" or not path.lower().endswith((".csv", ".xlsx", "-")):
            error.message += " 'pacroute export' judges a stop list."
            error.message += f" To check several games, add {named('games')}."
        raise error.at(file=given.file) from None
    trails = [] if errors else with_idlers(play, listed)
    findings.errors += [error.at(file=given.file) for error in errors] or trail_errors(
        play, trails, given.file
    )
    if not findings.errors:
        makespan_s = max(float(trail.waypoints.elapsed_s[-1]) for trail in trails)
        findings.figures["makespan_s"] = round(makespan_s, SECOND_DECIMALS)
