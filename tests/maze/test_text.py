"""Every convention gives networkx's number. Where one is in doubt, there is no number at all."""

from contextlib import suppress

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pacroute import PacrouteError, PacrouteWarning
from pacroute.errors import recorded_warnings
from pacroute.maze.generator import generate_maze
from tests.support.mazes import Field, fields, hallway_graph, read

conventions = st.fixed_dictionaries(
    {
        "pair": st.sampled_from(["#.", "# ", "%.", "% ", "10", "█ "]),
        "start": st.sampled_from("MSAPRmsapr"),
        "goal": st.sampled_from("CGBEFTcgbeft"),
        "between": st.sampled_from(["", "", " ", " ", ",", "\t"]),
        "size": st.sampled_from(["", "{0} {1}", "{1} {0}", "{0}x{1}", "{0}\n{1}"]),
        "end": st.sampled_from(["\n", "\r\n", " \n", "  \r\n"]),
    }
)


def published(field, pair, start, goal, between, size, end):
    size_lines = size.format(*field.is_wall.shape).splitlines()
    return "".join(line + end for line in [*size_lines, *field.rows(*pair, start, goal, between)])


def read_quietly(text, *arguments, **options):
    with recorded_warnings(lambda warning: None) as warnings:
        return read(text, *arguments, **options), [warning.code for warning in warnings]


@settings(max_examples=400)
@given(fields(), conventions)
def test_a_framed_maze_is_read_in_every_convention(field, convention):
    field = field.framed()
    assert read(published(field, **convention)).fewest_moves() == field.fewest_moves()


@settings(max_examples=400)
@given(fields(), conventions)
def test_a_maze_with_no_frame_gives_its_number_or_names_an_option(field, convention):
    if convention["pair"][1] == " ":  # with no frame, any further space would be a hallway
        convention = {**convention, "end": "\n", "between": ""}
    text = published(field, **convention)
    try:
        answer = read_quietly(text)[0].fewest_moves()
    except PacrouteError as error:
        answer = error.message
    assert answer == field.fewest_moves() or "Give --" in str(answer)


@settings(max_examples=400)
@given(fields())
def test_a_maze_with_no_frame_and_stripped_spaces_is_never_misread_in_silence(field):
    text = "".join(row.rstrip() + "\n" for row in field.rows("#", " "))
    with suppress(PacrouteError):
        maze, warnings = read_quietly(text)
        assert maze.fewest_moves() == field.fewest_moves() or warnings == ["stripped-margin"]


@pytest.mark.parametrize(
    ("text", "moves_along_it"),
    [("\nS#E\n ##\n", 4), ("S #E\n\n", 5), ("   S\n ###\n   E\n", 4)],
)
def test_a_margin_that_may_have_been_stripped_is_warned_of_if_it_matters(text, moves_along_it):
    with pytest.warns(PacrouteWarning, match=f"would take {moves_along_it} moves"):
        read(text)
    assert read_quietly(text, short_rows="wall")[1] == []


@pytest.mark.parametrize(
    "text", ["\n#S#E#\n# # #\n#   #\n#####\n\n", "####\n#  S\n# ##\n#  E\n####", "\nS  E\n ###\n\n"]
)
def test_a_margin_is_not_warned_of_round_a_frame_or_if_it_gains_nothing(text):
    assert read_quietly(text)[1] == []


def test_a_maze_of_too_many_cells_is_refused():
    with pytest.raises(PacrouteError, match="more than 26,000,000 cells"):
        read("M" + "." * 5100 + "C\n" + ("." * 5102 + "\n") * 5100)


