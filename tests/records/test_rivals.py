import pytest

import pacroute
from tests.support.tables import places, read, read_warned, refusal, warnings_of

PLACES = [(48.5, 11.25), (48.51, 11.26)]
BOTH = "5374000,666000,48.5,11.25\n5375100,666700,48.51,11.26\n"


@pytest.mark.parametrize(
    ("names", "same", "other"),
    [
        ("decimalLatitude,decimalLongitude", "48.5,11.25", "48.52,11.26"),
        ("GPS Lon,GPS Lat", "11.25,48.5", "-70,-33"),
        ("X,Y", "11.25,48.5", "11.26,48.52"),
        *(
            (names, "48.5,11.25", "-33,-70")
            for names in (
                "Latitude2,Longitude2",
                "lat1,lon1",
                "LAT83,LONG83",
                "gpslat,gpslon",
                "SITELAT,SITELONG",
                "newlat,newlon",
                "lat_nad27,lon_nad27",
            )
        ),
        ("kobo_lat,kobo_lon", "48.5,11.25", "48.52,11.26"),
        ("xlong,ylat", ",", "11.26,48.52"),
        ("the_geom", "POINT (11.25 48.5)", "POINT (11.26 48.52)"),
        ("Location", '"(48.5, 11.25)"', '"(48.52, 11.26)"'),
    ],
)
def test_a_second_pair_that_differs_gives_a_warning_at_its_row(names, same, other):
    table = f"lat,lon,{names}\n48.5,11.25,{same}\n48.51,11.26,{other}\n"
    (warning,) = warnings_of(table)
    assert (warning.code, warning.line) == ("two-positions", 3)
    assert names.split(",")[0] in warning.message
    assert places(read(table, columns={"lat": "lat", "lon": "lon"})) == PLACES


def test_the_warning_measures_the_gap_and_its_remedy_gives_the_other_pair():
    table = "lat,lon,gps_lat,gps_lon\n48.5,11.25,48.6,11.25\n"
    assert "11.12 km" in warnings_of(table)[0].message  # six minutes of arc, or sea miles
    assert places(read(table, columns={"lat": "gps_lat", "lon": "gps_lon"})) == [(48.6, 11.25)]


def test_records_get_the_warning_too():
    with pytest.warns(pacroute.PacrouteWarning, match="could be it too"):
        pacroute.Game.from_records([{"lat": 1, "lon": 2, "gps_lat": 3, "gps_lon": 4}])


@pytest.mark.parametrize(
    ("names", "cells"),
    [
        *((f"{word}_lat,{word}_lon", "40,10") for word in ("start", "end", "from", "to", "home")),
        *((f"{word}_lat,{word}_lon", "48.6,11.3") for word in ("city", "base", "depart", "dest")),
        *((f"lat_{word},lon_{word}", "0.1,0.2") for word in ("sd", "error", "delta", "vel")),
        ("Latitude Accuracy (m),Longitude Accuracy (m)", "3,4"),
        ("owner_lat,owner_lon", "40,10"),
        ("lat_sud,lon_sud", "48.5,11.25"),
        ("flat,salon", "48,11"),
        ("EndLat,EndLon", "40,10"),
        ("gps_lat,gps_lon", "48.50004,11.24996"),
        ("gps_lat,gps_lon", "0,0"),
        ("gps_lat,gps_lon", "NA,NA"),
        ("x,y", "666000,5374000"),
        ("x,y", "12.5,30"),
        ("Coordinates", '"11.25, 48.5"'),
        ("Location", "Bonn"),
    ],
)
def test_another_place_a_copy_or_other_numbers_are_no_rival(names, cells):
    assert places(read(f"lat,lon,{names}\n48.5,11.25,{cells}\n")) == PLACES[:1]


def test_a_pair_for_another_place_gives_way_to_the_rows_own():
    assert places(read("home_lat,home_lon,site_lat,site_lon\n1,2,48.5,11.25\n")) == PLACES[:1]


