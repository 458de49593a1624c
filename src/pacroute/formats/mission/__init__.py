"""A flight as MAVLink's items, in the files of QGroundControl and of Mission Planner."""

import json
from enum import IntEnum
from typing import BinaryIO, NamedTuple

from pacroute.errors import note
from pacroute.formats.mission.flights import Flight
from pacroute.geometry.points import Position
from pacroute.model.plan import DEGREE_DECIMALS
from pacroute.model.scenery import Scenery
from pacroute.settings.table import WriteOptions

_MAKER = "pacroute"
_WAYPOINTS_HEADER = "QGC WPL 110\n"
_PX4, _QUADCOPTER, _HEIGHTS_ABOVE_HOME = 12, 2, 1
_GROUND_SPEED, _SAME_THROTTLE = 1, -1
_MOST_FENCE_CORNERS = 64  # in some builds of PX4
_BESIDE_ZERO_DEG = 2e-7  # MAVLink cuts degrees off after 7 decimals


class _Command(IntEnum):
    WAYPOINT = 16
    LAND = 21
    TAKE_OFF = 22
    CHANGE_SPEED = 178


class _Frame(IntEnum):
    ABOVE_SEA = 0
    NO_PLACE = 2
    ABOVE_HOME = 3


class _Item(NamedTuple):
    """It has seven `params`. None is MAVLink's NaN."""

    command: _Command
    frame: _Frame
    params: tuple[float | None, ...]


def write_qgc_plan(flight: Flight, stream: BinaryIO, options: WriteOptions) -> None:
    """Write QGroundControl's .plan, with the zones and bounds as fences."""
    from pacroute.formats.mission.fences import fences_of  # it loads Shapely

    game = flight.plan.game
    fences = fences_of(Scenery.of(flight.plan), flight.points[0].place)
    if (corners := sum(len(fence.polygon) for fence in fences)) > _MOST_FENCE_CORNERS:
        advice = (
            f"The fences have {corners:,} corners, and some autopilots take only "
            f"{_MOST_FENCE_CORNERS}. If yours refuses them, simplify the zones or drop far ones."
        )
        note(advice, game.source.file)
    items = [
        {"type": "SimpleItem", "doJumpId": number, **item._asdict(), "autoContinue": True}
        for number, item in enumerate(_items(flight), 1)
    ]
    document = {
        "fileType": "Plan",
        "version": 1,
        "groundStation": _MAKER,
        "mission": {
            "version": 2,
            "firmwareType": _PX4,
            "vehicleType": _QUADCOPTER,
            "cruiseSpeed": flight.speed,
            "hoverSpeed": flight.speed,
            "globalPlanAltitudeMode": _HEIGHTS_ABOVE_HOME,
            "plannedHomePosition": _home(flight),
            "items": items,
        },
        "geoFence": {
            "version": 2,
            "circles": [],
            "polygons": [{"version": 1, **each._asdict()} for each in fences],
        },
        "rallyPoints": {"version": 2, "points": []},
    }
    stream.write(json.dumps(document, indent=2, allow_nan=False).encode() + b"\n")


def write_waypoints(flight: Flight, stream: BinaryIO, options: WriteOptions) -> None:
    """Write Mission Planner's .waypoints, whose first row is home. ArduPilot ignores the yaw."""
    home = _Item(_Command.WAYPOINT, _Frame.ABOVE_SEA, (0, 0, 0, 0, *_home(flight)))
    stream.write(_WAYPOINTS_HEADER.encode())
    for index, (command, frame, params) in enumerate([home, *_items(flight)]):
        is_current, continues = int(index == 0), 1
        cells = (index, is_current, frame, command, *map(_numeral, params), continues)
        stream.write("\t".join(map(str, cells)).encode() + b"\n")


def is_mission(data: bytes) -> bool:
    """Whether one of the two writers could have made this file."""
    starts = f"{_WAYPOINTS_HEADER}0\t1\t0\t16\t0\t0\t0\t0\t".encode()
    return data.replace(b"\r", b"").startswith(starts) or f'"{_MAKER}"'.encode() in data


def _items(flight: Flight) -> list[_Item]:
    """It ends with a landing, since "return to launch" would fly straight through the zones."""
    top, *later = flight.points
    # A take-off cannot hold.
    points = flight.points if top.hold_s or top.fruit_index is not None else later
    speed = (_GROUND_SPEED, flight.speed, _SAME_THROTTLE, 0, 0, 0, 0)
    return [
        _going(_Command.TAKE_OFF, top.place, top.place.alt),
        _Item(_Command.CHANGE_SPEED, _Frame.NO_PLACE, speed),
        *(_going(_Command.WAYPOINT, at.place, at.place.alt, at.hold_s) for at in points),
        _going(_Command.LAND, points[-1].place, height_m=0),
    ]


def _going(command: _Command, place: Position, height_m: float, hold_s: int = 0) -> _Item:
    lat, lon = _degrees(place)
    if max(abs(lat), abs(lon)) < _BESIDE_ZERO_DEG:  # to ArduPilot, 0, 0 is "where you are"
        lat = _BESIDE_ZERO_DEG
    yaw = None  # with 0, PX4 would face north
    return _Item(command, _Frame.ABOVE_HOME, (hold_s, 0, 0, yaw, lat, lon, height_m))


def _home(flight: Flight) -> tuple[float, float, float]:
    """Its height above the sea is not known. The aircraft measures it."""
    return *_degrees(flight.points[0].place), 0


def _degrees(place: Position) -> tuple[float, float]:
    return round(place.lat, DEGREE_DECIMALS) + 0.0, round(place.lon, DEGREE_DECIMALS) + 0.0


def _numeral(value: float | None) -> str:
    return f"{value or 0:.{DEGREE_DECIMALS}f}".rstrip("0").removesuffix(".")