@given(
    st.integers(0, 999),
    st.sampled_from([("+", "--"), ("o", "---"), ("+", "-"), (" ", "-"), (".", "--")]),
    st.sampled_from([0, 0.3]),
)
def test_in_line_art_a_move_is_one_cell(seed, style, loops):
    is_wall = generate_maze(11, loops, seed).grid.is_wall
    post, level = style
    tiles = np.full(is_wall.shape, " " * len(level), dtype="U3")
    tiles[::2, 1::2] = np.where(is_wall[::2, 1::2], level, tiles[::2, 1::2])
    tiles[1::2, ::2] = np.where(is_wall[1::2, ::2], "|", " ")
    tiles[::2, ::2] = post
    tiles[1, 1], tiles[9, 7] = "S".ljust(len(level)), "g".rjust(len(level))
    text = "\r\n".join("".join(row).rstrip() for row in tiles)
    tile_moves = nx.shortest_path_length(hallway_graph(is_wall), (1, 1), (9, 7))
    assert read(text).fewest_moves() == tile_moves / 2


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("1 2\nM C", 1),
        ("M\n.\nC", 2),
        ("A  B", 3),
        ("A#B \n ## \n    ", 8),
        ("3\n1 1 1\nm 0 e\n1 1 1", 2),
        ("2 2\nm 0\n0 e", 2),
        ("1111\n1m01\n11e1\n1111", 2),
        ("11111\n1S  1\n111E1\n11111", 3),
        ("\n\n  #####\n  #S.E#\n  #####\n\n \n", 2),
        ("3 5\n#####  \n#S E#\n##### \n  \n", 2),
        ("#####\n#S E#  \n#####", 2),
        ("#  #  #  #\n#  S     #\n#  #  G  #\n#  #  #  #", 2),
        ("M  .   #\n#  . C", 3),
        ("..##......\nS.##.....E\n..........", 11),
        ("%%%%%%%\n%.  P.%\n%%%%%%%", 1),
        ("%%%%%%\n%s  .%\n%%%%%%", 3),
        ("S00 \n000\n00E\n \n", 4),
        ("3 4\n  S # E\n  # #  \n       ", 8),
        ("4 3\n     \nS # E\n# # #\n# # #", 4),
        ("%%%%%%\n%P..G%\n%%%%%%", 3),
        ("┌───┬───┐\n│ S     │\n├───╴   │\n│ G     │\n└───────┘", 3),
        ("+ - + - +\n| S     |\n+ - +   +\n| G     |\n+ - + - +", 3),
        ("2 2\n+--+--+\n|S    |\n+--+  +\n|G    |\n+-----+", 3),
        ("\ufeff#S\xa0E#\r#####\r\x1a", 2),
        ("#####\r\n#S E#\r\n#####".encode("utf-16"), 2),
    ],
)
def test_a_maze_is_read_without_options(text, moves):
    assert read(text).fewest_moves() == moves


def test_a_size_line_of_ones_and_zeros_is_no_row():
    for side in (10, 11, 101):
        field = Field(np.zeros((side - 2,) * 2, bool), (0, 0), [(0, 3)]).framed()
        for size_line in (f"{side}", f"{side} {side}", f"{side}x{side}"):
            assert read("\n".join([size_line, *field.rows("1", "0")])).fewest_moves() == 3


def test_a_moving_ai_map_has_its_own_symbols():
    text = "type octile\nheight 3\nwidth 4\nmap\n.GS.\n.TW.\n.@O.\n"
    assert read(text, start=(2, 0), goals=((2, 3),)).fewest_moves() == 7


def test_in_a_lay_file_dots_are_food_and_ghosts_are_ignored():
    maze, warnings = read_quietly("%%%%%%%\n%PoG .%\n%%%%%%%", "ghost.lay")
    assert (maze.fewest_moves(), warnings) == (4, ["ghosts"])


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("XXXXX\nXS EX\nXXXXX", 2),
        ("S010\n1010\n100E", 5),
        ("100011\n1m0001\n111101\n1e0001\n111111", 8),
    ],
)
def test_a_wall_told_from_the_shape_is_warned_of(text, moves):
    maze, warnings = read_quietly(text)
    assert (maze.fewest_moves(), warnings) == (moves, ["assumed-wall"])


def test_a_maze_with_walls_of_zeros_is_told_from_an_open_field():
    field = Field(generate_maze(15, 0, 3).grid.is_wall, (1, 1), [(13, 13)])
    maze, warnings = read_quietly("\n".join(field.rows("0", "1")))
    assert (maze.fewest_moves(), warnings) == (field.fewest_moves(), ["assumed-wall"])
    with pytest.raises(PacrouteError, match="--wall 1 or --wall 0"):
        read("0000000\n0000000\n0001000\n00S1E00\n0001000\n0000000\n0000000")


def test_the_outer_hallway_of_a_maze_with_no_frame_is_not_taken_for_a_wall():
    rows = "0001000 1101010 010P010 0111110 0000010 0111110 0100010 0101010 01010E0 0101111"
    text = "\n".join([*rows.split(), "0001000", "0111110", "0000000"])
    with pytest.raises(PacrouteError, match="--wall 1 or --wall 0"):
        read(text)
    assert read(text, wall="1").fewest_moves() == 14


WIDE = "##########\n##S     ##\n######  ##\n##E     ##\n##########"


