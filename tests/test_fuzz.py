"""Whatever a parser is given, the outcome is a game or a PacrouteError."""

import io

import openpyxl
import pytest

from pacroute.maze.text import parse_maze
from pacroute.run.settings import Settings
from pacroute.settings.table import FILE_SETTINGS, GameOptions, MazeReadOptions
from tests.support.command import SAMPLES, STORED
from tests.support.fuzzing import fuzz
from tests.support.maps import read, written

COORDINATES = [
    "lat;lon\n33°51'36\"S;151 12 30 E\nN 48° 7,5';−11,25\n",
    "name,Coordinates\nOak,\"48.5, 11.2\"\nElm,48°30'N 11°12'E\n",
    "WKT,id\nPOINT (11.2 48.5),1\nPOINT Z (11.3 48.6 5),2\n",
    "Lat,N/S,Lon (W)\n33.9,S,70.6\n",
]
UNITS = [
    'Type,Lat,Lon,Alt (ft),Speed,Radius,Dwell\nP,1,2,3,5 km/h,0.1 km,\nF,1,3,"1,250.5",,,1:02:03\n',
    "Survey\n\ntype;lat;lon;speed;speed unit;radius\n;deg;deg;;;ft\nP;1,5;2;3;knots;1\nF;1;2;;;\n",
]
FOREIGN_KML = """<kml><Document><Schema parent="Placemark" name="S"/>
<Folder><name>Zones</name><Placemark><MultiGeometry><Point><coordinates>4,4</coordinates></Point>
<Polygon><outerBoundaryIs><LinearRing><coordinates>1,2,9,2,9,6,1,2</coordinates></LinearRing>
</outerBoundaryIs></Polygon></MultiGeometry></Placemark></Folder>
<S><name>Oak</name><Lat>48.5</Lat><Point><coordinates>11.2,48.5,3</coordinates></Point></S>
<Placemark><address>Mill Lane</address></Placemark>
<NetworkLink><Link><href>doc.kml</href></Link></NetworkLink></Document></kml>"""
FOREIGN_GPX = """<gpx><wpt lat="1" lon="2"><ele>3</ele><type>Summit</type><link href="a"/></wpt>
<rte><rtept lat="1.5" lon="2.5"><name>A</name></rtept></rte><trk/></gpx>"""
FOREIGN_GEOJSON = [
    """{"type":"FeatureCollection","crs":{"properties":{"name":"EPSG:32632"}},"features":[
{"type":"Feature","id":1,"properties":{"a":[1,true],"lat":48.5},
"geometry":{"type":"MultiPoint","coordinates":[[662000,5374000,5]]}},
{"type":"Polygon","coordinates":[[[662000,5374000],[663000,5374000],[663000,5375000]]]}]}""",
    """{"type":"GeometryCollection","geometries":[{"type":"MultiPolygon","coordinates":[
[[[-180,10],[180,10],[180,20],[-180,20]],[[1,11],[2,11],[2,12]]],[[[179,0],[-179,0],[179,1]]]]}]}""",
]

SETTINGS = """return-home = true
exclude = ["drafts/**", "{a,b}/[^c]*"]
start-time = 2030-06-01T09:30:00+02:00
to = ["kml", "gpx"]
[games."park*"]
dwell = "1h 30min"
pacman = ["Van=48.5,11.2,5km/h", [1, 2, 3]]
color = { Van = "red" }
columns = "lat=Y,lon=X"
time-zone = "Europe/Berlin"
seed = 3
encoding = "cp1251"
"""


def formatted_workbook():
    book = openpyxl.Workbook()
    for row in (["lat", "lon", "dwell", "sum"], [33.9, 1.5, 10, "=A2+B2"]):
        book.active.append(row)
    formats = ['0.0"° S";0.0"° N"', '[h]"°"mm"W"', '[>=60]0," h";0" min"']
    for cell, number_format in zip(book.active[2], formats, strict=False):
        cell.number_format = number_format
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def stored(format):
    return (STORED / f"game-1.{format}").read_bytes()


@pytest.mark.parametrize(
    ("format", "samples", "tries"),
    [
        ("csv", [stored("csv"), (SAMPLES / "tiny.csv").read_bytes()], 200),
        ("tsv", [stored("tsv")], 50),
        pytest.param("csv", COORDINATES, 250, id="coordinates"),
        pytest.param("csv", UNITS, 200, id="units"),
        ("xlsx", [stored("xlsx"), formatted_workbook()], 100),
        ("kml", [stored("kml"), FOREIGN_KML], 150),
        ("kmz", [stored("kmz")], 50),
        ("gpx", [stored("gpx"), FOREIGN_GPX], 150),
        ("geojson", [stored("geojson"), *FOREIGN_GEOJSON], 200),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_game_is_refused_or_can_be_written(format, samples, tries):
    def convert(data):
        written(read(data, format, skip_incomplete=b"<address" in data), "geojson")

    fuzz(convert, [each.encode() if isinstance(each, str) else each for each in samples], tries)


def test_a_damaged_maze_is_read_or_refused():
    samples = [(SAMPLES / "mazes" / name).read_bytes() for name in ("PROG13.IN", "island.txt")]
    samples += [(SAMPLES / "mazes" / "micromouse.txt").read_bytes()]
    fuzz(lambda data: parse_maze(data, "maze.txt", MazeReadOptions()), samples, 300)


def test_damaged_settings_are_obeyed_or_refused(tmp_path):
    def obey(data):
        (tmp_path / "pacroute.toml").write_bytes(data)
        in_force = Settings(dict.fromkeys(row.name for row in FILE_SETTINGS)).of_game(
            str(tmp_path / "park.csv")
        )
        in_force.group(GameOptions)
        in_force.globs("exclude")

    fuzz(obey, [SETTINGS.encode(), (SAMPLES / "pacroute.toml").read_bytes()], 400)
