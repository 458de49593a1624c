"""How long a user waits for a short search, with an empty cache and later, against a release."""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

from measure import PACROUTE, Cost, measure, print_table

LATER_FRUITS = (100, 1_000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="a virtual environment with the extra `search`")
    parser.add_argument("--rounds", type=int, default=7, help="of the later runs")
    arguments = parser.parse_args()
    installs = {"release": (arguments.release / "bin/python", "-m", "pacroute"), "this": PACROUTE}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for fruits in LATER_FRUITS:
            game = "--pacmans", "5", "--fruits", str(fruits), "-o", folder / f"{fruits}.csv"
            subprocess.run([*PACROUTE, "generate", *game], check=True, stdout=subprocess.DEVNULL)

        def search(install: str, fruits: int) -> Cost:
            program = "env", f"NUMBA_CACHE_DIR={folder / install}", *installs[install]
            words = "solve", folder / f"{fruits}.csv", "-o", folder / "plan.kml"
            return measure(*program, *words, "--optimize", "--effort", 0.01)

        def row(name: str, fruits: int, rounds: int) -> tuple[object, ...]:
            turns = [[search(install, fruits) for install in installs] for _ in range(rounds)]
            then, now = map(statistics.median_low, zip(*turns, strict=True))
            seconds = then.seconds, now.seconds, now.seconds / then.seconds
            peaks = f"{then.peak_mb:.0f}", f"{now.peak_mb:.0f}"
            return name, f"{fruits:,}", *(f"{each:.2f}" for each in seconds), *peaks

        rows = [row("First, with an empty cache", LATER_FRUITS[0], rounds=1)]
        rows += [row("Later", fruits, arguments.rounds) for fruits in LATER_FRUITS]
    times = "Release (s)", "This install (s)", "Ratio"
    print_table(("--effort 0.01", "Fruits", *times, "Release's peak MB", "Peak MB"), rows)


if __name__ == "__main__":
    main()
