"""The words round the map: its heading and its legend."""

import re
from bisect import bisect
from collections.abc import Callable, Sequence

from matplotlib.artist import Artist
from matplotlib.lines import Line2D

from pacroute.files.escaping import xml_safe
from pacroute.formats.picture.canvas import POINTS_PER_INCH, size_pt
from pacroute.formats.picture.ground import Ground
from pacroute.model.game import Game
from pacroute.model.plan import Plan, clock_of
from pacroute.records.briefing import title_of
from pacroute.services import counted, duration
from pacroute.settings.table import WriteOptions

Key = tuple[Artist, str]

LEGEND_GAP_PT = 12

_MOST_LEGEND_ROWS, _MOST_LEGEND_PACMANS = 26, 50
_LONGEST_NAME_CHARS, _LONGEST_TITLE_CHARS = 28, 400
_HEADING_PT, _SUBHEADING_PT = 14, 10
# Left open, one of these would turn round the text that follows a name.
_DIRECTION_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")


def short(text: str, longest_chars: int = _LONGEST_NAME_CHARS) -> str:
    """A user's text as one line that every format can hold."""
    line = xml_safe(" ".join(_DIRECTION_OVERRIDES.sub("", text).split()))
    return line if len(line) <= longest_chars else line[: longest_chars - 1] + "…"


def pacman_caption(name: str, facts: str) -> str:
    """A Pacman's line in the legend."""
    # The marks keep a right-to-left name from turning the whole line round.
    mark = "" if name.isascii() else "\N{LEFT-TO-RIGHT MARK}"
    return f"{mark}{short(name)}{mark}: {facts}"


def draw_legend(
    ground: Ground, pacmans: Sequence[Key], others: Sequence[Key], lowered_pt: float
) -> float:
    """Draw it beside the map, and return the width of the two together, in points."""
    keys = list(pacmans[:_MOST_LEGEND_PACMANS])
    if hidden := len(pacmans) - len(keys):
        keys.append((Line2D([], [], linestyle=""), f"and {hidden:,} more"))
    keys += others
    width_pt, height_pt = ground.size_pt
    legend = ground.axes.legend(
        [handle for handle, _ in keys],
        [label for _, label in keys],
        loc="upper left",
        bbox_to_anchor=(width_pt + LEGEND_GAP_PT, height_pt - lowered_pt),
        bbox_transform=ground.axes.transData,
        borderaxespad=0,
        handlelength=1.4,
        ncols=len(keys) // (_MOST_LEGEND_ROWS + 1) + 1,
        fontsize=9,
        labelspacing=0.9 if len(keys) < 12 else 0.5,
    )
    return float(legend.get_window_extent().x1 * POINTS_PER_INCH / ground.figure.dpi)


def draw_heading(
    ground: Ground, subject: Game | Plan, options: WriteOptions, width_pt: float
) -> None:
    """The title if there is one, in two lines at most; then the totals and the times."""
    lines = [_totals(subject)]
    if isinstance(subject, Plan) and (clock := clock_of(subject)).zone:
        lines.append(clock.span(0, subject.makespan))
    if options.title:
        title = title_of(subject, options) if isinstance(subject, Plan) else options.title
        lines.insert(0, short(title, _LONGEST_TITLE_CHARS))
    heading, *facts = lines
    y_pt = ground.size_pt[1] + 10
    for fact in reversed(facts):
        ground.axes.text(0, y_pt, fact, size=_SUBHEADING_PT, color=ground.look.faint_ink)
        y_pt += 1.5 * _SUBHEADING_PT
    y_pt += 3 * bool(facts)

    def is_too_wide(text: str) -> bool:
        return size_pt(ground.figure, text, size=_HEADING_PT, weight="bold")[0] > width_pt

    for line in reversed(_wrapped(heading, is_too_wide)):
        ground.axes.text(0, y_pt, line, size=_HEADING_PT, weight="bold")
        y_pt += 1.3 * _HEADING_PT


def _totals(subject: Game | Plan) -> str:
    if isinstance(subject, Plan):
        eaten = sum(len(route.fruit_indices) for route in subject.routes)
        return f"{counted(eaten, 'fruit')} in {duration(subject.makespan)}"
    return f"{counted(len(subject.pacmans), 'Pacman')}, {counted(len(subject.fruits), 'fruit')}"


def _wrapped(text: str, is_too_wide: Callable[[str], bool]) -> list[str]:
    """One line, or two that part at a space if there is one. What is left over is cut off."""

    def fitting_chars(line: str, ending: str = "") -> int:
        counts = range(1, len(line) + 1)
        return bisect(counts, False, key=lambda count: is_too_wide(line[:count] + ending))

    if not is_too_wide(text):
        return [text]
    cut = fitting_chars(text)
    if (space := text.rfind(" ", cut // 2, cut + 1)) > 0:
        cut = space
    rest = text[cut:].lstrip()
    if is_too_wide(rest):
        rest = rest[: fitting_chars(rest, "…")].rstrip() + "…"
    return [text[:cut], rest]
