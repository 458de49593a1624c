from io import BytesIO
from zipfile import ZipFile

from PIL import Image

import pacroute
from tests.support.games import HARD_GAMES
from tests.support.kml import both_layouts, find, valid_kml
from tests.support.maps import written


@both_layouts
def test_a_kmz_holds_no_icon_that_it_does_not_use(itinerary):
    plan = pacroute.solve(HARD_GAMES["shared spot"])
    pins = [f"stop-{n}" for n in (1, 2, 3, 4)] if itinerary else ["fruit"]
    for no_fruit, names in ((False, ["pacman", *pins]), (True, ["pacman"])):
        with ZipFile(BytesIO(written(plan, "kmz", itinerary=itinerary, no_fruit=no_fruit))) as kmz:
            icons = [f"icons/{name}.png" for name in names]
            assert kmz.namelist() == ["doc.kml", *icons]
            assert find(valid_kml(kmz.read("doc.kml")), "//k:href/text()") == icons


def test_a_kmz_is_one_document_and_the_icons_that_it_names(tmp_path):
    pacroute.Game2KML(pacroute.solve(HARD_GAMES["pole"])).write(tmp_path / "plan.KMZ")
    with ZipFile(tmp_path / "plan.KMZ") as archive:
        document, *icons = archive.namelist()
        assert document == "doc.kml"
        assert set(find(valid_kml(archive.read(document)), "//k:href/text()")) == set(icons)
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}
        for icon in icons:
            image = Image.open(BytesIO(archive.read(icon)))
            assert image.getpixel((0, 0))[3] == 0
            assert image.getpixel((14, 26)) == (255, 255, 255, 255)
