"""The table of settings. Each class is a group, and each of its fields is one row.

The flags, their headings in `--help`, the keys of pacroute.toml, the editor's fields and the
wording of errors all come from here. The rows of `Rules` stand in the model: a Plan holds them.
"""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime, tzinfo
from itertools import combinations
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from pacroute.errors import PacrouteError, PacrouteWarning, UsageError, quoted
from pacroute.geometry.points import TEMPELHOF, Position
from pacroute.geometry.ranges import ABOVE_ZERO, Range
from pacroute.model.pieces import RADIUS, ROLES, SPEED, Pacman, clean_text
from pacroute.model.rules import DEFAULT_START_TIME, Rules, setting
from pacroute.settings import backgrounds, values
from pacroute.settings.globs import patterns
from pacroute.settings.row import Setting, whole
from pacroute.settings.values import InputFile, RowColumn

if TYPE_CHECKING:
    from pacroute.geometry.map import Map

Group = TypeVar("Group")
AltitudeMode = Literal["clampToGround", "relativeToGround", "absolute"]
Theme = Literal["dark", "light"]
Walker = Literal["shortest", "right-hand", "dead-reckoning", "dead-end-remembering"]

_PLACE: dict[str, Any] = {"parse": values.position, "metavar": "LAT,LON", "example": "48.5,11.2"}
_OUTPUT: dict[str, Any] = {
    "flag": "--output",
    "short_flag": "-o",
    "metavar": "OUT",
    "keyword": "path",
    "leads_elsewhere": True,
}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a game."""

    pacmans: tuple[Pacman | str, ...] = setting(
        "Add a Pacman: [NAME=]LAT,LON[,SPEED[,RADIUS]].",
        (),
        parse=values.pacmans,
        flag="--pacman",
        metavar="LAT,LON",
        label="More Pacmans",
    )
    speed: float | None = setting("The speed of each Pacman that has none.", None, valid=SPEED)
    radius: float | None = setting("The radius of each Pacman that has none.", None, valid=RADIUS)
    zones: tuple[InputFile, ...] = setting(
        "No-go polygons, in a GeoJSON, KML, KMZ or GIS file.", (), metavar="FILE"
    )
    within: InputFile | None = setting(
        "Polygons that routes must stay inside: a lake, a field, an airspace.", None, metavar="FILE"
    )
    streets: InputFile | None = setting(
        "Keep to these streets: an OpenStreetMap extract, or any layer of lines.",
        None,
        metavar="FILE",
    )
    mode: Literal["walk", "bike", "drive"] = setting(
        "Which ways of an extract are open, and whether one-way streets count.",
        "walk",
        label="Travel mode",
        needs="streets",
    )
    snap: float = setting(
        "Join the end of a line to any line within so many metres.",
        0.0,
        valid=Range("snap", "metres, from 0 to 1,000", 0, 1000, "m"),
        needs="streets",
    )
    max_spur: float = setting(
        "How far from the nearest street a place may be.",
        500.0,
        valid=Range("longest spur", "metres, from 0 up", 0, unit="m"),
        label="Max off street",
    )
    team: InputFile | None = setting(
        "A table of more Pacmans, one in each row.", None, metavar="FILE"
    )
    format: str | None = setting(
        "The input's format, whatever its name.", None, flag="--from", metavar="FORMAT"
    )
    crs: str | None = setting(
        "The system of projected coordinates.",
        None,
        metavar="EPSG:N",
        label="Projection",
        example="EPSG:32632",
    )
    sheet: str | int | None = setting("A workbook's sheet, by name or by number from 1.", None)
    encoding: str | None = setting(
        "The text's encoding.", None, parse=values.encoding, example="cp1251"
    )
    swap_lat_lon: bool = setting(
        "The header has latitude and longitude mixed up.",
        False,
        label="Swap latitude and longitude",
    )
    columns: Mapping[str, str] = setting(
        "The name of the column that has a role, for roles such as lat, lon, latlon, id and label.",
        dict,
        parse=values.column_names,
        is_repeatable=True,
        metavar="ROLE=NAME",
        label="Column names",
    )
    skip_incomplete: bool = setting(
        "Leave out the rows and places that have no position, or half of one.", False
    )
    ignore_polygons: bool = setting(
        "The polygons in the game's file are no zones: an outline of the area, say.", False
    )

    first_team_index: int | None = None  # while a team is read: how many Pacmans come before it

    def idle_street_settings(self) -> list[str]:
        """Those that were given, but do nothing without a file of streets."""
        names = () if self.streets else ("mode", "snap", "max_spur")
        return [name for name in names if getattr(self, name) != getattr(ReadOptions, name)]

    def __post_init__(self) -> None:
        for role in self.columns:
            if role not in ROLES:
                raise UsageError(
                    f"{named('columns')} has no {quoted(role)}. Use {', '.join(ROLES)}."
                )
        given = {role: name for role, name in self.columns.items() if name}
        if len({"latlon", "lonlat"} & given.keys()) + bool({"lat", "lon"} & given.keys()) > 1:
            raise UsageError(
                f"{named('columns')} names the position twice. Give lat and lon, latlon or lonlat."
            )
        # A weight stands where a Pacman has its speed.
        names = [name for role, name in given.items() if role not in ("id", "label", "weight")]
        if len(set(names)) < len(names):
            raise UsageError(
                f"{named('columns')} gives one column two roles. Name another for one of them."
            )
        self.added_pacmans()

    def added_pacmans(self) -> list[tuple[Pacman, bool]]:
        """The `pacmans`, each with whether anything gives it a radius."""
        return [
            (given, True) if isinstance(given, Pacman) else self._parse_pacman(str(given))
            for given in self.pacmans
        ]

    def _parse_pacman(self, text: str) -> tuple[Pacman, bool]:
        name, _, listed = text.rpartition("=")
        parts = [part.strip().replace("−", "-") for part in listed.split(",")]
        if not 2 <= len(parts) <= 4:
            advice = "[NAME=]LAT,LON[,SPEED[,RADIUS]], such as Walker=48.5,11.2,1.4"
            raise SETTINGS["pacmans"].refusal(text, advice)
        lat, lon, own_speed, own_radius = (*parts, "", "")[:4]
        speed = values.quantity(own_speed, SPEED.unit) if own_speed else self.speed
        radius = values.quantity(own_radius, RADIUS.unit) if own_radius else self.radius
        subject = f"The Pacman {quoted(text)} of {named('pacmans')}"
        if speed is None:
            message = f"{subject} has no speed. Give LAT,LON,SPEED, or add {named('speed', 'M/S')}."
            raise PacrouteError("missing-speed", message)
        numbers: dict[str, Any] = {"lat": lat, "lon": lon, "speed": speed, "radius": radius or 0}
        try:
            return Pacman(id=name, **numbers), radius is not None
        except PacrouteError as error:
            raise UsageError(f"{subject} is not valid. {error.message}") from None


@dataclass(frozen=True, kw_only=True)
class PlanOptions:
    """What any plan needs, whoever makes it."""

    start_time: datetime | None = setting(
        "When all set off: an ISO 8601 time, or now. With none, people are shown the time spent.",
        None,
        parse=values.start_time,
        metavar="ISO|now",
        example="2030-06-01T09:30+02:00",
    )
    time_zone: tzinfo | None = setting(
        "The zone of times for people, and of a start time that has none.",
        None,
        parse=values.time_zone,
        metavar="ZONE",
        example="Europe/Berlin",
    )
    colors: Mapping[str, str] = setting(
        "A Pacman's colour in every format: a hex value or a name.",
        dict,
        parse=values.colors,
        is_repeatable=True,
        flag="--color",
        metavar="ID=COLOUR",
        group="Writing",
        label="Colours",
    )
    rules: Rules = field(default_factory=Rules)

    def __post_init__(self) -> None:
        self.start()

    def start(self) -> tuple[datetime, tzinfo | None]:
        """The start time in UTC, and the zone for people if one was given."""
        if (time := self.start_time) is None:
            return DEFAULT_START_TIME, None
        zone, row = self.time_zone or time.tzinfo or UTC, SETTINGS["start_time"]
        if time.tzinfo is None:
            time = time.replace(tzinfo=zone)
            if time.utcoffset() != time.replace(fold=1).utcoffset():
                advice = f"its offset too, since the clocks of {zone} change at that hour"
                raise row.refusal(time.replace(tzinfo=None).isoformat(), advice)
        try:
            return time.astimezone(zone).astimezone(UTC), zone
        except OverflowError:
            raise row.refusal(time.isoformat(), "an ISO 8601 time in the years 1 to 9999") from None


@dataclass(frozen=True, kw_only=True)
class SolveOptions(PlanOptions):
    """How hard to search. `workers` caps the search's threads."""

    optimize: bool = setting("Search for a better plan than the greedy's.", False)
    effort: float | None = setting(
        "Multiplies the search's fixed amount of work.",
        None,
        valid=Range("effort", "a number above 0", ABOVE_ZERO),
        metavar="X",
        label="Search effort",
        rivals=("time_limit",),
        needs="optimize",
    )
    time_limit: float | None = setting(
        "Stop the search after so many seconds instead.",
        None,
        valid=Range("time limit", "seconds, above 0", ABOVE_ZERO, unit="s"),
        rivals=("effort",),
        needs="optimize",
    )
    seed: int = setting("The same seed gives the same result.", 0, valid=whole(0))
    workers: int | None = None

    def __post_init__(self) -> None:
        budgets = [named(name) for name in ("effort", "time_limit") if getattr(self, name)]
        if budgets and not self.optimize:
            raise UsageError(f"{budgets[0]} is a budget for the search. Add {named('optimize')}.")
        if len(budgets) > 1:
            raise UsageError(f"{' and '.join(budgets)} are two budgets. Give only one.")
        super().__post_init__()


