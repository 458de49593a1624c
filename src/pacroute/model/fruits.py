"""A game's fruits, held as columns."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position
from pacroute.geometry.ranges import ALTITUDE, LATITUDE, LONGITUDE, Range
from pacroute.model.arrays import TEXT, LazySequence, Texts, frozen
from pacroute.model.pieces import DWELL, WEIGHT, Fruit

_NUMBER_COLUMNS = ("lat", "lon", "alt", "weight", "dwell")


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Fruits(LazySequence[Fruit]):
    """A sequence of Fruit over read-only arrays. In `dwell`, NaN stands for none of its own.

    A single number fills its whole column. Texts must come without padding.
    """

    lat: Floats
    lon: Floats
    alt: Floats
    weight: Floats
    dwell: Floats
    ids: Texts
    extra: Mapping[str, Texts]

    def __init__(
        self,
        *,
        lat: ArrayLike,
        lon: ArrayLike,
        alt: ArrayLike = 0.0,
        weight: ArrayLike = 1.0,
        dwell: ArrayLike = math.nan,
        ids: Sequence[str] | Texts | None = None,
        extra: Mapping[str, Sequence[str] | Texts] | None = None,
    ) -> None:
        count = np.size(lat)

        def column(values: ArrayLike) -> Floats:
            return frozen(np.broadcast_to(values, count))

        vars(self).update(
            lat=_checked(column(lat), LATITUDE),
            lon=_checked(column(lon), LONGITUDE),
            alt=_checked(column(alt), ALTITUDE),
            weight=_checked(column(weight), WEIGHT),
            dwell=column(dwell),
            ids=frozen(np.arange(count) if ids is None else ids, TEXT),
            extra={name: frozen(cells, TEXT) for name, cells in (extra or {}).items()},
        )
        _checked(self.dwell[~np.isnan(self.dwell)], DWELL)

    @classmethod
    def of(cls, fruits: Iterable[Fruit]) -> "Fruits":
        """These fruits as columns."""
        if isinstance(fruits, Fruits):
            return fruits
        items = list(fruits)
        extra_names = dict.fromkeys(name for fruit in items for name in fruit.extra)
        return cls(
            lat=[fruit.lat for fruit in items],
            lon=[fruit.lon for fruit in items],
            alt=[fruit.alt for fruit in items],
            weight=[fruit.weight for fruit in items],
            dwell=[math.nan if fruit.dwell is None else fruit.dwell for fruit in items],
            ids=[fruit.id for fruit in items],
            extra={name: [fruit.extra.get(name, "") for fruit in items] for name in extra_names},
        )

    def replace(self, **columns: Any) -> "Fruits":
        """A copy with some columns changed."""
        return Fruits(**{**vars(self), **columns})

    def position(self, index: int) -> Position:
        """Where one fruit is."""
        return Position(lat=self.lat[index], lon=self.lon[index], alt=self.alt[index])

    def extra_at(self, index: int) -> dict[str, str]:
        """One fruit's extra cells, without the empty ones."""
        return {name: cells[index] for name, cells in self.extra.items() if cells[index]}

    def dwell_s(self, default_s: float) -> Floats:
        """The seconds spent at each fruit: its own, or else the default."""
        return np.where(np.isnan(self.dwell), default_s, self.dwell)

    def _item(self, index: int) -> Fruit:
        return Fruit(
            id=self.ids[index],
            lat=self.lat[index],
            lon=self.lon[index],
            alt=self.alt[index],
            weight=self.weight[index],
            dwell=None if np.isnan(self.dwell[index]) else self.dwell[index],
            extra=self.extra_at(index),
        )

    def _filled_texts(self) -> tuple[list[str], dict[str, list[str]]]:
        extra = {name: cells.tolist() for name, cells in self.extra.items()}
        return self.ids.tolist(), {name: cells for name, cells in extra.items() if any(cells)}

    def __len__(self) -> int:
        return len(self.lat)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Fruits):
            return super().__eq__(other)
        return self._filled_texts() == other._filled_texts() and all(
            np.array_equal(getattr(self, name), getattr(other, name), equal_nan=True)
            for name in _NUMBER_COLUMNS
        )

    __hash__ = LazySequence.__hash__


def _checked(values: Floats, valid: Range) -> Floats:
    wrong = values[~valid.holds(values)]
    if len(wrong):
        raise valid.error(float(wrong[0]))
    return values
