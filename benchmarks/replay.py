"""The replay in headless Chromium: its size, how soon it opens, and its frame rate.

Every Pacman's list of stops is open while it plays, and the search is for a digit that most
names have. A frame's CPU time is that of all of Chromium's processes, so it includes raster, and
it means something on a busy machine too.

The baseline is the usual way to draw on Leaflet, in the same page: one vector layer for each
route, fruit and Pacman, on Leaflet's own canvas renderer.

    python benchmarks/replay.py
"""

import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from measure import PACROUTE, measure, print_table
from playwright.sync_api import Page, sync_playwright

GAMES = ((10, 1_000), (50, 10_000), (1, 10_000))
VIEWPORT = {"width": 1280, "height": 720}
WATCH_S = 5
NO_HOSTS = "--host-resolver-rules=MAP * ~NOTFOUND"

PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"

FRAME_RATE = """(watch_s) => new Promise((done) => {
    let frames = -1, first_ms;
    const count = (now_ms) => {
        first_ms ??= now_ms;
        frames++;
        if (now_ms - first_ms < 1000 * watch_s) requestAnimationFrame(count);
        else done(1000 * frames / (now_ms - first_ms));
    };
    requestAnimationFrame(count);
})"""

OPEN_LISTS = "all => all.forEach(list => list.open = true)"

PLAY_WITH_LEAFLETS_LAYERS = """async () => {
    const { player } = await import("player/replay.js");
    const { scene: { fruits, routes }, tracks } = player.board;
    const { map, layers } = player.stage;
    for (const { canvas } of Object.values(layers)) canvas.remove();
    const renderer = L.canvas();
    const dot = (at, radius, color) => L.circleMarker(at, { renderer, radius, color }).addTo(map);
    for (const { lat, lon, color } of routes) {
        L.polyline(lat.map((_, i) => [lat[i], lon[i]]), { renderer, color, weight: 1 }).addTo(map);
    }
    const { lat, lon, eater } = fruits;
    const dots = eater.map((by, i) => dot([lat[i], lon[i]], 2, routes[by].color));
    const pacmans = routes.map(({ lat, lon, color }) => dot([lat[0], lon[0]], 8, color));
    const [pace, started_ms] = [document.getElementById("pace").value, performance.now()];
    const frame = () => {
        const time_s = pace * (performance.now() - started_ms) / 1000;
        pacmans.forEach((pacman, i) => pacman.setLatLng(tracks[i].placeAt(time_s)));
        dots.forEach((fruit, i) => fruits.eaten_s[i] < time_s && fruit.remove());
        requestAnimationFrame(frame);
    };
    frame();
}"""


def painted_s(page: Page, step: Callable[[], object]) -> float:
    """From the step's start until a frame is painted."""
    started = time.perf_counter()
    step()
    page.evaluate(PAINTED)
    return time.perf_counter() - started


def cpu_s(page: Page) -> float:
    """What all of the browser's processes have used."""
    session = page.context.browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    session.detach()
    return sum(process["cpuTime"] for process in processes)


def frames(page: Page) -> tuple[float, float]:
    """How many are drawn in a second, and the CPU milliseconds of each."""
    before_s = cpu_s(page)
    rate = page.evaluate(FRAME_RATE, WATCH_S)
    return rate, 1000 * (cpu_s(page) - before_s) / (rate * WATCH_S)


def watch(page: Page, replay: Path) -> tuple[str, ...]:
    search, lists = page.get_by_role("searchbox"), page.locator("#legend details")
    times_s = (
        painted_s(page, lambda: page.goto(replay.as_uri())),
        painted_s(page, lambda: lists.evaluate_all(OPEN_LISTS)),
        painted_s(page, lambda: search.fill("1")),
    )
    search.clear()
    page.locator("#legend .stop").first.scroll_into_view_if_needed()
    page.get_by_role("button", name="Play", exact=True).click()
    ours, ours_ms = frames(page)
    if not page.locator("#transport.playing").count():
        raise SystemExit("The replay was not playing, so its frame rate means nothing.")
    page.goto(replay.as_uri())
    page.evaluate(PLAY_WITH_LEAFLETS_LAYERS)
    baseline, baseline_ms = frames(page)
    rates = f"{ours:.0f}", f"{baseline:.0f}", f"{ours / baseline:.1f}×"
    return *(f"{time_s:.2f}" for time_s in times_s), *rates, f"{ours_ms:.1f}", f"{baseline_ms:.1f}"


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[NO_HOSTS]
        )
        game, replay = Path(folder, "game.csv"), Path(folder, "replay.html")
        for pacmans, fruits in GAMES:
            measure(*PACROUTE, "generate", "--pacmans", pacmans, "--fruits", fruits, "-o", game)
            measure(*PACROUTE, "solve", game, "--tiles", "none", "-o", replay)
            size = f"{replay.stat().st_size / 1e6:.2f}"
            with browser.new_context(viewport=VIEWPORT, offline=True) as context:
                rows.append((pacmans, f"{fruits:,}", size, *watch(context.new_page(), replay)))
    header = ("Pacmans", "Fruits", "File (MB)", "Opens (s)", "Lists open (s)", "Search (s)")
    rates = ("Frames/s", "Leaflet's layers (frames/s)", "Ratio")
    print_table((*header, *rates, "CPU (ms/frame)", "Leaflet's layers (ms/frame)"), rows)


if __name__ == "__main__":
    main()
