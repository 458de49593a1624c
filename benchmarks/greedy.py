"""The whole `pacroute solve` command against a literal greedy: python benchmarks/greedy.py"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from measure import PACROUTE, measure, print_table
from pyproj import Geod

import pacroute

GEOD = Geod(ellps="WGS84")
PACMANS = 20
LITERAL_FRUITS = 2000


def literal_makespan_s(game: pacroute.Game) -> float:
    """The greedy that measures every Pacman-fruit geodesic at every step, on flat ground."""
    lat, lon, speed, radius = np.array([(p.lat, p.lon, p.speed, p.radius) for p in game.pacmans]).T
    fruit_lat, fruit_lon, clock_s = game.fruits.lat, game.fruits.lon, np.zeros(len(lat))
    while len(fruit_lat):
        pairs = np.broadcast_arrays(lon[:, None], lat[:, None], fruit_lon, fruit_lat)
        azimuth_deg, _, way_m = GEOD.inv(*pairs)
        walk_m = np.maximum(way_m.min(axis=1) - radius, 0)
        who = np.argmin(clock_s + walk_m / speed)
        fruit = way_m[who].argmin()
        lon[who], lat[who], _ = GEOD.fwd(lon[who], lat[who], azimuth_deg[who, fruit], walk_m[who])
        clock_s[who] += walk_m[who] / speed[who]
        fruit_lat, fruit_lon = np.delete(fruit_lat, fruit), np.delete(fruit_lon, fruit)
    return float(clock_s.max())


def generated(folder: Path, fruits: int) -> Path:
    path = folder / f"even_{fruits}.csv"
    measure(*PACROUTE, "generate", "--pacmans", PACMANS, "--fruits", fruits, "-o", path)
    return path


def hard_layouts(even: pacroute.Game) -> dict[str, pacroute.Game]:
    lat, lon, first = even.fruits.lat, even.fruits.lon, even.pacmans[0]
    cluster = np.arange(len(lat)) % 7
    together = [replace(pacman, lat=lat.min(), lon=first.lon) for pacman in even.pacmans]

    def moved(pacmans=even.pacmans, **columns):
        return pacroute.Game(pacmans=pacmans, fruits=even.fruits.replace(**columns))

    return {
        "7 tight clusters": moved(
            lat=lat[cluster] + (lat - lat[0]) / 200, lon=lon[cluster] + (lon - lon[0]) / 200
        ),
        "a line": moved(lon=first.lon),
        "one spot": moved(lat=np.full_like(lat, lat[0]), lon=lon[0]),
        "one start": moved(together),
        "a line, one start, one speed": moved(
            [replace(p, speed=1) for p in together], lon=first.lon
        ),
        "an ocean away": moved(lon=lon - 90),
    }


def main(folder: Path) -> None:
    game = pacroute.read_game(generated(folder, LITERAL_FRUITS))
    started = time.perf_counter()
    makespan_s = literal_makespan_s(game)
    literal_s = time.perf_counter() - started
    if abs(makespan_s - pacroute.solve(game).makespan) > 1e-3:
        raise SystemExit("The literal greedy finds another makespan.")
    print(f"The literal greedy: {literal_s:.1f} s for {LITERAL_FRUITS:,} fruits.\n")

    cases = [
        (f"{fruits:,} to {to.upper()}", fruits, generated(folder, fruits), to)
        for fruits, to in ((10_000, "kml"), (100_000, "kml"), (1_000_000, "csv"))
    ]
    for name, layout in hard_layouts(pacroute.read_game(cases[0][2])).items():
        pacroute.write(layout, folder / f"{name}.csv")
        cases.append((f"10,000 to KML: {name}", 10_000, folder / f"{name}.csv", "kml"))
    rows = []
    for name, fruits, path, to in cases:
        command = *PACROUTE, "solve", path, "-o", folder / f"plan.{to}"
        seconds, peak_mb = measure(*command, repeats=3 if fruits <= 10_000 else 1)
        ratio = literal_s * (fruits / LITERAL_FRUITS) ** 2 / seconds
        rows.append((name, f"{seconds:.1f}", f"{peak_mb:,.0f}", f"{ratio:,.0f}"))
    print_table(("Fruits", "Seconds", "Peak MB", "Times faster than the literal greedy"), rows)

    small = *PACROUTE, "solve", generated(folder, 250), "-o", folder / "plan.kml"
    print(f"\n250 fruits to KML: {measure(*small, repeats=5).seconds:.2f} s.")
    print(f"--help: {measure(*PACROUTE, '--help', repeats=5).seconds:.2f} s.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
