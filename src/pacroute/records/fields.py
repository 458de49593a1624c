"""Records held as columns: what some rows have under each name."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacroute.files.stamping import Cells, number_texts
from pacroute.model.arrays import Bools, Texts, objects


class Field(NamedTuple):
    """A value for each row, of which only the `given` ones count.

    Texts are a list, and numbers an array. An array of objects may mix all kinds.
    """

    values: list[str] | NDArray[Any]
    given: Bools

    @classmethod
    def full(cls, values: list[str] | NDArray[Any]) -> "Field":
        """Every row has one."""
        return cls(values, np.ones(len(values), bool))

    @classmethod
    def of_texts(cls, texts: Texts) -> "Field":
        """An empty text is none."""
        return cls(texts.tolist(), texts != "")

    @classmethod
    def of_objects(cls, items: Iterable[Any]) -> "Field":
        """None is none."""
        values = objects(items)
        return cls(values, np.not_equal(values, np.array(None)))

    def where(self, rows: Bools) -> "Field":
        """Without the values of all other rows."""
        return Field(self.values, self.given & rows)

    def cells(self) -> list[Any]:
        """The values, with None where there is none."""
        return self._masked(self.values if isinstance(self.values, list) else self.values.tolist())

    def texts(
        self,
        of_texts: Callable[[list[str]], Sequence[str]] = list,
        of_other: Callable[[Any], str] = repr,
    ) -> Cells:
        """The values as a format writes them, with None where there is none."""
        if isinstance(self.values, list):
            return self._masked(of_texts(self.values))
        if self.values.dtype != object:
            return self._masked(number_texts(self.values, of_other))
        cells = self.cells()
        texts = iter(of_texts([cell for cell in cells if isinstance(cell, str)]))
        return [
            None if cell is None else next(texts) if isinstance(cell, str) else of_other(cell)
            for cell in cells
        ]

    def _masked(self, cells: Sequence[Any]) -> list[Any]:
        if self.given.all():
            return list(cells)
        return [c if given else None for c, given in zip(cells, self.given.tolist(), strict=True)]


Fields = dict[str, Field]
NamedFields = list[tuple[str, Field]]
"""A name may come twice, but not for the same row."""


def in_use(fields: Mapping[str, Field]) -> Fields:
    """Those that some row has."""
    return {name: field for name, field in fields.items() if field.given.any()}


def records_of(fields: Iterable[tuple[str, Field]], row_count: int) -> list[dict[str, Any]]:
    """A dictionary for each row."""
    records: list[dict[str, Any]] = [{} for _ in range(row_count)]
    for name, field in fields:
        for record, cell in compress(
            zip(records, field.cells(), strict=True), field.given.tolist()
        ):
            record[name] = cell
    return records


def with_extra_fields(own: Fields, extra: Iterable[tuple[str, Field]]) -> NamedFields:
    """What `with_extra` does to each row."""
    merged = list(own.items())
    taken = {name.lower(): field.given for name, field in merged}
    for name, field in extra:
        while (clashes := taken.get(name.lower())) is not None:
            merged.append((name, field.where(~clashes)))
            taken[name.lower()] = clashes | field.given
            name, field = f"{name}_", field.where(clashes)
        merged.append((name, field))
        taken[name.lower()] = field.given
    return [(name, field) for name, field in merged if field.given.any()]
