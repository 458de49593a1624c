import math

import numpy as np
import pytest
import shapely
from pyproj import Proj

from pacroute import PacrouteError, Position
from pacroute.model.obstacles import Zones
from pacroute.terrain.zones import ZonedGround
from pacroute.terrain.zones.clearance import grown
from tests.support.zones import Field, length_m, polygon


def in_metres(shape, field):
    """On a map that is true to scale around the field."""
    project = Proj(proj="aeqd", lat_0=field.lat, lon_0=field.lon, ellps="WGS84")
    return shapely.transform(shape.segmentize(1e-4), project, interleaved=False)


@pytest.mark.parametrize("field", [Field(0, 0), Field(-45, 179.999), Field(80, 20)])
@pytest.mark.parametrize("margin_m", [0.5, 12, 400])
def test_the_margin_is_never_narrower_than_asked_and_at_most_1_percent_wider(field, margin_m):
    for zone in field.random_zones(np.random.default_rng(1), 4):
        own, wide = (
            in_metres(shape, field).buffer(1e-4) for shape in (zone.shape, grown(zone, margin_m))
        )
        assert wide.contains(own.buffer(margin_m - 0.015))
        assert own.buffer(1.01 * margin_m + 0.015, quad_segs=32).contains(wide)


def test_beside_an_edge_the_margin_is_exact():
    field = Field(50, 8)
    ground = ZonedGround(Zones([field.box(0, 0, 100, 100)]), clearance_m=50)
    way = ground.corners(field.at(-200, 10), field.at(300, 10))
    lowest = min(way, key=lambda turn: turn.lat)
    edge = Position(lat=field.lat, lon=lowest.lon)
    assert length_m((lowest, edge)) == pytest.approx(50, abs=0.002)


@pytest.mark.parametrize(("clearance_m", "is_open"), [(4.9, True), (5.1, False)])
def test_a_clearance_closes_a_gate_of_less_than_twice_its_width(clearance_m, is_open):
    field = Field()
    zones = Zones([field.box(-100, 0, -5, 9), field.box(5, 0, 100, 9)])
    turns = ZonedGround(zones, clearance_m).corners(field.at(0, -20), field.at(0, 30))
    assert (not turns) == is_open


def test_a_cap_on_the_pole_grows_outward():
    cap = polygon((89.9, 0), (89.9, 120), (89.9, -120))
    edge_lat = 89.9 - math.degrees(100 / 6_399_594)  # the radius of curvature at a pole
    assert grown(cap, 100).area == pytest.approx(360 * (90 - edge_lat), rel=1e-5)


@pytest.mark.parametrize("margin_m", [7e6, 1e300])
def test_a_margin_that_reaches_a_pole_is_refused(margin_m):
    with pytest.raises(PacrouteError, match="round zone 'Lake' comes too near a pole"):
        grown(Field().box(0, 0, 9, 9, id="Lake"), margin_m)
