"""The ten digits as strokes of a pen, so that a pin can show its number without a font."""

from functools import cache

import numpy as np

from pacroute.geometry.geodesic import Floats

_PX_PER_UNIT = 4.7
_HALF_PITCH_PX = 8
_POINTS_PER_ARC = 13


def distance_to_number_px(number: int, size_px: int) -> Floats:
    """How far each pixel of a square is from the strokes of a number below 100 in its middle."""
    tens, ones = divmod(number, 10)
    if not tens:
        return _distance_to_digit_px(ones, size_px)
    return np.minimum(
        np.roll(_distance_to_digit_px(tens, size_px), -_HALF_PITCH_PX, axis=1),
        np.roll(_distance_to_digit_px(ones, size_px), _HALF_PITCH_PX, axis=1),
    )


@cache
def _distance_to_digit_px(digit: int, size_px: int) -> Floats:
    across = np.arange(size_px) - (size_px - 1) / 2
    pixels = across - 1j * across[:, None]
    stroke = _PX_PER_UNIT * np.array(_strokes()[digit])
    offsets, steps = pixels[..., None] - stroke[:-1], np.diff(stroke)
    nearest = np.clip((offsets * (1 / steps)).real, 0, 1) * steps
    distance_px: Floats = np.abs(offsets - nearest).min(axis=2)
    return distance_px


@cache
def _strokes() -> list[list[complex]]:
    """Each digit is one line through points x + yj, about 2 units wide and 4 high."""
    six = [*_arc(0.8 - 0.3j, 1.85, 2.3, 95, 180), *_arc(-0.8j, 1.05, 1.2, 180, 540)]
    return [
        [*_arc(0.8j, 1.05, 1.2, 0, 180), *_arc(-0.8j, 1.05, 1.2, 180, 360), 1.05 + 0.8j],
        [-0.7 + 1.3j, 0.3 + 2j, 0.3 - 2j],
        [*_arc(1j, 1, 1, 165, -35), -1 - 2j, 1.05 - 2j],
        [*_arc(1.05j, 0.95, 0.95, 155, -90), *_arc(-0.95j, 1.05, 1.05, 80, -155)],
        [0.6 - 2j, 0.6 + 2j, -1.15 - 0.9j, 1.15 - 0.9j],
        [0.9 + 2j, -0.7 + 2j, *_arc(-0.05 - 0.75j, 1.1, 1.25, 135, -145)],
        six,
        [-1 + 2j, 1.05 + 2j, -0.3 - 2j],
        [*_arc(1.08j, 0.9, 0.92, -90, 260), *_arc(-0.92j, 1.05, 1.08, 100, 460)],
        [-point for point in six],
    ]


def _arc(
    middle: complex, x_radius: float, y_radius: float, from_deg: float, to_deg: float
) -> list[complex]:
    angles = np.radians(np.linspace(from_deg, to_deg, _POINTS_PER_ARC))
    return list(middle + x_radius * np.cos(angles) + 1j * y_radius * np.sin(angles))
