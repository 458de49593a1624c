"""Read-only arrays, and sequences that make their items from them on demand."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Item = TypeVar("Item")

TEXT = np.dtypes.StringDType()
Bools = NDArray[np.bool_]
Indices = NDArray[np.intp]
Objects = NDArray[Any]  # of Python's own texts and numbers
Texts = NDArray[Any]  # of TEXT


def frozen(values: ArrayLike, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """A read-only copy."""
    array = np.array(values, dtype=dtype)
    array.flags.writeable = False
    return array


def objects(values: Iterable[Any]) -> Objects:
    """An array of these very objects."""
    return np.fromiter(values, object)


def coded(values: Sequence[Item]) -> tuple[list[Item], Indices]:
    """The distinct values in the order in which they come, and where each stands among those."""
    code_of: dict[Item, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(code_of.__getitem__, values), np.intp, len(values))
    return list(code_of), codes


def mapped(function: Callable[[Any], Any], values: Objects) -> Objects:
    """What a function makes of each. It is called once for each distinct value."""
    distinct, codes = coded(values.tolist())
    return objects(map(function, distinct))[codes]


class LazySequence(Sequence[Item]):
    """Behaves like a tuple, without holding an object for each item."""

    @abstractmethod
    def _item(self, index: int) -> Item: ...

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Item, ...]: ...
    def __getitem__(self, index: int | slice) -> Item | tuple[Item, ...]:
        chosen = range(len(self))[index]
        return self._item(chosen) if isinstance(chosen, int) else tuple(map(self._item, chosen))

    def __iter__(self) -> Iterator[Item]:
        return map(self._item, range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other, strict=True))

    def __hash__(self) -> int:
        return len(self)

    def __repr__(self) -> str:
        return f"<{len(self)} {type(self).__name__.lower()}>"
