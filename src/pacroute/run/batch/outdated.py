"""`--check`: how the exports on the disk differ from those that a batch would write."""

import csv
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from io import StringIO
from pathlib import Path
from typing import Any

from pacroute.errors import PacrouteError
from pacroute.run.batch.finding import ROUTES_ENDING
from pacroute.run.batch.task import Entry, Reply
from pacroute.settings.table import named

_ROUTE_TIME = re.compile(rb'"time_s"(?:><value>|:)([0-9]+\.?[0-9]*)')  # in KML and GeoJSON


def differences(reply: Reply, recorded_makespan_s: float | None) -> dict[str, Any]:
    """The keys that a game's entry gains: `outdated`, and then `old_makespan_s` if it is known."""
    there = {path: data for path in reply.files if (data := _bytes_at(path)) is not None}
    outdated = [path for path, data in reply.files.items() if there.get(path) != data]
    if not outdated:
        return {"outdated": []}
    old_s = recorded_makespan_s
    # A user's own column may be named time_s, so the reading must prove itself on the new files.
    for endings in (ROUTES_ENDING, (".kml", ".geojson")):
        old = {path: data for path, data in there.items() if path.endswith(endings)}
        new_s = _makespan_s({path: reply.files[path] for path in old})
        if old_s is None and new_s == reply.result["makespan_s"]:
            old_s = _makespan_s(old)
    return {"outdated": outdated} | ({} if old_s is None else {"old_makespan_s": old_s})


def outdated_errors(entry: Entry) -> Iterator[PacrouteError]:
    """One for each of the game's files that is missing or would change."""
    for path in entry.get("outdated", ()):
        yield outdated_error(path, f"{entry['input']!r} has the makespan {makespans(entry)}. ")


def outdated_error(path: str, figures: str = "") -> PacrouteError:
    """For a file that the batch would write with other bytes."""
    remedy = f"{figures}Run the batch with {named('check')} off."
    if Path(path).exists():
        return PacrouteError("changed-output", f"This would change. {remedy}", path)
    return PacrouteError("missing-output", f"This is missing. {remedy}", path)


def makespans(entry: Entry) -> str:
    """`1729.000 s`, with what it was if that differs."""
    now_s, old_s = entry["makespan_s"], entry.get("old_makespan_s")
    was = "" if old_s is None else ", as before" if old_s == now_s else f", and had {old_s:.3f} s"
    return f"{now_s:.3f} s{was}"


def is_there(path: str, data: bytes) -> bool:
    """Whether the file holds just these bytes."""
    return _bytes_at(path) == data


def _bytes_at(path: str) -> bytes | None:
    with suppress(OSError):
        return Path(path).read_bytes() if Path(path).is_file() else None
    return None


def _makespan_s(files: Mapping[str, bytes]) -> float | None:
    times_s: list[float] = []
    with suppress(ValueError, LookupError, TypeError, csv.Error):
        for path, data in files.items():
            if path.endswith(ROUTES_ENDING):
                times_s += (
                    float(row["elapsed_s"]) for row in csv.DictReader(StringIO(data.decode()))
                )
            else:
                times_s += map(float, _ROUTE_TIME.findall(data))
        return max(times_s) if all(map(math.isfinite, times_s)) else None
    return None
