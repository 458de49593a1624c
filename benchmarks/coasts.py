"""Boats among whole coastlines: python benchmarks/coasts.py [LAND GAME...]

Times `pacroute solve --clearance 50` for each game among all of LAND, and then for two games on a
made coast of a million corners. Shapely then says how many legs touch land.

The baseline is the textbook way: Shapely tries a line of sight between each two convex corners. Its
time is extrapolated from a sample of those lines. It keeps no clearance, and it is given only the
land in the box of our routes, which it could not know.
Only our time includes start-up, reading and the routes themselves.
"""

import csv
import json
import subprocess
import sys
import tempfile
import time
from itertools import groupby
from pathlib import Path

import numpy as np
import shapely

CLEARANCE_M = 50
TARGET_S = 20
SAMPLED_LINES = 5_000


def rough_ring(rng, corners, x, y, radius_deg):
    """A star-shaped outline with capes and bays at every scale."""
    waves = np.arange(1, corners // 2 + 1)
    spectrum = np.exp(2j * np.pi * rng.random(len(waves))) * waves**-1.45
    rough = np.fft.irfft(np.append(0, spectrum), corners)
    points = radius_deg * np.exp(
        0.2 * rough / rough.std() + 2j * np.pi * np.arange(corners) / corners
    )
    return np.column_stack((x + points.real, y + points.imag)).round(7)


def make_coast(folder):
    """A mainland of 400,000 corners, and 300 islands of 2,000 each in the games' own waters."""
    rng = np.random.default_rng(1)
    land = [shapely.Polygon(rough_ring(rng, 400_000, 8, 40, 1.2))]
    for cell in range(300):
        x, y = np.array((10, 39.2)) + 0.1 * (np.array(divmod(cell, 20)) + 0.4 * rng.random(2))
        land.append(shapely.Polygon(rough_ring(rng, 2_000, x, y, rng.uniform(0.005, 0.025))))
    features = [{"type": "Feature", "geometry": each.__geo_interface__} for each in land]
    land_file = folder / "million.geojson"
    land_file.write_text(json.dumps({"type": "FeatureCollection", "features": features}))

    spots = rng.uniform((10, 39.2), (11.5, 41.2), (100, 2))
    aground, _ = shapely.STRtree(land).query(shapely.points(spots), "dwithin", 0.002)
    games = {
        "islands": np.delete(spots, aground, axis=0)[:41],
        "round_the_mainland": [(5.6, 40), (11.6, 40)],
    }
    for name, places in games.items():
        rows = [f"{'F' if n else 'P'},{n},{y},{x},0,5,0" for n, (x, y) in enumerate(places)]
        (folder / f"{name}.csv").write_text(
            "\n".join(["Type,id,Lat,Lon,Alt,Speed/Weight,Radius", *rows])
        )
    return land_file, [folder / f"{name}.csv" for name in games]


def legs_of(routes_file):
    with routes_file.open(encoding="utf-8-sig") as stream:
        routes = groupby(csv.DictReader(stream), lambda row: row["pacman_id"])
        lines = [np.array([(row["lon"], row["lat"]) for row in rows], float) for _, rows in routes]
    return shapely.linestrings(np.vstack([np.stack((at[:-1], at[1:]), axis=1) for at in lines]))


def baseline_s(land, legs):
    """Its corners, and the seconds for their lines of sight alone."""
    near = shapely.clip_by_rect(land, *shapely.total_bounds(legs))
    near = shapely.get_parts(near[~shapely.is_empty(near)])
    rings = shapely.get_rings(shapely.orient_polygons(near))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    steps = np.diff(points[:, 0] + 1j * points[:, 1])
    is_convex = ((steps[1:] * steps[:-1].conj()).imag > 0) & (ring[:-2] == ring[2:])
    corners = points[1:-1][is_convex]
    lines = shapely.linestrings(np.random.default_rng(0).choice(corners, (SAMPLED_LINES, 2)))
    obstacles = shapely.multipolygons(near)
    shapely.prepare(obstacles)
    shapely.intersects(obstacles, lines[:100])  # builds the index
    started = time.process_time()
    shapely.intersects(obstacles, lines)
    return len(corners), (time.process_time() - started) / SAMPLED_LINES * len(corners) ** 2 / 2


def measure(land_file, games, folder):
    land = shapely.get_parts(shapely.from_geojson(land_file.read_text()))
    print(f"{land_file.name}: {shapely.get_num_coordinates(land).sum():,} corners")
    for game in games:
        routes = folder / "routes.csv"
        command = ["solve", game, "--zones", land_file, "--clearance", CLEARANCE_M, "-o", routes]
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "pacroute", *map(str, command)],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        seconds, legs = time.perf_counter() - started, legs_of(routes)
        touching = len(set(shapely.STRtree(legs).query(land, "intersects")[1]))
        corners, other_s = baseline_s(land, legs)
        print(
            f"  {game.name}: {seconds:.1f} s (target {TARGET_S} s), {touching} of {len(legs)} legs "
            f"touch land; baseline about {other_s:,.2f} s for {corners:,} corners",
            flush=True,
        )


def main(given):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if given:
            measure(given[0], given[1:], folder)
        measure(*make_coast(folder), folder)


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
