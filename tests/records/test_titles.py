import pytest

from tests.support.tables import read, warnings_of

TABLE = (
    "type,lat,lon,alt,speed,radius,dwell,elevation\nP,1.5,2.5,0,36,10,,500\nF,1.5,2.6,9,,,5,510\n"
)


@pytest.mark.parametrize(
    ("title", "columns"),
    [
        ("Speeds in km/h", ["speed"]),
        ("# all speeds are given in miles per hour", ["speed"]),
        ("Fleet (knots)", ["speed"]),
        ("Altitude: ft; radius: m", ["alt"]),
        ("Altitudes and radius in ft", ["alt", "radius"]),
        ("All lengths in feet", ["alt", "radius"]),
        ("Dwell time [min]", ["dwell"]),
        ("Speeds in m/s and lengths in metres", []),
        ("Elevation in feet", []),
        ("Sites within 5 km or 10 min at 30 km/h", []),
        ("Mile End foot patrol, opening hours", []),
    ],
)
def test_a_unit_that_only_a_title_gives_is_pointed_out(title, columns):
    found = [(each.code, each.line, each.column) for each in warnings_of(f"{title}\n{TABLE}")]
    assert found == [("unit-in-title", 1, column) for column in columns]


@pytest.mark.parametrize(
    ("name", "cell"), [("speed (km/h)", "36"), ("speed (m/s)", "10"), ("speed", "36 km/h")]
)
def test_a_columns_own_unit_settles_it(name, cell):
    game = read(f"Speeds in km/h\ntype,lat,lon,{name}\nP,1,2,{cell}\n", radius=0)
    assert game.pacmans[0].speed == pytest.approx(10)


def test_a_row_of_units_right_above_the_header_is_honoured():
    pacman = read(f",deg,deg,m,km/h,ft,s\n{TABLE}").pacmans[0]
    assert (pacman.speed, pacman.radius) == pytest.approx((10, 3.048))
