"""The greedy with rules against the same game without: python benchmarks/greedy_rules.py

It takes the numbers of fruits, Pacmans and repeats, which are 10000 20 3 by default.
"""

import csv
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from measure import PACROUTE, measure, print_table

import pacroute

SIDE_DEG = 0.05  # 5.6 by 3.8 km
SPEED, DWELL_S = 10, 30


Columns = dict[str, object]


def rule_columns(fruits: int, pacmans: int) -> dict[str, tuple[Columns, Columns]]:
    """For each kind of game, the Pacmans' cells and the fruits'."""
    rng = np.random.default_rng(1)
    day_s = max(fruits / pacmans * 100, 3600)
    opens_s = rng.uniform(600, day_s, fruits).round()
    weights = {"Speed/Weight": rng.integers(1, 10, fruits)}
    batteries = {"rule:max_time": 1500, "rule:trips": "any", "rule:turnaround": 300}
    windows = {"rule:earliest": opens_s, "rule:latest": opens_s + day_s // 5}
    vans = {
        "rule:capacity": 40,
        "rule:trips": "any",
        "rule:skills": np.resize(["soil", "water", "soil;water", ""], pacmans),
    }
    loads = {
        "rule:load": rng.integers(0, 6, fruits),
        "rule:needs": rng.choice(["", "", "soil", "water"], fruits),
    }
    return {
        "No rules": ({}, {}),
        "A limit that does not bind": ({"rule:max_time": 1e7}, {}),
        "Batteries of 25 minutes": (batteries, {}),
        "Windows": ({}, windows),
        "Loads and skills": (vans, loads),
        "Everything": (batteries | vans, windows | loads | weights),
        "Too short a shift": ({"rule:max_time": day_s // 4}, weights),
    }


def write_game(path: Path, counts: tuple[int, int], cells: tuple[Columns, Columns]) -> None:
    rng, rows = np.random.default_rng(0), []
    usual = (
        {"Type": "P", "Speed/Weight": SPEED, "Radius": 0},
        {"Type": "F", "Speed/Weight": 1, "Dwell": DWELL_S},
    )
    for count, common, own in zip(counts, usual, cells, strict=True):
        lat, lon = rng.uniform(0, SIDE_DEG, (2, count))
        columns = {"id": np.arange(count), "Lat": 47 + lat, "Lon": 7 + lon, **common, **own}
        lists = (np.broadcast_to(column, count).tolist() for column in columns.values())
        rows += [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0] | rows[-1])
        writer.writeheader()
        writer.writerows(rows)


def solved(game: pacroute.Game) -> tuple[float, int, float]:
    """The CPU seconds of `solve`, the fruits that it left, and its makespan."""
    started = time.process_time()
    plan = pacroute.solve(game, partial=True)
    return time.process_time() - started, len(plan.skipped_fruits), plan.makespan


def command_s(path: Path) -> float:
    """The CPU seconds of the whole command, up to a routes CSV."""
    started = sum(os.times()[2:4])
    measure(*PACROUTE, "solve", path, "--partial", "-o", path.with_name("routes.csv"))
    return sum(os.times()[2:4]) - started


def main(path: Path, fruits: int = 10_000, pacmans: int = 20, repeats: int = 3) -> None:
    rows, plain = [], None
    for name, cells in rule_columns(fruits, pacmans).items():
        write_game(path, (pacmans, fruits), cells)
        game = pacroute.read_game(path)
        solve_s, left, makespan_s = min(solved(game) for _ in range(repeats))
        times_s = solve_s, min(command_s(path) for _ in range(repeats))
        plain = plain or times_s
        costs = (f"{s:.2f} ({s / plain_s:.1f}x)" for s, plain_s in zip(times_s, plain, strict=True))
        rows.append((name, *costs, f"{left:,}", f"{makespan_s:,.0f}"))
    print_table(("Rules", "solve(), CPU s", "Command, CPU s", "Fruits left", "Makespan, s"), rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch, "game.csv"), *map(int, sys.argv[1:]))
