"""The search against published records, PyVRP and OR-Tools. A separate checker judges each plan.

    python benchmarks/search.py FOLDER CHECKER [--families ...] [--peers ...] [--seconds 10]

`--peers` with no name runs pacroute alone. Ours is the whole command, with its start.

FOLDER holds games/peers.tsv (file, best_seen_s) and benchmarks/best_known.tsv (file, family,
best_known_s), each next to its games. `python CHECKER GAME ROUTES [--return-home]` must fail on a
broken rule, and otherwise print the makespan as its last number.
"""

import argparse
import csv
import re
import subprocess
import sys
import tempfile
from concurrent.futures import Executor, ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from measure import PACROUTE, Cost, measure, print_table
from search_peers import PEERS, run_peer

FAMILIES = ("games", "one-depot", "multi-depot", "close-enough", "large")
LARGE_GAMES = ((10_000, 30), (100_000, 60))  # fruits and seconds
LARGE_PACMANS = 10
TIE = 1e-5  # records have three decimals


class Case(NamedTuple):
    game: Path
    family: str
    record_s: float

    @property
    def return_home(self) -> bool:
        return self.family != "games"


def read_cases(folder: Path) -> list[Case]:
    cases = []
    for table, column in (
        ("games/peers.tsv", "best_seen_s"),
        ("benchmarks/best_known.tsv", "best_known_s"),
    ):
        with (folder / table).open(encoding="utf-8") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                game = (folder / table).parent / row["file"]
                cases.append(Case(game, row.get("family", "games"), float(row[column])))
    return cases


class Bench:
    def __init__(self, arguments: argparse.Namespace, scratch: Path, pool: Executor) -> None:
        self.arguments, self.scratch, self.pool = arguments, scratch, pool

    def checked_s(self, game: Path, routes: Path, return_home: bool = False) -> float:
        command = [sys.executable, self.arguments.checker, game, routes]
        command += ["--return-home"] * return_home
        verdict = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        return float(re.findall(r"\d+\.?\d*", verdict)[-1])

    def makespans_s(self, case: Case) -> tuple[list[float], Cost]:
        """Ours on all cores, and then the peers side by side. Also what our command cost."""
        seconds, peers = self.arguments.seconds, self.arguments.peers
        routes = [self.scratch / f"{name}.csv" for name in ("pacroute", *peers)]
        flags = ["--time-limit", seconds, "--seed", self.arguments.seed]
        flags += ["--return-home"] * case.return_home
        cost = measure(*PACROUTE, "solve", case.game, "-o", routes[0], "--optimize", *flags)
        for run in [
            self.pool.submit(run_peer, peer, case.game, case.return_home, seconds, path)
            for peer, path in zip(peers, routes[1:], strict=True)
        ]:
            run.result()
        return [self.checked_s(case.game, path, case.return_home) for path in routes], cost

    def family(self, cases: list[Case]) -> tuple[object, ...]:
        """Print each game's makespans, and give the family's line of the summary."""
        rows, gaps, costs = [], [], []
        for case in cases:
            makespans_s, cost = self.makespans_s(case)
            costs.append(cost)
            gaps.append([seconds / case.record_s - 1 for seconds in makespans_s])
            cells = [f"{s:.3f} ({gap:+.2%})" for s, gap in zip(makespans_s, gaps[-1], strict=True)]
            rows.append((case.game.stem, f"{case.record_s:.3f}", *cells))
            print(*rows[-1], file=sys.stderr)
        print(f"\n### {cases[0].family}\n")
        print_table(("Game", "Record (s)", "pacroute", *self.arguments.peers), rows)
        ours = [gap[0] for gap in gaps]
        return (
            cases[0].family,
            len(cases),
            *(f"{mean(column):+.2%}" for column in zip(*gaps, strict=True)),
            f"{max(ours):+.2%}",
            sum(gap < -10 * TIE for gap in ours),
            sum(gap[0] > min(gap) + TIE for gap in gaps),
            f"{max(cost.seconds for cost in costs):.1f}",
            f"{max(cost.peak_mb for cost in costs):.0f}",
        )

    def large_games(self) -> None:
        game, routes, rows = self.scratch / "large.csv", self.scratch / "routes.csv", []
        for fruits, limit_s in LARGE_GAMES:
            measure(
                *PACROUTE, "generate", "--pacmans", LARGE_PACMANS, "--fruits", fruits, "-o", game
            )
            solve = *PACROUTE, "solve", game, "-o", routes
            measure(*solve)
            greedy_s = self.checked_s(game, routes)
            cost = measure(*solve, "--optimize", "--time-limit", limit_s)
            found_s = self.checked_s(game, routes)
            saved, spent = f"{1 - found_s / greedy_s:.1%}", f"{cost.seconds:.1f}"
            makespans = f"{greedy_s:,.0f}", f"{found_s:,.0f}"
            rows.append((f"{fruits:,}", limit_s, *makespans, saved, spent, f"{cost.peak_mb:,.0f}"))
        print("\n### large\n")
        header = "Fruits", "Limit (s)", "Greedy (s)", "Search (s)", "Saved", "Whole command (s)"
        print_table((*header, "Peak MB"), rows)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("checker", type=Path)
    parser.add_argument("--families", nargs="+", choices=FAMILIES, default=FAMILIES)
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=list(PEERS))
    parser.add_argument("--every", type=int, default=1, help="take each n-th game of a family")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    cases = read_cases(arguments.folder)
    measure(*PACROUTE, "solve", cases[0].game, "--optimize", "--effort", 0.01)  # compiles
    with (
        tempfile.TemporaryDirectory() as scratch,
        # OR-Tools and PyVRP each get a fresh process, whatever libraries the other loads.
        ProcessPoolExecutor(len(PEERS), get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        bench = Bench(arguments, Path(scratch), pool)
        families = ([case for case in cases if case.family == name] for name in arguments.families)
        summary = [bench.family(family[:: arguments.every]) for family in families if family]
        if summary:
            print("\n### Mean gap to the records\n")
            header = "Family", "Games", "pacroute", *arguments.peers
            ours = "Our worst", "Records beaten", "Behind a peer", "Longest command (s)", "Peak MB"
            print_table((*header, *ours), summary)
        if "large" in arguments.families:
            bench.large_games()


if __name__ == "__main__":
    main()
