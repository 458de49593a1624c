"""Frames to a looping GIF with one palette, in which chosen colours are exact."""

from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

_UNCHANGED = 255  # the palette's last entry is clear, and shows the frame before
_MOST_EXACT_COLORS = 216  # the rest are for the smooth edges of marks and letters
_COMMONEST_COLORS = 6  # flat areas, such as zones
_COLORS_AT_ONCE = 8192

_Packed = NDArray[np.uint32]
"""Colours whose four bytes are red, green, blue and opacity."""


class _Change(NamedTuple):
    pixels: NDArray[np.int32]
    colors: _Packed


def write_gif(
    frames: Iterable[Image.Image],
    durations_ms: Sequence[int],
    exact_colors: Sequence[str],
    stream: BinaryIO,
) -> None:
    """Write opaque RGBA frames. Each is stored as the pixels in which it differs from the last."""
    changes, size_px, shown = [], (0, 0), np.zeros(1, np.uint32)
    for frame in frames:
        packed = np.frombuffer(frame.tobytes(), np.uint32)
        pixels = np.flatnonzero(packed != shown).astype(np.int32)
        changes.append(_Change(pixels, packed[pixels]))
        size_px, shown = frame.size, packed
    colors, counts = np.unique(np.concatenate([c.colors for c in changes]), return_counts=True)
    rgb = colors.view(np.uint8).reshape(-1, 4)[:, :3]
    palette = _palette(rgb, counts, exact_colors)
    entries = _nearest_entries(rgb, palette)

    def indexed() -> Iterator[Image.Image]:
        for change in changes:
            indices = np.full(size_px[::-1], _UNCHANGED, np.uint8)
            indices.put(change.pixels, entries[np.searchsorted(colors, change.colors)])
            image = Image.fromarray(indices)
            image.putpalette(palette.tobytes().ljust(3 * 256, b"\0"))
            yield image

    images = indexed()
    next(images).save(
        stream,
        "gif",
        save_all=True,
        append_images=images,
        duration=list(durations_ms),
        loop=0,
        disposal=1,
        transparency=_UNCHANGED,
        optimize=False,
    )


def _palette(
    rgb: NDArray[np.uint8], counts: NDArray[np.intp], exact_colors: Sequence[str]
) -> NDArray[np.uint8]:
    """The exact colours, the commonest, and a median cut of all."""
    kept = [ImageColor.getrgb(color) for color in dict.fromkeys(exact_colors)][:_MOST_EXACT_COLORS]
    commonest = rgb[np.argsort(-counts, kind="stable")[:_COMMONEST_COLORS]]
    # The logarithm keeps the ground's many pixels from claiming every entry.
    sample = np.repeat(rgb, np.log2(counts).astype(int) + 1, axis=0)
    spare = _UNCHANGED - len(kept) - len(commonest)
    cut = Image.fromarray(sample[None]).quantize(spare, Image.Quantize.MEDIANCUT).getpalette() or []
    return np.vstack((kept, commonest, np.reshape(cut, (-1, 3))[:spare])).astype(np.uint8)


def _nearest_entries(rgb: NDArray[np.uint8], palette: NDArray[np.uint8]) -> NDArray[np.intp]:
    """Pillow's own search rounds colours first, and so can miss an exact match."""
    entries = palette.astype(np.int32)
    blocks = np.split(rgb, range(_COLORS_AT_ONCE, len(rgb), _COLORS_AT_ONCE))
    squares = (entries**2).sum(axis=1)
    return np.concatenate([(squares - 2 * (block @ entries.T)).argmin(axis=1) for block in blocks])
