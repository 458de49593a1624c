import json

import numpy as np
import pandas
import pytest
import shapely
from pyproj import CRS, Transformer

import pacroute
from pacroute import Game, PacrouteError, PacrouteWarning
from tests.support.games import game_of
from tests.support.maps import read, warning_codes
from tests.support.tables import places


def zones_in(crs, *shapes):
    features = [
        {"type": "Feature", "properties": {"type": "zone"}, "geometry": shape.__geo_interface__}
        for shape in shapes
    ]
    member = {"type": "name", "properties": {"name": crs}}
    return json.dumps({"type": "FeatureCollection", "crs": member, "features": features})


@pytest.mark.parametrize(
    ("crs", "rows", "lines"),
    [
        ("EPSG:2435", "500000,3320172", [2]),
        ("EPSG:2435", "500000,2400000\n500000,3320172\n500100,3320172", [3]),  # the first has one
        ("+proj=utm +zone=32 +ellps=intl", "500000,5000000", [2]),
        ("+proj=utm +zone=32 +ellps=intl +towgs84=-87,-98,-121", "500000,5000000", []),
        ("EPSG:27700", "530000,180000", []),
        ("EPSG:4547", "500000,3320172", []),  # no shift is known, but it is a modern datum
        ("ESRI:53009", "1000000,6000000", []),
    ],
)
def test_a_datum_that_is_taken_for_wgs84_gives_a_warning(crs, rows, lines):
    warnings = read(f"x,y\n{rows}", "csv", crs=crs).source.warnings
    assert [(each.code, each.line) for each in warnings] == [("no-datum-shift", n) for n in lines]


def test_so_does_that_of_a_zone():
    text = zones_in("EPSG:2435", shapely.box(500000, 3320000, 500100, 3320100))
    assert warning_codes(read(text, "geojson")) == ["no-datum-shift"]


@pytest.mark.parametrize("crs", ["EPSG:5513", "EPSG:2065"])
@pytest.mark.parametrize("header", ["easting,northing", "x,y", "y,x"])
def test_krovak_gives_prague_whatever_its_axes_are_called(crs, header):
    game = read(f"{header}\n743011.72,1043823.18", "csv", crs=crs)
    assert places(game) == [pytest.approx((50.08, 14.42), abs=1e-4)]
    assert warning_codes(game) == []


def test_other_axes_that_point_south_and_west_are_named():
    assert (
        "south and west" in read("x,y\n100,200", "csv", crs="EPSG:8044").source.warnings[0].message
    )


@pytest.mark.parametrize(
    ("crs", "west", "south"),
    [("EPSG:32632", 600e3, 5370e3), ("EPSG:32660", 815e3, 1800e3), ("EPSG:3031", 30e3, 30e3)],
    ids=["Bavaria", "the date line", "near the pole"],
)
def test_a_long_edge_stays_where_its_system_draws_it(crs, west, south):
    box = shapely.box(west, south, west + 10e3, south + 10e3)
    (zone,) = read(zones_in(crs, box), "geojson").obstacles
    to_degrees = Transformer.from_crs(crs, 4326, always_xy=True).transform
    for inset_m in (0.01, -0.01):
        ring = box.buffer(-inset_m, join_style="mitre").segmentize(37)
        lon, lat = to_degrees(*shapely.get_coordinates(ring).T)
        assert set(shapely.intersects_xy(zone.shape, lon, lat)) == {inset_m > 0}


def test_edges_too_long_to_follow_stay_within_the_limit_and_give_a_warning():
    game = read(zones_in("EPSG:3035", shapely.box(3e6, 2e6, 6e6, 5e6)), "geojson")
    assert warning_codes(game) == ["bent-edge"]
    assert len(game.obstacles[0].outline) < 2600


class Frame(pandas.DataFrame):
    """What pacroute uses of a GeoDataFrame."""

    to_crs = None

    @property
    def crs(self):
        return CRS(self.attrs["crs"])

    @property
    def __geo_interface__(self):
        return shapely.GeometryCollection(list(self.geometry)).__geo_interface__


def frame_of(crs, shape, **cells):
    frame = Frame([{**cells, "geometry": shape}])
    frame.attrs["crs"] = crs
    return frame


@pytest.mark.parametrize("cells", [{}, {"lat": 35.68, "lon": 139.76}])
def test_a_frame_is_read_in_its_own_system(cells):
    tokyo = frame_of(4301, shapely.Point(139.76, 35.68), **cells)
    assert places(Game.from_records(tokyo)) == [pytest.approx((35.68324, 139.75677), abs=1e-5)]
    assert places(Game.from_records(frame_of(32633, shapely.Point(500000, 4982950.4)))) == [
        pytest.approx((45, 15), abs=1e-6)
    ]
    with pytest.warns(PacrouteWarning, match="No shift"):
        Game.from_records(frame_of(2435, shapely.Point(500000, 3320172)))


def test_a_fruit_just_inside_a_frame_s_long_edge_is_in_the_zone():
    crs = "+proj=tmerc +lon_0=11 +datum=WGS84"  # which has no code
    lon, lat = Transformer.from_crs(crs, 4326, always_xy=True).transform(0, 5_380_000 - 0.1)
    zones = frame_of(crs, shapely.box(-5000, 5_370_000, 5000, 5_380_000))
    with pytest.raises(PacrouteError, match="inside"):
        pacroute.solve(game_of([(49, 11, 1)], [(lat, lon)]), zones=zones)


def test_a_named_index_is_a_column():
    table = pandas.DataFrame({"id": ["Oak"], "plot": np.array([702]), "lat": [1.5], "lon": [2.5]})
    for indexed in (table.set_index(["id", "plot"]), table.set_index("id", drop=False)):
        assert Game.from_records(indexed) == Game.from_records(table.to_dict("records"))
