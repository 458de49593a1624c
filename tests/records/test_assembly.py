import pickle

import pytest

from pacroute import Fruit, Pacman, Position
from pacroute.records.table import every_error
from tests.support.tables import HEADER, ONE_PACMAN, read, read_warned, refusal


@pytest.mark.parametrize(
    ("name", "speed"),
    [("Speed", 36), ("SPEED [m/s]", 36), ("Speed (km/h)", 10), ("speed_kmh", 10),
     ("Speed in mph", 16.09344), ("velocityKnots", 18.52), ("Speed/Weight (km/h)", 10)],
)  # fmt: skip
def test_a_unit_in_the_header_is_honoured_and_leaves_weights_alone(name, speed):
    game = read(f"type,lat,lon,{name},radius_ft\nPac-Man,1,2,36,10\nfruit,1,2,36\n")
    assert (game.pacmans[0].speed, game.pacmans[0].radius) == pytest.approx((speed, 3.048))
    assert game.fruits[0].weight == 36


def test_an_unknown_unit_is_refused():
    error = refusal("type,lat,lon,Speed (min/km)\nP,1,2,6\n")
    assert (error.code, error.column) == ("unknown-unit", "Speed (min/km)")


@pytest.mark.parametrize("name", ["elevation", "ele", "Height", "Z", "Altitude (m ASL)", "alt_msl"])
def test_a_height_that_is_not_above_the_ground_is_an_extra_column(name):
    fruit = read(f"lat,lon,{name}\n1,2,670\n").fruits[0]
    assert (fruit.alt, fruit.extra) == (0, {name: "670"})


def test_a_plain_list_is_all_fruit_and_keeps_its_own_columns():
    table = "Name,Type,lat,lng,weight,note,note\nMill,cafe,1,2,heavy,a,b\n,site,3,4\n"
    extra = {"Type": "cafe", "weight": "heavy", "note": "a", "note (2)": "b"}
    assert list(read(table).fruits) == [
        Fruit(id="Mill", lat=1, lon=2, extra=extra),
        Fruit(id="1", lat=3, lon=4, extra={"Type": "site"}),
    ]


def test_the_id_is_the_id_else_the_name_else_the_index_within_the_type():
    game = read("type,id,name,lat,lon,speed,radius\nP,,,1,2,1,0\nF,7,a,1,2\nF,,b,1,2\nF,,,1,2\n")
    assert [piece.id for piece in (*game.pacmans, *game.fruits)] == ["0", "7", "b", "2"]
    assert game.fruits[0].extra == {"name": "a"}


def test_repeated_ids_are_numbered_with_one_warning():
    game, codes = read_warned("id,lat,lon\n" + "7,1,2\n" * 3)
    assert (game.fruits.ids.tolist(), codes) == (["7", "7 (2)", "7 (3)"], ["repeated-id"])


def test_a_player_is_a_pacman_and_ghosts_give_one_warning():
    game, codes = read_warned(HEADER + "M,0,1,2,0,3,1\nG,0,1,2,0,0,1\ng,1,1,2\n")
    assert (game.pacmans[0].is_player, len(game.ghosts), codes) == (True, 2, ["ghosts"])


@pytest.mark.parametrize(
    ("counts", "codes"),
    [("1,1", []), ("1,1,0", []), ("1,2", ["header-counts"]), ("1,1,4", ["header-counts"])],
)
def test_the_counts_in_a_header_matter_only_when_they_disagree(counts, codes):
    assert read_warned(f"{HEADER.strip()},{counts}\nP,0,1,2,0,1,1,,\nF,0,1,2,0,1,,,\n")[1] == codes


def test_missing_radii_are_0_with_one_warning_unless_a_default_is_given():
    table = "type,lat,lon,speed\nP,1,2,3\nP,1,2,3\n"
    game, codes = read_warned(table)
    assert ([pacman.radius for pacman in game.pacmans], codes) == ([0, 0], ["missing-radius"])
    assert read(table, radius=5).pacmans[1].radius == 5


def test_a_default_speed_is_for_those_that_have_none():
    table = HEADER + "P,a,1,2,0,3,1\nP,b,1,2,0,,1\n"
    assert (refusal(table).code, refusal(table).line) == ("missing-speed", 3)
    assert [pacman.speed for pacman in read(table, speed=9).pacmans] == [3, 9]


def test_added_pacmans_follow_those_of_the_file():
    game = read(ONE_PACMAN, pacmans=("a=b=-1,2,3,4", "5,6"), speed=7, radius=8)
    assert game.pacmans[1:] == (
        Pacman(id="a=b", lat=-1, lon=2, speed=3, radius=4),
        Pacman(id="2", lat=5, lon=6, speed=7, radius=8),
    )


