"""Labels and arrows, judged by what matplotlib draws and by Shapely."""

import re

import numpy as np
import pytest
import shapely
from matplotlib.text import Text

import pacroute
from pacroute import Fruit, Game, Pacman
from pacroute.formats.picture.board import Board
from pacroute.formats.picture.canvas import LOOKS, blank_figure
from pacroute.settings.table import WriteOptions
from tests.support.games import HARD_GAMES, game_of


def scattered(count):
    places = np.random.default_rng(count).random((count + 5, 2)) / 100
    pacmans = [Pacman(lat=lat, lon=lon, speed=2) for lat, lon in places[:5]]
    fruits = [
        Fruit(id=f"Åg{'W' * (n % 7)} {n}", lat=lat, lon=lon)
        for n, (lat, lon) in enumerate(places[5:])
    ]
    return pacroute.solve(Game(pacmans=pacmans, fruits=fruits))


def drawn(plan, **options):
    """The board, each label's text and box in points, and all the texts."""
    with blank_figure(LOOKS["dark"]) as figure:
        board = Board(figure, plan, WriteOptions(**options))
        figure.canvas.draw()
        labels = {
            label.get_text(): shapely.box(
                *label.get_bbox_patch().get_window_extent().extents * 72 / figure.dpi
            )
            for label in board.labels
            if isinstance(label, Text)
        }
    return board, labels, [text.get_text() for text in board.ground.axes.texts]


@pytest.mark.parametrize(("count", "at_least"), [(12, 12), (80, 60), (3000, 40)])
def test_labels_keep_off_each_other_the_pacmans_and_the_edge(count, at_least):
    board, labels, texts = drawn(scattered(count), labels=count > 15)
    boxes = np.array(list(labels.values()))
    assert len(boxes) >= at_least
    assert shapely.intersects(boxes[:, None], boxes).sum() == len(boxes)
    assert shapely.distance(boxes[:, None], shapely.points(board.starts_pt)).min() > 7.5
    assert shapely.box(0, 0, *board.ground.size_pt).contains(shapely.union_all(boxes))
    missing = [f"No room for {count - len(boxes):,} of {count:,} names"] * (len(boxes) < count)
    assert [text for text in texts if text.startswith("No room")] == missing


def test_with_room_a_label_is_by_its_own_dot_and_hides_none():
    plan = scattered(25)
    board, labels, _ = drawn(plan, labels=True)
    for dots in board.dots:
        for index, dot in zip(dots.indices, shapely.points(dots.points_pt), strict=True):
            assert labels[plan.game.fruits.ids[index]].distance(dot) < 30
            assert shapely.distance(dot, list(labels.values())).min() > 3.5


def test_fruits_on_one_spot_are_all_named():
    assert set(drawn(pacroute.solve(HARD_GAMES["shared spot"]))[1]) == {"0", "1", "2", "3"}


def test_many_fruits_are_named_only_on_request():
    plan = scattered(20)
    assert not drawn(plan)[1]
    assert not drawn(plan, labels=True, no_fruit=True)[1]
    assert all(label.isdigit() for label in drawn(plan, split=True)[1] or ["none"])
    assert all(re.match(r"\d+\. Åg", name) for name in drawn(plan, split=True, labels=True)[1])


@pytest.mark.parametrize("count", [30, 3000])
def test_every_route_has_arrows_that_point_where_its_pacman_goes(count):
    plan = scattered(count)
    board, _, _ = drawn(plan)
    routes = {route.color: route for route in plan.routes}
    assert {arrow.color for arrow in board.arrows} == set(routes)
    for arrow in board.arrows:
        here, soon = (routes[arrow.color].position_at(arrow.elapsed_s + s) for s in (0, 0.01))
        [at_pt] = board.ground.points_pt(np.array([here.lat]), np.array([here.lon]))
        assert arrow[:2] == pytest.approx(at_pt, abs=0.1)
        way = complex(soon.lon - here.lon, soon.lat - here.lat)
        assert abs(np.angle(way / np.exp(1j * arrow.heading_rad))) < 0.02
    places = shapely.points([arrow[:2] for arrow in board.arrows])
    assert np.sort(shapely.distance(places[:, None], places))[:, 1].min() > 15


def test_a_line_of_tiny_legs_has_a_few_arrows():
    plan = pacroute.solve(game_of([(0, 0, 1)], [(0, n / 1e5) for n in range(1, 500)]))
    assert 3 <= len(drawn(plan, no_fruit=True)[0].arrows) <= 10
