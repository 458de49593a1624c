import json
from datetime import datetime

import pytest
import shapely
from shapely.geometry import shape

import pacroute
from pacroute import Fruit, Game, Pacman, PacrouteError
from pacroute.formats.geojson import read_zones
from pacroute.model.obstacles import Zone
from tests.support.maps import (
    AWKWARD_TEXT,
    LAKE,
    read,
    read_by_gdal,
    refusal,
    ring,
    survey,
    survey_plan,
    warning_codes,
    written,
)
from tests.support.programs import run_program

SQUARE = [[[1, 1], [2, 1], [2, 2], [1, 2], [1, 1]]]


def feature(kind="Point", coordinates=(11.2, 48.5), **properties):
    geometry = kind and {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def collection(*features, **members):
    """Feature number n stands on line n + 1."""
    rest = "".join(f',"{name}":{json.dumps(value)}' for name, value in members.items())
    lines = ",\n".join(map(json.dumps, features))
    return f'{{"type":"FeatureCollection","features":[\n{lines}\n]{rest}}}'


def game(*features, **options):
    return read(collection(*features), "geojson", **options)


def test_plain_pins_are_fruit_and_their_styling_is_no_data():
    pin = feature(name="Oak", type="cafe", tags=["a", 1], open=True, **{"marker-color": "#f00"})
    [oak] = game(pin).fruits
    assert (oak.id, oak.lat, oak.lon) == ("Oak", 48.5, 11.2)
    assert oak.extra == {"type": "cafe", "tags": '["a", 1]', "open": "true"}


def test_properties_have_the_names_and_units_of_a_table():
    found = game(
        feature(Type="Pacman", **{"Speed (km/h)": 7.2}), feature(type="F", dwell="9"), feature()
    )
    assert (found.pacmans[0].speed, [fruit.dwell for fruit in found.fruits]) == (2, [9, None])


def test_the_features_own_id_counts_where_there_is_no_name():
    assert game({**feature(), "id": 17}).fruits[0].id == "17"
    [oak] = game({**feature(name="Oak"), "id": "f3a9"}).fruits
    assert (oak.id, oak.extra) == ("Oak", {"feature_id": "f3a9"})


def test_a_third_number_is_an_elevation_and_no_altitude():
    [fruit] = game(feature(coordinates=[11.2, 48.5, 612.5])).fruits
    assert (fruit.alt, fruit.extra) == (0, {"elevation": "612.5"})


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([feature(), feature()]),
        "\n".join([json.dumps(feature())] * 2),
        f"\x1e{json.dumps(feature())}\n" * 2,
        json.dumps(feature("MultiPoint", [[11.2, 48.5], ["11.2", "48.5", None]])),
        json.dumps({"type": "GeometryCollection", "geometries": [feature()["geometry"]] * 2}),
        collection(feature(), {**feature(), "properties": None}).encode("utf-16"),
    ],
)
def test_other_wrappings_hold_the_same_two_points(text):
    assert [(fruit.lat, fruit.lon) for fruit in read(text, "geojson").fruits] == [(48.5, 11.2)] * 2


def test_lines_and_empty_features_are_left_out_with_a_warning():
    found = game(feature(), feature("LineString", SQUARE[0]), feature(None, name="Legend"))
    [warning] = found.source.warnings
    assert (len(found.fruits), warning.line) == (1, 3)
    assert "1 line, 1 empty feature" in warning.message


def test_a_polygon_is_a_zone_with_a_warning_unless_its_type_says_so():
    plain = game(feature("Polygon", SQUARE, name="Lake", depth=3))
    assert [(zone.id, zone.extra) for zone in plain.obstacles] == [("Lake", {"depth": "3"})]
    assert warning_codes(plain) == ["polygon-as-zone"]
    assert warning_codes(game(feature("Polygon", SQUARE, type="no-go"))) == []


def box(west, east, south=10, north=20):
    corners = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    return feature("Polygon", [corners], type="zone")


