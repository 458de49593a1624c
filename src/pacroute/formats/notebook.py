"""A plan as a notebook shows it: its picture, its totals, a row for each Pacman, and the trips."""

from html import escape

from pacroute.errors import MissingExtraError, recorded_warnings
from pacroute.files.escaping import xml_safe
from pacroute.files.outputs import bytes_of
from pacroute.formats.registry import format_named
from pacroute.model.plan import Plan
from pacroute.player import data_url
from pacroute.records.briefing import overview, route_summary, title_of
from pacroute.records.trips import trip_lines
from pacroute.settings.table import WriteOptions

_MOST_ROUTES = _MOST_TRIPS = 30


def plan_html(plan: Plan) -> str:
    """Without the extra `plot`, a hint stands in for the picture."""
    options = WriteOptions()
    facts = " · ".join(f"{label}: {text}" for label, text in overview(plan).items())
    rows = [
        f'<tr><td style="background:{escape(route.color)}"></td>'
        f"<td>{_text(route.pacman.shown_name)}</td><td>{route_summary(route)}</td></tr>"
        for route in plan.routes[:_MOST_ROUTES]
    ]
    if (hidden := len(plan.routes) - len(rows)) > 0:
        rows.append(f"<tr><td></td><td>and {hidden:,} more</td><td></td></tr>")
    heading = f"<p><b>{_text(title_of(plan, options))}</b><br>{_text(facts)}</p>"
    body = f"{heading}{_picture(plan, options)}<table>{''.join(rows)}</table>"
    if trips := trip_lines(plan, _MOST_TRIPS):
        body += f"<p>{'<br>'.join(map(_text, trips))}</p>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'  # $ starts no formula


def _picture(plan: Plan, options: WriteOptions) -> str:
    try:
        write = format_named("png", "write_plan").load("write_plan")
    except MissingExtraError as error:
        return f"<p>{_text(error.message)}</p>"
    with recorded_warnings(lambda _: None):  # the table has every name that the font lacks
        png = bytes_of(lambda stream: write(plan, stream, options))
    source = data_url("image/png", png)
    return f'<img alt="The routes" style="max-width:min(100%,720px)" src="{source}">'


def _text(text: str) -> str:
    return escape(xml_safe(text))
