"""A kernel's data are numpy records, declared as classes. Its randomness is a field of one."""

from functools import cache
from typing import Annotated, Any, Protocol, SupportsIndex, TypeVar, get_type_hints

import numpy as np

from pacroute.solvers.annealing.compiling import inlined

Item = TypeVar("Item")
Index = Annotated[int, np.uint32]  # unsigned, which spares numba its test for negative indices
Link = Annotated[int, np.int32]  # an index, or NOBODY
NOBODY = -1

_MULTIPLIER = np.uint64(6364136223846793005)
_INCREMENT = np.uint64(1442695040888963407)


class Array(Protocol[Item]):
    """A one-dimensional numpy array, as compiled code sees it."""

    def __getitem__(self, index: SupportsIndex, /) -> Item: ...
    def __setitem__(self, index: int, item: Item, /) -> None: ...
    def __len__(self) -> int: ...


class Counters:
    """What every lane's state begins with."""

    random: Annotated[int, np.uint64]
    work: int  # in ticks of a few nanoseconds, counted and never timed


def records(layout: type, count: int) -> Any:
    """A zeroed array of records with the fields of `layout`."""
    return np.zeros(count, _dtype(layout))


@cache
def _dtype(layout: type) -> np.dtype[np.void]:
    hints = get_type_hints(layout, include_extras=True)
    fields = [(name, getattr(hint, "__metadata__", [hint])[0]) for name, hint in hints.items()]
    return np.dtype(fields, align=True)


@inlined
def uniform(state: Counters) -> float:
    """A number strictly between 0 and 1."""
    state.random = state.random * _MULTIPLIER + _INCREMENT  # type: ignore[assignment]
    return ((state.random >> 32) + 0.5) * 2.0**-32


@inlined
def below(state: Counters, limit: int) -> int:
    """A whole number from 0 up to, but not including, `limit`."""
    return int(uniform(state) * limit)
