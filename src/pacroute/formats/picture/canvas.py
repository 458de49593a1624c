"""The look that all pictures share, and a way to save them that gives the same bytes each time."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, Literal

from matplotlib import style
from matplotlib.figure import Figure

from pacroute.errors import warn

ImageFormat = Literal["png", "svg"]

# Dark, since the Pacmans' colours are chosen to stand out from satellite imagery.
PAPER, GROUND, RULE, FAINT_INK, INK = "#11161f", "#1b2330", "#334052", "#93a1b5", "#e8edf4"

_SETTINGS: dict[Any, Any] = {
    "figure.facecolor": PAPER,
    "axes.facecolor": GROUND,
    "axes.edgecolor": RULE,
    "axes.labelcolor": FAINT_INK,
    "grid.color": RULE,
    "text.color": INK,
    "xtick.color": FAINT_INK,
    "ytick.color": FAINT_INK,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "legend.frameon": False,
    "text.parse_math": False,  # an id with dollar signs is no formula
    "svg.fonttype": "none",
    "svg.hashsalt": "pacroute",
    "agg.path.chunksize": 10_000,
}
_NO_STAMPS: dict[ImageFormat, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": {"Creator": None, "Date": None},
}
_DOTS_PER_INCH = 140
_MATPLOTLIB_GLOBALS = threading.Lock()


@contextmanager
def picture(
    stream: BinaryIO, image_format: ImageFormat, size_in: tuple[float, float]
) -> Iterator[Figure]:
    """Yield a figure that ignores the user's matplotlibrc, and save it after the block."""
    with _MATPLOTLIB_GLOBALS, style.context(["default", _SETTINGS]):
        figure = Figure(figsize=size_in, dpi=_DOTS_PER_INCH)
        yield figure
        with warnings.catch_warnings(record=True) as complaints:
            warnings.simplefilter("always")
            figure.savefig(
                stream,
                format=image_format,
                metadata=_NO_STAMPS[image_format],
                bbox_inches="tight",
                pad_inches=0.25,
            )
    if image_format == "png" and any("Glyph" in str(each.message) for each in complaints):
        warn("missing-glyph", "The PNG's font lacks some characters of the ids. Use .svg for them.")
