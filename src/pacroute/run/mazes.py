"""The files of the maze commands that hold no plan: a new maze, and the walkers' comparison."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import PurePath
from typing import BinaryIO, Literal, get_args

from pacroute.errors import UsageError
from pacroute.files.outputs import STANDARD_OUTPUT, check_paths, write_together
from pacroute.formats.maze import classic_text
from pacroute.formats.registry import format_named
from pacroute.maze.comparison import STATISTICS, Comparison
from pacroute.maze.generator import generate_maze
from pacroute.run.saving import choose_outputs, save
from pacroute.settings.table import WriteOptions, named

ComparisonFormat = Literal["csv", "json", "png", "svg"]

_FORMATS: dict[str, ComparisonFormat] = {name: name for name in get_args(ComparisonFormat)}


def save_new_maze(path: str, to: str | None, size: int, loops: float, seed: int) -> None:
    """Write a random maze as text or as a picture."""
    outputs = choose_outputs([path], to, "write_plan", fallback="maze")
    name = outputs[0].format.name
    if name not in ("maze", "png", "svg"):
        raise UsageError(
            f"A new maze is written as maze text, png or svg. For {name}, write the text and pass "
            "it to 'pacroute maze solve'."
        ).at(file=path)
    maze = generate_maze(size, loops, seed)
    if name == "maze":
        write_together([(path, lambda stream: stream.write(classic_text(maze)))])
    else:
        save(maze.game(maze.goals[0]), outputs, WriteOptions())


def choose_comparison_outputs(paths: Sequence[str], to: str | None) -> dict[str, ComparisonFormat]:
    """Give each path its format: `to`, else its extension's; `-` gets CSV."""
    check_paths(paths, ())
    outputs = {}
    for path in paths:
        name = to or ("csv" if path == STANDARD_OUTPUT else PurePath(path).suffix)
        if (chosen := _FORMATS.get(name.lower().lstrip("."))) is None:
            raise UsageError(
                f"A comparison is written as one of {', '.join(_FORMATS)}. "
                f"Name one by the extension, or with {named('output_format')}."
            ).at(file=path)
        if chosen in ("png", "svg"):
            format_named(chosen, "write_plan")  # raises now if the extra is missing
        outputs[path] = chosen
    return outputs


def save_comparison(comparison: Comparison, outputs: dict[str, ComparisonFormat]) -> None:
    """Write all the outputs or none."""
    write_together([(path, partial(_write, comparison, name)) for path, name in outputs.items()])


def _write(comparison: Comparison, name: ComparisonFormat, stream: BinaryIO) -> None:
    if name == "csv":
        rows = [["walker", *STATISTICS], *comparison.rows()]
        stream.write("".join(",".join(row) + "\n" for row in rows).encode())
    elif name == "json":
        stream.write(f"{json.dumps(comparison.summary(), indent=2)}\n".encode())
    else:
        from pacroute.formats.picture.comparison import write_comparison

        write_comparison(comparison.moves, comparison.failed, comparison.title, stream, name)
