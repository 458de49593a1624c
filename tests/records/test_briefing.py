import pytest

import pacroute
from pacroute.records.briefing import overview
from tests.support.maps import survey_plan, written
from tests.support.tables import read

NAMED = "type,id,name,lat,lon,speed,radius\nP,A,,0,0,1,0\nF,17,Old oak,0,0.001,,\nF,18,,0,0.002,,\n"


@pytest.mark.parametrize("format", ["kml", "gpx", "geojson", "svg"])
def test_an_itinerary_calls_a_stop_by_its_name_or_else_its_id(format):
    text = written(pacroute.solve(read(NAMED)), format, itinerary=True).decode()
    assert ("1. Old oak" in text, "2. 18" in text, "1. 17" in text) == (True, True, False)


def test_the_default_layout_keeps_the_ids():
    assert b"<name>17</name>" in written(pacroute.solve(read(NAMED)), "kml")


def test_no_rule_is_stated_that_the_routes_belie():
    assert overview(pacroute.solve(read(NAMED)))["Dwell"] == "0 s"
    facts = overview(survey_plan())  # one of its fruits has a dwell of its own
    assert (facts["Return home"], "Dwell" in facts) == ("no", False)
