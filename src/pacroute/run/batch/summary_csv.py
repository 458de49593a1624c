"""`--summary`: one row a game, failed ones included."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, BinaryIO

from pacroute.files.escaping import text_cell
from pacroute.run.batch.task import Entry

_COLUMNS = (
    "input", "status", "pacmans", "fruits", "makespan_s", "distance_m",
    "greedy_makespan_s", "lower_bound_s", "warnings", "error_code", "error_line", "error",
)  # fmt: skip
_HEADER = ",".join(_COLUMNS).encode()


def write_summary(entries: Sequence[Entry], stream: BinaryIO) -> None:
    """Write the table. Only partial plans give it a last column, of the fruits left out."""
    columns = (*_COLUMNS, *["left_out"] * any("leftovers" in entry for entry in entries))
    stream.write(",".join(columns).encode() + b"\n")
    for row in map(_row, entries):
        line = ",".join(_cell(row.get(column)) for column in columns)
        stream.write(f"{line}\n".encode(errors="backslashreplace"))  # a path may be any bytes


def is_summary(path: str) -> bool:
    """Whether a batch wrote this file, though a spreadsheet may have saved it since."""
    with suppress(OSError), open(path, "rb") as stream:
        start = stream.read(2 * len(_HEADER))
        return b"greedy_makespan_s" in start and b"error_code" in start
    return False


def _row(entry: Entry) -> dict[str, Any]:
    error = entry.get("error", {})
    return {
        **entry,
        "status": "failed" if error else "ok",
        "warnings": " ".join(dict.fromkeys(warning["code"] for warning in entry["warnings"])),
        "left_out": len(entry["leftovers"]) if "leftovers" in entry else None,
        "error_code": error.get("code"),
        "error_line": error.get("line"),
        "error": error.get("message"),
    }


def _cell(value: object) -> str:
    if value is None:
        return ""
    return f"{value:.3f}" if isinstance(value, float) else text_cell(str(value))
