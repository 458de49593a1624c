import pytest

from pacroute.errors import UsageError
from tests.support.tables import places, read, read_warned, refusal

SOUTH = -(33 + 51 / 60 + 36 / 3600)


@pytest.mark.parametrize(
    "cell",
    ["-33.86", "−33,86", "33.86S", "s 33.86", "33.86° South", "-33.86°", "33°51'36\"S",
     "33º 51′ 36″ S", "S 33° 51.6'", "-33 51 36", "33:51:36S", "33-51-36.0S", "33d51m36sS",
     "-33d51m36s", "33 51 36 s", "33 deg 51' 36.00\" S", "33°51'36''S"],
)  # fmt: skip
def test_a_latitude_is_read_in_every_notation(cell):
    assert read(f"lat\tlon\n{cell}\t1\n").fruits[0].lat == pytest.approx(SOUTH)


def test_the_sign_of_zero_degrees_holds_for_the_minutes():
    assert places(read("lat;lon\n-0°30';0°15'W\n")) == [(-0.5, -0.25)]


@pytest.mark.parametrize(
    "cell", ["33°75'", "33.5°10'", "-33N", "33E", "N33S", "33.86-", "33.861.234", "33O", ""]
)
def test_a_doubtful_latitude_is_refused(cell):
    error = refusal(f"lat;lon\n{cell};1\n")
    assert (error.line, error.column) == (2, "lat")


@pytest.mark.parametrize(
    "table",
    [
        "Longitude,LATITUDE\n-70.5,-33.25",
        "stop_lat,stop_lon\n-33.25,-70.5",
        "GPSLatitude,GPSLongitude\n-33.25,-70.5",
        "Lat (°S),Lon (°W)\n33.25,70.5",
        "Lat,N/S,Lon,E/W\n33.25,S,70.5,W",
        "X,Y,lat,lng\n5,6,-33.25,-70.5",
        "lat,Latitude,lon\n-33.25,-33.250,-70.5",
        'LatLng\n"-33.25, -70.5"',
        "lon/lat\n-70.5 -33.25",
        "name,Coordinates\na,33°15'S 70°30'W",
        "WKT,name\nPOINT (-70.5 -33.25),a",
    ],
)
def test_the_header_says_where_a_row_is(table):
    assert places(read(table)) == [(-33.25, -70.5)]


@pytest.mark.parametrize("table", ["X,Y\n11.5,48.5", 'Location,GPS\nBonn,"48.5, 11.5"'])
def test_a_guess_at_the_axes_comes_with_a_warning(table):
    game, codes = read_warned(table)
    assert (places(game), codes) == ([(48.5, 11.5)], ["assumed-axes"])


@pytest.mark.parametrize(
    ("table", "code"),
    [
        ("lat,Latitude,lon\n1,2,3", "ambiguous-column"),
        ("start_lat,start_lon,end_lat,end_lon\n1,2,3,4", "ambiguous-column"),
        ("lat_deg,lat_min,lon_deg,lon_min\n48,30,11,15", "split-coordinate"),
        ("lat,lonnnn\n1,2", "missing-column"),
        ("name,location\na,Bonn", "missing-column"),
    ],
)
def test_a_header_that_does_not_say_is_refused(table, code):
    assert refusal(table).code == code


def test_the_swap_is_suggested_only_where_it_would_fit():
    table = "lat,lon\n151.2,-33.9\n"
    assert "swap_lat_lon=True" in refusal(table).message
    assert "swap_lat_lon=True" not in refusal(table + "10,120\n").message
    assert places(read(table, swap_lat_lon=True)) == [(-33.9, 151.2)]


# On a UTM zone's central meridian, the equator is at easting 500,000 and northing 0, and
# latitude 45 at 0.9996 of the meridian's arc of 4,984,944.378 m.
@pytest.mark.parametrize(
    "table",
    [
        "Easting,Northing\n500000,4982950.4",
        "lat;lon\n4.982.950,4;500 000",
        "X (km),Y (km)\n500,4982.9504",
        "x,y,lat,lon\n500000,4982950.4,1,2",
    ],
)
def test_projected_coordinates_are_read_with_their_system(table):
    assert places(read(table, crs="EPSG:32633")) == [pytest.approx((45, 15), abs=1e-7)]


def test_projected_coordinates_without_their_system_suggest_the_keyword():
    assert 'crs="EPSG:N"' in refusal("x,y\n500000,4982950\n").message


@pytest.mark.parametrize("table", ["lat,lon\n45,15", "y,x\n500000,4982950"])
def test_a_system_that_does_not_suit_the_numbers_gives_a_warning(table):
    assert read_warned(table, crs="EPSG:32633")[1] == ["doubtful-crs"]


def test_a_place_that_the_system_lacks_is_refused():
    assert refusal("x,y\n1e12,1e12", crs="EPSG:32633").code == "out-of-range"


@pytest.mark.parametrize("crs", ["EPSG:1", "nonsense", "EPSG:4978"])
def test_a_system_that_is_no_map_is_wrong_usage(crs):
    assert isinstance(refusal("x,y\n1,2", crs=crs), UsageError)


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
