"""The flags that say how to read a game."""

import re
from functools import partial
from typing import Annotated

from typer import Option

from pacroute.errors import UsageError, quoted
from pacroute.settings.table import ReadOptions

_Option = partial(Option, rich_help_panel="Reading")


def reading_flags(
    from_format: Annotated[
        str | None,
        _Option("--from", metavar="FORMAT", help="The input's format, whatever its name."),
    ] = None,
    pacman: Annotated[
        list[str] | None,
        _Option(
            metavar="LAT,LON",
            help="Add a Pacman: [NAME=]LAT,LON[,SPEED[,RADIUS]]. Repeatable.",
        ),
    ] = None,
    speed: Annotated[
        float | None, _Option(metavar="M/S", help="The speed of each Pacman that has none.")
    ] = None,
    radius: Annotated[
        float | None, _Option(metavar="M", help="The radius of each Pacman that has none.")
    ] = None,
    zones: Annotated[
        list[str] | None,
        _Option(metavar="FILE", help="No-go polygons, in GeoJSON, KML or KMZ. Repeatable."),
    ] = None,
    columns: Annotated[
        list[str] | None,
        _Option(metavar="ROLE=NAME", help="Name odd columns, such as lat=Y,id=Site."),
    ] = None,
    swap_lat_lon: Annotated[
        bool, _Option("--swap-lat-lon", help="The header has latitude and longitude mixed up.")
    ] = False,
    crs: Annotated[
        str | None, _Option(metavar="EPSG:N", help="The system of projected coordinates.")
    ] = None,
    sheet: Annotated[
        str | None, _Option(metavar="NAME", help="A workbook's sheet, by name or number.")
    ] = None,
    encoding: Annotated[
        str | None, _Option(metavar="NAME", help="A text table's encoding, such as cp1251.")
    ] = None,
) -> ReadOptions:
    """How to read a game."""
    from pacroute.run.opening import load_zones_files

    return ReadOptions(
        format=from_format,
        pacmans=tuple(pacman or ()),
        speed=speed,
        radius=radius,
        zones=load_zones_files(zones),
        columns=_parse_columns(",".join(columns)) if columns else {},
        swap_lat_lon=swap_lat_lon,
        crs=crs,
        sheet=sheet,
        encoding=encoding,
    )


def _parse_columns(text: str) -> dict[str, str]:
    columns: dict[str, str] = {}
    for pair in re.split(r",(?=\s*\w+\s*=)", text):  # a column's name may hold a comma
        role, equals, name = pair.partition("=")
        role = role.strip().lower()
        if not equals or role in columns:
            raise UsageError(
                f"--columns is {quoted(text)}. Give each ROLE=NAME once, such as lat=Y,id=Site."
            )
        columns[role] = name.strip()
    return columns
