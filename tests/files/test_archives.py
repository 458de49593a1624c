"""Small files that would expand are refused before they do, and large ones still open."""

import io
import json
import tracemalloc
import zipfile

import pytest

import pacroute
from tests.support.maps import read, refusal, survey, written

SHEET = "xl/worksheets/sheet1.xml"


def zipped(parts, stated_sizes=()):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
        for name, size in dict(stated_sizes).items():
            archive.getinfo(name).file_size = size
    return stream.getvalue()


def workbook(last_row, more_parts=(), **stated):
    with zipfile.ZipFile(io.BytesIO(written(survey(), "xlsx"))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    parts[SHEET] = parts[SHEET].replace("</sheetData>", f"<row>{last_row}</row></sheetData>")
    return zipped({**parts, **dict(more_parts)}, **stated)


def kmz(inside):
    return zipped({"doc.kml": f"<kml><Placemark>{inside}</Placemark></kml>"})


def polygon(corners):
    ring = f"<LinearRing><coordinates>{corners}</coordinates></LinearRing>"
    return f"<Polygon><outerBoundaryIs>{ring}</outerBoundaryIs></Polygon>"


def many_styles():
    style = '<xf numFmtId="0" fontId="0" fillId="0"/>'
    return f"<styleSheet><cellXfs>{style * 500_001}</cellXfs></styleSheet>"


def many_points_with_one_long_text():
    geometry = {"type": "MultiPoint", "coordinates": [[1, 2]] * 2000}
    return json.dumps({"type": "Feature", "properties": {"a": "x" * 10**6}, "geometry": geometry})


@pytest.mark.parametrize(
    ("format", "make", "words"),
    [
        (
            "kml",
            lambda: f"<kml><Placemark>{polygon('1,2 ' * 2_000_002)}</Placemark></kml>",
            "corners",
        ),
        ("kmz", lambda: kmz(polygon("1,2 3,4 5,2 " * 600_000)), "corners of polygons in a file"),
        ("kmz", lambda: kmz("<a/>" * 400_000), "XML elements in a file of only"),
        ("kmz", lambda: zipped({"doc.kml": "<kml/>"}, {"doc.kml": 10**8}), "unpacked bytes"),
        ("xlsx", lambda: workbook("<c/>" * 400_000), "XML elements"),
        ("xlsx", lambda: workbook("<a>" * 400_000 + "</a>" * 400_000), "XML elements"),
        ("xlsx", lambda: workbook(" " * 61_000_000, stated_sizes={SHEET: 100}), "no readable"),
        ("xlsx", lambda: workbook("", {"xl/styles.xml": many_styles()}), "workbook's styles"),
        ("xlsx", lambda: workbook('<c r="XFD1"/></row><row>' * 700), "cells"),
        ("geojson", many_points_with_one_long_text, "characters in all cells"),
    ],
)
def test_a_small_file_that_would_expand_is_refused_in_little_memory(format, make, words):
    data = make()
    read(written(survey(), format), format)  # so that imports do not count
    tracemalloc.start()
    try:
        message = refusal(data, format).message
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert words in message
    assert peak_bytes < 60_000_000


def test_a_large_file_may_hold_more_elements_than_a_small_one():
    fields = "".join(f'<v{number % 97} n="{number}"/>' for number in range(310_000))
    point = "<Point><coordinates>1,2</coordinates></Point>"
    assert len(read(kmz(f"<Style>{fields}</Style>{point}"), "kmz").fruits) == 1


@pytest.mark.parametrize("format", ["geojson", "kml", "kmz", "gpx"])
def test_a_text_of_over_a_million_characters_opens(format):
    game = pacroute.Game(fruits=[pacroute.Fruit(lat=1, lon=2, extra={"note": "x" * 1_100_000})])
    assert read(written(game, format), format) == game
