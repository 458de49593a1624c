import re
from dataclasses import replace
from datetime import datetime
from types import SimpleNamespace

import matplotlib
import numpy as np
import pytest
import shapely
from lxml import etree
from PIL import Image, ImageColor

import pacroute
from pacroute import Game, Pacman, PacrouteError, PacrouteWarning
from pacroute.model.obstacles import Outline
from tests.support.games import AWKWARD_TEXTS, HARD_GAMES, game_of

SVG = {"s": "http://www.w3.org/2000/svg"}


def svg_of(subject, tmp_path, **options):
    pacroute.write(subject, tmp_path / "picture.svg", **options)
    return etree.parse(tmp_path / "picture.svg")


def texts_of(svg):
    return [text.replace("\u200e", "") for text in svg.xpath("//s:text/text()", namespaces=SVG)]


def points_of(path):
    return np.array(re.findall(r"([\d.]+) ([\d.]+)", path.get("d")), dtype=float)


def pixels_of(color, path):
    return np.all(np.array(Image.open(path).convert("RGB")) == ImageColor.getrgb(color), axis=2)


@pytest.mark.parametrize("name", ["date line", "pole", "altitudes"])
def test_a_route_measured_with_the_scale_bar_has_its_length(name, tmp_path):
    game = HARD_GAMES[name]
    plan = pacroute.solve(replace(game, fruits=game.fruits.replace(alt=0)))
    svg, route = svg_of(plan, tmp_path), plan.routes[0]
    [(number, unit)] = [text.split() for text in texts_of(svg) if re.fullmatch(r"\d+ k?m", text)]
    [bar] = svg.xpath(
        "//s:g[starts-with(@id,'patch')]/s:path[contains(@style,'#e8edf4')]", namespaces=SVG
    )
    line = svg.xpath(f"//s:path[contains(@style,'none; stroke: {route.color}')]", namespaces=SVG)[0]
    metres_per_unit = int(number) * (1000 if unit == "km" else 1) / np.ptp(points_of(bar)[:, 0])
    drawn_m = np.hypot(*np.diff(points_of(line), axis=0).T).sum() * metres_per_unit
    assert drawn_m == pytest.approx(route.distance_m, rel=0.002)


def test_a_png_shows_each_routes_colour(tmp_path):
    plan = pacroute.solve(HARD_GAMES["oceans"])
    pacroute.write(plan, tmp_path / "plan.png")
    assert all(pixels_of(route.color, tmp_path / "plan.png").sum() > 500 for route in plan.routes)


def test_users_text_stays_text_in_the_legend(tmp_path):
    names = ["<b>&", "$x^2$", "_hidden", "פקמן"]
    game = Game(pacmans=[Pacman(id=name, lat=0, lon=0, speed=2) for name in names])
    assert {f"{name}: 2 m/s" for name in names} <= set(texts_of(svg_of(game, tmp_path)))


def test_characters_that_the_font_lacks_get_one_warning(tmp_path):
    with pytest.warns(PacrouteWarning, match="svg") as warnings:
        pacroute.write(Game(pacmans=[Pacman(id="東京", lat=0, lon=0, speed=2)]), tmp_path / "a.png")
    assert len(warnings) == 1


def test_an_obstacles_hole_stays_open(tmp_path):
    outer, hole = shapely.box(0, 0, 0.03, 0.03), shapely.box(0.01, 0.01, 0.02, 0.02)
    outline = Outline(
        "Moat", shapely.MultiPolygon([(outer.exterior.coords, [hole.exterior.coords])])
    )
    moats = SimpleNamespace(title="Moats", color="#0000ff", opacity=1, outlines=lambda: [outline])
    pacroute.write(replace(game_of([(0, 0, 1)], []), obstacles=moats), tmp_path / "game.png")
    blue = pixels_of("#0000ff", tmp_path / "game.png")
    side_px = blue.sum(axis=0).max()
    assert blue.sum() / side_px**2 == pytest.approx(8 / 9, abs=0.02)


@pytest.mark.parametrize("extension", ["png", "svg"])
def test_the_bytes_depend_on_no_setting_and_hold_no_version(extension, tmp_path):
    plan = pacroute.solve(HARD_GAMES["pole"])
    first, second = tmp_path / f"a.{extension}", tmp_path / f"b.{extension}"
    pacroute.write(plan, first, labels=True, title="Pole")
    with matplotlib.rc_context({"font.size": 30, "axes.grid": True}):
        pacroute.write(plan, second, labels=True, title="Pole")
    assert first.read_bytes() == second.read_bytes()
    assert b"atplotlib v" not in first.read_bytes()


def test_an_empty_game_is_refused(tmp_path):
    with pytest.raises(PacrouteError, match="nothing to draw"):
        pacroute.write(Game(), tmp_path / "game.png")


def test_a_title_heads_the_totals_and_the_times(tmp_path):
    start = datetime.fromisoformat("2030-06-01T23:59+02:00")
    plan = pacroute.solve(game_of([(0, 0, 1)], [(0, 0.001)]), start_time=start)  # 111.3 m
    svg = svg_of(plan, tmp_path, title="Night shift")
    times = "2030-06-01 23:59:00 UTC+02:00 to 2030-06-02 00:00:51 UTC+02:00"
    tops = {text.text: float(text.get("y")) for text in svg.xpath("//s:text[@y]", namespaces=SVG)}
    assert tops["Night shift"] < tops["1 fruit in 1 min 51 s"] < tops[times]


def test_with_no_start_time_no_day_is_shown(tmp_path):
    plan = pacroute.solve(HARD_GAMES["pole"])
    assert not [text for text in texts_of(svg_of(plan, tmp_path)) if "2000" in text]


@pytest.mark.parametrize("title", ["many words " * 200, "W" * 2000])
def test_a_long_title_takes_two_lines_and_no_more_width(title, tmp_path):
    pacroute.write(HARD_GAMES["pole"], tmp_path / "short.png", title="Short")
    pacroute.write(HARD_GAMES["pole"], tmp_path / "long.png", title=title)
    with Image.open(tmp_path / "short.png") as short, Image.open(tmp_path / "long.png") as long:
        assert long.width == short.width
        assert 20 < long.height - short.height < 50


def test_awkward_titles_and_labels_stay_text(tmp_path):
    plan = pacroute.solve(HARD_GAMES["awkward names"])
    texts = texts_of(svg_of(plan, tmp_path, title="$x^2$ <i>\a \u202eab"))
    assert {"$x^2$ <i>_x0007_ ab", *(" ".join(text.split()) for text in AWKWARD_TEXTS)} <= {*texts}


@pytest.mark.parametrize(
    ("theme", "color"),
    [("dark", "#000000"), ("dark", "#000080"), ("light", "#fffffe"), ("light", "#ffff00")],
)
def test_a_colour_like_the_ground_is_kept_and_still_shows(theme, color, tmp_path):
    plan = pacroute.solve(game_of([(0, 0, 1)], [(0, 0.01)]), colors={"0": color})
    pacroute.write(plan, tmp_path / "plan.png", theme=theme)
    exact = pixels_of(color, tmp_path / "plan.png")
    row = exact.sum(axis=1).argmax()
    assert exact[row].sum() > 600
    grey = np.array(Image.open(tmp_path / "plan.png").convert("L"), dtype=int)
    across = grey[row - 8 : row + 9, exact[row]]
    assert (across[0].mean() > 200) == (theme == "light")
    assert np.median(np.abs(across - across[0]).max(axis=0)) > 60
