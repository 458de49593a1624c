"""The look that all pictures share, and a way to save them that gives the same bytes each time."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, Literal, NamedTuple

from matplotlib import style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from pacroute.errors import warn
from pacroute.settings.table import Theme

ImageFormat = Literal["png", "svg"]

POINTS_PER_INCH = 72
MARGIN_IN = 0.25
GOLDEN_RATIO = (1 + 5**0.5) / 2  # its multiples spread things evenly, with no seed


class Look(NamedTuple):
    """A theme's colours. The map's ground lies on the paper."""

    paper: str
    ground: str
    rule: str
    faint_ink: str
    ink: str


LOOKS: dict[Theme, Look] = {
    "dark": Look("#11161f", "#1b2330", "#334052", "#93a1b5", "#e8edf4"),
    "light": Look("#ffffff", "#f3f5f8", "#c9d1dc", "#566377", "#161d29"),
}

_NO_STAMPS: dict[ImageFormat, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": {"Creator": None, "Date": None},
}
_DOTS_PER_INCH = 140
_MATPLOTLIB_GLOBALS = threading.Lock()


def _settings(look: Look) -> dict[Any, Any]:
    return {
        "figure.facecolor": look.paper,
        "axes.facecolor": look.ground,
        "axes.edgecolor": look.rule,
        "axes.labelcolor": look.faint_ink,
        "grid.color": look.rule,
        "text.color": look.ink,
        "xtick.color": look.faint_ink,
        "ytick.color": look.faint_ink,
        "font.sans-serif": ["DejaVu Sans", "Verdana"],
        "legend.frameon": False,
        "text.hinting": "no_hinting",  # so that a text is as wide in every format
        "text.parse_math": False,  # an id with dollar signs is no formula
        "svg.fonttype": "none",
        "svg.hashsalt": "pacroute",
    }


@contextmanager
def blank_figure(look: Look, dots_per_inch: int = _DOTS_PER_INCH) -> Iterator[Figure]:
    """A figure that ignores the user's matplotlibrc. Finish with it inside the block."""
    with (
        _MATPLOTLIB_GLOBALS,
        style.context(["default", _settings(look)]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield FigureCanvasAgg(Figure(dpi=dots_per_inch)).figure


@contextmanager
def missing_glyphs() -> Iterator[list[str]]:
    """After the block, the list holds matplotlib's complaints about the characters drawn in it."""
    missing: list[str] = []
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        yield missing
    missing += [text for each in complaints if "Glyph" in (text := str(each.message))]


def warn_of_missing_glyphs(format_name: str) -> None:
    """Say that a format made of pixels shows boxes in place of some characters."""
    warn(
        "missing-glyph",
        f"The {format_name.upper()}'s font lacks some characters of the ids or the title. "
        "Use .svg for them.",
    )


@contextmanager
def picture(stream: BinaryIO, image_format: ImageFormat, look: Look) -> Iterator[Figure]:
    """Yield a blank figure, and after the block save what it shows, with a margin."""
    with blank_figure(look) as figure:
        yield figure
        with missing_glyphs() as missing:
            figure.savefig(
                stream,
                format=image_format,
                metadata=_NO_STAMPS[image_format],
                bbox_inches="tight",
                pad_inches=MARGIN_IN,
            )
    if missing and image_format == "png":
        warn_of_missing_glyphs(image_format)


def size_pt(figure: Figure, text: str, **font: Any) -> tuple[float, float]:
    """The width and height that a text takes."""
    box = Text(text=text, figure=figure, **font).get_window_extent()
    return box.width * POINTS_PER_INCH / figure.dpi, box.height * POINTS_PER_INCH / figure.dpi
