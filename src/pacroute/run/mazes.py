"""The walkers' comparison as a file."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import PurePath
from typing import BinaryIO, Literal, get_args

from pacroute.errors import UsageError
from pacroute.files.outputs import STANDARD_OUTPUT, check_paths, write_together
from pacroute.formats.registry import format_named
from pacroute.maze.comparison import MEAN_DECIMALS, STATISTICS, Comparison

ComparisonFormat = Literal["csv", "json", "png", "svg"]

_FORMATS: dict[str, ComparisonFormat] = {name: name for name in get_args(ComparisonFormat)}


def choose_comparison_outputs(paths: Sequence[str], to: str | None) -> dict[str, ComparisonFormat]:
    """Give each path its format: `to`, else its extension's; `-` gets CSV."""
    check_paths(paths, ())
    outputs = {}
    for path in paths:
        name = to or ("csv" if path == STANDARD_OUTPUT else PurePath(path).suffix)
        if (chosen := _FORMATS.get(name.lower().lstrip("."))) is None:
            raise UsageError(
                f"A comparison is written as one of {', '.join(_FORMATS)}. "
                "Name one by the extension, or with --to."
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
        stream.write(_csv(comparison).encode())
    elif name == "json":
        stream.write(f"{json.dumps(comparison.summary(), indent=2)}\n".encode())
    else:
        from pacroute.formats.picture.comparison import write_comparison

        write_comparison(comparison.moves, comparison.failed, comparison.title, stream, name)


def _csv(comparison: Comparison) -> str:
    rows = [["walker", *STATISTICS]]
    for walker, numbers in comparison.statistics().items():
        rows.append([walker, *(statistic_text(key, numbers[key]) for key in STATISTICS)])
    return "".join(",".join(row) + "\n" for row in rows)


def statistic_text(name: str, value: float | None) -> str:
    """A cell of the table: empty for a walker that never found the cheese."""
    return "" if value is None else f"{value:.{MEAN_DECIMALS if name == 'mean' else 0}f}"
