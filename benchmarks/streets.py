"""Routes on streets: the search against PyVRP, the greedy on an extract, and a huge network.

    python benchmarks/streets.py FOLDER CHECKER [--parts search extract huge] [--seconds 10]

FOLDER holds peers.tsv (game, lines, mode, greedy_s, pyvrp_s) next to its games, their layers of
lines and one extract, *.osm.pbf. `python CHECKER GAME ROUTES LINES --return-home` must fail on a
route that leaves the lines or takes a detour, and otherwise print the makespan as its last number.
"""

import argparse
import csv
import json
import re
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from measure import PACROUTE, measure, print_table
from pyproj import Geod

import pacroute

HUGE_SIDE = 708  # crossings, with 1,001,112 edges between them
HUGE_FRUITS, HUGE_PACMANS = 1000, 10
BLOCK_DEG = np.array([6e-4, 4e-4])
CORNER = np.array([11.0, 48.0])


class Case(NamedTuple):
    game: Path
    lines: Path
    mode: str
    pyvrp_s: float

    def read(self, streets: Path) -> pacroute.Game:
        return pacroute.read_game(self.game, streets=streets, mode=self.mode)


def read_cases(folder: Path) -> list[Case]:
    with (folder / "peers.tsv").open(encoding="utf-8") as file:
        return [
            Case(folder / row["game"], folder / row["lines"], row["mode"], float(row["pyvrp_s"]))
            for row in csv.DictReader(file, delimiter="\t")
        ]


def checked_s(plan: pacroute.Plan, case: Case, checker: Path, scratch: Path) -> float:
    pacroute.write(plan, routes := scratch / "routes.csv")
    command = [sys.executable, checker, case.game, routes, case.lines, "--return-home"]
    verdict = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return float(re.findall(r"\d+\.?\d*", verdict)[-1])


def search(arguments: argparse.Namespace, scratch: Path) -> None:
    cases, rows, gaps = read_cases(arguments.folder), [], []
    pacroute.solve(cases[0].read(cases[0].lines), optimize=True, effort=0.01)  # compiles
    for case in cases:
        game = case.read(case.lines)
        budget = {"optimize": True, "time_limit": arguments.seconds, "seed": arguments.seed}
        greedy_s, found_s = (
            checked_s(
                pacroute.solve(game, return_home=True, **how), case, arguments.checker, scratch
            )
            for how in ({}, budget)
        )
        gaps.append(found_s / case.pyvrp_s - 1)
        makespans = (f"{each_s:.1f}" for each_s in (greedy_s, found_s, case.pyvrp_s))
        rows.append((case.game.stem, *makespans, f"{gaps[-1]:+.2%}"))
    rows.append(("Mean", "", "", "", f"{mean(gaps):+.2%}"))
    print_table(("Game", "Greedy, s", "Search, s", "PyVRP, s", "Against PyVRP"), rows)


def extract(arguments: argparse.Namespace, scratch: Path) -> None:
    """The whole command, from its start to the routes CSV."""
    streets, rows = next(arguments.folder.glob("*.osm.pbf")), []
    for case in read_cases(arguments.folder):
        flags = ["--streets", streets, "--mode", case.mode, "--return-home"]
        cost = solve(case.game, *flags, "-o", scratch / "routes.csv")
        on_extract_s, on_lines_s = (
            pacroute.solve(case.read(file), return_home=True).makespan
            for file in (streets, case.lines)
        )
        rows.append((case.game.stem, *cost, f"{on_extract_s / on_lines_s - 1:+.1%}"))
    print_table(("Greedy on the extract", "Time", "Memory", "Makespan against the lines'"), rows)


def huge(arguments: argparse.Namespace, scratch: Path) -> None:
    """A town of uneven blocks, in which every third street is one way."""
    random = np.random.default_rng(arguments.seed)
    steps = np.stack(np.meshgrid(*[np.arange(HUGE_SIDE)] * 2), axis=-1)
    crossings = (CORNER + BLOCK_DEG * (steps + random.uniform(-0.3, 0.3, steps.shape))).round(7)
    streets = [*crossings, *crossings.swapaxes(0, 1)]
    lines = [(each[:: -1 if n % 2 else 1].tolist(), n % 3 == 1) for n, each in enumerate(streets)]
    features = [
        {
            "type": "Feature",
            "properties": {"oneway": "yes" if is_one_way else "no"},
            "geometry": {"type": "LineString", "coordinates": points},
        }
        for points, is_one_way in lines
    ]
    layer, game, routes = (scratch / name for name in ("town.geojson", "game.csv", "routes.csv"))
    layer.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    places = CORNER + BLOCK_DEG * random.uniform(0, HUGE_SIDE, (HUGE_PACMANS + HUGE_FRUITS, 2))
    cells = ["P,10,0"] * HUGE_PACMANS + ["F,,"] * HUGE_FRUITS
    rows = (f"{lon:.7f},{lat:.7f},{own}" for (lon, lat), own in zip(places, cells, strict=True))
    game.write_text("\n".join(["lon,lat,type,speed,radius", *rows]))
    cost = solve(game, "--streets", layer, "--mode", "drive", "--return-home", "-o", routes)
    edges = sum(len(points) - 1 for points, _ in lines)
    header = "Edges", "Fruits", "Time", "Memory", "networkx: the graph", "networkx: the same ways"
    print_table(header, [(f"{edges:,}", f"{HUGE_FRUITS:,}", *cost, *by_networkx(lines, routes))])


def by_networkx(lines: list[tuple[list[list[float]], bool]], routes: Path) -> tuple[str, str]:
    """It is told the plan's legs, from their first crossing to their last, and chooses none."""
    import networkx as nx

    started_s, graph, earth = time.perf_counter(), nx.DiGraph(), Geod(ellps="WGS84")
    for points, is_one_way in lines:
        lengths_m = earth.line_lengths(*zip(*points, strict=True))
        for (a, b), metres in zip(pairwise(map(tuple, points)), lengths_m, strict=True):
            graph.add_edges_from([(a, b), (b, a)][: 2 - is_one_way], weight=metres)
    built_s, searched_s = time.perf_counter() - started_s, 0.0
    with routes.open(encoding="utf-8-sig") as file:
        leg = []
        for row in csv.DictReader(file):
            if row["event"] != "turn":
                if leg:
                    started_s = time.perf_counter()
                    metres, _ = nx.bidirectional_dijkstra(graph, leg[0][0], leg[-1][0])
                    searched_s += time.perf_counter() - started_s
                    assert abs(leg[-1][1] - leg[0][1] - metres) < 0.01, "a leg is not the shortest"
                leg = []
            elif (point := (float(row["lon"]), float(row["lat"]))) in graph:
                leg.append((point, float(row["distance_m"])))
    return f"{built_s:.1f} s", f"{searched_s:.1f} s"


def solve(*arguments: str | Path) -> tuple[str, str]:
    """The time and the memory of the command."""
    cost = measure(*PACROUTE, "solve", *arguments)
    return f"{cost.seconds:.1f} s", f"{cost.peak_mb:,.0f} MB"


PARTS = {"search": search, "extract": extract, "huge": huge}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("checker", type=Path)
    parser.add_argument("--parts", nargs="+", choices=list(PARTS), default=list(PARTS))
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in arguments.parts:
            PARTS[part](arguments, Path(scratch))
            print()


if __name__ == "__main__":
    main()
