"""`pacroute batch`."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from click import Argument
from click.exceptions import Exit

from pacroute.cli import console
from pacroute.cli.flags import obeying_command
from pacroute.services import counted
from pacroute.settings.table import BatchOptions, GameOptions, ReportOptions, ScanOptions

if TYPE_CHECKING:
    from pacroute.run.settings import Settings


@obeying_command(
    [Argument(["paths"], nargs=-1, required=True)],
    BatchOptions,
    GameOptions,
    ScanOptions,
    ReportOptions,
)
def batch(paths: Sequence[str], settings: "Settings") -> None:
    """Solve many games in parallel. A bad one costs only itself.

    PATHS are files, folders and globs.
    """
    from pacroute.run.batch import run_batch
    from pacroute.run.batch.finding import common_folder

    as_json = console.report_as(settings.of_folder(common_folder(paths)).group(ReportOptions))
    with console.noting(), console.progress_bar() as progress:
        report = run_batch(paths, settings, None, _print_entry, progress)
    console.print_problems(report)
    if as_json:
        console.print_json(report)
    else:
        _print_totals(report)
    if report["failed"] or report["errors"]:
        raise Exit(console.EXIT_BAD_INPUT)


def _status(entry: dict[str, Any]) -> str:
    if "error" in entry:
        return "failed"
    return "differs" if entry.get("outdated") else "skipped" if "unchanged" in entry else "ok"


def _print_entry(entry: dict[str, Any]) -> None:
    from pacroute.run.batch.outdated import makespans

    if "error" in entry:
        detail = entry["error"]["code"]
    else:
        left = f" ({len(entry['leftovers']):,} left out)" if entry.get("leftovers") else ""
        detail = f"{console.sizes(entry)}{left}, makespan {makespans(entry)}"
    console.print_game(entry, _status(entry), detail)


def _print_totals(report: dict[str, Any]) -> None:
    for path in report.get("pruned", ()):
        print(f"deleted {console.printable(path)}")
    counts = Counter(map(_status, report["files"]))
    skipped = f" ({counts['skipped']:,} skipped)" if counts["skipped"] else ""
    totals = f"{report['ok'] - counts['differs']:,} ok{skipped}, {report['failed']:,} failed"
    if counts["differs"]:
        totals += f", {counts['differs']:,} with exports that differ"
    if stale := sum(error["code"] == "stale-output" for error in report["errors"]):
        totals += f"; {counted(stale, 'stale export')}"
    print(f"{counted(len(report['files']), 'game')}: {totals}")
