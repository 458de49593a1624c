"""How many moves each maze walker needed."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import BinaryIO

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from pacroute.formats.picture.canvas import GOLDEN_RATIO, LOOKS, ImageFormat, picture
from pacroute.model.colors import pacman_colors

_MOST_DOTS_IN_A_ROW = 2000


def write_comparison(
    moves: Mapping[str, Sequence[int]],
    failed: Mapping[str, int],
    title: str,
    stream: BinaryIO,
    image_format: ImageFormat,
) -> None:
    """One row a walker: a dot for each maze that it solved, its range and its mean."""
    look = LOOKS["dark"]
    with picture(stream, image_format, look) as figure:
        figure.set_size_inches(9, 1.2 + 0.8 * len(moves))
        axes = figure.add_subplot(xscale="log", xlabel="Moves (logarithmic scale)")
        colors = pacman_colors(len(moves))
        for row, (walker, counts) in enumerate(moves.items()):
            if len(counts):
                shown = counts[:_MOST_DOTS_IN_A_ROW]
                spread = (np.arange(len(shown)) * GOLDEN_RATIO + 0.5) % 1 - 0.5
                opacity = 0.9 if len(shown) < 100 else 0.35
                axes.scatter(shown, row + spread / 2, 14, colors[row], alpha=opacity, linewidths=0)
                axes.hlines(row, min(counts), max(counts), colors[row], linewidth=1)
                axes.vlines(fmean(counts), row - 0.35, row + 0.35, look.ink, linewidth=2.5)
            caption = _caption(counts, failed[walker])
            axes.text(1.02, row, caption, transform=axes.get_yaxis_transform(), va="center", size=9)
        axes.set_yticks(range(len(moves)), list(moves), color=look.ink)
        axes.set_ylim(len(moves) - 0.5, -0.5)
        low, high = axes.get_xlim()
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 3000 * low else (1,)))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.set_axisbelow(True)
        axes.grid(axis="x")
        axes.set_title(title, loc="left", fontsize=13, fontweight="bold", pad=10)
        dot = Line2D([], [], color=look.faint_ink, linestyle="", marker="o", markersize=4)
        bar = Line2D(
            [], [], color=look.ink, linestyle="", marker="|", markersize=10, markeredgewidth=2.5
        )
        axes.legend([dot, bar], ["one maze", "mean"], loc="upper left", bbox_to_anchor=(1, 0))


def _caption(counts: Sequence[int], failures: int) -> str:
    lines = [f"mean {fmean(counts):,.1f}", f"{min(counts):,} to {max(counts):,}"] if counts else []
    return "\n".join([*lines, f"{failures:,} failed"] if failures else lines)
