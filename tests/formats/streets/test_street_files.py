import gzip
import json
import zipfile
from pathlib import Path

import numpy as np
import osmium
import pyogrio
import pytest
import shapely
from pyproj import Transformer

import pacroute
from pacroute import PacrouteError
from tests.support.towns import Town

BEND = [(11.0, 48.0), (11.001, 48.0), (11.001, 48.001)]
BACK = [(11.001, 48.001), (11.0, 48.0)]


@pytest.fixture(autouse=True)
def game_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.csv").write_text("type,lat,lon,speed,radius\nP,48,11,1,0\nF,48.001,11.001,,\n")


def read(name, content=None, mode="drive"):
    """Each line's vertices, and whether it is one way."""
    if content is not None:
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    streets = pacroute.read_game("game.csv", streets=name, mode=mode).streets
    lines = [[(round(x, 7), round(y, 7)) for x, y in line.coords] for line in streets.shapes()]
    return list(zip(lines, streets.is_one_way.tolist(), strict=True))


def refusal(*arguments, **settings):
    with pytest.raises(PacrouteError) as caught:
        read(*arguments, **settings)
    assert caught.value.file == arguments[0]
    return caught.value


def feature(coordinates, kind="LineString", **cells):
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "properties": cells, "geometry": geometry}


def layer(*features, **members):
    return json.dumps({"type": "FeatureCollection", **members, "features": features})


def extract(*ways, nodes=(1, 2, 3)):
    """Each way is given by its tags, and runs along BEND."""
    points = "".join(
        f'<node id="{n}" lon="{BEND[n - 1][0]}" lat="{BEND[n - 1][1]}"/>' for n in nodes
    )
    lines = "".join(
        f'<way id="{n}"><nd ref="1"/><nd ref="2"/><nd ref="3"/>'
        + "".join('<tag k="{}" v="{}"/>'.format(*tag.split("=")) for tag in tags.split())
        + "</way>"
        for n, tags in enumerate(ways, 1)
    )
    return f'<?xml version="1.0"?><osm version="0.6">{points}{lines}</osm>'


def as_pbf(text):
    with osmium.SimpleWriter("made.osm.pbf") as writer:
        for item in osmium.FileProcessor(osmium.io.FileBuffer(text.encode(), "osm")):
            writer.add(item)
    return Path("made.osm.pbf").read_bytes()


def test_geojson_gives_all_its_lines_and_nothing_else():
    heights = [[*point, 500] for point in BEND]
    text = layer(
        feature([heights, BACK], "MultiLineString", ONEWAY=True),
        feature(BEND, oneway=-1),
        feature([[11, 48], [11.001, "48.001"]], oneway=None),
        feature(BEND[0], "Point"),
        feature([]),
    )
    expected = [(BEND, True), (BACK, True), (BEND[::-1], True), (BACK[::-1], False)]
    assert read("lines.geojson", text) == expected
    assert not any(is_one_way for _, is_one_way in read("lines.geojson", mode="walk"))


def test_lines_are_read_in_their_own_system():
    projected = list(Transformer.from_crs(4326, 32632, always_xy=True).itransform(BEND))
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32632"}}
    assert read("lines.json", layer(feature(projected), crs=crs)) == [(BEND, False)]
    assert "no place on Earth" in refusal("lines.json", layer(feature(projected))).message
    for name in ("lines.gpkg", "lines.shp", "lines.fgb"):
        pyogrio.raw.write(
            name,
            shapely.to_wkb([shapely.MultiLineString([projected])]),
            [np.array(["yes"], object)],
            ["oneway"],
            geometry_type="MultiLineString",
            crs="EPSG:32632",
        )
        assert read(name) == [(BEND, True)]


def test_kml_and_kmz_give_paths_and_tracks():
    path = " ".join(f"{lon},{lat},0" for lon, lat in BEND)
    track = "".join(f"<gx:coord>{lon} {lat} 3</gx:coord>" for lon, lat in BACK)
    text = (
        '<kml><Folder><Placemark><ExtendedData><Data name="oneway"><value>yes</value></Data>'
        f"</ExtendedData><MultiGeometry><LineString><coordinates>{path}</coordinates></LineString>"
        f"</MultiGeometry></Placemark><Placemark><gx:Track>{track}</gx:Track></Placemark>"
        "</Folder></kml>"
    )
    with zipfile.ZipFile("lines.kmz", "w") as archive:
        archive.writestr("doc.kml", text)
    assert read("lines.kml", text) == read("lines.kmz") == [(BEND, True), (BACK, False)]


def test_gpx_gives_routes_and_each_segment_of_a_track():
    bend, back = ("".join(f'<pt lon="{x}" lat="{y}"/>' for x, y in line) for line in (BEND, BACK))
    track = f"<trk><trkseg>{bend}</trkseg><trkseg>{back}</trkseg></trk>".replace("<pt", "<trkpt")
    text = f"<gpx><rte>{back.replace('<pt', '<rtept')}</rte>{track}</gpx>"
    assert read("lines.gpx", text) == [(BACK, False), (BEND, False), (BACK, False)]


