"""`pacroute.read_game`."""

import os
from collections.abc import Iterable, Mapping

from pacroute.formats.read_options import ReadOptions
from pacroute.formats.reading import Paths, load_game, load_zones_files
from pacroute.model.game import Game
from pacroute.model.pieces import Pacman
from pacroute.model.records.options import listed_pacmans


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
