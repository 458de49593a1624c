"""What is shown of a large ground."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from pacroute import Position
from pacroute.model import scenery
from pacroute.model.obstacles import Zone, Zones
from pacroute.model.scenery import Scenery
from pacroute.model.streets import Streets
from tests.support.games import game_of
from tests.support.grounds import disc


def with_streets(game, *lines):
    lat, lon = np.concatenate(lines).T
    line_of = np.repeat(range(len(lines)), list(map(len, lines)))
    one_way = np.zeros(len(lines), bool)
    return replace(game, streets=Streets(lat=lat, lon=lon, line_of=line_of, is_one_way=one_way))


def drawn_lines(game, most_edges=100):
    places = Scenery.of(game).streets(most_edges)
    parts = np.split(places, np.flatnonzero(np.isnan(places[:, 0])) + 1)[:-1]
    return [list(map(tuple, part[:-1].tolist())) for part in parts]


def round_zone(*arguments):
    return Zone(outline=[Position(lat=lat, lon=lon) for lon, lat in disc(*arguments)])


@pytest.mark.parametrize(("west", "east"), [(8.0, 8.02), (179.99, -179.99)])
def test_streets_that_pass_are_kept_and_far_ones_are_not(west, east):
    through = [(40.0, west), (60.0, west)]
    leaving = [(50.0, west), (50.0, east), (51.0, east), (52.0, east)]
    far = [(50.0, 100.0), (50.0, 101.0)]
    game = with_streets(game_of([(50, west, 1)], [(50, east)]), through, far, leaving)
    assert drawn_lines(game) == [through, leaving[:3]]


def test_of_too_many_streets_the_nearest_are_kept():
    lines = [[(50 + north * 1e-4, 8.0), (50 + north * 1e-4, 8.001)] for north in (9, 1, 7, 2)]
    game = with_streets(game_of([(50, 8, 1)], [(50, 8.01)]), *lines)
    assert drawn_lines(game, most_edges=2) == [lines[1], lines[3]]


def test_a_fine_coast_is_simplified_only_for_drawing(monkeypatch):
    monkeypatch.setattr(scenery, "_MOST_DRAWN_CORNERS", 300)
    island = round_zone(50, 8, 0.01, 6000)
    game = replace(game_of([(49.98, 8, 1)], [(50.02, 8)]), obstacles=Zones([island]))
    [exact], [drawn] = Scenery.of(game).outlines, Scenery.of(game).drawn_outlines()
    assert exact.shape.equals(island.shape)
    assert shapely.get_num_coordinates(drawn.shape) <= 300
    assert drawn.shape.area == pytest.approx(island.shape.area, rel=1e-3)


def test_bounds_have_no_edge_along_the_date_line():
    corners = [(1, 179), (1, -179), (-1, -179), (-1, 179)]
    field = Zones([], within=[Zone(outline=[Position(lat=lat, lon=lon) for lat, lon in corners])])
    shown = Scenery.of(replace(game_of([(0, 179.5, 1)], [(0, -179.5)]), obstacles=field))
    edges = map(shapely.LineString, shown.edges_of(shown.bounds))
    assert sum(edge.length for edge in edges) == pytest.approx(8, abs=1e-4)


def test_the_edge_of_vast_bounds_has_no_line_where_it_is_cut_off():
    sea = Zones([], within=[round_zone(50, 8, 1, 6000)])
    shown = Scenery.of(replace(game_of([(50.995, 8, 1)], [(50.999, 8)]), obstacles=sea))
    edge = np.concatenate(shown.edges_of(shown.bounds))
    assert np.hypot(*(edge - (8, 50)).T) == pytest.approx(1, abs=1e-6)
    assert shown.frame[0].min() == 50.995
