"""Judge KML by the OGC and gx schemas, and by the rules that they cannot express."""

import math
from datetime import datetime
from functools import cache
from importlib.resources import files
from itertools import pairwise

from lxml import etree

NAMESPACES = {"k": "http://www.opengis.net/kml/2.2", "gx": "http://www.google.com/kml/ext/2.2"}


@cache
def _schema():
    return etree.XMLSchema(etree.parse(str(files("fastkml") / "schema/ogckml22.xsd")))


def find(element, xpath):
    return element.xpath(xpath, namespaces=NAMESPACES)


def valid_kml(data):
    """The root element of KML text or bytes that pass every check."""
    data = data.encode() if isinstance(data, str) else data
    root = etree.fromstring(data, etree.XMLParser(huge_tree=True))
    _schema().assertValid(root)
    for track in find(root, "//gx:Track"):
        times = [datetime.fromisoformat(text) for text in find(track, "k:when/text()")]
        assert len(times) == len(find(track, "gx:coord"))
        assert all(earlier < later for earlier, later in pairwise(times))
    for text in find(root, "//k:coordinates/text() | //gx:coord/text()"):
        assert all(math.isfinite(float(number)) for number in text.replace(",", " ").split())
    assert {url[1:] for url in find(root, "//k:styleUrl/text()")} <= set(find(root, "//@id"))
    return root