@dataclass(frozen=True, kw_only=True)
class Background:
    """What lies under the routes in the replay and the editor. Pictures show only an image."""

    tiles: str | None = setting(
        "Map tiles: a URL with {z}, {x} and {y}, or none. OpenStreetMap by default.",
        None,
        parse=backgrounds.tile_address,
        metavar="URL|none",
        label="Tile address",
        example="https://HOST/{z}/{x}/{y}.png",
        leads_elsewhere=True,
    )
    attribution: str = setting(
        "The credit for your tiles or image.", "", metavar="TEXT", label="Credit"
    )
    image: InputFile | None = setting(
        "Your own north-up picture of the area.", None, metavar="FILE"
    )
    top_left: Position | None = setting("The image's north-west corner.", None, **_PLACE)
    bottom_right: Position | None = setting("Its south-east corner.", None, **_PLACE)

    def __post_init__(self) -> None:
        if self.image and self.top_left and self.bottom_right:
            backgrounds.image_type(self.image)
            self.image_map()  # it checks the corners
            backgrounds.refuse_swapped_sides(self.top_left, self.bottom_right)
        elif self.image or self.top_left or self.bottom_right:
            image, top, bottom = map(named, ("image", "top_left", "bottom_right"))
            raise UsageError(f"{image}, {top} and {bottom} go together. Give all three.")

    def image_map(self) -> "Map | None":
        """Where the image lies, as a map whose sides are 1."""
        if not (self.top_left and self.bottom_right):
            return None
        from pacroute.geometry.map import Map

        return Map(width=1, height=1, top_left=self.top_left, bottom_right=self.bottom_right)


