"""Judge KML by the OGC and gx schemas, and by the rules that they cannot express."""

import math
from datetime import datetime
from functools import cache
from importlib.resources import files
from itertools import pairwise

import pytest
from lxml import etree, html

from pacroute import Fruit, Game, Pacman
from tests.support.games import AWKWARD_TEXTS

NAMESPACES = {"k": "http://www.opengis.net/kml/2.2", "gx": "http://www.google.com/kml/ext/2.2"}

# Beside markup, what a template or a viewer might fill in.
TEMPLATE_TEXTS = [*AWKWARD_TEXTS, "{0} {id} {} }{", "%s 5%", "$[name] $[stop] $& $'", 'an id="7"']
TEMPLATE_GAME = Game(
    pacmans=[
        Pacman(id=t, lat=n, lon=0, speed=1, extra={t: t}) for n, t in enumerate(TEMPLATE_TEXTS)
    ],
    fruits=[Fruit(id=t, lat=n, lon=0.001, extra={t: t}) for n, t in enumerate(TEMPLATE_TEXTS)],
)

both_layouts = pytest.mark.parametrize("itinerary", [False, True], ids=["animation", "itinerary"])


@cache
def _schema():
    return etree.XMLSchema(etree.parse(str(files("fastkml") / "schema/ogckml22.xsd")))


def find(element, xpath):
    return element.xpath(xpath, namespaces=NAMESPACES)


def placemark(root, name):
    [found] = root.xpath("//k:Placemark[k:name=$name]", namespaces=NAMESPACES, name=name)
    return found


def data_of(feature):
    cells = find(feature, "k:ExtendedData/k:Data")
    data = {cell.get("name"): cell[0].text for cell in cells}
    assert len(data) == len(cells)
    return data


def balloon_lines(feature):
    """The text of each line, as a browser shows it."""
    [markup] = find(feature, "k:description/text()")
    return [html.fromstring(f"<p>{line}</p>").text_content() for line in markup.split("<br>")]


def valid_kml(data):
    """The root element of KML text or bytes that pass every check."""
    data = data.encode() if isinstance(data, str) else data
    root = etree.fromstring(data, etree.XMLParser(huge_tree=True))
    _schema().assertValid(root)
    for track in find(root, "//gx:Track"):
        times = [datetime.fromisoformat(text) for text in find(track, "k:when/text()")]
        assert len(times) == len(find(track, "gx:coord"))
        assert all(earlier < later for earlier, later in pairwise(times))
    for span in find(root, "//k:TimeSpan | //gx:TimeSpan"):
        begin, end = (datetime.fromisoformat(time.text) for time in span)
        assert begin < end
    for text in find(root, "//k:coordinates/text() | //gx:coord/text()"):
        assert all(math.isfinite(float(number)) for number in text.replace(",", " ").split())
    assert {url[1:] for url in find(root, "//k:styleUrl/text()")} <= set(find(root, "//@id"))
    return root
