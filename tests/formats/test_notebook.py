import io
from dataclasses import replace
from urllib.request import urlopen

import lxml.html
from PIL import Image

import pacroute
from pacroute import Pacman
from tests.support.maps import survey


def test_a_plan_shows_its_picture_and_its_summary_with_names_as_text():
    name = "<script>alert(1)</script> $x$ 木"
    game = replace(survey(), pacmans=[Pacman(id=name, lat=48.5, lon=11.2, speed=5)])
    page = lxml.html.fromstring(pacroute.solve(game)._repr_html_())
    assert page.xpath("//script") == []
    _, shown_name, summary = (cell.text for cell in page.xpath("//td"))
    assert (shown_name, summary.split(", ")[0]) == (name, "3 stops")
    [address] = page.xpath("//img/@src")
    assert address.startswith("data:image/png")
    with urlopen(address) as png:
        assert min(Image.open(io.BytesIO(png.read())).size) > 400