@dataclass(frozen=True, kw_only=True)
class WriteOptions:
    """What the outputs show. Each writer ignores what its format has no use for."""

    title: str | None = setting(
        "The name that outputs show. By default that of the game's file.",
        None,
        parse=clean_text,
        metavar="TEXT",
    )
    itinerary: bool = setting(
        "KML for Earth on the web, My Maps and phones: numbered stops, and no animation.",
        False,
        label="Itinerary: numbered stops, no animation",
    )
    altitude_mode: AltitudeMode | None = setting(
        "KML's altitudes: by default the first if all are 0, else the second. The third writes "
        "heights above the ground, unchanged, as heights above the sea.",
        None,
        metavar="MODE",
    )
    no_fruit: bool = setting("Draw the routes without the fruits.", False, label="No fruits")
    split: bool = setting(
        "One file for each Pacman, with its stops numbered: OUT-NAME.gpx.",
        False,
        label="Split: a file for each Pacman",
    )
    theme: Theme = setting("The look of a picture or a film.", "dark")
    labels: bool = setting(
        "Name as many fruits in a picture or a film as there is room for.",
        False,
        label="Labels in pictures",
    )
    background: Background = field(default_factory=Background)

    @property
    def numbers_stops(self) -> bool:
        """Whether a stop is named `3. Oak`."""
        return self.split or self.itinerary


