import html
from pathlib import Path

import pytest

from tests.support.batches import BAD_GAME, game_text, put, put_games
from tests.support.runner import commands

HOSTILE = "a\n::error::b,c ##[error]%0A $(d) <b>|`e`"


@pytest.fixture(autouse=True)
def summary(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / ".summary"))
    return tmp_path / ".summary"


def table(summary):
    rows = [
        line[2:-2].split(" | ") for line in summary.read_text().splitlines() if line.startswith("|")
    ]
    return [dict(zip(rows[0], map(html.unescape, row), strict=True)) for row in rows[2:]]


@pytest.mark.parametrize(
    "command", ["batch --out-dir=../out", "check --games", "check", "solve", "convert -o b.kml"]
)
def test_a_problem_is_marked_at_its_file_and_line_from_the_workspaces_top(
    cli, monkeypatch, command
):
    put("games/a.csv", BAD_GAME)
    monkeypatch.chdir("games")
    result = cli(*command.split(), "a.csv", "--annotations", "github")
    [(level, place, message)] = commands(result.out + result.err)
    assert (level, place) == (
        "error",
        {"file": "games/a.csv", "line": "2", "title": "pacroute out-of-range"},
    )
    assert message.startswith("Column Lat: The latitude 91 ")


def test_a_fault_of_the_settings_is_marked_too(cli):
    put_games("a.csv")
    put("pacroute.toml", "\ndwel = 1")
    [(_, place, _)] = commands(cli("solve", "a.csv", "--annotations", "github").out)
    assert (place["file"], place["line"]) == ("pacroute.toml", "2")


def test_the_summary_has_each_makespan_and_every_problem(cli, summary):
    put_games("in/a.csv", "in/b_c.csv")
    old = cli("batch", "in", "--out-dir", "out", "--json").json["files"]
    assert not summary.exists()
    put("in/b_c.csv", game_text(9))
    new = cli("batch", "in", "--out-dir=out", "--check", "--annotations=github", "--json").json[
        "files"
    ]
    assert [
        (row["Game"], row["Result"], row["Makespan (s)"], row["Before (s)"])
        for row in table(summary)
    ] == [
        ("in/b_c.csv", "differs", f"{new[1]['makespan_s']:.3f}", f"{old[1]['makespan_s']:.3f}"),
        ("in/a.csv", "ok", f"{old[0]['makespan_s']:.3f}", ""),
    ]
    assert summary.read_text().count("- **error** out/b_c.") == 2


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_file_name_stays_text(cli, summary, flags):
    put(name := f"{HOSTILE}.csv", BAD_GAME)
    result = cli("batch", ".", "--out-dir=out", "--annotations=github", *flags)
    assert [(level, place["file"]) for level, place, _ in commands(result.out + result.err)] == [
        ("error", name)
    ]
    assert table(summary)[0]["Game"] == name.replace("\n", "\\n")
    assert not set("<`[$") & set(summary.read_text())
    assert not flags or result.json["files"][0]["input"] == name


def test_an_id_stays_text_and_a_pipe_stays_clean(cli):
    Path("a.csv").write_text(
        game_text(pacmans=["::error::x", f'"{HOSTILE}"']) + "G,0,10,10,0,1,1\n"
    )
    result = cli("solve", "a.csv", "--annotations=github")
    assert [level for level, *_ in commands(result.out + result.err)] == ["warning"]
    assert (
        cli("solve", "a.csv", "-o-", "--annotations=github").raw == cli("solve", "a.csv", "-o-").raw
    )
