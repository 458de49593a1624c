"""Folders of games, and ways to make a worker die."""

import json
import os
import time
from pathlib import Path

from pacroute.run.batch import couriers

HEADER = "Type,id,Lat,Lon,Alt,Speed/Weight,Radius\n"
BAD_GAME = HEADER + "P,Ana,91,10,0,2,1\n"


def game_text(number=0, fruits=4, pacmans=("Ana", "Bo")):
    """A small game, and another for each number."""
    rows = [f"P,{name},10,{10 + i / 500},0,{i + 1},1" for i, name in enumerate(pacmans)]
    rows += [
        f"F,{i},{10 + (i * 37 + number) % 101 / 1e4:.4f},{10 + i * i % 103 / 1e4:.4f},0,1,"
        for i in range(fruits)
    ]
    return HEADER + "\n".join(rows) + "\n"


def pond_text(west=9.999):
    """Zones that stand in the way of `game_text`'s routes, and hold none of its places."""
    ring = [[west, 10.0015], [10.003, 10.0015], [10.003, 10.0018], [west, 10.0018]]
    return json.dumps({"type": "Polygon", "coordinates": [[*ring, ring[0]]]})


def put(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def put_games(*paths):
    for number, path in enumerate(paths):
        put(path, game_text(number))


def tree(folder):
    """Each file's bytes, by its path below the folder."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def error_codes(report):
    return {file["input"]: file["error"]["code"] for file in report["files"] if "error" in file}


def make_deadly(monkeypatch, game):
    """The process that receives this game exits on the spot."""

    class Deadly:
        def __reduce__(self):
            return os._exit, (9,)

    read = couriers.read_input
    monkeypatch.setattr(couriers, "read_input", lambda p: Deadly() if p == game else read(p))


def wait_until(holds, timeout_s=120):
    deadline_s = time.monotonic() + timeout_s
    while not holds():
        assert time.monotonic() < deadline_s, "waited in vain"
        time.sleep(0.01)
