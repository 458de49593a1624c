"""`pacroute.solve_files`."""

import os
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import fields, replace
from typing import Any

from pacroute.batch.options import BatchOptions
from pacroute.batch.run import run_batch
from pacroute.errors import warn
from pacroute.formats.background import Background
from pacroute.formats.read_options import ReadOptions
from pacroute.formats.reading import PathLike, Paths, listed_paths, load_zones_files
from pacroute.formats.write_options import WriteOptions
from pacroute.model.records.options import listed_pacmans
from pacroute.model.start_time import parse_start_time
from pacroute.solvers.options import SolveOptions
from pacroute.strictness import Strictness

_PRIVATE_FIELDS = {"workers", "background"}
_CONVERSIONS: dict[str, Any] = {
    "pacmans": listed_pacmans,
    "zones": load_zones_files,
    "columns": lambda columns: dict(columns or {}),
    "start_time": parse_start_time,  # once, so that "now" is the same for every game
}


def solve_files(
    paths: Paths,
    out_dir: PathLike,
    *,
    to: str | Iterable[str] = "kml,csv",
    root: PathLike | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    summary: PathLike | None = None,
    strict: bool = False,
    allow: str | Iterable[str] = (),
    **options: Any,
) -> dict[str, Any]:
    """Solve files, folders and globs, and return the object that `pacroute batch --json` prints.

    A game that fails raises nothing: it is counted in `failed`, and has an `error`.

    to: the formats to write for each game.
    root: the folder whose tree `out_dir` mirrors; by default the deepest that holds all `paths`.
    jobs: the cores to use, all by default; with an executor, the games handed to it at a time.
    executor: runs the games instead of processes on this machine. It needs no access to the files.
    summary: a CSV file to write, with a row for each game.
    strict, allow: make every warning an error, except those with these codes.
    options: the keywords of `read_game`, `solve` and `write`; `format` is the inputs'.
    """
    reading, solving = _take(ReadOptions, options), _take(SolveOptions, options)
    background = Background(tiles=options.pop("tiles", None))
    writing = replace(_take(WriteOptions, options), background=background)
    if options:
        raise TypeError(f"solve_files() got an unexpected keyword argument {min(options)!r}")
    batch = BatchOptions(
        out_dir=os.fspath(out_dir),
        to=_words(to),
        root=None if root is None else os.fspath(root),
        jobs=jobs,
        summary=None if summary is None else os.fspath(summary),
        reading=reading,
        solving=solving,
        writing=writing,
        strictness=Strictness(strict=strict, allow=_words(allow)),
    )
    report = run_batch(listed_paths(paths), batch, executor)
    for part in (*report["files"], report):
        for warning in part["warnings"]:
            warn(**warning)
    return report


def _take(kind: Any, keywords: dict[str, Any]) -> Any:
    """An options class, built from those keywords that are its fields, which are removed."""
    names = {field.name for field in fields(kind)} - _PRIVATE_FIELDS
    given = {name: keywords.pop(name) for name in names.intersection(keywords)}
    converted = {name: read(given[name]) for name, read in _CONVERSIONS.items() if name in given}
    return kind(**{**given, **converted})


def _words(words: str | Iterable[str]) -> tuple[str, ...]:
    return (words,) if isinstance(words, str) else tuple(words)
