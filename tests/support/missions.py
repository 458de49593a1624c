"""Missions as a ground station reads them: strictly, and with no code of pacroute's."""

import json
import math
from pathlib import Path
from typing import NamedTuple

from pymavlink import mavwp
from pymavlink.dialects.v20 import common as mavlink

TAKE_OFF, WAYPOINT, LAND, SPEED = (
    mavlink.MAV_CMD_NAV_TAKEOFF,
    mavlink.MAV_CMD_NAV_WAYPOINT,
    mavlink.MAV_CMD_NAV_LAND,
    mavlink.MAV_CMD_DO_CHANGE_SPEED,
)


class Item(NamedTuple):
    command: int
    frame: int
    p1: float
    p2: float
    p3: float
    p4: float
    lat: float
    lon: float
    alt: float


class Mission(NamedTuple):
    """Its items are without home, and its fences are rings of (lon, lat)."""

    home: tuple[float, float]
    items: list[Item]
    fences: list[list[tuple[float, float]]] | None


def load_mission(path):
    mission = (_load_plan if str(path).endswith(".plan") else _load_waypoints)(Path(path))
    for item in mission.items:
        # Both autopilots refuse a NaN but for a yaw, and PX4 any other frame.
        assert not any(map(math.isnan, item._replace(p4=0) if item.command != SPEED else item))
        placeless, above_home = mavlink.MAV_FRAME_MISSION, mavlink.MAV_FRAME_GLOBAL_RELATIVE_ALT
        assert item.frame == (placeless if item.command == SPEED else above_home)
        assert item.command == SPEED or (int(item.lat * 1e7), int(item.lon * 1e7)) != (0, 0)
        assert item.p1 in range(2**16)
    return mission


def _load_waypoints(path):
    # QGroundControl calls a blank line, a comment or a space corrupted; pymavlink does not.
    header, *rows, rest = path.read_bytes().decode("ascii").split("\n")
    assert (header, rest) == ("QGC WPL 110", "")
    for index, row in enumerate(rows):
        cells = row.split("\t")
        assert (len(cells), row.split()) == (12, cells)
        assert (cells[0], cells[1], cells[11]) == (str(index), str(int(index == 0)), "1")
    loader = mavwp.MAVWPLoader()
    assert loader.load(str(path)) == len(rows)
    home, *items = map(_item, loader.wpoints)
    assert (home.command, home.frame) == (WAYPOINT, mavlink.MAV_FRAME_GLOBAL)
    return Mission((home.lat, home.lon), items, None)


def _load_plan(path):
    plan = json.loads(path.read_text(), parse_constant=lambda word: 1 / 0)  # Qt reads no NaN
    mission, fence = plan["mission"], plan["geoFence"]
    assert (plan["fileType"], plan["version"], type(plan["groundStation"])) == ("Plan", 1, str)
    assert plan["rallyPoints"] == {"version": 2, "points": []}
    assert (mission["version"], fence["version"], fence["circles"]) == (2, 2, [])
    assert mission["firmwareType"] == mavlink.MAV_AUTOPILOT_PX4
    assert mission["vehicleType"] == mavlink.MAV_TYPE_QUADROTOR
    assert min(mission[key] for key in ("cruiseSpeed", "hoverSpeed", "globalPlanAltitudeMode")) > 0
    lat, lon, _ = mission["plannedHomePosition"]
    # pymavlink reads no .plan, so each item goes through its encoder and parser.
    link, items = mavlink.MAVLink(None), []
    for number, item in enumerate(mission["items"], 1):
        assert (item["type"], item["doJumpId"]) == ("SimpleItem", number)
        assert item["autoContinue"] is True
        *params, x, y, z = (math.nan if each is None else each for each in item["params"])
        assert item["command"] == SPEED or math.isnan(params[3]), "PX4 would face north"
        sent = link.mission_item_int_encode(
            1, 1, number, item["frame"], item["command"], 0, 1,
            *params, round(x * 1e7), round(y * 1e7), z,
        )  # fmt: skip
        got = _item(link.parse_char(sent.pack(link)))
        items.append(got._replace(lat=got.lat / 1e7, lon=got.lon / 1e7))
    for each in fence["polygons"]:
        assert (each["version"], each["inclusion"]) == (1, False)
    fences = [[(lon, lat) for lat, lon in each["polygon"]] for each in fence["polygons"]]
    return Mission((lat, lon), items, fences)


def _item(m):
    return Item(m.command, m.frame, m.param1, m.param2, m.param3, m.param4, m.x, m.y, m.z)
