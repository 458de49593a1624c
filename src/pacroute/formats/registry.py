"""The one table from a file's extension to its reader and writers."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple

from pacroute.errors import UsageError, quoted
from pacroute.services import require_extra
from pacroute.settings.table import named

Ability = Literal["read_game", "write_game", "write_plan", "read_zones", "read_lines"]

_ABILITY_PHRASES = {
    "read_game": "read a game from",
    "write_game": "write a game as",
    "write_plan": "write a plan as",
    "read_zones": "read zones from",
    "read_lines": "read streets from",
}


@dataclass(frozen=True)
class Format:
    """A format, and for each of its abilities a function in this package, as `module:name`:

    read_game(data: bytes, file: str, options: ReadOptions) -> Game
    write_game(game: Game, stream: BinaryIO, options: WriteOptions) -> None
    write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None
    read_zones(data: bytes, file: str) -> list[Zone]
    read_lines(data: bytes, file: str, add: AddLine) -> str | None, their coordinate system

    `extra` is the one that it needs, if any. `plan_ending` ends its plans' names in a batch, where
    its extension would not do. One that `is_mission` has a file for each trip, and its `write_plan`
    takes a Flight in place of the Plan. One that `has_layers` is known by its bytes, a folder's
    scan passes over it, and it reads zones and lines with a `default_crs` for a file with none.
    """

    name: str
    extensions: tuple[str, ...]
    read_game: str = ""
    write_game: str = ""
    write_plan: str = ""
    read_zones: str = ""
    read_lines: str = ""
    extra: str = ""
    plan_ending: str = ""
    is_mission: bool = False
    has_layers: bool = False

    def can(self, ability: Ability) -> bool:
        """Whether it has the ability."""
        return bool(getattr(self, ability))

    def require(self, ability: Ability) -> None:
        """Raise unless this format has the ability, and its extra is installed."""
        if not self.can(ability):
            raise _cannot(ability, self.name)
        if self.extra:
            require_extra(self.extra, f"The format {self.name}")

    def batch_ending(self) -> str:
        """How a batch names its plans in this format."""
        if not (self.plan_ending or self.extensions):
            raise UsageError(
                f"A batch cannot write the format {self.name}. Drop it from {named('to')}."
            )
        return self.plan_ending or self.extensions[0]

    def load(self, ability: Ability) -> Callable[..., Any]:
        """Import the function for an ability."""
        self.require(ability)
        function: Callable[..., Any] = resolve_name(f"pacroute.formats.{getattr(self, ability)}")
        return function


PLAN_CATEGORY = "pacroute plan"
"""In a workbook's properties, tells a plan from a game."""

_GIS: dict[str, Any] = {
    "read_game": "gis.reading:read_game",
    "read_zones": "gis.reading:read_zones",
    "read_lines": "streets.gis_layer:read_lines",
    "extra": "gis",
    "has_layers": True,
}

FORMATS = (
    Format(
        "csv",
        (".csv",),
        read_game="table:read_text_game",
        write_game="table.writing:write_csv",
        write_plan="routes:write_plan",
        plan_ending=".routes.csv",
    ),
    Format(
        "tsv",
        (".tsv", ".tab"),
        read_game="table:read_text_game",
        write_game="table.writing:write_tsv",
    ),
    Format(
        "xlsx",
        (".xlsx", ".xlsm"),
        read_game="table.xlsx_reading:read_game",
        write_game="table.xlsx_writing:write_game",
        write_plan="stops.workbook:write_plan",
        extra="xlsx",
    ),
    Format(
        "kml",
        (".kml",),
        read_game="kml.unpacking:read_game",
        write_game="kml.game:write_game",
        write_plan="kml.plan:write_plan",
        read_zones="kml.unpacking:read_zones",
        read_lines="kml.unpacking:read_lines",
    ),
    Format(
        "kmz",
        (".kmz",),
        read_game="kml.unpacking:read_game",
        write_game="kml.packing:pack_game",
        write_plan="kml.packing:pack_plan",
        read_zones="kml.unpacking:read_zones",
        read_lines="kml.unpacking:read_lines",
    ),
    Format(
        "geojson",
        (".geojson", ".json"),
        read_game="geojson:read_game",
        write_game="geojson_writing:write_game",
        write_plan="geojson_writing:write_plan",
        read_zones="geojson:read_zones",
        read_lines="geojson:read_lines",
    ),
    Format(
        "gpx",
        (".gpx",),
        read_game="gpx:read_game",
        write_game="gpx.game:write_game",
        write_plan="gpx.plan:write_plan",
        read_lines="gpx:read_lines",
    ),
    Format(
        "gpkg",
        (".gpkg",),
        write_game="gis.writing:write_game",
        write_plan="gis.writing:write_plan",
        **_GIS,
    ),
    Format("shp", (".shp",), **_GIS),
    Format("fgb", (".fgb",), **_GIS),
    Format("html", (".html", ".htm"), write_plan="html:write_plan"),
    Format(
        "png",
        (".png",),
        write_game="picture:write_png",
        write_plan="picture:write_png",
        extra="plot",
    ),
    Format(
        "svg",
        (".svg",),
        write_game="picture:write_svg",
        write_plan="picture:write_svg",
        extra="plot",
    ),
    Format("stops", (), write_plan="stops.listing:write_csv", plan_ending=".stops.csv"),
    Format(
        "stops-xlsx",
        (),
        write_plan="stops.workbook:write_stops",
        extra="xlsx",
        plan_ending=".stops.xlsx",
    ),
    Format("gif", (".gif",), write_plan="picture.film:write_plan", extra="plot"),
    Format("plan", (".plan",), write_plan="mission:write_qgc_plan", is_mission=True),
    Format("waypoints", (".waypoints",), write_plan="mission:write_waypoints", is_mission=True),
    Format("maze", (), write_plan="maze:write_plan"),
)

ZONES_ENDINGS = tuple(
    f".zones{end}" for form in FORMATS if form.read_zones for end in form.extensions
)
"""How a game's zones are named, when they are kept beside it."""

PLAN_ENDINGS = tuple(
    form.batch_ending()
    for form in FORMATS
    if form.write_plan and (form.plan_ending or form.extensions)
)


class Output(NamedTuple):
    """A path, or `-` for standard output, and the format to write there."""

    path: str
    format: Format


def format_of(path: str) -> Format | None:
    """The format that a path's extension names, if any."""
    extension = PurePath(path).suffix.lower()
    return next((known for known in FORMATS if extension in known.extensions), None)


def format_named(name: str, ability: Ability) -> Format:
    """The format with this name or extension, which must have the ability."""
    wanted = name.lower().lstrip(".")
    for known in FORMATS:
        if wanted == known.name or f".{wanted}" in known.extensions:
            known.require(ability)
            return known
    raise _cannot(ability, name)


def format_names(ability: Ability) -> str:
    """The formats with an ability, listed for a message."""
    return ", ".join(known.name for known in FORMATS if known.can(ability))


def _cannot(ability: Ability, name: str) -> UsageError:
    return UsageError(
        f"pacroute cannot {_ABILITY_PHRASES[ability]} {quoted(name)}. "
        f"Use one of {format_names(ability)}."
    )