def test_a_pair_for_another_place_serves_the_rows_that_have_no_other():
    table = "home_lat,home_lon,site_lat,site_lon\n48.5,11.25,,\n,,48.51,11.26\n"
    assert places(read(table)) == PLACES


@pytest.mark.parametrize(
    "header",
    ["UTM N,UTM E,N,E", "Y [m],X [m],ycoord,xcoord", "Northing,Easting,Y,X", "y,x,Breite,Länge"],
)
def test_degrees_count_beside_metres_unless_a_projection_is_named(header):
    game = read(f"{header}\n{BOTH}")
    assert (places(game), list(game.fruits[0].extra.values())) == (PLACES, ["5374000", "666000"])
    projected = read(f"{header}\n{BOTH}", crs="EPSG:32632")
    assert places(projected) == places(
        read("y,x\n5374000,666000\n5375100,666700\n", crs="EPSG:32632")
    )


@pytest.mark.parametrize(
    "table",
    ["N;E;UTM N;UTM E\n48,5;11,25;5374000;666000", "y;x;N;E\n5.374.000,5;666 000;48,5;11,25"],
)
def test_metres_bear_degrees_out_in_any_order_and_notation(table):
    assert places(read(table)) == PLACES[:1]


def test_a_plots_own_grid_beside_metres_is_not_taken_for_degrees():
    table = "Northing,Easting,ycoord,xcoord\n5374000,666000,2.5,4\n5374020,666030,22.5,34\n"
    assert "crs=" in refusal(table).message


def test_n_and_e_alone_are_a_guess():
    game, codes = read_warned("N,E\n48.5,11.25\n")
    assert (places(game), codes) == (PLACES[:1], ["assumed-axes"])


@pytest.mark.parametrize("cells", ["5,6", "666000,5374000"])
def test_latitude_and_longitude_outrank_x_and_y_in_a_system_of_degrees(cells):
    assert places(read(f"x,y,lat,lon\n{cells},48.5,11.25\n", crs="EPSG:4326")) == PLACES[:1]


def test_one_place_for_all_rows_is_no_rival():
    table = "lat,lon,camp_lat,camp_lon\n48.5,11.25,48.4,11.2\n48.51,11.26,48.4,11.2\n"
    assert places(read(table)) == PLACES


def test_the_second_corner_of_a_box_is_no_rival():
    table = "Type,id,Lat,Lon,Alt,Lat2,Lon2,Alt2,Weight\nF,0,48.5,11.25,0,1,1\nB,0,1,2,0,3,4,0,1\n"
    assert places(read(table)) == PLACES[:1]


@pytest.mark.parametrize(
    ("names", "cells"),
    [("Breite,Länge", "{},{}"), ("N,E", "{},{}"), ("the_geom", "POINT ({1} {0})")],
)
def test_degrees_outrank_a_plots_own_grid(names, cells):
    first, second = (cells.format(*place) for place in PLACES)
    game, _ = read_warned(f"{names},x,y\n{first},3,4\n{second},13,8\n")
    assert places(game) == PLACES


def test_a_width_and_a_length_do_not_outrank_x_and_y_but_are_named():
    game, codes = read_warned("Breite,Länge,x,y\n3,4,11.25,48.5\n3,4,11.26,48.51\n")
    assert (places(game), codes) == (PLACES, ["assumed-axes", "two-positions"])


def test_points_are_found_under_any_name_below_many_rows_that_have_none():
    table = "name,shape\n" + "A,\n" * 150 + "B,POINT (11.25 48.5)\n"
    game, codes = read_warned(table, skip_incomplete=True)
    assert (places(game), codes) == (PLACES[:1], ["skipped-rows"])


def test_a_positions_errors_never_outrank_it():
    assert places(read("Широта,Долгота,lat_error,lon_error\n48.5,11.25,0.1,0.2\n")) == PLACES[:1]
