"""Many small games to KML and CSV: a batch, against one job, `solve` for each, and a rerun."""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from measure import PACROUTE, measure, print_table

import pacroute
from pacroute.run.random_game import random_game
from pacroute.settings.table import RandomGameOptions

SOLVE_SAMPLE = 20


def write_games(folder: Path, count: int) -> list[Path]:
    paths = [folder / f"{seed:05}.csv" for seed in range(count)]
    for seed, path in enumerate(paths):
        options = RandomGameOptions(
            pacman_count=2 + seed % 3,
            fruit_count=15 + seed % 11,
            center=pacroute.Position(lat=52.47, lon=13.40),
            speeds=(1, 2, 3),
        )
        pacroute.write(random_game(options, seed), path)
    return paths


def batch_s(games: Path, out: Path, *flags: str) -> float:
    shutil.rmtree(out, ignore_errors=True)
    return measure(*PACROUTE, "batch", games, "--out-dir", out, *flags).seconds


def unchanged_s(games: Path, out: Path) -> float:
    batch_s(games, out, "--incremental")
    return measure(*PACROUTE, "batch", games, "--out-dir", out, "--incremental").seconds


def solve_s(game: Path, out: Path) -> float:
    return measure(*PACROUTE, "solve", game, "-o", out / "a.kml", "-o", out / "a.csv").seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=3, help="the fastest batch counts")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        games, out = Path(scratch, "games"), Path(scratch, "out")
        games.mkdir()
        paths = write_games(games, arguments.games)
        rounds = [
            (batch_s(games, out), batch_s(games, out, "--jobs", "1"), unchanged_s(games, out))
            for _ in range(arguments.repeats)
        ]
        sample_s = [solve_s(path, out) for path in paths[:SOLVE_SAMPLE]]
    parallel_s, serial_s, rerun_s = map(min, zip(*rounds, strict=True))
    seconds = {
        f"`batch`, {os.cpu_count()} cores": parallel_s,
        "`batch --jobs 1`": serial_s,
        "`batch --incremental`, with nothing changed": rerun_s,
        f"`solve` on each, scaled from {len(sample_s)}": sum(sample_s) / len(sample_s) * len(paths),
    }
    print_table(
        (f"{len(paths):,} games of about 20 fruits", "Seconds", "Times the batch's"),
        [(name, f"{took_s:.1f}", f"{took_s / parallel_s:.2f}") for name, took_s in seconds.items()],
    )


if __name__ == "__main__":
    main()
