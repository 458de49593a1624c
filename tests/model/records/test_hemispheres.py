import pytest

from tests.support.tables import places, read, read_warned, refusal


@pytest.mark.parametrize(
    "content",
    [
        "Lat,Hemisphere,Lon,Hemisphere\n33.5,S,70.5,W\n",
        "Lat,,Lon,\n33.5,south,70.5,west\n",
        "Lat,Long,lat_ns,long_ew\n33.5,70.5,S,W\n",
        "Lat,Lon,Latitude direction,Longitude direction\n33.5,70.5,S,W\n",
        "Latitude South (deg),Longitude West (deg)\n33.5,70.5\n",
        "South Latitude,West Longitude\n-33.5,-70.5\n",
    ],
)
def test_a_hemisphere_apart_from_its_number_counts(content):
    game = read(content)
    assert places(game) == [(-33.5, -70.5)]
    assert not game.fruits[0].extra


def test_a_letter_after_one_coordinate_alone_is_an_extra_cell():
    game = read("Lat,Lon,Street side\n33.5,70.5,W\n")
    assert (places(game), game.fruits[0].extra) == ([(33.5, 70.5)], {"Street side": "W"})


@pytest.mark.parametrize("rows", ["33.5,70.5,W\n33.5,70.6,?\n", "33.5,70.5,O\n"])
def test_an_unclear_hemisphere_is_refused(rows):
    error = refusal(f"Lat,Lon,EW\n{rows}")
    assert (error.code, error.line) == ("not-a-number", rows.count("\n") + 1)


@pytest.mark.parametrize(
    ("name", "warnings"),
    [
        ("West Longitude", ["assumed-hemisphere"]),
        ("Longitude (positive west)", ["assumed-hemisphere"]),
        ("Longitude (negative west)", []),
        ("Longitude (E/W)", []),
        ("Lon (-W)", []),
        ("GPS Longitude (E/W)", []),
        ("GPS Longitude (negative west)", []),
    ],
)
def test_a_name_that_says_west_over_eastern_numbers_gets_a_warning(name, warnings):
    game, found = read_warned(f"Lat,{name}\n33.5,70.5\n")
    assert (places(game), found) == ([(33.5, 70.5)], warnings)


def test_the_ending_that_the_warning_advises_turns_the_numbers_west():
    assert places(read("Lat,West Longitude (W)\n33.5,70.5\n")) == [(33.5, -70.5)]
