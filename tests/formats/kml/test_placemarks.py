import io
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import pacroute
from pacroute.files import archives
from tests.support.kml import both_layouts
from tests.support.maps import LAKE, read, refusal, survey, survey_plan, warning_codes, written
from tests.support.programs import run_program

RING = "<LinearRing><coordinates>{}</coordinates></LinearRing>"
POLYGON = f"<Polygon><outerBoundaryIs>{RING.format('0,0 9,0 9,9 0,9')}</outerBoundaryIs></Polygon>"
LINE = "<Placemark><LineString><coordinates>0,0 1,1</coordinates></LineString></Placemark>"


def document(*parts):
    """Part number n stands on line n + 1."""
    return '<kml xmlns="http://earth.google.com/kml/2.1"><Document>\n{}</Document></kml>'.format(
        "\n".join(parts)
    )


def pin(name="Oak", at="11.2,48.5,0", inside="", mode=""):
    point = f"<Point>{mode}<coordinates>{at}</coordinates></Point>"
    return f"<Placemark><name>{name}</name>{inside}{point}</Placemark>"


def outline(corners):
    boundary = f"<outerBoundaryIs>{RING.format(corners)}</outerBoundaryIs>"
    return f"<Placemark><Polygon>{boundary}</Polygon></Placemark>"


def folder(name, *parts):
    return f"<Folder><name>{name}</name>{''.join(parts)}</Folder>"


def link(address):
    return f"<NetworkLink><Link><href>{address}</href></Link></NetworkLink>"


