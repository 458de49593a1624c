"""With the order fixed, the best touch points are a convex problem: solve it by barriers.

The kernel moves one touch point at a time, which stalls where two of them hold each other back.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solveh_banded

from pacroute.geometry.geodesic import Floats

_BARRIERS = 10.0 ** -np.arange(1, 9)  # in mean legs
_MOST_NEWTON_STEPS = 15
_MOST_HALVINGS = 30


def taut_points(centres: Floats, radii_m: Floats, is_walked: NDArray[np.bool_]) -> Floats:
    """A point in each ball, such that the walked legs from each to the next are shortest."""
    chain = _Chain(centres, radii_m, is_walked)
    offsets = np.zeros_like(centres)
    mean_leg_m = np.linalg.norm(np.diff(centres, axis=0)[is_walked], axis=1).mean()
    try:
        for barrier_m in _BARRIERS * max(mean_leg_m, 1e-3):
            offsets = chain.minimised(offsets, barrier_m)
    except np.linalg.LinAlgError:
        pass  # the barrier has sunk into the rounding errors, so the last answer is the best
    return centres + radii_m[:, None] * offsets


class _Chain:
    """The smoothed length of the legs, plus a barrier that keeps each offset shorter than 1."""

    def __init__(self, centres: Floats, radii_m: Floats, is_walked: NDArray[np.bool_]) -> None:
        self._steps, self._radii_m, self._is_walked = np.diff(centres, axis=0), radii_m, is_walked

    def minimised(self, offsets: Floats, barrier_m: float) -> Floats:
        for _ in range(_MOST_NEWTON_STEPS):
            step, fall = self._newton_step(offsets, barrier_m)
            if fall < 0.1 * barrier_m:
                break
            cost = self._cost(offsets, barrier_m)
            for share in 0.5 ** np.arange(_MOST_HALVINGS):
                if self._cost(offsets + share * step, barrier_m) < cost - 0.1 * share * fall:
                    offsets = offsets + share * step
                    break
            else:
                break
        return offsets

    def _legs(self, offsets: Floats, barrier_m: float) -> tuple[Floats, Floats]:
        """Each leg's vector, and its length as the barrier of its cone smooths it."""
        legs = self._steps + np.diff(self._radii_m[:, None] * offsets, axis=0)
        return legs, barrier_m + np.sqrt(barrier_m**2 + np.square(legs).sum(axis=1))

    def _cost(self, offsets: Floats, barrier_m: float) -> float:
        room = 1 - np.square(offsets).sum(axis=1)
        if room.min() <= 0:
            return np.inf
        lengths_m = self._legs(offsets, barrier_m)[1][self._is_walked]
        return float(lengths_m.sum() - barrier_m * (np.log(lengths_m).sum() + np.log(room).sum()))

    def _newton_step(self, offsets: Floats, barrier_m: float) -> tuple[Floats, float]:
        """The step, and how fast the cost falls along it."""
        legs, lengths_m = self._legs(offsets, barrier_m)
        radii_m, identity = self._radii_m, np.eye(offsets.shape[1])
        tension = self._is_walked / lengths_m
        pulls = np.pad(legs * tension[:, None], ((1, 1), (0, 0)))
        along = _outer(legs) / (lengths_m * (lengths_m - barrier_m))[:, None, None]
        stiffness = np.pad(tension[:, None, None] * (identity - along), ((1, 1), (0, 0), (0, 0)))
        push = 2 / (1 - np.square(offsets).sum(axis=1))[:, None, None]

        slope = barrier_m * push[:, 0] * offsets - radii_m[:, None] * np.diff(pulls, axis=0)
        own = barrier_m * push * (identity + push * _outer(offsets))
        own += np.square(radii_m)[:, None, None] * (stiffness[:-1] + stiffness[1:])
        onward = -(radii_m * np.roll(radii_m, -1))[:, None, None] * stiffness[1:]
        step = -_solve_tridiagonal(own, onward, slope)
        return step, float(-(slope * step).sum())


def _outer(vectors: Floats) -> Floats:
    return vectors[:, :, None] * vectors[:, None, :]


def _solve_tridiagonal(diagonal: Floats, below: Floats, right_side: Floats) -> Floats:
    """Solve a positive definite system of square blocks."""
    count, size = right_side.shape
    columns = np.concatenate((diagonal, below, np.zeros_like(below)), axis=1)
    band, column = np.indices((2 * size, size))
    bands = columns[:, band + column, column].transpose(1, 0, 2).reshape(2 * size, count * size)
    solution: Floats = solveh_banded(bands, right_side.ravel(), lower=True, check_finite=False)
    return solution.reshape(count, size)
