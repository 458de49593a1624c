import pytest
from geographiclib.geodesic import Geodesic

from pacroute import Map, PacrouteError, Position

NORTH_WEST, SOUTH_EAST = (
    Position(lat=32.105848, lon=35.202429),
    Position(lat=32.101951, lon=35.212541),
)
CAMPUS = Map(width=1433, height=642, top_left=NORTH_WEST, bottom_right=SOUTH_EAST)


def test_the_known_pixel_there_and_back():
    pixel = CAMPUS.to_pixel(Position(lat=32.1045513, lon=35.2035022))
    assert pixel == pytest.approx((152.1, 213.6), abs=0.05)
    back = CAMPUS.to_position(pixel)
    assert (back.lat, back.lon) == pytest.approx((32.1045513, 35.2035022), abs=1e-10)


def test_distance_and_angle_are_those_on_the_ground():
    line = Geodesic.WGS84.Inverse(NORTH_WEST.lat, NORTH_WEST.lon, SOUTH_EAST.lat, SOUTH_EAST.lon)
    assert CAMPUS.distance_m((0, 0), (1433, 642)) == pytest.approx(line["s12"])
    assert CAMPUS.angle_deg((0, 0), (1433, 642)) == pytest.approx(line["azi1"])


def test_a_map_may_span_the_date_line():
    corners = {"top_left": Position(lat=1, lon=179), "bottom_right": Position(lat=-1, lon=-179)}
    fiji = Map(width=200, height=100, **corners)
    assert fiji.to_pixel(Position(lat=0, lon=-179.5)) == (150, 50)
    assert fiji.to_position((150, 50)) == Position(lat=0, lon=-179.5)


@pytest.mark.parametrize("wrong", [{"width": 0}, {"top_left": SOUTH_EAST}])
def test_an_empty_map_is_refused(wrong):
    with pytest.raises(PacrouteError, match="map"):
        Map(**{**vars(CAMPUS), **wrong})
