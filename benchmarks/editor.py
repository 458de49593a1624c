"""Moving a stop in the editor, from the click until the new plan is painted.

The baseline is the other way to change a plan: `pacroute export` of the stop list, to a replay.

    python benchmarks/editor.py
"""

import json
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from measure import PACROUTE, measure, print_table
from playwright.sync_api import Browser, sync_playwright
from replay import NO_HOSTS, VIEWPORT

PACMANS, FRUITS, MOVES = 4, 1_000, 15
CORNER, SIDE_DEG, CROSSINGS = np.array([11.0, 48.0]), 0.05, 70

MOVE_S = """async () => {
    const { player } = await import("editor/main.js");
    const [{ scene }, started_ms] = [player.board, performance.now()];
    document.querySelector("[aria-current] [data-move=down]").click();
    while (player.board.scene === scene) {
        if (performance.now() - started_ms > 20000) throw new Error("The stop did not move.");
        await new Promise(requestAnimationFrame);
    }
    await new Promise(requestAnimationFrame);
    return (performance.now() - started_ms) / 1000;
}"""


def write_town(game: Path, streets: Path) -> None:
    places = CORNER + SIDE_DEG * np.random.default_rng(0).random((FRUITS, 2))
    middle_lon, middle_lat = CORNER + SIDE_DEG / 2
    rows = [
        "Type,id,Lat,Lon,Alt,Speed/Weight,Radius",
        *(f"P,{at},{middle_lat},{middle_lon},0,10,1" for at in range(PACMANS)),
        *(f"F,{at},{lat},{lon},0,1," for at, (lon, lat) in enumerate(places)),
    ]
    game.write_text("\n".join(rows))
    steps = np.linspace(0, SIDE_DEG, CROSSINGS)
    grid = CORNER + np.stack(np.meshgrid(steps, steps), axis=-1)
    lines = [*grid.tolist(), *grid.swapaxes(0, 1).tolist()]
    streets.write_text(json.dumps({"type": "MultiLineString", "coordinates": lines}))


def moves_s(browser: Browser, url: str) -> list[float]:
    with browser.new_context(viewport=VIEWPORT) as context:
        page = context.new_page()
        page.goto(url)
        page.locator("#solve").click()
        page.locator("#legend summary").first.click()
        page.locator(".stop .go").first.click()
        page.wait_for_timeout(1500)  # a person looks for the button
        return [page.evaluate(MOVE_S) for _ in range(MOVES)]


def row(browser: Browser, name: str, game: Path, settings: str) -> tuple[object, ...]:
    stops, replay = game.with_name("stops.csv"), game.with_name("replay.html")
    game.with_name("pacroute.toml").write_text(settings)
    measure(*PACROUTE, "solve", game, "--stops", stops)
    export_s = measure(*PACROUTE, "export", game, stops, "-o", replay).seconds
    command = [*PACROUTE, "edit", game, "--tiles", "none", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as editor:
        try:
            url = next(word for word in editor.stdout.readline().split() if "://" in word)
            times_s = moves_s(browser, url)
        finally:
            editor.terminate()
    median_s = statistics.median(times_s)
    figures = median_s, max(times_s), export_s, median_s / export_s
    return name, *(f"{figure:.2f}" for figure in figures)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[NO_HOSTS + ", EXCLUDE 127.0.0.1"]
        )
        game, streets = Path(folder, "game.csv"), Path(folder, "streets.geojson")
        write_town(game, streets)
        trips, on_streets = 'max-time = "25min"\ntrips = "any"\n', f'streets = "{streets.name}"\n'
        cases = {
            "Open ground": "",
            "Trips of 25 minutes": trips,
            "Streets": on_streets,
            "Streets and trips": trips + on_streets,
        }
        rows = [row(browser, name, game, settings) for name, settings in cases.items()]
    print_table((f"{FRUITS:,} fruits", "A move (s)", "Slowest (s)", "Export (s)", "Ratio"), rows)


if __name__ == "__main__":
    main()
