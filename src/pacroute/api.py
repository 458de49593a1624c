"""The public functions and exporters."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import fields, replace
from datetime import datetime
from typing import Any

from pacroute.errors import warn
from pacroute.files.inputs import PathLike, Paths, listed_paths
from pacroute.formats.registry import format_of
from pacroute.model.game import Game
from pacroute.model.pieces import Pacman
from pacroute.model.plan import Plan
from pacroute.run.batch import run_batch
from pacroute.run.batch.options import BatchOptions
from pacroute.run.opening import load_game, load_zones_files, with_zones
from pacroute.run.saving import ability_to_write, choose_outputs, render, save
from pacroute.settings.table import (
    AltitudeMode,
    Background,
    ReadOptions,
    SolveOptions,
    Strictness,
    WriteOptions,
    listed_pacmans,
    parse_start_time,
)
from pacroute.solvers.solve import plan_game

_PRIVATE_FIELDS = {"workers", "background"}
_CONVERSIONS: dict[str, Any] = {
    "pacmans": listed_pacmans,
    "zones": load_zones_files,
    "columns": lambda columns: dict(columns or {}),
    "start_time": parse_start_time,  # once, so that "now" is the same for every game
}


def read_game(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    pacmans: Iterable[Pacman | str] = (),
    speed: float | None = None,
    radius: float | None = None,
    zones: Paths | None = None,
    columns: Mapping[str, str] | None = None,
    swap_lat_lon: bool = False,
    crs: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Game:
    """Read a game from CSV, TSV, xlsx, GeoJSON, KML, KMZ or GPX.

    format: overrides the extension.
    pacmans: more Pacmans, as objects or as `[NAME=]LAT,LON[,SPEED[,RADIUS]]`.
    speed, radius: in m/s and metres, for each Pacman that has none.
    zones: a GeoJSON, KML or KMZ file, or several, whose polygons are no-go zones.
    columns: the names of odd columns, such as `{"lat": "Y", "id": "Site"}`.
    swap_lat_lon: the header calls the longitudes latitudes.
    crs: the system of projected coordinates, such as `EPSG:32633`.
    sheet: a workbook's sheet, by name or by its number from 1.
    encoding: a text table's encoding, such as `cp1251`.
    """
    options = ReadOptions(
        format=format,
        pacmans=listed_pacmans(pacmans),
        speed=speed,
        radius=radius,
        zones=load_zones_files(zones),
        columns=dict(columns or {}),
        swap_lat_lon=swap_lat_lon,
        crs=crs,
        sheet=sheet,
        encoding=encoding,
    )
    return load_game(os.fspath(path), options)


def solve(
    game: Game,
    *,
    start_time: datetime | str | None = None,
    return_home: bool = False,
    dwell: float = 0.0,
    zones: Paths | None = None,
    clearance: float = 0.0,
    skip_unreachable: bool = False,
    optimize: bool = False,
    effort: float | None = None,
    time_limit: float | None = None,
    seed: int = 0,
) -> Plan:
    """Plan who eats what, with the greedy or, under `optimize`, the search.

    start_time: a datetime, ISO 8601 text or "now"; 2000-01-01T00:00:00Z by default.
    return_home: each Pacman ends where it began.
    dwell: seconds at each fruit that has no dwell of its own.
    zones: a GeoJSON, KML or KMZ file, or several, whose polygons join the game's no-go zones.
    clearance: metres to keep from every zone.
    skip_unreachable: leave out the fruits that nobody can reach, instead of raising.
    effort: multiplies the search's fixed amount of work.
    time_limit: stops the search after so many seconds instead.
    seed: the same seed and effort give the same plan.
    """
    options = SolveOptions(
        start_time=start_time,
        return_home=return_home,
        dwell=dwell,
        clearance=clearance,
        skip_unreachable=skip_unreachable,
        optimize=optimize,
        effort=effort,
        time_limit=time_limit,
        seed=seed,
    )
    if given := load_zones_files(zones):
        game = with_zones(game, given)
    return plan_game(game, options)


def write(
    subject: Plan | Game,
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    altitude_mode: AltitudeMode | None = None,
    no_fruit: bool = False,
    split: bool = False,
    tiles: str | None = None,
) -> list[str]:
    """Write a plan or a game, whole or not at all, and return the paths written.

    format: overrides the extension.
    altitude_mode: for KML; by default on the ground if all altitudes are 0, else above it.
    no_fruit: draw the routes without the fruits.
    split: one file for each Pacman of a plan, with its id added to the name.
    tiles: for the HTML replay, a URL with {z}, {x} and {y}, or "none".
    """
    outputs = choose_outputs([os.fspath(path)], format, ability_to_write(subject))
    options = WriteOptions(
        altitude_mode=altitude_mode,
        no_fruit=no_fruit,
        split=split,
        background=Background(tiles=tiles),
    )
    return save(subject, outputs, options)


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


class _Exporter:
    _formats: tuple[str, ...]  # the first is the default

    def __init__(self, subject: Game | Plan, options: WriteOptions) -> None:
        self._ability = ability_to_write(subject)
        self._subject, self._options = subject, options

    def to_string(self) -> str:
        """The text of the file."""
        return render(self._subject, self._formats[0], self._options).decode()

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write the file, whole or not at all."""
        known = format_of(os.fspath(path))
        name = known.name if known and known.name in self._formats else self._formats[0]
        save(self._subject, choose_outputs([os.fspath(path)], name, self._ability), self._options)


class Game2KML(_Exporter):
    """A Plan as timed, coloured KML, or a Game as pins. A path that ends in .kmz gives KMZ."""

    _formats = ("kml", "kmz")

    def __init__(
        self,
        subject: Plan | Game,
        /,
        *,
        altitude_mode: AltitudeMode | None = None,
        no_fruit: bool = False,
    ) -> None:
        super().__init__(subject, WriteOptions(altitude_mode=altitude_mode, no_fruit=no_fruit))


class GameToCSV(_Exporter):
    """A Plan as the routes CSV, or a Game as the game CSV."""

    _formats = ("csv",)

    def __init__(self, subject: Plan | Game, /) -> None:
        super().__init__(subject, WriteOptions())
