import pytest

from tests.support.tables import HEADER, ONE_PACMAN, places, read, read_warned, refusal

FRUIT = "F,a,48.25,11.25,0,1\n"


@pytest.mark.parametrize(
    "table",
    [
        ONE_PACMAN + FRUIT + "P,b,48.5,11.5,0,1,5,2",
        f"{HEADER.strip()},1,2\nP,a,48.5,11.5,0,1,1,,\n{FRUIT}P,b,48.5,11.5,0,1,5,2,",
        ONE_PACMAN + FRUIT + "F,b,48,5,11.5,0,1",
        ONE_PACMAN + FRUIT + "F,b,48.5,11,51234,0",
        "name,lat,lon,note\na,48.5,11.5,\nb,48.5,11.5,\nHigh St, 12,48.5,11.5,",
        "lat,lon\n48.5,11.5\n48.5,11.5\n48,5,11,5",
        ONE_PACMAN + FRUIT + "F,48.5,11.5,0,1",
    ],
    ids=["speed", "under counts", "latitude", "longitude", "name", "plain list", "no id"],
)
def test_a_row_that_a_stray_comma_shifted_is_refused(table):
    error = refusal(table)
    assert (error.code, error.line) == ("shifted-row", 4)


@pytest.mark.parametrize(
    "table",
    [
        ONE_PACMAN + FRUIT + "F,b,48,11,0,1",
        ONE_PACMAN + FRUIT + "F,b,48,11,0,1,",
        ONE_PACMAN + FRUIT + "F,b,48,11,11,1",
        "name,lat,lon,note\na,48.25,11.25\nb,48,11,shut",
        "name,lat,lon,\na,48.25,11.25,\nb,48,11,an unnamed column",
        "type,lat,lon,2023,2024\nF,48.25,11.25,5,6\nF,48,11,7,8",
    ],
)
def test_whole_degrees_and_odd_last_columns_are_no_shift(table):
    assert places(read(table)) == [(48.25, 11.25), (48, 11)]


def test_a_fruit_with_a_radius_gives_a_warning_and_keeps_it():
    game, codes = read_warned(ONE_PACMAN + "F,b,48.5,11.5,0,1,5\n")
    assert (codes, game.fruits[0].extra) == (["fruit-radius"], {"Radius": "5"})
