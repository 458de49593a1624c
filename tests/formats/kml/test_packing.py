from io import BytesIO
from zipfile import ZipFile

from PIL import Image

import pacroute
from tests.support.games import HARD_GAMES
from tests.support.kml import find, valid_kml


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
