"""Random numbers from a lane's own generator (Knuth's 64-bit linear congruence, top half)."""

import numpy as np

from .compiling import inlined
from .records import State

_MULTIPLIER = np.uint64(6364136223846793005)
_INCREMENT = np.uint64(1442695040888963407)


@inlined
def uniform(state: State) -> float:
    """A number strictly between 0 and 1."""
    state.random = state.random * _MULTIPLIER + _INCREMENT  # type: ignore[assignment]
    return ((state.random >> 32) + 0.5) * 2.0**-32


@inlined
def below(state: State, limit: int) -> int:
    """A whole number from 0 up to, but not including, `limit`."""
    return int(uniform(state) * limit)
