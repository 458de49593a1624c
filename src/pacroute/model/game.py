"""The question: who is there, and what is there to eat."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from pacroute.errors import quoted, recorded_warnings, warn
from pacroute.model.fruits import Fruits
from pacroute.model.ids import distinct_ids
from pacroute.model.obstacles import Obstacles
from pacroute.model.pieces import Fruit, Ghost, Pacman
from pacroute.model.records.options import RecordOptions, listed_pacmans
from pacroute.model.source import Source


@dataclass(frozen=True, init=False)
class Game:
    """Pacmans, fruits and obstacles, and the ghosts that the source file held besides."""

    pacmans: tuple[Pacman, ...]
    fruits: Fruits
    obstacles: Obstacles | None
    ghosts: tuple[Ghost, ...]
    source: Source = field(compare=False, repr=False)

    def __init__(
        self,
        *,
        pacmans: Iterable[Pacman] = (),
        fruits: Iterable[Fruit] = (),
        obstacles: Obstacles | None = None,
        ghosts: Iterable[Ghost] = (),
        source: Source | None = None,
    ) -> None:
        source = source or Source()
        with recorded_warnings() as warnings:
            pacmans, fruits = _with_distinct_ids(tuple(pacmans), Fruits.of(fruits), source)
        vars(self).update(
            pacmans=pacmans,
            fruits=fruits,
            obstacles=obstacles,
            ghosts=tuple(ghosts),
            source=replace(source, warnings=(*source.warnings, *warnings)),
        )

    def with_source(self, source: Source) -> "Game":
        """The same game from another place, without checking a million ids again."""
        moved = copy(self)
        vars(moved)["source"] = source
        return moved

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """The game as a GeoJSON FeatureCollection, which GeoPandas takes."""
        from pacroute.model.game_features import game_features  # which imports Game

        return {"type": "FeatureCollection", "features": list(game_features(self))}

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
    ) -> "Game":
        """A game from rows with a game CSV's columns, such as `DataFrame.to_dict("records")`.

        None and NaN are empty cells. The keywords are those of `read_game`. In a message, `line`
        counts the records from 1.
        """
        from pacroute.model.records.reading import game_from_records  # which imports Game

        options = RecordOptions(
            pacmans=listed_pacmans(pacmans),
            columns=dict(columns or {}),
            swap_lat_lon=swap_lat_lon,
            crs=crs,
            speed=speed,
            radius=radius,
        )
        if hasattr(records, "to_dict"):  # iterating over a DataFrame would give its column names
            records = records.to_dict("records")
        rows = list(records)
        return game_from_records(rows, options, lines=range(1, len(rows) + 1))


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
