import json

import pytest

import pacroute
from pacroute.files import xml_nodes, xml_tags
from pacroute.formats import geojson
from pacroute.model.obstacles import Zone
from pacroute.records import maps, pins
from tests.support.maps import LAKE, read, refusal, ring, survey, warning_codes, written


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


def with_second_place(format, inside):
    """Oak, and on line 2 Elm, which holds `inside` in place of a position."""
    if format == "gpx":
        oak = '<wpt lat="2" lon="1"><name>Oak</name></wpt>'
        return f"<gpx>{oak}\n<wpt {inside}><name>Elm</name></wpt></gpx>"
    if format == "kml":
        oak = f"<Placemark><name>Oak</name>{kml_point('1,2')}</Placemark>"
        return f"<kml>{oak}\n<Placemark><name>Elm</name>{inside}</Placemark></kml>"
    return "\n".join(
        json.dumps(
            {
                "type": "Feature",
                "properties": {"name": name},
                "geometry": {"type": kind, "coordinates": coordinates},
            }
        )
        for name, (kind, coordinates) in (("Oak", ("Point", [1, 2])), ("Elm", inside))
    )


def kml_point(text):
    return f"<Point><coordinates>{text}</coordinates></Point>"


EMPTY = [
    ("kml", "<Point/>"),
    ("kml", kml_point(" \n")),
    ("kml", kml_point(",,0")),
    ("kml", kml_point("nan,nan")),
    ("kml", "<Polygon/>"),
    ("kml", "<Polygon><outerBoundaryIs><LinearRing/></outerBoundaryIs></Polygon>"),
    ("kml", "<MultiGeometry><Point/></MultiGeometry>"),
    ("geojson", ("Point", None)),
    ("geojson", ("Point", [None, None])),
    ("geojson", ("Point", [float("nan")] * 2)),
    ("geojson", ("MultiPoint", [[]])),
    ("geojson", ("Polygon", [[]])),
    ("geojson", ("MultiPolygon", [[[]], []])),
    ("gpx", 'lat="" lon=""'),
]
INCOMPLETE = [
    ("kml", "<address>1 Mill Lane</address>"),
    ("kml", kml_point("11.2,")),
    ("kml", kml_point(",48.5,0")),
    ("geojson", ("Point", [11.2, None])),
    ("gpx", 'lat="48.5"'),
]


@pytest.mark.parametrize(("format", "inside"), EMPTY, ids=str)
def test_an_empty_geometry_is_left_out_with_a_warning(format, inside):
    game = read(with_second_place(format, inside), format)
    assert [fruit.id for fruit in game.fruits] == ["Oak"]
    assert [(each.code, each.line) for each in game.source.warnings] == [("ignored-feature", 2)]


@pytest.mark.parametrize(("format", "inside"), INCOMPLETE, ids=str)
def test_a_place_with_no_whole_position_is_refused_with_the_way_out(format, inside):
    error = refusal(with_second_place(format, inside), format)
    assert (error.code, error.line) == ("missing-value", 2)
    assert "skip_incomplete" in error.message


@pytest.mark.parametrize(("format", "inside"), INCOMPLETE + EMPTY[::6], ids=str)
def test_such_a_place_can_be_skipped_and_is_then_named(format, inside):
    game = read(with_second_place(format, inside), format, skip_incomplete=True)
    assert [(fruit.id, fruit.lat, fruit.lon) for fruit in game.fruits] == [("Oak", 2, 1)]
    assert warning_codes(game) == ["skipped-rows"]
    assert "'Elm' (line 2)" in game.source.warnings[0].message


@pytest.mark.parametrize("name", ["game.kml", "game.kmz", "game.geojson"])
def test_an_outline_round_the_pins_can_be_ignored_while_a_zones_file_counts(cli, name):
    outline = Zone(id="Study area", outline=ring((11, 48), (12, 48), (12, 49), (11, 49)))
    pacroute.write(survey(outline), name)
    pacroute.write(pacroute.Game(obstacles=survey(LAKE).obstacles), "lake.kml")
    assert "--ignore-polygons" in cli("solve", name).err
    assert cli("solve", name, "--ignore-polygons", "--strict").code == 0
    assert pacroute.read_game(name, ignore_polygons=True, zones="lake.kml") == survey(LAKE)
    with pytest.raises(pacroute.PacrouteError, match="only 1 polygon"):
        pacroute.read_game("lake.kml", ignore_polygons=True)


@pytest.mark.parametrize("format", ["geojson", "kml", "kmz", "gpx"])
def test_our_own_empty_game_opens(format):
    assert read(written(pacroute.Game(), format), format) == pacroute.Game()


@pytest.mark.parametrize("format", ["geojson", "kml", "gpx"])
def test_a_file_is_read_alike_in_pieces(format, monkeypatch):
    data = written(survey(), format)
    whole = read(data, format)
    monkeypatch.setattr(xml_tags, "_CHUNK_CHARS", 50)
    monkeypatch.setattr(geojson, "_FEATURES_AT_ONCE", 2)
    pieced = read(data, format)
    assert pieced == survey()
    assert list(pieced.source.fruit_lines) == list(whole.source.fruit_lines)