@dataclass(frozen=True, kw_only=True)
class Strictness:
    """Which warnings count as errors."""

    strict: bool = setting("Make every warning an error.", False)
    allow: tuple[str, ...] = setting(
        "The code of a warning that stays one.", (), parse=values.words, metavar="CODE"
    )

    def judge(self, warning: PacrouteWarning) -> None:
        """Raise the warning as an error if it is not allowed. A handler for `recorded_warnings`."""
        for error in self.sort_out([warning])[0]:
            raise error

    def sort_out(
        self, warnings: Sequence[PacrouteWarning], refused_codes: Collection[str] = ()
    ) -> tuple[list[PacrouteError], list[PacrouteWarning]]:
        """The errors that these warnings become, and those that stay warnings."""
        errors, allowed = [], []
        for warning in warnings:
            is_refused = warning.code in refused_codes
            if (self.strict or is_refused) and warning.code not in self.allow:
                errors.append(error := PacrouteError(**warning.to_dict()))
                strict, allow = named("strict"), named("allow", error.code)
                error.message += (
                    "" if is_refused else f" {strict} makes this an error; {allow} accepts it."
                )
            else:
                allowed.append(warning)
        return errors, allowed


@dataclass(frozen=True, kw_only=True)
class JobOptions:
    """All that decides what becomes of one game."""

    reading: ReadOptions = field(default_factory=ReadOptions)
    solving: SolveOptions = field(default_factory=SolveOptions)
    writing: WriteOptions = field(default_factory=WriteOptions)
    strictness: Strictness = field(default_factory=Strictness)


@dataclass(frozen=True, kw_only=True)
class GameOptions(JobOptions):
    """What a batch does with one of its games."""

    to: tuple[str, ...] = setting(
        "The formats to write for each game.",
        ("kml", "csv"),
        parse=values.words,
        metavar="FORMAT,...",
    )

    def __post_init__(self) -> None:
        if not self.to:
            raise UsageError(f"{named('to')} names no format. Give some, such as kml,csv.")


@dataclass(frozen=True, kw_only=True)
class ScanOptions:
    """Which files are passed over."""

    exclude: tuple[str, ...] = setting(
        "Pass over the games that match.", (), parse=patterns, metavar="GLOB"
    )
    force_exclude: bool = setting(
        "Pass over a file that is named, too, if a folder's scan would. For hooks.", False
    )


@dataclass(frozen=True, kw_only=True)
class BatchOptions:
    """What holds for a batch as a whole."""

    out_dir: str = setting(
        "The folder to write to.", parse=values.folder, metavar="DIR", leads_elsewhere=True
    )
    check: bool = setting(
        "Write nothing, and fail if an export is missing, stale or would change.", False
    )
    incremental: bool = setting("Skip the games whose exports are up to date.", False)
    prune: bool = setting("Delete the exports of games that are gone.", False)
    root: str | None = setting(
        "The folder whose tree is mirrored. By default the deepest that holds every path.",
        None,
        parse=os.fspath,
        metavar="DIR",
        is_path=True,
    )
    jobs: int | None = setting(
        "Cores to use; all by default. On a cluster: games under way at a time.",
        None,
        valid=whole(1),
        short_flag="-j",
    )
    scheduler: str | None = setting(
        "Run on this Dask cluster.", None, metavar="ADDRESS", leads_elsewhere=True
    )
    summary: str | None = setting(
        "Write a table with a row for each game.",
        None,
        parse=values.csv_path,
        metavar="FILE.csv",
        leads_elsewhere=True,
    )
    strictness: Strictness = field(default_factory=Strictness)


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    """How a command tells what it found."""

    as_json: bool = setting("Print one JSON object, on failure too.", False, flag="--json")
    annotations: Literal["github"] | None = setting(
        "Also mark problems at their file and line, and add a table to the job's summary.",
        None,
        metavar="STYLE",
    )


