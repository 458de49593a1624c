"""A game's fruits, held as columns."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position, trusted_position
from pacroute.model.arrays import TEXT, LazySequence, Texts, frozen
from pacroute.model.pieces import Fruit, quantities
from pacroute.model.rule_values import rules_of

Values = NDArray[np.object_]
"""One rule of each row, as a piece holds it, or None."""


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Fruits(LazySequence[Fruit]):
    """Fruits over read-only arrays. Each of a Fruit's numbers has one, with NaN for None.

    A single number fills its whole column. Texts must come without padding, and rules checked.
    `labels` is None where no fruit has one, and `rules` has only those that some fruit has.
    """

    lat: Floats
    lon: Floats
    alt: Floats
    weight: Floats
    dwell: Floats
    ids: Texts
    labels: Texts | None
    extra: Mapping[str, Texts]
    rules: Mapping[str, Values]

    def __init__(
        self,
        *,
        ids: Sequence[str] | Texts | None = None,
        labels: Sequence[str] | Texts | None = None,
        extra: Mapping[str, Sequence[str] | Texts] | None = None,
        rules: Mapping[str, Iterable[Any]] | None = None,
        **numbers: ArrayLike,
    ) -> None:
        count = np.size(numbers["lat"])
        for name, (valid, default) in quantities(Fruit).items():
            column = np.empty(count)
            column[:] = numbers.get(name, default)
            column.flags.writeable = False
            given = column[~np.isnan(column)] if default is None else column
            for wrong in given[~valid.holds(given)][:1]:
                raise valid.error(float(wrong))
            vars(self)[name] = column
        vars(self).update(
            ids=frozen(np.arange(count) if ids is None else ids, TEXT),
            labels=frozen(labels, TEXT) if labels is not None and any(labels) else None,
            extra={name: frozen(cells, TEXT) for name, cells in (extra or {}).items()},
            rules=_used(rules or {}, count),
        )

    @classmethod
    def of(cls, fruits: Iterable[Fruit]) -> "Fruits":
        """These fruits as columns."""
        if isinstance(fruits, Fruits):
            return fruits
        items = list(fruits)
        extra_names = dict.fromkeys(name for fruit in items for name in fruit.extra)
        return cls(
            **{name: [getattr(fruit, name) for fruit in items] for name in quantities(Fruit)},
            ids=[fruit.id for fruit in items],
            labels=[fruit.label for fruit in items],
            extra={name: [fruit.extra.get(name, "") for fruit in items] for name in extra_names},
            rules={
                name: [None if (own := getattr(each, name)) == () else own for each in items]
                for name in rules_of(Fruit)
            },
        )

    def replace(self, **columns: Any) -> "Fruits":
        """A copy with some columns changed."""
        return Fruits(**{**vars(self), **columns})

    def numbers(self, name: str) -> Floats:
        """One of a Fruit's numbers, for all of them."""
        column: Floats = getattr(self, name)
        return column

    @property
    def places(self) -> Floats:
        """A row of latitude, longitude and altitude for each."""
        return np.column_stack((self.lat, self.lon, self.alt))

    def position(self, index: int) -> Position:
        """Where one fruit is."""
        return trusted_position(self.lat.item(index), self.lon.item(index), self.alt.item(index))

    @property
    def shown_names(self) -> Texts:
        """What people call each: its label, or else its id."""
        labels = self.labels
        return self.ids if labels is None else np.where(labels == "", self.ids, labels)

    def label_at(self, index: int) -> str:
        """One fruit's label, which may be empty."""
        return "" if self.labels is None else str(self.labels[index])

    def extra_at(self, index: int) -> dict[str, str]:
        """One fruit's extra cells, without the empty ones."""
        return {name: cells[index] for name, cells in self.extra.items() if cells[index]}

    def rules_at(self, index: int) -> dict[str, Any]:
        """The rules that one fruit has."""
        return {name: own[index] for name, own in self.rules.items() if own[index] is not None}

    def dwell_s(self, default_s: float) -> Floats:
        """The seconds spent at each fruit: its own, or else the default."""
        return np.where(np.isnan(self.dwell), default_s, self.dwell)

    def _item(self, index: int) -> Fruit:
        numbers = {name: self.numbers(name).item(index) for name in quantities(Fruit)}
        own = self.rules_at(index)
        own |= {name: number for name, number in numbers.items() if not math.isnan(number)}
        return Fruit(
            id=self.ids[index], label=self.label_at(index), extra=self.extra_at(index), **own
        )

    def _filled_cells(self) -> tuple[object, ...]:
        extra = {name: cells.tolist() for name, cells in self.extra.items()}
        rules = {name: values.tolist() for name, values in self.rules.items()}
        filled = {name: cells for name, cells in extra.items() if any(cells)}
        return self.ids.tolist(), filled, rules

    def __len__(self) -> int:
        return len(self.lat)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Fruits):
            return super().__eq__(other)
        return self._filled_cells() == other._filled_cells() and all(
            np.array_equal(self.numbers(name), other.numbers(name), equal_nan=True)
            for name in quantities(Fruit)
        )

    __hash__ = LazySequence.__hash__


def _used(rules: Mapping[str, Iterable[Any]], count: int) -> dict[str, Values]:
    columns = {name: np.fromiter(values, object, count) for name, values in rules.items()}
    for column in columns.values():
        column.flags.writeable = False
    return {name: own for name, own in columns.items() if any(each is not None for each in own)}
