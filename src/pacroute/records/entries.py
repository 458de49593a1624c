"""The cells of features, where each row has keys of its own, in an order of its own.

Readers list them as Entries. They are then worked on as KeyedColumns, which remember that order,
since a table's columns come in the order in which their keys are first met.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pacroute.model.arrays import Bools, Indices, Objects, coded, objects


class Entries(NamedTuple):
    """Cells, row after row. Each has the code of one of the `keys`, and a text or a float."""

    rows: Indices
    codes: Indices
    values: Objects
    keys: list[str]

    @classmethod
    def of(cls, rows: ArrayLike, keys: Sequence[str], values: Objects) -> "Entries":
        """From each cell's key."""
        distinct, codes = coded(keys)
        return cls(np.asarray(rows, np.intp), codes, values, distinct)

    @classmethod
    def joined(cls, parts: Sequence["Entries"]) -> "Entries":
        """One after the other."""
        keys, codes = coded([key for part in parts for key in part.keys])
        own_codes = np.split(codes, np.cumsum([len(part.keys) for part in parts[:-1]], dtype=int))
        return cls(
            np.concatenate([part.rows for part in parts]),
            np.concatenate([own[part.codes] for own, part in zip(own_codes, parts, strict=True)]),
            np.concatenate([part.values for part in parts]),
            keys,
        )

    def where(self, chosen: Bools | Indices) -> "Entries":
        """Some of them."""
        if chosen.dtype == bool and chosen.all():
            return self
        return Entries(self.rows[chosen], self.codes[chosen], self.values[chosen], self.keys)

    def of_row(self, row: int) -> dict[str, Any]:
        """One row's."""
        own = slice(*self.rows.searchsorted((row, row + 1)))
        keys = map(self.keys.__getitem__, self.codes[own].tolist())
        return dict(zip(keys, self.values[own].tolist(), strict=True))

    def have_key(self, *keys: str) -> Bools:
        """Which have one of these."""
        return np.fromiter(map(set(keys).__contains__, self.keys), bool)[self.codes]

    def renamed(self, is_chosen: Bools, new_keys: list[str]) -> "Entries":
        """With the chosen cells under other keys. There is a new one for each old one."""
        keys, codes = coded([*self.keys, *new_keys])
        return self._replace(codes=codes[self.codes + is_chosen * len(self.keys)], keys=keys)

    def merged(self) -> "Entries":
        """XML's texts, in order and without the empty ones. A repeated key's are joined."""
        filled = np.flatnonzero(self.values.astype(bool))
        cells = self.where(filled[np.argsort(self.rows[filled], kind="stable")])
        slots = cells.rows * len(self.keys) + cells.codes
        order = np.argsort(slots, kind="stable")
        is_first = np.diff(slots[order], prepend=-1) > 0
        bounds = np.flatnonzero(np.append(is_first, True))
        for at in np.flatnonzero(np.diff(bounds) > 1).tolist():
            repeats = order[bounds[at] : bounds[at + 1]]
            cells.values[repeats[0]] = _joined_texts(*cells.values[repeats])
        return cells if is_first.all() else cells.where(np.sort(order[is_first]))


def _joined_texts(first: str, *later: str) -> str:
    differing = next((at for at, text in enumerate(later) if text != first), len(later))
    return "; ".join([first, *later[differing:]])


class Column(NamedTuple):
    """One key's cells, in ascending rows. Within a row, cells are in the order of their `ranks`."""

    rows: Indices
    values: Objects
    ranks: Indices

    def where(self, chosen: Bools | Indices) -> "Column":
        """Some of them."""
        return Column(self.rows[chosen], self.values[chosen], self.ranks[chosen])


_NO_CELLS = Column(np.empty(0, np.intp), objects([]), np.empty(0, np.intp))


class KeyedColumns:
    """Acts as a dict for each of `count` rows would, but on many rows at once."""

    def __init__(self, cells: Entries, count: int) -> None:
        self.count, self._next_rank = count, len(cells.rows)
        order = np.argsort(cells.codes.astype(np.min_scalar_type(len(cells.keys))), kind="stable")
        counts = np.bincount(cells.codes, minlength=len(cells.keys))
        self._columns: dict[str, Column] = {}
        for key, (start, stop) in zip(
            cells.keys, pairwise([0, *counts.cumsum().tolist()]), strict=True
        ):
            own = order[start:stop]
            self.put(key, Column(cells.rows[own], cells.values[own], own))

    def __iter__(self) -> Iterator[str]:
        """The keys, in the order in which they are first met."""
        firsts = {key: (own.rows[0], own.ranks[0]) for key, own in self._columns.items()}
        return iter(sorted(firsts, key=firsts.__getitem__))

    def __getitem__(self, key: str) -> Column:
        return self._columns.get(key, _NO_CELLS)

    def get(self, key: str) -> Objects:
        """Every row's cell, which is empty where it has none."""
        values = np.full(self.count, "", object)
        values[self[key].rows] = self[key].values
        return values

    def set(self, key: str, rows: Indices, values: Objects | str) -> None:
        """A cell that is new to its row comes last there."""
        self._next_rank += 1
        values = np.broadcast_to(np.asarray(values, object), len(rows))
        self.put(key, Column(rows, values, np.full(len(rows), self._next_rank)))

    def add(self, key: str, rows: Indices, texts: Objects) -> None:
        """`set` those that are not empty. Where a row has another text, the two are joined."""
        is_given = texts.astype(bool)
        rows, texts = rows[is_given], texts[is_given]
        own = self.get(key)[rows]
        differs = own.astype(bool) & (own != texts)
        texts[differs] = objects(map("{}; {}".format, own[differs], texts[differs]))
        self.set(key, rows, texts)

    def put(self, key: str, cells: Column) -> None:
        """Of two cells in one row, the later gives the value and the earlier the rank."""
        if key in self._columns:
            cells = Column(*map(np.concatenate, zip(self._columns[key], cells, strict=True)))
        if (np.diff(cells.rows) <= 0).any():
            cells = cells.where(np.lexsort((cells.ranks, cells.rows)))
            is_last = np.diff(cells.rows, append=self.count) > 0
            firsts = cells.where(np.roll(is_last, 1))
            cells = firsts._replace(values=cells.values[is_last])
        if len(cells.rows):
            self._columns[key] = cells

    def pop(self, key: str, is_chosen: Bools | None = None) -> Column:
        """Take out a key's cells in the chosen rows, or all."""
        cells = self._columns.pop(key, _NO_CELLS)
        if is_chosen is None:
            return cells
        self.put(key, cells.where(~is_chosen[cells.rows]))
        return cells.where(is_chosen[cells.rows])

    def repeat(self, counts: Indices) -> None:
        """Make so many rows of each."""
        self.count, starts = int(counts.sum()), counts.cumsum() - counts
        for key, cells in self._columns.items():
            copies = counts[cells.rows]
            repeated = cells.where(np.repeat(np.arange(len(copies)), copies))
            shifts = np.repeat(starts[cells.rows] - (copies.cumsum() - copies), copies)
            self._columns[key] = repeated._replace(rows=np.arange(len(shifts)) + shifts)
