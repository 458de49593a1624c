import pytest

from tests.support.tables import places, read, refusal, workbook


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


@pytest.mark.parametrize(
    "header",
    ["Breite;Länge", "Geogr. Breite;Geogr. Laenge", "Breedtegraad;Lengtegraad", "Bredde;Lengde",
     "Breddegrad;Længdegrad", "Leveysaste;Pituusaste", "Enlem;Boylam", "Широта;Долгота",
     "Szerokość geograficzna;Długość geograficzna", "Zeměpisná šířka;Zeměpisná délka",
     "Szélesség;Hosszúság", "Γεωγραφικό πλάτος;Γεωγραφικό μήκος", "GPS Latitud;GPS Longitud",
     "Breite (°N);Länge (°E)", "ylat;xlong", "LAT_Y;LONG_X", "latY;lngX",
     "decimallatitude;decimallongitude"],
)  # fmt: skip
def test_the_axes_have_their_usual_names_in_many_languages(header):
    assert places(read(f"Survey\n\nid;{header}\na;48,5;11,25\n")) == [(48.5, 11.25)]


@pytest.mark.parametrize(
    "header",
    ["lat,lon,Breite,Länge", "Breitengrad,Längengrad,N,Länge", "gps_lat,gps_lon,N,E"],
)
def test_a_width_a_length_or_a_count_beside_a_position_is_an_extra_column(header):
    game = read(f"{header}\n48.5,11.25,3,12\n")
    assert (places(game), list(game.fruits[0].extra.values())) == ([(48.5, 11.25)], ["3", "12"])


@pytest.mark.parametrize("header", ["Breite (m),Länge (m)", "n,x", "lat,Länge"])
def test_sizes_and_counts_are_no_position(header):
    assert refusal(f"{header}\n3,12\n").code == "missing-column"


def test_a_chosen_latitude_brings_its_own_longitude():
    table = "lat,lon,gps_lat,gps_lon\n1,2,3,4\n"
    assert places(read(table, columns={"lat": "gps_lat"})) == [(3, 4)]


@pytest.mark.parametrize("name", ["game.csv", "game.xlsx"])
def test_an_unknown_header_below_titles_is_quoted_and_can_be_named(name):
    rows = [
        ["", "List of all the wells"],
        ["A", "B", "C"],
        ["Well", "Across", "Up"],
        ["w", 2.5, 1.5],
    ]
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    content = text if name == "game.csv" else workbook(*rows)
    error = refusal(content, name)
    assert (error.line, "'Across'" in error.message, "columns=" in error.message) == (3, True, True)
    assert places(read(content, name, columns={"lat": "Up", "lon": "Across"})) == [(1.5, 2.5)]
