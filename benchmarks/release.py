"""Whole commands of this install against those of a released one, taking turns in one run."""

import argparse
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from batch import write_games
from measure import PACROUTE, measure, print_table


def commands(folder: Path) -> dict[str, list[object]]:
    for fruits in (250, 1_000, 10_000, 100_000):
        game = ["--pacmans", "10", "--fruits", str(fruits), "-o", folder / f"{fruits}.csv"]
        subprocess.run([*PACROUTE, "generate", *game], check=True)
    (folder / "games").mkdir()
    write_games(folder / "games", 1_000)
    kml, csv = ("-o", folder / "out/plan.kml"), ("-o", folder / "out/plan.csv")
    return {
        "--help": ["--help"],
        "Greedy, 250 fruits to KML": ["solve", folder / "250.csv", *kml],
        "Greedy, 10,000 to KML": ["solve", folder / "10000.csv", *kml],
        "The same, with --itinerary": ["solve", folder / "10000.csv", *kml, "--itinerary"],
        "Greedy, 100,000 to CSV": ["solve", folder / "100000.csv", *csv],
        "Convert 100,000 to CSV": ["convert", folder / "100000.csv", *csv],
        "Search, 1,000 fruits": ["solve", folder / "1000.csv", "--optimize"],
        "Batch of 1,000": ["batch", folder / "games", "--out-dir", folder / "out"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="a virtual environment with all its extras")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    released = [arguments.release / "bin/python", "-m", "pacroute"]
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def seconds(install: list[object], words: list[object]) -> float:
            shutil.rmtree(folder / "out", ignore_errors=True)
            (folder / "out").mkdir()
            return measure(*install, *words).seconds

        for name, words in commands(folder).items():
            # Both layouts are held against the release's default. The first round fills the caches.
            turns = (released, [word for word in words if word != "--itinerary"]), (PACROUTE, words)
            rounds = [[seconds(*turn) for turn in turns] for _ in range(arguments.rounds + 1)]
            then_s, now_s = map(statistics.median, zip(*rounds[1:], strict=True))
            rows.append([name, f"{then_s:.2f}", f"{now_s:.2f}", f"{now_s / then_s:.2f}"])
    print_table(["Work", "Release (s)", "This install (s)", "Ratio"], rows)


if __name__ == "__main__":
    main()
