"""The HTML of balloons. Every part of it that a user wrote stays text."""

from collections.abc import Iterable
from html import escape

from pacroute.formats.kml.adapter import Cells, escaped_cells
from pacroute.model.plan import Plan
from pacroute.records.briefing import overview, route_summary
from pacroute.records.trips import trip_lines
from pacroute.services import counted

Facts = list[tuple[str, Cells]]
"""Labels, each with a text for every balloon. Two may be alike, as users choose their own."""

_MOST_LISTED_PACMANS = _MOST_LISTED_TRIPS = 50


def balloon(title: str, facts: Iterable[tuple[str, str]]) -> str:
    """For a game. The reader knows this very text, in files of every release, as no user's."""
    lines = (f"<br>{escape(name)}: {escape(value)}" for name, value in facts)
    return f"<b>{escape(title)}</b>{''.join(lines)}"


def balloons(titles: Cells, facts: Facts, map_links: Cells | None = None) -> Cells:
    """For a plan: each has a title, and a line for each of its facts that is not empty."""
    columns = [[f"<b>{title}</b>" for title in escaped_cells(titles, _html)]]
    for label, cells in facts:
        opening = f"<br>{_html(label)}: "
        columns.append([cell and opening + cell for cell in escaped_cells(cells, _html)])
    if map_links:
        columns.append([f'<br><a href="{escape(link)}">Open in a map</a>' for link in map_links])
    return list(map("".join, zip(*columns, strict=True)))


def summary_balloon(plan: Plan) -> str:
    """The totals and the rules, then a line for each Pacman and for each trip."""
    totals = [f"{label}: {text}" for label, text in overview(plan).items()]
    listed = plan.routes[:_MOST_LISTED_PACMANS]
    team = [f"{route.pacman.shown_name}: {route_summary(route)}" for route in listed]
    if unlisted := len(plan.routes) - len(team):
        team.append(f"and {counted(unlisted, 'more Pacman')}")
    if trips := trip_lines(plan, _MOST_LISTED_TRIPS):
        team += ["", *trips]
    return "<br>".join(map(_html, [*totals, "", *team]))


def _html(text: str) -> str:
    """Viewers would fill in `$[name]`."""
    return escape(text).replace("$", "&#36;")
