import pytest

from tests.support.tables import places, read, read_warned, refusal


@pytest.mark.parametrize(
    ("header", "north", "east"),
    [
        ("Latitude Nord,Longitude Ouest", 1, -1),
        ("Latitud (Sur),Longitud (Oeste)", -1, -1),
        ("Latitud Sur,Longitud Oeste", -1, -1),
        ("LatitudSur,LongitudOeste", -1, -1),
        ("Latitud (ºN),Longitud (ºO)", 1, -1),
        ("Latitude Sud,Longitude Est", -1, 1),
        ("Latitude (Sul),Longitude (Leste)", -1, 1),
        ("Latitudine Nord,Longitudine Ovest", 1, -1),
        ("Nördliche Breite,Östliche Länge", 1, 1),
        ("Südliche Breite,Westliche Länge", -1, -1),
        ("Breite N,Länge O", 1, 1),
        ("Breite (Süd),Länge (West)", -1, -1),
        ("Breite (N/S),Länge (O/W)", 1, 1),
        ("Latitud N,Longitud Ö", 1, 1),
        ("Latitud (Norte/Sur),Longitud (E/O)", 1, 1),
        ("Noorderbreedte,Westerlengte", 1, -1),
        ("Южная широта,Западная долгота", -1, -1),
        ("Latitude sur carte,Longitude sur carte", 1, 1),
        ("latitud_o,longitud_o", 1, 1),
        ("N (deg),E (deg)", 1, 1),
        ("GPS N,GPS E", 1, 1),
    ],
)
def test_a_hemisphere_in_the_header_counts_in_any_language(header, north, east):
    game = read(f"{header}\n48.39,4.49\n")
    assert (places(game), game.source.extra_columns) == ([(48.39 * north, 4.49 * east)], ())


@pytest.mark.parametrize(
    ("table", "place"),
    [
        ("Latitude,,Longitude,\n1,Sud,2,Ouest", (-1, -2)),
        ("Latitud,NS,Longitud,EO\n1,N,2,O", (1, -2)),
        ("Breite,NS,Länge,OW\n1,N,2,O", (1, 2)),
    ],
)
def test_it_may_follow_each_coordinate(table, place):
    assert places(read(table)) == [place]


def test_an_o_of_no_known_language_is_refused():
    assert "'2O' is east in some" in refusal("Lat,NS,Lon,EO\n1,N,2,O").message


def test_it_counts_in_a_chosen_column_too():
    game = read("a,b (Oeste)\n1,2\n", columns={"lat": "a", "lon": "b (Oeste)"})
    assert places(game) == [(1, -2)]


def test_a_minus_may_repeat_the_hemisphere_but_not_in_some_rows_only():
    table = "Latitud Norte,Longitud (Oeste)\n19.4,-99.1\n"
    assert places(read(table)) == [(19.4, -99.1)]
    assert refusal(f"{table}19.5,99.2\n").code == "ambiguous-number"


@pytest.mark.parametrize("header", ["Latitude N,Longitude O", "sud_lat,ouest_lon", "Lat,Lon (ºW)"])
def test_a_side_that_is_in_doubt_gets_a_warning(header):
    game, codes = read_warned(f"{header}\n48.39,4.49\n")
    assert (places(game), set(codes)) == ([(48.39, 4.49)], {"assumed-hemisphere"})