def zipped(documents, packing=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", packing) as archive:
        for name, text in documents.items():
            archive.writestr(name, text)
    return stream.getvalue()


def test_a_pin_is_where_its_point_is_and_not_its_camera():
    inside = (
        "<visibility>0</visibility><description><![CDATA[Old <b>oak</b>]]></description>"
        "<LookAt><longitude>1</longitude><altitudeMode>relativeToGround</altitudeMode></LookAt>"
    )
    text = document(
        pin(at="\n 11.2, 48.5, 612 ", inside=inside, mode="<gx:drawOrder>1</gx:drawOrder>")
    )
    [oak] = read(text, "kml").fruits
    assert (oak.id, oak.lat, oak.lon, oak.alt) == ("Oak", 48.5, 11.2, 0)
    assert oak.extra == {"description": "Old <b>oak</b>", "elevation": "612"}


@pytest.mark.parametrize(
    ("mode", "alt"),
    [("relativeToGround", 30), ("absolute", 0), ("clampToGround", 0), ("relativeToSeaFloor", 0)],
)
def test_only_a_height_relative_to_the_ground_is_an_altitude(mode, alt):
    text = document(pin(at="11.2,48.5,30", mode=f"<altitudeMode>{mode}</altitudeMode>"))
    [oak] = read(text, "kml").fruits
    assert (oak.alt, "elevation" in oak.extra) == (alt, not alt)


def test_a_folder_can_say_what_its_pins_are_and_other_folders_are_kept():
    text = document(
        folder("Pacmans", folder("Team A", pin("Ana"))),
        folder("Trees", pin()),
        folder("P", pin("Pine")),
        folder("Zones", f"<Placemark><name>Lake</name>{POLYGON}</Placemark>"),
    )
    game = read(text, "kml", speed=2, radius=1)
    assert [(pacman.id, pacman.speed) for pacman in game.pacmans] == [("Ana", 2)]
    assert [fruit.extra for fruit in game.fruits] == [{"folder": "Trees"}, {"folder": "P"}]
    assert ([zone.id for zone in game.obstacles], warning_codes(game)) == (["Lake"], [])


def test_a_pin_dropped_into_our_own_file_is_one_more_fruit():
    text = written(survey(), "kml").decode().replace("</Document>", f"{pin('New')}</Document>")
    game = read(text.replace("<name>Elm<", "<name>Ash<"), "kml")
    assert [fruit.id for fruit in game.fruits] == ["Ash", "Mast", "Oak", "New"]
    assert (game.fruits[0].extra, warning_codes(game)) == ({}, [])


def test_holes_in_one_boundary_and_a_label_point_belong_to_the_zone():
    holes = RING.format("1,1 2,1 2,2") + RING.format("5,5 6,5 6,6")
    polygon = POLYGON.replace("</Polygon>", f"<innerBoundaryIs>{holes}</innerBoundaryIs></Polygon>")
    label = "<Point><coordinates>4,4</coordinates></Point>"
    text = document(f"<Placemark><MultiGeometry>{label}{polygon}</MultiGeometry></Placemark>")
    game = read(text, "kml")
    assert (game.obstacles[0].shape.area, len(game.fruits)) == (80, 0)
    assert warning_codes(game) == ["ignored-feature", "polygon-as-zone"]


def test_a_pin_that_a_tour_moves_is_not_read_twice():
    tour = f"<gx:Tour><gx:AnimatedUpdate><Change>{pin()}</Change></gx:AnimatedUpdate></gx:Tour>"
    assert len(read(document(pin(), tour), "kml").fruits) == 1


def test_lines_and_links_are_left_out_with_a_warning():
    [warning] = read(document(pin(), LINE, link("more.kml")), "kml").source.warnings
    assert (warning.line, "1 line, 1 network link" in warning.message) == (3, True)


@pytest.mark.parametrize(
    "corners",
    [
        "1,2,9,2,9,6,1,6,1,2",
        "1,2,5,9,2,5,9,6,5,1,6,5,1.0,2.0,5",
        "1,2,0,\n9,2,0, 9,6,0,1,6,0,1,2,0,",
    ],
)
def test_a_closed_ring_may_have_commas_between_its_corners(corners):
    [zone] = read(document(outline(corners)), "kml").obstacles
    assert [(at.lon, at.lat) for at in zone.outline] == [(1, 2), (9, 2), (9, 6), (1, 6)]


def test_placemarks_that_are_named_after_a_schema_are_read_with_its_fields():
    own = pin("Ana", inside="<visibility>1</visibility><speed>2</speed><Team>red</Team>")
    text = document(
        '<Schema parent="Placemark" name="S_team"><SimpleField name="speed"/></Schema>',
        folder("Pacmans", own.replace("Placemark", "S_team")),
        pin(),
    )
    game = read(text, "kml", radius=1)
    assert [(each.id, each.speed, each.extra) for each in game.pacmans] == [
        ("Ana", 2, {"Team": "red"})
    ]
    assert (len(game.fruits), warning_codes(game)) == (1, [])


def test_a_photos_point_is_left_out_with_a_warning_and_a_backdrop_without():
    photo = pin("View").replace("Placemark", "PhotoOverlay")
    backdrop = "<GroundOverlay><address>Mill Lane</address><LatLonBox/></GroundOverlay>"
    game = read(document(pin(), photo, backdrop), "kml")
    [warning] = game.source.warnings
    assert (len(game.fruits), warning.line, "Left out: 1 photo." in warning.message) == (1, 3, True)


@pytest.mark.parametrize("inside", ['<Style id="a"/>', "<GroundOverlay/>", folder("Sites")])
def test_a_document_with_no_place_is_refused_as_a_game(inside):
    for data in (document(inside), zipped({"doc.kml": document(inside)})):
        assert refusal(data, "kml").code == "nothing-to-read"


def test_crs_is_not_applied_to_a_format_that_is_always_in_degrees():
    game = read(document(pin()), "kml", crs="EPSG:32632")
    assert (game.fruits[0].lat, warning_codes(game)) == (48.5, ["ignored-crs"])


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("UTF-8", "utf-8-sig"), ("UTF-16", "utf-16"), ("utf-16", "utf-8"), ("Shift_JIS", "shift_jis")],
)
def test_any_encoding_gives_the_same_name(declared, encoding):
    text = f'\n<?xml version="1.0" encoding="{declared}"?>{document(pin("東京"))}'
    assert read(text.encode(encoding), "kml").fruits[0].id == "東京"


