from dataclasses import replace
from io import BytesIO

import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence

import pacroute
from pacroute import PacrouteWarning
from pacroute.formats.picture import film
from pacroute.formats.picture.gif import write_gif
from tests.support.games import HARD_GAMES, game_of

RED = "#fe0102"


@pytest.fixture
def few_frames(monkeypatch):
    monkeypatch.setattr(film, "_MOVING_FRAMES", 4)


def frames_of(source):
    with Image.open(source) as gif:
        return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]


def is_color(frame, color):
    return np.all(frame == ImageColor.getrgb(color), axis=2)


def eastward():
    return pacroute.solve(game_of([(0, 0, 1)], [(0, 0.004), (0, 0.01)]), colors={"0": RED})


def test_the_pacman_crosses_at_a_steady_pace_and_the_film_pauses_and_loops(tmp_path):
    pacroute.write(eastward(), tmp_path / "a.gif", no_fruit=True)
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.info["loop"] == 0
        durations_ms = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
    assert 4000 < sum(durations_ms) < 10_000
    assert durations_ms[-1] >= 2000
    frames = frames_of(tmp_path / "a.gif")
    row = is_color(frames[-1], RED).sum(axis=1).argmax()
    trails_px = np.array([is_color(frame[row : row + 1], RED).sum() for frame in frames[2:80]])
    assert trails_px == pytest.approx(np.linspace(trails_px[0], trails_px[-1], 78), abs=12)
    assert trails_px[-1] > 600 > 50 > trails_px[0]
    clocks = {frame[:100, 810:].tobytes() for frame in frames}
    assert len(clocks) == 81


@pytest.mark.usefixtures("few_frames")
def test_a_fruit_fades_only_once_it_is_eaten(tmp_path):
    pacroute.write(eastward(), tmp_path / "a.gif")
    frames = frames_of(tmp_path / "a.gif")
    row = is_color(frames[-1], RED).sum(axis=1).argmax()
    middle = 200 + np.flatnonzero(is_color(frames[0], RED)[row, 200:500]).mean().astype(int)
    reds = [int(frame[row + 3, middle, 0]) for frame in frames]  # in the dot, beside the trail
    assert reds[:3] == [254] * 3
    assert reds == sorted(reds, reverse=True)
    assert 50 < reds[-1] < 130


@pytest.mark.usefixtures("few_frames")
@pytest.mark.parametrize("name", sorted(HARD_GAMES.keys() - {"awkward names"}))
def test_hard_games_keep_their_exact_colours(name, tmp_path):
    plan = pacroute.solve(HARD_GAMES[name])
    pacroute.write(plan, tmp_path / "a.gif", theme="light", labels=True)
    last = frames_of(tmp_path / "a.gif")[-1]
    assert tuple(last[0, 0]) == (255, 255, 255)
    on_map = last[:, : np.flatnonzero(~is_color(last, "#ffffff")[-100]).max()]
    assert all(is_color(on_map, route.color).sum() > 100 for route in plan.routes)


@pytest.mark.usefixtures("few_frames")
def test_the_bytes_depend_on_no_setting(tmp_path):
    pacroute.write(eastward(), tmp_path / "a.gif")
    with matplotlib.rc_context({"font.size": 30, "lines.antialiased": False}):
        pacroute.write(eastward(), tmp_path / "b.gif")
    assert (tmp_path / "a.gif").read_bytes() == (tmp_path / "b.gif").read_bytes()


@pytest.mark.usefixtures("few_frames")
@pytest.mark.parametrize("extension", ["gif", "png"])
def test_a_title_that_the_font_lacks_gets_one_warning(extension, tmp_path):
    with pytest.warns(PacrouteWarning, match=f"{extension.upper()}.*title") as warnings:
        pacroute.write(eastward(), tmp_path / f"a.{extension}", title="東京")
    assert len(warnings) == 1


@pytest.mark.usefixtures("few_frames")
@pytest.mark.parametrize("kept_routes", [0, 1])
def test_fruits_left_out_keep_their_colour_to_the_end(kept_routes, tmp_path):
    plan = pacroute.solve(game_of([(0, 0, 1), (0, 0.01, 1)], [(0.003, 0.002), (0, 0.009)]))
    partial = replace(plan, routes=plan.routes[:kept_routes], skipped_fruits=(1,))
    pacroute.write(partial, tmp_path / "a.gif")
    below_legend = frames_of(tmp_path / "a.gif")[-1][170:]
    assert is_color(below_legend, "#ff5a4d").sum() > 50


def test_close_colours_stay_exact_among_thousands():
    exact = ["#000000", "#010101", "#fe0102", "#ff0000"]
    noise = np.random.default_rng(0).integers(0, 256, (3, 60, 60, 3), dtype=np.uint8)
    noise[:, 0, :4] = [ImageColor.getrgb(color) for color in exact]
    stream = BytesIO()
    write_gif([Image.fromarray(each).convert("RGBA") for each in noise], [50] * 3, exact, stream)
    shown = np.array(frames_of(stream))
    assert np.array_equal(shown[:, 0, :4], noise[:, 0, :4])
    assert np.abs(shown - noise.astype(int)).mean() < 15
