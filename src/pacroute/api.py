"""The public functions and exporters. Their keywords are rows of the table of settings."""

import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from datetime import datetime, tzinfo
from typing import Any, TypeVar

from pacroute.errors import PacrouteError, UsageError, warn
from pacroute.files.inputs import (
    PathLike,
    Paths,
    Shape,
    ZoneSources,
    listed_paths,
    loaded,
    read_input,
)
from pacroute.formats.registry import format_of
from pacroute.geometry.points import Position
from pacroute.model.game import Game
from pacroute.model.pieces import Pacman
from pacroute.model.plan import Plan
from pacroute.records.mappings import cell_text
from pacroute.run.job import run_job
from pacroute.run.opening import parse_game
from pacroute.run.saving import ability_to_write, choose_outputs, render, save
from pacroute.settings.table import (
    FILE_SETTINGS,
    SETTINGS,
    AltitudeMode,
    JobOptions,
    ReadOptions,
    Theme,
    WriteOptions,
    chosen,
)
from pacroute.solvers.given import not_in_game
from pacroute.solvers.orders import Visit
from pacroute.solvers.solve import SearchInterrupted
from pacroute.solvers.verify import plan_problems

Function = TypeVar("Function", bound=Callable[..., Any])


def _with_help(function: Function) -> Function:
    """Add the table's help to the docstring, for each setting that it does not explain itself."""
    own = inspect.getdoc(function) or ""
    rows = (SETTINGS.get(name) for name in inspect.signature(function).parameters)
    lines = [
        f"{row.name}: {row.help}" + (f" [{row.notes}]" if row.notes else "")
        for row in rows
        if row and f"\n{row.name}:" not in own
    ]
    function.__doc__ = "\n".join([own, *lines])
    return function


def _job_options(given: Mapping[str, Any]) -> JobOptions:
    """Streets that a game already has were read by settings of their own."""
    options = loaded(JobOptions, given)
    for name in options.reading.idle_street_settings() if given["game"].streets else ():
        raise UsageError(f"`{name}=` belongs beside `streets=`. Give both in one call.")
    return options


@_with_help
def read_game(
    path: PathLike,
    *,
    format: str | None = None,
    pacmans: Iterable[Pacman | str] = (),
    team: PathLike | None = None,
    speed: float | None = None,
    radius: float | None = None,
    zones: ZoneSources | None = None,
    within: PathLike | Shape | None = None,
    streets: PathLike | None = None,
    mode: str = "walk",
    snap: float = 0.0,
    max_spur: float = 500.0,
    columns: Mapping[str, str] | None = None,
    swap_lat_lon: bool = False,
    crs: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    skip_incomplete: bool = False,
    ignore_polygons: bool = False,
) -> Game:
    """Read a game from CSV, TSV, xlsx, GeoJSON, KML, KMZ, GPX, or a layer of a GIS.

    columns: The names of odd columns, such as `{"lat": "Y", "id": "Site"}`.
    """
    options = loaded(ReadOptions, locals())
    return parse_game(read_input(os.fspath(path)), options)


@_with_help
def solve(
    game: Game,
    *,
    start_time: datetime | str | None = None,
    time_zone: tzinfo | str | None = None,
    colors: Mapping[str, str] | None = None,
    return_home: bool = False,
    dwell: float = 0.0,
    zones: ZoneSources | None = None,
    within: PathLike | Shape | None = None,
    streets: PathLike | None = None,
    mode: str = "walk",
    snap: float = 0.0,
    max_spur: float = 500.0,
    clearance: float = 0.0,
    skip_unreachable: bool = False,
    partial: bool = False,
    max_time: float | str | None = None,
    trips: int | str = 1,
    turnaround: float | str = 0.0,
    every: float | str | None = None,
    end: Position | str | None = None,
    capacity: float | None = None,
    fly_at: float | None = None,
    climb_rate: float = 2.5,
    optimize: bool = False,
    effort: float | None = None,
    time_limit: float | None = None,
    seed: int = 0,
) -> Plan:
    """Plan who eats what, with the greedy or, under `optimize`, the search.

    zones: More no-go zones: a map file, a Shapely geometry, anything else with
        `__geo_interface__`, or several of those.
    """
    plan, _, interrupted = run_job(game, _job_options(locals()))
    if interrupted:
        raise SearchInterrupted(plan)
    return plan


@_with_help
def plan_from_orders(
    game: Game,
    orders: Mapping[str, Iterable[str] | Iterable[Iterable[str]]],
    *,
    start_time: datetime | str | None = None,
    time_zone: tzinfo | str | None = None,
    colors: Mapping[str, str] | None = None,
    return_home: bool = False,
    dwell: float = 0.0,
    zones: ZoneSources | None = None,
    within: PathLike | Shape | None = None,
    streets: PathLike | None = None,
    mode: str = "walk",
    snap: float = 0.0,
    max_spur: float = 500.0,
    clearance: float = 0.0,
    skip_unreachable: bool = False,
    partial: bool = False,
    max_time: float | str | None = None,
    trips: int | str = 1,
    turnaround: float | str = 0.0,
    every: float | str | None = None,
    end: Position | str | None = None,
    capacity: float | None = None,
    fly_at: float | None = None,
    climb_rate: float = 2.5,
) -> Plan:
    """The plan in which each Pacman visits these fruits in order. Ways and times are worked out.

    orders: For each Pacman's id, those of its fruits: `{"Ana": ["Oak", "Elm"]}`. A trip ends
        where a rule demands it, unless you list the trips: `{"Ana": [["Oak"], ["Elm"]]}`.
    """
    options = _job_options(locals())
    visits = [visit for pacman, order in orders.items() for visit in _visits(pacman, order)]
    for unknown in sorted(set(map(cell_text, orders)) - {pacman.id for pacman in game.pacmans}):
        raise not_in_game("Pacman", unknown)  # even one with no visit
    return run_job(game, options, routes=visits).plan