@pytest.mark.parametrize(
    ("text", "named", "options", "moves"),
    [
        ("xsx\nx*e", "--wall, --open", {"wall": "x", "hallway": "*"}, 2),
        ("S101\n0101\n011E", "--wall 0", {"wall": "0"}, 5),
        ("#S. E#", "--open ' .'", {"hallway": " ."}, 3),
        ("#P  .#", "--goal-symbol", {"goal_symbol": "."}, 3),
        ("%P G.%", "--goal-symbol", {"goal_symbol": ".", "hallway": "G"}, 3),
        ("SE.G", "--goal-symbol EG", {"goal_symbol": "EG"}, 1),
        ("#B.E#", "--start-symbol", {"start_symbol": "B"}, 2),
        ("M.M.C", "--start ROW,COL", {"start": (0, 2)}, 2),
        ("A B", "--layout plain", {"layout": "plain"}, 2),
        ("A B", "--layout spaced", {"layout": "spaced"}, 1),
        (WIDE, "--layout wide", {"layout": "wide"}, 6),
        ("S##G\n ##\n    ", "--short-rows open", {"short_rows": "open"}, 7),
        ("S#G\n\n###", "This line is empty", {"short_rows": "open"}, 4),
        ("S..\n#.\n.G.", "--short-rows wall", {"short_rows": "wall"}, 3),
        ("####\n..C#\n####", "open at 1,0", {"start": (1, 0)}, 2),
        (
            "4 3\n1 1\n2 1\n1 1 1 1\n1 0 0 1\n1 1 1 1",
            "--start 1,1 --goal 1,2",
            {"start": (1, 1), "goals": ((1, 2),)},
            1,
        ),
        (
            "+--+--+\nS     |\n+--+  +\n|     E\n+--+--+",
            "next to it is 0,0",
            {"start": (0, 0), "goals": ((1, 1),)},
            2,
        ),
        (
            "+---+\n|S  |\n|-- |\n|G  |\n+---+",
            "--layout plain --wall '+-|'",
            {"layout": "plain", "wall": "+-|"},
            6,
        ),
    ],
)
def test_a_refusal_names_the_option_that_settles_it(text, named, options, moves):
    with pytest.raises(PacrouteError) as refusal:
        read(text)
    assert named in refusal.value.message
    assert read(text, **options).fewest_moves() == moves


@pytest.mark.parametrize(
    ("text", "code", "line", "column"),
    [
        ("", "empty", 1, 1),
        ("3\n# # #\n# . C\n# # #", "no-mouse", 2, 1),
        ("3\n# # #\n# . M\n# # #", "no-cheese", 2, 1),
        ("3\n# # #\nM M C\n# # #", "two-mice", 3, 3),
        ("3\n# # #\nM ? C\n# # #", "unknown-symbol", 3, 3),
        ("#S%E#", "unknown-symbol", 1, 3),
        ("4\n# # #\nM . C\n# # #", "size-mismatch", 1, 1),
        ("3\n# # #\nM . C #\n# # #", "size-mismatch", 3, 7),
        ("3\n# # #\nM C\n# # #", "size-mismatch", 3, 5),
        ("4 4\n+-+-+\n|S G|\n+-+-+", "size-mismatch", 1, 1),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..", "size-mismatch", 2, 1),
        ("####\n#M.C#\n####", "uneven-rows", 2, 5),
        ("#S #\n\n#E #", "uneven-rows", 2, 1),
        ("# # # #\n# M. #\n# . C #\n# # # #", "bad-layout", 2, 4),
        ("# # # #\n# M   #\n# . C #\n# # # #", "ambiguous-symbols", 2, 5),
        ("+--+--+\n|SG   |\n+--+--+", "bad-layout", 2, 2),
        ("+--+--+\n|S   |G|\n+--+--+", "bad-layout", 2, 6),
        (b"###\nS\xdbE", "unknown-symbol", 2, 2),
        (b"#######\n#S...\0E", "bad-encoding", 2, 6),
    ],
)
def test_bad_input_is_refused_at_its_line_and_column(text, code, line, column):
    with pytest.raises(PacrouteError) as refusal:
        read(text)
    error = refusal.value
    assert (error.code, error.file, error.line, error.column) == (code, "maze.txt", line, column)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("#S.E#", {"start": (0, 0)}, "in a wall"),
        ("#S.E#", {"goals": ((1, 0),)}, "from 0,0 to 0,4"),
        ("S.T.\n..T.\n....", {"goals": ((0, 3),)}, "--open or --wall"),
    ],
)
def test_ends_that_do_not_fit_the_maze_are_refused(text, options, words):
    with pytest.raises(PacrouteError, match=words):
        read(text, **options)


@settings(max_examples=400)
@given(
    st.text("##..  01+-|oSG,\t\n\n3x", max_size=40),
    st.sampled_from([None, "spaced", "wide", "line-art"]),
)
def test_any_text_gives_a_maze_or_an_error_with_a_line(text, layout):
    try:
        maze, _ = read_quietly(text, layout=layout)
        line = maze.grid.drawing.place(maze.start)[0]
    except PacrouteError as error:
        line = error.line
    assert 1 <= line <= text.count("\n") + 1
