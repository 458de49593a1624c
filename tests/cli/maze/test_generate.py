from pathlib import Path

import pytest


@pytest.mark.parametrize("size", [5, 6, 11, 18])
def test_a_new_maze_is_the_exercise_s_text_and_can_be_solved(cli, size):
    text = cli("maze", "generate", "--size", size, "--seed", 4)
    size_line, *rows = text.out.splitlines()
    assert size_line == str(size) == str(len(rows))
    assert {len(row.split(" ")) for row in rows} == {size}
    assert cli("maze", "solve", "-", "--json", stdin=text.raw).json["moves"] > 0


def test_the_extension_chooses_text_or_a_picture(cli):
    for name in ("a.in", "a.svg"):
        cli("maze", "generate", "--size", 9, "-o", name)
    assert Path("a.in").read_bytes() == cli("maze", "generate", "--size", 9).raw
    assert "<svg" in Path("a.svg").read_text()


@pytest.mark.parametrize(
    "flags", [["--size", 4], ["--loops", 1.5], ["--loops", "nan"], ["-o", "a.csv"]]
)
def test_wrong_usage_exits_with_2(cli, flags):
    assert cli("maze", "generate", "--size", 9, *flags).code == 2
    assert not list(Path().iterdir())
