"""The life of a repository of games, under --check, --incremental and --prune."""

import json
import os
import shutil
from pathlib import Path

import pytest

from pacroute.run.batch import ledger
from tests.support.batches import BAD_GAME, game_text, pond_text, put, put_games, tree
from tests.support.programs import git

LEDGER = Path("exports/.pacroute-exports.json")
SETTINGS = '[games."games/park*"]\nzones = ["games/park.zones.geojson"]\n'
GHOST = "G,0,10,10,0,1,1\n"


def outputs(*names):
    return {f"exports/{name}{ending}" for name in names for ending in (".kml", ".routes.csv")}


def problems(report):
    return {error["file"]: error["code"] for error in report["errors"]}


def solved(report):
    return [file["input"] for file in report["files"] if "unchanged" not in file]


@pytest.fixture
def run(batch):
    """A batch in a repository whose exports are committed and up to date."""
    put_games("games/park.csv", "games/sub/hill.csv")
    put("games/town.csv", game_text(2) + GHOST)
    put("games/park.zones.geojson", pond_text())
    put("pacroute.toml", SETTINGS)
    git("init")
    batch("games", "exports", incremental=True)
    commit()
    return lambda **options: batch("games", "exports", **options)


def commit():
    git("add", "--all")
    git("commit", "--allow-empty", "-m", "Step")


def touched_exports():
    return {line[3:] for line in git("status", "--porcelain", "-uall", "exports").splitlines()} - {
        str(LEDGER)
    }


def rename(old, new):
    return lambda: os.rename(old, new)


STEPS = {
    "add": (
        lambda: put("games/new.csv", game_text(7)),
        ["games/new.csv"],
        {"missing-output": ["new"]},
    ),
    "change": (
        lambda: put("games/town.csv", game_text(8)),
        ["games/town.csv"],
        {"changed-output": ["town"]},
    ),
    "rename": (
        rename("games/sub/hill.csv", "games/dale.csv"),
        ["games/dale.csv"],
        {"missing-output": ["dale"], "stale-output": ["sub/hill"]},
    ),
    "delete": (lambda: os.remove("games/town.csv"), [], {"stale-output": ["town"]}),
    "setting": (
        lambda: put("pacroute.toml", SETTINGS + "dwell = 5"),
        ["games/park.csv"],
        {"changed-output": ["park"]},
    ),
    "zones": (
        lambda: put("games/park.zones.geojson", pond_text(9.9995)),
        ["games/park.csv"],
        {"changed-output": ["park"]},
    ),
    "comment": (lambda: put("pacroute.toml", "# A word\nreturn-home = false\n" + SETTINGS), [], {}),
    "times": (lambda: [os.utime(path, (0, 0)) for path in Path().glob("*/*")], [], {}),
}


@pytest.mark.parametrize(("change", "games", "found"), STEPS.values(), ids=STEPS)
def test_each_step_names_and_touches_just_the_right_files(run, change, games, found):
    change()
    commit()
    expected = {path: code for code, names in found.items() for path in outputs(*names)}
    assert (
        problems(run(check=True))
        == problems(run(check=True, incremental=True, prune=True))
        == expected
    )
    assert git("status", "--porcelain") == ""
    report = run(incremental=True, prune=True)
    assert (solved(report), touched_exports(), report["warnings"]) == (games, set(expected), [])
    assert set(report["pruned"]) == outputs(*found.get("stale-output", ()))
    assert (run(check=True)["errors"], solved(run(incremental=True))) == ([], [])


def test_a_broken_game_keeps_its_exports_and_is_skipped_again_once_mended(run):
    put("games/park.csv", BAD_GAME)
    assert problems(run(check=True)) == dict.fromkeys(outputs("park"), "stale-output")
    for _ in range(2):
        report = run(incremental=True, prune=True)
        assert (solved(report), report["failed"], touched_exports()) == (
            ["games/park.csv"],
            1,
            set(),
        )
    git("checkout", "games")
    assert solved(run(incremental=True)) == []


def test_a_skipped_game_reports_as_a_solved_one_does_in_a_fresh_clone(run, batch, monkeypatch):
    git("clone", ".", "../" + (clone := Path.cwd().name + "-clone"))
    monkeypatch.chdir(f"../{clone}/games")
    skipped = batch(".", "../exports", incremental=True)["files"]
    assert [file.pop("unchanged") for file in skipped] == [True] * 3
    assert git("status", "--porcelain") == ""
    assert skipped == batch(".", "../exports")["files"]
    assert skipped[2]["warnings"][0]["file"] == "town.csv"


def test_strict_still_fails_a_game_that_would_be_skipped(run):
    report = run(incremental=True, strict=True)
    assert (solved(report), report["failed"]) == (["games/town.csv"], 1)


