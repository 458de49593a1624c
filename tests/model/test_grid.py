from itertools import pairwise

import numpy as np
import pytest
import shapely
from geographiclib.geodesic import Geodesic
from hypothesis import given

from pacroute import PacrouteError, Position
from pacroute.model.grid import Grid, Placement
from tests.support.mazes import fields, read


def placed(is_wall, lat, lon, cell_size_m):
    placement = Placement(origin=Position(lat=lat, lon=lon), cell_size_m=cell_size_m)
    return Grid(is_wall=np.array(is_wall, bool), placement=placement)


def covered(grid):
    middles = grid.frame.positions(np.arange(grid.is_open.size))
    (outline,) = grid.outlines()
    inside = shapely.contains_xy(outline.shape, [(p.lon, p.lat) for p in middles])
    return inside.reshape(grid.is_open.shape)


@given(fields())
def test_the_outline_is_valid_merged_and_covers_exactly_the_walls(field):
    is_wall = field.framed().is_wall
    grid = Grid(is_wall=is_wall)
    tiles = [shapely.box(x, y, x + 1, y + 1) for y, x in np.argwhere(is_wall)]
    shape = grid.outlines()[0].shape
    assert shape.is_valid
    assert len(shape.geoms) == len(shapely.get_parts(shapely.union_all(tiles)))
    assert np.array_equal(covered(grid), is_wall)


def test_a_grid_without_walls_has_no_outline():
    assert not Grid(is_wall=np.zeros((2, 2), bool)).outlines()


def test_thin_walls_lie_between_the_cells():
    grid = read("+--+--+\n|S |  |\n+  +  +\n|    G|\n+--+--+").grid
    a, b, c, _ = ((p.lon, p.lat) for p in grid.frame.positions(range(4)))
    shape = grid.outlines()[0].shape
    assert not covered(grid).any()
    assert shape.intersects(shapely.LineString([a, b]))
    assert not shape.intersects(shapely.LineString([a, c]))


def test_walls_are_cut_at_the_date_line():
    grid = placed([[1, 1, 1, 1], [1, 0, 0, 1]], -17, 179.9998, 10)
    parts = grid.outlines()[0].shape.geoms
    assert sorted(round(part.centroid.x) for part in parts) == [-180, 180]
    assert np.array_equal(covered(grid), grid.is_wall)


@pytest.mark.parametrize(("lat", "lon"), [(0, 0), (52.5, 13.4), (-70, 179.9999), (80, -180)])
def test_cells_have_their_size_and_begin_at_the_origin(lat, lon):
    frame = placed(np.zeros((4, 4)), lat, lon, 7).frame
    first, east, south = middles = frame.positions([0, 1, 4])
    for a, b, metres, azimuth in [
        (first, east, 7, 90),
        (first, south, 7, 180),
        (frame.origin, first, 7 / 2**0.5, 135),
    ]:
        way = Geodesic.WGS84.Inverse(a.lat, a.lon, b.lat, b.lon)
        assert (way["s12"], abs(way["azi1"])) == pytest.approx((metres, azimuth), rel=1e-4)
    assert frame.cells_at([p.lat for p in middles], [p.lon for p in middles]).tolist() == [0, 1, 4]


def test_a_long_corridor_gets_turns_so_that_no_geodesic_leaves_it():
    grid = placed(np.zeros((1, 4000)), 60, 10, 5)
    first, last = grid.frame.positions([0, 3999])
    stops = [first, *grid.corners_of(np.arange(4000)), last]
    for a, b in pairwise(stops):
        line = Geodesic.WGS84.InverseLine(a.lat, a.lon, b.lat, b.lon)
        middle = line.Position(line.s13 / 2)
        assert grid.frame.cells_at(middle["lat2"], middle["lon2"]) >= 0


@pytest.mark.parametrize(("lat", "cell_size_m"), [(90, 5), (-90, 5), (50, 1e5), (0, 1e300)])
def test_a_grid_that_cannot_lie_flat_is_refused(lat, cell_size_m):
    with pytest.raises(PacrouteError, match="--cell-size"):
        placed(np.zeros((10, 10)), lat, 0, cell_size_m).frame.positions([0])


def test_the_default_placement_holds_any_grid():
    frame = Grid(is_wall=np.zeros((1, 5_000_000), bool)).frame
    (last,) = frame.positions([4_999_999])
    assert frame.cells_at(last.lat, last.lon) == 4_999_999
