"""The rules in a plan's files: in words for people, and as a game's cells for programs."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from pacroute.geometry.points import Position
from pacroute.model.clock import LAST_TIME, Clock
from pacroute.model.plan import Plan
from pacroute.model.route import Event
from pacroute.model.rule_values import rule_cell
from pacroute.model.rules import Rules
from pacroute.model.wall_clock import DAY_S
from pacroute.records.columns import COLUMNS_BY_ROLE
from pacroute.settings.row import Setting
from pacroute.settings.table import settings_of

# These two are stated even when off, unless the routes have what they would bring about.
_EVENTS_OF_RULES = {"return_home": (Event.HOME, Event.END), "dwell": (Event.LEAVE,)}
_LABELS = {"end": "Ends at", "trips": "Trips allowed"}
_SHOWN_BY_THE_ROUTE = ("start", "end_lat", "end_lon")


def stated_rules(plan: Plan) -> dict[str, str]:
    """Those of the whole plan that are set, each under its label."""
    return {
        _LABELS.get(row.name, row.label): _setting_text(row, getattr(plan.rules, row.name))
        for row in settings_of(Rules)
        if _is_worth_stating(plan, row)
    }


def rule_cells(rules: Mapping[str, Any]) -> dict[str, Any]:
    """A piece's rules under their headers, as in its game's file."""
    return {COLUMNS_BY_ROLE[role].header: rule_cell(value) for role, value in rules.items()}


def rule_label(role: str) -> str:
    """What people call a piece's rule."""
    return _LABELS.get(role, COLUMNS_BY_ROLE[role].label)


def rule_text(role: str, value: Any, clock: Clock) -> str:
    """A piece's rule for people. It is empty if there is none, or if the route itself shows it."""
    if value is None or role in _SHOWN_BY_THE_ROUTE:
        return ""
    if isinstance(value, tuple):
        return "; ".join(value)
    if not isinstance(value, float | int):
        return str(rule_cell(value)).replace("T", " ")
    if role in ("earliest", "latest"):
        is_on_calendar = value < (LAST_TIME - clock.start).total_seconds() - DAY_S
        return clock.texts([value])[0] if is_on_calendar else _amount(value, "s")
    return _amount(value, COLUMNS_BY_ROLE[role].rule.valid.unit)


def _is_worth_stating(plan: Plan, row: Setting) -> bool:
    if row.name == "climb_rate":
        return plan.rules.fly_at is not None
    if getattr(plan.rules, row.name) != row.default:
        return True
    events = _EVENTS_OF_RULES.get(row.name)
    return bool(events and not any(np.isin(r.waypoints.event, events).any() for r in plan.routes))


def _setting_text(row: Setting, value: float | Position) -> str:
    if isinstance(value, Position):
        return f"{value.lat:.6f}, {value.lon:.6f}"
    if row.type is bool:
        return "yes" if value else "no"
    if row.name == "dwell":  # as each stop gives its own
        return f"{value:.10g} s"
    return _amount(value, row.valid.unit if row.valid else "")


def _amount(value: float, unit: str) -> str:
    """`any`, `60 m`, `8 h`, `1 min 30.5 s`: a limit is not rounded."""
    if unit != "s":
        return "any" if value == math.inf else f"{value:.10g} {unit}".rstrip()
    minutes, rest_s = divmod(value, 60)
    parts = zip((*divmod(minutes, 60), rest_s), ("h", "min", "s"), strict=True)
    return " ".join(f"{count:.10g} {name}" for count, name in parts if count) or "0 s"
