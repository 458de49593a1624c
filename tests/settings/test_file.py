import codecs
from pathlib import Path

import pytest

from tests.support.batches import pond_text, put, put_games, tree


@pytest.fixture(autouse=True)
def game(cli):
    put_games("a.csv")
    put("in/pond.geojson", pond_text())
    put("in/team.csv", "id,lat,lon,speed,radius\nCy,10,10.001,3,1\n")


@pytest.mark.parametrize(
    ("keys", "flags"),
    [
        ('return-home = true\ndwell = "1min"', "--return-home --dwell 60"),
        ("dwell = 00:01:30\nno-return-home = true", "--dwell 90"),
        ("fruit = false\ntitle = 2030", "--no-fruit --title 2030"),
        ('zones = "in/pond.geojson"\nclearance = 2.5', "--zones in/pond.geojson --clearance 2.5"),
        (
            "zones = [\"in/*.geojson\"]\nteam = 'in\\team.csv'",
            "--zones in/pond.geojson --team in/team.csv",
        ),
        (
            'pacman = ["Cy=10,10.001,3,1", [10, 10.002, 4, 0]]',
            "--pacman Cy=10,10.001,3,1 --pacman 10,10.002,4,0",
        ),
        ('color = { Ana = "red" }\n[columns]\nid = "id"', "--color Ana=red --columns id=id"),
        ("start-time = 2030-06-01T09:30:00+02:00", "--start-time 2030-06-01T09:30+02:00"),
        (
            'start-time = 2030-06-01\ntime-zone = "Asia/Tokyo"',
            "--start-time 2030-06-01 --time-zone Asia/Tokyo",
        ),
        ('tiles = "none"\nto = ["gpx"]\nport = 1\nprune = true\neffort = 2', "--tiles none"),
    ],
)
def test_keys_give_the_bytes_that_their_flags_do(cli, keys, flags):
    put("pacroute.toml", keys)
    for folder, given in (("by_keys", []), ("by_flags", ["--no-settings", *flags.split()])):
        Path(folder).mkdir()
        outputs = (f"-o{folder}/a.{ending}" for ending in ("kml", "csv", "html"))
        result = cli("solve", "a.csv", *outputs, *given)
        assert (result.code, result.err) == (0, "")
    assert tree("by_keys") == tree("by_flags")


@pytest.mark.parametrize(
    "encode", [lambda text: codecs.BOM_UTF8 + text.encode(), lambda text: text.encode("utf-16")]
)
def test_it_opens_as_windows_saves_it(cli, encode):
    Path("pacroute.toml").write_bytes(encode('# Café\r\ndwell = "2 min"\r\n'))
    assert cli("settings", "a.csv", "--json").json["settings"]["dwell"]["value"] == 120


@pytest.mark.parametrize(
    ("keys", "line", "message"),
    [
        (
            "# return_home\nreturn_home = true",
            2,
            "no key 'return_home'. The nearest is return-home.",
        ),
        ('dwell = 1\n[games."x"]\ndwel = 1', 3, "no key 'dwel'. The nearest is dwell."),
        ('[game."a*"]\ndwell = 1', 1, "The nearest is games."),
        (
            'dwell = 1\n[games."x"]\ndwell = "soon"\n[games."y"]\ndwell = 2',
            3,
            "dwell is 'soon'. Give seconds",
        ),
        ('return-home = "no"', 1, "return-home is 'no'. Give true or false"),
        ("dwell = true", 1, "dwell is true."),
        ("dwell = [1, 2]", 1, "dwell is '[1, 2]'."),
        ('exclude = ["a", "!b"]', 1, "with no ! before it"),
        (f'[games."{"{a,b}" * 30}"]', 1, "few choices"),
        ("seed = 1.5", 1, "seed is 1.5."),
        ('theme = "drak"', 1, "Give one of dark, light"),
        ("\ndwell = 1min", 2, "not valid TOML"),
        ("dwell = " + "[" * 5000, None, "not valid TOML"),
        ("fruit = true\nno-fruit = true", 2, "fruit and no-fruit are both given"),
        ("effort = 1\ntime-limit = 2", 2, "effort and time-limit are both given"),
        ("[games.a.csv]\ndwell = 1", 1, "a table for each glob, in quotes"),
        ('games = ["a.csv"]', 1, "a table for each glob, in quotes"),
        ('[games."a*"]\nexclude = ["b"]', 2, "Move it above the first table"),
        ('zones = ["//host/share/a.kml"]', 1, "a path on this machine"),
        ('dwell = 1\npacman = "1,2,fast"', 2, "pacman: The Pacman '1,2,fast'"),
        ('dwell = 1\nfrom = "doc"', 2, "from: pacroute cannot read a game from 'doc'"),
        ('to = ["kml", "doc"]', 1, "to: pacroute cannot write a plan as 'doc'"),
        *(
            (
                f'{key} = "elsewhere.csv"',
                1,
                f"cannot give {key}, since it may not make pacroute write",
            )
            for key in ("output", "out-dir", "stops", "summary", "scheduler", "tiles")
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_one_message_with_the_file_the_line_and_the_key(cli, keys, line, message):
    put("pacroute.toml", keys)
    result = cli("batch", ".", "--out-dir", "out", "--exclude", "in", "--json")
    error = result.json["error"]
    assert (result.code, error["code"], error["file"], error["line"]) == (
        1,
        "bad-settings",
        "pacroute.toml",
        line,
    )
    assert message in error["message"]
    assert (result.err.count("\n"), Path("out").exists()) == (1, False)


def test_a_file_too_long_or_in_a_code_page_is_refused(cli):
    put("pacroute.toml", "#" * 1_000_001)
    assert "more than 1,000,000 bytes" in cli("solve", "a.csv").err
    Path("pacroute.toml").write_bytes('\ntitle = "Café"'.encode("cp1252"))
    assert cli("solve", "a.csv").err.startswith("error: pacroute.toml, line 2: This is not UTF-8")