@pytest.mark.parametrize(
    ("west", "east", "area", "codes"),
    [(-100, 100, 1600, ["long-edge"]), (175, -175, 100, []), (-80, 80, 1600, [])],
)
def test_an_edge_of_over_half_the_globe_gives_a_warning_unless_it_hugs_the_date_line(
    west, east, area, codes
):
    found = game(box(west, east))
    assert (found.obstacles[0].shape.area, warning_codes(found)) == (area, codes)


@pytest.mark.parametrize("north", [20, 90])
def test_a_box_from_side_to_side_of_the_map_is_a_band(north):
    found = game(box(-180, 180, north=north))
    [alone] = read_zones(collection(box(-180, 180, north=north)).encode(), "zones")
    [again] = read(written(found, "geojson"), "geojson").obstacles
    for zone in (found.obstacles[0], alone, again):
        assert zone.shape.equals(shapely.box(-180, 10, 180, north))
    assert warning_codes(found) == []


def test_properties_keep_their_types_in_geojson_and_are_text_in_extra():
    cells = [
        {"id": 7, "plot": 1022, "open": True, "ph": 6.5, "tags": ["a", 1], "zip": "1022"},
        {"id": "8", "plot": "1023", "open": "false", "ph": "n/a", "tags": {"b": None}},
    ]
    zone = feature("Polygon", SQUARE, type="zone", depth=3)
    found = game(zone, *(feature(**each) for each in cells), pacmans=["W=48,11,1,0"])
    assert [found.fruits[0].extra[name] for name in ("plot", "open")] == ["1022", "true"]
    lake, _, *pins = (each["properties"] for each in found.__geo_interface__["features"])
    kept = [{name: pin[name] for name in given} for pin, given in zip(pins, cells, strict=True)]
    assert (json.dumps(kept), lake["depth"]) == (json.dumps(cells), 3)
    assert read(written(found, "geojson"), "geojson") == found
    stops = features(pacroute.solve(found), "fruit")
    assert {stop["properties"]["plot"] for stop in stops} == {1022, "1023"}


def test_an_obstacle_among_a_maps_own_types_is_a_place():
    found = game(feature(type="summit"), feature(type="obstacle"))
    assert [fruit.extra["type"] for fruit in found.fruits] == ["summit", "obstacle"]


def test_the_point_outranks_cells_that_were_left_behind():
    found = game(feature(Lat=48.5, Lon=11.2), feature(Lat=48.4, Lon=11.2))
    assert [(fruit.lat, fruit.extra) for fruit in found.fruits] == [
        (48.5, {}),
        (48.5, {"Lat": "48.4"}),
    ]
    assert warning_codes(found) == ["stale-coordinates"]


def test_a_feature_with_no_geometry_is_placed_by_its_cells():
    [fruit] = game(feature(None, Latitude="48.5", Lon="11.2")).fruits
    assert (fruit.lat, fruit.lon, fruit.extra) == (48.5, 11.2, {})


def test_swapping_holds_for_points_and_zones():
    triangle = feature("Polygon", [[[1, 100], [2, 100], [2, 101]]], type="zone")
    found = game(feature(coordinates=[48.5, 11.2]), triangle, swap_lat_lon=True)
    assert (found.fruits[0].lat, found.obstacles[0].shape.bounds) == (48.5, (100, 1, 101, 2))


def test_a_layer_that_gdal_projected_is_where_it_was(tmp_path):
    [path] = pacroute.write(survey(LAKE), tmp_path / "game.geojson")
    text = run_program("ogr2ogr", "-f", "GeoJSON", "-t_srs", "EPSG:32632", "/vsistdout/", path)
    found = read(text, "geojson")
    assert found.fruits.lat == pytest.approx(survey().fruits.lat, abs=1e-9)
    assert found.fruits.lon == pytest.approx(survey().fruits.lon, abs=1e-9)
    with pytest.warns(pacroute.PacrouteWarning, match="5 points"):
        alone = read_zones(text.encode(), "zones")
    for zones in (found.obstacles, alone):
        assert zones[0].shape.bounds == pytest.approx(LAKE.shape.bounds, abs=1e-9)


