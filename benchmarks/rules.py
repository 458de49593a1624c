"""The search under rules against the best known, PyVRP and VROOM. A checker judges each plan.

    python benchmarks/rules.py FOLDER CHECKER [--games ...] [--peers ...] [--seconds 10]

FOLDER holds peers.tsv (file, family, flags, measure, best_known) next to its games. The measure is
`weight` or `makespan_s`. `python CHECKER GAME ROUTES FLAGS` must fail on a broken rule, and
otherwise print the weight and the makespan as its last numbers.
"""

import argparse
import csv
import re
import subprocess
import sys
import tempfile
import warnings
from concurrent.futures import Executor, ProcessPoolExecutor
from itertools import groupby
from multiprocessing import get_context
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from measure import print_table
from rules_peers import PEERS, run_peer

import pacroute
from pacroute.model.rules import Rules

TIE = 2e-5  # the best known makespans have one decimal


class Case(NamedTuple):
    game: Path
    family: str
    flags: list[str]
    is_by_weight: bool
    best_known: float

    @property
    def keywords(self) -> dict[str, bool]:
        return {flag.removeprefix("--").replace("-", "_"): True for flag in self.flags}

    def gap(self, result: float, best: float) -> float:
        """By what share a result is worse than another."""
        return 1 - result / best if self.is_by_weight else result / best - 1


def read_cases(folder: Path) -> list[Case]:
    with (folder / "peers.tsv").open(encoding="utf-8") as file:
        return [
            Case(
                folder / row["file"],
                row["family"],
                row["flags"].split(),
                row["measure"] == "weight",
                float(row["best_known"]),
            )
            for row in csv.DictReader(file, delimiter="\t")
        ]


class Bench:
    def __init__(self, arguments: argparse.Namespace, scratch: Path, pool: Executor) -> None:
        self.arguments, self.scratch, self.pool = arguments, scratch, pool

    def checked(self, case: Case, routes: Path) -> float:
        command = [sys.executable, self.arguments.checker, case.game, routes, *case.flags]
        verdict = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        weight, makespan_s = re.findall(r"\d+\.?\d*", verdict)[-2:]
        return float(weight if case.is_by_weight else makespan_s)

    def results(self, case: Case) -> list[float]:
        """Ours on all cores, and then the peers side by side."""
        seconds, peers = self.arguments.seconds, self.arguments.peers
        routes = [self.scratch / f"{name}.csv" for name in ("pacroute", *peers)]
        game, keywords = pacroute.read_game(case.game), case.keywords
        budget = {"time_limit": seconds, "seed": self.arguments.seed}
        pacroute.write(pacroute.solve(game, optimize=True, **budget, **keywords), routes[0])
        for run in [
            self.pool.submit(run_peer, peer, case.game, Rules(**keywords), seconds, path)
            for peer, path in zip(peers, routes[1:], strict=True)
        ]:
            run.result()
        return [self.checked(case, path) for path in routes]

    def family(self, cases: list[Case]) -> tuple[object, ...]:
        """Print each game's results, and give the family's line of the summary."""
        rows, gaps, lags = [], [], []
        for case in cases:
            results = self.results(case)
            gaps.append([case.gap(result, case.best_known) for result in results])
            lags.append(max(case.gap(results[0], result) for result in results))
            cells = [f"{r:g} ({gap:+.2%})" for r, gap in zip(results, gaps[-1], strict=True)]
            rows.append((case.game.stem, f"{case.best_known:g}", *cells))
            print(*rows[-1], file=sys.stderr)
        print(f"\n### {cases[0].family}\n")
        print_table(("Game", "Best known", "pacroute", *self.arguments.peers), rows)
        ours = [gap[0] for gap in gaps]
        return (
            cases[0].family,
            len(cases),
            *(f"{mean(column):+.2%}" for column in zip(*gaps, strict=True)),
            f"{max(ours):+.2%}",
            sum(gap < -TIE for gap in ours),
            f"{max(lags):.2%}",
        )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("checker", type=Path)
    parser.add_argument("--games", nargs="+", default=[""], help="how their names begin")
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=list(PEERS))
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    warnings.simplefilter("ignore", pacroute.PacrouteWarning)
    cases = [
        case
        for case in read_cases(arguments.folder)
        if case.game.name.startswith(tuple(arguments.games))
    ]
    first = pacroute.read_game(cases[0].game)
    pacroute.solve(first, optimize=True, effort=0.01, **cases[0].keywords)  # compiles
    with (
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(len(PEERS), get_context("spawn")) as pool,
    ):
        bench = Bench(arguments, Path(scratch), pool)
        summary = [bench.family(list(own)) for _, own in groupby(cases, lambda case: case.family)]
    print("\n### Mean gap to the best known\n")
    header = "Family", "Games", "pacroute", *arguments.peers
    print_table((*header, "Our worst", "Best known beaten", "Most behind a peer"), summary)


if __name__ == "__main__":
    main()
