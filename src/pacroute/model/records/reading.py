"""From records to a Game."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pacroute.model.game import Game
from pacroute.model.pieces import Fruit, Ghost, Pacman
from pacroute.model.records.options import RecordOptions
from pacroute.model.source import Source
from pacroute.model.zones import Zone, Zones


def game_from_records(
    records: Iterable[Mapping[str, Any]],
    options: RecordOptions,
    *,
    file: str | None = None,
    lines: Sequence[int] = (),
    zones: Sequence[Zone] = (),
) -> Game:
    """The game in some records. `lines` has the line of each, where the format has lines."""
    pacmans, fruits, ghosts, pacman_lines, fruit_lines = [], [], [], [], []
    for index, record in enumerate(records):
        cells = {k.lower(): v for k, v in record.items() if v not in (None, "")}
        kind = str(cells.pop("type", "F")).upper()[0]
        own = {k: cells.pop(k) for k in ("id", "lat", "lon", "alt") if k in cells}
        own.setdefault("id", cells.pop("name", "") if "id" not in own else "")
        both = cells.pop("speed/weight", None)
        if kind == "F":
            weight, dwell = cells.pop("weight", both or 1), cells.pop("dwell", None)
            fruits.append(Fruit(**own, weight=weight, dwell=dwell, extra=cells))
            fruit_lines += lines[index : index + 1]
        elif kind == "G":
            ghosts.append(Ghost(**own))
        elif kind != "B":
            speed, radius = cells.pop("speed", both or options.speed), cells.pop("radius", 0)
            pacmans.append(
                Pacman(**own, speed=speed, radius=radius, is_player=kind == "M", extra=cells)
            )
            pacman_lines += lines[index : index + 1]
    return Game(
        pacmans=pacmans + [pacman for pacman, _ in options.added_pacmans()],
        fruits=fruits,
        ghosts=ghosts,
        obstacles=Zones(zones) if zones else None,
        source=Source(file=file, pacman_lines=pacman_lines, fruit_lines=fruit_lines),
    )


def point_record(
    properties: Mapping[str, Any], *, lat: Any, lon: Any, alt: Any = None
) -> dict[str, Any]:
    """The record of a point whose geometry, not a property such as `lat`, says where it is."""
    return {**properties, "lat": lat, "lon": lon, **({} if alt is None else {"alt": alt})}
