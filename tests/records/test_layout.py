import pytest

from tests.support.tables import places, read, refusal


@pytest.mark.parametrize("header", ["Lat,Min,Lon,Min", "Lat,Lat minutes,Lon,Lon minutes"])
def test_minutes_after_each_coordinate_are_refused(header):
    assert refusal(f"{header}\n41,5.5,80,39.2\n").code == "split-coordinate"


@pytest.mark.parametrize(
    "content",
    ["lat,lon,minutes\n1.5,2.5,9\n", "lat,lat_min,lat_max,lon,lon_min,lon_max\n1.5,1,2,2.5,2,3\n"],
)
def test_other_minutes_and_minimums_are_extra_columns(content):
    assert places(read(content)) == [(1.5, 2.5)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("P,0,48.1,11.2,0,1,1\n", "looks like data"),
        ('"name,lat,lon"\n"Mill,48.1,11.2"\n', "one cell"),
        ("name lat lon\nMill 48.1 11.2\n", "one cell"),
        ("name,a,b\nMill,48.1,11.2\n", "columns="),
    ],
)
def test_a_missing_column_names_its_cause(content, cause):
    assert cause in refusal(content).message


def test_a_letter_that_ends_both_axes_is_not_taken_for_south():
    assert refusal("lat_s,lon_s,lat_e,lon_e\n1.5,2.5,3.5,4.5\n").code == "ambiguous-column"


def test_a_possessive_is_not_taken_for_south():
    assert places(read("Driver's lat,Driver's lon\n1.5,2.5\n")) == [(1.5, 2.5)]


def test_decimal_degrees_outrank_their_rounded_copy():
    assert places(read("lat,lon,lat_dms,lon_dms\n1.51,2.5,1°30'N,2°30'E\n")) == [(1.51, 2.5)]