def test_an_edited_or_lost_output_and_other_code_mean_solving_again(run, monkeypatch):
    put("exports/park.kml", "edited")
    os.remove("exports/town.routes.csv")
    assert (solved(run(incremental=True)), touched_exports()) == (
        ["games/park.csv", "games/town.csv"],
        set(),
    )
    monkeypatch.setattr(ledger, "_code_digest", lambda: "other")
    assert len(solved(run(incremental=True))) == 3


def test_the_codes_digest_follows_its_files(tmp_path, monkeypatch):
    shutil.copytree(Path(ledger.__file__).parents[2], tmp_path / "copy")
    here, digest = ledger._code_digest(), ledger._code_digest.__wrapped__
    monkeypatch.setattr(ledger, "__file__", str(tmp_path / "copy/run/batch/ledger.py"))
    assert digest() == here
    put(tmp_path / "copy/player/static/base.css", "")
    assert digest() != here


def test_prune_keeps_what_it_did_not_write_and_what_was_changed_since(run):
    put("exports/mine.kml", "mine")
    put("exports/town.kml", "edited")
    os.remove("games/town.csv")
    report = run(prune=True)
    assert report["pruned"] == ["exports/town.routes.csv"]
    assert [warning["file"] for warning in report["warnings"]] == [
        "exports/mine.kml",
        "exports/town.kml",
    ]


def test_prune_keeps_the_outputs_of_games_that_are_left_out_or_change_their_format(run, batch, cli):
    cli("convert", "games/town.csv", "-o", "games/town.geojson")
    os.remove("games/town.csv")
    assert run(prune=True, exclude="park*")["pruned"] == []
    assert batch("games/park.csv", "exports", prune=True)["pruned"] == []
    assert {f"exports/{path}" for path in tree("exports")} == {
        *outputs("park", "town", "sub/hill"),
        str(LEDGER),
    }


def test_prune_takes_the_part_of_a_pacman_that_is_gone_and_the_last_game(run):
    run(prune=True, split=True)
    put("games/town.csv", game_text(pacmans=["Ana"]))
    assert set(run(prune=True, split=True)["pruned"]) == outputs("town-Bo")
    shutil.rmtree("games")
    os.mkdir("games")
    run(prune=True)
    assert os.listdir("exports") == [LEDGER.name]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: "",
        lambda text: "[]",
        lambda text: "<<<<<<< HEAD\n" + text,
        lambda text: text.replace('"fruits": 4', '"fruits": 5', 1),
        lambda text: text.replace("town.csv", "down.csv"),
    ],
)
def test_a_damaged_ledger_means_all_the_work_again_and_no_deleting(run, damage):
    LEDGER.write_text(damage(LEDGER.read_text()))
    os.remove("games/sub/hill.csv")
    report = run(incremental=True, prune=True)
    assert (len(solved(report)), report["pruned"], touched_exports()) == (2, [], set())
    assert solved(run(incremental=True)) == []


@pytest.mark.parametrize("name", ["../mine.kml", "link/mine.kml", "linked.kml", "notes.txt"])
def test_a_forged_ledger_deletes_nothing_outside_its_folder_and_only_plans(run, name):
    for path in ("mine.kml", "exports/notes.txt"):
        put(path, "mine")
    os.symlink("..", "exports/link")
    os.symlink("../mine.kml", "exports/linked.kml")
    record = {"inputs": "", "files": {name: ledger._digest(b"mine")}, "outputs": [], "result": {}}
    whole = json.loads(LEDGER.read_text())
    whole["games"]["gone.csv"] = ledger._sealed("gone.csv", record)
    LEDGER.write_text(json.dumps(whole))
    report = run(incremental=True, prune=True)
    assert (solved(report), report["pruned"]) == ([], [])


def test_no_ledger_appears_unasked_and_a_change_is_a_small_diff(run, batch):
    batch("games", "plain")
    assert not Path("plain", LEDGER.name).exists()
    put("games/town.csv", game_text(8) + GHOST)
    run(incremental=True)
    changed = [
        line for line in git("diff", "-U0", str(LEDGER)).splitlines() if line.startswith("+ ")
    ]
    assert 0 < len(changed) < 15
    assert not any("park" in line or "hill" in line for line in changed)


def test_a_format_that_the_settings_drop_is_stale_but_not_one_that_a_flag_leaves_out(run):
    assert run(prune=True, to="csv")["pruned"] == []
    put("pacroute.toml", SETTINGS + 'to = "csv"')
    assert problems(run(check=True)) == {"exports/park.kml": "stale-output"}
    put("pacroute.toml", 'to = "csv"\n' + SETTINGS)
    assert run(prune=True)["pruned"] == [f"exports/{n}.kml" for n in ("park", "sub/hill", "town")]


def test_a_mistyped_path_prunes_nothing(run, batch):
    os.rename("games", "moved")
    report = batch("mvoed", "exports", prune=True)
    assert (report["failed"], report["pruned"], touched_exports()) == (1, [], set())
