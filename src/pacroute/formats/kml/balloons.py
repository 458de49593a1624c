"""The HTML of balloons. Every part of it that a user wrote stays text."""

from collections.abc import Iterable, Sequence
from html import escape

from pacroute.files.stamping import Cells, Escape, Part, escaped, tagged
from pacroute.model.plan import Plan
from pacroute.records.briefing import overview, route_summary
from pacroute.records.trips import trip_lines
from pacroute.services import counted

Facts = list[tuple[str, Cells]]
"""Labels, each with a text for every balloon. Two may be alike, as users choose their own."""

_MOST_LISTED_PACMANS = _MOST_LISTED_TRIPS = 50


def game_balloons(titles: Sequence[str], facts: Iterable[tuple[str, Cells]]) -> list[Part]:
    """For a game. The reader knows this very text, in files of every release, as no user's."""
    return _titled_lines([titles], facts, escape)


def balloons(title: Sequence[Part], facts: Facts, map_links: Cells | None = None) -> list[Part]:
    """For a plan: each has a title, and a line for each fact that it has."""
    links = tagged('<br><a href="', map_links, '">Open in a map</a>', escape) if map_links else []
    return _titled_lines(title, facts, _html) + links


def _titled_lines(
    title: Sequence[Part], facts: Iterable[tuple[str, Cells]], as_html: Escape
) -> list[Part]:
    parts: list[Part] = ["<b>", *(escaped(part, as_html) for part in title), "</b>"]
    for label, cells in facts:
        parts += tagged(f"<br>{as_html(label)}: ", cells, escape=as_html)
    return parts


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