@dataclass(frozen=True, kw_only=True)
class EditorOptions:
    """How the editor is reached."""

    port: int = setting("The port to listen on; 0 takes a free one.", 0, valid=whole(0, 65535))
    no_browser: bool = setting("Only print the editor's address.", False)


@dataclass(frozen=True, kw_only=True)
class SettingsChoice:
    """Which settings file holds."""

    settings: str | None = setting(
        "Take settings from this file, and not from the pacroute.toml nearest to each game.",
        None,
        parse=os.fspath,
        metavar="FILE",
    )
    no_settings: bool = setting("Take settings from no file.", False, opposite="")

    def __post_init__(self) -> None:
        if self.settings == "":
            raise SETTINGS["settings"].refusal("", "a file")
        if self.settings and self.no_settings:
            raise UsageError(f"Give {named('settings')} or {named('no_settings')}, not both.")


@dataclass(frozen=True, kw_only=True)
class RandomGameOptions:
    """What a random game is like."""

    pacman_count: int = setting("How many Pacmans.", valid=whole(1, 100_000), flag="--pacmans")
    fruit_count: int = setting("How many fruits.", valid=whole(0, 4_000_000), flag="--fruits")
    center: Position = setting(
        "The middle of the square. By default a field in Berlin.", TEMPELHOF, **_PLACE
    )
    width: float = setting(
        "The square's side.",
        1500.0,
        valid=Range("width", "metres, from 0 to 20,000,000", 0, 2e7, "m"),
        is_data=True,
    )
    speeds: Sequence[float] = setting(
        "The Pacmans take these speeds in turn.",
        (1, 2, 3, 5),
        parse=values.numbers,
        metavar="M/S,...",
    )
    eating_radius: float = setting(
        "Every Pacman's radius.", 1.0, valid=RADIUS, is_data=True, flag="--radius"
    )


@dataclass(frozen=True, kw_only=True)
class MazeReadOptions:
    """How to read a maze's text, and where it lies. What is left empty is told from the text."""

    start: RowColumn | None = setting(
        "The mouse's cell, counted from 0.", None, parse=values.cell, metavar="ROW,COL"
    )
    goals: tuple[RowColumn, ...] = setting(
        "The cheese's cell.",
        (),
        parse=lambda texts: tuple(map(values.cell, texts)),
        flag="--goal",
        metavar="ROW,COL",
    )
    wall: str = setting("Symbols that are walls.", "", metavar="SYMBOLS")
    hallway: str = setting("Symbols that are hallways.", "", flag="--open", metavar="SYMBOLS")
    start_symbol: str = setting("The mouse's mark.", "", metavar="SYMBOLS")
    goal_symbol: str = setting("The cheese's marks.", "", metavar="SYMBOLS")
    layout: Literal["plain", "spaced", "wide", "line-art"] | None = setting(
        "What a cell is. A plain one is a character.", None, metavar="LAYOUT"
    )
    short_rows: Literal["wall", "open"] | None = setting(
        "What lies past a short row's end.", None, metavar="KIND"
    )
    origin: Position | None = setting(
        "The north-west corner. By default a field in Berlin.", None, group="On the globe", **_PLACE
    )
    cell_size: float | None = setting(
        "A cell's side. By default 5.",
        None,
        valid=Range("cell size", "metres, from 0.01 up", 0.01, unit="m"),  # files hold millimetres
        group="On the globe",
    )

    def __post_init__(self) -> None:
        for one, other in combinations(("wall", "hallway", "start_symbol", "goal_symbol"), 2):
            if shared := set(getattr(self, one)) & set(getattr(self, other)):
                both = f"{named(one)} and {named(other)} both name {quoted(min(shared))}"
                raise UsageError(f"{both}. Give it one meaning.")

    @property
    def named_symbols(self) -> set[str]:
        """Those whose meaning the user has given."""
        return set(self.wall + self.hallway + self.start_symbol + self.goal_symbol)


