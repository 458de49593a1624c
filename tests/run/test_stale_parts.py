from pathlib import Path

import pytest

import pacroute
from pacroute import PacrouteWarning
from tests.support.batches import game_text, put, tree

ENDINGS = ["csv", "routes.csv", "kml", "kmz", "gpx", "geojson", "html", "svg", "xlsx"]


def stale(cli, pacmans, *flags):
    put("game.csv", game_text(pacmans=pacmans))
    warnings = cli("solve", "game.csv", "--json", *flags).json["warnings"]
    return sorted(each["file"] for each in warnings if each["code"] == "stale-output")


@pytest.mark.parametrize(
    ("flag", "ending"), [*(("-o", each) for each in ENDINGS), ("--stops", "stops.csv")]
)
def test_only_the_parts_of_pacmans_who_are_gone_are_named(cli, flag, ending):
    def split(pacmans, name="day"):
        return stale(cli, pacmans, "--split", flag, f"{name}.{ending}")

    assert split(["Ana", "Zoë & Q-1"]) == []
    split(["Ana"], "day-2")
    stale(cli, ["3", "4"], flag, f"day-3.{ending}")
    put(f"day-notes.{ending}", "notes")
    Path(f"day-copy.{ending}").write_bytes(Path(f"day-Ana.{ending}").read_bytes())
    assert split(["Ana"]) == [f"day-Zoë_Q-1.{ending}"]
    assert Path(f"day-Zoë_Q-1.{ending}").exists()


def test_a_file_that_names_nobody_goes_by_the_other_outputs(cli):
    flags = "--split", "-o", "day.png", "-o", "day.gpx"
    stale(cli, ["van", "Van"], *flags)
    Path("day-photo.png").write_bytes(Path("day-van.png").read_bytes())
    assert stale(cli, ["van"], *flags) == ["day-Van_2.gpx", "day-Van_2.png"]


def test_under_strict_nothing_is_written_and_the_library_warns_too(cli):
    stale(cli, ["0", "1"], "--split", "-o", "day.gpx")
    put("game.csv", game_text(pacmans=["0"]))
    before = tree(".")
    assert cli("solve", "game.csv", "--split", "-o", "day.gpx", "--strict").code == 1
    assert tree(".") == before
    with pytest.warns(PacrouteWarning, match="day-1.gpx"):
        pacroute.write(pacroute.solve(pacroute.read_game("game.csv")), "day.gpx", split=True)