def _visits(pacman: object, order: Iterable[Any]) -> Iterator[Visit]:
    for number, each in enumerate([order] if isinstance(order, str) else order):
        is_trip = isinstance(each, Iterable) and not isinstance(each, str)
        for fruit in each if is_trip else [each]:
            yield Visit(cell_text(pacman), cell_text(fruit), trip=str(number) if is_trip else "")


@_with_help
def read_plan(
    game: Game,
    path: PathLike,
    *,
    start_time: datetime | str | None = None,
    time_zone: tzinfo | str | None = None,
    colors: Mapping[str, str] | None = None,
    return_home: bool = False,
    dwell: float = 0.0,
    zones: ZoneSources | None = None,
    within: PathLike | Shape | None = None,
    streets: PathLike | None = None,
    mode: str = "walk",
    snap: float = 0.0,
    max_spur: float = 500.0,
    clearance: float = 0.0,
    skip_unreachable: bool = False,
    partial: bool = False,
    max_time: float | str | None = None,
    trips: int | str = 1,
    turnaround: float | str = 0.0,
    every: float | str | None = None,
    end: Position | str | None = None,
    capacity: float | None = None,
    fly_at: float | None = None,
    climb_rate: float = 2.5,
) -> Plan:
    """The plan in a routes CSV, or in any table with `pacman_id` and `fruit_id`.

    path: A CSV, TSV or xlsx file.
    """
    return run_job(game, _job_options(locals()), routes=read_input(os.fspath(path))).plan


def verify(plan: Plan) -> list[PacrouteError]:
    """The problems of a plan under its own rules. A valid plan has none."""
    return plan_problems(plan)


@_with_help
def write(
    subject: Plan | Game,
    path: PathLike,
    *,
    format: str | None = None,
    title: str | None = None,
    itinerary: bool = False,
    altitude_mode: AltitudeMode | None = None,
    no_fruit: bool = False,
    split: bool = False,
    theme: Theme = "dark",
    labels: bool = False,
    tiles: str | None = None,
) -> list[str]:
    """Write a plan or a game, whole or not at all, and return the paths written.

    format: Overrides the extension.
    """
    outputs = choose_outputs([os.fspath(path)], format, ability_to_write(subject))
    return save(subject, outputs, chosen(WriteOptions, locals()))


@_with_help
def solve_files(
    paths: Paths,
    out_dir: PathLike,
    *,
    to: str | Iterable[str] | None = None,
    exclude: str | Iterable[str] | None = None,
    force_exclude: bool | None = None,
    check: bool | None = None,
    incremental: bool | None = None,
    prune: bool | None = None,
    root: PathLike | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    summary: PathLike | None = None,
    strict: bool | None = None,
    allow: str | Iterable[str] | None = None,
    settings: PathLike | None = None,
    no_settings: bool = False,
    **options: Any,
) -> dict[str, Any]:
    """Solve files, folders and globs, and return the object that `pacroute batch --json` prints.

    A game that fails raises nothing: it is counted in `failed`, and has an `error`.
    A keyword that is given outranks pacroute.toml.

    jobs: The cores to use, all by default; with an executor, the games handed to it at a time.
    executor: Runs the games instead of processes on this machine. It needs no access to the files.
    options: The keywords of `read_game`, `solve` and `write`; `format` is the inputs'.
    """
    from pacroute.run.batch import run_batch
    from pacroute.run.settings import Settings

    given = {row.name: None for row in FILE_SETTINGS} | locals() | options
    known = {name for each in (read_game, solve, write) for name in each.__kwdefaults__ or ()}
    if unknown := options.keys() - known:
        raise TypeError(f"solve_files() got an unexpected keyword argument {min(unknown)!r}")
    report = run_batch(listed_paths(paths), Settings(given), executor)
    for part in (*report["files"], report):
        for warning in part["warnings"]:
            warn(**warning)
    return report


class _Exporter:
    _formats: tuple[str, ...]  # the first is the default

    def __init__(self, subject: Game | Plan, options: WriteOptions) -> None:
        self._ability = ability_to_write(subject)
        self._subject, self._options = subject, options

    def to_string(self) -> str:
        """The text of the file."""
        return render(self._subject, self._formats[0], self._options).decode()

    def write(self, path: PathLike) -> None:
        """Write the file, whole or not at all."""
        known = format_of(os.fspath(path))
        name = known.name if known and known.name in self._formats else self._formats[0]
        if known and known.name != name:
            message = (
                f"{type(self).__name__} writes {name.upper()}, whatever the extension. "
                f"For {known.name.upper()}, use pacroute.write."
            )
            warn("wrong-extension", message, os.fspath(path))
        save(self._subject, choose_outputs([os.fspath(path)], name, self._ability), self._options)


class Game2KML(_Exporter):
    """A Plan as timed, coloured KML, or a Game as pins. A path that ends in .kmz gives KMZ."""

    _formats = ("kml", "kmz")

    def __init__(
        self,
        subject: Plan | Game,
        /,
        *,
        title: str | None = None,
        itinerary: bool = False,
        altitude_mode: AltitudeMode | None = None,
        no_fruit: bool = False,
    ) -> None:
        super().__init__(subject, chosen(WriteOptions, locals()))


class GameToCSV(_Exporter):
    """A Plan as the routes CSV, or a Game as the game CSV."""

    _formats = ("csv",)

    def __init__(self, subject: Plan | Game, /) -> None:
        super().__init__(subject, WriteOptions())
