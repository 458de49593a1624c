import pytest
from lxml import html

import pacroute
from pacroute import Game
from tests.support.kml import find, valid_kml
from tests.support.maps import AWKWARD_TEXT, LAKE, read, read_by_gdal, survey, written


def test_a_game_is_valid_kml_with_a_folder_for_each_kind():
    root = valid_kml(written(survey(LAKE), "kml"))
    assert find(root, "//k:Folder/k:name/text()") == ["Pacmans", "Fruits", "No-go zones"]
    assert find(root, "//k:Placemark[k:name='Mast']/k:Point/*/text()") == [
        "relativeToGround", "11.3,48.601,25.0",
    ]  # fmt: skip


@pytest.mark.parametrize(("title", "name"), [(None, "Pacman game"), ("<Trees>", "<Trees>")])
def test_a_game_takes_a_title(title, name):
    root = valid_kml(written(survey(), "kml", title=title))
    assert find(root, "k:Document/k:name/text()") == [name]


def test_an_empty_game_is_valid_kml():
    assert find(valid_kml(written(Game(), "kml")), "//k:Placemark") == []


def test_a_balloon_shows_users_text_as_text():
    root = valid_kml(written(survey(), "kml"))
    [balloon] = find(root, "//k:Placemark[k:name='Oak']/k:description/text()")
    assert AWKWARD_TEXT.split("\r")[0] in html.fromstring(balloon).text_content()


@pytest.mark.parametrize("mode", ["absolute", "clampToGround"])
def test_altitudes_survive_a_mode_in_which_a_height_is_no_altitude(mode):
    game = read(written(survey(), "kml", altitude_mode=mode), "kml")
    assert game.fruits.alt.tolist() == [0, 25, 0]


def test_gdal_reads_the_pins_with_their_data(tmp_path):
    [path] = pacroute.write(survey(LAKE), tmp_path / "game.kmz")
    ana = read_by_gdal(path, "Pacmans")[0]
    assert (ana["properties"]["speed"], ana["geometry"]["coordinates"]) == ("1.4", [11.2, 48.5, 0])
    assert len(read_by_gdal(path, "No-go zones")[0]["geometry"]["coordinates"]) == 2


def test_gdal_finds_a_column_that_only_a_later_pin_has(tmp_path):
    [path] = pacroute.write(survey(), tmp_path / "game.kml")
    assert read_by_gdal(path, "Fruits")[2]["properties"]["time"] == "noon"