def test_chosen_columns_outrank_the_usual_names():
    columns = {"lat": "y", "lon": "X", "id": "Site", "type": "", "dwell": "Stay (min)"}
    game = read("id,Site,Type,X,Y,Stay (min)\n1,Mill,P,2,3,4\n", columns=columns)
    extra = {"id": "1", "Type": "P"}
    assert list(game.fruits) == [Fruit(id="Mill", lat=3, lon=2, dwell=240, extra=extra)]
    assert "'Spot'" in refusal(ONE_PACMAN, columns={"id": "Spot"}).message


@pytest.mark.parametrize(
    ("row", "code", "column"),
    [
        ("P,b,91,2,0,1,1", "out-of-range", "Lat"),
        ("F,b,1,181", "out-of-range", "Lon"),
        ("F,b,1,2,-451", "out-of-range", "Alt"),
        ("P,b,1,2,0,0,1", "out-of-range", "Speed/Weight"),
        ("P,b,1,2,0,1,-1", "out-of-range", "Radius"),
        ("F,b,1,2,0,heavy", "not-a-number", "Speed/Weight"),
        ("F,b,NaN,2", "not-a-number", "Lat"),
        ("F,b,1", "missing-value", "Lon"),
        ("X,b,1,2", "unknown-type", "Type"),
        (",b,1,2,0,1,1", "unknown-type", "Type"),
        ("B,b,1,2,0,3", "bad-box", None),
        ("B,b,1,2,0,3,4,0,1,1", "bad-box", None),
        ("B,b,1,2,0,95,4,0,1", "out-of-range", "Speed/Weight"),
    ],
)
def test_a_bad_row_gets_one_error_with_its_place(row, code, column):
    errors = every_error(refusal(ONE_PACMAN + row))
    assert [(e.code, e.file, e.line, e.column) for e in errors] == [(code, "game.csv", 3, column)]


def test_every_fault_is_listed_in_the_order_of_the_file_even_after_pickling():
    error = pickle.loads(pickle.dumps(refusal(HEADER + "P,a,1,2,0,0,-1\nX,b,1,2\nF,c,x,200\n")))
    assert [(each.line, each.column) for each in every_error(error)] == [
        *((2, "Speed/Weight"), (2, "Radius"), (3, "Type"), (4, "Lat"), (4, "Lon"))
    ]


def test_a_row_with_no_type_among_fruits_is_one_too_with_a_warning():
    game, codes = read_warned(ONE_PACMAN + "F,a,1,2\n,b,3,4\n")
    assert (len(game.fruits), codes) == (2, ["missing-type"])


@pytest.mark.parametrize(
    ("last", "fruits", "codes"),
    [("Total,4,6", 2, ["footer"]), ("Source: a survey", 2, ["footer"]), ("Total,5,6", 3, [])],
)
def test_a_footer_is_left_out_but_a_place_called_total_is_not(last, fruits, codes):
    game, found = read_warned(f"name,lat,lon\na,1,2\nb,3,4\n{last}\n")
    assert (len(game.fruits), found) == (fruits, codes)


@pytest.mark.parametrize(
    ("header", "row", "swap"),
    [
        (HEADER, "B,7,1,2,3,4,5,6,9,", False),
        ("Type,id,Lon,Lat,Note\n", "B,7,2,1,3,5,4,6,9", False),
        (HEADER, "box,7,2,1,3,5,4,6,9", True),
    ],
)
def test_a_box_is_read_by_position_in_the_axis_order_of_its_file(header, row, swap):
    (zone,) = read(header + row, swap_lat_lon=swap).obstacles
    corners = Position(lat=1, lon=2, alt=3), Position(lat=4, lon=5, alt=6)
    assert (zone.id, zone.line, zone.box) == ("7", 2, (*corners, 9))


@pytest.mark.parametrize("cell", ["nan", "NaN", "NAN"])
def test_nan_is_an_empty_cell(cell):
    row = f"1.5,2.5,{cell},{cell},{cell}"
    game = read(f"lat,lon,Alt. AGL [m],weight,dwell\n{row}\n3.5,4.5,7,8,9\n")
    numbers = [(fruit.alt, fruit.weight, fruit.dwell) for fruit in game.fruits]
    assert numbers == [(0, 1, None), (7, 8, 9)]
    assert refusal(f"type,lat,lon,speed\nP,1,2,{cell}\n").code == "missing-speed"
