"""Solving a large game to each format, and to KML against a released install, in one run.

python benchmarks/exports.py RELEASE_VENV
"""

import argparse
import tempfile
from contextlib import chdir
from pathlib import Path

from measure import PACROUTE, Cost, measure, print_table

SIZES = (10_000, 100_000)
OUTPUTS = {
    "KML": ("-o", "plan.kml"),
    "No file": (),
    "Itinerary KML": ("-o", "plan.kml", "--itinerary"),
    "Routes CSV": ("-o", "plan.csv"),
    "Stop list": ("--stops", "stops.csv"),
    "GeoJSON": ("-o", "plan.geojson"),
    "GPX": ("-o", "plan.gpx"),
}


def row(name: str, costs: list[Cost], released: list[Cost]) -> tuple[object, ...]:
    small, large = costs
    return (
        name,
        *(text for cost in costs for text in (f"{cost.seconds:.2f}", f"{cost.peak_mb:.0f}")),
        f"{large.seconds / small.seconds:.1f}",
        f"{large.peak_mb / small.peak_mb:.1f}",
        f"{large.seconds / released[-1].seconds:.2f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="a virtual environment")
    # Isolated, so that no PYTHONPATH leads it to this install.
    release = (parser.parse_args().release.absolute() / "bin/python", "-I", "-m", "pacroute")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for size in SIZES:
            measure(*PACROUTE, "generate", "--pacmans", 10, "--fruits", size, "-o", f"{size}.csv")

        def costs(install: tuple[str | Path, ...], name: str) -> list[Cost]:
            words, repeats = OUTPUTS[name], 2 if name == "KML" else 1
            return [measure(*install, "solve", f"{n}.csv", *words, repeats=repeats) for n in SIZES]

        released = costs(release, "KML")
        rows = [row("KML, by the release", released, released)]
        rows += [row(name, costs(PACROUTE, name), released) for name in OUTPUTS]
    sizes = (text for size in SIZES for text in (f"{size:,} fruits (s)", "Peak MB"))
    print_table(("Solve to", *sizes, "Growth in time", "In memory", "Of the release's time"), rows)


if __name__ == "__main__":
    main()
