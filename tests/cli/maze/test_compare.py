import csv
import json
import re
from pathlib import Path

from tests.support.command import PROJECT

SMALL = ("maze", "compare", "--size", 11, "--trials", 4, "--loops", 0.3)


def test_the_figures_are_those_of_solving_each_maze(cli):
    walkers = cli(*SMALL, "--seed", 2, "--json").json["walkers"]
    assert list(walkers) == ["shortest", "right-hand", "dead-reckoning", "dead-end-remembering"]
    assert walkers["right-hand"]["failed"] > 0
    for walker, figures in walkers.items():
        moves = []
        for seed in range(8, 12):
            maze = cli("maze", "generate", "--size", 11, "--loops", 0.3, "--seed", seed).raw
            run = cli(
                "maze", "solve", "-", "--walker", walker, "--seed", seed, "--json", stdin=maze
            )
            moves += [run.json["moves"]] if run.code == 0 else []
        mean = round(sum(moves) / len(moves), 2)
        assert figures == {
            "min": min(moves),
            "max": max(moves),
            "mean": mean,
            "failed": 4 - len(moves),
        }


def test_every_format_holds_the_same_figures(cli):
    table = cli(*SMALL, "-o", "a.csv", "-o", "a.json", "-o", "a.png", "-o", "a.svg").out
    summary = json.loads(Path("a.json").read_text())
    assert summary == cli(*SMALL, "--json").json
    assert Path("a.csv").read_bytes() == cli(*SMALL, "-o", "-").raw
    rows = list(csv.DictReader(Path("a.csv").read_text().splitlines()))
    assert len(rows) == 4
    for row in rows:
        assert re.search(" +".join(row.values()), table)
        assert summary["walkers"][row.pop("walker")] == {key: float(row[key]) for key in row}
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert "<svg" in Path("a.svg").read_text()


def test_a_walker_that_always_fails_has_no_figures(cli):
    result = cli(*SMALL, "--max-moves", 1, "--json", "-o", "a.csv", "-o", "a.svg")
    nothing = {"min": None, "max": None, "mean": None, "failed": 4}
    assert result.json["walkers"]["dead-reckoning"] == nothing
    assert "dead-reckoning,,,,4\n" in Path("a.csv").read_text()


def test_another_format_is_wrong_usage(cli):
    assert cli(*SMALL, "-o", "a.kml").code == 2


def test_the_manual_s_table_is_what_the_command_gives(cli):
    manual = (PROJECT / "docs/mazes.md").read_text()
    for trials in (8, 1000):
        for loops in (0, 0.1):
            result = cli("maze", "compare", "--trials", trials, "--loops", loops, "--json")
            cells = [
                "{mean:.1f} ({min} to {max})".format(**figures)
                + (f", {figures['failed']} failed" if figures["failed"] else "")
                for figures in result.json["walkers"].values()
            ]
            assert f"| {trials:,} | {loops} | {' | '.join(cells)} |" in manual
