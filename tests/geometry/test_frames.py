import math

import pytest
from geographiclib.geodesic import Geodesic
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Transformer

import pacroute
from pacroute import Point3D, Position
from tests.support.games import positions, reference_distance


@given(positions)
def test_ecef_agrees_with_the_textbook_formula(position):
    squared_eccentricity = Geodesic.WGS84.f * (2 - Geodesic.WGS84.f)
    lat, lon = math.radians(position.lat), math.radians(position.lon)
    normal_m = Geodesic.WGS84.a / math.sqrt(1 - squared_eccentricity * math.sin(lat) ** 2)
    from_axis_m = (normal_m + position.alt) * math.cos(lat)
    north_m = (normal_m * (1 - squared_eccentricity) + position.alt) * math.sin(lat)
    expected = Point3D(from_axis_m * math.cos(lon), from_axis_m * math.sin(lon), north_m)
    assert pacroute.to_ecef(position).distance(expected) < 1e-6
    assert reference_distance(pacroute.from_ecef(expected), position) < 1e-4


@given(positions, positions)
def test_the_enu_vector_agrees_with_projs_topocentric_frame(a, b):
    topocentric = Transformer.from_pipeline(
        "+proj=pipeline +step +proj=cart +ellps=WGS84 +step +proj=topocentric +ellps=WGS84 "
        f"+lat_0={a.lat:.15f} +lon_0={a.lon:.15f} +h_0={a.alt:.9f}"
    )
    vector = pacroute.enu_vector(a, b)
    assert list(vector) == pytest.approx(topocentric.transform(b.lon, b.lat, b.alt), abs=1e-4)
    assert reference_distance(pacroute.add_enu(a, vector), b) < 1e-4


@given(st.floats(-89, 89), st.floats(-180, 180), st.floats(0.01, 359.99))
def test_the_azimuth_of_a_near_point_is_geographiclibs(lat, lon, azimuth_deg):
    end = Geodesic.WGS84.Direct(lat, lon, azimuth_deg, 500)
    bearing = pacroute.azimuth_elevation_distance(
        Position(lat=lat, lon=lon), Position(lat=end["lat2"], lon=end["lon2"])
    )
    assert bearing.azimuth_deg == pytest.approx(azimuth_deg, abs=1e-6)
    assert bearing.distance_m == pytest.approx(500, abs=1e-4)


def test_the_known_bearing():
    bearing = pacroute.azimuth_elevation_distance(
        Position(lat=32.103315, lon=35.209039, alt=670),
        Position(lat=32.106352, lon=35.205225, alt=650),
    )
    assert bearing == pytest.approx((313.23, -2.32, 493.46), rel=0.005)
