import pytest

from pacroute.files import xml_nodes
from pacroute.records import maps, pins
from tests.support.maps import LAKE, read, refusal, survey, written


@pytest.mark.parametrize(
    ("module", "name", "needed"),
    [
        (maps, "ROWS", 6),
        (maps, "CORNERS", 9),
        (pins, "COLUMNS", 7),
        (pins, "CELLS", 35),
        (xml_nodes, "OPEN_ELEMENTS", 40),
    ],
)
def test_a_file_is_refused_only_past_a_limit(module, name, needed, monkeypatch):
    data, limit = written(survey(LAKE), "kml"), getattr(module, name)
    monkeypatch.setattr(module, name, limit._replace(most=needed))
    assert read(data, "kml") == survey(LAKE)
    monkeypatch.setattr(module, name, limit._replace(most=needed // 2))
    assert limit.unit in refusal(data, "kml").message


@pytest.mark.parametrize("format", ["geojson", "kml", "kmz", "gpx"])
def test_the_reading_flags_hold_for_every_format(format):
    game = read(
        written(survey(), format), format, pacmans=("Cy=48,11,3,1",), columns={"id": "time"}
    )
    assert (game.pacmans[-1].id, game.fruits[2].id) == ("Cy", "noon")
