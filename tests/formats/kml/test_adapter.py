"""What is stamped from a template must be what simplekml writes."""

import re
from io import BytesIO

import pytest
import simplekml
from hypothesis import example, given
from hypothesis import strategies as st
from lxml import etree

from pacroute.files.escaping import from_xml_safe
from pacroute.files.stamping import stamped as stamped_rows
from pacroute.formats.kml import looks
from pacroute.formats.kml.adapter import KmlWriter, Places, stamp_placemarks
from pacroute.formats.kml.icons import embedded_address
from tests.support.kml import TEMPLATE_TEXTS, find
from tests.support.maps import LAKE, survey

AWKWARD = [*TEMPLATE_TEXTS, "a\x07b\uffff", "_x0007_", "_x0007", "_", "\t"]
texts = st.sampled_from(AWKWARD) | st.text(min_size=1)


def document(write):
    kml = KmlWriter(stream := BytesIO())
    with kml.document("Both ways"):
        write(kml)
    return stream.getvalue(), kml.features, kml.vertices


@given(names=st.lists(texts, min_size=1, max_size=4), column=texts)
@example(names=AWKWARD, column="{} {0}")
def test_stamped_pins_have_the_bytes_of_pins_made_one_by_one(names, column):
    lons = [str(index) for index in range(len(names))]
    places = Places(lons, ["-1.5"] * len(names), ["0"] * len(names))
    sparse = [name if index % 2 else None for index, name in enumerate(names)]

    def one_by_one(kml):
        for name, lon, cell in zip(names, lons, sparse, strict=True):
            point = stamped_rows(kml.points(Places([lon], ["-1.5"], ["0"]), "absolute"), 1)[0]
            kml.placemark(
                name,
                point,
                style_id="pin",
                balloon_html=f"<b>{name}</b>",
                data={column: name} | ({f"{column}2": cell} if cell else {}),
            )

    def stamped(kml):
        pins = stamp_placemarks(
            names,
            kml.points(places, "absolute"),
            style_ids="pin",
            balloon_html=["<b>", names, "</b>"],
            data={column: names, f"{column}2": sparse},
        )
        kml.write_stamped(pins)

    assert document(stamped) == document(one_by_one)
    read = find(etree.fromstring(document(stamped)[0]), "//k:Placemark/k:name/text()")
    assert list(map(from_xml_safe, read)) == names


@pytest.mark.parametrize(
    "style",
    [
        looks.summary_style(),
        looks.pacman_style("#000080", embedded_address),
        looks.line_style("#123456", 2.5),
        looks.fruit_style("#ffd21e", embedded_address, 500),
        looks.stop_style("#000080", 12, embedded_address, 20),
        looks.obstacle_style(survey(LAKE).obstacles),
    ],
)
def test_a_stamped_style_has_the_bytes_of_simplekmls_own(style):
    stamped = document(lambda kml: kml.style("look", style))[0].decode().splitlines()[3]
    own = re.sub(r' id="\d+"', "", str(style.build(*style.values)))
    assert stamped == own.replace("<Style>", '<Style id="look">')


@pytest.mark.parametrize("count", [1, 3])
def test_stamped_lines_have_the_bytes_of_simplekmls_own(count):
    parts = [[(str(part), str(at), "0.5") for at in range(4)] for part in range(count)]
    own = [simplekml.LineString(coords=p, tessellate=1, altitudemode="absolute") for p in parts]
    expected = str(simplekml.MultiGeometry(own) if count > 1 else own[0])
    places = [Places(*zip(*part, strict=True)) for part in parts]
    assert KmlWriter(BytesIO()).lines(places, "absolute") == re.sub(r' id="\d+"', "", expected)