@pytest.mark.parametrize(
    ("driver", "name"), [("KML", "a.kml"), ("LIBKML", "a.kml"), ("LIBKML", "a.kmz")]
)
def test_a_table_that_gdal_turned_into_kml_is_the_same_game(driver, name, tmp_path):
    table = tmp_path / "game.csv"
    table.write_text(
        "Type,id,Lat,Lon,Alt,Speed/Weight,Radius,note\n"
        "P,Ana,48.5,11.2,0,1.4,1,a & b\nF,7,48.6,11.3,5,2,,\n"
    )
    axes = ("-oo", "X_POSSIBLE_NAMES=Lon", "-oo", "Y_POSSIBLE_NAMES=Lat", "-a_srs", "EPSG:4326")
    run_program("ogr2ogr", "-f", driver, tmp_path / name, table, *axes)
    assert pacroute.read_game(tmp_path / name) == pacroute.read_game(table)


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        (document(pin(), pin(at="11,2 48,5")), "bad-geometry", 3),
        (document(pin(at="11,2,48,5")), "bad-geometry", 2),
        (document(pin(at="11.2")), "bad-geometry", 2),
        (document(pin(at="east,")), "bad-geometry", 2),
        (document(pin(at="")), "nothing-to-read", 2),
        (document(outline("0,0,9,0,9,9,0,9")), "bad-geometry", 2),  # not closed
        (document(outline("0,0,0,9,0,0,9,9,0,0,0,0")), "bad-geometry", 2),  # closed either way
        (document(pin(at="48.5,111.2")), "out-of-range", 2),
        (document(outline("0,0 9,0 9,9").replace("outerB", "innerB")), "bad-geometry", 2),
        (document(pin(), "<Placemark><address>1 Elm St</address></Placemark>"), "missing-value", 3),
        (document(link("more.kml")), "nothing-to-read", 2),
        ("\n" + document(pin("a & b")), "bad-xml", 3),
        ('<!DOCTYPE kml [<!ENTITY a "b">]>' + document(pin("&a;")), "xml-dtd", 1),
        ('<!DOCTYPE kml SYSTEM "kml.dtd">' + document(pin()), "xml-dtd", 1),
        ('<?xml version="1.0" encoding="klingon"?><kml/>', "bad-encoding", 1),
        (document("<Folder>" * 100), "too-large", 2),
        ("<html><body>Sign in</body></html>", "wrong-format", 1),
    ],
    ids=lambda value: str(value)[-60:-25],
)
def test_a_fault_is_named_with_its_line(text, code, line):
    error = refusal(text, "kml")
    assert (error.code, error.line) == (code, line)


@pytest.mark.parametrize("format", ["kml", "kmz"])
@both_layouts
def test_our_own_plan_is_no_game(format, itinerary):
    assert refusal(written(survey_plan(), format, itinerary=itinerary), format).code == "not-a-game"


def test_links_inside_a_kmz_are_followed_once_and_other_documents_are_reported():
    documents = {
        "old.kml": document(pin("Old")),
        "doc.kml": document(pin("First"), link("layers/a%20b.kml")),
        "layers/a b.kml": document(pin("Second"), link("../doc.kml")),
        "__MACOSX/._doc.kml": "\0",
    }
    game = read(zipped(documents), "kmz")
    assert [fruit.id for fruit in game.fruits] == ["First", "Second"]
    assert ["old.kml" in warning.message for warning in game.source.warnings] == [True]


def test_a_kmz_with_the_wrong_extension_is_read_all_the_same():
    text = document(pin())
    assert read(zipped({"a.kml": text}), "kml") == read(text, "kmz") == read(text, "kml")


def test_a_kmz_is_refused_past_the_size_cap(monkeypatch):
    monkeypatch.setattr(archives, "UNPACKED_BYTES", archives.UNPACKED_BYTES._replace(most=1000))
    assert refusal(zipped({"doc.kml": document(" " * 1000)}), "kmz").code == "too-large"


@pytest.mark.parametrize(
    "data", [zipped({"a.txt": ""}), zipped({"doc.kml": document()}, zipfile.ZIP_BZIP2), b"PK\3\4"]
)
def test_an_archive_that_is_no_kmz_is_refused(data):
    assert refusal(data, "kmz").code == "bad-kmz"


@pytest.mark.parametrize("name", ["zones.kml", "zones.kmz", "zones.geojson"])
def test_a_zones_file_gives_the_plan_that_the_zone_in_the_game_gives(cli, name):
    pacroute.write(survey(), "game.gpx")
    pacroute.write(pacroute.Game(obstacles=survey(LAKE).obstacles), name)
    result = cli("solve", "game.gpx", "--zones", name, "-o", "routes.csv", "--strict")
    assert result.code == 0
    assert Path("routes.csv").read_bytes() == written(survey_plan(LAKE), "csv")


def test_writing_a_plan_imports_no_reader():
    code = "import sys, pacroute.formats.kml.packing; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "pacroute.formats.kml.plan" in loaded
    assert {"pacroute.records.maps", "pacroute.files.xml_nodes", "shapely"}.isdisjoint(loaded)
