"""`--annotations github`: workflow commands and the job's summary. Users' text stays text."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pacroute.errors import Note, PacrouteWarning, Problem

_IN_MESSAGES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTIES = {**_IN_MESSAGES, ":": "%3A", ",": "%2C"}
_IN_MARKDOWN = re.compile(r"[^\w .,:;'\"/()=?%+-]|:(?! )|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.")
_MOST_ROWS = 1000  # GitHub drops a summary of over 1 MiB
_COLUMNS = {
    "Game": "input",
    "Result": "status",
    "Pacmans": "pacmans",
    "Fruits": "fruits",
    "Makespan (s)": "makespan_s",
    "Before (s)": "old_makespan_s",
}


def annotation(problem: Problem | Note) -> str:
    """The line that marks a problem at its place. `col` takes only a number."""
    message, properties = problem.message, {"file": problem.file and _in_workspace(problem.file)}
    if isinstance(problem, Problem):
        is_numbered = isinstance(problem.column, int) and problem.line
        if problem.column and not is_numbered:
            message = f"Column {problem.column}: {message}"
        properties["line"] = str(problem.line or "")
        properties["col"] = str(problem.column) if is_numbered else ""
        properties["title"] = f"pacroute {problem.code}"
    listed = ",".join(
        f"{key}={_escaped(value, _IN_PROPERTIES)}" for key, value in properties.items() if value
    )
    return f"::{_level(problem)} {listed}::{_escaped(message, _IN_MESSAGES)}"


def without_commands(text: str) -> str:
    """A runner obeys `::` at the start of a line, and the older `##[` anywhere."""
    return text.replace("::", r":\x3a").replace("##[", r"##\x5b")


def json_without_commands(text: str) -> str:
    """The same object. No line of JSON starts with a colon."""
    return text.replace("##[", r"##\u005b")


def add_to_summary(games: Sequence[Mapping[str, Any]], problems: Sequence[Problem | Note]) -> None:
    """A step shows only ten annotations of each level, so the problems are listed here too."""
    if not (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    lines = ["### pacroute", ""]
    if games:
        columns = {
            title: key for title, key in _COLUMNS.items() if any(key in game for game in games)
        }
        worst_first = sorted(games, key=lambda game: game["status"] in ("ok", "skipped"))
        rules = ("---" if key in ("input", "status") else "---:" for key in columns.values())
        rows = [_row(_cell(game.get(key)) for key in columns.values()) for game in worst_first]
        lines += [_row(columns), _row(rules), *_at_most(rows), ""]
    lines += _at_most([f"- **{_level(each)}** {_cell(each)[:500]}" for each in problems])
    with open(path, "a", encoding="utf-8") as stream:
        stream.write("\n".join(lines) + "\n")


def _level(problem: Problem | Note) -> str:
    if isinstance(problem, Note):
        return "notice"
    return "warning" if isinstance(problem, PacrouteWarning) else "error"


def _in_workspace(path: str) -> str:
    """A step may run in any folder, but an annotation's path starts at the repository's top."""
    whole = Path(path).absolute()
    with suppress(ValueError):
        workspace = Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve()
        return (whole.parent.resolve() / whole.name).relative_to(workspace).as_posix()
    return path


def _escaped(text: str, escapes: dict[str, str]) -> str:
    return text.translate(str.maketrans(escapes))


def _cell(value: object) -> str:
    text = f"{value:.3f}" if isinstance(value, float) else "" if value is None else str(value)
    text = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
    return _IN_MARKDOWN.sub(lambda match: f"&#{ord(match[0])};", text)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _at_most(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_ROWS
    return [*lines[:_MOST_ROWS], "", f"And {rest:,} more: see the log."] if rest > 0 else lines
