"""`pacroute check`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from click import Argument
from click.exceptions import Exit

from pacroute.cli import console
from pacroute.cli.flags import obeying_command, row
from pacroute.errors import UsageError
from pacroute.model.rules import Rules
from pacroute.services import counted
from pacroute.settings.table import SETTINGS, ReadOptions, ReportOptions, ScanOptions, Strictness

if TYPE_CHECKING:
    from pacroute.run.check import Findings
    from pacroute.run.settings import Settings


@obeying_command(
    [Argument(["paths"], nargs=-1, required=True, metavar="GAME [ROUTES] | --games PATH...")],
    row("games"),
    ScanOptions,
    ReportOptions,
    Strictness,
    Rules,
    *(SETTINGS[name] for name in ("start_time", "time_zone")),
    ReadOptions,
)
def check(paths: Sequence[str], settings: "Settings") -> None:
    """List every problem of a game or of many, or tell whether routes solve a game.

    ROUTES is a routes CSV to judge by the rules given here. One file may be - for standard input.
    With --games, PATHS are files, folders and globs.
    """
    if settings.flags.values.get("games"):
        is_valid = _check_many(paths, settings)
    elif len(paths) > 2:
        raise UsageError("check takes a game and its routes. To check several games, add --games.")
    else:
        is_valid = _check_one(paths[0], paths[1] if paths[1:] else None, settings)
    if not is_valid:
        raise Exit(console.EXIT_BAD_INPUT)


def _check_one(game: str, routes: str | None, settings: "Settings") -> bool:
    from pacroute.run.check import check_game

    console.refuse_shared_input(game, routes)
    in_force = settings.of_game(game)
    as_json = console.report_as(in_force.group(ReportOptions))
    with console.noting(), console.progress_bar() as progress:
        progress("Checking", 0)
        findings = check_game(game, routes, in_force)
    console.print_problems(result := findings.to_dict())
    console.list_game({"input": game, **result}, "failed" if findings.errors else "ok")
    console.print_json(result) if as_json else print(_verdict(findings))
    return not findings.errors


def _check_many(paths: Sequence[str], settings: "Settings") -> bool:
    from pacroute.run.batch.finding import common_folder
    from pacroute.run.check import check_games

    as_json = console.report_as(settings.of_folder(common_folder(paths)).group(ReportOptions))
    with console.noting(), console.progress_bar() as progress:
        report = check_games(paths, settings, _print_game, progress)
    console.print_problems(report)
    if as_json:
        console.print_json(report)
    else:
        games = counted(len(report["files"]), "game")
        print(f"{games}: {report['ok']:,} ok, {report['failed']:,} failed")
    return not (report["failed"] or report["errors"])


def _print_game(game: str, findings: "Findings") -> None:
    entry = {"input": game, **findings.to_dict()}
    if findings.errors:
        console.print_game(entry, "failed", counted(len(findings.errors), "error"))
    else:
        console.print_game(entry, "ok", console.sizes(entry))


def _verdict(findings: "Findings") -> str:
    also = f"; {counted(len(findings.warnings), 'warning')}" if findings.warnings else ""
    if findings.errors:
        return f"Not valid: {counted(len(findings.errors), 'error')}{also}."
    if "makespan_s" in findings.figures:
        return f"The routes solve the game in {findings.figures['makespan_s']:.3f} s{also}."
    return f"The game is valid: {console.sizes(findings.figures)}{also}."