@pytest.mark.parametrize(
    ("tags", "walk_bike_drive"),  # = both ways, > forwards, < backwards, x closed
    [
        ("highway=residential", "==="),
        ("highway=footway", "=xx"),
        ("highway=footway bicycle=yes", "==x"),
        ("highway=cycleway foot=no", "x=x"),
        ("highway=track", "==x"),
        ("highway=motorway", "xx>"),
        ("highway=trunk motorroad=yes", "xx="),
        ("highway=service access=private", "xxx"),
        ("highway=service access=no foot=yes", "=xx"),
        ("highway=service access=destination", "==="),
        ("highway=service vehicle=no motorcar=yes", "=x="),
        ("highway=service motor_vehicle=agricultural;forestry", "==x"),
        ("highway=pedestrian area=yes", "xxx"),
        ("highway=construction foot=yes", "xxx"),
        ("highway=primary oneway=yes", "=>>"),
        ("highway=primary oneway=-1", "=<<"),
        ("highway=primary oneway=yes oneway:bicycle=no", "==>"),
        ("highway=primary oneway=yes cycleway=opposite_lane", "==>"),
        ("highway=primary oneway=reversible", "=xx"),
        ("highway=primary junction=roundabout", "=>>"),
    ],
)
def test_a_mode_picks_ways_by_their_tags(tags, walk_bike_drive):
    meanings = {"=": [(BEND, False)], ">": [(BEND, True)], "<": [(BEND[::-1], True)], "x": []}
    for mode, sign in zip(("walk", "bike", "drive"), walk_bike_drive, strict=True):
        assert read("town.osm", extract("highway=road", tags), mode)[1:] == meanings[sign]


def test_an_extract_is_read_in_each_form_and_carries_its_credit():
    text = extract("highway=road")
    forms = {
        "a.osm.pbf": as_pbf(text),
        "download": Path("made.osm.pbf").read_bytes(),
        "a.osm.gz": gzip.compress(text.encode()),
        "map.xml": f"\ufeff{text}",
    }
    for name, content in forms.items():
        assert read(name, content) == [(BEND, False)]
        assert "OpenStreetMap" in pacroute.read_game("game.csv", streets=name).streets.credit


def test_an_extract_may_have_its_nodes_last_or_with_new_ids():
    """Overpass prints the ways first, and JOSM counts what is drawn in it from -1 down."""
    text = extract("highway=road")
    nodes = text[text.index("<node") : text.index("<way")]
    ways_first = text.replace(nodes, "").replace("</osm>", f"{nodes}</osm>")
    drawn = text.replace('id="3"', 'id="-3"').replace('ref="3"', 'ref="-3"')
    assert read("a.osm", ways_first) == read("b.osm", drawn) == [(BEND, False)]


def test_a_way_is_cut_where_the_extract_lacks_its_node():
    assert read("town.osm", extract("highway=road", nodes=(1, 2))) == [(BEND[:2], False)]
    assert refusal("town.osm", extract("highway=road", nodes=(1, 3))).code == "no-streets"


def test_bad_files_get_one_message():
    text = extract("highway=footway")
    assert "drive" in refusal("town.osm", text).message
    for name, content, code in [
        ("cut.osm", text[:-20], "bad-extract"),
        ("cut.osm.pbf", as_pbf(text)[:-9], "bad-extract"),
        ("empty.osm.pbf", b"", "bad-extract"),
        ("page.osm.pbf", "<html>Not found</html>", "bad-extract"),
        ("table.csv", "lat,lon\n1,2", "wrong-format"),
        ("cut.geojson", layer(feature(BEND))[:-9], "bad-json"),
        ("pins.geojson", layer(feature(BEND[0], "Point")), "no-streets"),
        ("odd.geojson", layer(feature(BEND, oneway="north")), "bad-oneway"),
        ("odd.geojson", layer(feature([[11.0, 48.0], [11.0]])), "bad-geometry"),
    ]:
        assert refusal(name, content).code == code, name


def test_a_batch_follows_its_settings_file_and_its_streets(cli):
    def makespan_s(*lines):
        Path("town.txt").write_text(Town(lines).geojson())
        result = cli("batch", "game.csv", "--out-dir", "out", "--incremental", "--json", "-j", "1")
        return result.json["files"][0]["makespan_s"]

    Path("pacroute.toml").write_text('streets = "town.txt"\nmax-spur = 100\n')
    east, north = Town().plane(11.001, 48.001)
    assert makespan_s([(0, 0), (east, 0), (east, north)]) == pytest.approx(east + north, abs=0.01)
    assert makespan_s([(0, 0), (east, north)]) == pytest.approx(np.hypot(east, north), abs=0.01)


def test_a_mode_without_its_file_is_refused_in_python():
    Path("lines.geojson").write_text(layer(feature(BEND)))
    game = pacroute.read_game("game.csv", streets="lines.geojson")
    with pytest.raises(PacrouteError, match="beside `streets=`"):
        pacroute.solve(game, mode="drive")
    given_late = pacroute.solve(pacroute.read_game("game.csv"), streets="lines.geojson")
    assert given_late == pacroute.solve(game)