@dataclass(frozen=True, kw_only=True)
class CommandOptions:
    """Rows that commands take one by one. In a help, `{formats}` are those of the command."""

    outputs: tuple[str, ...] = setting(
        "A file to write ({formats}), or - for a pipe.", (), **_OUTPUT
    )
    output: str = setting("The file to write ({formats}), or - for a pipe.", "-", **_OUTPUT)
    stops: str | None = setting(
        "Write the list of stops, as .csv or .xlsx.", None, metavar="FILE", leads_elsewhere=True
    )
    leftovers: str | None = setting(
        "Write the fruits that a partial plan leaves, as a game ({formats}).",
        None,
        metavar="FILE",
        leads_elsewhere=True,
    )
    output_format: str | None = setting(
        "The output's format, whatever its name.",
        None,
        flag="--to",
        metavar="FORMAT",
        keyword="format",
    )
    games: bool = setting("Each path is a game, a folder or a glob, and none is routes.", False)
    size: int = setting("Rows and columns of the text, walls included.", valid=whole(5, 5001))
    loops: float = setting(
        "Open this share of the inner walls.",
        0.0,
        valid=Range("loops", "a share from 0 to 1", 0, 1),
        metavar="SHARE",
    )
    trials: int = setting("How many mazes.", 100, valid=whole(1))
    walker: Walker = setting("Who looks for the cheese.", "shortest")
    max_moves: int | None = setting(
        "When a random walker gives up. By default after a million moves, or two a cell.",
        None,
        valid=whole(1, 10**9),
    )


GROUPS: dict[type[Any], str] = {
    CommandOptions: "Options",
    BatchOptions: "Options",
    GameOptions: "Options",
    ScanOptions: "Options",
    ReportOptions: "Options",
    EditorOptions: "Options",
    RandomGameOptions: "Options",
    Strictness: "Options",
    SettingsChoice: "Options",
    Rules: "Rules",
    PlanOptions: "Clock",
    SolveOptions: "Search",
    ReadOptions: "Reading",
    MazeReadOptions: "Reading",
    WriteOptions: "Writing",
    Background: "Background",
    JobOptions: "",
}
"""Each group's heading, in the order of `--help`."""

SETTINGS = {
    row.name: Setting.of(row, heading)
    for group, heading in GROUPS.items()
    for row in fields(group)
    if row.metadata and row.name in group.__annotations__
}


def settings_of(group: type[Any]) -> Iterator[Setting]:
    """A group's rows, with those of the groups that it holds."""
    for row in fields(group):
        if row.type in GROUPS:
            yield from settings_of(row.type)
        elif row.metadata:
            yield SETTINGS[row.name]


FILE_SETTINGS = tuple(
    {
        row.name: row
        for group in (GameOptions, ScanOptions, BatchOptions, ReportOptions, EditorOptions)
        for row in settings_of(group)
        if not row.leads_elsewhere or row.name == "tiles"  # only to turn them off
    }.values()
)
"""The rows that a pacroute.toml may give."""


def chosen(group: type[Group], given: Mapping[str, Any]) -> Group:
    """A group with the values that a user gave, checked. Other groups' names are passed over.

    This reads no file: `files.inputs.loaded` does.
    """
    checked: dict[str, Any] = {}
    for row in fields(group):  # type: ignore[arg-type]
        if row.type in GROUPS:
            checked[row.name] = chosen(row.type, given)
        elif row.metadata and given.get(row.name) is not None:
            checked[row.name] = SETTINGS[row.name].checked(given[row.name])
    return group(**checked)


def named(name: str, value: str | Mapping[str, str] = "") -> str:
    """A setting for a message: `--crs EPSG:N` at a terminal, `crs="EPSG:N"` to a Python caller."""
    return SETTINGS[name].named(value)
