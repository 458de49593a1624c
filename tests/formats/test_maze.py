import pytest
from hypothesis import given
from hypothesis import strategies as st

import pacroute
from pacroute import Fruit, Game, Pacman, PacrouteError
from pacroute.maze.solve import plan_maze
from pacroute.run.saving import render
from pacroute.settings.table import SolveOptions, WriteOptions
from tests.support.mazes import fields, read


def answer(text, walker="shortest", **options):
    plan = plan_maze(read(text, **options), SolveOptions(), walker)
    return render(plan, "maze", WriteOptions()).decode()


@given(fields(), st.sampled_from(["#.", "% ", "10"]), st.sampled_from(["", " "]))
def test_the_answer_is_the_question_with_the_path_drawn_in(field, pair, between):
    field = field.framed()
    if moves := field.fewest_moves():
        text = "".join(f"{row}\n" for row in field.rows(*pair, between=between))
        drawn = answer(text)
        assert drawn.count("+") == moves - 1
        assert drawn.replace("+", pair[1]) == text


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1 3\r\ns . e  \r\n", {}, "s + e\n"),
        ("A#B \n ## \n    ", {}, "A#B+\n+##+\n++++\n"),
        ("+--+--+--+\n|p      g|\n+--+--+--+", {}, "+--+--+--+\n|p  *   g|\n+--+--+--+\n"),
        ("o-o-o-o\n|S   G|\no-o-o-o", {}, "o-o-o-o\n|S + G|\no-o-o-o\n"),
        ("S...E", {"start": (0, 1), "goals": ((0, 3),)}, ".S+E.\n"),
        ("S.E", {"start": (0, 2), "goals": ((0, 0),)}, "E+S\n"),
        ("height 1\nwidth 3\nmap\n...", {"start": (0, 0), "goals": ((0, 2),)}, "M+C\n"),
        ("C..M.C", {}, "C..M+C\n"),
    ],
)
def test_the_answer_keeps_the_convention(text, options, expected):
    assert answer(text, **options) == expected


def test_a_walk_shows_its_detours_and_keeps_the_mouse_that_it_passes():
    assert answer("C.M..", "right-hand") == "C+M++\n"


def test_a_game_that_is_no_maze_cannot_be_maze_text():
    game = Game(pacmans=[Pacman(lat=0, lon=0, speed=1)], fruits=[Fruit(lat=0, lon=0.1)])
    with pytest.raises(PacrouteError, match="maze solve"):
        render(pacroute.solve(game), "maze", WriteOptions())