@pytest.mark.parametrize(
    ("text", "code", "line", "words"),
    [
        (
            collection(feature(), feature(coordinates=[48.5, 111])),
            "out-of-range",
            3,
            "swap_lat_lon=",
        ),
        (collection(feature(coordinates=[662000, 5374000])), "out-of-range", 2, "crs="),
        (json.dumps([feature(), feature(dwell=-1)]), "out-of-range", None, "Point 2"),
        (collection(feature(coordinates=[11.2])), "bad-geometry", 2, "[11.2]"),
        (collection(feature(coordinates=[True, 1])), "bad-geometry", 2, "true"),
        (collection(feature("Polygon", SQUARE[0])), "bad-geometry", 2, "no position"),
        (
            collection(feature("Polygon", [[[0, 0], [1, 1], [1, 0], [0, 1]]])),
            "bad-zone",
            2,
            "cross",
        ),
        (collection(feature(type="B")), "bad-zone", 2, "polygon"),
        (collection(feature(None, type="F")), "missing-value", 2, "missing"),
        (collection(feature("LineString", SQUARE[0])), "nothing-to-read", 2, "1 line"),
        (collection(feature(), crs="foo"), "bad-crs", None, "'foo'"),
        (collection(feature(), crs={"type": "link"}), "bad-crs", 1, "EPSG:4326"),
        (collection(feature(name="\ud800")), "bad-json", 2, "surrogate"),
        (collection(feature(a=1)).replace('"a": 1', '"a":1,"a":2'), "bad-json", 2, "twice"),
        (collection(feature()).replace("48.5", "48,5."), "bad-json", 2, "JSON"),
        ('{"type":"Topology","objects":{}}', "bad-geojson", 1, "Topology"),
        ('[{"lat":1,"lon":2}]', "bad-geojson", 1, "no type"),
        (
            '{"type":"Feature","properties":{"a":' + "[" * 101 + "]" * 101 + "}}",
            "too-large",
            1,
            "100",
        ),
        ("[" * 100_000, "too-large", 1, "nesting"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_fault_is_named_with_its_line(text, code, line, words):
    error = refusal(text, "geojson")
    assert (error.code, error.line, words in error.message) == (code, line, True)


def test_our_own_plan_is_no_game_but_its_zones_can_be_used():
    plan = written(survey_plan(LAKE), "geojson")
    assert refusal(plan, "geojson").code == "not-a-game"
    with pytest.warns(pacroute.PacrouteWarning, match="2 lines, 5 points"):
        assert [zone.shape for zone in read_zones(plan, "plan")] == [LAKE.shape]


def test_a_zone_that_was_drawn_as_a_line_is_refused():
    with pytest.raises(PacrouteError, match="Draw each zone as a polygon"):
        read_zones(collection(feature("LineString", SQUARE[0])).encode(), "zones")


def test_a_saved_place_with_no_coordinates_is_not_sought_in_the_gulf_of_guinea():
    cafe = feature(google_maps_url="u", location={"name": "Cafe"})
    unlocated = feature(coordinates=(0, 0), google_maps_url="u")
    buoy = feature(coordinates=(0, 0), name="Buoy")
    found = read(collection(cafe, unlocated, buoy), "geojson")
    assert warning_codes(found) == ["ignored-feature", "doubtful-position"]
    assert "Left out: 1 unlocated place" in found.source.warnings[0].message
    assert [(fruit.id, fruit.lat) for fruit in found.fruits] == [("Cafe", 48.5), ("Buoy", 0)]


def features(subject, kind, **options):
    collection = json.loads(written(subject, "geojson", **options))
    return [each for each in collection["features"] if each["properties"].get("kind") == kind]


def test_a_route_has_the_places_and_times_of_the_routes_csv():
    plan = survey_plan(dwell=5, return_home=True, start_time="2030-06-01T09:30:00+02:00")
    for route in features(plan, "route"):
        name = route["properties"]["pacman_id"]
        rows = [row for row in plan.to_records() if row["pacman_id"] == name]
        assert route["geometry"]["coordinates"] == [[row["lon"], row["lat"]] for row in rows]
        assert route["properties"]["times"] == [row["time"] for row in rows]
        assert route["properties"]["stroke"] == rows[0]["color"]


def test_a_fruit_says_who_comes_when_and_for_how_long():
    fruits = [each["properties"] for each in features(survey_plan(dwell=5), "fruit")]
    assert [(f["pacman_id"], f["stop"], f["fruit_id"], f["dwell_s"]) for f in fruits] == [
        ("Ana", 1, "Oak", 5), ("Ana", 2, "Elm", 30), ("Ben", 1, "Mast", 5),
    ]  # fmt: skip
    arrival, departure = (datetime.fromisoformat(fruits[1][key]) for key in ("time", "end_time"))
    assert (departure - arrival).total_seconds() == pytest.approx(30, abs=0.001)


def test_an_extra_cell_stays_text_and_replaces_none_of_ours():
    oak = features(survey_plan(), "fruit")[0]["properties"]
    assert (oak["note"], oak["time_"], oak["time"][:4]) == (AWKWARD_TEXT, "noon", "2000")


def test_an_altitude_is_a_property_since_a_third_number_is_above_the_ellipsoid():
    flight = features(survey_plan(), "route")[1]
    assert flight["properties"]["alts"] == [0, 25]
    assert not shape(flight["geometry"]).has_z


def test_a_route_is_cut_at_the_date_line_with_its_times():
    game = Game(pacmans=[Pacman(lat=0, lon=179.99, speed=1)], fruits=[Fruit(lat=0, lon=-179.99)])
    [route] = features(pacroute.solve(game), "route")
    assert route["geometry"]["coordinates"] == [[[179.99, 0], [180, 0]], [[-180, 0], [-179.99, 0]]]
    before, after = route["properties"]["times"]
    assert before[0] < before[1] == after[0] < after[1]


def test_zones_are_translucent_and_follow_the_right_hand_rule():
    clockwise = Zone(id="Lake", outline=LAKE.outline[::-1], holes=[LAKE.holes[0][::-1]])
    [zone] = features(survey_plan(clockwise), "obstacle")
    outline, hole = map(shapely.LinearRing, zone["geometry"]["coordinates"])
    assert (outline.is_ccw, hole.is_ccw, zone["properties"]["name"]) == (True, False, "Lake")
    assert 0 < zone["properties"]["fill-opacity"] < 1


def test_a_fruit_that_was_left_out_is_marked():
    moat = Zone(
        outline=ring((11.19, 48.504), (11.21, 48.504), (11.2, 48.51)),
        holes=[ring((11.199, 48.5045), (11.201, 48.5045), (11.2, 48.506))],
    )
    with pytest.warns(pacroute.PacrouteWarning):
        plan = survey_plan(moat, skip_unreachable=True)
    assert [each["properties"]["fruit_id"] for each in features(plan, "skipped")] == ["Elm"]


def test_no_fruit_leaves_the_routes():
    plan = survey_plan()
    counts = [len(features(plan, kind, no_fruit=True)) for kind in ("fruit", "route", "start")]
    assert counts == [0, 2, 2]


@pytest.mark.parametrize("make", [survey, survey_plan])
def test_the_geo_interface_is_what_the_file_holds(make):
    subject = make(LAKE)
    assert subject.__geo_interface__ == json.loads(written(subject, "geojson"))


@pytest.mark.parametrize("make", [survey, survey_plan])
def test_gdal_reads_every_feature(make, tmp_path):
    subject = make(LAKE)
    [path] = pacroute.write(subject, tmp_path / "out.geojson")
    ours, theirs = subject.__geo_interface__["features"], read_by_gdal(path)
    for written_feature, read_feature in zip(ours, theirs, strict=True):
        assert shape(read_feature["geometry"]).equals_exact(
            shape(written_feature["geometry"]), 1e-9
        )
    assert AWKWARD_TEXT in [each["properties"].get("note") for each in theirs]


def test_styling_changes_neither_the_name_nor_the_type_of_a_users_column(tmp_path):
    cells = {"fill": "#fff", "pacroute_fill": "mine", "visibility": 1, "extra:visibility": "3"}
    (tmp_path / "pin.geojson").write_text(collection(feature(**cells)))
    game = pacroute.read_game(tmp_path / "pin.geojson")
    assert dict(game.fruits[0].extra) == {"pacroute_fill": "mine", "visibility": "3"}
    assert game.__geo_interface__["features"][0]["properties"]["extra:visibility"] == "3"
