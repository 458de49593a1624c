import pytest

from pacroute.records.table import every_error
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


@pytest.mark.parametrize(
    "table",
    [
        "time,lat,lon,ele\nnoon,48,510000,11,210000,70,300000\n",
        "lon,lat\n-11,21,48,51\n",
        "name,lat,lon,ele,note\nMill,48,5123,11,2123\n",
        "ele,lat,lon\n70,3,48,5123,11,2123\n",
    ],
)
def test_decimal_commas_between_commas_are_named_as_the_one_cause(table):
    (error,) = every_error(refusal(table))
    assert (error.code, error.line, "decimal comma" in error.message) == ("shifted-row", 2, True)


def test_whole_degrees_among_other_whole_numbers_are_no_decimal_commas():
    assert read("lat,lon,alt,weight\n48,11,5,2\n").fruits[0].lon == 11


def test_decimal_commas_are_seen_though_spare_columns_take_the_cells():
    error = refusal("Site,lat,lon,note,owner\nA,48,51,11,21,,\nB,48,52,11,22,,\n")
    assert (error.code, error.line) == ("shifted-row", 2)
    assert error.message.endswith("There are more faults, in line 3.")


@pytest.mark.parametrize(
    "table",
    [
        "lat,lon,trees,shrubs\n48,11,3,4,\n",
        "lat,lon,alt,weight\n48,11,3,4,,\n",
        "lat,lon,trees,shrubs\n48,11,3,4,,\n48.1,11.1,3,4,,\n",
    ],
)
def test_whole_degrees_before_trailing_commas_are_no_decimal_commas(table):
    assert places(read(table))[0] == (48, 11)
