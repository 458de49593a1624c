"""The question: who is there, and what is there to eat."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacroute.errors import PacrouteWarning, quoted, recorded_warnings, warn
from pacroute.model.fruits import Fruits
from pacroute.model.obstacles import Obstacles, Zone, Zones, checked_obstacles
from pacroute.model.pieces import Fruit, Ghost, Pacman
from pacroute.model.streets import Streets, checked_streets

Lines = Sequence[int] | NDArray[np.intp]  # 0 where a row has no line


@dataclass(frozen=True, kw_only=True)
class Source:
    """What messages need to point at a row. It is no part of a game's value.

    `extra_columns` lets a table be written with its extra columns in order, empty ones too.
    `literal_columns` are those in which GeoJSON had numbers and the like, which it gets back. Each
    has the cells that were strings all the same.
    """

    file: str | None = None
    pacman_lines: Lines = ()
    fruit_lines: Lines = ()
    extra_columns: tuple[str, ...] = ()
    literal_columns: Mapping[str, Set[str]] = field(default_factory=dict, hash=False)
    warnings: tuple[PacrouteWarning, ...] = ()

    def pacman_line(self, index: int) -> int | None:
        """The line that holds this Pacman, if it came from one."""
        return _line(self.pacman_lines, index)

    def fruit_line(self, index: int) -> int | None:
        """The line that holds this fruit, if it came from one."""
        return _line(self.fruit_lines, index)


def _line(lines: Lines, index: int) -> int | None:
    return (int(lines[index]) or None) if index < len(lines) else None


class OnMap:
    """A game or a plan, which GeoPandas takes."""

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """The FeatureCollection that its GeoJSON file holds."""
        from pacroute.records.geo_interface import features_of

        return {"type": "FeatureCollection", "features": list(features_of(self))}


@dataclass(frozen=True, init=False)
class Game(OnMap):
    """Pacmans, fruits, obstacles and streets, and the ghosts that the source file held besides."""

    pacmans: tuple[Pacman, ...]
    fruits: Fruits
    obstacles: Obstacles | None
    ghosts: tuple[Ghost, ...]
    source: Source = field(compare=False, repr=False)
    streets: Streets | None = field(default=None, repr=False)

    def __init__(
        self,
        *,
        pacmans: Iterable[Pacman] = (),
        fruits: Iterable[Fruit] = (),
        obstacles: Obstacles | None = None,
        ghosts: Iterable[Ghost] = (),
        streets: Streets | None = None,
        source: Source | None = None,
    ) -> None:
        source = source or Source()
        with recorded_warnings() as warnings:
            pacmans, fruits = _with_distinct_ids(tuple(pacmans), Fruits.of(fruits), source)
        vars(self).update(
            pacmans=pacmans,
            fruits=fruits,
            obstacles=checked_obstacles(obstacles),
            ghosts=tuple(ghosts),
            streets=checked_streets(streets),
            source=replace(source, warnings=(*source.warnings, *warnings)),
        )

    def with_source(self, source: Source) -> "Game":
        """The same game from another place, without checking a million ids again."""
        moved = copy(self)
        vars(moved)["source"] = source
        return moved

    @classmethod
    def from_records(
        cls,
        records: Iterable[Mapping[Any, Any]],
        *,
        pacmans: Iterable[Pacman | str] = (),
        columns: Mapping[str, str] | None = None,
        swap_lat_lon: bool = False,
        crs: str | None = None,
        speed: float | None = None,
        radius: float | None = None,
        skip_incomplete: bool = False,
    ) -> "Game":
        """A game from rows with a game CSV's columns, such as `DataFrame.to_dict("records")`.

        None and NaN are empty cells. The keywords are those of `read_game`. In a message, `line`
        counts the records from 1.
        """
        from pacroute.records.mappings import game_from_keywords

        return game_from_keywords(records, locals())


def zones_of(game: Game) -> Sequence[Zone]:
    """Its no-go zones, if it has any."""
    return game.obstacles if isinstance(game.obstacles, Zones) else ()


def _with_distinct_ids(
    pacmans: tuple[Pacman, ...], fruits: Fruits, source: Source
) -> tuple[tuple[Pacman, ...], Fruits]:
    given_fruit_ids = fruits.ids.tolist()
    pacman_ids, repeated_pacmans = distinct_ids([pacman.id for pacman in pacmans])
    fruit_ids, repeated_fruits = distinct_ids(given_fruit_ids)
    repeats = [(pacman_ids[index], source.pacman_line(index)) for index in repeated_pacmans]
    repeats += [(fruit_ids[index], source.fruit_line(index)) for index in repeated_fruits]
    if repeats:
        new_id, line = repeats[0]
        others = f", and {len(repeats) - 1} more are numbered likewise" if len(repeats) > 1 else ""
        message = f"A repeated id becomes {quoted(new_id)}{others}. Give each row its own id."
        warn("repeated-id", message, source.file, line)
    return (
        tuple(replace(pacman, id=name) for pacman, name in zip(pacmans, pacman_ids, strict=True)),
        fruits if fruit_ids == given_fruit_ids else fruits.replace(ids=fruit_ids),
    )


def distinct_ids(ids: Sequence[str]) -> tuple[list[str], list[int]]:
    """Fill empty ids with their index, and turn repeats of `7` into `7 (2)`, `7 (3)`.

    Also returns the indices of the repeats.
    """
    if not any(ids):
        return list(map(str, range(len(ids)))), []
    names = list(ids) if all(ids) else [name or str(index) for index, name in enumerate(ids)]
    taken = set(names)
    repeats: list[int] = []
    if len(taken) == len(names):
        return names, repeats
    uses = Counter[str]()
    for index, name in enumerate(names):
        uses[name] += 1
        if uses[name] > 1:
            while (numbered := f"{name} ({uses[name]})") in taken:
                uses[name] += 1
            names[index] = numbered
            taken.add(numbered)
            repeats.append(index)
    return names, repeats
